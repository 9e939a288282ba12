"""What one program has open: its sessions, its login, and its handles of objects."""

import itertools
import secrets
from dataclasses import dataclass, field

from litecurve.pkcs11 import mechanisms, objects
from litecurve.pkcs11.board import Board, StoredKey
from litecurve.pkcs11.objects import Object
from litecurve.pkcs11.operation import Operation
from litecurve.pkcs11.standard import CKA, CKR, Refusal

SLOT = 0  # the only one


@dataclass
class Session:
    is_writable: bool
    found: list[int] | None = None  # what a search has yet to hand out
    operations: dict[CKA, Operation] = field(default_factory=dict)  # by CKA.SIGN and CKA.VERIFY

    def require_writable(self) -> None:
        if not self.is_writable:
            raise Refusal(CKR.SESSION_READ_ONLY)


class Application:
    def __init__(self) -> None:
        self.board = Board()
        self.sessions: dict[int, Session] = {}
        self.objects: dict[int, Object] = {}
        self.gave_passphrase = False
        # A random start, so that the handles of an earlier helper, or of a parent's, mean nothing here.
        self._handles = itertools.count(1 + secrets.randbits(30))
        self._pairs: dict[StoredKey, tuple[int, int]] = {}

    @property
    def is_logged_in(self) -> bool:
        """The program may log in again once it has found the store locked."""
        return self.gave_passphrase and not self.board.was_locked

    def require_passphrase(self) -> None:
        """Whether the store is still unlocked is for the board to say."""
        if not self.gave_passphrase:
            raise Refusal(CKR.USER_NOT_LOGGED_IN)

    def log_out(self) -> None:
        """Only this program. Others have logins of their own."""
        self.board.log_out()
        self.gave_passphrase = False
        self.objects = {
            handle: each for handle, each in self.objects.items() if each.key or not each.has(CKA.PRIVATE)
        }

    def open_session(self, is_writable: bool) -> int:
        handle = next(self._handles)
        self.sessions[handle] = Session(is_writable)
        return handle

    def session(self, handle: int) -> Session:
        if handle not in self.sessions:
            raise Refusal(CKR.SESSION_HANDLE_INVALID)
        return self.sessions[handle]

    def close_session(self, session: int) -> None:
        self.session(session)
        del self.sessions[session]
        self.objects = {handle: each for handle, each in self.objects.items() if each.session != session}
        if not self.sessions:
            self.log_out()

    def is_visible(self, handle: int) -> bool:
        return handle in self.objects and (self.gave_passphrase or not self.objects[handle].has(CKA.PRIVATE))

    def object(self, handle: int) -> Object:
        if not self.is_visible(handle):
            raise Refusal(CKR.OBJECT_HANDLE_INVALID)
        return self.objects[handle]

    def key_for(self, use: CKA, handle: int) -> StoredKey:
        """The key behind an object that has the attribute `use`."""
        if handle not in self.objects:
            raise Refusal(CKR.KEY_HANDLE_INVALID)
        found = self.objects[handle]
        if found.has(CKA.PRIVATE):
            self.require_passphrase()
        if found.key is None or (use is CKA.DERIVE and not found.has(CKA.PRIVATE)):
            raise Refusal(CKR.KEY_TYPE_INCONSISTENT)
        if not found.has(use):
            raise Refusal(CKR.KEY_FUNCTION_NOT_PERMITTED)
        return found.key

    def add(self, new: Object) -> int:
        handle = next(self._handles)
        self.objects[handle] = new
        return handle

    def add_pair(self, key: StoredKey) -> tuple[int, int]:
        """The handles of the public key and the private key. A key always gets the same ones."""
        if key not in self._pairs:
            self._pairs[key] = (next(self._handles), next(self._handles))
        self.objects.update(zip(self._pairs[key], objects.pair(key), strict=True))
        return self._pairs[key]

    def read_keys(self) -> None:
        """Other programs may have made or erased some."""
        keys = self.board.list_keys()
        self.objects = {handle: each for handle, each in self.objects.items() if each.key is None}
        for key in keys:
            if key.curve in mechanisms.KEY_TYPES:
                self.add_pair(key)
