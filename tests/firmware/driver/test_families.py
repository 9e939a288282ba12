"""Each family's file in the driver, against the host's description of that family."""

import ctypes
import random
import re
import subprocess
from dataclasses import replace

import pytest

from litecurve.curves.families import FAMILIES
from litecurve.curves.registry import NAMED_CURVES, named
from litecurve.link import wire
from litecurve.link.protocol import Status
from litecurve_boards.common.sources import FIRMWARE
from litecurve_gateware.profiles import PROFILES
from tests.firmware.hosted import compile_for_host

WIDE = PROFILES["wide"]
DRIVER = sorted(FIRMWARE.glob("driver/*/*.c"))


class View(ctypes.Structure):
    """A litecurve_curve."""

    _fields_ = (
        *((f"{name}_bytes", ctypes.c_size_t) for name in ("description", "element", "secret", "private")),
        ("private_bits", ctypes.c_uint),
        ("family", ctypes.c_int),
        ("rest", ctypes.c_uint64 * 256),
    )


@pytest.fixture(scope="module")
def c(tmp_path_factory):
    return ctypes.CDLL(compile_for_host(WIDE, tmp_path_factory.mktemp("wide"), DRIVER, "-shared", "-fPIC"))


def parse(c, description):
    view = View()
    view.description = description  # which must outlive it
    return c.litecurve_parse_curve(ctypes.byref(view), description, ctypes.c_size_t(len(description))), view


@pytest.mark.parametrize("curve", NAMED_CURVES, ids=str)
def test_the_driver_and_the_host_agree_on_sizes_and_keys(c, curve):
    family, description = curve.family, wire.pack_curve(curve, for_keys=True)
    status, view = parse(c, description)
    assert (status, view.family, view.description_bytes) == (Status.OK.code, family.code, len(description))
    sizes = {
        size: getattr(family, size)(curve) for size in ("element_bytes", "secret_bytes", "private_bytes")
    }
    sizes["private_bits"] = family.scalar_bits(curve)
    if family.sends_elements:  # and its key is not reduced
        sizes |= {"secret_bytes": sizes["element_bytes"], "private_bits": 8 * sizes["private_bytes"]}
    assert {size: getattr(view, size) for size in sizes} == sizes
    key = family.pack_private(curve, family.random_key(curve, random.Random(0))[0])
    assert c.litecurve_check_private(ctypes.byref(view), key) == Status.OK.code


def densest(support):
    """A description in the widest field, with no zero word for the presets to leave out."""
    family, size = FAMILIES[support.family.name], (support.bits + 7) // 8
    number = int.from_bytes(random.Random(0).randbytes(size)) >> -support.bits % 8 | 1 << support.bits - 1 | 1
    modulus = support.polynomial ^ 1 << support.bits if support.polynomial else number
    coefficients = [number - 2] * len(family.coefficient_names)
    if family.name == "BINARY_GENUS2":
        coefficients[1:3] = 0, 1
    numbers = b"".join(each.to_bytes(size) for each in (modulus, *coefficients))
    return bytes([family.code, *support.bits.to_bytes(2), 0, 0]) + numbers


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.long] * (name != "standard")) for name in PROFILES]
)
def test_the_densest_curve_of_each_family_finds_room_for_its_presets(tmp_path, name):
    library = ctypes.CDLL(compile_for_host(PROFILES[name], tmp_path, DRIVER, "-shared", "-fPIC"))
    for support in PROFILES[name].families:
        only = FAMILIES[support.family.name].only_curve
        widest = replace(support, bits=named(only).field_bits) if only else support
        assert parse(library, densest(widest))[0] == Status.OK.code, support.family.name


def with_change(description, numbers):
    size = (int.from_bytes(description[1:3]) + 7) // 8
    return bytes([description[0] | numbers << 4]) + description[1:] + bytes(numbers * size)


def test_a_change_of_variables_ends_a_description_and_gives_the_secret_a_tag(c):
    described = {curve.name: wire.pack_curve(curve, for_keys=True) for curve in NAMED_CURVES}
    status, view = parse(c, description := with_change(described["g2-b127"], 6))
    assert (status, view.description_bytes, view.secret_bytes) == (Status.OK.code, len(description), 33)
    assert parse(c, description[:-1])[0] == Status.BAD_CURVE.code
    assert parse(c, with_change(described["P-256"], 3))[0] == Status.BAD_CURVE.code
    widest = next(support for support in WIDE.families if support.family.name == "BINARY_GENUS2")
    assert parse(c, with_change(densest(widest), 15))[0] == Status.UNSUPPORTED.code


def test_the_gateware_and_the_host_agree_on_every_family():
    in_gateware = {s.family.name: (s.family.genus, s.family.field == "binary") for s in WIDE.families}
    assert in_gateware == {name: (family.genus, family.is_binary) for name, family in FAMILIES.items()}


def test_no_other_file_names_a_family():
    names = re.compile(rf"\b(?:LITECURVE|LC_FACTS)_(?:{'|'.join(FAMILIES)})\b")
    naming = {path.name for path in FIRMWARE.rglob("*.[ch]") if names.search(path.read_text())}
    homes = {path.name for path in DRIVER if "const lc_family lc_family_" in path.read_text()}
    assert naming == homes | {"litecurve.h"}


def test_a_profile_has_no_code_for_a_family_that_it_lacks(tmp_path):
    library = compile_for_host(PROFILES["ecc-binary"], tmp_path, DRIVER, "-shared", "-fPIC")
    symbols = set(subprocess.check_output(["nm", "--format=just-symbols", library], text=True).split())
    assert {name for name in symbols if name.startswith("lc_family_")} == {"lc_family_binary"}
    assert not symbols & {"clamp", "decode_divisor"}
    lacking = next(curve for curve in NAMED_CURVES if curve.name == "secp160r1")
    assert parse(ctypes.CDLL(library), wire.pack_curve(lacking, for_keys=True))[0] == Status.UNSUPPORTED.code
