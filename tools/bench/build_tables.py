"""The tables of routed SoCs."""

from litecurve_boards.common.markdown import table

from .reader import Results, Row
from .routed import FOR_BOARDS, FURTHER, SOCS, SocRoute

_FIGURES = "Profile|Chip|LUTs|Flip-flops|Block RAMs|DSPs|Untimed cells|Clock, MHz|Fmax, MHz|Seed"


def tables(results: Results) -> dict[str, str]:
    recorded = [results.read(soc.name, "tools") for soc in SOCS if soc.name in results.entries]
    return {
        "boards": results.table(f"Board|{_FIGURES}", _board, FOR_BOARDS),
        "builds": results.table(_FIGURES, _build, FURTHER),
        "tools": table("Tool|Version", dict.fromkeys(tool for tools in recorded for tool in tools.items())),
    }


def _board(results: Results, soc: SocRoute) -> Row:
    return f"`{soc.board}`", *_build(results, soc)


def _build(results: Results, soc: SocRoute) -> Row:
    found = results.read(soc.name)
    clock, fmax = found["clock_mhz"], f"{found['fmax_mhz']:.1f}"
    if "cpu_clock_mhz" in found:
        clock, fmax = f"{clock}; CPU {found['cpu_clock_mhz']}", f"{fmax}; CPU {found['cpu_fmax_mhz']:.1f}"
    return (
        f"`{soc.profile}`",
        *(found[key] for key in ("fpga", "luts", "ffs", "brams", "dsps")),
        *(found["untimed_cells"], clock, fmax, found["seed"]),
    )
