"""The SoC as Verilator runs it: the same RTL and firmware, with the UART, noise, flash and probes on ports."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from litex.build.generic_platform import GenericPlatform, Pins
from litex.gen import LiteXModule
from migen import ClockDomain, If, Instance, Mux, Signal

from litecurve.link.protocol import DEFAULT_BAUDRATE
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.logic import Expression
from litecurve_gateware.profile import Profile

from ..common.cache import cached
from ..common.tools import digest, run, step
from ..firmware import compiling
from ..soc.crossing import CORE_DOMAIN
from ..soc.elaboration import TOP, Design, elaborate
from ..soc.flash import FlashController, StorePlace
from ..soc.peripherals import Event
from ..soc.soc import LiteCurveSoC, quiet_litex
from ..soc.uart import Phy, Rates
from . import verilator
from .simulator import EXECUTABLE, FIRMWARE_ELF, STATE

FLASH_MODEL = [Path(__file__).with_name(name) for name in ("flash_chip.h", "flash_pins.h")]
_HARNESS = [*(Path(__file__).with_name(name) for name in ("harness.cpp", "line.h")), *FLASH_MODEL]
_PORTS = dict.fromkeys(
    ("tick", "reset", "idle", "noise", "noise_taken", "rx_valid", "rx_ready", "tx_valid"), 1
)
_PORTS |= {"rx_data": 8, "tx_data": 8}
_PORTS |= {"core_request": 1, "core_ack": 1, "core_we": 1, "core_adr": 30, "core_data": 32}
_PORTS |= {"core_busy": 1, "cpu_pc": 32}
_PORTS |= dict.fromkeys(("flash_cs_n", "flash_clk", "flash_mosi", "flash_miso"), 1)
# The CPU has no such port, so this reaches into it.
_PC_PROBE = "module pc_probe(output [31:0] pc); assign pc = VexRiscv.decode_to_execute_PC; endmodule\n"
_CPU_REGISTERS = {"CPU registers": {"VexRiscv.RegFilePlugin_regFile": (32, 32)}}  # public in its own source
_PUBLIC = f"{TOP}.vlt"
_OPTIONS = ("--savable", *verilator.OPTIMISED, "--top-module", TOP)


class _Platform(GenericPlatform):
    def __init__(self) -> None:
        super().__init__(
            "simulator", [(name, 0, Pins(width)) for name, width in _PORTS.items()], name="simulator"
        )
        self.sequencer_state: list[Signal] = []

    def build(self, soc: LiteCurveSoC, build_dir: str, build_name: str, **_: Any) -> Any:
        output = self.get_verilog(soc.get_fragment(), name=build_name)
        files = {
            f"{build_name}.v": output.main_source + _PC_PROBE,
            **output.data_files,
            **self._probed(soc, output.ns),
        }
        for name, text in files.items():
            Path(build_dir, name).write_text(text)
        return output.ns

    def _probed(self, soc: LiteCurveSoC, names: Any) -> dict[str, str]:
        """The files that tell Verilator and the host what the harness's probe can reach."""
        rams = soc.coprocessor.operand_rams
        state = {
            "CPU RAM": {names.get_name(soc.sram.mem): (soc.sram.mem.depth, soc.sram.mem.width)},
            "operand RAM": {names.get_name(ram): (ram.depth, ram.width) for ram in rams},
            "sequencer": {names.get_name(signal): (1, len(signal)) for signal in self.sequencer_state},
        }
        public = (
            f'public_flat_rw -module "{TOP}" -var "{name}"\n' for part in state.values() for name in part
        )
        return {_PUBLIC: "".join(["`verilator_config\n", *public]), STATE: json.dumps(state | _CPU_REGISTERS)}


class _Clocking(LiteXModule):
    """Each change of `tick` makes a whole pulse, so the harness evaluates the SoC only once a cycle.

    That is a cycle of the core. A slower CPU leaves out as many pulses as its clock has fewer.
    """

    def __init__(self, platform: _Platform, profile: Profile) -> None:
        self.cd_sys = ClockDomain("sys")
        tick, last_tick = platform.request("tick"), Signal(name="last_tick", reset_less=True)
        reset, self._cpu_steps = platform.request("reset"), None
        if profile.has_own_clock:
            self.cd_core = ClockDomain(CORE_DOMAIN)
            self.comb += self.cd_core.clk.eq(tick ^ last_tick), self.cd_core.rst.eq(reset)
            lead = Signal(max=profile.clock_mhz, name="lead", reset_less=True)
            self._cpu_steps = lead < profile.cpu_mhz
            lead_next = lead + Mux(self._cpu_steps, profile.clock_mhz, 0) - profile.cpu_mhz
            self.sync.core += last_tick.eq(tick), lead.eq(lead_next)
        else:
            self.sync += last_tick.eq(tick)
        self.comb += self.cd_sys.clk.eq(self.with_cpu(tick ^ last_tick)), self.cd_sys.rst.eq(reset)

    def with_cpu(self, event: Expression) -> Expression:
        """The event, but only in a cycle in which the CPU's clock has a pulse."""
        return event if self._cpu_steps is None else event & self._cpu_steps


class _BytePhy(Phy):
    def __init__(self, platform: _Platform, clocking: _Clocking) -> None:
        super().__init__(Rates(DEFAULT_BAUDRATE))
        self.comb += [
            self.source.valid.eq(platform.request("rx_valid")),
            self.source.data.eq(platform.request("rx_data")),
            platform.request("rx_ready").eq(clocking.with_cpu(self.source.ready)),
            platform.request("tx_valid").eq(clocking.with_cpu(self.sink.valid)),
            platform.request("tx_data").eq(self.sink.data),
            self.sink.ready.eq(1),
        ]


def elaborate_simulated(profile: Profile, folder: Path) -> Design:
    with quiet_litex():
        platform = _Platform()
        clocking = _Clocking(platform, profile)
        soc = LiteCurveSoC(platform, profile, clocking, _BytePhy(platform, clocking))
        soc.flash = flash = FlashController(StorePlace())
        bus = soc.coprocessor.bus
        platform.sequencer_state = soc.coprocessor.sequencer_state()
        soc.specials += Instance("pc_probe", o_pc=platform.request("cpu_pc"))
        soc.comb += [
            platform.request("core_busy").eq(soc.coprocessor.busy),
            platform.request("core_request").eq(bus.cyc & bus.stb),
            platform.request("core_ack").eq(bus.ack),
            platform.request("core_we").eq(bus.we),
            platform.request("core_adr").eq(bus.adr),
            platform.request("core_data").eq(Mux(bus.we, bus.dat_w, bus.dat_r)),
            platform.request("flash_cs_n").eq(flash.cs_n),
            platform.request("flash_clk").eq(flash.clk),
            platform.request("flash_mosi").eq(flash.mosi),
            flash.miso.eq(platform.request("flash_miso")),
            soc.sampler.noise.eq(platform.request("noise")),
            platform.request("noise_taken").eq(clocking.with_cpu(soc.sampler.taken)),
            platform.request("idle").eq((soc.sleeper.awaited & Event.BYTE_RECEIVED.value) != 0),
        ]
        # Samples from a file need no time to gather jitter. None is taken until the firmware first asks.
        soc.sync += If(soc.sampler._samples.we, soc.sampler.due.eq(1))
        return elaborate(soc, folder)


def prepare(profile: Profile, image: Path) -> None:
    """Makes the folder that a simulator runs in: the two ROMs, and the executable."""
    image.mkdir(parents=True)
    work = Path(tempfile.mkdtemp(dir=image.parent))  # kept after a failure, for its logs
    with step(f"Compiling the gateware, microcode and firmware of `{profile.name}`"):
        design = elaborate_simulated(profile, work)
        for contents in (*work.glob("*.init"), work / STATE):
            shutil.copy(contents, image)
        program = compiling.build(profile, design.headers, work / "firmware")
        for rom, words in design.roms(program.words, compile_rom(profile).words()).items():
            (image / rom.name).write_text(rom.text(words))
    shutil.copy(work / "firmware" / FIRMWARE_ELF, image)
    shutil.copy(_executable(design, work), image / EXECUTABLE)
    shutil.rmtree(work)


def run_power_on(image: Path) -> None:
    """Runs the part of the start that is the same every time. Simulators then go on from its end."""
    run([f"./{EXECUTABLE}", "--power-on"], image, "power-on.log")


def _executable(design: Design, folder: Path) -> Path:
    """New firmware or microcode finds the one that is there."""

    def make(work: Path) -> Path:
        with step("Building the simulator with Verilator (under a minute, once)"):
            for source in (*_HARNESS, *(folder / name for name in (_PUBLIC, *design.sources))):
                shutil.copy(source, work)
            return verilator.verilate([*_OPTIONS, _PUBLIC, *design.sources, _HARNESS[0].name], work)

    sources = (path.read_bytes() for path in (*_HARNESS, folder / _PUBLIC))
    tool = verilator.version(folder), *verilator.VERILATOR, *_OPTIONS
    return cached(f"soc-{digest(design.fingerprint, *sources, *tool)}", make)
