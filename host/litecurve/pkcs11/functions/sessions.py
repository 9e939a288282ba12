"""Sessions and logging in."""

from litecurve.pkcs11.application import SLOT, Application
from litecurve.pkcs11.functions import slots
from litecurve.pkcs11.messages import Output
from litecurve.pkcs11.standard import CKF, CKR, CKS, CKU, Refusal

_STATES = {  # by whether the session is writable, and the user logged in
    (False, False): CKS.RO_PUBLIC_SESSION,
    (False, True): CKS.RO_USER_FUNCTIONS,
    (True, False): CKS.RW_PUBLIC_SESSION,
    (True, True): CKS.RW_USER_FUNCTIONS,
}


def C_OpenSession(application: Application, slot: int, flags: int, session: Output) -> None:
    if not flags & CKF.SERIAL_SESSION:
        raise Refusal(CKR.SESSION_PARALLEL_NOT_SUPPORTED)
    slots.token_in(application, slot)
    session.put_numbers(application.open_session(bool(flags & CKF.RW_SESSION)))


def C_CloseSession(application: Application, session: int) -> None:
    application.close_session(session)


def C_CloseAllSessions(application: Application, slot: int) -> None:
    slots.require_slot(slot)
    application.close_all()


def C_Finalize(application: Application) -> None:
    application.close_all()


def C_GetSessionInfo(application: Application, session: int, info: Output) -> None:
    is_writable = application.session(session).is_writable
    flags = CKF.SERIAL_SESSION | CKF.RW_SESSION * is_writable
    info.put_structure("4L", SLOT, _STATES[is_writable, application.board.has_login], flags, 0)


def C_Login(application: Application, session: int, user: int, pin: bytes) -> str | None:
    application.session(session)
    if user != CKU.USER:  # there is no security officer, and no key asks for the PIN at each use
        raise Refusal(
            CKR.OPERATION_NOT_INITIALIZED if user == CKU.CONTEXT_SPECIFIC else CKR.USER_TYPE_INVALID
        )
    if application.board.confirm_login():
        raise Refusal(CKR.USER_ALREADY_LOGGED_IN)
    damaged = application.board.log_in(pin)
    return f"these keys are damaged: {', '.join(map(repr, damaged))}" if damaged else None


def C_Logout(application: Application, session: int) -> None:
    application.session(session)
    try:
        application.require_login()
    finally:  # a login that the board has ended leaves private objects behind
        application.log_out()


def C_SetPIN(application: Application, session: int, old: bytes, new: bytes) -> None:
    application.session(session).require_writable()
    application.board.change_passphrase(old, new)
