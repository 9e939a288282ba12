"""Options that several commands share."""

import functools

import click


class Between(click.IntRange):
    name = "integer"  # click would call a typo "not a valid integer range"


slot = functools.partial(click.option, "--slot", metavar="N", type=int)
curve = click.option("--curve", metavar="CURVE", help="A name or a curve file; a raw or hex key needs it.")
password_file = click.option(
    "--password-file", metavar="FILE", help="Its first line opens an encrypted key.  [default: a prompt]"
)
