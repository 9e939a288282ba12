"""The module's numbers and its table of functions, against p11-kit's header."""

import subprocess
from ctypes import byref, c_ulong, c_void_p
from enum import IntEnum

import pytest

from litecurve.pkcs11 import building, standard
from litecurve.pkcs11.functions import FUNCTIONS
from tests.host.pkcs11.cryptoki import HEADER, NAMES, Cryptoki, refused

NOT_IN_OLD_HEADERS = {"CKK_EC_MONTGOMERY", "CKM_EC_MONTGOMERY_KEY_PAIR_GEN", "CKF_EC_F_2M"}
NOT_SUPPORTED, NOT_PARALLEL = 0x54, 0x51


def test_every_number_is_the_headers():
    groups = [
        each for each in vars(standard).values() if isinstance(each, type) and IntEnum in each.__bases__
    ]
    ours = {
        f"{group.__name__}_{name}": int(value)
        for group in groups
        for name, value in group.__members__.items()
    }
    checked = {name for name in ours if name in HEADER or name not in NOT_IN_OLD_HEADERS}
    source = "".join(f'_Static_assert({name} == {ours[name]}, "{name}");\n' for name in checked)
    command = ["cc", *building.include_flags(), "-include", "p11-kit/pkcs11.h", "-fsyntax-only", "-xc", "-"]
    assert len(checked) > 100
    assert subprocess.run(command, input=source, text=True, capture_output=True).stderr == ""


def test_every_other_function_gives_the_standards_code(start):
    library = start()
    others = set(NAMES[:68]) - {*FUNCTIONS, "C_Initialize", "C_GetFunctionList"}
    assert len(others) + len(FUNCTIONS) + 2 == 68
    expected = dict.fromkeys(others, NOT_SUPPORTED)
    expected |= dict.fromkeys(("C_GetFunctionStatus", "C_CancelFunction"), NOT_PARALLEL)
    assert {name: library.code(name, *[0] * 8) for name in others} == expected


@pytest.mark.parametrize(
    ("options", "code"), [((1, 1, 1, 1, 0, 0), 0xA), ((1, 0, 0, 0, 2, 0), 7), ((0, 0, 0, 0, 2, 1), 7)]
)
def test_locks_of_the_callers_own_and_reserved_options_are_refused(module, options, code):
    assert Cryptoki(module).code("C_Initialize", (c_void_p * 6)(*options)) == code


@pytest.mark.parametrize(("device", "cure"), [("unplugged", "plug the board in"), ("sim", "`litecurve sim")])
def test_without_a_board_the_slot_is_empty_and_the_log_says_why(start, monkeypatch, capfd, device, cure):
    monkeypatch.setenv("LITECURVE_DEVICE", device)
    monkeypatch.setenv("LITECURVE_PKCS11_LOG", "1")
    library = start()
    assert [library.items(c_ulong, "C_GetSlotList", with_token) for with_token in (0, 1)] == [[0], []]
    with refused("TOKEN_NOT_PRESENT"):
        library.open()
    with refused("SLOT_ID_INVALID"):
        library("C_GetMechanismList", 1, None, byref(c_ulong()))
    printed = capfd.readouterr()
    assert printed.out == ""
    assert cure in next(line for line in printed.err.splitlines() if "C_OpenSession" in line)
