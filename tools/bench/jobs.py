"""Every job of `./make.py bench`, the quick kinds first."""

from . import choices, comparison, cycles, paper_jobs, routed, security, signatures, studies, throughput

JOBS = (
    *cycles.JOBS,
    *signatures.JOBS,
    *choices.JOBS,
    *throughput.JOBS,
    *paper_jobs.JOBS,
    *studies.JOBS,
    *comparison.JOBS,
    *security.JOBS,
    *routed.JOBS,
)
