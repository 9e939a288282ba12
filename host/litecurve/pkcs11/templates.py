"""What a caller's template asks of a new object or an old one, and whether it can have that."""

from collections.abc import Collection

from asn1crypto import x509

from litecurve.curves import domain, encoding, reference
from litecurve.curves.curve import Curve
from litecurve.device.key import Usage
from litecurve.pkcs11 import mechanisms, objects
from litecurve.pkcs11.board import PublicKey
from litecurve.pkcs11.files import Attributes
from litecurve.pkcs11.messages import Template, numbers
from litecurve.pkcs11.objects import FALSE, TRUE, Object, Values
from litecurve.pkcs11.standard import CKA, CKO, CKR, Refusal

MAX_VALUE_BYTES = 1 << 16

_OF_ANY_OBJECT = (*objects.CHOSEN, CKA.TOKEN, CKA.PRIVATE)
# Clients ask by habit for uses that no curve has, such as decrypting. The key then simply lacks them.
OF_A_KEY = (*_OF_ANY_OBJECT, *objects.USES, CKA.SIGN_RECOVER, CKA.VERIFY_RECOVER, CKA.KEY_TYPE, CKA.EC_PARAMS)
_OF_A_CERTIFICATE = (*_OF_ANY_OBJECT, CKA.VALUE, CKA.ISSUER, CKA.SERIAL_NUMBER, CKA.CERTIFICATE_CATEGORY)
_CHANGEABLE = (CKA.LABEL, CKA.ID, CKA.SUBJECT, CKA.ISSUER, CKA.SERIAL_NUMBER)


def read(template: Template, usual: Values, free: Collection[int]) -> Attributes:
    """A template may choose the `free` attributes, and only repeat the others of the `usual`."""
    asked, fixed = _values(template), objects.encoded(usual)
    for name in [name for name in asked if name not in free]:
        if name not in fixed:
            raise Refusal(CKR.ATTRIBUTE_TYPE_INVALID, f"{_named(name)} cannot be set on this object")
        if fixed[name] != asked[name]:
            raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"{_named(name)} cannot have that value")
    return asked


def changes(template: Template, old: Object) -> Attributes:
    """Only an object's names can change."""
    if not old.has(CKA.MODIFIABLE):
        raise Refusal(CKR.ACTION_PROHIBITED, "the object was made with CKA_MODIFIABLE false")
    asked = _values(template)
    for name, value in asked.items():
        if name not in old.attributes and name != CKA.VALUE:
            raise Refusal(CKR.ATTRIBUTE_TYPE_INVALID, f"this object has no {_named(name)}")
        if name not in _CHANGEABLE and (name == CKA.VALUE or value != old.attributes[name]):
            raise Refusal(CKR.ATTRIBUTE_READ_ONLY, f"{_named(name)} cannot change")
    return {name: value for name, value in asked.items() if name in _CHANGEABLE}


def class_of(template: Template) -> CKO:
    given = required(dict(template), CKA.CLASS)
    for kind in (CKO.CERTIFICATE, CKO.PUBLIC_KEY, CKO.PRIVATE_KEY):
        if given == numbers(kind):
            return kind
    raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, "an object is a certificate, a public key or a private key")


def host_object(template: Template) -> Object:
    """A certificate or a public key, of which the board knows nothing."""
    return _certificate(template) if class_of(template) is CKO.CERTIFICATE else _public_key(template)


def to_keep(new: Object) -> Attributes:
    """The attributes from which `host_object` makes it again."""
    if new.key is None:
        return new.attributes
    kept = (*_OF_ANY_OBJECT, CKA.CLASS, CKA.EC_PARAMS, CKA.EC_POINT, CKA.VERIFY)
    return {name: new.attributes[name] for name in kept}


def required(asked: Attributes, name: CKA) -> bytes:
    if not asked.get(name):
        raise Refusal(CKR.TEMPLATE_INCOMPLETE, f"{_named(name)} is missing")
    return asked[name]


def curve_of(*halves: Attributes) -> Curve:
    """On which all that name one must agree."""
    curves = {mechanisms.curve_of(half[CKA.EC_PARAMS]) for half in halves if half.get(CKA.EC_PARAMS)}
    if not curves:
        raise Refusal(CKR.TEMPLATE_INCOMPLETE, "CKA_EC_PARAMS must name the curve")
    curve = curves.pop()
    if curves:
        raise Refusal(CKR.TEMPLATE_INCONSISTENT, "both halves of a key are on the same curve")
    key_type = mechanisms.KEY_TYPES[curve].number
    if any(half.get(CKA.KEY_TYPE) not in (None, b"", numbers(key_type)) for half in halves):
        raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"{curve.name} needs CKK_{key_type.name}")
    return curve


def usage_of(curve: Curve, private: Attributes) -> Usage:
    """A template that asks for some uses gets only those. One that asks for none gets all that it does not refuse."""
    key_type = mechanisms.KEY_TYPES[curve]
    possible: dict[Usage, bytes | None] = {}
    if key_type.signing:
        possible["sign"] = private.get(CKA.SIGN)
    if key_type.deriving:
        possible["derive"] = private.get(CKA.DERIVE)
    asks = TRUE in (private.get(CKA.SIGN), private.get(CKA.DERIVE))
    chosen = [usage for usage, asked in possible.items() if (asked == TRUE if asks else asked != FALSE)]
    if not chosen:
        raise Refusal(
            CKR.TEMPLATE_INCONSISTENT, f"a key on {curve.name} can only {' or '.join(map(str, possible))}"
        )
    return chosen[0] if len(chosen) < len(possible) else None


def _certificate(template: Template) -> Object:
    vendors = [name for name, _ in template if name >= CKA.VENDOR_DEFINED]  # NSS adds the e-mail address
    asked = read(template, objects.CERTIFICATE, (*_OF_A_CERTIFICATE, *vendors))
    try:
        body = x509.Certificate.load(required(asked, CKA.VALUE), strict=True)["tbs_certificate"]
        fields = {CKA.SUBJECT: "subject", CKA.ISSUER: "issuer", CKA.SERIAL_NUMBER: "serial_number"}
        own = {name: body[field].dump() for name, field in fields.items()}
    except domain.ASN1_ERRORS:
        raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, "CKA_VALUE is no X.509 certificate in DER") from None
    return Object(objects.encoded({**objects.CERTIFICATE, **own}) | asked)


def _public_key(template: Template) -> Object:
    asked = read(template, objects.PUBLIC_KEY, (*OF_A_KEY, CKA.EC_POINT))
    curve = curve_of(asked)
    point = mechanisms.point_of(curve, required(asked, CKA.EC_POINT), CKR.ATTRIBUTE_VALUE_INVALID)
    if curve.family.signs and not reference.contains(curve, encoding.decode_public(curve, point)):
        raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, f"CKA_EC_POINT is not on {curve.name}")
    refuses_verifying = asked.get(CKA.VERIFY) == FALSE
    kept = {name: value for name, value in asked.items() if name in _OF_ANY_OBJECT}
    return objects.public_key(PublicKey(curve, point)).changed(
        kept | ({CKA.VERIFY: FALSE} if refuses_verifying else {})
    )


def _values(template: Template) -> Attributes:
    values: Attributes = {}
    for name, given in template:
        value = objects.plain(name, given)
        if name in objects.SWITCHES and value not in (TRUE, FALSE):
            raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, f"{_named(name)} is one byte")
        if len(value) > MAX_VALUE_BYTES:
            raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, f"{_named(name)} has up to {MAX_VALUE_BYTES} bytes")
        if values.setdefault(name, value) != value:
            raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"{_named(name)} is given two values")
    return values


def _named(name: int) -> str:
    return next((f"CKA_{known.name}" for known in CKA if known == name), f"attribute {name:#x}")
