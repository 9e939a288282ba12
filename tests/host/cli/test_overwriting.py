"""No command's output replaces a key, a flash or the file behind standard input."""

import base64
import json
from pathlib import Path

import pytest

from litecurve import LiteCurveError, keyfiles
from litecurve_boards.common.store_image import pack_backup
from tests.host.cli.support import LITECURVE, refusal, run_process
from tests.host.keyfiles.support import P256, PASSWORD, X25519, der_of, key_pair, openssl, pkcs8, spki

BARE = bytes(range(128, 160))
PRECIOUS = {
    "pem": lambda: spki(P256) + pkcs8(P256),
    "utf-16": lambda: pkcs8(X25519).decode().encode("utf-16"),
    "der": lambda: der_of(pkcs8(X25519)),
    "der-in-base64": lambda: base64.encodebytes(der_of(pkcs8(P256))),
    "sec1": lambda: openssl("ec", "-outform", "DER", given=pkcs8(P256)),
    "encrypted": lambda: openssl("pkcs8", "-topk8", "-outform", "DER", *PASSWORD, given=pkcs8(P256)),
    "pkcs12": lambda: openssl("pkcs12", "-export", "-nocerts", *PASSWORD, given=pkcs8(P256)),
    "rsa": lambda: der_of(openssl("genrsa", "-traditional", "1024")),
    "jwk": lambda: json.dumps({"d": "AQI", "kty": "EC"}).encode(),
    "putty": lambda: b"PuTTY-User-Key-File-3: ssh-ed25519\r\n",
    "wg0": lambda: base64.b64encode(BARE) + b"\n",
    "hex": lambda: BARE.hex()[1:].encode(),
    "private.bin": lambda: BARE,
    "backup": lambda: pack_backup(bytes(100)),
    "flash": lambda: bytes(1 << 20) + b"\xff" * (3 << 20),
}
REPLACEABLE = {
    "empty": lambda: b"",
    "key.pem": lambda: spki(P256),
    "key.der": lambda: der_of(spki(P256)),
    "key.jwk": lambda: keyfiles.format_public(P256, key_pair(P256)[1], "jwk"),
    "key.hex": lambda: key_pair(P256)[1].hex().encode(),
    "wg.pub": lambda: base64.b64encode(BARE),
    "signature": lambda: BARE * 2,
    "noise": lambda: b"\0\1" * (2 << 20),
}


@pytest.mark.parametrize("name", PRECIOUS)
@pytest.mark.parametrize("secret", [False, True])
def test_a_key_is_not_replaced(name, secret):
    Path(name).write_bytes(content := PRECIOUS[name]())
    Path("link").symlink_to(name)
    for path in (name, "link"):
        with pytest.raises(LiteCurveError, match="choose another file"):
            keyfiles.write_file(path, b"new", secret)
    assert Path(name).read_bytes() == content


@pytest.mark.parametrize("name", REPLACEABLE)
def test_an_earlier_output_is_replaced(name):
    Path(name).write_bytes(REPLACEABLE[name]())
    keyfiles.write_file(name, b"new", secret=False)
    assert Path(name).read_bytes() == b"new"


def test_only_a_secret_replaces_raw_bytes_that_are_named_as_a_key(bare):
    Path("session.key").write_bytes(BARE)
    assert "bare private key" in refusal(bare("keygen", "P-256", "-o", "session.key"))
    assert "cannot read 'absent'" in refusal(
        bare("derive", "--slot", 0, "--peer", "absent", "-o", "session.key")
    )


@pytest.mark.parametrize(
    "command",
    [
        "keygen P-256 -o",
        "import absent -o",
        "pubkey --slot 0 -o",
        "derive --slot 0 --peer absent -o",
        "sign --slot 0 absent -o",
        "csr --slot 0 --subject CN=a -o",
        "noise --samples 1 -o",
        "-d sim power -o",
        "-d sim power --plot",
        "-d sim leakage -o",
        "-d sim trace --vcd",
        "-d sim trace --plot",
        "compare --plot",
    ],
)
def test_every_command_refuses_before_it_needs_a_device(bare, command):
    Path("key.png").write_bytes(pkcs8(P256))
    assert "'key.png': it holds a private key" in refusal(bare(*command.split(), "key.png"))


def test_the_file_behind_standard_input_is_not_replaced():
    Path("message").write_text("valve 3 is open\n")
    with Path("message").open() as message:
        ran = run_process(*LITECURVE, "-d", "sim", "sign", "--slot", 0, "-", "-o", "message", stdin=message)
    assert (ran.returncode, b"behind standard input" in ran.stderr) == (1, True)
    assert Path("message").read_text() == "valve 3 is open\n"
