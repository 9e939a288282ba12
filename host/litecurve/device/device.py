"""A connection to a board or to the simulator."""

import contextlib
import functools
import os
import random
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Element
from litecurve.curves.encoding import decode_public
from litecurve.device import signatures
from litecurve.device.capabilities import Capabilities
from litecurve.device.connection import Change, Connection
from litecurve.device.key import Key, PeerLike, Usage, peer_bytes, public_of, sign_by, usage_bits
from litecurve.device.logins import NO_LOGIN, USERS_LOGIN, Login
from litecurve.device.store import Store
from litecurve.errors import (
    BusyError,
    DeviceError,
    InvalidCurveError,
    InvalidKeyError,
    LiteCurveError,
    UnsupportedError,
)
from litecurve.link import ports, protocol, wire
from litecurve.link.link import Link, Timing
from litecurve.link.opening import open_link
from litecurve.link.protocol import HANDLE_BYTES, Command, Status

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes

    from litecurve.keyfiles import PrivateKey

CurveLike = Curve | str | os.PathLike[str] | dict[str, Any]
PrivateLike: TypeAlias = "int | bytes | str | PrivateKeyTypes | PrivateKey"

WAIT_SECONDS = 5.0  # for a port that another program has
_RETRY_SECONDS = 0.005
GAP_SECONDS = 2 * _RETRY_SECONDS  # a program that leaves the port free for this long lets a waiting one in


@dataclass(frozen=True)
class Slot:
    """`curve` is that of the slot's key, or None if it is empty. `usage` is the key's."""

    number: int
    curve: Curve | None
    usage: Usage = field(default=None, compare=False)


@dataclass(frozen=True)
class DeviceInfo:
    """`curves` names the curves on which the profile exchanges, and `signing_curves` those on which it signs.

    `variable_time_methods` are those of `methods` whose time shows the scalar. No stored key meets one.
    """

    profile: str
    curves: tuple[str, ...]
    methods: tuple[str, ...]
    variable_time_methods: tuple[str, ...]
    clock_hz: int
    slots: tuple[Slot, ...]
    selftest_passed: bool
    firmware_version: str
    protocol_version: int
    signing_curves: tuple[str, ...]


@dataclass(frozen=True)
class SelfTestReport:
    """`results` says for each test, by name, whether it passed."""

    results: Mapping[str, bool]

    @property
    def passed(self) -> bool:
        return all(self.results.values())


@dataclass(frozen=True)
class ScalarMultResult:
    """`cycles` comes from the core's own counter, and covers all of its work on the request."""

    value: Element
    cycles: int


def connect(
    device: str | os.PathLike[str] | None = None,
    baudrate: int = protocol.DEFAULT_BAUDRATE,
    *,
    keep_baudrate: bool = False,
) -> "Device":
    """Opens a serial port, a pyserial URL, `sim` or `sim:PROFILE`.

    With none named, it takes LITECURVE_DEVICE, else the one attached board. `baudrate` is the rate that the
    device starts at. Unless `keep_baudrate`, both ends then go up to the board's highest rate, if that works.
    If another program has the port, it waits a few seconds for its turn. It uses the login that
    `litecurve store unlock` has saved for this user, if there is one.
    """
    return open_device(device_name(device), baudrate, keep_baudrate, WAIT_SECONDS, USERS_LOGIN)


def device_name(given: str | os.PathLike[str] | None) -> str:
    return os.fspath(given or os.environ.get("LITECURVE_DEVICE") or ports.only_board())


def open_device(
    name: str,
    baudrate: int,
    keep_baudrate: bool,
    wait_seconds: float,
    login: Login,
    known: Capabilities | None = None,
) -> "Device":
    """Programs take turns at a device: one has its port, and the others keep trying to open it."""
    deadline, jitter = time.monotonic() + wait_seconds, random.SystemRandom()
    while True:
        try:
            with contextlib.ExitStack() as resources:
                link = resources.enter_context(open_link(name, baudrate, may_rise=not keep_baudrate))
                device = Device(link, login, known)
                device.connection.own(resources.pop_all())
            return device
        except BusyError:
            if time.monotonic() >= deadline:
                raise
        time.sleep(jitter.uniform(_RETRY_SECONDS / 2, _RETRY_SECONDS))  # so that none is always the last


class Device:
    """Made by `connect`. Threads may share one. Keys stay on the device when it is closed.

    What docs/api.md does not list is internal, for the command line and PKCS#11.
    """

    def __init__(self, link: Link, login: Login = NO_LOGIN, known: Capabilities | None = None) -> None:
        self.connection = Connection(link, login, known)
        self._request = self.connection.request

    @property
    def capabilities(self) -> Capabilities:
        return self.connection.capabilities

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    @property
    def store(self) -> Store:
        """The stored keys."""
        return Store(self.connection)

    @property
    def baudrate(self) -> int:
        """The rate that the line has now."""
        return self.connection.link.baudrate

    @property
    def last_timing(self) -> Timing | None:
        """The cycles of the calling thread's last request, with all parts of its message; None before its first."""
        return self.connection.last_timing

    def info(self) -> DeviceInfo:
        passed, *occupied = self._request(Command.STATE)
        return DeviceInfo(
            profile=self.capabilities.profile,
            curves=tuple(curve.name for curve in registry.NAMED_CURVES if self.capabilities.derives(curve)),
            methods=self.capabilities.methods,
            variable_time_methods=self.capabilities.variable_time_methods,
            clock_hz=self.capabilities.clock_hz,
            slots=tuple(
                self._describe(slot) if used else Slot(slot, None) for slot, used in enumerate(occupied)
            ),
            selftest_passed=bool(passed),
            firmware_version=self.capabilities.firmware_version,
            protocol_version=protocol.VERSION,
            signing_curves=tuple(
                curve.name for curve in registry.NAMED_CURVES if self.capabilities.signs(curve)
            ),
        )

    def selftest(self) -> SelfTestReport:
        """Runs the known-answer tests. After a failure the device refuses to compute until they pass."""
        outcomes = self._request(Command.SELFTEST)
        return SelfTestReport(dict(zip(self.capabilities.tests, map(bool, outcomes), strict=True)))

    def generate_key(
        self,
        curve: CurveLike,
        slot: int | None = None,
        *,
        overwrite: bool = False,
        usage: Usage = None,
        label: str | None = None,
    ) -> Key:
        """Draws a key on the device, in `slot` or else the first that is free. With a `label` it goes to the store.

        `usage` limits it to "sign" or to "derive". By default it does whatever its curve allows.
        """
        return self.add_key(curve, None, slot, label, usage, overwrite)

    def import_key(
        self,
        curve: CurveLike,
        private: PrivateLike,
        slot: int | None = None,
        *,
        overwrite: bool = False,
        usage: Usage = None,
        label: str | None = None,
    ) -> Key:
        """`private` is an int from 1 to n - 1; for X25519 and Ed25519, the 32 bytes of their RFCs; for qDSA, its seed.

        It may also be the content of a key file, or one of `cryptography`'s key objects.
        """
        if private is None:
            raise InvalidKeyError("the private key is None; for a new key, call generate_key")
        return self.add_key(curve, private, slot, label, usage, overwrite)

    def key(self, slot: int | str) -> Key:
        """The key in a slot or with a label, whichever program put it there."""
        if isinstance(slot, str):
            return self.store.key(self.store.find(slot))
        reply = self._request(Command.KEY, self._slot(slot), f"slot {slot}")
        try:
            # The device checks only a curve's form, and arithmetic on an unsound one may never end.
            curve = load_curve(wire.unpack_curve(reply[HANDLE_BYTES:]))
        except InvalidCurveError as error:
            raise InvalidCurveError(
                f"slot {slot} holds a key that cannot be used ({error}); erase it"
            ) from None
        return Key(self.connection, reply[:HANDLE_BYTES], curve)

    def erase(self, slot: int | str) -> None:
        """Wipes a slot, whatever it holds; or the key with a label, even if it is damaged."""
        if isinstance(slot, str):
            self.store.erase(self.store.find(slot))
        else:
            self._request(Command.ERASE_SLOT, self._slot(slot), f"slot {slot}")

    def erase_all(self) -> None:
        """Wipes every slot. The store's keys stay."""
        self._request(Command.ERASE_SLOT, bytes([protocol.ANY_SLOT]))

    def exchange_once(
        self, curve: CurveLike, private: PrivateLike, peer: PeerLike, cofactor: bool = False
    ) -> bytes:
        """Like `import_key` and `exchange`, in one request that takes no slot and leaves no key behind."""
        curve = load_curve(curve)
        self.capabilities.require_deriving(curve)
        public = peer_bytes(curve, peer)
        body = bytes([bool(cofactor)]) + self._brought(curve, private) + public
        return wire.unpack_secret(curve, self._request(Command.EXCHANGE_ONCE, body, curve.name))

    def verify(
        self,
        curve: CurveLike,
        public_bytes: PeerLike,
        signature: bytes,
        message: bytes,
        *,
        hash: str | None = None,
        prehashed: bool = False,
    ) -> None:
        """Raises InvalidSignatureError unless that public key's owner signed `message`. It takes no slot.

        The signature's form and the options are those of `Key.sign`.
        """
        curve = load_curve(curve)
        self.capabilities.require_signing(curve)
        signed = signatures.device_message(curve, message, hash, prehashed)
        public = public_of(curve, public_bytes, for_signatures=True)
        body = wire.pack_public(curve, public) + signatures.to_device(curve, signature)
        if curve.family.takes_challenge:
            signed = signatures.challenge(curve, public, signed, bytes(signature[: len(public)]))
        self.connection.verify(wire.pack_curve(curve, for_keys=True), body, curve.name, signed)

    def scalar_mult(
        self, curve: CurveLike, k: int, element: Element, method: str | None = None, bits: int | None = None
    ) -> ScalarMultResult:
        """[k]element, for any element on the curve and 0 <= k < 2**bits. `bits` is public; k is not."""
        curve = load_curve(curve)
        self.capabilities.require(curve)
        bits = curve.family.scalar_bits(curve) if bits is None else bits
        if not isinstance(bits, int) or bits < 0:
            raise InvalidKeyError(f"bits must be a whole number that is not negative, not {bits!r}")
        if bits > (most := self.capabilities.scalar_bits):
            raise UnsupportedError(
                f"the scalar has {bits} bits, and profile `{self.capabilities.profile}` takes up to {most}"
            )
        if not isinstance(k, int) or not 0 <= k < 1 << bits:
            raise InvalidKeyError(
                f"the scalar must be an int from 0 to 2**{bits} - 1; for a longer one, pass bits="
            )
        body = wire.pack_scalar_mult(curve, k, bits, element, self.capabilities.method_number(curve, method))
        result = self._request(Command.SCALAR_MULT, body, curve.name)
        assert self.last_timing is not None
        return ScalarMultResult(wire.unpack_element(curve, result), self.last_timing.core_cycles)

    def public_key_once(self, curve: Curve, private: PrivateLike) -> bytes:
        """Like `exchange_once`, this and the next take no slot."""
        self.capabilities.require(curve)
        public = self._request(Command.PUBLIC_ONCE, self._brought(curve, private), curve.name)
        return wire.unpack_public(curve, public)

    def sign_once(
        self,
        curve: Curve,
        private: PrivateLike,
        message: bytes,
        *,
        hash: str | None = None,
        prehashed: bool = False,
    ) -> bytes:
        self.capabilities.require_signing(curve)
        request = Command.SIGN_ONCE, self._brought(curve, private), curve.name
        public = functools.partial(self.public_key_once, curve, private)
        return sign_by(self.connection, *request, curve, public, message, hash, prehashed)

    def add_key(
        self,
        curve: CurveLike,
        private: "PrivateLike | None",
        slot: int | None,
        label: str | None,
        usage: Usage,
        overwrite: bool = False,
        key_id: bytes = b"",
    ) -> Key:
        """`generate_key` without a `private`, and else `import_key`. A stored key keeps its `key_id`."""
        if slot is not None and label is not None:
            raise DeviceError("a key has either a slot or a label; give one of them")
        curve = load_curve(curve)
        self.capabilities.require_keys(curve)
        packed = None if private is None else self._checked_private(curve, private)
        if label is not None:
            return self.store.add(curve, packed, label, usage, overwrite, key_id)
        return self._fill(curve, packed, slot, overwrite, usage)

    @contextlib.contextmanager
    def tentative_keys(self) -> Iterator[None]:
        """Unless the block ends well, the device erases the slots filled in it when the next program connects.

        That covers a program that is killed, or whose line is gone.
        """
        self._request(Command.TENTATIVE, b"\1")
        yield
        self._request(Command.TENTATIVE, b"\0")

    def read_noise(self) -> bytes:
        """NOISE_SAMPLES consecutive raw samples, oldest first, each a byte of 0 or 1."""
        packed = self._request(Command.NOISE)
        if 8 * len(packed) != protocol.NOISE_SAMPLES:
            raise DeviceError(f"the device sent {8 * len(packed)} samples, not {protocol.NOISE_SAMPLES}")
        return bytes(byte >> bit & 1 for byte in packed for bit in range(8))

    def _brought(self, curve: Curve, private: PrivateLike) -> bytes:
        """A key as a request brings it along."""
        self.capabilities.require_keys(curve)
        return wire.pack_curve(curve, for_keys=True) + self._checked_private(curve, private)

    def _checked_private(self, curve: Curve, given: PrivateLike) -> bytes:
        """If a public key came with it, the device checks the pair: the host's arithmetic must not see the key."""
        private, claimed = _private_and_public(curve, given)
        packed = curve.family.pack_private(curve, private)
        if claimed is None:
            return packed
        public = self._request(
            Command.PUBLIC_ONCE, wire.pack_curve(curve, for_keys=True) + packed, curve.name
        )
        with contextlib.suppress(InvalidKeyError):
            if decode_public(curve, claimed) == decode_public(curve, wire.unpack_public(curve, public)):
                return packed
        raise InvalidKeyError(
            f"the private key does not match the public key that came with it: {curve.family.mismatch(private)}"
        )

    def _slot(self, slot: int) -> bytes:
        if (
            not isinstance(slot, int)
            or isinstance(slot, bool)
            or not 0 <= slot < self.capabilities.slot_count
        ):
            raise DeviceError(
                f"there is no slot {slot!r}; this device has slots 0 to {self.capabilities.slot_count - 1}"
            )
        return bytes([slot])

    def _fill(
        self, curve: Curve, private: bytes | None, slot: int | None, overwrite: bool, usage: Usage
    ) -> Key:
        where = bytes([protocol.ANY_SLOT]) if slot is None else self._slot(slot)
        options = protocol.OVERWRITE * bool(overwrite) | usage_bits(self.capabilities, curve, usage)
        command = Command.GENERATE if private is None else Command.IMPORT
        body = where + bytes([options]) + wire.pack_curve(curve, for_keys=True) + (private or b"")
        subject = f"new {curve.name} key" + ("" if slot is None else f" in slot {slot}")
        link = self.connection.link
        request_id = link.next_id()  # a key's handle ends with that of the request that made it
        if overwrite and slot is not None:  # the new key must stay whatever happens, as the old one is gone
            change = Change(
                f"the key in slot {slot}",
                "replaced",
                "`litecurve pubkey --slot` shows which key is there",
                lambda: link.request(Command.KEY, where).body.startswith(where + request_id),
            )
            self.connection.write(command, body, subject, change, request_id)
            return Key(self.connection, where + request_id, curve)
        try:
            return Key(self.connection, self._request(command, body, subject, request_id=request_id), curve)
        except LiteCurveError:
            raise
        except BaseException:  # such as Ctrl-C: the device may have made a key that nobody was told of
            self._erase_by_id(request_id, range(self.capabilities.slot_count) if slot is None else [slot])
            raise

    def _erase_by_id(self, request_id: bytes, slots: Iterable[int]) -> None:
        with contextlib.suppress(LiteCurveError):  # the interruption says more
            for slot in slots:
                if (
                    self.connection.link.request(Command.ERASE, bytes([slot]) + request_id).status
                    is Status.OK
                ):
                    return

    def _describe(self, slot: int) -> Slot:
        link = self.connection.link
        with link.held():
            reply = link.request(Command.KEY, bytes([slot]))  # another thread may have just erased it
            if reply.status is not Status.OK:
                return Slot(slot, None)
            try:
                curve = registry.identify(wire.unpack_curve(reply.body[HANDLE_BYTES:]))
            except InvalidCurveError:  # `key` says why it cannot be used
                curve, _ = wire.unpack_device_form(reply.body[HANDLE_BYTES:])
            return Slot(slot, curve, Key(self.connection, reply.body[:HANDLE_BYTES], curve).usage)


def _private_and_public(curve: Curve, private: PrivateLike) -> tuple[int | bytes, bytes | None]:
    """The private key, and the public key that came with it, if any."""
    if isinstance(private, int):
        return private, None
    if isinstance(private, bytes | bytearray | memoryview):
        with contextlib.suppress(InvalidKeyError):
            curve.family.pack_private(curve, private)  # else these bytes are a file
            return bytes(private), None
    from litecurve import keyfiles  # slow to import

    key = private if isinstance(private, keyfiles.PrivateKey) else keyfiles.parse_private(private, curve)
    return key.private, key.public
