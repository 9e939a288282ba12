"""The values that a device's methods return."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.device.usage import Usage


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
    signing_curves: tuple[str, ...] = ()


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
