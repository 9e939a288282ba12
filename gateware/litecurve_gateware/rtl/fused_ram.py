"""The fused unit's operands: its registers in LUT RAM, with a copy for each read port, and the rest in block RAM.

Only LOAD, STORE and the bus reach the block RAM. It is slow, so it has a register on either side.
"""

from migen import Memory, Module, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from ..logic import ONE_LUT, Expression, any_of, gate, register
from ..units.fused_binary import REGISTERS, FusedPipeline
from .fused_sequencer import FusedSequencer
from .wide_ram import Write

REGISTER_FILE = "registers"


class FusedRam(Module):
    """It takes a `direct` write while the unit is idle. Except for a LOAD, `output` is the word at `shown`.

    `reads` has each memory, with whether its port reads a word that counts.
    """

    def __init__(
        self, depth: int, unit: FusedPipeline, sequencer: FusedSequencer, direct: Write, shown: Expression
    ) -> None:
        width = unit.spec.width
        self.memory = Memory(width, depth, name="operand_ram")
        reader = self.memory.get_port(mode=READ_FIRST)
        writer = self.memory.get_port(write_capable=True, mode=READ_FIRST)
        self.specials += self.memory, reader, writer
        self.reads = {self.memory: sequencer.read | ~sequencer.running}

        self.output, stored = register(width, "output"), register(width, "stored")
        stores, address = Signal(name="stores"), Signal.like(writer.adr, name="stored_address")
        self.sync += [
            self.output.eq(reader.dat_r),
            stores.eq(sequencer.stores | direct.enable),
            address.eq(Mux(direct.enable, direct.address, sequencer.written_address)),
            stored.eq(any_of([gate(sequencer.stores, unit.result), gate(direct.enable, direct.data)])),
        ]
        self.comb += [
            reader.adr.eq(Mux(sequencer.read, sequencer.read_address, shown)),
            writer.we.eq(stores),
            writer.adr.eq(address),
            writer.dat_w.eq(stored),
            unit.loaded.eq(self.output),
            unit.taken.eq(unit.done),
        ]

        ports = zip(unit.operands, unit.reads, sequencer.port_addresses, strict=True)
        for number, (operand, is_read, source) in enumerate(ports):
            copy = Memory(width, REGISTERS, name=f"register_copy{number}" if number else REGISTER_FILE)
            reader = copy.get_port(async_read=True)
            writer = copy.get_port(write_capable=True, async_read=True)
            self.specials += copy, reader, writer
            reader.dat_r.attr.add((ONE_LUT, 1))  # that chooses between two RAMs of 16 words
            self.reads[copy] = is_read
            self.comb += [
                reader.adr.eq(source),
                operand.eq(reader.dat_r),
                writer.we.eq(sequencer.written),
                writer.adr.eq(sequencer.written_address),
                writer.dat_w.eq(unit.result),
            ]
