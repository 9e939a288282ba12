"""Compiles the firmware, and checks that it fits the ROM and that its stack fits the RAM."""

import re
from dataclasses import dataclass
from pathlib import Path

from litecurve_gateware.profile import Profile

from ..common.sources import FIRMWARE
from ..common.tools import BuildError, require, run
from ..soc.cpu import cpu_of
from ..soc.soc import SHA512_ADDRESS
from . import stack
from .app_headers import application_headers
from .driver_headers import driver_headers

_PREFIX = "riscv64-unknown-elf-"
WARNINGS = ("-Wall", "-Wextra", "-Werror", "-Wshadow", "-Wvla", "-Wstrict-prototypes")
_TARGET = ("-misa-spec=2.2", "-mabi=ilp32", "-ffreestanding", "-nostdlib")
# memory.c must not be compiled into calls of itself.
_CODE = (
    "-std=c11",
    "-O2",
    "--param=max-inline-insns-auto=5",  # more would repeat the driver's steps in each other, and fill the ROM
    "-ffunction-sections",
    "-fno-tree-loop-distribute-patterns",
    "-fcallgraph-info=su",
    "-fno-ipa-icf",  # that graph leaves out a function which was merged with its twin
    "-DLC_WHILE_HASHING=board_keep_alive",
)
# A quick CPU spends half of its time in fetching, so it gains more by losing its calls, and has the ROM to spare.
_QUICK = ("-DLC_HAS_QUICK_MULTIPLIER", "--param=max-inline-insns-auto=30")
INCLUDES = ("-I.", f"-I{FIRMWARE / 'driver'}", "-iquote", str(FIRMWARE / "app"))
# A key agreement passes once through most of these, and fetching an instruction costs more than running it. Optimised
# as one, they lose their calls. The rest stays apart: inlined into main, its secrets would escape the stack's wipe.
_JOINED = (
    "driver/*/*.c",
    "app/keys/slots.c",
    "app/keys/kept_curves.c",
    "app/link/key_commands.c",
    "app/link/dispatch.c",
)
# Their loops are too short to repay the registers that hoisting takes.
_JOINING = ("-flto", "-fno-move-loop-invariants", "-fno-jump-tables")
# Apart, these can share their prologues. But they then keep the joined sources that they call from being inlined, so
# in a profile that never runs them, they are joined too.
_SIGNING = ("driver/signatures/*.c", "driver/curves/edwards.c")
# These run seldom, only once in a request, or wait for something slower, so they are compiled for size.
_COLD = (
    *_SIGNING,
    *(f"driver/curves/{name}.c" for name in ("curve", "decompress", "group")),
    "driver/fields/*.c",
    "driver/keys/*.c",
    "app/keys/*.c",
    *(f"app/crypto/{name}.c" for name in ("aead", "poly1305")),
    *(
        f"app/link/{name}.c"
        for name in ("device_commands", "selftest", "signature_commands", "store_commands")
    ),
    "app/random/*.c",
    "app/store/*.c",
)
_ONLY_FOR_SEEDS = "driver/core/sha512.c"  # where nothing signs
# Shared prologues, and no path written twice. GCC cannot give the first to only some of the joined sources.
_SMALLEST = ("-Os", "-msave-restore", "-fno-thread-jumps", "-fno-jump-tables", "-fno-caller-saves")
_OPTIONS = {  # by whether a source is joined, and whether it is cold
    (False, False): (),
    (False, True): _SMALLEST,
    (True, False): _JOINING,
    (True, True): (*_JOINING, "-Os"),
}
_SIZES = {"rom": "cpu_rom_kib", "sram": "cpu_ram_kib"}
_CALLBACKS = {
    "sleep": "board_await_core",
    "random": f"{FIRMWARE / 'app/random/random.c'}:draw_bytes",
    "source": f"{FIRMWARE / 'app/link/signature_commands.c'}:give_blinders",
}


@dataclass(frozen=True)
class Firmware:
    words: list[int]
    stack_bytes: int
    stack_limit: int


def c_sources() -> list[Path]:
    """Their names differ, as their objects share a folder."""
    return sorted(FIRMWARE.rglob("*.c"))


def _matching(patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(FIRMWARE.glob(pattern))]


def compiler_version(folder: Path) -> str:
    return run([require(f"{_PREFIX}gcc"), "-dumpfullversion"], folder, "gcc-version.log").strip()


def functions(elf: Path, folder: Path) -> dict[int, str]:
    """By address."""
    listing = run([require(f"{_PREFIX}nm"), "--numeric-sort", str(elf)], folder, "nm.log")
    return {int(address, 16): name for address, name in re.findall(r"(?m)^(\w+) [tT] (\w+)", listing)}


def check(profile: Profile, soc_headers: dict[str, str], folder: Path) -> None:
    """Compiles with every warning as an error, and runs cppcheck."""
    build(profile, soc_headers, folder)
    checks = (
        "--enable=warning,style,performance,portability",
        "--error-exitcode=1",
        "--inline-suppr",
        "-DLC_CPPCHECK",
        "--suppress=ctuuninitvar:*/scalar.c",  # it takes the address of an empty array for a read of it
        "--quiet",
    )
    includes = (f"-I{path}" for path in (".", FIRMWARE / "driver", FIRMWARE / "app"))
    options = (*checks, "--std=c11", "--platform=unix32", "--template=gcc", *includes)
    run([require("cppcheck"), *options, *map(str, c_sources())], folder, "cppcheck.log")


def write_headers(
    profile: Profile, soc_headers: dict[str, str], folder: Path, core_hz: int | None = None
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    of_the_application = application_headers(profile, core_hz or profile.clock_mhz * 10**6)
    for name, text in (soc_headers | driver_headers(profile) | of_the_application).items():
        (folder / name).write_text(text)


def _call_graph(folder: Path, joined: list[Path]) -> str:
    """GCC's, with the joined sources named, and their functions under the names that they have there."""
    graph = "".join(path.read_text() for path in folder.glob("*.ci"))
    graph = re.sub(r'graph: \{ title: "[^"]*\.ltrans\d+\.o"|(?<=")[^"]*\.ltrans\d+\.o:', "", graph)
    tables = [folder / name for name in ("command_table.h", "known_answers.h")]
    lines = [f'graph: {{ title: "{path}"' for path in (*joined, *tables)]
    # Static functions of one name get a suffix each. The name alone then stands for them all.
    for renamed, name in re.findall(r'node: \{ title: "((\w+)\.lto_priv\.\d+)"', graph):
        lines.append(f'node: {{ title: "{name}" label: "\\n0 bytes (static)" }}')
        lines.append(f'edge: {{ sourcename: "{name}" targetname: "{renamed}" }}')
    return "\n".join([*lines, graph])


def build(
    profile: Profile, soc_headers: dict[str, str], folder: Path, core_hz: int | None = None
) -> Firmware:
    """`core_hz` is for a SoC whose clock is not quite the profile's."""
    write_headers(profile, soc_headers, folder, core_hz)
    for stale in folder.glob("*.ci"):
        stale.unlink()
    board = FIRMWARE / "app" / "board"
    link = [
        "-flto-partition=one",
        "-L.",
        "-T",
        str(board / "linker.ld"),
        "-Wl,--gc-sections",
        "-Wl,-Map=firmware.map",
        "-o",
        "firmware.elf",
    ]
    cold = _matching(_COLD if profile.signing_words else (*_COLD, _ONLY_FOR_SEEDS))
    apart = _matching(_SIGNING) if profile.signing_words else []
    joined = [path for path in _matching(_JOINED) if path not in apart]
    unit = [f"-DLITECURVE_SHA512_UNIT={SHA512_ADDRESS:#x}"] * profile.has_sha512_unit
    quick = _QUICK if cpu_of(profile).is_quick else ()
    options = (
        f"-march={cpu_of(profile).architecture}",
        *_TARGET,
        *_CODE,
        *quick,
        *unit,
        *WARNINGS,
        *INCLUDES,
    )
    sources = [str(board / "start.S")]
    for (is_joined, is_cold), usual in _OPTIONS.items():
        group = [path for path in c_sources() if (path in joined, path in cold) == (is_joined, is_cold)]
        own = _JOINING if quick and is_joined else usual
        run([require(f"{_PREFIX}gcc"), *options, *own, "-c", *map(str, group)], folder, "gcc.log")
        sources += [f"{path.stem}.o" for path in group]
    try:
        run([require(f"{_PREFIX}gcc"), *options, *link, *sources, "-lgcc"], folder, "gcc.log")
    except BuildError as error:
        if overflow := re.search(r"region `(\w+)' overflowed by (\d+) bytes", str(error)):
            region, size = overflow.groups()
            raise BuildError(
                f"the firmware overflows the SoC's {region} by {size} bytes; "
                f"shrink it, or raise the profile's {_SIZES[region]}"
            ) from None
        raise
    run([require(f"{_PREFIX}objcopy"), "-O", "binary", "firmware.elf", "firmware.bin"], folder, "objcopy.log")

    available = re.search(r"(0x[0-9a-f]+) +_stack_bytes =", (folder / "firmware.map").read_text())
    assert available is not None
    limit = int(available[1], 16)
    needed = stack.worst_case(_call_graph(folder, joined), "main", _CALLBACKS)
    if needed > limit:
        raise BuildError(
            f"the firmware's stack may need {needed} bytes, and {limit} are free; "
            f"enlarge it in linker.ld, or raise the profile's {_SIZES['sram']}"
        )
    image = (folder / "firmware.bin").read_bytes()
    return Firmware(
        [int.from_bytes(image[i : i + 4], "little") for i in range(0, len(image), 4)], needed, limit
    )
