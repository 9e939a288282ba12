"""Every job of `./make.py bench`, the quick kinds first."""

from . import choices, comparison, cycles, paper_jobs, roms, routed, security, signatures, studies, throughput

JOBS = (
    *roms.JOBS,
    *cycles.JOBS,
    *signatures.JOBS,
    *choices.JOBS,
    *throughput.JOBS,
    *paper_jobs.JOBS,
    *studies.JOBS,
    *comparison.JOBS,
    *security.JOBS,
    *choices.AREA_JOBS,
    *routed.JOBS,
)
