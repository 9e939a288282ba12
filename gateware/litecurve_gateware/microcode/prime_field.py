"""GF(p) on each kind of multiplier: how elements are represented, set up and inverted."""

from abc import abstractmethod
from collections.abc import Collection, Sequence

from ..isa import Flag, Op, Parameter
from ..registers import PORT_BASE, Port
from ..units.contract import ReducingMultiplier, UnitSpec
from ..units.montgomery.multiplier import ADDER_MODULUS_PORT, CONSTANT_PORTS, MontgomeryMultiplier
from ..units.montgomery.schedule import DIGIT_BITS, HEADROOM_BITS, digits
from ..units.serial_prime.schedule import WORD_BITS, words
from ..units.serial_prime.unit import SerialPrimeUnit
from .field import Element, Field, FieldKind
from .graph import MicrocodeError
from .tracer import Table, Tracer

EXPONENT_WINDOW = 4


class PrimeField(Field):
    kind = FieldKind.PRIME
    add = Op.PADD
    subtract = Op.PSUB
    multiply = Op.PMUL


def reducing_multiplier(units: Sequence[UnitSpec]) -> ReducingMultiplier | None:
    return next((unit for unit in units if isinstance(unit, ReducingMultiplier)), None)


def _folding_multiplier(units: Sequence[UnitSpec]) -> MontgomeryMultiplier | None:
    return next((unit for unit in units if isinstance(unit, MontgomeryMultiplier)), None)


def _serial_unit(units: Sequence[UnitSpec]) -> SerialPrimeUnit | None:
    return next((unit for unit in units if isinstance(unit, SerialPrimeUnit)), None)


def prime_field(tracer: Tracer, units: Sequence[UnitSpec], ops: Collection[Op]) -> PrimeField:
    multiplier = reducing_multiplier(units)
    if _serial_unit(units):
        return _SerialField(tracer)
    if multiplier is None:
        if Op.PMUL in ops and not _folding_multiplier(units):
            raise MicrocodeError("a unit with PMUL must be a ReducingMultiplier or a MontgomeryMultiplier")
        return _FoldingField(tracer)
    return _ReducedField(tracer, multiplier, ops) if multiplier.radix_bits else _PlainField(tracer)


def multiplier_facts(units: Sequence[UnitSpec]) -> dict[str, int]:
    """What the driver must know of the prime multiplier. Their names choose the C file that prepares its constants."""
    if unit := _folding_multiplier(units) or _serial_unit(units):
        return unit.driver_facts
    reducing = reducing_multiplier(units)
    return {"QUOTIENT_BITS": reducing.quotient_bits if reducing else 0, "HEADROOM_BITS": 0}


def radix_bits(units: Sequence[UnitSpec], field_bits: int) -> int:
    """An element x is held as x R, and R is 2 to this power."""
    if _serial_unit(units):
        return WORD_BITS * words(field_bits)
    reducing = reducing_multiplier(units)
    return reducing.radix_bits if reducing else DIGIT_BITS * digits(field_bits)


class _PlainField(PrimeField):
    """Elements are themselves, below p. It needs a divider."""

    def __init__(self, tracer: Tracer) -> None:
        super().__init__(tracer, PORT_BASE + Port.UNIT)

    def set_up(self) -> None:
        self.tracer.emit(Op.PMOD, self.tracer.load(Port.MODULUS))

    def inverse(self, element: Element) -> Element:
        return self.one / element

    def divide(self, numerator: Element, denominator: Element) -> Element:
        return self.apply(Op.PDIV, numerator, denominator)


class _MontgomeryField(PrimeField):
    """An element x is held as x R."""

    def __init__(self, tracer: Tracer) -> None:
        self._r_squared = tracer.reserve()
        super().__init__(tracer, tracer.reserve())

    def inverse(self, element: Element) -> Element:
        return self.tracer.function("prime inverse", self._invert, element)

    @abstractmethod
    def _invert(self, element: Element) -> Element: ...

    def _derive_constants(self, start: Element, doublings: int | Parameter, exponent: int) -> None:
        """R^2 is the Montgomery form of R: doublings reach that of a power of two, and a power does the rest."""
        power = self.tracer.variable(start)
        with self.tracer.loop(doublings):
            power.set(2 * power.get())
        r_squared = power.get() ** exponent
        one = self._leave(r_squared)
        self._store(self._r_squared, r_squared)
        self._store(self.one_address, one)
        # A fault that loses a constant makes every element zero, and then every later test would pass.
        one.is_zero().report(Flag.REJECTED)

    def _enter(self, word: Element) -> Element:
        return word * self._at(self._r_squared)

    def _leave(self, element: Element) -> Element:
        return element * self.word(Port.UNIT)


class _FoldingField(_MontgomeryField):
    """For the DSP multiplier and its inverter. Elements lie below 4p, and results leave as 4 * (x mod p)."""

    def set_up(self) -> None:
        """With n digits, the doublings reach the Montgomery form of 2^n, whose 36th power is R."""
        for constant, port in CONSTANT_PORTS.items():
            self.tracer.emit(Op.PCONST, self.tracer.load(port), immediate=constant)
        self.tracer.emit(Op.PMOD, self.tracer.load(ADDER_MODULUS_PORT))
        self._derive_constants(self.word(Port.TOP_BIT), Parameter.FIELD_ROUNDS, DIGIT_BITS)

    def canonical(self, element: Element) -> Element:
        return (1 << HEADROOM_BITS) * element

    def _invert(self, element: Element) -> Element:
        """The inverter takes 4 x R, and gives its inverse or the negative of that. A product with x tells which."""
        tracer, r_squared = self.tracer, self._at(self._r_squared)
        tracer.emit(Op.PHOLD, self.canonical(element).node)
        tracer.fence()
        signed = self.apply(Op.PRECIP, self.word(Port.MODULUS)) * (4 * r_squared**2)
        return signed * (signed * element)


class _PowerField(_MontgomeryField):
    """Elements lie below p, and an inverse is a power."""

    def __init__(self, tracer: Tracer) -> None:
        self._powers = tracer.reserve(1 << EXPONENT_WINDOW)
        super().__init__(tracer)

    def _invert(self, element: Element) -> Element:
        """The power p - 2, by fixed windows. It moves the scalar cursor."""
        tracer, size = self.tracer, 1 << EXPONENT_WINDOW
        powers = Table(tracer, element, size, [self._powers])
        powers.store(0, self.one)
        power = tracer.variable(self.one)
        with tracer.loop(size - 1):
            power.set(power.get() * element)
            powers.store(size - 1, power.get(), counted=True)
        tracer.seek(Parameter.EXPONENT_TOP)
        tracer.fetch(EXPONENT_WINDOW)
        power.set(powers.lookup())
        with tracer.loop(Parameter.EXPONENT_ROUNDS):
            tracer.fetch(EXPONENT_WINDOW)
            power.set(power.get() ** size * powers.lookup())
        return power.get()


class _SerialField(_PowerField):
    def set_up(self) -> None:
        """With n words, the doublings reach the Montgomery form of 2^n, whose 32nd power is R."""
        self.tracer.emit(Op.PMOD, self.tracer.load(Port.MODULUS))
        self.tracer.emit(Op.PCONST, self.tracer.load(Port.QUOTIENT))
        self._derive_constants(self.word(Port.TOP_BIT), Parameter.FIELD_ROUNDS, WORD_BITS)


class _ReducedField(_PowerField):
    """R is the same for every p."""

    def __init__(self, tracer: Tracer, multiplier: ReducingMultiplier, ops: Collection[Op]) -> None:
        super().__init__(tracer)
        self._multiplier, self._ops = multiplier, ops

    def set_up(self) -> None:
        self.tracer.emit(Op.PMOD, self.tracer.load(Port.MODULUS))
        if self._multiplier.quotient_bits:
            self.tracer.emit(Op.PCONST, self.tracer.load(Port.QUOTIENT))
        bits = self._multiplier.radix_bits
        self._derive_constants(self.word(Port.UNIT), bits + 1, bits)

    def inverse(self, element: Element) -> Element:
        return self._kaliski(element) if Op.PINV in self._ops else super().inverse(element)

    def _kaliski(self, element: Element) -> Element:
        """In Ahmadi's three phases. In fixed time the first and last cancel; they stay for his study of them."""
        tracer, owner = self.tracer, self.tracer.phase
        tracer.block.phase = f"{owner}: before inversion"
        unit = self.word(Port.UNIT)
        tracer.begin(f"{owner}: convert")
        element *= unit
        for phase, op in (("calculation", Op.PINV), ("halving", Op.PHALVE)):
            tracer.begin(f"{owner}: {phase}")
            element = self.apply(op, element)
        tracer.begin(f"{owner}: after inversion")
        return element
