"""`./make.py bench` and `./make.py docs`."""

import shlex
from pathlib import Path

import click

from litecurve_boards.commands import Commands
from litecurve_boards.common.tools import BuildError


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
    parts as in `route/ulx3s`, or a pattern such as '*/standard'. By default, every job is chosen.
    """
    from .bench import matching, outdated, run
    from .jobs import JOBS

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
@click.option("--check", is_flag=True, help="Write nothing, and fail if a table or a mark would change.")
def docs(check: bool) -> None:
    """Rewrites the docs' generated tables and plots, and marks the figures that are out of date."""
    (_check_docs if check else _rewrite_docs)(_checkout())


def _check_docs(root: Path) -> None:
    """A figure may be out of date, as long as the docs say so."""
    from . import pages, record
    from .bench import outdated
    from .jobs import JOBS

    entries = record.load(root)
    if missing := [job.name for job in JOBS if job.name not in entries]:
        raise BuildError(f"some jobs were never measured; run ./make.py bench {shlex.join(missing)}")
    stale = outdated(root, JOBS)
    if {name: entry["stale"] for name, entry in entries.items()} != {job.name: job in stale for job in JOBS}:
        raise BuildError("the docs do not mark the figures that are out of date; run ./make.py docs")
    if old := [page.name for page, text in pages.refreshed(root).items() if page.read_text("utf-8") != text]:
        raise BuildError(f"a table is out of date in {', '.join(old)}; run ./make.py docs")


def _rewrite_docs(root: Path) -> None:
    from . import pages
    from .bench import mark
    from .jobs import JOBS

    left = mark(root, JOBS)
    pages.rewrite(root)
    click.echo(f"The docs are rewritten. Jobs left to measure: {len(left)} of {len(JOBS)}.", err=True)


def _checkout() -> Path:
    if not Path("docs", "results.json").exists():
        raise BuildError("there is no docs/results.json here; run this at the top of a checkout")
    return Path()


commands = Commands(commands=[bench, docs], help="Measures the figures in the docs.")
