import sys

from litecurve_boards.common.sources import IN_CHECKOUT

from .commands import commands

commands(sys.argv[1:], prog_name="make.py" if IN_CHECKOUT else None)
