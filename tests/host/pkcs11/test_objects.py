"""Session keys, keys that are brought in, certificates, and what the host keeps of them."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from asn1crypto import core
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding

import litecurve
from litecurve.device import signatures
from litecurve.link.protocol import Command
from litecurve.pkcs11.files import Folder
from litecurve.pkcs11.standard import CKA, CKM, CKO
from tests.host.pkcs11.cryptoki import Refused, encode, refused
from tests.host.pkcs11.support import (
    CURVES,
    IDENTITY,
    P256,
    PIN,
    certificate,
    generate,
    point_of,
    signs,
    used_slots,
)

long = pytest.mark.long
HISTORY = ("LOCAL", "ALWAYS_SENSITIVE", "NEVER_EXTRACTABLE")
OTHER = ec.derive_private_key(7, ec.SECP256R1())


def public_template(private):
    return {
        "CLASS": CKO.PUBLIC_KEY,
        "EC_PARAMS": P256,
        "EC_POINT": core.OctetString(point_of(private)).dump(),
    }


def certificate_template():
    return {"CLASS": CKO.CERTIFICATE, "VALUE": certificate().public_bytes(Encoding.DER), "TOKEN": True}


def another_program(session, start):
    session.library("C_Finalize", None)
    later = start().open()
    later.log_in(PIN)
    return later


def kept(pattern):
    return sorted(Path("data/litecurve/tokens").glob(f"*/{pattern}"))


@long
def test_a_session_key_is_in_a_slot_until_its_session_ends(session, address):
    reader = session.library.open(0)
    public, private = reader.generate(CKM.EC_KEY_PAIR_GEN, {"EC_PARAMS": P256}, {"LABEL": b"passing"})
    session.verify(CKM.ECDSA, public, b"1", session.sign(CKM.ECDSA, private, b"1"))
    assert session.find(TOKEN=False, LABEL=b"passing", LOCAL=True) == [public, private]
    _, second = generate(session, "X25519", TOKEN=False)
    assert used_slots(address) == 2
    reader("C_CloseSession")
    assert (used_slots(address), session.find(LABEL=b"passing")) == (1, [])
    session("C_DestroyObject", second)
    assert (used_slots(address), kept("*")) == (0, [])


@long
def test_a_session_key_takes_no_slot_of_another_program(session, address):
    _, private = generate(session, "P-256", TOKEN=False)
    with litecurve.connect(address) as device:
        device.erase_all()
        for _ in range(count := device.capabilities.slot_count):
            device.import_key("X25519", bytes(32))
    with refused("KEY_HANDLE_INVALID"):
        signs(session, private)
    with refused("DEVICE_MEMORY"):
        generate(session, "P-256", TOKEN=False)
    session("C_CloseSession")
    assert used_slots(address) == count


@long
@pytest.mark.parametrize("is_stored", [False, True])
def test_a_key_that_is_brought_in_works_and_claims_no_history(session, is_stored):
    seed = bytes(range(32))
    template = {
        "CLASS": CKO.PRIVATE_KEY,
        "TOKEN": is_stored,
        "EC_PARAMS": CURVES["Ed25519"][1],
        "VALUE": seed,
    }
    private = session.create(**template)
    expected = ed25519.Ed25519PrivateKey.from_private_bytes(seed).sign(message := bytes(2000))
    assert session.sign(CKM.EDDSA, private, message) == expected
    assert [session.read(private, name) for name in HISTORY] == [b"\0"] * 3
    with refused("ATTRIBUTE_SENSITIVE"):
        session.read(private, "VALUE")
    assert len(session.find()) == 3 + is_stored
    for wrong in ({"VALUE": seed[1:]}, {"EC_PARAMS": P256, "VALUE": bytes(32)}):
        with refused("ATTRIBUTE_VALUE_INVALID"):
            session.create(**template | wrong)
    with refused("TEMPLATE_INCONSISTENT"):
        session.create(**template, LOCAL=True)


@long
def test_names_last_and_the_history_is_read_again_after_a_login(line, start):
    session = start().open()
    session.log_in(PIN)
    names = {"LABEL": b"private", "ID": bytes(range(64)), "SUBJECT": b"\x30\0"}
    session.generate(CKM.EC_KEY_PAIR_GEN, {"EC_PARAMS": P256, "LABEL": b"public"}, {"TOKEN": True} | names)
    session.library("C_Finalize", None)

    session = start().open()
    (public,) = session.find(ID=names["ID"], LABEL=b"public")
    session.log_in(PIN)
    (private,) = session.find(**names)
    line.requests.clear()
    assert [session.read(private, name) for name in HISTORY] == [b"\1"] * 3
    assert session.read(public, "KEY_GEN_MECHANISM") == encode(CKM.EC_KEY_PAIR_GEN)
    assert line.commands() == [Command.STORE_STATE, Command.STORE_SUMMARIES]

    session.change(private, LABEL=b"renamed", ID=b"\1")
    session = another_program(session, start)
    (private,) = session.find(LABEL=b"renamed", ID=b"\1", SUBJECT=names["SUBJECT"])
    session("C_DestroyObject", private)
    assert kept("*.json") == []


@long
def test_only_names_change_and_a_refusal_changes_none(session):
    public, private = session.pair("identity")
    for code, wrong in (
        ("READ_ONLY", {"EXTRACTABLE": True}),
        ("READ_ONLY", {"VALUE": b"1"}),
        ("TYPE_INVALID", {"ISSUER": b"1"}),
    ):
        with refused(f"ATTRIBUTE_{code}"):
            session.change(private, LABEL=b"renamed", **wrong)
    with refused("SESSION_READ_ONLY"):
        session.library.open(0).change(public, LABEL=b"renamed")
    assert session.pair("identity") == [public, private]
    size = session.library.number("C_GetObjectSize", session.handle, public)
    session.change(public, LABEL=b"identity, renamed")
    assert session.library.number("C_GetObjectSize", session.handle, public) == size + len(", renamed")
    with refused("ACTION_PROHIBITED"):
        session.change(session.create(**public_template(OTHER), MODIFIABLE=False), LABEL=b"renamed")


@long
def test_certificates_and_public_keys_last_until_they_are_destroyed(session, start):
    session.create(**certificate_template(), LABEL=b"ours")
    session.create(**public_template(OTHER), TOKEN=True, LABEL=b"ours")
    session.create(**public_template(OTHER), LABEL=b"ours")
    session = another_program(session, start)
    assert len(session.find(LABEL=b"ours")) == 2
    (found,) = session.find(
        CLASS=CKO.CERTIFICATE, SUBJECT=certificate().subject.public_bytes(), SERIAL_NUMBER=b"\2\1\5"
    )
    (public,) = session.find(CLASS=CKO.PUBLIC_KEY, LABEL=b"ours")
    signature = signatures.to_device(
        litecurve.load_curve("P-256"), OTHER.sign(b"1", ec.ECDSA(hashes.SHA256()))
    )
    session.verify(CKM.ECDSA_SHA256, public, b"1", signature)
    for handle in (found, public):
        session("C_DestroyObject", handle)
    assert (session.find(LABEL=b"ours"), kept("*.json")) == ([], [])
    # That of a stored key is there already.
    assert session.create(**public_template(IDENTITY), TOKEN=True) == session.pair("identity")[0]


@long
def test_a_public_key_may_end_before_its_private_key_or_outlast_it(session, start):
    for is_stored in (True, False):
        public = {"EC_PARAMS": P256, "TOKEN": not is_stored, "LABEL": b"public"}
        handles = session.generate(CKM.EC_KEY_PAIR_GEN, public, {"TOKEN": is_stored, "LABEL": b"private"})
        assert [session.read(each, "TOKEN") for each in handles] == [encode(not is_stored), encode(is_stored)]
    session = another_program(session, start)
    assert [len(session.find(LABEL=label)) for label in (b"public", b"private")] == [2, 1]


@long
def test_mangled_objects_get_a_proper_code(session):
    rng, codes = random.Random(5), set()
    for template, name in ((certificate_template(), "VALUE"), (public_template(OTHER), "EC_POINT")):
        for _ in range(300):
            place = rng.randrange(len(template[name]))
            mangled = template[name][:place] + rng.randbytes(rng.randrange(2)) + template[name][place + 1 :]
            try:
                session.create(**template | {name: mangled, "TOKEN": False})
            except Refused as refusal:
                codes.add(str(refusal))
    assert codes == {"ATTRIBUTE_VALUE_INVALID"}


@long
def test_no_file_hides_a_key_or_changes_what_it_is(session):
    handles = session.pair("identity")
    session.change(handles[1], SUBJECT=b"\x30\0")
    session.create(**certificate_template())
    (names,), (other,) = kept("*.private.json"), kept("*.object.json")
    lies = {f"{CKA[name]:#x}": "01" for name in (*HISTORY, "EC_POINT", "CLASS", "VALUE")}
    point = session.read(handles[0], "EC_POINT")
    contents = (
        "",
        "[]",
        "{",
        "[" * 99999,
        '{"version": 1, "attributes": {"3": 4}}',
        json.dumps({"version": 1, "attributes": lies}),
    )
    for content in (*contents, '{"version": 2}'):
        for path in (names, other):
            path.write_text(content)
        assert session.find() == session.pair("identity") == handles
        assert [session.read(handles[1], name) for name in ("LOCAL", "EC_POINT")] == [b"\0", point]
    with refused("FUNCTION_FAILED"):  # a later version's file is left as it is
        session.change(handles[1], LABEL=b"renamed")
    assert names.read_text() == '{"version": 2}'


@long
def test_without_a_folder_a_key_is_made_whole_or_not_at_all(address, start, capfd):
    Path("data").touch()
    session = start().open()
    session.log_in(PIN)
    with refused("FUNCTION_FAILED"):
        generate(session, "X25519", ID=bytes(64))
    assert "XDG_DATA_HOME" in capfd.readouterr().err
    assert len(session.find()) == 2
    generate(session, "X25519", LABEL=b"plain", ID=bytes(32))
    generate(session, "X25519", TOKEN=False)
    assert len(session.find()) == 6


def test_writers_of_one_file_lose_nothing_of_each_other():
    file = Folder(b"a serial").new_object()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: file.update({name: bytes([name])}), range(32)))
    assert file.read() == {name: bytes([name]) for name in range(32)}


def test_a_file_of_version_1_is_read():
    file, _ = Folder(b"a serial").halves(b"\x80" + bytes(8))
    path = Path("data/litecurve/tokens/612073657269616c/800000000000000000.public.json")
    path.parent.mkdir(parents=True)
    path.write_text('{"version": 1, "attributes": {"0x3": "776562"}}')
    assert file.read() == {CKA.LABEL: b"web"}
