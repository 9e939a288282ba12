"""The coprocessor: operand RAM, sequencer and units behind a 32-bit Wishbone slave."""

from collections.abc import Sequence
from typing import NamedTuple

from litex.soc.interconnect import wishbone
from migen import Array, Case, Cat, If, Memory, Module, Mux, ResetInserter, Signal
from migen.fhdl.specials import READ_FIRST

from .. import isa
from ..logic import Expression, any_of, delayed, gate, register, shifted, wire
from ..profile import Profile
from ..registers import FLAGS_SHIFT, MAGIC, PORT_BASE, PORT_WORDS, WINDOW_BYTES, Register
from ..units.contract import Unit, UnitSpec
from ..units.fused_binary import FusedPipeline
from ..units.serial_prime.datapath import SerialPrimeLogic
from ..units.serial_prime.schedule import WORDS
from .fused_ram import FusedRam
from .fused_sequencer import FusedSequencer
from .guard import Guard, clocked_statements, registers_of
from .scalar_ram import ScalarRam
from .sequencer import Sequencer
from .serial_ram import Access, SerialRam
from .wide_ram import WideRam, Write
from .wide_sequencer import WideSequencer


class Request(NamedTuple):
    """A bus cycle as the core holds it. In the cycle after `arrives`, `writing` says whether to act on `data`."""

    arrives: Signal
    writing: Signal
    address: Signal  # in words
    data: Signal


class Core(Module):
    """The core of `profile`. The caller fills `rom.init`.

    `bus` answers every cycle within three clocks. It ignores partial and unmapped writes, and reads zero where
    nothing is mapped. While a program runs, it ignores all writes and reads operands as zero.
    """

    def __init__(self, profile: Profile) -> None:
        self.bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.irq = Signal(name="irq")

        self.units = [spec.build() for spec in write_order(profile.units)]
        self.submodules += self.units
        self.submodules.scalar = ScalarRam(profile.scalar_words, profile.is_compact or profile.is_fused)
        is_wide = profile.read_ports > 1
        kind = FusedSequencer if profile.is_fused else WideSequencer if is_wide else Sequencer
        self.submodules.sequencer = kind(profile.rom_words, profile.ops, self.units, self.scalar)
        self.rom = self.sequencer.rom
        self.busy = self.sequencer.running

        self._staged = register(profile.row_bits, "staged") if profile.row_bits else None
        self._storing = Signal(name="storing")
        self.stored_port = Signal(max=PORT_WORDS, name="stored_port")
        self.selected_port = Signal(max=PORT_WORDS, name="selected_port")
        self._rams: dict[Memory, Expression] = {}  # each with whether its port reads a word that counts
        self._outputs: dict[Memory, Signal] = {}  # of those that have a register behind them
        operand_ram = (
            self._fused_ram if profile.is_fused else self._wide_ram if is_wide else self._operand_ram
        )
        self._serial = next((unit for unit in self.units if isinstance(unit, SerialPrimeLogic)), None)
        if self._serial:
            self.submodules.serial_ram = SerialRam(self._serial, self.sequencer, profile.is_guarded)
        if profile.row_bits:
            self._bus_slave(operand_ram(profile.row_bits, profile.ram_words, self.units))
        else:
            self.comb += [unit.taken.eq(unit.done) for unit in self.units]
            self._bus_slave(None)
        if profile.is_guarded:
            self._guard()

    @property
    def operand_rams(self) -> list[Memory]:
        """The whole operand RAM, any copies of its registers, and a serial unit's RAM."""
        return [*self._rams, *([self.serial_ram.memory] if self._serial else [])]

    def sequencer_state(self) -> list[Signal]:
        return [*registers_of(self.sequencer, self.scalar), *self.sequencer.parameters]

    def _guard(self) -> None:
        """An alarm resets the core, which then wipes itself. The driver sees that its operands are gone."""
        sequencer, scalar = self.sequencer, self.scalar
        self.submodules.guard = guard = Guard()
        twinned = self.sequencer_state()
        if isinstance(sequencer, FusedSequencer):
            guard.watch_parity(sequencer.word, sequencer.fetches)
            twinned = [signal for signal in twinned if signal is not sequencer.word]
        guard.watch_registers(twinned, map(clocked_statements, (self, sequencer, scalar)))
        for memory, is_read in self._rams.items():
            guard.watch_memory(memory, is_read, self._outputs.get(memory))
        if self._serial:
            guard.watch_parity(self.serial_ram.output, self.serial_ram.reads)
        guard.watch_memory(scalar.memory, scalar.busy)
        guard.watch_progress(self.busy & ~sequencer.advance)
        ResetInserter()(self)
        self.comb += self.reset.eq(guard.alarm)

    def _operand_ram(self, width: int, depth: int, units: Sequence[Unit]) -> Signal:
        """One read port feeds every unit, and the first unit with a result takes the write port."""
        sequencer = self.sequencer
        ram = Memory(width, depth, name="operand_ram")
        reader = ram.get_port(has_re=True, mode=READ_FIRST)
        writer = ram.get_port(write_capable=True, mode=READ_FIRST)
        self.specials += ram, reader, writer
        self._rams[ram] = sequencer.read | ~self.busy

        for index, unit in enumerate(units):
            self.comb += [
                unit.operand.eq(reader.dat_r),
                unit.taken.eq(_has_write_port(unit, units[:index])),
            ]
        self.comb += [
            reader.re.eq(sequencer.read | ~self.busy),
            reader.adr.eq(Mux(self.busy, sequencer.read_address, PORT_BASE | self.selected_port)),
            sequencer.written.eq(any_of(unit.done for unit in units)),
            sequencer.written_address.eq(any_of(gate(unit.taken, unit.result_address) for unit in units)),
            writer.we.eq(sequencer.written | sequencer.wiping | self._storing),
            writer.adr.eq(
                sequencer.written_address
                | sequencer.wipe_address
                | gate(self._storing, PORT_BASE | self.stored_port)
            ),
            writer.dat_w.eq(
                any_of(
                    [gate(self._storing, self._staged), *(gate(unit.taken, unit.result) for unit in units)]
                )
            ),
        ]
        return reader.dat_r

    def _wide_ram(self, width: int, depth: int, units: Sequence[Unit]) -> Signal:
        """The same, with a read port for each operand."""
        sequencer = self.sequencer
        wiping, wipe_address = Signal(name="wiping"), Signal.like(sequencer.wipe_address, name="wipe_address")
        self.sync += wiping.eq(sequencer.wiping), wipe_address.eq(sequencer.wipe_address)
        direct = Write(
            wiping | self._storing,
            wipe_address | gate(self._storing, PORT_BASE | self.stored_port),
            gate(self._storing, self._staged),
        )
        self.submodules.ram = ram = WideRam(width, depth, units, direct)
        first = Mux(self.busy, sequencer.read_address, PORT_BASE | self.selected_port)
        addresses = (
            wire(self, len(sequencer.read_address), "first_address", first),
            *sequencer.further_addresses,
        )
        reads = sequencer.read | ~self.busy, *(sequencer.reads_further for _ in addresses[1:])
        # A port that no other program uses must still lose its last word in a wipe.
        operands = [ram.add_port(read | wiping, at) for read, at in zip(reads, addresses, strict=True)]
        self._rams = dict(zip(ram.memories, reads, strict=True))

        for index, unit in enumerate(units):
            self.comb += [
                *(own.eq(operand) for own, operand in zip(unit.operands, operands, strict=False)),
                unit.taken.eq(_has_write_port(unit, units[:index])),
            ]
        self.comb += sequencer.written.eq(ram.granted), sequencer.written_address.eq(ram.granted_address)

        # The RAM's output comes too late to go on to the bus in the same cycle.
        shown = register(width, "shown")
        self.sync += shown.eq(gate(delayed(self, ~self.busy, 1, "was_idle")[1], operands[0]))
        return shown

    def _fused_ram(self, width: int, depth: int, units: Sequence[Unit]) -> Signal:
        """The same for the fused unit, whose registers lie apart from the rest."""
        (unit,) = units
        assert isinstance(unit, FusedPipeline)
        direct = Write(self._storing, PORT_BASE | self.stored_port, self._staged)
        self.submodules.ram = ram = FusedRam(
            depth, unit, self.sequencer, direct, PORT_BASE | self.selected_port
        )
        self._rams, self._outputs = ram.reads, {ram.memory: ram.output}
        return ram.output

    def _bus_slave(self, selected: Signal | None) -> None:
        """`selected` is the chosen port's word in the operand RAM, if the core has that."""
        bus, sequencer, scalar = self.bus, self.sequencer, self.scalar

        # The request is registered first, so that the SoC's bus and the core share no timing path.
        index = Signal(max=WINDOW_BYTES // 4, name="request_address")
        data = Signal(32, name="request_data")
        seen, writing = Signal(name="request_seen"), Signal(name="request_writing")
        arrives = wire(self, 1, "request_arrives", bus.cyc & bus.stb & ~seen & ~bus.ack)
        self.request = Request(arrives, writing, index, data)
        self.sync += [
            seen.eq(arrives),
            writing.eq(arrives & bus.we & (bus.sel == 0b1111) & ~self.busy),
            If(arrives, index.eq(bus.adr), data.eq(bus.dat_w)),
            bus.ack.eq(seen & bus.cyc & bus.stb),
        ]

        def at(target: Register, word: int = 0) -> Expression:
            return index == target.offset // 4 + word

        def within(target: Register, words: int) -> Expression:
            return (index >= target.offset // 4) & (index < target.offset // 4 + words)

        done, refused, irq_enable = Signal(name="done"), Signal(name="refused"), Signal(name="irq_enable")
        flags = Signal(len(isa.Flag), name="flags")
        cycles = Signal(32, name="cycles")
        starts = wire(self, 1, "starts", writing & at(Register.START))
        entries = isa.entry_points(self.rom.depth)
        self.comb += [
            sequencer.start.eq(starts),
            sequencer.entry.eq(Mux(data < entries, data, entries - 1)),
            self.irq.eq(done & irq_enable),
        ]
        self.sync += [
            If(sequencer.stops, done.eq(1)).Elif(starts | (writing & at(Register.STATUS)), done.eq(0)),
            If(starts, refused.eq(0), flags.eq(0)).Else(
                refused.eq(refused | sequencer.refuses),
                flags.eq(any_of([flags, *(unit.raised for unit in self.units)])),
            ),
            If(self.busy, cycles.eq(cycles + 1)).Elif(writing & at(Register.CYCLES), cycles.eq(0)),
            If(writing & at(Register.IRQ_ENABLE), irq_enable.eq(data)),
            *(
                If(writing & at(Register.PARAMETER, number), parameter.eq(data))
                for number, parameter in enumerate(sequencer.parameters)
            ),
        ]

        # Operands are staged a word at a time, so a narrow field needs only its own words.
        starts_of_words = range(0, len(selected), 32) if selected is not None else ()
        self.sync += [
            self._storing.eq(writing & at(Register.STORE)),
            If(writing & at(Register.STORE), self.stored_port.eq(data)),
            If(writing & at(Register.SELECT), self.selected_port.eq(data)),
        ]
        if (staged := self._staged) is not None:
            self.sync += If(self._storing | sequencer.wiping, staged.eq(0)).Else(
                *(
                    If(writing & at(Register.OPERAND, start // 32), staged[start : start + 32].eq(data))
                    for start in starts_of_words
                )
            )
        self.comb += [
            scalar.write.eq(sequencer.wiping | (writing & within(Register.SCALAR, scalar.words))),
            scalar.write_address.eq(Mux(sequencer.wiping, sequencer.wipe_address, index)),
            scalar.write_data.eq(gate(writing, data)),
        ]

        # The RAM's output is a program's until a cycle after it stops.
        was_busy = Signal(reset=1, name="was_busy")
        if selected is not None:
            words = Array(selected[start : start + 32] for start in starts_of_words)
            word = wire(self, 32, "operand_word", words[index[: len(words).bit_length()]])
            is_operand = within(Register.OPERAND, len(words))
        if self._serial:
            # A serial unit's operands are not staged: each word goes straight to the chosen port.
            is_serial = wire(self, 1, "is_serial", self._serial.is_chosen & within(Register.OPERAND, WORDS))
            self.serial_ram.serve(Access(self.selected_port, bus.adr, index, writing & is_serial, data))
            own = self._serial.ram_output
            word, is_operand = (
                (own, is_serial) if selected is None else (Mux(is_serial, own, word), is_serial | is_operand)
            )
        readable = {
            Register.MAGIC: MAGIC,
            Register.STATUS: Cat(self.busy, done, refused) | shifted(flags, FLAGS_SHIFT),
            Register.IRQ_ENABLE: irq_enable,
            Register.CYCLES: cycles,
        }
        self.sync += [
            was_busy.eq(self.busy),
            bus.dat_r.eq(gate(seen & is_operand & ~was_busy, word)),
            Case(index, {source.offset // 4: bus.dat_r.eq(value) for source, value in readable.items()}),
        ]


def _has_write_port(unit: Unit, rivals: Sequence[Unit]) -> Expression:
    return unit.done & ~any_of(rival.done for rival in rivals)


def write_order(specs: Sequence[UnitSpec]) -> list[UnitSpec]:
    """Orders units by their claim on the write port, and checks that no pipelined one can lose a result."""
    streams = sorted(
        ((spec.stream, spec) for spec in specs if spec.stream), key=lambda pair: pair[0].patience
    )
    for index, (stream, spec) in enumerate(streams):
        rivals = [rival for rival, _ in streams[:index]]
        if all(
            sum(wait // rival.spacing + 1 for rival in rivals) > wait for wait in range(stream.patience + 1)
        ):
            raise ValueError(f"{spec} may wait more than {stream.patience} cycles for the operand RAM")
    return [spec for _, spec in streams] + [spec for spec in specs if not spec.stream]
