"""Compiles parts of the firmware for this machine."""

import subprocess

from litecurve_boards import firmware
from litecurve_boards.sources import FIRMWARE


def compile_for_host(profile, folder, sources, *options):
    firmware.write_headers(profile, {}, folder)
    paths = [FIRMWARE / source for source in sources]
    command = ["gcc", "-O1", "-g", *firmware.WARNINGS, *firmware.INCLUDES, *options, *paths, "-o", "hosted"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "hosted"
