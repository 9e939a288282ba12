"""One key in DER: PKCS#8, SEC 1 or SubjectPublicKeyInfo, also in a certificate or a request."""

import re

from asn1crypto import algos, core, keys, parser

from litecurve.curves import domain, registry
from litecurve.curves.curve import Curve
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import bare
from litecurve.keyfiles.keys import Key, Request, foreign_algorithm, two_readings

_PUBLIC_KEY_TAG = 0x81  # in version 2 of PKCS#8

# RFC 8410: here the algorithm is the curve, and a key is a plain string of bytes.
_OCTET_CURVES = {oid: curve for curve, oid in registry.OIDS.items() if curve.family.key_type == "OKP"}
_EC_ALGORITHMS = ("1.2.840.10045.2.1", "1.3.132.1.12")  # the second is for ECDH only
_OTHER_ALGORITHMS = {"rsa": "RSA", "rsassa_pss": "RSA-PSS", "dsa": "DSA", "dh": "finite-field DH"}

BARE_NUMBERS = "bare numbers (an RSA or DSA key, DH parameters or a signature)"
# The PEM label for a structure, by the tags of its members in hex.
_LABELS = {
    "30 03": "PUBLIC KEY",
    "30 30 03": "CERTIFICATE",
    "02 30 04.*": "PRIVATE KEY",
    "02 04.*": "EC PRIVATE KEY",
    "30 04": "ENCRYPTED PRIVATE KEY",
    "06 a0": "PKCS7",
    "02 30( 30)?": "PKCS12",
    "02 30 30 04 02.*": "EC PARAMETERS",
    "02 02.*": BARE_NUMBERS,
}
# Enough of each form's first bytes that a random key has them less than once in 2^40.
OPENING = re.compile(
    rb"""\x30 (?:[\x00-\x80] | \x81. | \x82..)
    (?: \x02\x01\x01\x04[\x14-\x48]                                                 # SEC 1
      | (?:\x02\x01[\x00-\x03])? (?:\x30.{1,3})? \x06(?:\x03\x2b\x65 | .\x2a\x86\x48)  # an algorithm or a type
      | \x30.{1,3} (?:\xa0\x03\x02\x01 | \x02\x01\x00\x30)                          # a certificate or a request
    )""",
    re.VERBOSE | re.DOTALL,
)


def split(data: bytes) -> list[bytes]:
    """The values that follow each other in `data`, but for padding. Raises ValueError if one is not whole."""
    if len(data) > domain.MAX_DER_BYTES:
        raise InvalidKeyError("the file has over 64 KiB of DER in one piece, too much for a key or a chain")
    values = []
    while data.lstrip(b"\0\r\n"):
        values.append(data[: parser.peek(data)])
        data = data[len(values[-1]) :]
    return values


def members(der: bytes) -> list[bytes]:
    return split(core.Sequence.load(split(der)[0]).contents)


def label_of(der: bytes) -> str:
    tags = bytes(member[0] for member in members(der)).hex(" ")
    label = next((name for shape, name in _LABELS.items() if re.fullmatch(shape, tags)), "DER of other data")
    if label == "CERTIFICATE":  # or anything else that is signed
        signed = bytes(member[0] for member in members(members(der)[0])).hex(" ")
        if re.fullmatch("02 30 30( a0)?", signed):
            return "CERTIFICATE REQUEST"
        return label if re.match("(a0 )?02( 30){5}", signed) else "a CRL or other signed data"
    return label


def read_public(der: bytes, request: Request) -> Key:
    algorithm, bits = members(der)
    public = core.OctetBitString.load(bits).native
    curve, parameters = _algorithm(algorithm)
    return Key(curve or _ec_curve(parameters, public, request), public=public)


def read_private(der: bytes, request: Request, parameters: bytes | None) -> Key:
    """PKCS#8 of either version, or SEC 1. `parameters` are those that stood beside it."""
    if label_of(der) != "PRIVATE KEY":
        return _sec1(der, request, parameters)
    _, algorithm, octets, *optional = members(der)
    curve, parameters = _algorithm(algorithm)
    inner = core.OctetString.load(octets).native
    tagged = (member for member in optional if member[0] == _PUBLIC_KEY_TAG)
    public = next((core.OctetBitString.load(member, implicit=1).native for member in tagged), None)
    if curve:
        return Key(curve, core.OctetString.load(inner, strict=True).native, public)
    key = _sec1(inner, request, parameters)
    return bare.with_public(key, Key(key.curve, public=public))


def write_public(curve: Curve, public: bytes) -> bytes:
    oid = registry.OIDS[curve]
    on_curve = {"algorithm": "ec", "parameters": ("named", oid)}
    algorithm = {"algorithm": oid} if oid in _OCTET_CURVES else on_curve
    return bytes(keys.PublicKeyInfo({"algorithm": algorithm, "public_key": public}).dump())


def _sec1(der: bytes, request: Request, outer_parameters: bytes | None) -> Key:
    key = keys.ECPrivateKey.load(der)
    public = key["public_key"].native
    stated = [each for each in (outer_parameters, key["parameters"].untag().dump()) if each]
    curves = {_ec_curve(parameters, public, request) for parameters in stated or [core.Null().dump()]}
    if len(curves) > 1:
        raise InvalidKeyError(f"the file names both {' and '.join(sorted(map(str, curves)))} for one key")
    return Key(curves.pop(), key["private_key"].cast(core.OctetString).native, public)


def _algorithm(der: bytes) -> tuple[Curve | None, bytes]:
    """The curve, if the algorithm settles it; and the algorithm's parameters."""
    algorithm = algos.AlgorithmIdentifier.load(der)
    oid = algorithm["algorithm"].dotted
    if oid not in (*_OCTET_CURVES, *_EC_ALGORITHMS):
        name = keys.PublicKeyAlgorithmId.map(oid)[:64]
        raise foreign_algorithm(_OTHER_ALGORITHMS.get(name, name.capitalize()))
    return _OCTET_CURVES.get(oid), algorithm["parameters"].dump()


def _ec_curve(der: bytes, public: bytes | None, request: Request) -> Curve:
    """A key file never makes a new curve: it is on a named one, or on the one given."""
    parameters, given = keys.ECDomainParameters.load(der), request.curve
    is_ec = given is not None and given.family.key_type == "EC"
    if parameters.name == "implicit_ca":
        if given and is_ec:
            return given
        raise InvalidKeyError("the EC key does not name its curve; give its Weierstrass curve with --curve")
    if curve := domain.find(parameters, given):
        return curve
    if parameters.name != "named":
        raise request.foreign_curve("a curve with explicit parameters of its own")
    # An OID says nothing about the numbers, so only the key's point can show that the given curve is meant.
    name = parameters.native[:64]
    if not (given and is_ec) or given in registry.OIDS or (public and not bare.is_element(given, public)):
        raise request.foreign_curve(name)
    # Every second x is on any curve. But beside a private key, the device checks that it is the right one.
    if not public or (len(public) < given.family.element_bytes(given) and not request.private):
        cure = "rewrite it with `openssl ec -param_enc explicit`"
        raise two_readings(f"a key that only names {name}", f"on {given.name}", "on another curve", cure)
    return given
