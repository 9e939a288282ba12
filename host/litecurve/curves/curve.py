"""A curve's parameters, as a value."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from litecurve.curves.elements import Element
from litecurve.errors import InvalidCurveError, InvalidKeyError

if TYPE_CHECKING:
    from litecurve.curves.families.family import Family
    from litecurve.curves.reference.group import Group

# (bits of n, level): the steps of NIST SP 800-57 with one at 96, and with 128 starting a little early, as
# is customary for X25519 and for genus 2 over 127-bit fields.
_SECURITY_LEVELS = ((512, 256), (384, 192), (250, 128), (224, 112), (192, 96), (160, 80))
_LEGACY_BELOW = 112


@dataclass(frozen=True)
class Curve:
    """A curve and, where they are known, its generator and orders. `load_curve` makes and checks one.

    Curves with equal parameters are equal, whatever their names.

    Attributes:
        modulus: The prime p, or the reduction polynomial with its leading bit.
        coefficients: (a, b), (f0, f1, f2, f3) for genus 2, (A,) for Montgomery's form, or (d,) for Edwards's.
        n: The prime order of the generator.
        cofactor: The order of the whole group, divided by n.
    """

    name: str = field(compare=False)
    family: "Family"
    modulus: int
    coefficients: tuple[int, ...]
    generator: Element = None
    n: int | None = None
    cofactor: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "coefficients", tuple(self.coefficients))

    def __str__(self) -> str:
        return self.name

    def add(self, a: Element, b: Element) -> Element:
        """a + b, on this machine. Like `negate` and `multiply`, it takes variable time: give it no secret."""
        return self._arithmetic_on(a, b).add(a, b)

    def negate(self, element: Element) -> Element:
        return self._arithmetic_on(element).negate(element)

    def multiply(self, k: int, element: Element) -> Element:
        """[k]element, for any int k."""
        if not isinstance(k, int):
            raise InvalidKeyError(f"the scalar comes first and is an int, not {type(k).__name__}")
        return self._arithmetic_on(element).scalar_mult(k, element)

    def _arithmetic_on(self, *elements: Element) -> "Group[Element]":
        group = self.family.arithmetic(self)
        for element in elements:
            if not group.contains(element):
                raise InvalidKeyError(
                    f"{element!r:.200} is not on {self.name}; check its kind, and reduce its coordinates"
                )
        return group

    def key_order(self) -> int:
        """n, if enough is known of the group to have keys in it."""
        if self.n is None or self.cofactor is None or self.generator is None:
            raise InvalidCurveError(
                f"{self.name} allows scalar_mult but no keys; for keys, give its generator, n and cofactor, "
                "which `litecurve curves FILE --json` finds over a toy field"
            )
        return self.n

    @property
    def field_bits(self) -> int:
        """The bit length of p, or the m of GF(2^m)."""
        return self.modulus.bit_length() - (1 if self.family.is_binary else 0)

    @property
    def field_bytes(self) -> int:
        return (self.field_bits + 7) // 8

    @property
    def security_bits(self) -> int | None:
        """The customary security level, judged by the size of n alone; `None` where n is unknown."""
        if self.n is None:
            return None
        bits = self.n.bit_length()
        return next((level for least, level in _SECURITY_LEVELS if bits >= least), bits // 2)

    @property
    def legacy(self) -> bool:
        """Whether the curve gives under 112 bits. Where n is unknown, by the most that its field allows."""
        level = self.security_bits
        return (self.family.genus * self.field_bits // 2 if level is None else level) < _LEGACY_BELOW
