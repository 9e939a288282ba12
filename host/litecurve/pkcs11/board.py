"""The board, as the module uses it: connected for one operation at a time, with errors as return values."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from litecurve import errors
from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.device import signatures
from litecurve.device.device import GAP_SECONDS, Device, device_name, open_device
from litecurve.device.key import Key, Usage
from litecurve.device.logins import NO_LOGIN, Login, new_passphrase_bytes
from litecurve.device.records import Entry, Record, StoreError
from litecurve.link import simulation
from litecurve.link.protocol import DEFAULT_BAUDRATE, Command, Status
from litecurve.pkcs11.standard import CKR, Refusal

WAIT_SECONDS = 30  # for the port; well within the shim's limit on a call
_RECENT_SECONDS = 1

_STORE_CODES = {
    Status.NO_STORE: CKR.USER_PIN_NOT_INITIALIZED,
    Status.STORE_LOCKED: CKR.USER_NOT_LOGGED_IN,
    Status.WRONG_PASSPHRASE: CKR.PIN_INCORRECT,
    Status.STORE_FULL: CKR.DEVICE_MEMORY,
    Status.FLASH_PROTECTED: CKR.TOKEN_WRITE_PROTECTED,
    Status.LABEL_TAKEN: CKR.ATTRIBUTE_VALUE_INVALID,
}


@dataclass(frozen=True)
class Token:
    profile: str
    firmware_version: str
    serial: str
    has_store: bool
    is_unlocked: bool
    curves: frozenset[Curve]
    signing_curves: frozenset[Curve]


@dataclass(frozen=True)
class StoredKey:
    entry: Entry
    record: Record
    curve: Curve
    public: bytes
    signs: bool
    derives: bool


@dataclass(frozen=True)
class _Codes:
    """The return values whose choice depends on the operation."""

    absent: CKR = CKR.DEVICE_REMOVED
    unsupported: CKR = CKR.MECHANISM_INVALID
    bad_input: CKR = CKR.DEVICE_ERROR
    no_such_key: CKR = CKR.KEY_HANDLE_INVALID

    def of(self, error: errors.LiteCurveError) -> CKR:
        match error:
            case errors.BusyError():
                return CKR.FUNCTION_FAILED
            case errors.LinkError():
                return self.absent
            case errors.UnsupportedError():
                return self.unsupported
            case errors.InvalidKeyError():
                return self.bad_input
            case errors.InvalidSignatureError():
                return CKR.SIGNATURE_INVALID
            case StoreError(status=Status.NO_SUCH_KEY):
                return self.no_such_key
            case StoreError(status=status) if status in _STORE_CODES:
                return _STORE_CODES[status]
        return CKR.DEVICE_ERROR


class Board:
    def __init__(self) -> None:
        self.was_locked = False  # when it last said
        self._left_at = 0.0
        self._token: Token | None = None  # if the last turn was a look at it
        self._login = NO_LOGIN

    def token(self) -> Token:
        with self._turn(_Codes(absent=CKR.TOKEN_NOT_PRESENT, unsupported=CKR.TOKEN_NOT_RECOGNIZED)) as device:
            state, can = device.store.state(), device.capabilities
        if not state.exists and state.status is not Status.NO_STORE:
            raise Refusal(CKR.TOKEN_NOT_RECOGNIZED, str(state.refusal()))
        self.was_locked = state.status is not Status.OK
        self._token = Token(
            can.profile,
            can.firmware_version,
            state.serial.hex(),
            has_store=state.exists,
            is_unlocked=not self.was_locked,
            curves=frozenset(filter(can.has, registry.NAMED_CURVES)),
            signing_curves=frozenset(filter(can.signs, registry.NAMED_CURVES)),
        )
        return self._token

    def recent_token(self) -> Token:
        """Clients ask a dozen questions in a row, and one look at the board answers them all."""
        is_recent = time.monotonic() < self._left_at + _RECENT_SECONDS
        return self._token if self._token and is_recent else self.token()

    def list_keys(self) -> list[StoredKey]:
        """A damaged record is left out, and hides no other."""
        with self._turn(_Codes()) as device:
            return [_describe(key) for key in device.store.keys().values() if isinstance(key, Key)]

    def unlock(self, passphrase: bytes) -> list[str]:
        """Returns the labels of damaged keys."""
        with self._turn(_Codes(bad_input=CKR.PIN_INCORRECT), unlocked=True) as device:
            return device.store.unlock(passphrase)

    def log_out(self) -> None:
        login, self._login = self._login, NO_LOGIN
        if login.token:
            with contextlib.suppress(Refusal), self._turn(_Codes()) as device:
                device.connection.request(Command.GOODBYE, login.token)

    def change_passphrase(self, old: bytes, new: bytes) -> None:
        with self._refusing(_Codes(bad_input=CKR.PIN_LEN_RANGE)):
            new_passphrase_bytes(new)
        with self._turn(_Codes(bad_input=CKR.PIN_INCORRECT)) as device:
            device.store.change(old, new)

    def generate(self, curve: Curve, label: bytes, usage: Usage, key_id: bytes) -> StoredKey:
        codes = _Codes(unsupported=CKR.CURVE_NOT_SUPPORTED, bad_input=CKR.ATTRIBUTE_VALUE_INVALID)
        with self._turn(codes, unlocked=True) as device:
            text = label.decode(errors="surrogateescape")  # the store refuses what is not UTF-8
            return _describe(device.add_key(curve, None, None, text, usage, key_id=key_id))

    def erase(self, key: StoredKey) -> None:
        with self._turn(_Codes(no_such_key=CKR.OBJECT_HANDLE_INVALID), unlocked=True) as device:
            _open(device, key).erase()

    def sign(self, key: StoredKey, data: bytes) -> bytes:
        """`data` is ECDSA's digest, or Ed25519's message. ECDSA's r and s are side by side."""
        with self._turn(_Codes(), unlocked=True) as device:
            signature = _open(device, key).sign(data, prehashed=key.curve.family.signs_digest)
        return signatures.to_device(key.curve, signature)

    def verify(self, key: StoredKey, data: bytes, signature: bytes) -> None:
        with self._turn(_Codes()) as device:
            signature = signatures.from_device(key.curve, signature)
            device.verify(key.curve, key.public, signature, data, prehashed=key.curve.family.signs_digest)

    def exchange(self, key: StoredKey, peer: bytes, cofactor: bool) -> bytes:
        with self._turn(_Codes(bad_input=CKR.MECHANISM_PARAM_INVALID), unlocked=True) as device:
            return _open(device, key).exchange(peer, cofactor)

    @contextlib.contextmanager
    def _turn(self, codes: _Codes, unlocked: bool = False) -> Iterator[Device]:
        """With `unlocked`, a block that ends well shows that the store is."""
        self._token = None
        time.sleep(max(0, self._left_at + GAP_SECONDS - time.monotonic()))
        try:
            with self._refusing(codes), _connect(self._login) as device:
                try:
                    yield device
                finally:
                    self._login = device.connection.login = replace(device.connection.login, keeper="caller")
        finally:
            self._left_at = time.monotonic()
        if unlocked:
            self.was_locked = False

    @contextlib.contextmanager
    def _refusing(self, codes: _Codes) -> Iterator[None]:
        try:
            yield
        except errors.LiteCurveError as error:
            code = codes.of(error)
            if code is CKR.USER_NOT_LOGGED_IN:
                self.was_locked = True
            raise Refusal(code, str(error)) from None


def _connect(login: Login) -> Device:
    name = device_name(None)
    if simulation.profile_of(name):
        raise errors.LinkError(f"`{name}` is a new simulator each time; name the port of a `litecurve sim`")
    return open_device(name, DEFAULT_BAUDRATE, False, WAIT_SECONDS, login)


def _describe(key: Key) -> StoredKey:
    record = key.record
    assert record is not None
    entry = Entry(key.handle, record.label)
    public = key.curve.family.plain_public(key.curve, record.public)
    return StoredKey(entry, record, key.curve, public, key.usage != "derive", key.usage != "sign")


def _open(device: Device, key: StoredKey) -> Key:
    """The board refuses its handle if the key was replaced, or if it is another board."""
    return device.store.key(key.entry, key.record)
