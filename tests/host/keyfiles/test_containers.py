"""Files that hold more than one bare key: chains, stores, sets and both halves of a pair."""

import base64
import contextlib
import json
import random
import shutil
import subprocess

import pytest
from asn1crypto import core, pem, pkcs12
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from litecurve.curves.curvefile import load_curve
from litecurve.curves.registry import named
from litecurve.errors import InvalidKeyError, UnsupportedError
from litecurve.keyfiles import PrivateKey, format_public, parse_private, parse_public
from litecurve.keyfiles.der import members
from tests.host.keyfiles.support import (
    P256,
    X25519,
    base64url,
    der_of,
    key_pair,
    openssl,
    pkcs8,
    refusal,
    spki,
)

pytestmark = pytest.mark.filterwarnings("error")

B163 = named("B-163")


def whole(curve):
    return PrivateKey(curve, *key_pair(curve))


def peer(curve):
    return curve, key_pair(curve)[1]


def sesame():
    return b"sesame"


def never():
    pytest.fail("prompted")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Runs a shell command beside a chain of root.crt, middle.crt and leaf.crt, whose key is pkcs8(P256)."""
    folder = tmp_path_factory.mktemp("chain")
    (folder / "leaf.key").write_bytes(pkcs8(P256))
    (folder / "binary.key").write_bytes(pkcs8(B163))
    (folder / "authority").write_text("basicConstraints=CA:true")

    def run(command):
        if "ssh-keygen" in command and not shutil.which("ssh-keygen"):
            pytest.skip("the ssh-keygen command is not installed")
        options = {"cwd": folder, "stdin": subprocess.DEVNULL, "capture_output": True, "check": True}
        return subprocess.run(command, shell=True, **options).stdout

    new = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    run(f"openssl req -x509 {new} -keyout root.key -subj /CN=root -out root.crt")
    run(f"openssl req -new {new} -keyout middle.key -subj /CN=middle -out middle.csr")
    run("openssl x509 -req -in middle.csr -CA root.crt -CAkey root.key -extfile authority -out middle.crt")
    run("openssl req -new -key leaf.key -subj /CN=leaf -out leaf.csr")
    run("openssl x509 -req -in leaf.csr -CA middle.crt -CAkey middle.key -out leaf.crt")
    run("openssl req -x509 -key binary.key -subj /CN=binary -out binary.crt")
    return run


@pytest.mark.parametrize(
    "command",
    [
        "cat root.crt middle.crt leaf.crt",
        "cat middle.crt leaf.crt root.crt",
        "cat leaf.crt middle.crt root.crt leaf.crt",
        "cat root.crt leaf.crt",
        "for name in root middle leaf; do openssl x509 -in $name.crt -outform DER; done",
        "cat root.crt; openssl x509 -req -in leaf.csr -subj /CN=root -CA root.crt -CAkey root.key",
        "openssl crl2pkcs7 -nocrl -certfile root.crt -certfile leaf.crt -certfile middle.crt",
        "openssl crl2pkcs7 -nocrl -certfile root.crt -certfile leaf.crt -outform DER",
        "cat leaf.csr",
        "openssl req -in leaf.csr -newhdr",
        "openssl req -in leaf.csr -outform DER",
        "openssl x509 -in leaf.crt -addtrust clientAuth",
        "openssl x509 -in leaf.crt -addtrust clientAuth -outform DER",
        "openssl x509 -in leaf.crt -outform DER | openssl base64",
    ],
)
def test_the_peer_is_the_leaf(made, command):
    data = made(command)
    assert parse_public(data) == parse_public(data, P256) == peer(P256)


def test_of_unrelated_keys_none_is_taken(made):
    for data in (
        made("cat binary.crt root.crt"),
        spki(P256) + made("cat root.crt"),
        made("cat leaf.csr root.crt"),
    ):
        assert "2 keys, the peer's may be the first, or another" in refusal(parse_public, data)
    renewed = made("openssl x509 -req -in leaf.csr -CA root.crt -CAkey root.key; cat leaf.crt leaf.csr")
    assert parse_public(renewed + spki(P256)) == peer(P256)


@pytest.mark.parametrize(
    ("options", "curve"),
    [
        ("-inkey leaf.key -nocerts", P256),
        ("-inkey leaf.key -in leaf.crt -certfile middle.crt", P256),
        ("-inkey leaf.key -in leaf.crt -keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES -macalg sha1", P256),
        ("-inkey leaf.key -in leaf.crt -keypbe NONE -certpbe NONE", P256),
        ("-inkey binary.key -in binary.crt", B163),
        ("-inkey binary.key -in binary.crt -keypbe NONE -certpbe NONE", B163),
    ],
)
def test_pkcs12(made, options, curve):
    data = made(f"openssl pkcs12 -export {options} -passout pass:sesame")
    asked = []
    assert parse_private(data, None, lambda: asked.append(1) or b"sesame") == whole(curve)
    assert asked == [1]
    assert "wrong password" in refusal(parse_private, data, None, lambda: b"barley")
    assert "is encrypted" in refusal(parse_private, data)
    assert "PKCS#12" in refusal(parse_public, data)
    assert parse_private(made(f"openssl pkcs12 -export {options} -passout pass:"), None, never) == whole(
        curve
    )


def test_pkcs12_that_cannot_be_used_is_refused_before_the_prompt(made):
    store = pkcs12.Pfx.load(made("openssl pkcs12 -export -inkey leaf.key -nocerts -passout pass:sesame"))
    store["mac_data"]["iterations"] = 2**30
    assert "iteration count" in refusal(parse_private, store.dump(), None, never)
    keyless = made("openssl pkcs12 -export -nokeys -in leaf.crt -passout pass:sesame")
    assert "0 private keys" in refusal(parse_private, keyless, None, never)


@pytest.mark.parametrize("bits", [256, 384, 521])
def test_the_ssh_form_is_ssh_keygens_line(made, bits):
    line = made(f"ssh-keygen -q -t ecdsa -b {bits} -N '' -f id{bits} && cut -d ' ' -f 1,2 id{bits}.pub")
    assert format_public(*parse_public(line), "ssh") == line


@pytest.mark.parametrize(("name", "compressed"), [("secp256k1", False), ("X25519", False), ("P-256", True)])
def test_a_key_that_openssh_lacks_has_no_ssh_form(name, compressed):
    with pytest.raises(UnsupportedError, match="has no ssh form; use one of pem"):
        format_public(named(name), key_pair(named(name))[1], "ssh", compressed)


def test_openssh(made):
    made("ssh-keygen -q -t ecdsa -b 384 -N '' -C 'my key' -f id && ssh-keygen -q -s id -I me id.pub")
    curve, public = parse_public(made("ssh-keygen -e -m PKCS8 -f id.pub"))
    for data in (made("cat id.pub"), made("cat id-cert.pub"), b"host.example " + made("cat id.pub")):
        assert parse_public(data) == (named("P-384"), public)
    key = parse_private(made("cp id plain && ssh-keygen -q -p -N '' -m PKCS8 -f plain >&2 && cat plain"))
    assert parse_private(made("cat id"), None, never) == key == PrivateKey(curve, key.private, public)
    assert "where a public key belongs" in refusal(parse_public, made("cat id"))
    scalar = key.private.to_bytes(48).lstrip(b"\0")
    changed = pem.armor("OPENSSH PRIVATE KEY", der_of(made("cat id")).replace(scalar, scalar[:-9] + bytes(9)))
    assert "does not match" in refusal(parse_private, changed)


def test_encrypted_openssh(made):
    data = made("ssh-keygen -q -t ecdsa -N sesame -a 1 -f locked && cat locked")
    assert parse_private(data, None, sesame).public == parse_public(made("cat locked.pub"))[1]
    assert "wrong password" in refusal(parse_private, data, None, lambda: b"barley")
    assert "wrong password" in refusal(parse_private, data, None, lambda: b"")
    rounds_and_keys = bytes.fromhex("00000001 00000001")
    costly = der_of(data).replace(rounds_and_keys, bytes.fromhex("01000000 00000001"))
    assert "rounds" in refusal(parse_private, pem.armor("OPENSSH PRIVATE KEY", costly), None, never)


@pytest.mark.parametrize("cipher", ["aes128-ctr", "chacha20-poly1305@openssh.com"])
def test_openssh_under_another_cipher_is_named_with_a_cure_that_works(made, cipher):
    data = made(f"ssh-keygen -q -t ed25519 -N sesame -a 1 -Z {cipher} -f {cipher} && cat {cipher}")
    message = refusal(parse_private, data, None, never)
    assert cipher in message
    cure = message.split("`")[1].replace("FILE", cipher)
    key = parse_private(made(f"{cure} -a 1 -P sesame -N sesame >&2 && cat {cipher}"), None, sesame)
    assert key.curve.name == "Ed25519"


@pytest.mark.parametrize("kind", ["ecdsa", "ed25519"])
def test_rfc_4716(made, kind):
    text = made(f"ssh-keygen -q -t {kind} -N '' -f {kind} && ssh-keygen -e -f {kind}.pub").decode()
    continued = text.replace("Comment:", "Subject: Zoë\\\nAAAA\nComment:").replace("\n", "\r\n")
    for data in (text, continued.encode("utf-16")):
        assert parse_public(data) == parse_public(made(f"cat {kind}.pub"))
    assert "cut" in refusal(parse_public, text[:-45])
    assert "where a private key belongs" in refusal(parse_private, text)


def test_pkcs12_in_ber_is_read_without_a_warning(made):
    data = made("openssl pkcs12 -export -inkey leaf.key -in leaf.crt -passout pass:sesame")
    assert parse_private(b"\x30\x80" + b"".join(members(data)) + bytes(2), None, sesame) == whole(P256)


def test_a_jwk_set_with_one_key_for_each_use():
    wanted, other = (json.loads(format_public(*peer(curve), "jwk")) for curve in (P256, X25519))
    signing = wanted | {"x": wanted["y"]}
    for unwanted in (
        signing | {"use": "sig"},
        signing | {"key_ops": ["verify"]},
        signing | {"alg": "ES256"},
        {"kty": "RSA", "use": "enc"},
        other,
    ):
        assert parse_public(json.dumps({"keys": [unwanted, wanted | {"use": "enc"}]}), P256) == peer(P256)
    assert "two values" in refusal(parse_public, json.dumps(wanted)[:-1] + ', "x": "AA"}')


def version_2(curve, public):
    _, algorithm, key = members(der_of(pkcs8(curve)))
    parts = core.Integer(1).dump(), algorithm, key, core.OctetBitString(public, implicit=1).dump()
    return core.Sequence(contents=b"".join(parts)).dump()


def test_every_form_with_both_halves_hands_on_the_public_one(made):
    private, public = key_pair(P256)
    alone = openssl("ec", "-no_public", given=pkcs8(P256))
    assert parse_private(alone) == PrivateKey(P256, private, None)
    jwk = json.loads(format_public(P256, public, "jwk")) | {"d": base64url(private.to_bytes(32))}
    for data in (
        pkcs8(P256),
        openssl("ec", "-conv_form", "compressed", given=pkcs8(P256)),
        json.dumps(jwk),
        version_2(P256, public),
        alone + spki(P256),
        alone + made("cat leaf.csr"),
        made("cat root.crt middle.crt leaf.crt") + alone,
    ):
        assert parse_private(data) == whole(P256)
    for data in (version_2(X25519, key_pair(X25519)[1]), pkcs8(X25519) + spki(X25519)):
        assert parse_private(data) == whole(X25519)
    assert str(private) not in repr(whole(P256))


def test_an_authoritys_certificate_is_the_issuers_only_if_the_file_shows_that(made):
    authority, private = made("cat root.crt"), key_pair(P256)[0]
    assert parse_private(pkcs8(P256) + authority) == whole(P256)
    assert parse_private(made("cat binary.key binary.crt")) == whole(B163)
    assert parse_private(pkcs8(X25519) + authority) == PrivateKey(X25519, key_pair(X25519)[0])
    alone = openssl("ec", "-no_public", given=pkcs8(P256))  # so the device must compare the two
    assert parse_private(alone + authority) == PrivateKey(P256, private, parse_public(authority)[1])


def test_two_public_halves_that_disagree_are_refused(made):
    other = parse_public(made("cat root.crt"))[1]
    for data in (made("cat root.key leaf.crt"), pkcs8(P256) + spki(X25519), version_2(P256, other)):
        assert "does not match" in refusal(parse_private, data)


@pytest.mark.parametrize("options", ["-nocerts", "-in leaf.crt"])
def test_pkcs12_keeps_the_public_half_that_it_claims(made, options):
    private, public = key_pair(P256)
    other = parse_private(made("cat root.key"))
    data = made(
        f"openssl pkcs12 -export -inkey leaf.key {options} -nomac -keypbe NONE -certpbe NONE -passout pass:"
    )
    data = data.replace(private.to_bytes(32), other.private.to_bytes(32))
    for mixed in (data, data.replace(public, other.public, 1) if "crt" in options else data):
        with contextlib.suppress(InvalidKeyError):  # the release of `cryptography` decides who notices
            assert parse_private(mixed, None, sesame) == PrivateKey(P256, other.private, public)


def test_objects_of_cryptography(made):
    for curve in (P256, X25519):
        key = serialization.load_pem_private_key(pkcs8(curve), None)
        assert parse_private(key).private == key_pair(curve)[0]
        assert parse_public(key.public_key()) == peer(curve)
        assert "where a public key belongs" in refusal(parse_public, key)
    assert parse_public(x509.load_pem_x509_certificate(made("cat leaf.crt"))) == peer(P256)
    assert "not float" in refusal(parse_public, 1.5)


def test_keys_that_name_an_unlisted_curve(tmp_path):
    def curve_file(name):
        (tmp_path / name).write_bytes(openssl("ecparam", "-name", name, "-param_enc", "explicit"))
        return load_curve(tmp_path / name)

    curve, twisted = curve_file("brainpoolP160r1"), curve_file("brainpoolP160t1")
    private = openssl("ecparam", "-name", curve.name, "-genkey")
    key = parse_private(private, curve)
    assert parse_public(openssl("ec", "-pubout", given=private), curve) == (curve, key.public)
    assert "--curve" in refusal(parse_private, private)
    for other in (twisted, named("secp160r1")):
        assert "is expected" in refusal(parse_private, private, other)
    compressed = ("ec", "-conv_form", "compressed")
    assert parse_private(openssl(*compressed, given=private), curve) == key
    for parse, options in ((parse_private, ("ec", "-no_public")), (parse_public, (*compressed, "-pubout"))):
        assert "or on another curve" in refusal(parse, openssl(*options, given=private), curve)
        assert parse(openssl(*options, "-param_enc", "explicit", given=private), curve)


CRL = (
    "printf '[ca]\\ndefault_ca=c\\n[c]\\ndatabase=index' >c; : >index; "
    "openssl ca -config c -gencrl -md sha256 -crldays 1 -keyfile root.key -cert root.crt"
)
DH = "openssl genpkey -genparam -algorithm DHX -pkeyopt dh_rfc5114:1"
RSA = "openssl genrsa -traditional 1024"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (CRL, "CRL"),
        (f"{CRL} | openssl crl -outform DER", "CRL"),
        (DH, "DH PARAMETERS"),
        (f"{DH} | grep -v -- --- | openssl base64 -d", "DH parameters"),
        (RSA, "RSA"),
        (f"{RSA} | openssl rsa -RSAPublicKey_out -outform DER", "RSA"),
        ("openssl ecparam -name P-256", "EC PARAMETERS"),
        ("openssl ecparam -name P-256 -param_enc explicit -outform DER", "EC PARAMETERS"),
        ("echo text | openssl cms -encrypt -outform DER leaf.crt", "PKCS7"),
        ("echo text | openssl dgst -sign leaf.key", "signature"),
        ("ssh-keygen -q -t rsa -b 1024 -N '' -f old && cat old", "RSA|belongs"),
        ("ssh-keygen -q -t rsa -b 1024 -N '' -f rsa && cat rsa.pub", "RSA|belongs"),
        ("ssh-keygen -q -t rsa -b 1024 -N '' -f export && ssh-keygen -e -f export", "RSA|belongs"),
        ("printf 'PuTTY-User-Key-File-3: ssh-ed25519\\r\\nEncryption: none\\r\\n'", "PuTTY.*puttygen"),
        ("echo '---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----'", "ssh-keygen -i"),
        ("printf '== ed25519v1-secret: type0 =='; head -c 67 /dev/zero", "expanded Ed25519"),
        (
            "printf -- '-----BEGIN PGP PUBLIC KEY BLOCK-----\\n\\nAAAA\\n=AAAA\\n-----END PGP PUBLIC KEY BLOCK-----'",
            "PGP",
        ),
        ("sed 's/PRIVATE/TSS2 PRIVATE/' leaf.key", "TSS2"),
        ("printf '\\211PNG\\r\\n\\032\\n'; head -c 90 /dev/zero", "no key found"),
    ],
    ids=range(19),
)
def test_an_intact_file_of_another_kind_is_not_called_damaged(made, command, name):
    data = made(command)
    for parse in (parse_private, parse_public):
        for curve in (None, P256, X25519):
            with pytest.raises(InvalidKeyError, match=name) as caught:
                parse(data, curve)
            assert not {"cut", "cut,", "damaged"} & set(str(caught.value).split())


def test_damaged_containers_give_a_key_or_one_line(made, full):
    store = "openssl pkcs12 -export -iter 1 -passout pass:sesame -inkey"
    ssh = der_of(made("ssh-keygen -q -t ecdsa -N '' -f fuzzed && cat fuzzed"))
    line = base64.b64decode(made("cat fuzzed.pub").split()[1])
    rng, refused = random.Random(7), []
    for data, wrap, private in (
        (made(f"{store} leaf.key -in leaf.crt"), bytes, True),
        (made(f"{store} binary.key -in binary.crt -nomac -keypbe NONE -certpbe NONE"), bytes, True),
        (made("openssl crl2pkcs7 -nocrl -certfile root.crt -certfile leaf.crt -outform DER"), bytes, False),
        (der_of(made("cat leaf.csr")), bytes, False),
        (ssh, lambda body: pem.armor("OPENSSH PRIVATE KEY", body), True),
        (line, lambda body: b"ecdsa-sha2-nistp256 " + base64.b64encode(body), False),
    ):
        for _ in range(5000 if full else 100):
            at = rng.randrange(len(data))
            damaged = wrap(data[:at] + rng.randbytes(1) + data[at + rng.choice((0, 1, 1, 1, 9999)) :])
            try:
                parse_private(damaged, None, sesame) if private else parse_public(damaged)
            except InvalidKeyError as error:
                refused.append(str(error))
    assert refused
    assert all(message.isprintable() and len(message) < 200 for message in refused)
