"""Passphrases and labels, as users give them and as a hostile flash may."""

import pytest

import litecurve
from litecurve.device import passphrase, records
from tests import stores


def test_every_spelling_of_a_passphrase_gives_the_same_bytes():
    spellings = [
        "é \N{FULLWIDTH DIGIT ONE}",
        "e\N{COMBINING ACUTE ACCENT} 1",
        "é\N{NO-BREAK SPACE}1".encode(),
        bytearray("é 1".encode()),
    ]
    assert {passphrase.passphrase_bytes(each) for each in spellings} == {"é 1".encode()}
    assert passphrase.passphrase_bytes(b"\xe9 ") == b"\xe9 "


@pytest.mark.parametrize("given", ["", b"", None, 1234, "x" * 1025, "\ud800"], ids=range(6))
def test_what_is_no_passphrase_is_refused(given):
    with pytest.raises(litecurve.InvalidKeyError, match="passphrase"):
        passphrase.passphrase_bytes(given)


@pytest.mark.parametrize(
    "start", [(2, 17, 8, 1), (1, 16, 8, 1), (1, 21, 8, 1), (1, 17, 1, 1), (1, 17, 8, 255)]
)
def test_a_header_cannot_make_the_stretching_cheap_or_endless(start):
    with pytest.raises(litecurve.DeviceError, match="passphrase function"):
        passphrase.stretch(b"secret", bytes(start) + stores.STRETCHING[4:])


@pytest.mark.parametrize(
    "label", ["", " a", "a\n", "a\0b", "\x1b[2J", "é" * 33, "\udcff", b"a", 0], ids=range(9)
)
def test_what_is_no_label_is_refused_and_never_listed(label):
    with pytest.raises(litecurve.InvalidKeyError, match="label"):
        records.checked_label(label)
    if isinstance(label, str):
        assert records.listed_label(b"\x85", label.encode(errors="surrogateescape")) == "damaged-5"
