"""What a `Device`, its keys and its store all send their requests through."""

import contextlib
import secrets
import threading
import weakref
from collections.abc import Callable
from typing import NamedTuple

from litecurve.device import logins
from litecurve.device.capabilities import Capabilities
from litecurve.device.logins import Login
from litecurve.device.records import State, StatusError, StoreError
from litecurve.errors import (
    DeviceError,
    InvalidCurveError,
    InvalidKeyError,
    InvalidSignatureError,
    LinkError,
    LiteCurveError,
    UnsupportedError,
)
from litecurve.link.link import Link, Reply, Timing
from litecurve.link.messages import request_with_challenge, request_with_message
from litecurve.link.protocol import (
    ENTROPY_BYTES,
    FIRST_STORE_STATUS,
    FIRST_STORED,
    KEPT_CURVE,
    Command,
    Needs,
    Status,
)

_ERRORS: dict[Status, type[LiteCurveError]] = {
    Status.BAD_CURVE: InvalidCurveError,
    Status.NO_ORDER: InvalidCurveError,
    Status.UNSUPPORTED: UnsupportedError,
    Status.BAD_COMMAND: UnsupportedError,
    Status.BAD_SCALAR: InvalidKeyError,
    Status.BAD_ENCODING: InvalidKeyError,
    Status.OUT_OF_RANGE: InvalidKeyError,
    Status.NOT_ON_CURVE: InvalidKeyError,
    Status.NOT_IN_SUBGROUP: InvalidKeyError,
    Status.IDENTITY: InvalidKeyError,
    Status.BAD_SIGNATURE: InvalidSignatureError,
}
_FLASH_FAILURES = (Status.NO_FLASH, Status.FLASH_PROTECTED, Status.FLASH_FAILED)


class CutShortError(LinkError, DeviceError):
    """A write failed, and yet it has taken effect or may have. The message says which, and how to tell."""


class SlotError(StatusError):
    """No slot is free, or a key is no longer in its slot."""


class Change(NamedTuple):
    """What a write is to do, such as "the passphrase" and "changed", and how to find out whether it has."""

    subject: str
    verb: str
    how_to_tell: str
    has_happened: Callable[[], bool]


class Connection:
    """Gives a request its login and a refusal its error. It is internal, for the command line and PKCS#11 too."""

    def __init__(self, link: Link, login: Login, known: Capabilities | None = None) -> None:
        """With the capabilities `known` from an earlier connection, it resumes that one, without HELLO."""
        self.link = link
        self._logins = [login]  # in a list, which the goodbye can hold without keeping this object alive
        self._thread = threading.local()
        # By description, the id of the verification that brought each.
        self._kept_curves: dict[bytes, bytes] = {}
        self.close: Callable[[], object] = lambda: None
        self._goodbye = contextlib.ExitStack()
        self.capabilities = known or Capabilities(self._say_hello())

    def own(self, resources: contextlib.ExitStack) -> None:
        """`close` says goodbye and then releases these. So does the end of the program, or of the last key."""
        resources.enter_context(self._goodbye).callback(_say_goodbye, self.link, self._logins)
        self.close = weakref.finalize(self, resources.close)

    def skip_goodbye(self) -> None:
        """For a caller that keeps its own login, and knows that the last reply holds no secret."""
        self._goodbye.pop_all()

    @property
    def login(self) -> Login:
        return self._logins[0]

    @login.setter
    def login(self, login: Login) -> None:
        self._logins[0] = login

    @property
    def last_timing(self) -> Timing | None:
        return getattr(self._thread, "timing", None)

    def request(
        self,
        command: Command,
        body: bytes = b"",
        subject: str = "",
        *,
        message: bytes | None = None,
        request_id: bytes | None = None,
    ) -> bytes:
        """The reply's body. A refusal names the `subject`."""
        return _accepted(self._send(command, body, self._proof(command, body), message, request_id), subject)

    def challenge(
        self, command: Command, body: bytes, subject: str, digest: bytes, challenge: Callable[[bytes], bytes]
    ) -> bytes:
        """A signature in two requests. `challenge` makes the second from the device's commitment."""
        reply = request_with_challenge(
            self.link, command, body, digest, challenge, self._proof(command, body)
        )
        self._thread.timing = reply.timing
        return _accepted(reply, subject)

    def verify(self, description: bytes, body: bytes, subject: str, message: bytes) -> None:
        """The curve's description is most of the request, so it is sent only if the device does not have it."""
        with self.link.held():
            reply = None
            if name := self._kept_curves.get(description):
                reply = self._send(Command.VERIFY, bytes([KEPT_CURVE]) + name + body, b"", message, None)
            if reply is None or reply.status is Status.CURVE_NOT_KEPT:
                name = self._kept_curves[description] = self.link.next_id()
                reply = self._send(Command.VERIFY, description + body, b"", message, name)
        _accepted(reply, subject)

    def write(
        self, command: Command, body: bytes, subject: str, change: Change, request_id: bytes | None = None
    ) -> bytes | None:
        """A request that destroys or stores something. None means that it has happened, though no reply said so.

        A refusal proves nothing if the request was repeated: the device may have obeyed, restarted, and then
        refused the repeat. Ctrl-C passes on with a note on what has happened.
        """
        doubt = f"{change.subject} may have been {change.verb}: {change.how_to_tell}"
        with self.link.held():
            self.link.require_open()
            proof = self._proof(command, body)
            try:
                reply = self._send(command, body, proof, None, request_id)
                if reply.status is Status.OK:
                    return reply.body
                is_certain = not reply.was_repeated and reply.status not in _FLASH_FAILURES
                has_happened = False if is_certain else self._find_out(change)
            except LinkError as error:
                raise CutShortError(f"{error}; {doubt}") from None
            except KeyboardInterrupt as interruption:
                outcome = doubt
                with contextlib.suppress(LinkError, KeyboardInterrupt):
                    if (has_happened := self._find_out(change)) is not None:
                        outcome = f"{change.subject} was {'' if has_happened else 'not '}{change.verb}"
                interruption.add_note(outcome)
                raise
        refusal = _refusal(reply.status, subject)
        if has_happened is None:
            raise CutShortError(f"the write was cut short; {doubt}")
        if not has_happened:
            raise refusal
        if reply.status in _FLASH_FAILURES:
            raise CutShortError(f"{change.subject} was {change.verb}, but then {reply.status.meaning}")
        return None

    def store_state(self) -> State:
        if self.login.token is None:
            state = self._look_login_up()
            if not self.login.token:
                return state
        return State.parse(self.request(Command.STORE_STATE, self.token()))

    def token(self) -> bytes:
        """Empty without a login."""
        if self.login.token is None:
            self._look_login_up()
        return self.login.token or b""

    def log_in(self, login: Login) -> None:
        """It takes the place of the last, which ends if it was this connection's own."""
        last, self.login = self.login, login
        if last.token and last.keeper == "connection":
            self.request(Command.GOODBYE, last.token)

    def _look_login_up(self) -> State:
        """The user's is saved under the store's serial number."""
        state = State.parse(self.request(Command.STORE_STATE))
        if state.exists:
            self.login = Login(logins.saved_token(state.serial), "user")
        return state

    def _say_hello(self) -> bytes:
        return self.request(Command.HELLO, secrets.token_bytes(ENTROPY_BYTES))

    def _proof(self, command: Command, body: bytes) -> bytes:
        names_stored = Needs.LOGIN_IF_STORED in command.needs and body[0] >= FIRST_STORED
        return self.token() if names_stored or Needs.LOGIN in command.needs else b""

    def _send(
        self, command: Command, body: bytes, proof: bytes, message: bytes | None, request_id: bytes | None
    ) -> Reply:
        if message is None:
            reply = self.link.request(command, body + proof, request_id)
        else:
            reply = request_with_message(self.link, command, body, message, proof, request_id)
        self._thread.timing = reply.timing
        return reply

    def _find_out(self, change: Change) -> bool | None:
        """None if the device cannot tell."""
        try:
            self._say_hello()  # it may have restarted
            return change.has_happened()
        except DeviceError:
            return None


def _say_goodbye(link: Link, current: list[Login]) -> None:
    """Ends the connection's own login, and makes the device forget its last reply, which may hold a secret."""
    (login,) = current
    link.send_last(Command.GOODBYE, login.token or b"" if login.keeper == "connection" else b"")


def _accepted(reply: Reply, subject: str) -> bytes:
    """The reply's body, unless it is a refusal."""
    if reply.status is not Status.OK:
        raise _refusal(reply.status, subject)
    return reply.body


def _refusal(status: Status, subject: str) -> LiteCurveError:
    message = f"{subject}: {status.meaning}" if subject else status.meaning
    if status.code >= FIRST_STORE_STATUS:
        return StoreError(message, status)
    if status in (Status.SLOTS_FULL, Status.SLOT_EMPTY, Status.STALE_KEY):
        return SlotError(message, status)
    return _ERRORS.get(status, DeviceError)(message)
