"""Keys and certificates as PKCS#11's objects: each a set of attributes."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

from asn1crypto import core

from litecurve.keyfiles import der
from litecurve.pkcs11 import mechanisms
from litecurve.pkcs11.board import PrivateKey, PublicKey
from litecurve.pkcs11.files import Attributes, File, Folder
from litecurve.pkcs11.messages import UNAVAILABLE, Template, numbers
from litecurve.pkcs11.standard import CKA, CKC, CKO, CKR, Refusal

TRUE, FALSE = b"\1", b"\0"

Values = Mapping[CKA, bool | int | bytes]

USES = (CKA.ENCRYPT, CKA.DECRYPT, CKA.WRAP, CKA.UNWRAP, CKA.SIGN, CKA.VERIFY, CKA.DERIVE)
SWITCHES = frozenset(
    (
        *USES,
        CKA.SIGN_RECOVER,
        CKA.VERIFY_RECOVER,
        CKA.TOKEN,
        CKA.PRIVATE,
        CKA.MODIFIABLE,
        CKA.SENSITIVE,
        CKA.EXTRACTABLE,
    )
)
# What follows from the record's word on whether the board made the key.
SEALED = frozenset((CKA.LOCAL, CKA.KEY_GEN_MECHANISM, CKA.ALWAYS_SENSITIVE, CKA.NEVER_EXTRACTABLE))
# All that a template or a file can say of a key on the board.
CHOSEN = (CKA.LABEL, CKA.ID, CKA.SUBJECT, CKA.MODIFIABLE)

_EVERY_OBJECT: Values = {
    **dict.fromkeys((CKA.LABEL, CKA.ID, CKA.START_DATE, CKA.END_DATE), b""),
    **dict.fromkeys((CKA.TOKEN, CKA.PRIVATE, CKA.COPYABLE), False),
    CKA.MODIFIABLE: True,
    CKA.DESTROYABLE: True,
}
_EVERY_KEY: Values = {**_EVERY_OBJECT, CKA.LOCAL: False, CKA.KEY_GEN_MECHANISM: UNAVAILABLE}
_NO_HISTORY: Values = {CKA.ALWAYS_SENSITIVE: False, CKA.NEVER_EXTRACTABLE: False}

CERTIFICATE: Values = {
    **_EVERY_OBJECT,
    CKA.CLASS: CKO.CERTIFICATE,
    CKA.CERTIFICATE_TYPE: CKC.X_509,
    CKA.CERTIFICATE_CATEGORY: 0,  # unspecified
    CKA.TRUSTED: False,  # only a security officer could say otherwise
}
PUBLIC_KEY: Values = {
    **_EVERY_KEY,
    **dict.fromkeys((CKA.ENCRYPT, CKA.VERIFY_RECOVER, CKA.WRAP, CKA.TRUSTED), False),
    CKA.CLASS: CKO.PUBLIC_KEY,
}
PRIVATE_KEY: Values = {
    **_EVERY_KEY,
    **dict.fromkeys((CKA.DECRYPT, CKA.SIGN_RECOVER, CKA.UNWRAP, CKA.WRAP_WITH_TRUSTED), False),
    CKA.CLASS: CKO.PRIVATE_KEY,
    CKA.PRIVATE: True,
    CKA.SENSITIVE: True,
    CKA.EXTRACTABLE: False,
    CKA.ALWAYS_AUTHENTICATE: False,
}
SECRET_KEY: Values = {**_EVERY_KEY, **_NO_HISTORY, CKA.CLASS: CKO.SECRET_KEY}


@dataclass(frozen=True)
class Object:
    """A token object has a `file`, which for a stored key need not exist. Any other ends with its `session`."""

    attributes: Attributes
    key: PublicKey | None = None  # both halves of a stored key have the PrivateKey
    file: File | None = None
    session: int | None = None

    @property
    def stored_key(self) -> PrivateKey | None:
        return self.key if isinstance(self.key, PrivateKey) and self.key.record else None

    @property
    def session_key(self) -> PrivateKey | None:
        return self.key if isinstance(self.key, PrivateKey) and not self.key.record else None

    def has(self, switch: CKA) -> bool:
        return self.attributes.get(switch) == TRUE

    def is_a(self, kind: CKO) -> bool:
        return self.attributes[CKA.CLASS] == numbers(kind)

    def matches(self, template: Template) -> bool:
        return all(self.attributes.get(name) == plain(name, value) for name, value in template)

    def read(self, name: int) -> bytes:
        if name in self.attributes:
            return self.attributes[name]
        is_withheld = name == CKA.VALUE and CKA.SENSITIVE in self.attributes
        raise Refusal(CKR.ATTRIBUTE_SENSITIVE if is_withheld else CKR.ATTRIBUTE_TYPE_INVALID)

    def changed(self, changes: Attributes) -> "Object":
        return replace(self, attributes=self.attributes | changes)


def public_key(key: PublicKey) -> Object:
    """One that stands alone."""
    return Object(encoded({**PUBLIC_KEY, **_both_halves(key), CKA.VERIFY: _signs(key)}), key)


def pair(key: PrivateKey) -> tuple[Object, Object]:
    """The public key and the private key, with only what the board knows of them."""
    both: dict[CKA, bool | int | bytes] = {**_both_halves(key), CKA.LOCAL: key.was_generated}
    if key.was_generated:
        both[CKA.KEY_GEN_MECHANISM] = mechanisms.KEY_TYPES[key.curve].generating
    if key.record:
        both |= {
            CKA.TOKEN: True,
            CKA.LABEL: key.record.label.encode(),
            CKA.ID: key.record.key_id or both[CKA.ID],
        }
    # A stored key's public half is part of its record, and goes only with that.
    public = encoded({**PUBLIC_KEY, **both, CKA.VERIFY: _signs(key), CKA.DESTROYABLE: not key.record})
    history = dict.fromkeys(_NO_HISTORY, key.was_generated)
    private = encoded({**PRIVATE_KEY, **both, **history, CKA.SIGN: _signs(key)})
    return Object(public, key if key.record else PublicKey(key.curve, key.public)), Object(private, key)


def stored_pair(key: PrivateKey, folder: Folder) -> list[Object]:
    """With the names that the host has for them."""
    halves = zip(pair(key), folder.halves(key.handle), strict=True)
    return [replace(half.changed(chosen(file.read())), file=file) for half, file in halves]


def chosen(attributes: Attributes) -> Attributes:
    return {name: value for name, value in attributes.items() if name in CHOSEN}


def encoded(values: Values) -> Attributes:
    return {name: _encode(value) for name, value in values.items()}


def plain(name: int, value: bytes) -> bytes:
    """Any byte but zero is true."""
    return TRUE if name in SWITCHES and len(value) == 1 and value != FALSE else value


def _both_halves(key: PublicKey) -> Values:
    key_type = mechanisms.KEY_TYPES[key.curve]
    derives = bool(key_type.deriving) and _usage(key) != "sign"
    return {
        CKA.ID: hashlib.sha1(key.public).digest(),  # as a certificate would name it
        CKA.SUBJECT: b"",
        CKA.KEY_TYPE: key_type.number,
        CKA.EC_PARAMS: mechanisms.parameters_of(key.curve),
        CKA.EC_POINT: core.OctetString(key.public).dump(),
        CKA.PUBLIC_KEY_INFO: der.write_public(key.curve, key.public),
        CKA.DERIVE: derives,
        CKA.ALLOWED_MECHANISMS: numbers(*key_type.signing * _signs(key), *key_type.deriving * derives),
    }


def _signs(key: PublicKey) -> bool:
    return bool(mechanisms.KEY_TYPES[key.curve].signing) and _usage(key) != "derive"


def _usage(key: PublicKey) -> str | None:
    return key.usage if isinstance(key, PrivateKey) else None


def _encode(value: bool | int | bytes) -> bytes:
    if isinstance(value, bool):
        return bytes([value])
    return numbers(value) if isinstance(value, int) else value
