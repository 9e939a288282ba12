"""The commands that measure: cycles, the proof, the fault campaign and the figures in the docs."""

from pathlib import Path

import click

from litecurve import load_curve

from ..common.tools import BuildError, step
from ..firmware.known_answers import exchanged_curves
from .options import named_profile


@click.command("profile")
@click.argument("curve", required=False)
@click.option("--profile", default="standard", show_default=True)
def profile_command(curve: str | None, profile: str) -> None:
    """Shows where the cycles of a key agreement go, in the core and in the firmware."""
    from ..analysis import profiler  # like the two below, it loads NumPy or Matplotlib

    found = named_profile(profile)
    click.echo(profiler.report(found, load_curve(curve) if curve else exchanged_curves(found)[0]))


@click.command()
@click.option("--profile", default="standard", show_default=True)
def prove(profile: str) -> None:
    """Proves on the netlist that no secret steers the time of a program that is meant to take constant time."""
    from ..analysis.security import taint

    verdicts = taint.prove(named_profile(profile))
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
@click.option(
    "--exchanges", type=click.IntRange(1, 100_000), default=1000, show_default=True, help="How many runs."
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def faults_command(
    curve: str | None, profile: str, public_key: bool, sign: bool, exchanges: int, seed: int
) -> None:
    """Flips one bit in each of many simulated exchanges, and counts how they end."""
    from ..analysis.security import faults

    chosen = load_curve(curve) if curve else exchanged_curves(named_profile(profile))[0]
    if public_key and sign:
        raise click.UsageError("give --public-key or --sign, not both")
    request = faults.PUBLIC_KEY if public_key else faults.SIGNATURE if sign else faults.EXCHANGE
    with step(f"Running {exchanges:,} {request}s on {chosen.name}"):
        counts = faults.campaign(named_profile(profile).spelling, chosen, exchanges, seed, request)
    for part, outcomes in counts.items():
        click.echo(f"{part:13}" + ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()))


@click.command()
@click.argument("patterns", metavar="[JOB]...", nargs=-1)
@click.option("--skip", metavar="JOB", multiple=True, help="Leave these jobs out.")
@click.option("--list", "only_list", is_flag=True, help="Say which jobs are left, and measure nothing.")
@click.option("--again", is_flag=True, help="Measure the jobs even if they are up to date.")
@click.option("--reroute", is_flag=True, help="Do not reuse the routed figures in docs/results.json.")
def bench(
    patterns: tuple[str, ...], skip: tuple[str, ...], only_list: bool, again: bool, reroute: bool
) -> None:
    """Measures the figures that are out of date, and rewrites them in the docs.

    Each job is saved as it ends, so you can stop at any time and go on later. JOB is a name from --list, its first
    parts as in `route/core`, or a pattern such as '*/standard'. By default, every job is chosen.
    """
    from ..results.bench import matching, outdated, run
    from ..results.jobs import JOBS

    root = _checkout()
    for pattern in (*patterns, *skip):
        if not matching(JOBS, pattern):
            kinds = ", ".join(dict.fromkeys(job.name.partition("/")[0] for job in JOBS))
            raise click.UsageError(
                f"no job matches {pattern!r}; their names start with {kinds}, and --list has all"
            )
    chosen = {job for pattern in patterns or ["*"] for job in matching(JOBS, pattern)}
    chosen -= {job for pattern in skip for job in matching(JOBS, pattern)}
    jobs = [job for job in JOBS if job in chosen]
    forced = jobs if again else matching(jobs, "route") if reroute else []
    if only_list:
        left = {*outdated(root, jobs), *forced}
        for job in jobs:
            click.echo(f"{'to measure' if job in left else 'up to date'}  {job.name}")
        click.echo(f"Jobs left to measure: {len(left)} of {len(jobs)}.", err=True)
        return
    failed = run(root, jobs, forced)
    _rewrite_docs(root)
    if failed:
        raise BuildError(f"these jobs failed, as said above: {' '.join(job.name for job in failed)}")


@click.command()
def docs() -> None:
    """Rewrites the docs' generated tables and plots, and marks the figures that are out of date."""
    _rewrite_docs(_checkout())


def _rewrite_docs(root: Path) -> None:
    from ..results import pages
    from ..results.bench import mark
    from ..results.jobs import JOBS

    left = mark(root, JOBS)
    pages.rewrite(root)
    click.echo(f"The docs are rewritten. Jobs left to measure: {len(left)} of {len(JOBS)}.", err=True)


def _checkout() -> Path:
    if not Path("docs", "results.json").exists():
        raise BuildError("there is no docs/results.json here; run this at the top of a checkout")
    return Path()
