"""The instruction ROM, the program counter, loops, and in-order issue.

An instruction waits for its unit and, through a scoreboard, for the registers that it names. Both depend on
the program and the public lengths alone, so one ROM serves every field size and no data steers the sequencer.
The one exception is SKIP, which only a profile with variable-time methods has.
"""

from collections.abc import Iterable, Sequence

from migen import Array, C, Cat, If, Memory, Module, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from .. import isa
from ..isa import Op
from ..logic import Expression, any_of, gate, register, wire, xor_of
from ..units.contract import Unit
from .scalar_ram import ScalarRam


class Sequencer(Module):
    """Runs program `entry` on `start`. After a reset it runs program 0. A taken jump costs four cycles."""

    def __init__(self, rom_words: int, ops: Sequence[Op], units: Sequence[Unit], scalar: ScalarRam) -> None:
        self.start = Signal(name="start")
        self.entry = Signal(max=isa.entry_points(rom_words), name="entry")
        self.parameters = [Signal(p.bits, name=f"parameter_{p.name.lower()}") for p in isa.Parameter]
        self.running = Signal(reset=1, name="running")
        self.stops = Signal(name="stops")
        self.refuses = Signal(name="refuses")

        # The operand RAM: what to read, what has just been written, and what to clear.
        self.read = Signal(name="read")
        self.read_address = Signal(max=isa.RAM_WORDS, name="read_address")
        self.written = Signal(name="written")
        self.written_address = Signal(max=isa.RAM_WORDS, name="written_address")
        self.wiping = Signal(name="wiping")
        self.wipe_address = Signal(max=isa.WIPED_WORDS, name="wipe_address")

        self.rom = Memory(isa.instruction_bits(ops), rom_words, name="microcode")
        target_bits = max(isa.IMMEDIATE_BITS, (rom_words - 1).bit_length())
        self._stack = [Signal(target_bits, name=f"stack{i}") for i in range(isa.STACK_DEPTH)]
        self._retires = Signal(name="retires")
        self._jumps = Signal(name="jumps")
        self._fetch(ops)
        controls = self._control(units, scalar)
        issues = self._issue(units, scalar)
        self.comb += self._retires.eq(controls | issues)

    def _fetch(self, ops: Sequence[Op]) -> None:
        """Three stages move together: the ROM's own register, which is slow, a copy, and a decoded one."""
        port = self.rom.get_port(has_re=True, mode=READ_FIRST)
        self.specials += self.rom, port
        self.pc = Signal(max=self.rom.depth, name="pc")  # three past the instruction that executes
        fetched, self._valid = Signal(2, name="fetched"), Signal(name="valid")
        self.advance = advance = wire(self, 1, "advance", ~self._valid | self._retires)

        raw, word = (register(self.rom.width, name) for name in ("raw", "instruction"))
        self._raw, self._word = raw, word
        coming, fields = (
            [stage[i : i + isa.FIELD_BITS] for i in range(0, len(word), isa.FIELD_BITS)]
            for stage in (raw, word)
        )
        self._dest, self._sources = fields[1], fields[2:]
        self._mask, self._immediate = fields[3], _immediate_of(word)
        self._is = {op: Signal(name=f"is_{op.name.lower()}") if op in ops else C(0, 1) for op in Op}
        self.decoded = {op: self._is[op] for op in ops}
        self._reads = [Signal(name=f"reads{i}") for i in range(isa.MAX_SOURCES)]
        self._writes = Signal(name="writes")

        def decodes(wanted: Iterable[Op]) -> Expression:
            return any_of(coming[0] == op.code for op in wanted)

        # Whether the coming instruction names a register in each field, the destination first.
        names = [
            wire(
                self, 1, "names_register", decodes(op for op in ops if (op.sources >= i if i else op.writes))
            )
            for i in range(len(fields) - 1)
        ]
        self._register_fields = list(zip(names, coming[1:], fields[1:], strict=True))

        follows = wire(self, 1, "follows", fetched[1] & ~self._jumps)
        is_long = len(self.pc) > isa.IMMEDIATE_BITS
        named = Cat(self._immediate, self._dest) if is_long else self._immediate
        target = Mux(self._is[Op.RETURN], self._stack[0], named)
        entry = gate(self.start, self.entry)  # at other times it follows the bus, which carries secrets
        self.comb += [port.adr.eq(self.pc), port.re.eq(advance)]
        self.sync += [
            If(
                advance,
                raw.eq(port.dat_r),
                word.eq(raw),
                self._valid.eq(follows),
                *(self._is[op].eq(follows & decodes([op])) for op in ops),
                Cat(self._writes, *self._reads).eq(Cat(*names[: 1 + isa.MAX_SOURCES])),
                fetched.eq(gate(~self._jumps, Cat(self.running, fetched[0]))),
                self.pc.eq(Mux(self.running, Mux(self._jumps, target, self.pc + 1), entry)),
            ),
            If(self.start, self.running.eq(1)).Elif(self.stops, self.running.eq(0)),
        ]

    def _control(self, units: Sequence[Unit], scalar: ScalarRam) -> Expression:
        """Executes the instructions that need no unit. Returns whether one does in this cycle."""
        op, top = self._is, self._stack[0]
        parameter = self._parameter()

        # A stop or a wipe looks a cycle late, which keeps the units' `idle` off the issue path.
        drained = Signal(name="drained")
        waits = op[Op.HALT] | op[Op.WIPE]
        self.sync += drained.eq(waits & ~self._retires & ~scalar.busy & ~self._is_at_work(units))
        at_count = op[Op.RESUME] | op[Op.STRIDE]
        wiped = self.wipe_address == isa.WIPED_WORDS - 1
        self.sync += If(self.wiping, self.wipe_address.eq(self.wipe_address + 1))
        self.comb += [
            self.wiping.eq(op[Op.WIPE] & drained),
            self.refuses.eq(op[Op.REFUSE]),
            self.stops.eq(op[Op.REFUSE] | (op[Op.HALT] & drained)),
            scalar.clear.eq(self.wiping),
            scalar.seek.eq((op[Op.SEEK] | at_count) & ~scalar.busy),
            scalar.begins_striding.eq(op[Op.STRIDE]),
            scalar.stride.eq(self.parameters[isa.Parameter.SCALAR_TOP]),
            scalar.fetch.eq(op[Op.FETCH] & ~scalar.busy),
            scalar.amount.eq(Mux(op[Op.SEEK], parameter, Mux(at_count, top, self._immediate))),
        ]

        # Loops and calls share a stack.
        again = wire(self, 1, "again", op[Op.REPEAT] & (top != 0))
        pushed = Mux(op[Op.CALL], self.pc - 1, Mux(op[Op.LOOPP], parameter, self._immediate))
        pairs = list(zip(self._stack, self._stack[1:], strict=False))
        self.sync += (
            If(
                op[Op.CALL] | op[Op.LOOP] | op[Op.LOOPP],
                top.eq(pushed - 1),
                *(lower.eq(upper) for upper, lower in pairs),
            )
            .Elif(again, top.eq(top - 1))
            .Elif(op[Op.RETURN] | op[Op.REPEAT], *(upper.eq(lower) for upper, lower in pairs))
        )
        decides = op[Op.SKIP] & ~scalar.busy
        skips = decides & ~xor_of(scalar.digit[i] & self._mask[i] for i in range(isa.DIGIT_BITS))
        self.comb += self._jumps.eq(
            any_of([again, skips, *(op[o] for o in (Op.JUMP, Op.CALL, Op.RETURN, Op.HALT, Op.REFUSE))])
        )
        at_once = (Op.JUMP, Op.CALL, Op.RETURN, Op.LOOP, Op.LOOPP, Op.REPEAT)
        return any_of([*(op[o] for o in at_once), self.stops, scalar.seek, scalar.fetch, decides, wiped])

    def _parameter(self) -> Signal:
        """The one that the instruction names."""
        return wire(self, isa.IMMEDIATE_BITS, "parameter", self._parameter_in(self._word))

    def _parameter_in(self, word: Signal) -> Expression:
        return Array(self.parameters)[_immediate_of(word)[:3]]

    def _is_at_work(self, units: Sequence[Unit]) -> Expression:
        return any_of(~unit.idle for unit in units)

    def _reads_at_once(self, units: Sequence[Unit]) -> Expression | None:
        """Whether port 0 reads only the instruction's first source. None if that cannot happen."""
        skips_rest = [
            self._is[op] & ready
            for unit in units
            for op, ready in unit.ready.items()
            if unit.spec.issue_cycles(op) < op.sources and not unit.spec.is_serial
        ]
        return any_of(skips_rest) if skips_rest else None

    def _issue(self, units: Sequence[Unit], scalar: ScalarRam) -> Expression:
        """Hands an instruction to a unit and reads its operands. Returns whether it does in this cycle."""
        op = self._is
        claims = Signal(name="claims")
        # A lone unit that takes one instruction at a time has written each result before the next.
        overlaps = len(units) > 1 or units[0].spec.stream
        is_at_once = self._reads_at_once(units)
        hazard = self._scoreboard(claims) if overlaps else C(0, 1)

        queue = Signal((isa.MAX_SOURCES - 1) * isa.FIELD_BITS, name="queue")
        queued = Signal(isa.MAX_SOURCES - 1, name="queued")
        needs_digit = op[Op.PICK] | op[Op.LOAD]
        clear = wire(self, 1, "unhindered", ~hazard & ~queued[0] & ~(needs_digit & scalar.busy))

        stored = self._immediate ^ (self._stack[0] & self._mask)
        choice = xor_of(scalar.digit[i] & self._immediate[i] for i in range(isa.DIGIT_BITS))
        offers: list[Expression] = []
        for unit in units:
            offers.append(
                wire(
                    self,
                    1,
                    f"offer_to_{unit.label}",
                    any_of(op[o] & _takes(unit, o, units) for o in unit.ready),
                )
            )
            self.comb += [
                unit.issue.eq(clear & offers[-1]),
                *(selected.eq(op[o]) for o, selected in unit.selected.items()),
                unit.issue_address.eq(Mux(op[Op.STORE], stored, self._dest)),
                unit.issue_immediate.eq(self._immediate),
                unit.issue_choice.eq(op[Op.PICK] & choice),
                unit.field_bits.eq(self.parameters[isa.Parameter.FIELD_BITS]),
                unit.special_field.eq(self.parameters[isa.Parameter.SPECIAL_FIELD]),
            ]
        issues = wire(self, 1, "issues", clear & any_of(offers))

        # The first operand is read before the decision to issue, which would come too late for the RAM.
        loaded = self._immediate ^ (scalar.digit & self._mask)
        self.comb += [
            self.read.eq(queued[0] | (self._valid & self._reads[0]) | (op[Op.LOAD] & ~scalar.busy)),
            self.read_address.eq(
                Mux(queued[0], queue[: isa.FIELD_BITS], Mux(op[Op.LOAD], loaded, self._sources[0]))
            ),
        ]
        self.comb += claims.eq(issues & self._writes)
        queues = issues if is_at_once is None else issues & ~is_at_once
        self.sync += [
            queue.eq(Mux(queued[0], queue[isa.FIELD_BITS :], Cat(*self._sources[1:]))),
            queued.eq(Mux(queues, Cat(*self._reads[1:]), queued[1:])),
        ]
        return issues

    def _scoreboard(self, claims: Signal) -> Expression:
        """Whether the instruction names a register that is still to be written.

        The look-up happens a stage early, as it is too slow to share a cycle with the decision to issue.
        """
        pending = Signal(isa.REGISTERS, name="pending")
        first = C(1, isa.REGISTERS)
        claimed = wire(self, isa.REGISTERS, "claimed", first << self._dest)
        released = wire(self, isa.REGISTERS, "released", first << self.written_address)
        self.sync += pending.eq(pending & ~gate(self.written, released) | gate(claims, claimed))

        def stays(number: Expression) -> Expression:
            return ~self.written | (self.written_address != number)

        awaited = []
        for names, coming, current in self._register_fields:
            is_pending = wire(self, 1, "is_pending", pending >> coming)
            follows_writer = self._valid & self._writes & (self._dest == coming)
            awaited.append(Signal(name="awaited"))
            self.sync += If(
                self.advance, awaited[-1].eq(names & (is_pending & stays(coming) | follows_writer))
            ).Else(awaited[-1].eq(awaited[-1] & stays(current)))
        return any_of(awaited)


def _immediate_of(word: Signal) -> Expression:
    return word[isa.INSTRUCTION_BITS - isa.IMMEDIATE_BITS : isa.INSTRUCTION_BITS]


def _takes(unit: Unit, op: Op, units: Sequence[Unit]) -> Expression:
    """Whether this unit would take the operation now: with all its peers, or as the first that is ready."""
    peers = [peer for peer in units if op in peer.ready]
    if op.configures:
        return ~any_of(~peer.ready[op] for peer in peers)
    return unit.ready[op] & ~any_of(peer.ready[op] for peer in peers[: peers.index(unit)])
