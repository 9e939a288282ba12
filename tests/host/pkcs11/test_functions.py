"""The module's functions, called directly. `cryptography` checks what the simulated board computes."""

import ctypes
import hashlib
import random
from ctypes import byref, c_char, c_ulong
from pathlib import Path

import pytest
from asn1crypto import core
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils, x25519

import litecurve
from litecurve.link.protocol import Command
from litecurve.pkcs11.standard import CKA, CKF, CKK, CKM, CKO, CKS
from tests import stores
from tests.host.cli.support import lasting_simulator, openssl
from tests.host.pkcs11.cryptoki import UNAVAILABLE, Refused, encode, mechanism, refused, triples
from tests.host.pkcs11.support import IDENTITY, P256, PASSPHRASE, PIN, generate, point_of, signs, store_with

pytestmark = pytest.mark.long


def public_key(session, handle):
    return serialization.load_der_public_key(session.read(handle, "PUBLIC_KEY_INFO"))


def check_ecdsa(public, signature, digest, algorithm):
    der = utils.encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:]))
    public.verify(der, digest, ec.ECDSA(utils.Prehashed(algorithm)))


def test_a_key_is_made_used_and_destroyed(session, address):
    public, private = generate(session, "Ed25519", LABEL="clé".encode(), ID=b"\1\2")
    assert session.find(ID=b"\1\2") == session.pair("clé") == [public, private]
    signature = session.sign(CKM.EDDSA, private, b"hello")
    public_key(session, public).verify(signature, b"hello")
    assert [session.read(private, name) for name in ("SENSITIVE", "EXTRACTABLE")] == [b"\1", b"\0"]
    with refused("ATTRIBUTE_SENSITIVE"):
        session.read(private, "VALUE")
    with refused("ACTION_PROHIBITED"):
        session("C_DestroyObject", public)
    with litecurve.connect(address) as device:
        device.store.unlock(PASSPHRASE)
        assert device.key("clé").sign(b"hello") == signature
    session("C_DestroyObject", private)
    session("C_DestroyObject", public)
    assert session.find(LABEL="clé".encode()) == []


def test_a_login_is_for_one_program_and_ends_with_its_last_session(library, address):
    with litecurve.connect(address) as device:
        device.store.unlock(PASSPHRASE)
        device.store.save_login()
    reader, writer = library.open(0), library.open()
    assert (reader.state(), writer.state()) == (CKS.RO_PUBLIC_SESSION, CKS.RW_PUBLIC_SESSION)
    assert reader.find(CLASS=CKO.PRIVATE_KEY) == []  # although the user has a saved login
    with refused("USER_NOT_LOGGED_IN"):
        generate(writer, "P-256")
    for wrong in (b"wrong", b"", b"\xff\0", bytes(5000)):
        with refused("PIN_INCORRECT"):
            reader.log_in(wrong)
    with refused("USER_TYPE_INVALID"):
        reader("C_Login", 0, PIN, len(PIN))
    reader.log_in(PIN)
    assert (reader.state(), writer.state()) == (CKS.RO_USER_FUNCTIONS, CKS.RW_USER_FUNCTIONS)
    with refused("USER_ALREADY_LOGGED_IN"):
        writer.log_in(PIN)
    _, private = reader.pair("identity")
    with refused("SESSION_READ_ONLY"):
        reader("C_DestroyObject", private)
    with refused("SESSION_READ_ONLY"):
        generate(reader, "P-256")

    reader("C_SignInit", mechanism(CKM.ECDSA), private)
    writer("C_Logout")
    with refused("USER_NOT_LOGGED_IN"):
        library.items(c_char, "C_Sign", reader.handle, b"1", 1)
    with refused("OBJECT_HANDLE_INVALID"):
        reader.read(private, "LABEL")
    reader.log_in(PIN)
    assert reader.pair("identity")[1] != private
    with refused("KEY_HANDLE_INVALID"):
        signs(reader, private)
    library("C_CloseAllSessions", 0)
    with refused("SESSION_HANDLE_INVALID"):
        reader.state()
    assert library.open().state() == CKS.RW_PUBLIC_SESSION


@pytest.mark.full
def test_the_pin_can_be_changed_and_whoever_did_stays_logged_in(session):
    new = "pâté en croûte".encode()
    with refused("PIN_INCORRECT"):
        session.set_pin(b"wrong", new)
    session.set_pin(PIN, new)
    assert signs(session, session.pair("identity")[1])
    session("C_Logout")
    session.log_in(new)
    session.set_pin(new, PIN)


def test_a_new_pin_has_twelve_characters(session):
    for short in (b"", b"elevenchars", "é".encode() * 11):
        with refused("PIN_LEN_RANGE"):
            session.set_pin(PIN, short)


@pytest.mark.full
def test_ecdsa_with_each_hash_at_once_and_in_parts(session, identity):
    public, private = session.pair("identity")
    message = random.Random(1).randbytes(300_000)
    for bits in (1, 224, 256, 384, 512):
        kind, algorithm = CKM[f"ECDSA_SHA{bits}"], getattr(hashes, f"SHA{bits}")()
        digest = hashlib.new(algorithm.name, message).digest()
        session("C_SignInit", mechanism(kind), private)
        for part in (message[:7], b"", message[7:]):
            session("C_SignUpdate", part, len(part))
        in_parts = session.library.items(c_char, "C_SignFinal", session.handle)
        check_ecdsa(identity, in_parts, digest, algorithm)
        session.verify(kind, public, message, in_parts)
    # A digest that is longer than n is cut.
    check_ecdsa(identity, session.sign(CKM.ECDSA, private, digest + bytes(40)), digest, algorithm)


@pytest.mark.parametrize(("curve", "kind"), [("P-256", CKM.ECDSA_SHA256), ("Ed25519", CKM.EDDSA)])
def test_verifying_refuses_all_but_the_right_signature(session, curve, kind):
    public, private = generate(session, curve)
    signature = session.sign(kind, private, b"ab")
    session("C_VerifyInit", mechanism(kind), public)
    for part in (b"a", b"b"):
        session("C_VerifyUpdate", part, 1)
    session("C_VerifyFinal", signature, len(signature))
    for message, wrong in ((b"ac", signature), (b"ab", bytes(64)), (b"ab", b"\xff" * 64)):
        with refused("SIGNATURE_INVALID"):
            session.verify(kind, public, message, wrong)
    with refused("SIGNATURE_LEN_RANGE"):
        session.verify(kind, public, b"ab", signature[1:])


def test_r_and_s_may_be_shorter_than_n(session):
    """Given r and s, the digest is what makes them a signature."""
    public, _ = session.pair("identity")
    curve, private = litecurve.load_curve("P-256"), IDENTITY.private_numbers().private_value
    nonces = (
        (k, ec.derive_private_key(k, ec.SECP256R1()).public_key().public_numbers().x) for k in range(1, 9999)
    )
    (k, r), s = next((k, r) for k, r in nonces if r < 256**31), 77
    digest = ((s * k - r * private) % curve.n).to_bytes(32)
    session.verify(CKM.ECDSA, public, digest, r.to_bytes(31) + s.to_bytes(31))
    with refused("SIGNATURE_INVALID"):
        session.verify(CKM.ECDSA, public, digest, r.to_bytes(31) + (s + 1).to_bytes(31))
    for wrong in (b"", r.to_bytes(33) + s.to_bytes(33)):
        with refused("SIGNATURE_LEN_RANGE"):
            session.verify(CKM.ECDSA, public, digest, wrong)


def test_random_bytes_come_in_any_number_and_need_the_board(line, start):
    session, drawn = start().open(), []
    for size in (0, 1, 5000, 5000):
        session("C_GenerateRandom", buffer := ctypes.create_string_buffer(size), size)
        drawn.append(buffer.raw)
    assert drawn[2] != drawn[3]
    assert len(set(drawn[3][-3000:])) > 200
    assert line.commands()[-3:] == [Command.STORE_SALT, Command.STORE_SALT, Command.GOODBYE]


def test_an_operation_begins_and_ends_as_the_standard_says(session):
    public, private = session.pair("identity")
    _, edwards = generate(session, "Ed25519")
    refusals = {
        "MECHANISM_INVALID": (mechanism(1), private),
        "MECHANISM_PARAM_INVALID": (mechanism(CKM.EDDSA, bytes(24)), edwards),
        "KEY_TYPE_INCONSISTENT": (mechanism(CKM.EDDSA), private),
        "KEY_FUNCTION_NOT_PERMITTED": (mechanism(CKM.ECDSA), public),
        "KEY_HANDLE_INVALID": (mechanism(CKM.ECDSA), 0),
    }
    for code, arguments in refusals.items():
        with refused(code):
            session("C_SignInit", *arguments)
    session("C_SignInit", mechanism(CKM.EDDSA), edwards)
    with refused("OPERATION_ACTIVE"):
        session("C_SignInit", mechanism(CKM.EDDSA), edwards)
    session("C_SignUpdate", bytes(65536), 65536)
    with refused("DATA_LEN_RANGE"):
        session("C_SignUpdate", b"1", 1)
    with refused("OPERATION_NOT_INITIALIZED"):
        session("C_SignFinal", None, byref(c_ulong()))
    with refused("DATA_LEN_RANGE"):
        session.sign(CKM.ECDSA, private, b"")
    with refused("OPERATION_NOT_INITIALIZED"):
        session("C_FindObjectsFinal")


def test_ecdh_gives_a_secret_as_its_template_asks(session, identity):
    _, private = session.pair("identity")
    peer = ec.derive_private_key(7, ec.SECP256R1())
    point, expected = point_of(peer), peer.exchange(ec.ECDH(), identity)
    for form in (point, core.OctetString(point).dump(), bytes([2 + point[-1] % 2]) + point[1:33]):
        assert session.read(session.derive(CKM.ECDH1_DERIVE, private, form), "VALUE") == expected
    other = session.library.open()
    aes = other.derive(CKM.ECDH1_DERIVE, private, point, KEY_TYPE=CKK.AES, VALUE_LEN=16, LABEL=b"aes")
    assert (session.find(LABEL=b"aes"), session.read(aes, "VALUE")) == ([aes], expected[16:])
    other("C_CloseSession")
    assert session.find(LABEL=b"aes") == []
    for withheld in ({"SENSITIVE": True}, {"EXTRACTABLE": False}):
        secret = session.derive(CKM.ECDH1_DERIVE, private, point, **withheld)
        assert session.read(secret, "VALUE_LEN") == encode(32)
        with refused("ATTRIBUTE_SENSITIVE"):
            session.read(secret, "VALUE")
    for wish in ({"TOKEN": True}, {"VALUE_LEN": 33}, {"KEY_TYPE": CKK.AES, "VALUE_LEN": 20}):
        with refused("TEMPLATE_INCONSISTENT"):
            session.derive(CKM.ECDH1_DERIVE, private, point, **wish)
    for bad, kdf in ((point[:-1] + b"\0", 1), (point[1:], 1), (b"", 1), (point, 2)):
        with refused("MECHANISM_PARAM_INVALID"):
            session.derive(CKM.ECDH1_DERIVE, private, bad, kdf)


@pytest.mark.full
def test_x25519_and_the_cofactor(session, address):
    public, private = generate(session, "X25519")
    peer = x25519.X25519PrivateKey.from_private_bytes(bytes(range(32)))
    secret = session.derive(CKM.ECDH1_DERIVE, private, peer.public_key().public_bytes_raw())
    assert session.read(secret, "VALUE") == peer.exchange(public_key(session, public))

    public, private = generate(session, "K-163", LABEL=b"binary")
    point = core.OctetString.load(session.read(public, "EC_POINT")).native
    kinds = (CKM.ECDH1_DERIVE, CKM.ECDH1_COFACTOR_DERIVE)
    secrets = [session.read(session.derive(kind, private, point), "VALUE") for kind in kinds]
    with litecurve.connect(address) as device:
        device.store.unlock(PASSPHRASE)
        assert secrets == [device.key("binary").exchange(point, cofactor) for cofactor in (False, True)]
    assert secrets[0] != secrets[1]


@pytest.mark.full
def test_a_template_sets_the_usage(session, address):
    cases = {
        "both": ({"DECRYPT": True}, None),
        "signs": ({"SIGN": True}, "sign"),
        "derives": ({"SIGN": False}, "derive"),
    }
    for label, (template, usage) in cases.items():
        _, private = generate(session, "P-256", LABEL=label.encode(), **template)
        uses = [session.read(private, name) == b"\1" for name in ("SIGN", "DERIVE", "DECRYPT")]
        assert uses == [usage != "derive", usage != "sign", False]
        with litecurve.connect(address) as device:
            assert device.key(label).usage == usage


def test_a_key_that_cannot_be_made_as_asked_is_not_made(session):
    before = session.find()
    cases = [
        ("TEMPLATE_INCONSISTENT", "P-256", {"EXTRACTABLE": True}),
        ("TEMPLATE_INCONSISTENT", "P-256", {"KEY_TYPE": CKK.EC_EDWARDS}),
        ("TEMPLATE_INCONSISTENT", "X25519", {"SIGN": True}),
        ("ATTRIBUTE_TYPE_INVALID", "P-256", {"VALUE": bytes(32)}),
        ("ATTRIBUTE_VALUE_INVALID", "P-256", {"SIGN": 1}),
        ("ATTRIBUTE_VALUE_INVALID", "P-256", {"LABEL": b"identity"}),
        ("ATTRIBUTE_VALUE_INVALID", "P-256", {"LABEL": b"\xff"}),
        ("ATTRIBUTE_VALUE_INVALID", "P-256", {"LABEL": b"x" * 300}),
        ("ATTRIBUTE_VALUE_INVALID", "P-256", {"ID": bytes(65537)}),
        ("CURVE_NOT_SUPPORTED", "P-521", {}),
    ]
    for code, curve, template in cases:
        with refused(code):
            generate(session, curve, **template)
    with refused("TEMPLATE_INCOMPLETE"):
        session.generate(CKM.EC_KEY_PAIR_GEN, {}, {"TOKEN": True})
    assert session.find() == before


@pytest.mark.full
def test_a_handle_never_leads_to_a_newer_key_of_the_same_label(session, address):
    _, private = generate(session, "P-256", LABEL=b"renewed")
    with litecurve.connect(address) as device:
        device.store.unlock(PASSPHRASE)
        device.key("renewed").erase()
        device.generate_key("P-256", label="renewed")
        device.generate_key("g2-b127", label="unknown to PKCS#11")
        device.generate_key("qDSA", label="nor is this")
    with refused("KEY_HANDLE_INVALID"):
        session.sign(CKM.ECDSA, private, b"1")
    with refused("OBJECT_HANDLE_INVALID"):
        session("C_DestroyObject", private)
    assert private not in session.pair("renewed")
    assert len(session.find()) == 4


def test_one_attribute_that_fails_does_not_hide_the_others(session):
    query = triples([(CKA.VALUE_LEN, bytes(8)), (CKA.LABEL, bytes(20))])
    with refused("ATTRIBUTE_TYPE_INVALID"):
        session("C_GetAttributeValue", session.pair("identity")[0], query, 2)
    assert (query[0].length, ctypes.string_at(query[1].data, query[1].length)) == (UNAVAILABLE, b"identity")


def test_each_mechanism_says_what_it_is_for(library):
    assert library.items(c_ulong, "C_GetMechanismList", 0) == sorted(CKM)
    purposes = {CKM.EC_KEY_PAIR_GEN: CKF.GENERATE_KEY_PAIR, CKM.EDDSA: CKF.SIGN, CKM.ECDH1_DERIVE: CKF.DERIVE}
    for kind, purpose in purposes.items():
        assert library.structure("3L", "C_GetMechanismInfo", 0, kind)[2] & sum(purposes.values()) == purpose
    with refused("MECHANISM_INVALID"):
        library.structure("3L", "C_GetMechanismInfo", 0, 1)


def test_mangled_curves_peers_and_templates_get_a_proper_code(session):
    rng, codes = random.Random(11), set()
    _, private = session.pair("identity")
    explicit = openssl("ecparam", "-name", "prime256v1", "-param_enc", "explicit", "-outform", "der")
    peer = core.OctetString(point_of(ec.derive_private_key(7, ec.SECP256R1()))).dump()

    def mangled(data):
        place = rng.randrange(len(data))
        return data[:place] + rng.randbytes(rng.randrange(3)) + data[place + rng.choice((1, 2, 999)) :]

    for _ in range(500):
        template = {
            rng.choice(list(CKA)).name: rng.randbytes(rng.choice((0, 1, 8))) for _ in range(rng.randrange(2))
        }
        curve = {"EC_PARAMS": mangled(rng.choice((P256, explicit)))}
        with pytest.raises(Refused) as making:  # the mechanism is for another curve
            session.generate(CKM.EC_EDWARDS_KEY_PAIR_GEN, curve, {"TOKEN": True} | template)
        with pytest.raises(Refused) as deriving:
            session.derive(CKM.ECDH1_DERIVE, private, mangled(peer), **template | {"VALUE_LEN": 99})
        codes |= {str(making.value), str(deriving.value)}
    assert {"CURVE_NOT_SUPPORTED", "MECHANISM_PARAM_INVALID", "TEMPLATE_INCONSISTENT"} <= codes
    assert "GENERAL_ERROR" not in codes


@pytest.mark.full
def test_a_full_store_is_listed_without_its_damaged_key(start, monkeypatch):
    region = store_with(*map(str, range(stores.KEYS)))
    cell = slice(stores.cell_at(3), stores.cell_at(4))
    region[cell.start + 8] ^= 1  # in its tag, so it shows only on unlocking
    region[cell] = stores.with_crc(region[cell])
    Path("flash").write_bytes(stores.chip(region))
    with lasting_simulator("--flash", "flash") as (_, address):
        monkeypatch.setenv("LITECURVE_DEVICE", address)
        session = start().open()
        assert len(session.find()) == stores.KEYS
        session.log_in(PIN)
        assert (len(session.find()), session.pair("3")) == (2 * (stores.KEYS - 1), [])
        with refused("DEVICE_MEMORY"):
            generate(session, "P-256")
