"""Chooses jobs, runs those whose figures are out of date, and marks the figures that still are."""

import sys
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from filelock import FileLock, Timeout

from litecurve_boards.common.tools import digest, step

from . import record
from .job import Job


def matching(jobs: Sequence[Job], pattern: str) -> list[Job]:
    """A pattern is a name, its first parts as in `route/ulx3s`, or either with the shell's wildcards."""
    pattern = pattern.rstrip("/")
    return [job for job in jobs if fnmatchcase(job.name, pattern) or fnmatchcase(job.name, f"{pattern}/*")]


def outdated(root: Path, jobs: Sequence[Job]) -> list[Job]:
    """Those with no figures, or with figures of something else than the checkout now holds."""
    entries = record.load(root)
    known = {name for name, entry in entries.items() if entry["identity"]}
    with step(f"Comparing {len(jobs)} recorded measurements with the sources"):
        return [
            job
            for job in jobs
            if job.name not in known or not record.holds(entries, job.name, job.identity())
        ]


def run(root: Path, jobs: Sequence[Job], forced: Collection[Job] = ()) -> list[Job]:
    """Measures, in their order, the jobs that are outdated or `forced`. Returns those that failed."""
    failed: list[Job] = []
    identities: dict[Job, str] = {}
    with step(f"Comparing {len(jobs)} recorded measurements with the sources"):
        for job in jobs:
            try:
                identities[job] = job.identity()
            except Exception as error:
                failed.append(_report(job, error))
    entries = record.load(root)
    due = [
        job for job, now in identities.items() if job in forced or not record.holds(entries, job.name, now)
    ]
    _say(f"{len(identities) - len(due)} up to date, {len(due)} to measure.")
    for number, job in enumerate(due):
        try:
            _measure(root, job, identities[job], job in forced, f"[{number + 1}/{len(due)}] {job.name}")
        except Exception as error:  # whatever it is, hours of other jobs should not wait for its cure
            failed.append(_report(job, error))
        except KeyboardInterrupt:
            _say(f"\nStopped in {job.name}, with {len(due) - number} left. Run `bench` again to go on.")
            raise
    return failed


def _measure(root: Path, job: Job, identity: str, is_forced: bool, title: str) -> None:
    lock = FileLock(root / record.LOCKS / f"{digest(job.name)}.lock")
    try:
        taken = lock.acquire(timeout=0)
    except Timeout:
        _say(f"{title}: another run is measuring it")
        return
    with taken:
        if not is_forced and record.holds(record.load(root), job.name, identity):
            _say(f"{title}: another run has measured it")
            return
        with step(title):
            record.save(root, job.name, identity, job.measure())


def mark(root: Path, jobs: Sequence[Job]) -> list[Job]:
    """Sets each entry's `stale`, and drops the entries that belong to none of `jobs`. Returns the jobs left."""
    compared = record.load(root)
    stale, names = {job.name for job in outdated(root, jobs)}, {job.name for job in jobs}
    with record.editing(root) as entries:
        for name, entry in list(entries.items()):
            if name not in names:
                del entries[name]
            elif entry == compared.get(name):  # or another run has just measured it
                entry["stale"] = name in stale
        return [job for job in jobs if job.name not in entries or entries[job.name]["stale"]]


def _report(job: Job, error: Exception) -> Job:
    _say(f"{job.name} failed: {type(error).__name__}: {error}")
    return job


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
