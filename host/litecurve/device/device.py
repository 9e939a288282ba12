"""A connection to a board or to the simulator."""

import contextlib
import os
import secrets
import threading
from collections.abc import Iterable
from typing import Any, Self

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Element
from litecurve.device import signatures, turns
from litecurve.device.arguments import PeerLike, PrivateLike, peer_bytes, private_and_public
from litecurve.device.capabilities import Capabilities
from litecurve.device.halves import check_halves
from litecurve.device.key import HANDLE_BYTES, Key
from litecurve.device.refusals import refusal
from litecurve.device.results import DeviceInfo, ScalarMultResult, SelfTestReport, Slot
from litecurve.device.store import Store
from litecurve.device.usage import Usage, limit_bits, usage_of
from litecurve.errors import DeviceError, InvalidCurveError, InvalidKeyError, LiteCurveError, UnsupportedError
from litecurve.link import ports, protocol, wire
from litecurve.link.link import Link, Timing
from litecurve.link.messages import request_with_message
from litecurve.link.opening import open_link
from litecurve.link.protocol import Command, Status

CurveLike = Curve | str | os.PathLike[str] | dict[str, Any]


def connect(
    device: str | os.PathLike[str] | None = None,
    baudrate: int = protocol.DEFAULT_BAUDRATE,
    *,
    keep_baudrate: bool = False,
) -> "Device":
    """Opens a serial port, a pyserial URL, `sim` or `sim:PROFILE`.

    With none named, it takes LITECURVE_DEVICE, else the one attached board. `baudrate` is the rate that the
    device starts at. Unless `keep_baudrate`, both ends then go up to the board's highest rate, if that works.
    If another program has the port, it waits a few seconds for its turn.
    """
    name = device_name(device)
    return turns.wait_for(lambda: _connect_now(name, baudrate, keep_baudrate))


def device_name(given: str | os.PathLike[str] | None) -> str:
    return os.fspath(given or os.environ.get("LITECURVE_DEVICE") or ports.only_board())


def _connect_now(name: str, baudrate: int, keep_baudrate: bool) -> "Device":
    with contextlib.ExitStack() as resources:
        connected = Device(resources.enter_context(open_link(name, baudrate, may_rise=not keep_baudrate)))
        connected._resources = resources.pop_all()
    return connected


def _refuse_both(slot: int | None, label: str | None) -> None:
    if slot is not None and label is not None:
        raise DeviceError("a key has either a slot or a label; give one of them")


class Device:
    """Made by `connect`. Threads may share one. Keys stay on the device when it is closed."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._resources = contextlib.ExitStack()
        self._thread = threading.local()
        self._can = Capabilities(self._request(Command.HELLO, secrets.token_bytes(protocol.ENTROPY_BYTES)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @property
    def store(self) -> Store:
        """The keys that last."""
        return Store(self._request, self._can)

    @property
    def baudrate(self) -> int:
        """The rate that the line has now."""
        return self._link.baudrate

    @property
    def last_timing(self) -> Timing | None:
        """The cycles of the calling thread's last request, with all parts of its message; None before its first."""
        return getattr(self._thread, "timing", None)

    def info(self) -> DeviceInfo:
        passed, *occupied = self._request(Command.STATE)
        return DeviceInfo(
            profile=self._can.profile,
            curves=tuple(curve.name for curve in registry.NAMED_CURVES if self._can.derives(curve)),
            methods=self._can.methods,
            variable_time_methods=self._can.variable_time_methods,
            clock_hz=self._can.clock_hz,
            slots=tuple(
                self._describe(slot) if used else Slot(slot, None) for slot, used in enumerate(occupied)
            ),
            selftest_passed=bool(passed),
            firmware_version=self._can.firmware_version,
            protocol_version=protocol.VERSION,
            signing_curves=tuple(curve.name for curve in registry.NAMED_CURVES if self._can.signs(curve)),
        )

    def selftest(self) -> SelfTestReport:
        """Runs the known-answer tests. After a failure the device refuses to compute until they pass."""
        outcomes = self._request(Command.SELFTEST)
        return SelfTestReport(dict(zip(self._can.tests, map(bool, outcomes), strict=True)))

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
        _refuse_both(slot, label)
        curve = self._supported(curve)
        curve.refuse_if_broken()
        if label is not None:
            return self.store._add(curve, None, label, usage, overwrite)
        return self._fill(Command.GENERATE, curve, b"", slot, overwrite, usage)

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
        """`private` is an int from 1 to n - 1; for X25519 and Ed25519, the 32 bytes of their RFCs.

        It may also be the content of a key file, or one of `cryptography`'s key objects.
        """
        _refuse_both(slot, label)
        curve = self._supported(curve)
        curve.refuse_if_broken()
        packed = self._private(curve, private)
        if label is not None:
            return self.store._add(curve, packed, label, usage, overwrite)
        return self._fill(Command.IMPORT, curve, packed, slot, overwrite, usage)

    def key(self, slot: int | str) -> Key:
        """The key in a slot or with a label, whichever program put it there."""
        if isinstance(slot, str):
            return self.store._key(self.store._find(slot))
        reply = self._request(Command.KEY, self._slot(slot), f"slot {slot}")
        try:
            # The device checks only a curve's form, and arithmetic on an unsound one may never end.
            curve = load_curve(wire.unpack_curve(reply[HANDLE_BYTES:]))
        except InvalidCurveError as error:
            raise InvalidCurveError(
                f"slot {slot} holds a key that cannot be used ({error}); erase it"
            ) from None
        return Key(self._request, self._can, reply[:HANDLE_BYTES], curve)

    def erase(self, slot: int | str) -> None:
        """Wipes a slot, whatever it holds; or the key with a label, even if it is damaged."""
        if isinstance(slot, str):
            self.store._erase(self.store._find(slot))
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
        self._can.require_deriving(curve)
        curve.refuse_if_broken()
        public = peer_bytes(curve, peer)
        keys = self._private(curve, private) + public
        body = bytes([bool(cofactor)]) + wire.pack_curve(curve, for_keys=True) + keys
        return self._request(Command.EXCHANGE_ONCE, body, curve.name)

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
        self._can.require_signing(curve)
        signed = signatures.device_message(curve, message, hash, prehashed)
        body = wire.pack_curve(curve, for_keys=True) + peer_bytes(curve, public_bytes, for_signatures=True)
        self._request(
            Command.VERIFY, body + signatures.to_device(curve, signature), curve.name, message=signed
        )

    def scalar_mult(
        self, curve: CurveLike, k: int, element: Element, method: str | None = None, bits: int | None = None
    ) -> ScalarMultResult:
        """[k]element, for any element on the curve and 0 <= k < 2**bits. `bits` is public; k is not."""
        curve = self._supported(curve)
        bits = curve.family.scalar_bits(curve) if bits is None else bits
        if not isinstance(bits, int) or bits < 0:
            raise InvalidKeyError(f"bits must be a whole number that is not negative, not {bits!r}")
        if bits > self._can.scalar_bits:
            raise UnsupportedError(
                f"the scalar has {bits} bits, and profile `{self._can.profile}` takes up to {self._can.scalar_bits}"
            )
        if not isinstance(k, int) or not 0 <= k < 1 << bits:
            raise InvalidKeyError(
                f"the scalar must be an int from 0 to 2**{bits} - 1; for a longer one, pass bits="
            )
        body = wire.pack_scalar_mult(curve, k, bits, element, self._can.method_number(curve, method))
        result = self._request(Command.SCALAR_MULT, body, curve.name)
        return ScalarMultResult(wire.unpack_element(curve, result), self._thread.timing.core_cycles)

    def _request(
        self,
        command: Command,
        body: bytes = b"",
        subject: str = "",
        request_id: bytes | None = None,
        *,
        message: bytes | None = None,
    ) -> bytes:
        if message is None:
            reply = self._link.request(command, body, request_id)
        else:
            reply = request_with_message(self._link, command, body, message)
        self._thread.timing = reply.timing
        if reply.status is not Status.OK:
            raise refusal(reply.status, subject)
        return reply.body

    def _supported(self, curve: CurveLike) -> Curve:
        loaded = load_curve(curve)
        self._can.require(loaded)
        return loaded

    def _private(self, curve: Curve, given: PrivateLike) -> bytes:
        private, public = private_and_public(curve, given)
        packed = curve.family.pack_private(curve, private)
        if public is not None:
            check_halves(curve, private, public, self.exchange_once)
        return packed

    def _slot(self, slot: int) -> bytes:
        if not isinstance(slot, int) or isinstance(slot, bool) or not 0 <= slot < self._can.slot_count:
            raise DeviceError(
                f"there is no slot {slot!r}; this device has slots 0 to {self._can.slot_count - 1}"
            )
        return bytes([slot])

    def _fill(
        self, command: Command, curve: Curve, private: bytes, slot: int | None, overwrite: bool, usage: Usage
    ) -> Key:
        where = bytes([protocol.ANY_SLOT]) if slot is None else self._slot(slot)
        options = protocol.OVERWRITE * bool(overwrite) | limit_bits(self._can, curve, usage)
        body = where + bytes([options]) + wire.pack_curve(curve, for_keys=True) + private
        subject = f"new {curve.name} key" + ("" if slot is None else f" in slot {slot}")
        key_id = self._link.next_id()
        try:
            return Key(self._request, self._can, self._request(command, body, subject, key_id), curve)
        except LiteCurveError:
            raise
        except BaseException:  # such as Ctrl-C: the device may have made a key that nobody was told of
            self._erase_by_id(key_id, range(self._can.slot_count) if slot is None else [slot])
            raise

    def _erase_by_id(self, key_id: bytes, slots: Iterable[int]) -> None:
        """A key's id is that of the request that made it, so no other key is touched."""
        with contextlib.suppress(LiteCurveError):  # the interruption says more
            for slot in slots:
                if self._link.request(Command.ERASE, bytes([slot]) + key_id).status is Status.OK:
                    return

    def _describe(self, slot: int) -> Slot:
        with self._link.held():
            reply = self._link.request(Command.KEY, bytes([slot]))  # another thread may have just erased it
            if reply.status is not Status.OK:
                return Slot(slot, None)
            handle = reply.body[:HANDLE_BYTES]
            curve = registry.identify(wire.unpack_curve(reply.body[HANDLE_BYTES:]))
            usage = usage_of(self._can, curve, lambda: self._link.request(Command.USAGE, handle).body)
        return Slot(slot, curve, usage)
