"""The ASN.1 structures of key files.

asn1crypto's own versions fail on algorithms and curves that it does not know, before they can be named in a
message. These leave such parts unparsed.
"""

import contextlib
from collections.abc import Iterator
from typing import ClassVar

from asn1crypto import core, keys, parser

from litecurve.errors import InvalidKeyError

INTEGER, BIT_STRING, OCTET_STRING, SEQUENCE = 0x02, 0x03, 0x04, 0x30

# Room for any certificate. It bounds the time that a very long tag or OID takes to parse.
_MAX_BYTES = 1 << 16


class Algorithm(core.Sequence):
    _fields: ClassVar = [("oid", core.ObjectIdentifier), ("parameters", core.Any, {"optional": True})]


class PublicKeyInfo(core.Sequence):
    """RFC 5280, SubjectPublicKeyInfo."""

    _fields: ClassVar = [("algorithm", Algorithm), ("key", core.OctetBitString)]


class PrivateKeyInfo(core.Sequence):
    """RFC 5958, OneAsymmetricKey: both versions of PKCS#8."""

    _fields: ClassVar = [
        ("version", core.Integer),
        ("algorithm", Algorithm),
        ("key", core.OctetString),
        ("attributes", keys.Attributes, {"implicit": 0, "optional": True}),
        ("public_key", core.OctetBitString, {"implicit": 1, "optional": True}),
    ]


class EncryptedPrivateKeyInfo(core.Sequence):
    """RFC 5958."""

    _fields: ClassVar = [("algorithm", Algorithm), ("ciphertext", core.OctetString)]


class EcPrivateKey(core.Sequence):
    """RFC 5915, from SEC 1."""

    _fields: ClassVar = [
        ("version", core.Integer),
        ("key", core.OctetString),
        ("parameters", keys.ECDomainParameters, {"explicit": 0, "optional": True}),
        ("public_key", core.OctetBitString, {"explicit": 1, "optional": True}),
    ]


class Pbes2Parameters(core.Sequence):
    """RFC 8018."""

    _fields: ClassVar = [("kdf", Algorithm), ("cipher", Algorithm)]


class Pbkdf2Parameters(core.Sequence):
    """RFC 8018."""

    _fields: ClassVar = [
        ("salt", core.OctetString),
        ("iterations", core.Integer),
        ("key_length", core.Integer, {"optional": True}),
        ("prf", Algorithm, {"optional": True}),
    ]


class ScryptParameters(core.Sequence):
    """RFC 7914."""

    _fields: ClassVar = [
        ("salt", core.OctetString),
        ("n", core.Integer),
        ("r", core.Integer),
        ("p", core.Integer),
        ("key_length", core.Integer, {"optional": True}),
    ]


def member_tags(der: bytes) -> tuple[int, ...]:
    """The tags in the one SEQUENCE that fills `der`, but for padding; empty if `der` is anything else."""
    if not 0 < len(der) <= _MAX_BYTES or der[0] != SEQUENCE:
        return ()
    tags = []
    try:
        if der[parser.peek(der) :].strip(b"\0\r\n"):
            return ()
        members = parser.parse(der)[4]
        while members:
            tags.append(members[0])
            members = members[parser.peek(members) :]
    except ValueError:
        return ()
    return tuple(tags)


@contextlib.contextmanager
def reporting_damage() -> Iterator[None]:
    """asn1crypto parses on access, and has no error class of its own."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise damaged() from None


def damaged() -> InvalidKeyError:
    return InvalidKeyError("the key file is cut or damaged: its DER is not that of a key or a certificate")
