"""The commands of make.py that look inside the core: cycles, the proof and the fault campaign."""

import click

from litecurve import load_curve
from litecurve_boards.commands import Commands
from litecurve_boards.commands.options import named_profile
from litecurve_boards.common.tools import BuildError, step
from litecurve_boards.firmware.known_answers import exchanged_curves


@click.command("profile")
@click.argument("curve", required=False)
@click.option("--profile", default="standard", show_default=True)
def profile_command(curve: str | None, profile: str) -> None:
    """Shows where the cycles of a key agreement go, in the core and in the firmware."""
    from . import profiler  # like the two below, it loads NumPy or Matplotlib

    found = named_profile(profile)
    click.echo(profiler.report(found, load_curve(curve) if curve else exchanged_curves(found)[0]))


@click.command()
@click.option("--profile", default="standard", show_default=True)
def prove(profile: str) -> None:
    """Proves on the netlist that no secret steers the time of a program that is meant to take constant time."""
    from . import proof

    verdicts = proof.prove(named_profile(profile))
    for verdict in verdicts:
        outcome = f"a secret reaches: {', '.join(verdict.leaks[:3])}" if verdict.leaks else "constant time"
        click.echo(
            f"{verdict.program:34}{outcome}{'' if verdict.is_claimed else ' (a variable-time method)'}"
        )
    if failed := [verdict.program for verdict in verdicts if verdict.is_claimed and verdict.leaks]:
        raise BuildError(
            f"the time of `{failed[0]}` may depend on a secret; see which signal it reaches, above"
        )


@click.command("faults")
@click.argument("curve", required=False)
@click.option("--profile", default="standard", show_default=True)
@click.option("--public-key", is_flag=True, help="Compute public keys instead of exchanges.")
@click.option("--sign", is_flag=True, help="Make signatures instead of exchanges.")
@click.option("--cpu", is_flag=True, help="Flip bits in the CPU's registers and RAM instead of the core.")
@click.option(
    "--exchanges", type=click.IntRange(1, 100_000), default=1000, show_default=True, help="How many runs."
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def faults_command(
    curve: str | None, profile: str, public_key: bool, sign: bool, cpu: bool, exchanges: int, seed: int
) -> None:
    """Flips one bit in each of many simulated exchanges, and counts how they end."""
    from . import faults

    chosen = load_curve(curve) if curve else exchanged_curves(named_profile(profile))[0]
    if public_key and sign:
        raise click.UsageError("give --public-key or --sign, not both")
    request = faults.PUBLIC_KEY if public_key else faults.SIGNATURE if sign else faults.EXCHANGE
    with step(f"Running {exchanges:,} {request}s on {chosen.name}"):
        counts = faults.campaign(
            named_profile(profile).spelling,
            chosen,
            exchanges,
            seed,
            request,
            faults.CPU if cpu else faults.CORE,
        )
    for part, outcomes in counts.items():
        click.echo(f"{part:15}" + ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()))


commands = Commands(commands=[profile_command, prove, faults_command], help="Looks inside LiteCurve's core.")
