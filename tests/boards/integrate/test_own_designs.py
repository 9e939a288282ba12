"""A profile or a board of one's own, and a core with only some families."""

import itertools
from dataclasses import replace

import pytest
from click.testing import CliRunner

import litecurve
from litecurve_boards.bitstream.build import check_profile, target_for
from litecurve_boards.commands import commands
from litecurve_boards.targets import BOARDS
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES, find_profile
from litecurve_gateware.trimming import choices_of
from tests.boards.integrate.support import run_testbench
from tests.tiers import on

MINE = """
from dataclasses import replace
from litecurve_gateware.profiles import find_profile
PROFILE = replace(find_profile("hecc-binary,w1=1"), name="mine", clock_mhz={})
"""


def make(*arguments):
    return CliRunner().invoke(commands, [*map(str, arguments)], catch_exceptions=False)


def titles(name):
    return [unit.title for unit in find_profile(name).units]


def test_families_drop_units_width_and_rom():
    assert titles("standard,families=x25519") == ["multiplier", "modular adder", "inverter", "mover"]
    assert titles("medium,families=binary") == titles("binary")
    assert find_profile("medium,families=prime").units[0] == replace(
        PROFILES["small-prime"].units[0], limb_bits=32
    )
    narrow = find_profile("standard,families=genus2-prime")
    assert (narrow.width, narrow.rom_words, narrow.ram_words) == (130, 2048, 256)


def test_kummers_only_family_is_all_of_kummer():
    assert replace(find_profile("kummer,families=genus2-binary"), name="kummer") == PROFILES["kummer"]


def test_each_choice_of_families_has_one_name():
    assert find_profile("standard, families=x25519 + prime+prime").name == "standard,families=prime+x25519"


@pytest.mark.parametrize(
    "text", ["fast,families=binary", "fast,families=", "fast,families=prime+", "fast,families"]
)
def test_a_family_that_the_profile_lacks_is_refused(text):
    with pytest.raises(ValueError, match="join some of prime, x25519, genus2-prime, qdsa with"):
        find_profile(text)


@pytest.mark.parametrize(
    "name",
    [on(name, long=True, full=name != "standard") for name in PROFILES],
)
def test_every_choice_fits_its_rom(name, full):
    """Families share routines, so several never need more than each does alone."""
    choices = choices_of(PROFILES[name])
    for size in range(1, len(choices) + 1 if full else 2):
        for chosen in itertools.combinations(choices, size):
            profile = find_profile(f"{name},families={'+'.join(chosen)}")
            assert len(compile_rom(profile).instructions) <= profile.rom_words


@pytest.mark.parametrize(
    ("profile", "has", "lacks"),
    [
        pytest.param("standard,families=x25519", "X25519", "P-256", marks=pytest.mark.long),
        pytest.param("standard,families=genus2-prime", "g2-gs127", "P-256", marks=pytest.mark.full),
        pytest.param("medium,families=prime", "P-256", "B-163", marks=pytest.mark.full),
        pytest.param("medium,families=binary", "B-163", "P-256", marks=pytest.mark.full),
    ],
)
def test_a_trimmed_device_works_and_refuses_the_rest(connect, profile, has, lacks):
    device = connect(profile)
    assert device.selftest().passed
    alice, bob = device.generate_key(has), device.generate_key(has)
    assert alice.exchange(bob.public_bytes()) == bob.exchange(alice.public_bytes())
    with pytest.raises(litecurve.UnsupportedError):
        device.generate_key(lacks)


def test_a_profile_from_a_file_is_listed_and_may_be_built(tmp_path):
    (path := tmp_path / "mine.py").write_text(MINE.format(30))
    assert "binary genus2" in make("listing", "--profile", path).stdout
    target = target_for(BOARDS["ulx3s"], profile=str(path))
    check_profile(target)
    assert (target.folder.name, target.profile.clock_mhz) == ("ulx3s-mine", 30)


@pytest.mark.long
def test_a_profile_from_a_file_is_simulated_as_the_file_now_is_and_exported(tmp_path):
    for clock_mhz in (30, 40):
        (path := tmp_path / "my profile.py").write_text(MINE.format(clock_mhz))
        with litecurve.connect(f"sim:{path}") as device:
            assert (device.info().profile, device.info().clock_hz) == ("mine", clock_mhz * 10**6)
    assert make("export", "--profile", path, "--output", tmp_path / "out").exit_code == 0
    assert run_testbench(tmp_path / "out").stdout.endswith("PASS\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "there is no file"),
        ("PROFILE = 'standard'", "must set PROFILE to a Profile"),
        ("\n1 / 0", "line 2: ZeroDivisionError"),
        ("def", "SyntaxError"),
        (MINE.format(30).replace('"mine"', '"a */ b"'), "is no name for a profile"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "mine.py").write_text(text)
    result = make("listing", "--profile", tmp_path / "mine.py")
    assert result.exit_code == 2
    assert message in result.stderr
