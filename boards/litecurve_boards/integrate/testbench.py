"""A plain Verilog test bench, made from what the real driver does on the simulated SoC."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from litecurve import operations
from litecurve.link import wire
from litecurve_gateware.profile import Profile
from litecurve_gateware.registers import Register, Status

from ..firmware.known_answers import exchanged_curves
from ..sim.recorder import recording
from ..sim.transfer import Transfer

_SCALAR = 0xB5  # short, as Icarus is slow
_SPARE_CLOCKS = 10_000  # for the wipe after reset
_CLOCKS_A_TRANSFER = 20


def testbench(profile: Profile, bus: str) -> str:
    """One multiplication in each kind of field, so that every unit works."""
    curves = {curve.family.is_binary: curve for curve in reversed(exchanged_curves(profile))}
    steps: list[str] = []
    clocks = _SPARE_CLOCKS
    with recording(profile.spelling) as recorder:
        for curve in curves.values():
            result = operations.multiply(recorder.device, curve, _SCALAR, bits=_SCALAR.bit_length())
            transfers = recorder.take()
            clocks += 2 * result.cycles + _CLOCKS_A_TRANSFER * len(transfers)
            steps += _statements(transfers)
            steps.append(
                f'$display("{curve.name}: [{_SCALAR}]G = {wire.pack_element(curve, result.value).hex()}");'
            )

    constants = [f"localparam {r.name} = 10'h{r.offset:03x};" for r in Register]
    constants.append(f"localparam CLOCK_LIMIT = {clocks};")
    master = Path(__file__).with_name(f"master_{bus.replace('-', '_')}.v").read_text()
    template = Path(__file__).with_suffix(".v").read_text().replace("    // MASTER\n", master)
    return template.replace("// CONSTANTS", "\n    ".join(constants)).replace(
        "// TRANSFERS", "\n        ".join(steps)
    )


def _statements(transfers: Iterable[Transfer]) -> Iterator[str]:
    """`run` waits for the interrupt, so the driver's polls of a busy core are left out."""
    for transfer in transfers:
        offset = 4 * transfer.address
        register = max((r for r in Register if r.offset <= offset), key=lambda r: r.offset)
        place = register.name + (f" + {offset - register.offset}" if offset > register.offset else "")
        if transfer.writes and register is Register.START:
            yield f"run({transfer.data});"
        elif transfer.writes:
            yield f"write({place}, 32'h{transfer.data:08x});"
        elif not (register is Register.STATUS and transfer.data & Status.BUSY):
            yield f"check({place}, 32'h{transfer.data:08x});"
