"""`noise`: raw samples of the noise source, for the estimators of NIST SP 800-90B."""

import click

from litecurve.cli import inputs, options, output
from litecurve.cli.target import Target, pass_target
from litecurve.link.protocol import NOISE_SAMPLES
from litecurve.wording import counted

MAX_SAMPLES = 100_000_000  # they are kept in memory, and take a board about an hour


@click.command()
@click.option(
    "--samples",
    metavar="N",
    type=options.Between(1, MAX_SAMPLES),
    required=True,
    help="How many. SP 800-90B asks for 1000000.",
)
@click.option("-o", "--output", "path", metavar="FILE", required=True, help="Gets a byte of 0 or 1 for each.")
@pass_target
def noise(target: Target, samples: int, path: str) -> None:
    """Save raw samples of the noise source.

    The device uses these samples for nothing else. It gives them even after a failed health test or self-test.
    """
    from litecurve import keyfiles

    inputs.check_paths([], path)
    gathered = bytearray()
    starts = range(0, samples, NOISE_SAMPLES)
    with target.connect() as device, output.progress(starts, "windows") as pending:
        for start in pending:
            gathered += device.read_noise()[: samples - start]
    keyfiles.write_file(path, bytes(gathered), secret=False)
    output.note(f"wrote {counted(samples, 'sample')}, of which {gathered.count(1) / samples:.1%} are ones")
    if target.ends_with_command:
        output.note("note: a simulator's samples come from the operating system, and say nothing of a board")
