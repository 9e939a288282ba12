"""The default profile keeps room to grow in both of its ROMs."""

from litecurve_boards.bitstream.build import rom_use
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES
from tools.bench.identity import firmware_words


def test_a_twentieth_of_each_rom_is_free():
    profile = PROFILES["standard"]
    use = rom_use(profile, firmware_words(profile.name), compile_rom(profile))
    assert use["firmware_bytes_free"] >= 1024 * profile.cpu_rom_kib / 20
    assert use["microcode_words_free"] >= profile.rom_words / 20
