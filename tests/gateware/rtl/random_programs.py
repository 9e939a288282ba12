"""Random programs that use every instruction, with prime and binary work in flight together."""

from litecurve.curves.arithmetic.primality import is_prime
from litecurve_gateware import form
from litecurve_gateware.form import Form, Join, Term
from litecurve_gateware.isa import DIGIT_BITS, Flag, Instruction, Op, Parameter, SpecialField
from litecurve_gateware.microcode.prime_field import multiplier_facts
from litecurve_gateware.registers import PORT_BASE
from litecurve_gateware.units.montgomery.schedule import SPECIAL_PRIMES, general_constants
from tests.gateware.fields import irreducible, odd_modulus, operand

# Few registers, so that instructions meet. A kind's operations, registers and table of 16.
_PRIME = (*[Op.PADD, Op.PSUB, Op.PMUL] * 2, Op.PDIV, Op.PINV, Op.PHALVE), range(0, 60, 5), 128
_BINARY = (*(op for op in Op if op.name[0] == "B" and op.writes), Op.BMAC2), range(8, 64, 5), 240
_FUSED_REGISTERS = range(1, 32, 4)
_SCALAR_BITS = 200


def random_form(rng):
    a, b, c = (rng.choices(list(Join), (1, 5, 5, 5))[0] for _ in range(form.TERMS))
    addend = Term(c, rng.choice((0, 0, *form.ADDEND_SQUARINGS)))
    return Form(
        Term(a),
        Term(b, rng.choice(form.FACTOR_SQUARINGS)),
        Term(min(c, Join.FIRST)) if Join.SUM in (a, b)[: addend.borrowed_ports] else addend,
        rng.choice(form.RESULT_SQUARINGS),
        rng.getrandbits(DIGIT_BITS) * (Join.PICK in (a, b, c)),
    )


class RandomProgram:
    """Both fields share one length, as the core has one FIELD_BITS."""

    def __init__(self, profile, bits, rng, branches=True, special=SpecialField.NONE):
        self.rng, self.ops = rng, set(profile.ops) - (set() if branches else {Op.SKIP})
        self.kinds, self.ports, self.preamble = [], [], []
        self.scalar = rng.getrandbits(_SCALAR_BITS)
        self.parameters = {
            Parameter.FIELD_BITS: bits,
            Parameter.SPECIAL_FIELD: special,
            Parameter.SCALAR_TOP: _SCALAR_BITS - 4,
            Parameter.EXPONENT_TOP: rng.randrange(150, _SCALAR_BITS),
            Parameter.SCALAR_ROUNDS: rng.randint(1, 3),
        }
        has_two_rams = profile.has_serial_unit and profile.row_bits
        if 2 <= bits <= profile.prime_bits and (special.is_prime or not has_two_rams):
            self._prime_field(
                bits, multiplier_facts(profile.units).get("QUOTIENT_BITS"), SPECIAL_PRIMES.get(special)
            )
        if has_two_rams and special.is_prime:
            return
        if profile.binary_bits and Op.BMOD not in self.ops:
            self._fill(_BINARY, lambda: operand(1 << profile.binary_bits, rng))
        elif bits <= profile.binary_bits:
            shift = profile.binary_bits - bits
            is_special = special and special not in SPECIAL_PRIMES
            polynomial = profile.special_fields[special] if is_special else irreducible(bits, rng)
            self._configure(Op.BMOD, (polynomial ^ 1 << bits) << shift)
            self._fill(_BINARY, lambda: operand(1 << bits, rng) << shift)

    def _prime_field(self, bits, quotient_bits, special):
        while not is_prime(p := odd_modulus(bits, self.rng)) and self.ops & {Op.PDIV, Op.PINV}:
            pass
        p = special.modulus if special else p
        constants, limit = special.constants if special else general_constants(p), 4 * p
        if quotient_bits is not None:
            radix = 1 << quotient_bits
            constants, limit = [-pow(p, -1, radix) % radix] * (radix > 1), p
        for index, constant in enumerate(constants):
            self._configure(Op.PCONST, constant, index)
        self._configure(Op.PMOD, limit)
        self._fill(_PRIME, lambda: operand(limit, self.rng))
        if Op.PRECIP in self.ops:
            self.preamble.append(Instruction(Op.LOAD, 2, immediate=PORT_BASE))  # p
            self._configure(Op.PHOLD, 4 * operand(p, self.rng))
            self.preamble.append(Instruction(Op.PRECIP, _PRIME[1][0], (2,)))

    def _load(self, register, value):
        self.preamble.append(Instruction(Op.LOAD, register, immediate=PORT_BASE + len(self.ports)))
        self.ports.append(value)

    def _configure(self, op, value, immediate=0):
        self._load(1, value)
        self.preamble.append(Instruction(op, sources=(1,), immediate=immediate))

    def _fill(self, kind, draw):
        registers = _FUSED_REGISTERS if Op.BFUSED in self.ops else kind[1]
        self.kinds.append(([op for op in kind[0] if op in self.ops], registers, kind[2]))
        for register in registers:
            self._load(register, draw())
        for index in range(16):
            self.preamble.append(
                Instruction(Op.STORE, sources=(self.rng.choice(registers),), immediate=kind[2] + index)
            )

    def __call__(self, address):
        subroutine = [*self._straight(8, False), Instruction(Op.RETURN)]
        code = [Instruction(Op.JUMP, immediate=address + 1 + len(subroutine)), *subroutine, *self.preamble]
        for _ in range(12):
            code.append(
                Instruction(
                    Op.SEEK, immediate=self.rng.choice([Parameter.SCALAR_TOP, Parameter.EXPONENT_TOP])
                )
            )
            self._nest(code, address, depth=0)
        return [*code, Instruction(Op.HALT)]

    def _nest(self, code, address, depth):
        rng = self.rng
        code += self._straight(rng.randrange(16), depth > 0)
        if Op.RESUME in self.ops and depth > 0:
            fetch, seek = (
                Instruction(Op.FETCH, immediate=1),
                Instruction(Op.SEEK, immediate=Parameter.SCALAR_TOP),
            )
            code += [Instruction(Op.RESUME), fetch, seek]
        if Op.STRIDE in self.ops and depth > 0:
            fetch = Instruction(Op.FETCH, immediate=2)
            code += [Instruction(Op.STRIDE), fetch, Instruction(Op.SEEK, immediate=Parameter.SCALAR_TOP)]
        if Op.SKIP in self.ops:
            skipped = self._straight(rng.randrange(4), depth > 0)
            target = address + len(code) + 1 + len(skipped)
            code += [Instruction(Op.SKIP, immediate=target, mask=rng.getrandbits(DIGIT_BITS)), *skipped]
        if rng.random() < 0.3:
            code.append(Instruction(Op.CALL, immediate=address + 1))
        if depth < 2 and rng.random() < 0.5:
            by_parameter = Instruction(Op.LOOPP, immediate=Parameter.SCALAR_ROUNDS)
            code.append(rng.choice([by_parameter, Instruction(Op.LOOP, immediate=rng.randint(1, 3))]))
            top = address + len(code)
            self._nest(code, address, depth + 1)
            code.append(Instruction(Op.REPEAT, immediate=top))

    def _straight(self, length, in_loop):
        code = [self._instruction(in_loop) for _ in range(length)]
        if self.rng.random() < 0.5:
            code.insert(
                self.rng.randint(0, length), Instruction(Op.FETCH, immediate=self.rng.randint(1, DIGIT_BITS))
            )
        return code

    def _instruction(self, in_loop):
        rng = self.rng
        ops, registers, table = rng.choice(self.kinds)
        moves = [op for op in (Op.MOVE, Op.LOAD, Op.STORE, Op.PICK, Op.IFZERO) if op in self.ops]
        op = rng.choice(ops if rng.random() < 0.7 else moves)
        if rng.random() < 0.004:
            op = rng.choice((Op.FLAGZ, Op.FLAGNZ))
        immediate, mask = 0, 0
        if op in (Op.LOAD, Op.STORE):
            immediate, mask = table + rng.randrange(16), rng.randrange(16) * (in_loop or op is Op.LOAD)
        elif op is Op.PICK:
            immediate = rng.getrandbits(DIGIT_BITS)
        elif op is Op.BFUSED:
            immediate = random_form(rng).encode()
        elif op in (Op.FLAGZ, Op.FLAGNZ):
            immediate = rng.choice(list(Flag))
        sources = tuple(rng.choice(registers) for _ in range(op.sources))
        sources = sources[:1] * 2 if op is Op.BTWIN else sources
        return Instruction(op, rng.choice(registers) * op.writes, sources, immediate, mask)
