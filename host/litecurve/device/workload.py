"""The seeded inputs that measurements run on, and the check that what they measured was right."""

import random

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.device.device import Device, ScalarMultResult
from litecurve.errors import DeviceError


def scalars(curve: Curve, bits: int | None, seed: int, count: int) -> list[int]:
    """Uniform from 1 to 2**bits - 1, or without `bits` to n - 1 where that is known."""
    limit = curve.n if bits is None and curve.n else 1 << (bits or curve.family.scalar_bits(curve))
    rng = random.Random(seed)
    return [rng.randrange(1, limit) for _ in range(count)]


def base_element(curve: Curve, seed: int) -> Element:
    """The generator, or a random element of a curve that has none."""
    if curve.generator is not None:
        return curve.generator
    rng = random.Random(f"element {seed}")
    draws = (reference.random_element(curve, rng) for _ in range(100))  # a toy group may have no other
    return next((drawn for drawn in draws if drawn != reference.identity(curve)), reference.identity(curve))


def methods_for(device: Device, curve: Curve) -> tuple[str, ...]:
    """The default comes first. Raises UnsupportedError if the device lacks the curve."""
    return device.capabilities.methods_for(curve)


def signs_on(device: Device, curve: Curve) -> bool:
    """A curve that is only for signatures raises UnsupportedError if the device lacks them."""
    if not curve.family.derives:
        device.capabilities.require_signing(curve)
    return curve.generator is not None and device.capabilities.signs(curve)


def require_right(curve: Curve, method: str, result: ScalarMultResult, expected: Element) -> None:
    if result.value != expected:
        raise DeviceError(f"the result of `{method}` on {curve.name} is wrong; do not trust this device")
