"""What one program has open: its sessions, and its handles of objects."""

import contextlib
import itertools
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from litecurve.pkcs11 import mechanisms, objects, templates
from litecurve.pkcs11.board import Board, PublicKey
from litecurve.pkcs11.files import Attributes
from litecurve.pkcs11.objects import Object
from litecurve.pkcs11.operation import Operation
from litecurve.pkcs11.standard import CKA, CKO, CKR, Refusal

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
        # A random start, so that the handles of an earlier helper, or of a parent's, mean nothing here.
        self._handles = itertools.count(1 + secrets.randbits(30))

    def require_login(self) -> None:
        if not self.board.has_login:
            raise Refusal(CKR.USER_NOT_LOGGED_IN)

    def log_out(self) -> None:
        """Only this program. Its handles of private objects stay invalid, even after another login."""
        self._drop(lambda each: each.has(CKA.PRIVATE), logs_out=True)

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
        if self.sessions:
            self._drop(lambda each: each.session == session)
        else:
            self.close_all()

    def close_all(self) -> None:
        self.sessions.clear()
        self._drop(lambda each: each.session is not None or each.has(CKA.PRIVATE), logs_out=True)

    def is_visible(self, handle: int) -> bool:
        return handle in self.objects and (self.board.has_login or not self.objects[handle].has(CKA.PRIVATE))

    def object(self, handle: int) -> Object:
        if not self.is_visible(handle):
            raise Refusal(CKR.OBJECT_HANDLE_INVALID)
        return self.objects[handle]

    def key_for(self, use: CKA, handle: int) -> PublicKey:
        """The key behind an object that has the attribute `use`."""
        if handle not in self.objects:
            raise Refusal(CKR.KEY_HANDLE_INVALID)
        found = self.objects[handle]
        if found.has(CKA.PRIVATE):
            self.require_login()
        if found.key is None or (use is CKA.DERIVE and not found.is_a(CKO.PRIVATE_KEY)):
            raise Refusal(CKR.KEY_TYPE_INCONSISTENT)
        if not found.has(use):
            raise Refusal(CKR.KEY_FUNCTION_NOT_PERMITTED)
        return found.key

    def add(self, new: Object) -> int:
        handle = next(self._handles)
        self.objects[handle] = new
        return handle

    def change(self, handle: int, changes: Attributes) -> None:
        found = self.objects[handle]
        if found.file:
            # Another program may have changed what this one last read, so only the file can tell what is new.
            if found.stored_key and not found.file.read() and found.matches(list(changes.items())):
                return
            found.file.update(changes, must_exist=not found.stored_key)
        self.objects[handle] = found.changed(changes)

    def destroy(self, handle: int) -> None:
        found = self.objects[handle]
        if key := found.stored_key:
            folder = self.board.recent_token().folder
            self.board.erase(key)
            for file in folder.halves(key.handle):
                with contextlib.suppress(Refusal):  # without its key, it is never read
                    file.remove()
        elif found.file:
            found.file.remove()
        self._drop(lambda each: each is found)

    def read_keys(self, vouched: bool = False) -> None:
        """Other programs may have made, renamed or erased some."""
        keys = [key for key in self.board.stored_keys(vouched) if key.curve in mechanisms.KEY_TYPES]
        folder = self.board.recent_token().folder
        halves = (half for key in keys for half in objects.stored_pair(key, folder))
        self._renew(lambda each: bool(each.stored_key), halves)

    def read_files(self) -> None:
        """Those of the certificates and of the public keys that stand alone. A damaged one is left out."""
        found = []
        for file in self.board.recent_token().folder.objects():
            with contextlib.suppress(Refusal):
                found.append(replace(templates.host_object(list(file.read().items())), file=file))
        self._renew(lambda each: bool(each.file and not each.stored_key), found)

    def vouch_for(self, handle: int) -> None:
        """The board checks a record's seal only during a login, so one that was read before is read again."""
        if self.object(handle).stored_key and self.board.has_login and not self.board.keys_are_vouched_for:
            self.read_keys(vouched=True)

    def _renew(self, is_old: Callable[[Object], bool], new: Iterable[Object]) -> None:
        """An object that is still there keeps its handle."""
        handles = {each.file: handle for handle, each in self.objects.items() if is_old(each)}
        for handle in handles.values():
            del self.objects[handle]
        self.objects |= {handles.get(each.file) or next(self._handles): each for each in new}

    def _drop(self, ends: Callable[[Object], bool], logs_out: bool = False) -> None:
        ended = [self.objects.pop(handle) for handle, each in list(self.objects.items()) if ends(each)]
        keys = [each.session_key for each in ended if each.session_key]
        if keys or logs_out:
            self.board.release(keys, logs_out)
