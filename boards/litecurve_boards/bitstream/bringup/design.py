"""The image's gateware. It has no CPU, and what talks to the host runs on the crystal, so it works without the PLL.

Each byte from the host gets one back: for FINDINGS + n, byte n of the findings, and for any other, its complement.
After the answer to RISE, the UART is at the high rate until a framing error.
"""

from litex.gen import LiteXModule
from migen import Array, C, Cat, ClockDomain, ClockDomainsRenamer, If, Module, Mux, Signal
from migen.genlib.cdc import MultiReg

from litecurve_gateware.logic import Expression
from litecurve_gateware.profile import Profile

from ...soc.flash import FlashController, StorePlace
from ...soc.uart import Rates
from ...targets.families.family import Family
from ...targets.parts.flash_pins import connect_flash
from ...targets.parts.noise import RING_LENGTHS, RingOscillators
from ...targets.parts.serial_pins import SerialPins
from ...targets.pins import LIGHTS, Pins
from . import cell_checks

FINDINGS, RISE = 0xC0, 0x21
COUNTED_CRYSTAL_CYCLES = 4096
NOISE_SAMPLES = 1024
_CRYSTAL_DOMAIN = "crystal"
_LEAST_CYCLES_PER_BIT = 8
_LEAST_BLINK_SECONDS = 0.15
# The first goes to no chip, as an ECP5 loses the first pulses of this clock. None of them can write.
_NOTHING, _WAKE, _READ_ID, _READ_STATUS = _FLASH_COMMANDS = 0x00, 0xAB, 0x9F, 0x05


class BringUp(LiteXModule):
    """`findings` stand still once the first, `done`, is set. So they need no synchroniser."""

    def __init__(self, family: Family, pins: Pins, profile: Profile, rates: Rates) -> None:
        self.crystal_hz, self.store, self.has_leds = 10**6 * pins.crystal_mhz, pins.store, bool(pins.leds)
        self.rates = rates
        self.reaches_high_rate = 0 < rates.high * _LEAST_CYCLES_PER_BIT <= self.crystal_hz
        self.crg = clocking = family.clocking(pins, profile)
        self.cd_crystal = ClockDomain(_CRYSTAL_DOMAIN, reset_less=True)
        self.comb += self.cd_crystal.clk.eq(clocking.crystal_clock())

        blink = Signal(round(_LEAST_BLINK_SECONDS * self.crystal_hz).bit_length() + 1, name="blink")
        self.sync.crystal += blink.eq(blink + 1)
        self.comb += pins.driven(dict.fromkeys(LIGHTS, ~blink[-1]), trigger=0)

        time, swept = Signal(cell_checks.TIME_BITS, name="time"), Signal(name="swept")
        self.sync += time.eq(time + 1), If(time == 2 ** len(time) - 1, swept.eq(1))
        self.contents = cell_checks.Contents(time)
        others = list(cell_checks.checks_after_contents(family, time))
        self.submodules += others
        self.checks = [self.contents, *others]

        self.meter = _ClockMeter()
        self.noise = _NoiseCounter()
        self.rings = RingOscillators(self.noise, family.lut, clocking.running, profile.cpu_mhz)
        self.noise.watch(self.rings.levels)
        self.findings: dict[str, Expression] = {
            "done": swept & self.noise.done,
            "clock_cycles": self.meter.cycles,
            "moving_rings": self.noise.moving_rings,
            "ones": self.noise.ones,
            "changes": self.noise.changes,
            "wrong": Cat(*(check.wrong for check in self.checks)),
        }
        if pins.store:
            self.flash = _FlashProbe(pins.store)
            connect_flash(self.flash, pins.flash)
            self.findings |= {"flash_id": self.flash.id, "flash_status": self.flash.status}

        used = rates if self.reaches_high_rate else Rates(rates.boot)
        responder = _Responder(SerialPins(pins.serial, self.crystal_hz, used), Cat(*self.findings.values()))
        self.responder = ClockDomainsRenamer(_CRYSTAL_DOMAIN)(responder)


class _Responder(Module):
    """It holds one answer while the last is sent."""

    def __init__(self, phy: SerialPins, findings: Expression) -> None:
        self.submodules.phy = phy
        padded = Cat(findings, C(0, 8))
        found = Array(padded[start : start + 8] for start in range(0, len(findings), 8))
        byte, will_rise = phy.source.data, Signal(name="will_rise")
        self.sync += [
            If(phy.sink.ready, phy.sink.valid.eq(0)),
            If(will_rise & ~phy.sink.valid & ~phy.is_sending, phy.is_high.eq(1), will_rise.eq(0)),
            If(phy.misframed, phy.is_high.eq(0)),
            If(
                phy.source.valid,
                phy.sink.valid.eq(1),
                phy.sink.data.eq(Mux(byte[4:] == FINDINGS >> 4, found[byte[:4]], ~byte)),
                will_rise.eq(byte == RISE),
            ),
        ]


class _ClockMeter(Module):
    """Counts the SoC's first cycles after its reset, so a PLL that locks too late shows as a wrong frequency."""

    def __init__(self) -> None:
        self.cycles = Signal(20, name="cycles")
        started, has_started = Signal(name="started"), Signal(name="has_started")
        elapsed = Signal(COUNTED_CRYSTAL_CYCLES.bit_length(), name="elapsed")
        gate, is_open = Signal(name="gate"), Signal(name="is_open")
        self.specials += MultiReg(started, has_started, _CRYSTAL_DOMAIN), MultiReg(gate, is_open)
        self.sync.crystal += [
            If(~has_started, elapsed.eq(0)).Elif(~elapsed[-1], elapsed.eq(elapsed + 1)),
            gate.eq(has_started & ~elapsed[-1]),
        ]
        self.sync += started.eq(1), If(is_open, self.cycles.eq(self.cycles + 1))


class _NoiseCounter(Module):
    """Takes the first samples of the noise source, in the place of the SoC's sampler."""

    def __init__(self) -> None:
        self.noise, self.due = Signal(name="noise"), Signal(name="sample_due")
        self.moving_rings = Signal(len(RING_LENGTHS), name="moving_rings")
        self.ones, self.changes, taken = (
            Signal(NOISE_SAMPLES.bit_length(), name=name) for name in ("ones", "changes", "taken")
        )
        self.done, last = taken[-1], Signal(name="last")
        self.sync += If(
            self.due & ~self.done,
            taken.eq(taken + 1),
            last.eq(self.noise),
            self.ones.eq(self.ones + self.noise),
            self.changes.eq(self.changes + (self.noise ^ last)),
        )

    def watch(self, levels: list[Signal]) -> None:
        """A ring counts as moving only after the first sample, as it also changes when it starts."""
        before = Signal(len(levels), name="levels_before")
        has_begun = Signal(name="has_begun")
        self.sync += before.eq(Cat(*levels)), If(self.due, has_begun.eq(1))
        self.sync += If(has_begun, self.moving_rings.eq(self.moving_rings | before ^ Cat(*levels)))


class _FlashProbe(FlashController):
    """The SoC's controller, with a fixed list of commands in the place of the firmware.

    A command has four bytes of 64 cycles each, and 15 times as long a pause, in which the chip wakes up.
    """

    def __init__(self, place: StorePlace) -> None:
        super().__init__(place)
        self.id, self.status = Signal(24, name="id"), Signal(8, name="status")
        time = Signal(15, name="probe_time")
        cycle, byte, pause, is_over = time[:6], time[6:8], time[8:12], time[14]
        command = Signal(8, name="command")
        talks, heard = (pause == 0) & ~is_over, self._data.w[:8]
        self.comb += command.eq(Array(C(each, 8) for each in _FLASH_COMMANDS)[time[12:14]])
        self.sync += [
            If(~is_over, time.eq(time + 1)),
            self.cs_n.eq(~talks | (command == _NOTHING)),
            self._data.re.eq(talks & (cycle == 8)),
            self._data.r.eq(Mux(byte == 0, command, 0)),
            If(talks & (cycle == 63) & (command == _READ_ID), self.id.eq(Cat(heard, self.id))),
            If(talks & (cycle == 63) & (command == _READ_STATUS), self.status.eq(heard)),
        ]
