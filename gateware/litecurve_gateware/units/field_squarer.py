"""A squarer for one special GF(2^m), beside a multiplier that takes any. In other fields it takes no work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from migen import If, Signal

from ..isa import Op, SpecialField
from ..logic import shifted
from . import gf2m
from .contract import Context, Timing, Unit, UnitSpec

_FIELD, _POLYNOMIAL = SpecialField.TRINOMIAL_127, gf2m.TRINOMIAL_127


@dataclass(frozen=True)
class FieldSquarer(UnitSpec):
    """Values lie at the top of `bits` bits, as in the multiplier/inverter."""

    bits: int
    is_used: bool = True

    title = "squarer"

    @property
    def ops(self) -> tuple[Op, ...]:
        return (Op.BTWIN,) if self.is_used else ()

    @property
    def width(self) -> int:
        return self.bits

    @property
    def special_fields(self) -> dict[SpecialField, int]:
        return {_FIELD: _POLYNOMIAL}

    def working_in(self, field: SpecialField) -> UnitSpec:
        return replace(self, is_used=field is _FIELD)

    def issue_cycles(self, op: Op) -> int:
        """The second operand equals the first, so it is not read."""
        return 1

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(latency=3, interval=3)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        a = operands[0] >> self._alignment
        return gf2m.product(a, a, _POLYNOMIAL) << self._alignment

    def build(self) -> Unit:
        unit = Unit(self)
        a = Signal(gf2m.degree(_POLYNOMIAL), name="a", reset_less=True)
        # It clears itself, as the program that wipes the units runs in no special field.
        unit.sync += If(unit.taken, a.eq(0)).Elif(unit.arrives[0], a.eq(unit.operand[self._alignment :]))
        unit.comb += unit.result.eq(shifted(gf2m.square(unit, a, _POLYNOMIAL), self._alignment))
        unit.deliver(unit.arrives[0], unit.address)
        unit.one_at_a_time(unit.taken, unit.works_in(_FIELD))
        return unit

    @property
    def _alignment(self) -> int:
        return self.bits - gf2m.degree(_POLYNOMIAL)
