"""Finding objects, and reading and changing their attributes."""

import os

from litecurve.pkcs11 import templates
from litecurve.pkcs11.application import Application
from litecurve.pkcs11.messages import UNAVAILABLE, Output, Query, Template, numbers
from litecurve.pkcs11.objects import SEALED
from litecurve.pkcs11.standard import CKA, CKK, CKO, CKR, Refusal

_OF_25519 = (numbers(CKK.EC_EDWARDS), numbers(CKK.EC_MONTGOMERY))


def C_FindObjectsInit(application: Application, handle: int, template: Template) -> None:
    session = application.session(handle)
    if session.found is not None:
        raise Refusal(CKR.OPERATION_ACTIVE)
    if (CKA.CLASS, numbers(CKO.CERTIFICATE)) not in template:  # the board has none of those
        application.read_keys(vouched=any(name in SEALED for name, _ in template))
    application.read_files()
    # libp11 0.4.12, which is OpenSSL's engine, finds no key at all once it has met one of these.
    hidden = _OF_25519 if os.environ.get("LITECURVE_PKCS11_HIDE_25519") else ()
    session.found = [
        found
        for found, each in application.objects.items()
        if application.is_visible(found)
        and each.matches(template)
        and each.attributes.get(CKA.KEY_TYPE) not in hidden
    ]


def C_FindObjects(application: Application, handle: int, objects: Output, count: Output) -> None:
    left = _left_to_find(application, handle)
    left[:] = filter(application.is_visible, left)
    batch = left[: objects.length]
    del left[: len(batch)]
    objects.put_numbers(*batch)
    count.put_numbers(len(batch))


def C_FindObjectsFinal(application: Application, handle: int) -> None:
    _left_to_find(application, handle)
    application.session(handle).found = None


def C_GetAttributeValue(application: Application, session: int, handle: int, query: Query) -> None:
    """An attribute that fails does not keep the others from being read."""
    application.session(session)
    if any(name in SEALED for name, _ in query):
        application.vouch_for(handle)
    found, failure = application.object(handle), None
    for name, output in query:
        try:
            output.put_bytes(found.read(name))
        except Refusal as refusal:
            output.length, failure = UNAVAILABLE, refusal
    if failure:
        raise failure


def C_SetAttributeValue(application: Application, session: int, handle: int, template: Template) -> None:
    current, found = application.session(session), application.object(handle)
    if found.file:
        current.require_writable()
    application.change(handle, templates.changes(template, found))


def C_GetObjectSize(application: Application, session: int, handle: int, size: Output) -> None:
    application.session(session)
    size.put_numbers(sum(map(len, application.object(handle).attributes.values())))


def _left_to_find(application: Application, handle: int) -> list[int]:
    found = application.session(handle).found
    if found is None:
        raise Refusal(CKR.OPERATION_NOT_INITIALIZED)
    return found
