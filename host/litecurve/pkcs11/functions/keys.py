"""Making key pairs, and destroying objects."""

import secrets

from litecurve.curves.curve import Curve
from litecurve.device.key import Usage
from litecurve.pkcs11 import mechanisms, objects
from litecurve.pkcs11.application import Application
from litecurve.pkcs11.messages import Mechanism, Output, Template, numbers
from litecurve.pkcs11.objects import FALSE, TRUE
from litecurve.pkcs11.standard import CKA, CKR, Refusal

# Clients ask by habit for uses that no curve has, such as decrypting. The key then simply lacks them.
_FREE = (
    *objects.USES,
    *(CKA.SIGN_RECOVER, CKA.VERIFY_RECOVER, CKA.PRIVATE, CKA.LABEL, CKA.ID, CKA.KEY_TYPE, CKA.EC_PARAMS),
)


def C_GenerateKeyPair(
    application: Application,
    handle: int,
    mechanism: Mechanism,
    public_template: Template,
    private_template: Template,
    public_key: Output,
    private_key: Output,
) -> None:
    session = application.session(handle)
    if mechanism.type not in mechanisms.GENERATING:
        raise Refusal(CKR.MECHANISM_INVALID)
    if mechanism.parameter_bytes:
        raise Refusal(CKR.MECHANISM_PARAM_INVALID)
    session.require_writable()
    application.require_passphrase()
    public = objects.wishes(public_template, objects.PUBLIC_KEY, _FREE)
    private = objects.wishes(private_template, objects.PRIVATE_KEY, _FREE)
    if CKA.TOKEN not in private:  # the standard's default is a key that ends with the session
        raise Refusal(CKR.TEMPLATE_INCOMPLETE, "every key here lasts, so CKA_TOKEN must be true")
    curve = _curve(mechanism, public, private)
    key_id = _shared(CKA.ID, public, private)
    label = _shared(CKA.LABEL, public, private) or f"key-{secrets.token_hex(4)}".encode()
    handles = application.add_pair(application.board.generate(curve, label, _usage(curve, private), key_id))
    public_key.put_numbers(handles[0])
    private_key.put_numbers(handles[1])


def C_DestroyObject(application: Application, session: int, handle: int) -> None:
    """A pair is one record in the store. Only destroying its private key erases that."""
    current, found = application.session(session), application.object(handle)
    if found.key:
        current.require_writable()
        if found.has(CKA.DESTROYABLE):
            application.board.erase(found.key)
        elif found.key in application.board.list_keys():
            raise Refusal(CKR.ACTION_PROHIBITED, "destroy the private key, and the public key goes with it")
    del application.objects[handle]


def _shared(name: CKA, public: dict[int, bytes], private: dict[int, bytes]) -> bytes:
    """The value of an attribute that both halves have in common; empty if neither gives it."""
    values = {each[name] for each in (public, private) if each.get(name)}
    if len(values) > 1:
        raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"both halves of a key have the same CKA_{name.name}")
    return values.pop() if values else b""


def _curve(mechanism: Mechanism, public: dict[int, bytes], private: dict[int, bytes]) -> Curve:
    parameters = _shared(CKA.EC_PARAMS, public, private)
    if not parameters:
        raise Refusal(CKR.TEMPLATE_INCOMPLETE, "CKA_EC_PARAMS must name the curve")
    curve = mechanisms.curve_of(parameters)
    key_type = mechanisms.KEY_TYPES[curve]
    if mechanism.type != key_type.generating:
        raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"{curve.name} needs CKM_{key_type.generating.name}")
    if _shared(CKA.KEY_TYPE, public, private) not in (b"", numbers(key_type.number)):
        raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"{curve.name} needs CKK_{key_type.number.name}")
    return curve


def _usage(curve: Curve, private: dict[int, bytes]) -> Usage:
    """A template that asks for some uses gets only those. One that asks for none gets all that it does not refuse."""
    key_type = mechanisms.KEY_TYPES[curve]
    wishes: dict[Usage, bytes | None] = {}
    if key_type.signing:
        wishes["sign"] = private.get(CKA.SIGN)
    if key_type.deriving:
        wishes["derive"] = private.get(CKA.DERIVE)
    asks = TRUE in (private.get(CKA.SIGN), private.get(CKA.DERIVE))
    chosen = [usage for usage, wish in wishes.items() if (wish == TRUE if asks else wish != FALSE)]
    if not chosen:
        raise Refusal(
            CKR.TEMPLATE_INCONSISTENT, f"a key on {curve.name} can only {' or '.join(map(str, wishes))}"
        )
    return chosen[0] if len(chosen) < len(wishes) else None
