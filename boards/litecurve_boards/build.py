"""From a board and a profile to a bitstream with the firmware in it, and its report."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from litecurve.protocol import DEFAULT_BAUDRATE
from litecurve_gateware.microcode.compiler import compile_rom
from litecurve_gateware.profile import Profile

from . import ecp5, firmware
from .boards.board import Board
from .design import TOP, Design, elaborate
from .soc import quiet_litex
from .tools import BuildError, step

REPORT = "report.json"
_DEFAULT_SEEDS = (1, 2, 3)  # Fmax varies by several per cent with the placement
_LEAST_BAUDRATE = 9600  # below it, the host would take the gaps between bytes for lost frames
_MAX_BAUD_ERROR = 0.02  # of the 5% that a ten-bit character survives
_LEAST_CYCLES_PER_BIT = 12  # the UART finds a start bit to within a cycle, and the firmware must keep up


@dataclass(frozen=True)
class Target:
    board: Board
    fpga: str
    profile: Profile
    folder: Path
    baudrate: int = DEFAULT_BAUDRATE
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.fpga not in self.board.fpgas:
            raise BuildError(
                f"the {self.board.name} has no chip {self.fpga!r}; choose --fpga from {', '.join(self.board.fpgas)}"
            )
        most = self.profile.clock_mhz * 10**6 // _LEAST_CYCLES_PER_BIT
        if not _LEAST_BAUDRATE <= self.baudrate <= most:
            raise BuildError(f"at this profile's clock, --baudrate must lie from {_LEAST_BAUDRATE} to {most}")
        # The FPGA's side has a 32-bit phase accumulator, so the error is the bridge's.
        nearest = self.board.bridge_baudrate(self.baudrate)
        if (error := abs(nearest / self.baudrate - 1)) > _MAX_BAUD_ERROR:
            raise BuildError(
                f"the board's USB bridge misses {self.baudrate} baud by {error:.1%}; use --baudrate {nearest:.0f}"
            )

    @property
    def bitstream(self) -> Path:
        return self.folder / f"{TOP}.bit"

    @property
    def work(self) -> Path:
        return (self.folder / "work").resolve()


def default_folder(board: Board, profile: Profile) -> Path:
    return Path("build", f"{board.name}-{profile.name}")


def build(target: Target) -> dict[str, Any]:
    """Routes again only if the gateware has changed. A build that fails leaves no bitstream."""
    target.work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(target.work / "lock", timeout=0):
            return _build(target)
    except Timeout:
        raise BuildError(
            f"another build is running in {target.folder}; wait for it, or use --output"
        ) from None


def elaborated(target: Target) -> tuple[Design, Path]:
    """The design, and the folder that it is routed in."""
    work = target.work
    work.mkdir(parents=True, exist_ok=True)
    with quiet_litex():
        return elaborate(target.board.make_soc(target.fpga, target.profile, target.baudrate), work), work


def _build(target: Target) -> dict[str, Any]:
    profile = target.profile
    for stale in (target.bitstream, target.folder / REPORT):
        stale.unlink(missing_ok=True)

    with step(f"Compiling the gateware, microcode and firmware of `{profile.name}`"):
        design, work = elaborated(target)
        microcode = compile_rom(profile)
        (target.folder / "microcode.txt").write_text(microcode.listing())
        program = firmware.build(profile, design.headers, work / "firmware")

    seeds = _DEFAULT_SEEDS if target.seed is None else (target.seed,)
    seed, routed = ecp5.route(design, work, target.board.fpgas[target.fpga], seeds)
    fmax = ecp5.checked_fmax(routed, profile.clock_mhz)
    with step("Packing the bitstream"):
        roms = {design.firmware_rom: program.words, design.microcode_rom: microcode.words()}
        ecp5.pack(work, seed, roms, target.bitstream)

    report = {
        "board": target.board.name,
        "fpga": target.fpga,
        "profile": profile.name,
        **ecp5.utilisation(routed),
        "clock_mhz": profile.clock_mhz,
        "fmax_mhz": fmax,
        "seed": seed,
        "baudrate": target.baudrate,
        "firmware_bytes": 4 * len(program.words),
        "stack_bytes": program.stack_bytes,
        "microcode_words": len(microcode.instructions),
        "tools": ecp5.tool_versions() | {"gcc": firmware.compiler_version(work)},
    }
    (target.folder / REPORT).write_text(json.dumps(report, indent=2) + "\n")
    return report
