"""How full each profile's two ROMs are: the CPU's, with the firmware, and the core's, with the microcode."""

from litecurve_boards.bitstream.build import rom_use
from litecurve_boards.common.tools import digest
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES

from . import identity
from .job import Figures, Job
from .reader import Results, Row


def _job(name: str) -> Job:
    profile = PROFILES[name]

    def identify() -> str:
        sizes = f"{profile.cpu_rom_kib} {profile.rom_words}"
        return digest(identity.microcode(name), str(len(identity.firmware_words(name))), sizes)

    def measure() -> Figures:
        return rom_use(profile, identity.firmware_words(name), compile_rom(profile))

    return Job(f"roms/{name}", identify, measure)


JOBS = tuple(map(_job, PROFILES))


def tables(results: Results) -> dict[str, str]:
    return {"roms": results.table("Profile|Firmware, bytes|Free|Microcode, words|Free", _row, PROFILES)}


def _row(results: Results, name: str) -> Row:
    keys = "firmware_bytes", "firmware_bytes_free", "microcode_words", "microcode_words_free"
    return f"`{name}`", *(results.read(f"roms/{name}", key) for key in keys)
