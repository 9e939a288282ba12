"""The export's core file for FuseSoC, in its format CAPI2."""

import json
from collections.abc import Collection
from importlib import metadata
from typing import Any

from litecurve_gateware.profile import Profile

from .verilog import MODULE, SHA512_MODULE, TESTBENCH_MODULE


def core_file(profile: Profile, bus: str, names: Collection[str]) -> str:
    """For an export that has the files `names`. A core that depends on this one gets the target `default`."""

    def fileset(*modules: str) -> dict[str, Any]:
        files = [name for module in modules if (name := f"{module}.v") in names]
        return {"file_type": "verilogSource", "files": files}

    filesets = {"rtl": fileset(MODULE, SHA512_MODULE)}
    targets: dict[str, dict[str, Any]] = {"default": {"filesets": ["rtl"], "toplevel": MODULE}}
    if (bench := fileset(TESTBENCH_MODULE))["files"]:
        filesets["bench"] = bench
        targets["sim"] = {
            "description": "Run the test bench under Icarus Verilog",
            "filesets": ["rtl", "bench"],
            "toplevel": TESTBENCH_MODULE,
            "flow": "sim",
            "flow_options": {"tool": "icarus"},
        }
    core = {
        "name": f"::{MODULE}:{metadata.version('litecurve')}",
        "description": f"LiteCurve's coprocessor: profile {profile.name}, bus {bus}",
        "filesets": filesets,
        "targets": targets,
    }
    # JSON is YAML in which every string is quoted, so no name can be taken for anything else.
    entries = (f"{key}: {_indented(value)}" for key, value in core.items())
    return "\n".join(["CAPI=2:", "# Generated. SPDX-License-Identifier: BSD-2-Clause", *entries, ""])


def _indented(value: object) -> str:
    return json.dumps(value, indent=2).replace("\n", "\n  ")
