"""What `litecurve power` prints and writes. The host finds `report` through an entry point."""

import json
from dataclasses import dataclass
from typing import Any

from litecurve.errors import DeviceError
from litecurve.link.simulation import Wishes
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.recorder import recording

from .archive import archive, tool_versions
from .request import request_for
from .trace import Trace, trace_scalar_mult
from .trace_plot import plot_trace

FORMAT = 1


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


def report(profile: str, wishes: Wishes) -> Report:
    try:
        with recording(profile) as recorder:
            asked = request_for(recorder.device, wishes)
            trace = trace_scalar_mult(
                recorder, profile, asked.curve, asked.k, asked.element, asked.method, asked.bits
            )
    except BuildError as error:
        raise DeviceError(f"cannot count the toggles: {str(error).splitlines()[0]}") from None
    return Report(asked.inputs(), trace)
