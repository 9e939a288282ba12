"""What `litecurve power` prints and writes. The host finds `report` through an entry point."""

import json
from dataclasses import dataclass
from typing import Any

from litecurve import Curve, Device, DeviceError, UnsupportedError, load_curve, operations
from litecurve.link.simulation import ScalarMultOptions
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.recorder import recording

from .archive import archive, tool_versions
from .trace import Trace, trace
from .trace_plot import plot_trace

FORMAT = 1
_PREFERRED_CURVES = ("P-256", "B-163", "g2-b83")


@dataclass(frozen=True)
class Report:
    inputs: dict[str, Any]
    trace: Trace

    def summary(self) -> dict[str, Any]:
        return {"format": FORMAT, **self.inputs, "tools": tool_versions(), **self.trace.totals()}

    def archive(self) -> bytes:
        return archive(
            {"format": FORMAT, **self.inputs, "tools": json.dumps(tool_versions()), **vars(self.trace)}
        )

    def plot(self, form: str) -> bytes:
        title = "{curve} by {method} on {profile}, {bits}-bit scalar".format(**self.inputs)
        return plot_trace(self.trace, title, self.inputs["bits"], form)


def report(profile: str, options: ScalarMultOptions) -> Report:
    try:
        with recording(profile) as recorder:
            product, inputs = run_scalar_mult(recorder.device, options)
            return Report(inputs, trace(profile, recorder.take(), product.cycles))
    except BuildError as error:
        raise DeviceError(f"cannot count the toggles: {str(error).splitlines()[0]}") from None


def run_scalar_mult(
    device: Device, options: ScalarMultOptions
) -> tuple[operations.Multiplication, dict[str, Any]]:
    """The multiplication that `power` and `trace` look at, and its inputs as their JSON has them."""
    curve = options.curve or _default_curve(device)
    product = operations.multiply(device, curve, options.scalar, options.method, options.bits, options.seed)
    return product, {
        "profile": device.capabilities.profile,
        "curve": curve.name,
        "method": product.method,
        "bits": product.bits,
        "seed": options.seed,
        "scalar": f"{product.k:x}",
        "element": curve.family.pack_element(curve, product.element).hex(),
    }


def _default_curve(device: Device) -> Curve:
    names = device.info().curves
    if not names:
        raise UnsupportedError("no named curve fits this profile; give a curve file")
    preferred = [name for name in _PREFERRED_CURVES if name in names]
    return load_curve(preferred[0]) if preferred else max(map(load_curve, names), key=lambda c: c.field_bits)
