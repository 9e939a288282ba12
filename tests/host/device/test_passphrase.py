"""Passphrases and labels, as users give them and as a hostile flash may."""

import unicodedata

import pytest

import litecurve
from litecurve.device import logins, records
from tests import stores


def test_every_spelling_of_a_passphrase_gives_the_same_bytes():
    spellings = [
        "é \N{FULLWIDTH DIGIT ONE}",
        "e\N{COMBINING ACUTE ACCENT} 1",
        "é\N{NO-BREAK SPACE}1".encode(),
        bytearray("é 1".encode()),
    ]
    assert {logins.passphrase_bytes(each) for each in spellings} == {"é 1".encode()}
    assert logins.passphrase_bytes(b"\xe9 ") == b"\xe9 "


@pytest.mark.parametrize("given", ["", b"", None, 1234, "x" * 1025, "\ud800"], ids=range(6))
def test_what_is_no_passphrase_is_refused(given):
    with pytest.raises(litecurve.InvalidKeyError, match="passphrase"):
        logins.passphrase_bytes(given)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("eleven here", "at least 12 characters"),
        ("é" * 11, "at least 12 characters"),
        ("e\N{COMBINING ACUTE ACCENT}" * 11, "at least 12 characters"),
        ("\N{ARABIC LIGATURE SALLALLAHOU ALAYHE WASALLAM}", "at least 12 characters"),
        ("six words from cmd.exe's echo ", "ends with a space"),
        ("what open().read() gives\n", "ends with a space or a line end"),
        ("\N{NO-BREAK SPACE}pasted from a page", "begins with a space"),
        (b"plum\rorbit\rtinsel\rvapor", "several lines"),
    ],
    ids=range(8),
)
def test_a_new_passphrase_is_held_to_more_than_an_old_one(given, words):
    assert logins.passphrase_bytes(given)
    with pytest.raises(litecurve.InvalidKeyError, match=words):
        logins.new_passphrase_bytes(given)


def test_twelve_characters_will_do_and_the_longest_spelling_of_a_passphrase_still_opens():
    assert logins.new_passphrase_bytes("twelve, here") == b"twelve, here"
    assert logins.passphrase_bytes("\N{MATHEMATICAL BOLD SMALL A}".encode() * 1024) == b"a" * 1024


@pytest.mark.parametrize(
    "check", [logins.passphrase_bytes, logins.new_passphrase_bytes, records.checked_label]
)
def test_a_huge_text_is_refused_before_it_is_normalised(check, monkeypatch):
    normalize, lengths = unicodedata.normalize, [0]
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text)
    )
    with pytest.raises(litecurve.InvalidKeyError, match="bytes"):
        check("a" + "\u0301\u0316" * 50_000)
    assert max(lengths) <= 4096


@pytest.mark.parametrize(
    "start", [(2, 17, 8, 1), (1, 16, 8, 1), (1, 21, 8, 1), (1, 17, 1, 1), (1, 17, 8, 255)]
)
def test_a_header_cannot_make_the_derivation_cheap_or_endless(start):
    with pytest.raises(litecurve.DeviceError, match="passphrase function"):
        logins.sealing_key(b"secret", bytes(start) + stores.KDF_PARAMS[4:])


@pytest.mark.parametrize(
    "label", ["", " a", "a\n", "a\0b", "\x1b[2J", "é" * 33, "\udcff", b"a", 0], ids=range(9)
)
def test_what_is_no_label_is_refused_and_never_listed(label):
    with pytest.raises(litecurve.InvalidKeyError, match="label"):
        records.checked_label(label)
    if isinstance(label, str):
        stored = label.encode(errors="surrogateescape")
        assert records.Entry.take(b"\x85" + bytes(8) + bytes([len(stored)]) + stored)[0].label == "damaged-5"
