"""The tables that set each paper's figures beside ours."""

from litecurve_boards.common.markdown import milliseconds, ratio

from . import papers
from .papers import Case
from .reader import Results, Row
from .routed import soc_of

_SOC = "LUTs|Flip-flops|Block RAMs|DSPs|Clock, MHz|Fmax, MHz"
_CYCLES = "Cycles, paper|Ours|Ratio"


def tables(results: Results) -> dict[str, str]:
    return {
        "papers": results.table(
            f"Profile|Curve|Method|Cycles|Time|{_SOC}|Gate equivalents", _final, papers.FINAL
        ),
        "fan cycles": results.table(f"Method|{_CYCLES}", _fan, (c for c in papers.FAN if c.published)),
        "fan sweep": results.table(
            "w1|Paper: slices|MHz|Inverse, cycles|Ours: inverse, cycles|`naf-affine`, cycles"
            "|Unit's gate equivalents",
            _fan_sweep,
            (case for case in papers.FAN if case.method == "naf-affine"),
        ),
        "ahmadi cycles": results.table(
            f"Adder|Inverse|{_CYCLES}|Gate equivalents, paper|Ours", _ahmadi, papers.AHMADI
        ),
        "keller cycles": results.table(
            f"Digit|Divider|Method|{_CYCLES}|Gate equivalents", _keller, papers.KELLER
        ),
        "kim sweep": results.table(
            "Word|Cycles a product, paper|Ours|If dependent|Multiplier's gate equivalents|Cycles x gates, millions"
            "|`scalar_mult`",
            _kim_sweep,
            papers.KIM,
        ),
        "javeed cycles": results.table(f"Bits|Curve|{_CYCLES}|Gate equivalents", _javeed, papers.JAVEED),
    }


def options(profile: str) -> list[str]:
    return [option.partition("=")[2] for option in profile.split(",")[1:]]


def cycles_of(results: Results, case: Case) -> int:
    return int(results.read(f"paper/{case.profile}", case.method))


def _gates(results: Results, case: Case) -> int:
    return int(sum(results.read(f"gates/{case.profile}").values()))


def _beside(results: Results, case: Case) -> Row:
    ours = cycles_of(results, case)
    return case.published, ours, ratio(ours, case.published)


def _final(results: Results, paper: str) -> Row:
    case = papers.FINAL[paper]
    cycles, soc = cycles_of(results, case), results.read(soc_of(paper).name)
    return (
        *(f"`{paper}`", case.workload, f"`{case.method}`", cycles, milliseconds(cycles, soc["clock_mhz"])),
        *(soc[key] for key in ("luts", "ffs", "brams", "dsps", "clock_mhz")),
        *(f"{soc['fmax_mhz']:.1f}", _gates(results, case)),
    )


def _fan(results: Results, case: Case) -> Row:
    return f"`{case.method}`", *_beside(results, case)


def _fan_sweep(results: Results, case: Case) -> Row:
    return (
        *(*options(case.profile), *papers.FAN_SWEEP[case.profile]),
        results.read(f"operation/{case.profile}", "latency"),
        cycles_of(results, case),
        results.read(f"gates/{case.profile}", "multiplier/inverter"),
    )


def _ahmadi(results: Results, case: Case) -> Row:
    gates = papers.AHMADI_GATES[case.profile], _gates(results, case)
    return *options(case.profile), *_beside(results, case), *gates


def _keller(results: Results, case: Case) -> Row:
    return *options(case.profile), f"`{case.method}`", *_beside(results, case), _gates(results, case)


def _kim_sweep(results: Results, case: Case) -> Row:
    product = results.read(f"operation/{case.profile}")
    area = results.read(f"gates/{case.profile}", "multiplier")
    return (
        *(*options(case.profile), papers.KIM_PRODUCTS[case.profile], product["interval"], product["latency"]),
        *(area, f"{product['interval'] * area / 1e6:.2f}", cycles_of(results, case)),
    )


def _javeed(results: Results, case: Case) -> Row:
    return *options(case.profile), case.curve, *_beside(results, case), _gates(results, case)
