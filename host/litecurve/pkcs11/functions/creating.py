"""Making keys, bringing in keys and certificates, and destroying objects."""

import contextlib
import secrets
from collections.abc import Iterator
from dataclasses import replace

from litecurve.curves.curve import Curve
from litecurve.errors import InvalidKeyError
from litecurve.link.protocol import KEY_ID_BYTES
from litecurve.pkcs11 import mechanisms, objects, templates
from litecurve.pkcs11.application import Application
from litecurve.pkcs11.board import PublicKey
from litecurve.pkcs11.files import Attributes
from litecurve.pkcs11.messages import Mechanism, Output, Template
from litecurve.pkcs11.objects import TRUE, Object
from litecurve.pkcs11.standard import CKA, CKO, CKR, Refusal


def C_GenerateKeyPair(
    application: Application,
    session: int,
    mechanism: Mechanism,
    public_template: Template,
    private_template: Template,
    public_key: Output,
    private_key: Output,
) -> None:
    current = application.session(session)
    if mechanism.type not in mechanisms.GENERATING:
        raise Refusal(CKR.MECHANISM_INVALID)
    if mechanism.parameter_bytes:
        raise Refusal(CKR.MECHANISM_PARAM_INVALID)
    public = templates.read(public_template, objects.PUBLIC_KEY, templates.OF_A_KEY)
    private = templates.read(private_template, objects.PRIVATE_KEY, templates.OF_A_KEY)
    if TRUE in (public.get(CKA.TOKEN), private.get(CKA.TOKEN)):
        current.require_writable()
    curve = templates.curve_of(public, private)
    if mechanism.type != (generating := mechanisms.KEY_TYPES[curve].generating):
        raise Refusal(CKR.TEMPLATE_INCONSISTENT, f"{curve.name} needs CKM_{generating.name}")
    public_handle, private_handle = _add_pair(application, session, curve, None, public, private)
    half = application.objects[public_handle]
    if half.key and CKA.TOKEN in public and public[CKA.TOKEN] != half.attributes[CKA.TOKEN]:
        # It is to end before its private key, or to outlast it, so it stands alone.
        attributes = half.attributes | {CKA.TOKEN: public[CKA.TOKEN], CKA.DESTROYABLE: TRUE}
        if not half.file:
            application.destroy(public_handle)
        with _undoing(application, private_handle):
            public_handle = _add_to_host(
                application, session, Object(attributes, PublicKey(curve, half.key.public))
            )
    public_key.put_numbers(public_handle)
    private_key.put_numbers(private_handle)


def C_CreateObject(application: Application, session: int, template: Template, handle: Output) -> None:
    current = application.session(session)
    if templates.class_of(template) is CKO.PRIVATE_KEY:
        asked = templates.read(template, objects.PRIVATE_KEY, (*templates.OF_A_KEY, CKA.VALUE))
        if asked.get(CKA.TOKEN) == TRUE:
            current.require_writable()
        curve = templates.curve_of(asked)
        try:
            value = curve.family.unpack_private(curve, templates.required(asked, CKA.VALUE))
        except InvalidKeyError as error:
            raise Refusal(CKR.ATTRIBUTE_VALUE_INVALID, str(error)) from None
        public_handle, private_handle = _add_pair(application, session, curve, value, {}, asked)
        del application.objects[public_handle]  # it was not asked for; a search finds that of a stored key
        handle.put_numbers(private_handle)
        return
    new = templates.host_object(template)
    if new.has(CKA.PRIVATE):
        application.require_login()
    if new.has(CKA.TOKEN):
        current.require_writable()
        if new.key and (half := _public_half(application, new.key)):  # it came with its private key
            application.change(half, _given(dict(template)))
            handle.put_numbers(half)
            return
    handle.put_numbers(_add_to_host(application, session, new))


def C_DestroyObject(application: Application, session: int, handle: int) -> None:
    """A stored pair is one record. Only destroying its private key erases that."""
    current, found = application.session(session), application.object(handle)
    if found.file:
        current.require_writable()
    if found.has(CKA.DESTROYABLE):
        application.destroy(handle)
    elif found.key in application.board.stored_keys():
        raise Refusal(CKR.ACTION_PROHIBITED, "destroy the private key, and the public key goes with it")
    else:
        del application.objects[handle]


def _add_pair(
    application: Application,
    session: int,
    curve: Curve,
    value: int | bytes | None,
    public: Attributes,
    private: Attributes,
) -> tuple[int, int]:
    """The handles of both halves. A name that only one is given is the other's too."""
    application.require_login()
    usage, board = templates.usage_of(curve, private), application.board
    names = _given(public) | _given(private)
    names.pop(CKA.MODIFIABLE, None)
    if private.get(CKA.TOKEN) == TRUE:
        label = names.get(CKA.LABEL) or f"key-{secrets.token_hex(4)}".encode()
        key_id, folder = names.get(CKA.ID, b""), board.recent_token().folder
        key = board.store_key(curve, value, usage, label, key_id if len(key_id) <= KEY_ID_BYTES else b"")
        halves = objects.stored_pair(key, folder)
    else:
        halves = [
            replace(half, session=session)
            for half in objects.pair(board.add_session_key(curve, value, usage))
        ]
    public_handle, private_handle = map(application.add, halves)
    with _undoing(application, private_handle):
        application.change(public_handle, names | _given(public))
        application.change(private_handle, names | _given(private))
    return public_handle, private_handle


@contextlib.contextmanager
def _undoing(application: Application, private_handle: int) -> Iterator[None]:
    """If the host cannot keep its part of a new key, the key goes too: the caller would never find it."""
    try:
        yield
    except Refusal as refusal:
        key = application.objects[private_handle].stored_key
        try:
            application.destroy(private_handle)
        except Refusal:
            label = key.record.label if key and key.record else ""
            raise Refusal(
                refusal.code, f"{refusal}; the new key {label!r} may be left in the store", True
            ) from None
        raise


def _given(asked: Attributes) -> Attributes:
    """Clients give an empty name to mean none."""
    return {name: objects.plain(name, value) for name, value in objects.chosen(asked).items() if value}


def _add_to_host(application: Application, session: int, new: Object) -> int:
    if not new.has(CKA.TOKEN):
        return application.add(replace(new, session=session))
    token = application.board.recent_token()
    if not token.state.exists:
        raise Refusal(CKR.USER_PIN_NOT_INITIALIZED, str(token.state.refusal()))
    file = token.folder.new_object()
    file.update(templates.to_keep(new))
    return application.add(replace(new, file=file))


def _public_half(application: Application, wanted: PublicKey) -> int | None:
    application.read_keys()
    for handle, each in application.objects.items():
        key = each.stored_key
        if key and each.is_a(CKO.PUBLIC_KEY) and PublicKey(key.curve, key.public) == wanted:
            return handle
    return None
