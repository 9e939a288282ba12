"""The sequencer of the fused unit. It never waits, as the compiler has spaced the instructions (compiler/pacing.py).

    cycle    -3         -2         -1        0                1 to 6
             address    the ROM    decode    issue, or jump   in the unit

With no scoreboard and no stall, each decision is made a cycle early and comes from a register. No data steers it.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from migen import Cat, If, Memory, Module, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from .. import form, isa
from ..form import Join
from ..isa import Op
from ..logic import Expression, any_of, gate, luts, register, wire, xor_of
from ..registers import PORT_BASE, PORT_WORDS
from ..units.contract import Unit
from ..units.fused_binary import LATE_CYCLE, LATENCY, REGISTERS, FusedPipeline
from .scalar_ram import ScalarRam

_LEAVING = (Op.JUMP, Op.CALL, Op.RETURN, Op.HALT, Op.REFUSE, Op.WIPE)
_LUT_INPUTS = 4
_REGISTER_BITS = (REGISTERS - 1).bit_length()
_ADDRESS_BITS = (isa.WIPED_WORDS - 1).bit_length()


class FusedSequencer(Module):
    """Its ports are those of `Sequencer`. But `read` is of the block RAM alone, and `written` of the registers.

    Each word of its ROM has a parity bit on top, so that the guard needs no twin of `word`.
    """

    def __init__(self, rom_words: int, ops: Sequence[Op], units: Sequence[Unit], scalar: ScalarRam) -> None:
        unit, *others = units
        if others or not isinstance(unit, FusedPipeline) or {Op.RESUME, Op.SKIP, Op.STRIDE} & {*ops}:
            raise ValueError(
                "the fused unit takes no other beside it, and no method with RESUME, SKIP or STRIDE"
            )
        self.start = Signal(name="start")
        self.entry = Signal(max=isa.entry_points(rom_words), name="entry")
        self.parameters = [Signal(p.bits, name=f"parameter_{p.name.lower()}") for p in isa.Parameter]
        self.running = Signal(reset=1, name="running")
        self.wiping = Signal(name="wiping")
        self.wipe_address = Signal(_ADDRESS_BITS, name="wipe_address")
        self.advance = wire(self, 1, "advance", ~self.wiping)

        self.rom = Memory(isa.instruction_bits(ops) + 1, rom_words, name="microcode")
        self.word = register(self.rom.width, "word")
        self._fields = [self.word[i : i + isa.FIELD_BITS] for i in range(0, isa.FORM_SHIFT, isa.FIELD_BITS)]
        self._form = self.word[isa.FORM_SHIFT :]
        self._immediate = self.word[isa.INSTRUCTION_BITS - isa.IMMEDIATE_BITS : isa.INSTRUCTION_BITS]
        self._follows = Signal(name="follows")  # whether `word` is to be executed
        self.decoded = {op: self._decided(f"is_{op.name.lower()}", self._codes(op)) for op in ops}
        self.refuses = self.decoded[Op.REFUSE]
        self.stops = self._decided("stops", self._codes(Op.HALT, Op.REFUSE))

        count = self._control(scalar)
        self._issue(unit, scalar.digit, count)

    def _codes(self, *ops: Op) -> Expression:
        """Whether `word` is one of these. It comes late in its cycle, so each part of its code takes one LUT."""
        lows = defaultdict(list)
        for op in ops:
            lows[op.code >> _LUT_INPUTS].append(op.code % (1 << _LUT_INPUTS))

        def is_among(part: Expression, values: list[int]) -> Signal:
            return luts(self, any_of(part == value for value in values), "code_part")

        low, high = self._fields[0][:_LUT_INPUTS], self._fields[0][_LUT_INPUTS:]
        return any_of(is_among(high, [value]) & is_among(low, lows[value]) for value in lows)

    def _held(self, name: str, value: Expression, cycles: int = 1) -> Signal:
        for _ in range(cycles):
            held = Signal(len(value), name=name)
            self.sync += held.eq(value)
            value = held
        return value

    def _decided(self, name: str, condition: Expression) -> Signal:
        """In cycle 0, of an instruction that is executed."""
        return self._held(name, self._follows & condition)

    def _control(self, scalar: ScalarRam) -> Signal:
        """The program counter, loops, calls and the scalar. Returns the innermost loop's count."""
        op, port = self.decoded, self.rom.get_port(mode=READ_FIRST)
        self.specials += self.rom, port
        address = Signal(max=self.rom.depth, name="address")
        following = self._held("following", address, 2)  # the address of `word`
        self.pc = wire(self, len(address), "pc", self._held("executed", following) + 3)  # for the probes

        bits = max(isa.IMMEDIATE_BITS, len(address))
        stack = [Signal(bits, name=f"stack{i}") for i in range(isa.STACK_DEPTH)]
        top, has_rounds = stack[0], self._held("has_rounds", stack[0] != 0)
        repeats = self._codes(Op.REPEAT) & has_rounds
        closes_round = self._form[form.CLOSING_BITS] & has_rounds
        jumps = self._decided("jumps", self._codes(*_LEAVING) | repeats)
        turns = self._decided("turns", closes_round)  # a jump that lets what has been fetched run

        named = self._held("named", Cat(self._immediate, self._fields[1])[: len(address)])
        loop_start = Signal.like(address, name="loop_start")  # also where a wipe goes on
        target = Mux(op[Op.RETURN], top, named)
        is_stopped = self._held("starts", self.start) | ~self.running
        entry = self._held(
            "entry", gate(self.start, self.entry)
        )  # else it follows the bus, which carries secrets
        self.fetches, is_fetched = Signal(name="fetches"), Signal(name="is_fetched")
        self.comb += port.adr.eq(address), self._follows.eq(is_fetched & ~jumps)
        self.sync += [
            self.word.eq(port.dat_r),
            self.fetches.eq(~is_stopped & ~self.wiping & ~jumps),
            is_fetched.eq(self.fetches & ~jumps),
            If(op[Op.LOOP] | op[Op.LOOPP] | op[Op.WIPE], loop_start.eq(following)),
            If(is_stopped, address.eq(entry))
            .Elif(turns | self.wiping, address.eq(loop_start))
            .Else(address.eq(Mux(jumps, target, address + 1))),
            self.running.eq(self.start | self.running & ~self.stops),
        ]

        # Loops and calls share a stack.
        parameter = self._held("parameter", self._named_parameter())
        names_parameter = self._held("names_parameter", self._codes(Op.LOOPP, Op.SEEK))
        amount = wire(
            self, bits, "amount", Mux(names_parameter, parameter, self._held("number", self._immediate))
        )
        pushes = self._decided("pushes", self._codes(Op.CALL, Op.LOOP, Op.LOOPP))
        pops = self._decided("pops", self._codes(Op.RETURN) | self._codes(Op.REPEAT) & ~has_rounds)
        counts = self._decided("counts", repeats | closes_round)
        pairs = list(pairwise(stack))
        self.sync += (
            If(
                pushes,
                top.eq(Mux(op[Op.CALL], following, amount - 1)),
                *(lower.eq(upper) for upper, lower in pairs),
            )
            .Elif(pops, *(upper.eq(lower) for upper, lower in pairs))
            .Elif(counts, top.eq(top - 1))
        )
        self.comb += [
            scalar.clear.eq(self.wiping),
            scalar.seek.eq(op[Op.SEEK]),
            scalar.fetch.eq(op[Op.FETCH]),
            scalar.amount.eq(amount),
        ]
        return top

    def _named_parameter(self) -> Expression:
        """By a tree, with one LUT for each bit of its number."""
        choices = self.parameters
        for bit in self._immediate[: max(isa.Parameter).bit_length()]:
            pairs = zip_longest(choices[::2], choices[1::2])
            choices = [
                even if odd is None else luts(self, Mux(bit, odd, even), "choice") for even, odd in pairs
            ]
        return choices[0]

    def _issue(self, unit: FusedPipeline, digit: Signal, count: Signal) -> None:
        op = self.decoded
        immediate = self._held("immediate", self._immediate[:_ADDRESS_BITS])
        mask = self._held("mask", self._fields[3])
        shape = self._held("form", self._form[: form.MASK_BITS.start])
        self.comb += [
            unit.issue.eq(self._decided("issues", self._codes(*unit.selected))),
            *(selected.eq(op[each]) for each, selected in unit.selected.items()),
            unit.issue_form.eq(shape),
            unit.issue_immediate.eq(immediate),
        ]
        self.read = self._held("loads", op[Op.LOAD], LATE_CYCLE - 2)
        self.read_address = self._held(
            "loaded_address", gate(op[Op.LOAD], immediate ^ digit & mask), LATE_CYCLE - 2
        )

        # Entry i of these is about the instruction in cycle i.
        dest = self._held("dest", self._fields[1][:_REGISTER_BITS])
        targets = [Mux(op[Op.STORE], immediate ^ count[: len(mask)] & mask, dest)]
        writes, stores = [any_of(op[each] for each in unit.selected if each.writes)], [op[Op.STORE]]
        for _ in range(1, LATENCY):
            for name, line in (("target", targets), ("writes", writes), ("stores", stores)):
                line.append(self._held(name, line[-1]))
        self.comb += unit.result_address.eq(targets[LATE_CYCLE])

        *early, late = self._sources(xor_of(digit & self._form[form.MASK_BITS]))
        late = self._held("late_source", late)
        for ahead, follows in enumerate(unit.follows, 3):
            is_same = writes[ahead] & (targets[ahead][:_REGISTER_BITS] == late)
            self.comb += follows.eq(self._held("forwards", is_same))
        self.port_addresses = [*early, self._held("late_source", late, LATE_CYCLE - 2)]

        # The unit's result is zero during a wipe, which writes that to both RAMs at once.
        self.written = self._held("written", writes[-1] | self.wiping)
        self.stores = self._held("stores", stores[-1] | self.wiping)
        self.written_address = self._held(
            "written_address", Mux(self.wiping, self.wipe_address ^ PORT_BASE, targets[-1])
        )
        self._wipe(stores[1] & ((targets[1] ^ PORT_BASE)[(PORT_WORDS - 1).bit_length() :] != 0))

    def _sources(self, is_odd: Expression) -> list[Signal]:
        """The register that each port reads, in cycle 1. Any instruction but BFUSED has a form of zeros."""
        a, b, c, second_a, second_b, second_c = (field[:_REGISTER_BITS] for field in self._fields[2:])
        join_a, join_b, join_c = (self._form[bits] for bits in form.JOIN_BITS)
        lent_by_a = Mux(join_a == Join.SUM, second_a, Mux(join_c == Join.SUM, second_c, c))
        lent_by_b = Mux(join_b == Join.SUM, second_b, Mux(join_c == Join.SUM, c, b))
        late = Mux(self._codes(Op.MOVE, Op.STORE), a, c)
        picks_c = join_c == Join.PICK
        choices = [
            (a, second_a, join_a == Join.PICK),
            (b, second_b, join_b == Join.PICK),
            (lent_by_a, second_c, picks_c & (join_a != Join.SUM)),
            (lent_by_b, None, None),
            (late, second_c, picks_c),
        ]
        sources = []
        for first, second, picks in choices:
            source = self._held("first", first)
            if second is not None:
                source = Mux(self._held("picks_second", picks & is_odd), self._held("second", second), source)
            sources.append(self._held("source", source))
        return sources

    def _wipe(self, stores_past_ports: Expression) -> None:
        """It begins with the ports, and ends there unless a STORE has gone elsewhere since the last wipe or reset."""
        is_spread, ends = Signal(reset=1, name="is_spread"), Signal(name="ends")
        last = Mux(is_spread, isa.WIPED_WORDS - 1, PORT_WORDS - 1)
        self.sync += [
            ends.eq(self.wipe_address == last - 1),
            self.wiping.eq(self.decoded[Op.WIPE] | self.wiping & ~ends),
            self.wipe_address.eq(gate(self.wiping & ~ends, self.wipe_address + 1)),
            is_spread.eq(stores_past_ports | is_spread & ~ends),
        ]
