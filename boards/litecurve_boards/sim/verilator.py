"""Turns Verilog and a C++ testbench into a program."""

import os
import shutil
from pathlib import Path

from ..common.cache import cached
from ..common.cleanup import cleanup
from ..common.tools import digest, require, run

VERILATOR = (
    *("--cc", "--exe", "-o", "model", "-O3", "--x-assign", "fast", "--x-initial", "fast"),
    *("-Wno-fatal", "-Wno-lint"),
)
# For `verilate`'s arguments. It joins Verilator's many files into two, as each costs a second for its headers.
# The code that runs only once, such as saving the state, goes into `slow` and is not optimised.
OPTIMISED = ("-MAKEFLAGS", "-f ../join.mk VM_PARALLEL_BUILDS=1 VM_FAST=fast VM_SLOW=slow OPT_FAST=-O2")
_JOIN = """
fast.cpp: ; printf '#include "%s.cpp"\\n' $(VM_CLASSES_FAST) $(VM_SUPPORT_FAST) > $@
slow.cpp: ; printf '#include "%s.cpp"\\n' $(VM_CLASSES_SLOW) $(VM_SUPPORT_SLOW) > $@
"""
_LOG = "verilator.log"
_RUNTIME = ("verilated.o", "verilated_dpi.o", "verilated_save.o", "verilated_threads.o")
_RUNTIME_OPTIMISATION = "OPT_GLOBAL=-O1"


def version(folder: Path) -> str:
    return run([require("verilator"), "--version"], folder, "version.log")


def verilate(arguments: list[str], folder: Path) -> Path:
    """Builds from the sources in `folder`, and leaves the program there."""
    runtime = _runtime(folder)
    # A copy is built in the system's temporary folder, as make cannot work in a path with a space in it.
    with cleanup() as (_, scratch):
        sources = shutil.copytree(folder, scratch / "sources")
        (sources / "join.mk").write_text(_JOIN)
        objects = shutil.copytree(runtime, sources / "obj_dir")
        keep = (f"--old-file={name}" for name in _RUNTIME)
        _build([*arguments, "-MAKEFLAGS", " ".join(keep)], sources, folder / _LOG)
        return Path(shutil.move(objects / "model", folder))


def _runtime(folder: Path) -> Path:
    """Verilator's own library takes as long to compile as a whole SoC, and is the same for every design."""

    def make(work: Path) -> Path:
        objects = work / "objects"
        objects.mkdir()
        with cleanup() as (_, scratch):
            # A design that needs every part of the library.
            (scratch / "empty.v").write_text("module empty; reg state /*verilator public*/; endmodule\n")
            goals = " ".join([_RUNTIME_OPTIMISATION, *_RUNTIME])
            _build(["--savable", "empty.v", "-MAKEFLAGS", goals], scratch, work / _LOG)
            for name in _RUNTIME:
                shutil.move(scratch / "obj_dir" / name, objects)
        return objects

    return cached(f"verilator-{digest(version(folder), _RUNTIME_OPTIMISATION, *_RUNTIME, *VERILATOR)}", make)


def _build(arguments: list[str], folder: Path, log: Path) -> None:
    require("make")
    require("g++")
    jobs = str(min(os.cpu_count() or 1, 4))
    run([require("verilator"), *VERILATOR, "--build", "-j", jobs, *arguments], folder, log.absolute())
