"""Where the cycles of a key agreement go: in each program of the core, and in the firmware."""

import bisect
import random
import tempfile
from collections import Counter
from pathlib import Path

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import encode_public
from litecurve.link.link import Timing
from litecurve_boards.firmware import compiling
from litecurve_boards.sim.recorder import Recorder, recording
from litecurve_boards.sim.simulator import FIRMWARE_ELF, image_of
from litecurve_gateware.compiler.analysis import Analysis, analyse
from litecurve_gateware.compiler.programs import programs
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.isa import Parameter
from litecurve_gateware.profile import Profile
from litecurve_gateware.registers import Register

# These run before a request is complete or after its reply is ready, so total_cycles leaves them out.
_UNCOUNTED = (
    *("frame_", "crc32_", "send_escaped", "board_receive", "board_send", "board_drop_received"),
    *("board_wipe_stack", "random_refill", "next_word", "make_block", "chacha20_", "lc_sha512_", "compress"),
)
_FUNCTIONS_SHOWN = 12


def analyse_request(profile: Profile, recorder: Recorder) -> list[tuple[str, Analysis]]:
    """Each program that the driver has started since the last `take`, with the lengths that it gave."""
    parameters, runs = dict.fromkeys(Parameter, 0), []
    for transfer in recorder.take():
        index = transfer.address - Register.PARAMETER.offset // 4
        if transfer.writes and 0 <= index < len(Parameter):
            parameters[Parameter(index)] = transfer.data
        elif transfer.writes and transfer.address == Register.START.offset // 4:
            analysis = analyse(profile, compile_rom(profile), transfer.data, parameters)
            runs.append((programs(profile)[transfer.data].name, analysis))
    return runs


def report(profile: Profile, curve: Curve) -> str:
    rng = random.Random(0)
    with recording(profile.spelling) as recorder:
        key = recorder.device.import_key(curve, curve.family.random_key(curve, rng)[0])
        peer = encode_public(curve, reference.scalar_mult(curve, rng.getrandbits(32) | 1, curve.generator))
        recorder.take()
        recorder.take_samples()
        key.exchange(peer)
        timing, samples = recorder.device.last_timing, Counter(recorder.take_samples())
        runs = analyse_request(profile, recorder)
    assert timing is not None
    lines = [f"{curve.name} exchange on `{profile.name}`: {timing.core_cycles:,} core cycles, by the counter"]
    for name, analysis in runs:
        lines += _program_lines(name, analysis)
    return "\n".join([*lines, *_firmware_lines(profile, timing, samples)])


def _row(name: str, cycles: int, whole: int) -> str:
    return f"  {name:44}{cycles:>10,}{cycles / whole:>6.0%}"


def _program_lines(name: str, analysis: Analysis) -> list[str]:
    rows = {
        "multiplier's floor": analysis.floor,
        "critical path": analysis.critical_path,
        "busy: read port": analysis.read_port,
        **{f"busy: {unit}": cycles for unit, cycles in analysis.busy.items()},
        **{
            f"phase: {phase}": cycles
            for phase, cycles in analysis.by_phase.items()
            if analysis.by_phase.keys() != {name}
        },
    }
    shown = (_row(row, cycles, analysis.cycles) for row, cycles in rows.items() if cycles)
    return ["", f"{name}: {analysis.cycles:,} cycles, by the compiler", *shown]


def _firmware_lines(profile: Profile, timing: Timing, samples: Counter[int]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        names = compiling.functions(image_of(profile.spelling) / FIRMWARE_ELF, Path(folder))
    starts = list(names)
    spent: Counter[str] = Counter()
    for address, cycles in samples.items():
        name = names[starts[bisect.bisect_right(starts, address) - 1]]
        if not name.startswith(_UNCOUNTED):
            spent[name] += cycles
    added = timing.total_cycles - timing.core_cycles
    shown = (_row(name, cycles, added) for name, cycles in spent.most_common(_FUNCTIONS_SHOWN))
    return ["", f"firmware: {added:,} cycles more, by the counter; its costliest functions", *shown]
