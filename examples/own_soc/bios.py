"""Builds the SoC of soc.py with LiteX's own Builder and BIOS, boots it under Verilator, and types `agree`.

Besides what soc.py needs, the BIOS needs Meson, Ninja and two packages of sources. docs/integrating.md names them.
"""

import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from litex.soc.integration.builder import Builder
from soc import HERE, make_soc, simulate

PROMPT = "litex\x1b[0m> "
# Q ends the BIOS's wait for a program from the serial port.
DIALOGUE = ("Press Q", "Q", PROMPT, "agree\n", "The secrets match\n")


def build(folder: Path) -> Path:
    """Returns the simulator's folder."""
    builder = Builder(make_soc(folder), output_dir=folder)

    # The Builder runs the Makefile beside this file, and links its library into the BIOS.
    builder.add_software_package("liblitecurve", str(HERE))
    builder.add_software_library("liblitecurve")

    builder.build()
    return Path(builder.gateware_dir)


def main() -> int:
    logging.disable(logging.INFO)
    os.environ["PYTHON"] = sys.executable  # the BIOS's Makefile needs one that has LiteX
    with tempfile.TemporaryDirectory() as name:
        try:
            simulator = build(Path(name))
        except (OSError, ImportError, subprocess.CalledProcessError) as error:
            sys.exit(f"error: the BIOS was not built; docs/integrating.md lists what it needs. {error}")
        return simulate(simulator, *DIALOGUE)


if __name__ == "__main__":
    sys.exit(main())
