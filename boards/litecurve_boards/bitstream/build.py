"""From a board and a profile to a bitstream with the firmware in it, and its report."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from serial import Serial

from litecurve.link.protocol import DEFAULT_BAUDRATE
from litecurve_gateware.compiler.assembler import Rom
from litecurve_gateware.compiler.listing import listing
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profile import Profile
from litecurve_gateware.profiles import PROFILES, find_profile

from ..common.tools import BuildError, step
from ..firmware import compiling
from ..flows.flow import Flow, TooLargeError, check_crossings
from ..soc.elaboration import TOP, Design, elaborate
from ..soc.soc import quiet_litex
from ..soc.uart import Rates
from ..targets.board import Board
from ..targets.board_soc import make_soc
from .image import Image

REPORT = "report.json"
SEEDS = (1, 2, 3)  # Fmax varies by several per cent with the placement
ERASED_BLOCK_BYTES = 64 * 1024  # openFPGALoader erases what an image covers, rounded up to at most this
_LEAST_BAUDRATE = 9600  # below it, the host would take the gaps between bytes for lost frames
_MAX_BAUD_ERROR = 0.02  # of the 5% that a ten-bit character survives
_HIGH_RATE_ERROR = 0.005
_LEAST_GAIN = 5  # only then does the start of a flag at the boot rate outlast a byte at the high rate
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
        most = self._most_baudrate
        if not _LEAST_BAUDRATE <= self.baudrate <= most:
            raise BuildError(
                f"for this board and profile, --baudrate must lie from {_LEAST_BAUDRATE} to {most}"
            )
        if (error := self._error_at(self.baudrate)) > _MAX_BAUD_ERROR:
            usable = self._usual_rates(_LEAST_BAUDRATE, _MAX_BAUD_ERROR)
            nearest = min(usable, key=lambda rate: abs(rate - self.baudrate), default=DEFAULT_BAUDRATE)
            raise BuildError(
                f"the board's USB bridge misses {self.baudrate} baud by {error:.1%}; use --baudrate {nearest}"
            )

    def _error_at(self, baudrate: int) -> float:
        """The FPGA's side is right to 0.2%, so the error is the bridge's."""
        return abs(self.board.usb.nearest_baudrate(baudrate) / baudrate - 1)

    def _usual_rates(self, least: int, error: float) -> list[int]:
        """Only those that termios lists, as pyserial cannot set any other with glibc 2.42 or later."""
        within = (rate for rate in Serial.BAUDRATES if least <= rate <= self._most_baudrate)
        return [rate for rate in within if self._error_at(rate) <= error]

    @property
    def _most_baudrate(self) -> int:
        return min(self.profile.cpu_mhz * 10**6 // _LEAST_CYCLES_PER_BIT, self.board.usb.max_baudrate)

    @property
    def rates(self) -> Rates:
        return Rates(
            self.baudrate, max(self._usual_rates(_LEAST_GAIN * self.baudrate, _HIGH_RATE_ERROR), default=0)
        )

    @property
    def flow(self) -> Flow:
        return self.board.family.flow(self.board.chips[self.fpga].arguments, self.profile.clock_mhz)

    @property
    def seeds(self) -> Sequence[int]:
        return SEEDS if self.seed is None else (self.seed,)

    @property
    def bitstream(self) -> Path:
        return self.folder / f"{TOP}{self.flow.suffix}"

    @property
    def image(self) -> Image:
        return Image(self.board, self.fpga, self.profile.name, self.baudrate, self.bitstream)

    @property
    def work(self) -> Path:
        return (self.folder / "work").resolve()


def target_for(
    board: Board,
    fpga: str | None = None,
    profile: str | Profile | None = None,
    output: Path | None = None,
    **numbers: Any,
) -> Target:
    """With the board's defaults, and the profile in the form and at the clock that the chip can take."""
    fpga = (fpga or board.default_fpga).upper()
    if fpga not in board.chips:
        raise BuildError(
            f"the {board.name} has no chip {fpga!r}; choose --fpga from {', '.join(board.chips)}"
        )
    chip = board.chips[fpga]
    try:
        asked = profile if isinstance(profile, Profile) else find_profile(profile or chip.profiles[0])
    except ValueError as error:
        raise BuildError(str(error)) from None
    found, option = asked, chip.options.get(_base_name(asked))
    if option and not asked.file and option.partition("=")[0] not in asked.name:
        found = find_profile(f"{asked.name},{option}")
    most_mhz = min(found.clock_mhz, chip.slower_mhz.get(_base_name(found), found.clock_mhz))
    found = board.family.clocking.fitted(board.pins(fpga), replace(found, clock_mhz=most_mhz))
    return Target(board, fpga, found, output or Path("build", f"{board.name}-{asked.name}"), **numbers)


def check_profile(target: Target) -> None:
    """Refuses what is known not to fit. Whether options or a user's profile do shows only after synthesis."""
    name = _base_name(target.profile)
    is_known = name in PROFILES and not target.profile.file and "families=" not in target.profile.name
    if is_known and name not in target.board.chips[target.fpga].profiles:
        raise BuildError(
            f"`{name}` does not fit the chip, the {target.board.name}'s {target.fpga}; {_cure(target)}"
        )


def reaches_store(end: int, store_offset: int) -> bool:
    """Whether writing the flash up to `end` would erase some of the key store."""
    return end + -end % ERASED_BLOCK_BYTES > store_offset


def check_spares_store(store_offset: int | None, image_bytes: int) -> None:
    if store_offset is not None and reaches_store(image_bytes, store_offset):
        raise BuildError(
            f"the image takes {image_bytes:#x} bytes of the flash, so writing it would erase the key store at "
            f"{store_offset:#x}; raise the offset in the board's StorePlace"
        )


def _base_name(profile: Profile) -> str:
    return profile.name.split(",")[0]


def _cure(target: Target) -> str:
    chips = target.board.chips
    larger = [
        fpga for fpga, chip in chips.items() if target.profile.name in chip.profiles and fpga != target.fpga
    ]
    cure = f"use --profile {chips[target.fpga].profiles[0]}, or another that `./make.py boards` lists for it"
    return cure + (f", or a board with --fpga {' or '.join(larger)}" if larger else "")


@contextmanager
def locked(target: Target) -> Iterator[None]:
    """For all work in the target's folder. It also gives the cure for a design that is too large."""
    target.work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(target.work / "lock", timeout=0):
            yield
    except Timeout:
        raise BuildError(
            f"another build is running in {target.folder}; wait for it, or use --output"
        ) from None
    except TooLargeError as error:
        raise TooLargeError(f"{error}; {_cure(target)}") from None


def elaborated(target: Target) -> Design:
    target.work.mkdir(parents=True, exist_ok=True)
    with quiet_litex():
        return elaborate(make_soc(target.board, target.fpga, target.profile, target.rates), target.work)


def rom_use(profile: Profile, firmware: Sequence[int], microcode: Rom) -> dict[str, int]:
    """What each ROM holds, and the room that is left in it."""
    size, words = 4 * len(firmware), len(microcode.instructions)
    return {
        "firmware_bytes": size,
        "firmware_bytes_free": 1024 * profile.cpu_rom_kib - size,
        "microcode_words": words,
        "microcode_words_free": profile.rom_words - words,
    }


def synthesise(target: Target) -> dict[str, int]:
    """Finds whether the design fits, in a fraction of a build's time. A build then goes on from there."""
    with locked(target):
        design, microcode, program = _compiled(target)
        cells = target.flow.utilisation(target.flow.synthesise(design, target.work), target.work)
        return cells | rom_use(target.profile, program.words, microcode)


def build(target: Target) -> dict[str, Any]:
    """Routes again only if the gateware has changed. A build that fails leaves no bitstream."""
    with locked(target):
        for stale in (target.bitstream, target.folder / REPORT):
            stale.unlink(missing_ok=True)
        report = _build(target)
        (target.folder / REPORT).write_text(json.dumps(report, indent=2) + "\n")
        return report


def _compiled(target: Target) -> tuple[Design, Rom, compiling.Firmware]:
    check_profile(target)
    with step(f"Compiling the gateware, microcode and firmware of `{target.profile.name}`"):
        design, microcode = elaborated(target), compile_rom(target.profile)
        (target.folder / "microcode.txt").write_text(listing(microcode))
        firmware = compiling.build(target.profile, design.headers, target.work / "firmware", design.core_hz)
    return design, microcode, firmware


def _build(target: Target) -> dict[str, Any]:
    profile, flow, work = target.profile, target.flow, target.work
    design, microcode, program = _compiled(target)
    seed, routed = flow.route(design, work, target.seeds)
    fmax, cpu_clock = flow.checked_fmax(routed), {}
    if profile.has_own_clock:
        check_crossings(routed)
        cpu_fmax = replace(flow, clock_mhz=profile.cpu_mhz).checked_fmax(routed)
        cpu_clock = {"cpu_clock_mhz": profile.cpu_mhz, "cpu_fmax_mhz": cpu_fmax}
    with step("Packing the bitstream, and reading its ROMs back"):
        packed = flow.pack(work, seed, design.roms(program.words, microcode.words()))

        def completed(bitstream: bytes) -> bytes:
            image = design.image(bitstream, program.words)
            check_spares_store(design.store_offset, len(image) // flow.characters_per_byte)
            return image

        target.image.write(packed, completed)

    return {
        "board": target.board.name,
        "fpga": target.fpga,
        "profile": profile.name,
        **flow.utilisation(routed, work),
        "clock_mhz": profile.clock_mhz,
        "fmax_mhz": fmax,
        **cpu_clock,
        "untimed_cells": len(routed["untimed"]),
        "seed": seed,
        "baudrate": target.baudrate,
        **rom_use(profile, program.words, microcode),
        "stack_bytes": program.stack_bytes,
        "sha256": hashlib.sha256(target.bitstream.read_bytes()).hexdigest(),
        "tools": flow.tool_versions() | {"gcc": compiling.compiler_version(work)},
    }
