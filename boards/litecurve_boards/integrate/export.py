"""Writes the core for use without LiteX: Verilog, a test bench, a FuseSoC core, the C driver and its pages."""

from pathlib import Path

from litecurve_gateware.profile import Profile
from litecurve_gateware.rtl.buses import BUSES

from ..common import generated_folder
from ..common.tools import step
from ..firmware.driver_files import driver_files
from .fusesoc import core_file
from .reference import pages
from .testbench import testbench
from .verilog import MODULE, SHA512_MODULE, TESTBENCH_MODULE, sha512_verilog, verilog


def export(profile: Profile, folder: Path, bus: str = "wishbone", with_testbench: bool = True) -> None:
    """Only the test bench needs the simulator's tools. A folder that will not do is refused before any long step."""
    files = {f"driver/{name}": text for name, text in driver_files(profile).items()}
    files |= pages(profile, BUSES[bus])
    if profile.signing_words:
        files[f"{SHA512_MODULE}.v"] = sha512_verilog(BUSES[bus])
    core_name, testbench_name = f"{MODULE}.v", f"{TESTBENCH_MODULE}.v"
    slow_names = [core_name, *[testbench_name] * with_testbench]
    files[f"{MODULE}.core"] = core_file(profile, bus, [*files, *slow_names])
    generated_folder.check_writable(folder, [*files, *slow_names])

    if with_testbench:
        files[testbench_name] = testbench(profile, bus)
    with step(f"Writing the Verilog of `{profile.name}`"):
        files[core_name] = verilog(profile, BUSES[bus])
    generated_folder.write(folder, files)
