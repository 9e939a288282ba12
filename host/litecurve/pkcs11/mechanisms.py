"""Which mechanisms go with which curves, and how PKCS#11 spells a curve and a point."""

import contextlib
from dataclasses import dataclass

from asn1crypto import core, keys

from litecurve.curves import domain, families, registry
from litecurve.curves.curve import Curve
from litecurve.errors import InvalidKeyError
from litecurve.pkcs11.standard import CKK, CKM, CKR, Refusal

HASHES: dict[int, str] = {
    CKM.ECDSA_SHA1: "sha1",
    CKM.ECDSA_SHA224: "sha224",
    CKM.ECDSA_SHA256: "sha256",
    CKM.ECDSA_SHA384: "sha384",
    CKM.ECDSA_SHA512: "sha512",
}


@dataclass(frozen=True)
class KeyType:
    number: CKK
    generating: CKM
    signing: tuple[CKM, ...] = ()
    deriving: tuple[CKM, ...] = ()


_ECDH = (CKM.ECDH1_DERIVE, CKM.ECDH1_COFACTOR_DERIVE)
_TYPES = {
    families.PRIME: KeyType(CKK.EC, CKM.EC_KEY_PAIR_GEN, (CKM.ECDSA, *map(CKM, HASHES)), _ECDH),
    families.BINARY: KeyType(CKK.EC, CKM.EC_KEY_PAIR_GEN, deriving=_ECDH),
    families.EDWARDS: KeyType(CKK.EC_EDWARDS, CKM.EC_EDWARDS_KEY_PAIR_GEN, signing=(CKM.EDDSA,)),
    families.MONTGOMERY: KeyType(CKK.EC_MONTGOMERY, CKM.EC_MONTGOMERY_KEY_PAIR_GEN, deriving=_ECDH[:1]),
}

# Other programs know only the curves that have an OID.
KEY_TYPES: dict[Curve, KeyType] = {curve: _TYPES[curve.family] for curve in registry.OIDS}
GENERATING = frozenset(each.generating for each in _TYPES.values())
SIGNING = frozenset(mechanism for each in _TYPES.values() for mechanism in each.signing)


def parameters_of(curve: Curve) -> bytes:
    """The value of CKA_EC_PARAMS."""
    return bytes(core.ObjectIdentifier(registry.OIDS[curve]).dump())


_SPELLINGS = {parameters_of(curve): curve for curve in KEY_TYPES} | {
    core.PrintableString("edwards25519").dump(): registry.named("Ed25519"),
    core.PrintableString("curve25519").dump(): registry.named("X25519"),
}


def curve_of(parameters: bytes) -> Curve:
    """From an OID, a name of version 3 of the standard, or a named curve's explicit parameters."""
    curve = _SPELLINGS.get(parameters)
    with contextlib.suppress(*domain.ASN1_ERRORS):
        curve = curve or domain.find(
            keys.ECDomainParameters.load(parameters[: domain.MAX_DER_BYTES], strict=True)
        )
    if curve is None or curve not in KEY_TYPES:
        raise Refusal(CKR.CURVE_NOT_SUPPORTED, "`litecurve curves` lists the curves")
    return curve


def point_of(curve: Curve, data: bytes, code: CKR) -> bytes:
    """From the bare public key, or CKA_EC_POINT's DER around it. Their lengths differ."""
    with contextlib.suppress(InvalidKeyError):
        return curve.family.plain_public(curve, data)
    try:
        return curve.family.plain_public(curve, core.OctetString.load(data[:256], strict=True).native)
    except (InvalidKeyError, ValueError, TypeError):
        raise Refusal(code, f"that is no public key on {curve.name}") from None
