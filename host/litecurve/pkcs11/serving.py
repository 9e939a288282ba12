"""The helper's loop. It ends when the program closes the socket or itself ends, and leaves the board logged out."""

import contextlib
import signal
import socket
import sys

from litecurve.pkcs11 import messages
from litecurve.pkcs11.application import Application
from litecurve.pkcs11.functions import FUNCTIONS
from litecurve.pkcs11.standard import CKR, Refusal


def serve(keeps_log: bool) -> None:
    application = Application()
    with contextlib.suppress(EOFError, ConnectionError), socket.socket(fileno=0) as shim:
        # A service manager signals every process of a service. The call in hand is finished first.
        signal.signal(signal.SIGTERM, lambda *_: shim.shutdown(socket.SHUT_RD))
        try:
            shim.sendall(bytes([messages.VERSION]))
            calls = shim.makefile("rb")
            while True:
                shim.sendall(answer(application, messages.Call(calls), keeps_log))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            application.close_all()


def answer(application: Application, call: messages.Call, keeps_log: bool) -> bytes:
    is_urgent = False
    try:
        code, reason = CKR.OK, FUNCTIONS[call.function](application, *call.arguments)
    except Refusal as refusal:
        code, reason, is_urgent = refusal.code, str(refusal), refusal.is_urgent
    except Exception as error:
        code, reason = CKR.GENERAL_ERROR, f"a bug in litecurve: {error!r}"
    if keeps_log or is_urgent:
        with contextlib.suppress(OSError):
            print(
                f"litecurve: {call.function}: CKR_{code.name}{f': {reason}' if reason else ''}",
                file=sys.stderr,
            )
    return call.reply(code)
