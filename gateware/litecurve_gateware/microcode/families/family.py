"""How a curve family and its methods are described to the compiler, the driver and a profile."""

import dataclasses
import enum
from collections.abc import Mapping
from dataclasses import dataclass

from ...isa import Op, SpecialField
from .. import blinding
from ..field import FieldKind
from ..jobs import Body, Job
from ..signatures import Equation


class Recoding(enum.IntEnum):
    """How the driver writes the scalar. The methods' docstrings have the layouts."""

    BITS = 0
    WINDOWS = 1
    BINARY_DIGITS = 2
    NAF_DIGITS = 3
    MASKED_BITS = 4
    COMB = 5


@dataclass(frozen=True)
class Method:
    """A scalar multiplication. Unless it `is_complete`, it raises SPECIAL where it has no answer."""

    name: str
    body: Body
    recoding: Recoding
    is_complete: bool = False
    control: tuple[Op, ...] = ()  # what it needs of isa.OPTIONAL_CONTROL
    needs_surface: bool = False  # whether it takes only a curve for which the driver can fill Port.SURFACE

    @property
    def job(self) -> Job:
        return Job.COMPLETE_METHOD if self.is_complete else Job.FAST_METHOD

    @property
    def is_constant_time(self) -> bool:
        return Op.SKIP not in self.control


@dataclass(frozen=True)
class Comb:
    """The two programs by which a family finds public keys from a table."""

    teeth: int
    tabulate: Body
    multiply: Body


@dataclass(frozen=True)
class Scheme:
    """The further programs by which a family signs: some on its curve, and some modulo the order n."""

    name: str  # as in the driver's lc_scheme
    on_curve: Mapping[Job, Body] = dataclasses.field(hash=False)
    equation: Equation = dataclasses.field(hash=False)


@dataclass(frozen=True)
class Family:
    """`programs` are those that it has in every profile. Each profile chooses its methods."""

    name: str  # as in the driver's litecurve_family
    field: FieldKind
    genus: int
    usual_bits: int  # programs are scheduled for this size, if the profile takes it
    programs: Mapping[Job, Body] = dataclasses.field(default_factory=dict, hash=False)
    usual_field: SpecialField = SpecialField.NONE  # and for this field
    borrows_from: "Family | None" = None  # the family whose programs it runs, if only its keys are its own


@dataclass(frozen=True)
class Support:
    """A family in a profile. The first method is the default, which stored keys use."""

    family: Family
    bits: int
    methods: tuple[Method, ...]
    polynomial: int | None = None  # if the units are built for one field alone
    comb: Comb | None = None
    scheme: Scheme | None = None

    def __post_init__(self) -> None:
        complete = [method for method in self.methods if method.is_complete]
        if not complete or not (self.methods[0].is_constant_time and complete[0].is_constant_time):
            raise ValueError(f"{self.family.name} needs a default and a complete method, both constant-time")

    @property
    def programs(self) -> Mapping[Job, Body]:
        """Those in the curve's field, but for its methods."""
        combs = {Job.TABULATE: self.comb.tabulate, Job.COMB: self.comb.multiply} if self.comb else {}
        return {**self.family.programs, **combs, **(self.scheme.on_curve if self.scheme else {})}

    @property
    def control(self) -> set[Op]:
        """What its programs need of isa.OPTIONAL_CONTROL."""
        return {op for method in self.methods for op in method.control} | (
            {Op.STRIDE} if self.comb else set()
        )

    @property
    def order_bits(self) -> int:
        """The longest group order, by Hasse and Weil."""
        return self.bits * self.family.genus + 1

    @property
    def modulus_bits(self) -> int:
        """Of the widest field that it needs. To sign, that includes the integers modulo n."""
        return self.bits * (self.family.genus if self.scheme else 1)

    @property
    def blinding_bits(self) -> int:
        """The longest r in a blinded scalar k + r n."""
        return blinding.longest_bits(self.order_bits)

    @property
    def masks_scalars(self) -> bool:
        return any(method.recoding is Recoding.MASKED_BITS for method in self.methods)

    @property
    def random_words(self) -> int:
        """The most that blinding takes: an r or a mask for each attempt, and a scale for the coordinates."""
        blinder_bits = max(self.blinding_bits, self.bits * self.masks_scalars)
        return blinding.ATTEMPTS * -(-blinder_bits // 32) + -(-self.bits // 32)

    @property
    def surface_method(self) -> Method | None:
        """The default instead of the first, on the curves that it takes."""
        return next((method for method in self.methods if method.needs_surface), None)

    @property
    def fallback(self) -> Method:
        return next(method for method in self.methods if method.is_complete)
