"""Three papers' studies of energy, repeated with toggle counts."""

from tools.bench.reader import Results

from . import ahmadi, keller, kim

JOBS = (*kim.JOBS, *keller.JOBS, *ahmadi.JOBS)
PLOTS = {"keller-energy": keller.plot, "ahmadi-energy": ahmadi.plot, "kim-energy": kim.plot}


def tables(results: Results) -> dict[str, str]:
    return keller.tables(results) | ahmadi.tables(results) | kim.tables(results)
