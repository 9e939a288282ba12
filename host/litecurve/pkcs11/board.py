"""The board, as the module uses it: connected for one turn at a time, with errors as return values.

Most turns resume the last connection, without RATE, HELLO or GOODBYE. A board that was restarted or swapped
refuses the login and the handles that such a turn sends. After any failure, nothing is remembered of it.
"""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from litecurve import errors
from litecurve.curves.curve import Curve
from litecurve.device import logins, signatures
from litecurve.device.capabilities import Capabilities
from litecurve.device.connection import CutShortError, SlotError
from litecurve.device.device import GAP_SECONDS, Device, device_name, open_device
from litecurve.device.key import Key, Usage
from litecurve.device.logins import NO_LOGIN, Login
from litecurve.device.records import Entry, Record, State, StoreError
from litecurve.link import simulation
from litecurve.link.protocol import (
    DEFAULT_BAUDRATE,
    FIRST_STORED,
    SALT_BYTES,
    TOKEN_BYTES,
    Command,
    Status,
)
from litecurve.pkcs11.files import Folder
from litecurve.pkcs11.standard import CKR, Refusal

WAIT_SECONDS = 30  # for the port; well within the shim's limit on a call
RECENT_SECONDS = 1.0
_LONG_MESSAGE_BYTES = 256  # beyond this, raising the baud rate saves more than it costs

_CODES = {
    Status.NO_STORE: CKR.USER_PIN_NOT_INITIALIZED,
    Status.STORE_LOCKED: CKR.USER_NOT_LOGGED_IN,
    Status.WRONG_PASSPHRASE: CKR.PIN_INCORRECT,
    Status.STORE_FULL: CKR.DEVICE_MEMORY,
    Status.SLOTS_FULL: CKR.DEVICE_MEMORY,
    Status.FLASH_PROTECTED: CKR.TOKEN_WRITE_PROTECTED,
    Status.LABEL_TAKEN: CKR.ATTRIBUTE_VALUE_INVALID,
}


@dataclass(frozen=True)
class Token:
    capabilities: Capabilities
    state: State

    @property
    def folder(self) -> Folder:
        return Folder(self.state.serial)


@dataclass(frozen=True)
class PublicKey:
    curve: Curve
    public: bytes


@dataclass(frozen=True)
class PrivateKey(PublicKey):
    """A stored key has a `record`. A session key has none, and is in a slot."""

    handle: bytes
    record: Record | None
    usage: Usage
    was_generated: bool


@dataclass(frozen=True)
class _Codes:
    """The return values whose choice depends on the operation."""

    unsupported: CKR = CKR.MECHANISM_INVALID
    bad_input: CKR = CKR.DEVICE_ERROR
    no_such_key: CKR = CKR.KEY_HANDLE_INVALID

    def of(self, error: errors.LiteCurveError) -> CKR:
        match error:
            case CutShortError():
                return CKR.DEVICE_ERROR
            case errors.BusyError():
                return CKR.FUNCTION_FAILED
            case errors.LinkError():
                return CKR.DEVICE_REMOVED
            case errors.UnsupportedError():
                return self.unsupported
            case errors.InvalidKeyError():
                return self.bad_input
            case errors.InvalidSignatureError():
                return CKR.SIGNATURE_INVALID
            case StoreError(status=status) | SlotError(status=status) if status in _CODES:
                return _CODES[status]
            case StoreError(status=Status.NO_SUCH_KEY) | SlotError():
                return self.no_such_key
        return CKR.DEVICE_ERROR


_USUAL = _Codes()
_OF_A_PIN = _Codes(bad_input=CKR.PIN_INCORRECT)
_OF_A_NEW_KEY = _Codes(unsupported=CKR.CURVE_NOT_SUPPORTED, bad_input=CKR.ATTRIBUTE_VALUE_INVALID)


class Board:
    def __init__(self) -> None:
        self.keys_are_vouched_for = False  # whether the stored keys were last read during a login
        self._login = NO_LOGIN
        self._capabilities: Capabilities | None = None
        self._token: Token | None = None
        self._keys: dict[Entry, PrivateKey | None] | None = None  # a key that cannot be used is None
        self._claims: dict[bytes, contextlib.ExitStack] = {}  # by the handles of the session keys
        self._owed: list[tuple[Command, bytes]] = []  # requests that end a login or a session key
        self._seen_at = self._left_at = 0.0

    @property
    def has_login(self) -> bool:
        """As far as is known: the board may have ended it since."""
        return bool(self._login.token)

    def confirm_login(self) -> bool:
        return self.has_login and self.token().state.is_logged_in

    def token(self) -> Token:
        """A login that still holds shows that the board is the same. Without one, HELLO has to tell."""
        had_login = self.has_login
        with self._turn(_Codes(unsupported=CKR.TOKEN_NOT_RECOGNIZED), greets=not had_login) as device:
            token = Token(device.capabilities, device.store.state())
            for handle in token.folder.abandoned():
                if handle[0] < FIRST_STORED:  # no file may erase a stored key
                    device.connection.link.request(Command.ERASE, handle)
        if had_login and not token.state.is_logged_in:
            self._login = NO_LOGIN
            return self.token()
        if not self._token or self._token.state.serial != token.state.serial:
            self._forget()
        if not token.state.exists and token.state.status is not Status.NO_STORE:
            self._forget()
            raise Refusal(CKR.TOKEN_NOT_RECOGNIZED, str(token.state.refusal()))
        self._token, self._seen_at = token, time.monotonic()
        return token

    def recent_token(self) -> Token:
        """Clients ask a dozen questions in a row, and one look at the board answers them all."""
        is_recent = time.monotonic() < self._seen_at + RECENT_SECONDS
        return self._token if self._token and is_recent else self.token()

    def stored_keys(self, vouched: bool = False) -> list[PrivateKey]:
        """The stored keys as they are now; if `vouched`, as read during a login. A damaged one hides no other."""
        rereads = vouched and self.has_login and not self.keys_are_vouched_for
        if self._keys is None or rereads or not self._has_same_keys():
            look = self.recent_token if self._keys is None and not rereads else self.token
            look()  # for whose keys they are, and whether the login holds
            with self._turn() as device:
                found = device.store.keys().items()
                self._keys = {entry: _stored(key) if isinstance(key, Key) else None for entry, key in found}
            self.keys_are_vouched_for = rereads and self.has_login
        self._seen_at = time.monotonic()
        return list(filter(None, self._keys.values()))

    def log_in(self, passphrase: bytes) -> list[str]:
        """Returns the labels of damaged keys."""
        with self._refusing(_OF_A_PIN):
            derive = functools.cache(
                functools.partial(logins.sealing_key, logins.passphrase_bytes(passphrase))
            )
        if self._token:
            try:
                return self._unlock(self._token.state, derive)
            except Refusal as refusal:  # the passphrase may have a new salt, or the board have restarted
                if refusal.code in (CKR.DEVICE_REMOVED, CKR.FUNCTION_FAILED):
                    raise
        return self._unlock(self.token().state, derive)

    def release(self, keys: list[PrivateKey], logs_out: bool) -> None:
        """Erases session keys. If the board cannot be reached, the next turn does that, and the logging out."""
        self._owed += [(Command.ERASE, key.handle) for key in keys]
        if logs_out and self._login.token:
            self._owed.append((Command.GOODBYE, self._login.token))
            self._login = NO_LOGIN
        if self._owed:
            with contextlib.suppress(Refusal), self._turn():
                pass

    def change_passphrase(self, old: bytes, new: bytes) -> None:
        with self._refusing(_Codes(bad_input=CKR.PIN_LEN_RANGE)):
            logins.new_passphrase_bytes(new)
        with self._turn(_OF_A_PIN, greets=True, is_secret=True) as device:
            try:
                device.store.change(old, new)
            finally:  # a change gives a new login, and so does finding out whether there was one
                if self._login.token and device.connection.token() != self._login.token:
                    self._owed.append((Command.GOODBYE, self._login.token))
                    self._login = device.connection.login = replace(device.connection.login, keeper="caller")
        self._forget()

    def store_key(
        self, curve: Curve, private: int | bytes | None, usage: Usage, label: bytes, key_id: bytes
    ) -> PrivateKey:
        """Without `private`, the board draws the key."""
        with self._turn(_OF_A_NEW_KEY, greets=True) as device:
            text = label.decode(errors="surrogateescape")  # the store refuses what is not UTF-8
            key = device.add_key(curve, private, None, text, usage, key_id=key_id)
        if self._keys is not None:
            self._keys[Entry(key.handle, key.label or "")] = _stored(key)
        return _stored(key)

    def add_session_key(self, curve: Curve, private: int | bytes | None, usage: Usage) -> PrivateKey:
        """It is tentative until it has been claimed, so that no kill leaves a key that nobody will erase."""
        with self._turn(_OF_A_NEW_KEY, greets=True) as device:
            if not (state := device.store.state()).is_logged_in:
                raise state.refusal()
            with device.tentative_keys():
                key = device.add_key(curve, private, None, None, usage)
                self._owed.append((Command.ERASE, key.handle))  # unless all goes well
                self._claims[key.handle] = Folder(state.serial).claim(key.handle)
                public, usage = curve.family.plain_public(curve, key.public_bytes()), key.usage
            self._owed.pop()
        return PrivateKey(curve, public, key.handle, None, usage, was_generated=private is None)

    def erase(self, key: PrivateKey) -> None:
        with self._turn(_Codes(no_such_key=CKR.OBJECT_HANDLE_INVALID)) as device:
            _open(device, key).erase()

    def sign(self, key: PrivateKey, data: bytes) -> bytes:
        """`data` is ECDSA's digest, or Ed25519's message. ECDSA's r and s are side by side."""
        with self._turn(rises=len(data) > _LONG_MESSAGE_BYTES) as device:
            signature = _open(device, key).sign(data, prehashed=key.curve.family.signs_digest)
        return signatures.to_device(key.curve, signature)

    def verify(self, key: PublicKey, data: bytes, signature: bytes) -> None:
        with self._turn(
            _Codes(bad_input=CKR.SIGNATURE_INVALID), rises=len(data) > _LONG_MESSAGE_BYTES
        ) as device:
            signature = signatures.from_device(key.curve, signature)
            device.verify(key.curve, key.public, signature, data, prehashed=key.curve.family.signs_digest)

    def exchange(self, key: PrivateKey, peer: bytes, cofactor: bool) -> bytes:
        with self._turn(_Codes(bad_input=CKR.MECHANISM_PARAM_INVALID), is_secret=True) as device:
            return _open(device, key).exchange(peer, cofactor)

    def random(self, size: int) -> bytes:
        with self._turn(greets=True, is_secret=True) as device:
            return b"".join(device.connection.request(Command.STORE_SALT) for _ in range(size // SALT_BYTES))

    def _has_same_keys(self) -> bool:
        """A handle names one record for good, and the handles take fewer requests than the records."""
        with self._turn() as device:
            entries = set(device.store.entries())
        return bool(entries) and entries == set(self._keys or ())  # an empty store may be another one

    def _unlock(self, state: State, derive: Callable[[bytes], bytes]) -> list[str]:
        with self._refusing(_OF_A_PIN):  # outside the turn, as it takes long
            sealing_key = derive(state.require_store().kdf_params)
        with self._turn(is_secret=True) as device:
            reply = device.connection.request(Command.STORE_UNLOCK, sealing_key)
            self._login, damaged = Login(reply[:TOKEN_BYTES]), reply[TOKEN_BYTES:]
            if damaged:
                self._keys = None
            entries = device.store.entries() if damaged else []
        self.keys_are_vouched_for, self._seen_at = False, time.monotonic()
        return [entry.label for entry in entries if entry.handle[0] in damaged]

    @contextlib.contextmanager
    def _turn(
        self, codes: _Codes = _USUAL, *, greets: bool = False, rises: bool = False, is_secret: bool = False
    ) -> Iterator[Device]:
        """If it `greets`, HELLO brings the board fresh entropy. A reply that `is_secret` gets a GOODBYE after it."""
        known = None if greets else self._capabilities
        time.sleep(max(0, self._left_at + GAP_SECONDS - time.monotonic()))
        try:
            with self._refusing(codes), _connect(self._login, known, rises) as device:
                self._capabilities = device.capabilities
                self._send_owed(device)
                yield device
                if not is_secret:
                    device.connection.skip_goodbye()
        finally:
            self._left_at = time.monotonic()

    def _send_owed(self, device: Device) -> None:
        """A refusal means that the key or the login is gone already."""
        while self._owed:
            command, body = self._owed[0]
            device.connection.link.request(command, body)
            del self._owed[0]
            if claim := self._claims.pop(body, None):
                claim.close()

    @contextlib.contextmanager
    def _refusing(self, codes: _Codes) -> Iterator[None]:
        try:
            yield
        except errors.LiteCurveError as error:
            self._capabilities = None
            self._forget()
            code = codes.of(error)
            if code in (CKR.USER_NOT_LOGGED_IN, CKR.USER_PIN_NOT_INITIALIZED):
                self._login = NO_LOGIN
            raise Refusal(code, str(error), is_urgent=isinstance(error, CutShortError)) from None

    def _forget(self) -> None:
        self._token = self._keys = None
        self.keys_are_vouched_for = False


def _connect(login: Login, known: Capabilities | None, rises: bool) -> Device:
    name = device_name(None)
    if simulation.profile_of(name):
        raise errors.LinkError(f"`{name}` is a new simulator each time; name the port of a `litecurve sim`")
    return open_device(name, DEFAULT_BAUDRATE, not rises, WAIT_SECONDS, login, known)


def _stored(key: Key) -> PrivateKey:
    assert key.record is not None
    public = key.curve.family.plain_public(key.curve, key.listed_public)
    return PrivateKey(key.curve, public, key.handle, key.record, key.usage, key.record.was_generated)


def _open(device: Device, key: PrivateKey) -> Key:
    """The board refuses its handle if the key was replaced, or if it is another board."""
    return Key(device.connection, key.handle, key.curve, key.record)
