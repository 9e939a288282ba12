"""The helper's loop. It ends when the program closes the socket, or itself ends."""

import contextlib
import socket
import sys

from litecurve.pkcs11 import messages
from litecurve.pkcs11.application import Application
from litecurve.pkcs11.functions import FUNCTIONS
from litecurve.pkcs11.standard import CKR, Refusal


def serve(keeps_log: bool) -> None:
    application = Application()
    with contextlib.suppress(EOFError, ConnectionError), socket.socket(fileno=0) as shim:
        shim.sendall(bytes([messages.VERSION]))
        calls = shim.makefile("rb")
        while True:
            shim.sendall(answer(application, messages.Call(calls), keeps_log))


def answer(application: Application, call: messages.Call, keeps_log: bool) -> bytes:
    try:
        code, reason = CKR.OK, FUNCTIONS[call.function](application, *call.arguments)
    except Refusal as refusal:
        code, reason = refusal.code, str(refusal)
    except Exception as error:
        code, reason = CKR.GENERAL_ERROR, f"a bug in litecurve: {error!r}"
    if keeps_log:
        with contextlib.suppress(OSError):
            print(
                f"litecurve: {call.function}: CKR_{code.name}{f': {reason}' if reason else ''}",
                file=sys.stderr,
            )
    return call.reply(code)
