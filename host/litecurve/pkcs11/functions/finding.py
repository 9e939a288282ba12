"""Finding objects, and reading their attributes."""

from litecurve.pkcs11.application import Application
from litecurve.pkcs11.messages import UNAVAILABLE, Output, Query, Template
from litecurve.pkcs11.standard import CKR, Refusal


def C_FindObjectsInit(application: Application, handle: int, template: Template) -> None:
    session = application.session(handle)
    if session.found is not None:
        raise Refusal(CKR.OPERATION_ACTIVE)
    application.read_keys()
    visible = filter(application.is_visible, application.objects)
    session.found = [each for each in visible if application.objects[each].matches(template)]


def C_FindObjects(application: Application, handle: int, objects: Output, count: Output) -> None:
    left = _left_to_find(application, handle)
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
    found, failure = application.object(handle), None
    for name, output in query:
        try:
            output.put_bytes(found.read(name))
        except Refusal as refusal:
            output.length, failure = UNAVAILABLE, refusal
    if failure:
        raise failure


def _left_to_find(application: Application, handle: int) -> list[int]:
    found = application.session(handle).found
    if found is None:
        raise Refusal(CKR.OPERATION_NOT_INITIALIZED)
    return found
