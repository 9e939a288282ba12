from .commands import commands

commands(prog_name="make.py")
