"""`kat`: a file of known answers, run on the device."""

from collections import Counter, defaultdict

import click

from litecurve.cli import output
from litecurve.cli.target import Target, pass_target
from litecurve.errors import DeviceError
from litecurve.wording import counted


@click.command()
@click.argument("file")
@pass_target
def kat(target: Target, file: str) -> None:
    """Run a file of known-answer vectors on the device.

    FILE is NIST's ECC CDH, KeyPair, PKV or SigVer file, the vectors of RFC 7748 or RFC 7027 in the same
    layout, or a genus-2 vector file. Curves that the device lacks are skipped. No slot is used.
    """
    from litecurve.kat import Outcome, read_vectors

    vectors = read_vectors(file)
    counts: dict[str, Counter[Outcome]] = defaultdict(Counter)
    with target.connect() as device, output.progress(vectors, "vectors") as pending:
        for vector in pending:
            outcome, reason = vector.run(device)
            counts[vector.curve_name][outcome] += 1
            if outcome is Outcome.FAILED:
                output.note(f"failed: {vector.curve_name}, {vector.place}: {reason}")
    titles = [outcome.title() for outcome in Outcome]
    rows = [(name, *(str(count[outcome]) for outcome in Outcome)) for name, count in counts.items()]
    output.table(rows, header=("Curve", *titles), right=titles)
    total = sum(counts.values(), Counter[Outcome]())
    output.result(", ".join(f"{total[outcome]} {outcome}" for outcome in Outcome))
    if total[Outcome.FAILED]:
        raise DeviceError(f"{total[Outcome.FAILED]} of {counted(len(vectors), 'vector')} failed")
    if not total[Outcome.PASSED]:
        output.note("note: nothing was tested, as this device has none of the file's curves")
