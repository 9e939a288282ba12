"""The one scalar multiplication that `power` and `trace` look at, with what the user left open filled in."""

from dataclasses import dataclass
from typing import Any

from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Element
from litecurve.device import workload
from litecurve.device.device import Device
from litecurve.errors import UnsupportedError
from litecurve.link import wire
from litecurve.link.simulation import Wishes

_PREFERRED_CURVES = ("P-256", "B-163", "g2-b83")


@dataclass(frozen=True)
class Request:
    profile: str
    curve: Curve
    method: str
    bits: int
    seed: int
    k: int
    element: Element

    def inputs(self) -> dict[str, Any]:
        return {
            "profile": self.profile,
            "curve": self.curve.name,
            "method": self.method,
            "bits": self.bits,
            "seed": self.seed,
            "scalar": f"{self.k:x}",
            "element": wire.pack_element(self.curve, self.element).hex(),
        }


def request_for(device: Device, wishes: Wishes) -> Request:
    curve, k = wishes.curve or _default_curve(device), wishes.scalar
    method = workload.methods_for(device, curve)[0] if wishes.method is None else wishes.method
    if k is None:
        (k,) = workload.scalars(curve, wishes.bits, wishes.seed, 1)
    bits = wishes.bits or max(curve.family.scalar_bits(curve), k.bit_length())
    element = workload.base_element(curve, wishes.seed)
    return Request(device.info().profile, curve, method, bits, wishes.seed, k, element)


def _default_curve(device: Device) -> Curve:
    there = device.info().curves
    if not there:
        raise UnsupportedError("no named curve fits this profile; give a curve file")
    preferred = [name for name in _PREFERRED_CURVES if name in there]
    return load_curve(preferred[0]) if preferred else max(map(load_curve, there), key=lambda c: c.field_bits)
