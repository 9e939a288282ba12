"""A UART's pins: eight data bits, no parity and one stop bit, at either of two rates."""

from typing import Any

from migen import Cat, If, Mux, Signal
from migen.genlib.cdc import MultiReg

from ...soc.uart import Phy, Rates

_STOP_BIT = 9  # the start bit is bit 0
_STEP_BITS = 9  # of the phase's step at the boot rate, which is then right to 0.2%
_AIM_BITS = 6  # the receiver aims at a bit's middle to within 1/64 of it
_LAG_CYCLES = 2  # on average, for noticing an edge and for acting on a carry


class SerialPins(Phy):
    """Each direction adds a step to a phase in every cycle, and a carry marks the next bit.

    At the high rate, the start of a byte at the boot rate looks like zeros with a low stop bit. The receiver
    then goes on with that same byte at the boot rate, so a host that knows no other rate loses nothing.
    """

    def __init__(self, pads: Any, clock_hz: float, rates: Rates) -> None:
        super().__init__(rates)
        self._boot, self._high = (rate / clock_hz for rate in (rates.boot, rates.high or rates.boot))
        self._phase_bits = _STEP_BITS + int(1 / self._boot).bit_length() - 1
        self._step = Mux(self.is_high, *(round(x * 2**self._phase_bits) for x in (self._high, self._boot)))
        self._send(pads.tx)
        self._receive(pads.rx)

    def _send(self, pin: Signal) -> None:
        phase, is_due = Signal(self._phase_bits, name="send_phase"), Signal(name="send_is_due")
        bits = Signal(_STOP_BIT, name="send_bits")  # those still to go, of which the stop bit is the highest
        pin.reset = 1
        self.comb += self.sink.ready.eq(is_due & (bits == 0))
        self.sync += [
            Cat(phase, is_due).eq(phase + self._step),
            If(is_due, Cat(pin, bits).eq(bits)),
            If(
                self.sink.ready,
                self.is_sending.eq(self.sink.valid),
                pin.eq(~self.sink.valid),
                If(self.sink.valid, bits.eq(Cat(self.sink.data, 1))),
            ),
        ]

    def _receive(self, pin: Signal) -> None:
        level, last_level = Signal(name="receive_level"), Signal(name="receive_last_level")
        phase, is_due = Signal(self._phase_bits, name="receive_phase"), Signal(name="receive_is_due")
        bit, is_receiving = Signal(max=_STOP_BIT + 1, name="receive_bit"), Signal(name="is_receiving")
        self.specials += MultiReg(pin, level)

        # Counted in bits, from half a bit before the start bit's edge, so that each carry is in a bit's middle.
        position = Cat(phase[-_AIM_BITS:], bit)
        boot_start, high_start, resumed = (
            int(bits * 2**_AIM_BITS)
            for bits in (
                0.5 + _LAG_CYCLES * self._boot,
                0.5 + _LAG_CYCLES * self._high,
                0.5 + (_STOP_BIT + 0.5) * self._boot / self._high,
            )
        )
        is_at_stop_bit = is_receiving & is_due & (bit == _STOP_BIT)
        self.comb += self.misframed.eq(is_at_stop_bit & ~level)
        self.sync += [
            last_level.eq(level),
            Cat(phase, is_due).eq(phase + self._step),
            self.source.valid.eq(is_at_stop_bit & level),
            If(
                ~is_receiving,
                is_receiving.eq(last_level & ~level),
                position.eq(Mux(self.is_high, high_start, boot_start)),
                is_due.eq(0),
            )
            .Elif(self.misframed & self.is_high, position.eq(resumed), is_due.eq(0))
            .Elif(is_at_stop_bit | is_due & (bit == 0) & level, is_receiving.eq(0))  # or a mere glitch
            .Elif(is_due, bit.eq(bit + 1), self.source.data.eq(Cat(self.source.data[1:], level))),
        ]
