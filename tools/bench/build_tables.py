"""The tables of routed SoCs."""

from litecurve_boards.common.markdown import table
from litecurve_boards.targets import BOARDS

from .reader import Results, Row
from .routed import SOCS, SocRoute

_FIGURES = "Profile|Chip|LUTs|Flip-flops|Block RAMs|DSPs|Untimed cells|Clock, MHz|Fmax, MHz|Seed"


def tables(results: Results) -> dict[str, str]:
    recorded = [results.read(soc.name, "tools") for soc in SOCS if soc.name in results.entries]
    return {
        "boards": results.table(f"Board|{_FIGURES}", _board, filter(_stands_for_a_board, SOCS)),
        "builds": results.table(_FIGURES, _build, (soc for soc in SOCS if not _stands_for_a_board(soc))),
        "seeds": results.table(
            "Profile|Chip|Clock, MHz|Fmax, MHz",
            _seeds,
            (soc for soc in SOCS if soc.seeds),
        ),
        "tools": table("Tool|Version", dict.fromkeys(tool for tools in recorded for tool in tools.items())),
    }


def _stands_for_a_board(soc: SocRoute) -> bool:
    """The ULX3S's further profiles have a table of their own."""
    return soc.board != "ulx3s" or soc.profile == BOARDS[soc.board].chips[soc.target.fpga].profiles[0]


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
        *(found.get("untimed_cells", "not counted"), clock, fmax, found["seed"]),
    )


def _seeds(results: Results, soc: SocRoute) -> Row:
    found, seeds = results.read(soc.name), results.read(soc.name, "fmax_by_seed")
    return (
        f"`{soc.profile}`",
        found["fpga"],
        found["clock_mhz"],
        ", ".join(f"{fmax:.1f} with seed {seed}" for seed, fmax in seeds.items()),
    )
