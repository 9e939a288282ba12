"""Signing and verifying, at once or in parts. Any failure ends the operation, except a buffer that is too small."""

from litecurve.pkcs11.application import Application
from litecurve.pkcs11.board import PrivateKey
from litecurve.pkcs11.messages import Mechanism, Output
from litecurve.pkcs11.operation import Operation
from litecurve.pkcs11.standard import CKA, CKR, Refusal


def C_SignInit(application: Application, session: int, mechanism: Mechanism, key: int) -> None:
    _begin(application, session, CKA.SIGN, mechanism, key)


def C_Sign(application: Application, session: int, data: bytes, signature: Output) -> None:
    if signature.announce(_active(application, session, CKA.SIGN).signature_bytes):
        _sign(application, _whole(_take(application, session, CKA.SIGN), data), signature)


def C_SignUpdate(application: Application, session: int, data: bytes) -> None:
    _update(application, session, CKA.SIGN, data)


def C_SignFinal(application: Application, session: int, signature: Output) -> None:
    if signature.announce(_active(application, session, CKA.SIGN).signature_bytes):
        _sign(application, _take(application, session, CKA.SIGN), signature)


def C_VerifyInit(application: Application, session: int, mechanism: Mechanism, key: int) -> None:
    _begin(application, session, CKA.VERIFY, mechanism, key)


def C_Verify(application: Application, session: int, data: bytes, signature: bytes) -> None:
    _verify(application, _whole(_take(application, session, CKA.VERIFY), data), signature)


def C_VerifyUpdate(application: Application, session: int, data: bytes) -> None:
    _update(application, session, CKA.VERIFY, data)


def C_VerifyFinal(application: Application, session: int, signature: bytes) -> None:
    _verify(application, _take(application, session, CKA.VERIFY), signature)


def _begin(application: Application, session: int, use: CKA, mechanism: Mechanism, key: int) -> None:
    operations = application.session(session).operations
    if use in operations:
        raise Refusal(CKR.OPERATION_ACTIVE)
    operations[use] = Operation(mechanism, application.key_for(use, key))


def _active(application: Application, session: int, use: CKA) -> Operation:
    operations = application.session(session).operations
    if use not in operations:
        raise Refusal(CKR.OPERATION_NOT_INITIALIZED)
    return operations[use]


def _take(application: Application, session: int, use: CKA) -> Operation:
    """The session is left without it."""
    _active(application, session, use)
    return application.session(session).operations.pop(use)


def _update(application: Application, session: int, use: CKA, data: bytes) -> None:
    operation = _take(application, session, use)
    operation.update(data)
    application.session(session).operations[use] = operation


def _whole(operation: Operation, data: bytes) -> Operation:
    if operation.is_in_parts:
        raise Refusal(CKR.OPERATION_ACTIVE, "what began in parts ends with C_SignFinal or C_VerifyFinal")
    operation.update(data)
    return operation


def _sign(application: Application, operation: Operation, signature: Output) -> None:
    application.require_login()
    assert isinstance(operation.key, PrivateKey)  # no other has CKA_SIGN
    signature.put_bytes(application.board.sign(operation.key, operation.data()))


def _verify(application: Application, operation: Operation, signature: bytes) -> None:
    operation.require_length(signature)
    application.board.verify(operation.key, operation.data(), signature)
