"""The stored keys: sealed in the board's flash, under a passphrase."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device import logins, records
from litecurve.device.connection import Change, Connection
from litecurve.device.key import Key, Usage, erase_stored, read_record, usage_bits
from litecurve.device.logins import NO_LOGIN, Login, Passphrase
from litecurve.device.records import Entry, Record, State, StoreError
from litecurve.errors import InvalidCurveError, LiteCurveError, UnsupportedError
from litecurve.link import wire
from litecurve.link.protocol import (
    FIRST_STORED,
    HANDLE_BYTES,
    LABEL_BYTES,
    OVERWRITE,
    PART_BYTES,
    STORE_KEYS,
    TOKEN_BYTES,
    Command,
    Status,
)

_END = FIRST_STORED + STORE_KEYS
_LONGEST_ENTRY = HANDLE_BYTES + 1 + LABEL_BYTES


class Store:
    """`Device.store`. A key with a label lasts until it is erased, and whoever is logged in can use it.

    The methods from `state` on are internal, for the command line and PKCS#11.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._request = connection.request

    def create(self, passphrase: Passphrase) -> None:
        """Makes an empty store, and logs in until the connection closes. It never replaces one."""
        secret, state = logins.new_passphrase_bytes(passphrase), self.state()
        state.require_room()
        key, kdf_params = self._new_sealing(secret)
        change = Change(
            "the key store",
            "made",
            "`litecurve store list` shows whether it is there",
            lambda: self._opens(key),
        )
        try:
            token = self._connection.write(Command.STORE_CREATE, key + kdf_params, "", change)
        except StoreError as error:
            raise state.refusal(error.status) from None
        if token:
            self._connection.log_in(Login(token, "connection"))

    def unlock(self, passphrase: Passphrase) -> list[str]:
        """Logs in until the connection closes. It checks every record, and returns the labels of damaged ones.

        A wrong passphrase is refused even after a login, and changes nothing.
        """
        damaged = self._log_in(self._sealing_key(passphrase))
        return (
            sorted(entry.label for entry in self.entries() if entry.handle[0] in damaged) if damaged else []
        )

    def lock(self) -> None:
        """Ends every login, those of other programs too."""
        self._request(Command.STORE_LOCK)
        self._connection.login = NO_LOGIN

    def change(self, old: Passphrase, new: Passphrase) -> None:
        """Seals every key anew, and ends every login. If this connection had one, it gets another."""
        secret, state = logins.new_passphrase_bytes(new), self.state().require_store()
        old_key, (new_key, kdf_params) = self._sealing_key(old, state), self._new_sealing(secret)
        before = self._connection.login if state.is_logged_in else None

        def carry_on(token: bytes) -> None:
            if before is None:
                self._connection.log_in(NO_LOGIN)
                return
            self._connection.login = replace(before, token=token)
            if before.keeper == "user":
                logins.save_token(state.serial, token)

        def has_happened() -> bool:
            for key in (new_key, old_key):
                if self._opens(key):
                    carry_on(self._connection.token())
                    return key is new_key
            return False

        change = Change("the passphrase", "changed", "try both with `litecurve store unlock`", has_happened)
        body = old_key + new_key + kdf_params + (self._connection.token() if before else b"")
        if token := self._connection.write(Command.STORE_CHANGE, body, "", change):
            carry_on(token)

    def reset(self, passphrase: Passphrase | None = None, *, forgotten: bool = False) -> None:
        """Erases the store and all of its keys. That needs the passphrase or a login.

        With `forgotten` it needs neither, but works only in the first connection just after power-on.
        """
        state = self.state()
        if state.status in (Status.NO_FLASH, Status.REGION_TAKEN):
            raise state.refusal()
        if forgotten or state.status is Status.NO_STORE:
            proof = b""
        elif passphrase is not None:
            proof = self._sealing_key(passphrase, state)
        elif state.require_store().is_logged_in:
            proof = self._connection.token()
        else:
            raise state.refusal(Status.RESET_REFUSED)

        def is_gone() -> bool:
            if (now := self.state()).status is not Status.NO_STORE:
                now.require_store()  # or it is only half erased
            return not now.exists

        change = Change("the key store", "erased", "`litecurve store list` shows what is left", is_gone)
        self._connection.write(Command.STORE_RESET, proof, "", change)
        self._connection.login = NO_LOGIN

    def labels(self) -> list[str]:
        """In order. It needs no login, and a device that has no store yet has none."""
        return sorted(entry.label for entry in self.entries())

    def state(self) -> State:
        return self._connection.store_state()

    def save_login(self) -> None:
        """Makes the connection's login the user's, in place of any other, so that it lasts until `lock`."""
        serial, token = self.state().serial, self._connection.token()
        last = logins.saved_token(serial)
        logins.save_token(serial, token)
        self._connection.login = Login(token, "user")
        if last:
            self._request(Command.GOODBYE, last)

    def entries(self) -> list[Entry]:
        entries, start = [], FIRST_STORED
        with _ignoring(Status.NO_STORE):
            while start < _END:
                page = self._request(Command.STORE_LIST, bytes([start]))
                is_last = len(page) + _LONGEST_ENTRY <= PART_BYTES
                while len(page) > HANDLE_BYTES:
                    entry, page = Entry.take(page)
                    entries.append(entry)
                start = _END if is_last else max(start, entries[-1].handle[0]) + 1
        return entries

    def keys(self) -> dict[Entry, Key | LiteCurveError]:
        """Every key, or why it cannot be used, in few requests."""
        summaries, start = {}, FIRST_STORED
        with _ignoring(Status.NO_STORE):
            while start < _END:
                reply = self._request(Command.STORE_SUMMARIES, bytes([start]))
                start, page = max(start + 1, int.from_bytes(reply[:1])), reply[1:]
                while len(page) > HANDLE_BYTES:
                    entry, page = Entry.take(page)
                    summaries[entry], page = records.take_counted(page)
        found: dict[Entry, Key | LiteCurveError] = {}
        for entry, summary in summaries.items():
            try:
                found[entry] = self.key(entry, Record.from_summary(entry.label, summary))
            except (StoreError, InvalidCurveError, UnsupportedError) as error:
                if isinstance(error, StoreError) and error.status is not Status.KEY_DAMAGED:
                    raise
                found[entry] = error
        return found

    def find(self, label: str) -> Entry:
        label, entries = records.checked_label(label), self.entries()
        if found := _labelled(entries, label):
            return found
        if label.isdecimal():
            slots = f"a slot is an int, and this device has slots 0 to {self._connection.capabilities.slot_count - 1}"
            raise StoreError(f"no key is labelled {label!r}; {slots}", Status.NO_SUCH_KEY)
        self.state().require_store()
        known = ", ".join(sorted(repr(entry.label) for entry in entries)) or "none"
        raise StoreError(f"no key is labelled {label!r}; the key store has {known}", Status.NO_SUCH_KEY)

    def key(self, entry: Entry, record: Record | None = None) -> Key:
        """With its `record`, this sends no request."""
        record = record or read_record(self._connection, entry)
        try:
            # While the store is locked nothing vouches for a record, and arithmetic on an unsound curve may not end.
            curve = load_curve(wire.unpack_curve(record.description))
        except (InvalidCurveError, IndexError, ValueError) as error:
            raise InvalidCurveError(
                f"the key labelled {entry.label!r} is on a curve that cannot be used ({error}); erase it"
            ) from None
        return Key(self._connection, entry.handle, curve, record)

    def erase(self, entry: Entry) -> None:
        erase_stored(self._connection, entry)

    def add(
        self, curve: Curve, private: bytes | None, label: str, usage: Usage, overwrite: bool, key_id: bytes
    ) -> Key:
        """Without `private`, the device draws the key. The caller has checked the curve and the key."""
        label, bits = records.checked_label(label), usage_bits(self._connection.capabilities, curve, usage)
        description = wire.pack_curve(curve, for_keys=True)
        body = records.pack_names(label, key_id) + bytes([bits | OVERWRITE * bool(overwrite)]) + description
        command = Command.STORE_GENERATE if private is None else Command.STORE_IMPORT
        with self._connection.link.held():
            old = _labelled(self.entries(), label)
            change = Change(
                f"the key labelled {label!r}",
                "replaced" if old and overwrite else "made",
                "`litecurve pubkey --label` shows which key has that label",
                lambda: _labelled(self.entries(), label) not in (old, None),
            )
            reply = self._connection.write(
                command, body + (private or b""), f"new {curve.name} key labelled {label!r}", change
            )
            if reply is None:
                return self.key(self.find(label))
        record = Record(label, key_id, bits, private is None, reply[HANDLE_BYTES:], description)
        return Key(self._connection, reply[:HANDLE_BYTES], curve, record)

    def _sealing_key(self, passphrase: Passphrase, state: State | None = None) -> bytes:
        secret = logins.passphrase_bytes(passphrase)
        return logins.sealing_key(secret, (state or self.state()).require_store().kdf_params)

    def _new_sealing(self, secret: bytes) -> tuple[bytes, bytes]:
        kdf_params = logins.new_kdf_params(self._request(Command.STORE_SALT))
        return logins.sealing_key(secret, kdf_params), kdf_params

    def _log_in(self, sealing_key: bytes) -> bytes:
        """Returns the slots of the damaged keys."""
        reply = self._request(Command.STORE_UNLOCK, sealing_key)
        self._connection.log_in(Login(reply[:TOKEN_BYTES], "connection"))
        return reply[TOKEN_BYTES:]

    def _opens(self, sealing_key: bytes) -> bool:
        """If so, it logs in. The device then also finishes a write that was cut short, so the answer is final."""
        with _ignoring(Status.WRONG_PASSPHRASE, Status.NO_STORE):
            self._log_in(sealing_key)
            return True
        return False


def _labelled(entries: list[Entry], label: str) -> Entry | None:
    return next((entry for entry in entries if entry.label == label), None)


@contextlib.contextmanager
def _ignoring(*statuses: Status) -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        if error.status not in statuses:
            raise
