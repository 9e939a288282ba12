"""The core and the SHA-512 unit, each as one Verilog file that needs no other."""

import re
from importlib import metadata
from typing import Any

from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profile import Profile
from litecurve_gateware.rtl.buses import Bus
from litecurve_gateware.rtl.core import Core
from litecurve_gateware.rtl.pins import core_verilog
from litecurve_gateware.rtl.sha512 import Sha512Unit

MODULE = "litecurve"
SHA512_MODULE = f"{MODULE}_sha512"
TESTBENCH_MODULE = f"{MODULE}_tb"
# Verilator's warnings that follow from how Migen writes Verilog.
_WAIVERS = {
    "WIDTH": "operands are extended and results truncated implicitly",
    "COMBDLY": "combinational blocks assign with <=",
    "CASEINCOMPLETE": "a default is assigned before its case statement",
    "UNUSED": "a flat module keeps unused ports of its parts, and bits that a slice leaves out",
}


def verilog(profile: Profile, bus: Bus) -> str:
    core = Core(profile)
    words = compile_rom(profile).words()
    core.rom.init = [*words, *[0] * (profile.rom_words - len(words))]
    return _file(
        core_verilog(core, MODULE, bus),
        f"profile `{profile.name}`",
        "It works only with the driver that was exported with it. reference.md describes the ports.",
    )


def sha512_verilog(bus: Bus) -> str:
    return _file(
        core_verilog(Sha512Unit(), SHA512_MODULE, bus),
        "the optional SHA-512 unit",
        "It has the core's bus. Compile the driver with -DLITECURVE_SHA512_UNIT=<its address>.",
    )


def _file(output: Any, title: str, note: str) -> str:
    """The same for the same sources: LiteX's banner and trailer, which hold the date, are left out."""

    def contents(load: re.Match[str]) -> str:
        words = output.data_files[load["file"]].split()
        return "".join(f"\t{load['rom']}[{at}] = {4 * len(word)}'h{word};\n" for at, word in enumerate(words))

    source = output.main_source
    module = source[source.index("\nmodule ") + 1 : source.rindex("endmodule")]
    module = re.sub(r'\t\$readmemh\("(?P<file>.*)", (?P<rom>\w+)\);\n', contents, module)
    assert "$readmem" not in module
    return "\n".join(
        [
            f"// LiteCurve {metadata.version('litecurve')}, {title}. Generated.",
            f"// {note}",
            "// SPDX-License-Identifier: BSD-2-Clause",
            "",
            "`timescale 1ns / 1ps",
            "",
            "// These waivers cover Migen's way of writing Verilog, and end with this module.",
            "/* verilator lint_save */",
            *(f"/* verilator lint_off {warning} */ // {reason}" for warning, reason in _WAIVERS.items()),
            f"{module}endmodule",
            "/* verilator lint_restore */",
            "",
        ]
    )
