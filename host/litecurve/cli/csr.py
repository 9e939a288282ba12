"""`csr`: a request for a certificate, signed by the key that it is for."""

import contextlib
import functools
from collections.abc import Iterator

import click

from litecurve.cli import inputs, options
from litecurve.cli.signer import Signer, signer_options
from litecurve.cli.target import Target, pass_target
from litecurve.device import signatures


@click.command()
@signer_options
@click.option(
    "--subject", metavar="NAME", required=True, help="Such as CN=sensor-17,O=Acme or /O=Acme/CN=sensor-17."
)
@click.option(
    "--san",
    "sans",
    metavar="NAME",
    multiple=True,
    help="Another name: a host name, an IP or email address, or a URI; may be repeated.",
)
@options.hash_name
@click.option("-o", "--output", "path", metavar="FILE", default="-", help="Write the request here.")
@pass_target
def csr(
    target: Target, signer: Signer, subject: str, sans: tuple[str, ...], hash_name: str | None, path: str
) -> None:
    """Write a certificate request for a key, as PEM."""
    from litecurve import keyfiles
    from litecurve.keyfiles import names
    from litecurve.keyfiles.request import write_request

    with _blaming("--subject"):
        name = names.parse_subject(subject)
    with _blaming("--san"):
        alternatives = [each for text in sans for each in names.parse_alternatives(text)]
    inputs.check_paths(signer.paths, path)
    with signer.key(target) as key:
        chosen = signatures.hash_name(key.curve, hash_name)
        sign = functools.partial(key.sign, hash=chosen)
        request = write_request(key.curve, key.public_bytes(), name, alternatives, chosen, sign)
    keyfiles.write_file(path, request, secret=False)


@contextlib.contextmanager
def _blaming(option: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint=repr(option)) from None
