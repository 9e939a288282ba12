"""One known answer, and the checks from which the readers build it. None of them takes a key slot."""

import enum
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.curves.encoding import encode_public
from litecurve.device.device import Device
from litecurve.errors import InvalidKeyError, InvalidSignatureError, UnsupportedError


class Outcome(enum.StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


class Check(Protocol):
    def fault(self, device: Device, curve: Curve) -> str | None:
        """What the device got wrong, if anything."""


@dataclass(frozen=True)
class Vector:
    """`place` finds it in its file. `curve` is None for one that LiteCurve does not know."""

    place: str
    curve_name: str
    curve: Curve | None
    checks: Sequence[Check]

    def run(self, device: Device) -> tuple[Outcome, str]:
        """The outcome and its reason. A fault of the link or of the whole device is raised instead."""
        if self.curve is None:
            return Outcome.SKIPPED, "unknown curve"
        try:
            for check in self.checks:
                if fault := check.fault(device, self.curve):
                    return Outcome.FAILED, fault
        except UnsupportedError as error:
            return Outcome.SKIPPED, str(error)
        except InvalidKeyError as error:
            return Outcome.FAILED, f"refused ({error})"
        return Outcome.PASSED, ""


def from_sections(
    document: dict[str, Any], curve: Curve, readers: Mapping[str, Callable[[Any, Curve], list[Check]]]
) -> list[Vector]:
    """A vector for each entry of a JSON file's lists. Raises ValueError for a damaged one."""
    vectors = []
    for section, checks_of in readers.items():
        entries = document.get(section, [])
        if not isinstance(entries, list):
            raise ValueError(f"{section} is not a list")
        for index, entry in enumerate(entries):
            place = f"{section}[{index}]"
            try:
                vectors.append(Vector(place, curve.name, curve, checks_of(entry, curve)))
            except (KeyError, TypeError, ValueError, InvalidKeyError):
                raise ValueError(f"{place} is malformed") from None
    return vectors


@dataclass(frozen=True)
class Multiple:
    """[k]base is `expected`, which the file calls `name`."""

    name: str
    k: int
    base: Element
    expected: Element

    def fault(self, device: Device, curve: Curve) -> str | None:
        bits = max(curve.family.scalar_bits(curve), self.k.bit_length())
        result = device.scalar_mult(curve, self.k, self.base, bits=bits)
        return None if result.value == self.expected else f"{self.name} differs"


@dataclass(frozen=True)
class Agreement:
    """The secret between `private` and `peer` is `expected`, which the file calls `name`."""

    name: str
    private: int | bytes
    peer: Element
    expected: bytes
    cofactor: bool = False

    def fault(self, device: Device, curve: Curve) -> str | None:
        secret = device.exchange_once(curve, self.private, encode_public(curve, self.peer), self.cofactor)
        return None if secret == self.expected else f"{self.name} differs: the device has {secret.hex()}"


@dataclass(frozen=True)
class BadPeer:
    """Key agreement refuses `peer`."""

    peer: Element

    def fault(self, device: Device, curve: Curve) -> str | None:
        try:
            public = encode_public(curve, self.peer)
        except InvalidKeyError:
            # A coordinate too long to encode counts as refused, but only on a curve that the device has.
            return BadElement(self.peer).fault(device, curve)
        return _unless_refused(lambda: device.exchange_once(curve, 1, public))


@dataclass(frozen=True)
class BadElement:
    """Scalar multiplication refuses `element`."""

    element: Element

    def fault(self, device: Device, curve: Curve) -> str | None:
        return _unless_refused(lambda: device.scalar_mult(curve, 1, self.element))


@dataclass(frozen=True)
class Verdict:
    """Verification accepts the signature exactly if `is_valid`."""

    public: bytes
    signature: bytes
    message: bytes
    hash_name: str | None
    is_valid: bool

    def fault(self, device: Device, curve: Curve) -> str | None:
        try:
            device.verify(curve, self.public, self.signature, self.message, hash=self.hash_name)
        except (InvalidKeyError, InvalidSignatureError) as error:
            return f"refused ({error})" if self.is_valid else None
        return None if self.is_valid else "the device accepted an invalid signature"


def _unless_refused(request: Callable[[], object]) -> str | None:
    try:
        request()
    except InvalidKeyError:
        return None
    return "the device accepted an invalid element"
