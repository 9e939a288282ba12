"""The keys that last: sealed in the board's flash, under a passphrase."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device import records
from litecurve.device.capabilities import Capabilities
from litecurve.device.key import HANDLE_BYTES, Key, Request
from litecurve.device.lasting_key import LastingKey
from litecurve.device.passphrase import Passphrase, new_stretching, passphrase_bytes, stretch
from litecurve.device.refusals import StoreError, refusal
from litecurve.device.usage import LIMITS, Usage, limit_bits
from litecurve.errors import DeviceError, InvalidCurveError
from litecurve.link import protocol, wire
from litecurve.link.protocol import FIRST_STORED, ID_BYTES, STORE_BYTES, STORE_KEYS, Command, Status

_STATUSES = {status.code: status for status in Status}


@dataclass(frozen=True)
class State:
    """`status` is OK while the store is unlocked, and else the refusal that a use of a key would get."""

    status: Status
    offset: int  # in the flash
    serial: bytes  # drawn when the store was made; this and the next are empty if there is none
    stretching: bytes

    @property
    def exists(self) -> bool:
        return self.status in (Status.OK, Status.STORE_LOCKED)

    def require_room(self) -> None:
        if self.status is not Status.NO_STORE:
            raise self.refusal(Status.STORE_EXISTS if self.exists else None)

    def refusal(self, status: Status | None = None) -> Exception:
        status = status or self.status
        if status is not Status.REGION_TAKEN:
            return refusal(status)
        region = f"{self.offset:#x} to {self.offset + STORE_BYTES - 1:#x}"
        return StoreError(
            f"{status.meaning}; if nothing needs it, erase {region} with openFPGALoader", status
        )


@dataclass(frozen=True)
class Entry:
    """A key as the store lists it. Its record may be damaged."""

    handle: bytes
    label: str


class Store:
    """`Device.store`. A key with a label lasts until it is erased, and can be used while the store is unlocked."""

    def __init__(self, request: Request, can: Capabilities) -> None:
        self._request = request
        self._can = can

    def create(self, passphrase: Passphrase) -> None:
        """Makes an empty store, and leaves it unlocked. It never replaces one."""
        secret, state = passphrase_bytes(passphrase), self._state()
        state.require_room()
        try:
            self._request(Command.STORE_CREATE, self._new_sealing(secret))
        except StoreError as error:
            raise state.refusal(error.status) from None

    def unlock(self, passphrase: Passphrase) -> list[str]:
        """Checks every record, and returns the labels of those that are damaged.

        A wrong passphrase is refused even if the store is unlocked, and changes nothing.
        """
        damaged = self._request(Command.STORE_UNLOCK, self._sealing_key(passphrase))
        return (
            sorted(entry.label for entry in self._entries() if entry.handle[0] in damaged) if damaged else []
        )

    def lock(self) -> None:
        self._request(Command.STORE_LOCK)

    def change(self, old: Passphrase, new: Passphrase) -> None:
        """Seals every key anew. The store stays locked or unlocked, as it was."""
        secret = passphrase_bytes(new)
        self._request(Command.STORE_CHANGE, self._sealing_key(old) + self._new_sealing(secret))

    def reset(self) -> None:
        """Erases the store and all of its keys. It needs no passphrase."""
        if (state := self._state()).status is Status.REGION_TAKEN:
            raise state.refusal()
        self._request(Command.STORE_RESET)

    def labels(self) -> list[str]:
        """In order. It works while the store is locked, and a device that has no store yet has none."""
        return sorted(entry.label for entry in self._entries())

    def _state(self) -> State:
        reply = self._request(Command.STORE_STATE)
        if len(reply) < 5 or reply[0] not in _STATUSES:
            raise DeviceError(
                "the key store is in a state that this host does not know; upgrade the litecurve package"
            )
        return State(
            _STATUSES[reply[0]], int.from_bytes(reply[1:5]), reply[5:][:ID_BYTES], reply[5:][ID_BYTES:]
        )

    def _sealing_key(self, passphrase: Passphrase) -> bytes:
        secret, state = passphrase_bytes(passphrase), self._state()
        if not state.exists:
            raise state.refusal()
        return stretch(secret, state.stretching)

    def _new_sealing(self, secret: bytes) -> bytes:
        stretching = new_stretching(self._request(Command.STORE_SALT))
        return stretch(secret, stretching) + stretching

    def _entries(self) -> list[Entry]:
        entries: list[Entry] = []
        with _ignoring(Status.NO_STORE):
            start = FIRST_STORED
            while len(entries) < STORE_KEYS and (page := self._request(Command.STORE_LIST, bytes([start]))):
                while len(page) > HANDLE_BYTES:
                    handle, end = page[:HANDLE_BYTES], HANDLE_BYTES + 1 + page[HANDLE_BYTES]
                    entries.append(Entry(handle, records.listed_label(handle, page[HANDLE_BYTES + 1 : end])))
                    start, page = handle[0] + 1, page[end:]
        return entries

    def _find(self, label: str) -> Entry:
        label = records.checked_label(label)
        entries = self._entries()
        if found := next((entry for entry in entries if entry.label == label), None):
            return found
        if label.isdecimal():
            slots = f"a slot is an int, and this device has slots 0 to {self._can.slot_count - 1}"
            raise StoreError(f"no key is labelled {label!r}; {slots}", Status.NO_SUCH_KEY)
        if not (state := self._state()).exists:
            raise state.refusal()
        known = ", ".join(sorted(repr(entry.label) for entry in entries)) or "none"
        raise StoreError(f"no key is labelled {label!r}; the key store has {known}", Status.NO_SUCH_KEY)

    def _read(self, entry: Entry) -> records.Record:
        return records.read_record(functools.partial(self._about, entry))

    def _key(self, entry: Entry, record: records.Record | None = None) -> Key:
        record = record or self._read(entry)
        try:
            # While the store is locked nothing vouches for a record, and arithmetic on an unsound curve may not end.
            curve = load_curve(wire.unpack_curve(record.description))
        except (InvalidCurveError, IndexError, ValueError) as error:
            raise InvalidCurveError(
                f"the key labelled {entry.label!r} is on a curve that cannot be used ({error}); erase it"
            ) from None
        return LastingKey(self._request, self._can, entry.handle, curve, entry.label, record.limit)

    def _erase(self, entry: Entry) -> None:
        self._about(entry, Command.ERASE)

    def _add(
        self,
        curve: Curve,
        private: bytes | None,
        label: str,
        usage: Usage,
        overwrite: bool = False,
        alias: bytes = b"",
    ) -> Key:
        """Without `private`, the device draws the key."""
        label = records.checked_label(label)
        limit_bits(self._can, curve, usage)  # for its refusals
        # The limit is kept even where this profile leaves no choice, as the store may be opened under another.
        limit = LIMITS[usage] if usage else 0
        options = bytes([limit | protocol.OVERWRITE * bool(overwrite)])
        body = records.pack_names(label, alias) + options + wire.pack_curve(curve, for_keys=True)
        command = Command.STORE_GENERATE if private is None else Command.STORE_IMPORT
        reply = self._request(command, body + (private or b""), f"new {curve.name} key labelled {label!r}")
        return LastingKey(self._request, self._can, reply[:HANDLE_BYTES], curve, label, limit)

    def _about(self, entry: Entry, command: Command, body: bytes = b"") -> bytes:
        return self._request(command, entry.handle + body, f"key labelled {entry.label!r}")


@contextlib.contextmanager
def _ignoring(status: Status) -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        if error.status is not status:
            raise
