"""Keys as PKCS#11's objects: each a set of attributes."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from asn1crypto import core

from litecurve.keyfiles import der
from litecurve.pkcs11 import mechanisms
from litecurve.pkcs11.board import StoredKey
from litecurve.pkcs11.messages import UNAVAILABLE, Template, numbers
from litecurve.pkcs11.standard import CKA, CKO, CKR, Refusal

TRUE, FALSE = b"\1", b"\0"

Values = Mapping[CKA, bool | int | bytes]

USES = (CKA.ENCRYPT, CKA.DECRYPT, CKA.WRAP, CKA.UNWRAP, CKA.SIGN, CKA.VERIFY, CKA.DERIVE)
_SWITCHES = frozenset(
    (*USES, CKA.SIGN_RECOVER, CKA.VERIFY_RECOVER, CKA.TOKEN, CKA.PRIVATE, CKA.SENSITIVE, CKA.EXTRACTABLE)
)
_EVERY_KEY: Values = {
    CKA.MODIFIABLE: False,
    CKA.COPYABLE: False,
    CKA.START_DATE: b"",
    CKA.END_DATE: b"",
    # The store does not say whether a key was drawn on the device or imported, so nothing is claimed.
    CKA.LOCAL: False,
    CKA.KEY_GEN_MECHANISM: UNAVAILABLE,
}
_NO_HISTORY: Values = {CKA.ALWAYS_SENSITIVE: False, CKA.NEVER_EXTRACTABLE: False}

PUBLIC_KEY: Values = {
    **_EVERY_KEY,
    **dict.fromkeys((CKA.ENCRYPT, CKA.VERIFY_RECOVER, CKA.WRAP, CKA.TRUSTED), False),
    CKA.CLASS: CKO.PUBLIC_KEY,
    CKA.TOKEN: True,
    CKA.PRIVATE: False,
    CKA.DESTROYABLE: False,  # it goes with its private key
}
PRIVATE_KEY: Values = {
    **_EVERY_KEY,
    **_NO_HISTORY,
    **dict.fromkeys((CKA.DECRYPT, CKA.SIGN_RECOVER, CKA.UNWRAP, CKA.WRAP_WITH_TRUSTED), False),
    CKA.CLASS: CKO.PRIVATE_KEY,
    CKA.TOKEN: True,
    CKA.PRIVATE: True,
    CKA.DESTROYABLE: True,
    CKA.SENSITIVE: True,
    CKA.EXTRACTABLE: False,
    CKA.ALWAYS_AUTHENTICATE: False,
}
SECRET_KEY: Values = {
    **_EVERY_KEY,
    **_NO_HISTORY,
    CKA.CLASS: CKO.SECRET_KEY,
    CKA.TOKEN: False,
    CKA.DESTROYABLE: True,
}


@dataclass(frozen=True)
class Object:
    attributes: dict[int, bytes]
    key: StoredKey | None = None  # for either half of a pair
    session: int | None = None  # for a shared secret, which ends with it

    def has(self, switch: CKA) -> bool:
        return self.attributes.get(switch) == TRUE

    def matches(self, template: Template) -> bool:
        return all(self.attributes.get(name) == _plain(name, value) for name, value in template)

    def read(self, name: int) -> bytes:
        if name in self.attributes:
            return self.attributes[name]
        is_withheld = name == CKA.VALUE and CKA.SENSITIVE in self.attributes
        raise Refusal(CKR.ATTRIBUTE_SENSITIVE if is_withheld else CKR.ATTRIBUTE_TYPE_INVALID)


def pair(key: StoredKey) -> tuple[Object, Object]:
    """The public key and the private key."""
    key_type = mechanisms.KEY_TYPES[key.curve]
    both: Values = {
        CKA.LABEL: key.entry.label.encode(),
        CKA.ID: key.record.key_id or hashlib.sha1(key.public).digest(),  # as a certificate would name it
        CKA.SUBJECT: b"",
        CKA.KEY_TYPE: key_type.number,
        CKA.EC_PARAMS: mechanisms.parameters_of(key.curve),
        CKA.EC_POINT: core.OctetString(key.public).dump(),
        CKA.PUBLIC_KEY_INFO: der.write_public(key.curve, key.public),
        CKA.DERIVE: key.derives,
        CKA.ALLOWED_MECHANISMS: numbers(*key_type.signing * key.signs, *key_type.deriving * key.derives),
    }
    public = encoded({**PUBLIC_KEY, **both, CKA.VERIFY: key.signs})
    private = encoded({**PRIVATE_KEY, **both, CKA.SIGN: key.signs})
    return Object(public, key), Object(private, key)


def encoded(values: Values) -> dict[int, bytes]:
    return {name: _encode(value) for name, value in values.items()}


def wishes(template: Template, fixed: Values, free: tuple[CKA, ...]) -> dict[int, bytes]:
    """What a template asks of a new object. It may choose the `free` attributes, and only repeat the `fixed`."""
    asked: dict[int, bytes] = {}
    settled = encoded(fixed)
    for name, given in template:
        value = _plain(name, given)
        if name not in free and name not in settled:
            raise Refusal(CKR.ATTRIBUTE_TYPE_INVALID, f"attribute {name:#x} cannot be set on this key")
        if name in _SWITCHES and value not in (TRUE, FALSE):
            raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, f"CKA_{CKA(name).name} is one byte")
        if asked.setdefault(name, value) != value or (name not in free and settled[name] != value):
            raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"CKA_{CKA(name).name} cannot have that value")
    return asked


def _encode(value: bool | int | bytes) -> bytes:
    if isinstance(value, bool):
        return bytes([value])
    return numbers(value) if isinstance(value, int) else value


def _plain(name: int, value: bytes) -> bytes:
    """Any byte but zero is true."""
    return TRUE if name in _SWITCHES and len(value) == 1 and value != FALSE else value
