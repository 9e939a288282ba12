#!/usr/bin/env python3
"""LiteCurve's front door: `./make.py --help` lists the commands. Each sets up what it needs."""

# This file stays readable by any Python 3, so that an old one gets a message rather than a SyntaxError.
import os
import sys

OLDEST_PYTHON = (3, 11)

if __name__ == "__main__":
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit(
            "error: LiteCurve needs Python 3.11 or newer, and this is "
            + sys.version.split()[0]
            + "; install a newer one and run, say, `python3.11 make.py demo`"
        )
    if os.name != "posix":
        sys.exit(
            "error: make.py needs Linux, macOS or WSL; to use a board from here, `pip install .` is enough"
        )

    from tools.commands import main

    sys.exit(main(sys.argv[1:]))
