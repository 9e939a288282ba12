"""Keys from the openssl command, and short ways to ask what becomes of a file."""

import base64
import functools
import re
import shutil
import subprocess

import pytest
from asn1crypto import pem

from litecurve import keyfiles
from litecurve.curves.registry import named
from litecurve.errors import InvalidKeyError

P256, X25519, ED25519, G2 = map(named, ("P-256", "X25519", "Ed25519", "g2-b83"))
PASSWORD = ("-passout", "pass:sesame")


def parse_private(*arguments, **options):
    key = keyfiles.parse_private(*arguments, **options)
    return key.curve, key.private


@functools.cache
def openssl(*arguments, given=b""):
    if not shutil.which("openssl"):
        pytest.skip("the openssl command is not installed")
    return subprocess.run(["openssl", *arguments], input=given, capture_output=True, check=True).stdout


def pkcs8(curve):
    if curve in (X25519, ED25519):
        return openssl("genpkey", "-algorithm", curve.name)
    return openssl("genpkey", "-algorithm", "EC", "-pkeyopt", f"ec_paramgen_curve:{curve.name}")


def spki(curve):
    return openssl("pkey", "-pubout", given=pkcs8(curve))


def printed(curve):
    """The private and the public key in hex, as `openssl pkey -text` prints them."""
    text = openssl("pkey", "-text", "-noout", given=pkcs8(curve))
    return re.search(rb"priv:\n(.*)pub:\n([\s0-9a-f:]*\n)", text, re.DOTALL).groups()


def key_pair(curve):
    private, public = (bytes.fromhex(part.decode().replace(":", "")) for part in printed(curve))
    return private if curve in (X25519, ED25519) else int.from_bytes(private), public


def der_of(armoured):
    return pem.unarmor(armoured)[2]


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def refusal(parse, data, curve=None, *more):
    with pytest.raises(InvalidKeyError) as caught:
        parse(data, curve, *more)
    assert str(caught.value).isprintable()
    return str(caught.value)
