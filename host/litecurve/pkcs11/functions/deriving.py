"""ECDH. The shared secret becomes an object of the session, which the helper holds."""

import sys

from litecurve.pkcs11 import mechanisms, objects, templates
from litecurve.pkcs11.application import Application
from litecurve.pkcs11.board import PrivateKey
from litecurve.pkcs11.messages import Mechanism, Output, Template, numbers
from litecurve.pkcs11.objects import FALSE, TRUE, Object
from litecurve.pkcs11.standard import CKA, CKD, CKK, CKM, CKR, Refusal

_AES_BYTES = (16, 24, 32)
_DEFAULTS: objects.Values = {
    **dict.fromkeys(objects.USES, False),
    CKA.KEY_TYPE: CKK.GENERIC_SECRET,
    CKA.LABEL: b"",
    CKA.ID: b"",
    CKA.MODIFIABLE: True,
    CKA.PRIVATE: True,
    CKA.SENSITIVE: False,  # the token has no other use for a secret than to hand it out
    CKA.EXTRACTABLE: True,
}


def C_DeriveKey(
    application: Application,
    session: int,
    mechanism: Mechanism,
    base: int,
    template: Template,
    secret: Output,
) -> None:
    application.session(session)
    if mechanism.type not in (CKM.ECDH1_DERIVE, CKM.ECDH1_COFACTOR_DERIVE):
        raise Refusal(CKR.MECHANISM_INVALID)
    key = application.key_for(CKA.DERIVE, base)
    if not isinstance(key, PrivateKey) or mechanism.type not in mechanisms.KEY_TYPES[key.curve].deriving:
        raise Refusal(CKR.KEY_TYPE_INCONSISTENT)
    if not mechanism.ecdh or mechanism.ecdh.kdf != CKD.NULL or mechanism.ecdh.shared_data:
        raise Refusal(CKR.MECHANISM_PARAM_INVALID, "only CKD_NULL is offered, with no shared data")
    peer = mechanisms.point_of(key.curve, mechanism.ecdh.public_data, CKR.MECHANISM_PARAM_INVALID)
    attributes = objects.encoded({**objects.SECRET_KEY, **_DEFAULTS})
    attributes |= templates.read(template, objects.SECRET_KEY, (*_DEFAULTS, CKA.VALUE_LEN))
    length = _length(attributes, key.curve.family.secret_bytes(key.curve))
    value = application.board.exchange(key, peer, mechanism.type == CKM.ECDH1_COFACTOR_DERIVE)
    attributes[CKA.VALUE_LEN] = numbers(length)
    if (attributes[CKA.SENSITIVE], attributes[CKA.EXTRACTABLE]) == (FALSE, TRUE):
        attributes[CKA.VALUE] = value[-length:]  # the standard drops the leading bytes
    secret.put_numbers(application.add(Object(attributes, session=session)))


def _length(attributes: dict[int, bytes], whole: int) -> int:
    asked = attributes.get(CKA.VALUE_LEN, numbers(0))
    length = int.from_bytes(asked, sys.byteorder) or whole
    allowed = {numbers(CKK.GENERIC_SECRET): (length,), numbers(CKK.AES): _AES_BYTES}
    if len(asked) != len(numbers(0)):
        raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, "CKA_VALUE_LEN is a CK_ULONG")
    if length > whole or length not in allowed.get(attributes[CKA.KEY_TYPE], ()):
        raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"the secret is a generic or AES key of up to {whole} bytes")
    return length
