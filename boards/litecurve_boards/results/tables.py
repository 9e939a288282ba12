"""Keeps the docs' tables equal to their sources. A table stands between `<!-- NAME -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from litecurve.protocol import Command, Status
from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.registers import Register

RESULTS = Path("docs", "results.json")
_HEADLINE = ("P-256", "X25519", "B-163", "g2-b127", "g2-p127")
_MARKED = re.compile(r"<!-- (table: [\w ]+) -->\n.*?<!-- end -->", re.DOTALL)


def refreshed(root: Path) -> dict[Path, str]:
    """Each page of the checkout at `root`, with its tables up to date."""
    tables = _tables(json.loads((root / RESULTS).read_text()))
    return {
        page: _MARKED.sub(lambda mark: f"<!-- {mark[1]} -->\n{tables[mark[1]]}<!-- end -->", page.read_text())
        for page in (root / "README.md", *root.glob("docs/*.md"))
    }


def _table(head: str, rows: Iterable[Iterable[object]]) -> str:
    columns = head.split("|")
    lines = (columns, ["---"] * len(columns), *rows)
    cells = ([f"{cell:,}" if isinstance(cell, int) else str(cell or "") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def _tables(results: dict[str, Any]) -> dict[str, str]:
    cycles, builds = results["cycles"], results["builds"]

    def time(curve: str, figure: str) -> str:
        return f"{cycles[curve][figure] / PROFILES[cycles[curve]['profile']].clock_mhz / 1000:.2f} ms"

    return {
        "table: instructions": _table("Instruction|Meaning", ((f"`{op.name}`", op.meaning) for op in Op)),
        "table: registers": _table(
            "Offset|Register|Meaning", ((f"0x{r.offset:03x}", f"`{r.name}`", r.meaning) for r in Register)
        ),
        "table: profiles": _table(
            "Profile|Prime bits|Prime genus 2 bits|Binary bits|w1|w2|Scalar bits|Clock, MHz",
            (
                (
                    f"`{p.name}`",
                    p.prime_bits,
                    p.prime_genus2_bits,
                    p.binary_bits,
                    p.w1,
                    p.w2,
                    p.scalar_bits,
                    p.clock_mhz,
                )
                for p in PROFILES.values()
            ),
        ),
        "table: commands": _table(
            "Code|Command|Request body|Reply body",
            ((f"0x{c.code:02x}", f"`{c.name}`", c.request, c.reply) for c in Command),
        ),
        "table: statuses": _table(
            "Code|Status|Meaning", ((f"0x{s.code:02x}", f"`{s.name}`", s.meaning) for s in Status)
        ),
        "table: headline": _table(
            "Curve|Cycles|Time",
            ((name, cycles[name]["scalar_mult"], time(name, "scalar_mult")) for name in _HEADLINE),
        ),
        "table: cycles": _table(
            "Curve|Profile|`scalar_mult`|Time|Fallback|`exchange`, core|`exchange`, total|Time",
            (
                (
                    *(
                        name,
                        f"`{row['profile']}`",
                        row["scalar_mult"],
                        time(name, "scalar_mult"),
                        row["fallback"],
                    ),
                    *(row["exchange_core"], row["exchange_total"], time(name, "exchange_total")),
                )
                for name, row in cycles.items()
            ),
        ),
        "table: builds": _table(
            "Profile|Board|LUTs|Flip-flops|Block RAMs|DSPs|Clock, MHz|Fmax, MHz|Seed",
            (
                (
                    *(f"`{b['profile']}`", f"{b['board']} {b['fpga']}"),
                    *(b[key] for key in ("luts", "ffs", "brams", "dsps", "clock_mhz", "fmax_mhz", "seed")),
                )
                for b in builds
            ),
        ),
        "table: tools": _table("Tool|Version", builds[0]["tools"].items()),
    }
