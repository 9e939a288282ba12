"""A curve's parameters as a value, and what its family must say about it."""

import abc
import dataclasses
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from litecurve.curves.arithmetic.change import Change
from litecurve.curves.arithmetic.fields import Field, field_of
from litecurve.curves.arithmetic.group import Group
from litecurve.curves.elements import Divisor, Element
from litecurve.curves.strength import LEGACY_BELOW, TOY_BITS, Strength, strength_of, supersingular_strength
from litecurve.errors import InvalidCurveError, InvalidKeyError


@dataclass(frozen=True)
class Curve:
    """A curve and, where they are known, its generator and orders. `load_curve` makes and checks one.

    Curves with equal parameters are equal, whatever their names.

    Attributes:
        modulus: The prime p, or the reduction polynomial with its leading bit.
        coefficients: (a, b), (f0, f1, f2, f3) for genus 2, (A,) for Montgomery's form, or (d,) for Edwards's.
            A genus-2 curve that is not in the device's form has (f0, ..., f5, h0, h1, h2).
        n: The prime order of the generator.
        cofactor: The order of the whole group, divided by n.
    """

    name: str = dataclasses.field(compare=False)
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

    def encode(self, element: Element, *, compressed: bool = False) -> bytes:
        """The element as a public key's bytes."""
        self._arithmetic_on(element)
        return self.family.encode(self, element, compressed)

    def decode(self, data: bytes) -> Element:
        """The element in a public key's bytes. It is on the curve, but may lie outside the subgroup."""
        if not isinstance(data, bytes | bytearray | memoryview):
            raise InvalidKeyError(f"a public key must be bytes, not {type(data).__name__}")
        element = self.family.reduced(self, self.family.decode(self, bytes(data)))
        self._arithmetic_on(element)
        return element

    def _arithmetic_on(self, *elements: Element) -> Group[Element]:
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

    def refuse_if_broken(self) -> None:
        """For wherever a key is made or brought. Arithmetic, and a key that exists already, need no strength."""
        if (strength := self.strength) and strength.is_broken:
            raise InvalidCurveError(
                f"{self.name} is broken, and gets no key: {strength.weakness}; use another curve"
            )

    @property
    def field(self) -> Field:
        return field_of(self.modulus, self.family.is_binary)

    @property
    def field_bits(self) -> int:
        """The bit length of p, or the m of GF(2^m)."""
        return self.modulus.bit_length() - (1 if self.family.is_binary else 0)

    @property
    def field_bytes(self) -> int:
        return (self.field_bits + 7) // 8

    @property
    def is_toy(self) -> bool:
        """Whether its keys are so short that they protect nothing."""
        return self.key_order().bit_length() <= TOY_BITS

    @property
    def strength(self) -> Strength | None:
        genus = self.family.genus
        if self.family.is_supersingular(self):
            return supersingular_strength(self.n.bit_length() if self.n else genus * self.field_bits)
        if self.n is None:
            return None
        forms = {self, self.family.device_form(self)[0] if self.family.is_binary else self}
        return strength_of(
            self.field, genus, [form.coefficients for form in forms], self.n, self.cofactor or 1
        )

    @property
    def security_bits(self) -> int | None:
        """The security level under the best known attack; `None` where that depends on an unknown n."""
        return strength.bits if (strength := self.strength) else None

    @property
    def legacy(self) -> bool:
        """Whether the curve gives under 112 bits. Where n is unknown, by the most that its field allows."""
        level = self.security_bits
        return (self.family.genus * self.field_bits // 2 if level is None else level) < LEGACY_BELOW


@dataclass(frozen=True, repr=False)
class Family(abc.ABC):
    """The shape of an equation and the kind of its field, with the encodings and key rules that follow.

    The defaults are those of SEC 1. The families themselves are in families/.
    """

    name: str  # as in the C driver and the gateware
    code: int  # on the wire
    title: str  # in messages and tables
    equation: str
    is_binary: bool = False
    signs: bool = False

    derives: ClassVar[bool] = True  # whether its keys agree on secrets
    signs_digest: ClassVar[bool] = False  # as ECDSA does; otherwise the scheme hashes the message itself
    takes_challenge: ClassVar[bool] = False  # whether that hash is this machine's work, and not the device's
    sends_elements: ClassVar[bool] = False  # whether the device has whole ones for public keys and secrets
    has_octet_keys: ClassVar[bool] = (
        False  # whether both halves of a key are strings of bytes, and not numbers
    )
    protection: ClassVar[str] = "blinded"  # what hides the scalar in an exchange
    genus: ClassVar[int] = 1
    coefficient_names: ClassVar[tuple[str, ...]]
    group: ClassVar[type]  # a Group, or a class that answers the same calls
    coordinates: ClassVar[int]  # the numbers in an element
    key_type: ClassVar[str | None] = None  # JOSE's name for the standards that its key files follow
    cryptography_type: ClassVar[str | None] = None  # X, if its keys are `cryptography`'s XPrivateKey
    has_compressed_form: ClassVar[bool] = False  # beside the usual one
    has_invalid_elements: ClassVar[bool] = True  # false if random bytes are often a public key
    only_curve: ClassVar[str | None] = None  # the name of its one curve, if users can give no others

    def __repr__(self) -> str:
        return self.name

    def arithmetic(self, curve: Curve) -> Group[Any]:
        group: Group[Any] = self.group(curve.field, curve.coefficients)
        return group

    @abc.abstractmethod
    def element(self, numbers: Sequence[int]) -> Element:
        """The element with these `coordinates` numbers, as the table of named curves lists them."""

    def check_form(self, curve: Curve) -> None:  # noqa: B027
        """Raises InvalidCurveError if the equation fixes a coefficient, and the curve has another."""

    def is_supersingular(self, curve: Curve) -> bool:
        """Whether the equation's form alone shows that. Otherwise a small embedding degree does, given n."""
        return False

    # The curve as the device takes it

    def device_form(self, curve: Curve) -> tuple[Curve, Change | None]:
        """With the change of variables that leads there, if one is needed. It may raise UnsupportedError."""
        return curve, None

    # Elements, the identity too

    def element_bytes(self, curve: Curve) -> int:
        return 1 + self.coordinates * curve.field_bytes

    def pack_element(self, curve: Curve, element: Element) -> bytes:
        """The public-key encoding; the identity, which has none, is all zeros."""
        if isinstance(element, Divisor | None) and element == self.arithmetic(curve).identity:
            return bytes(self.element_bytes(curve))
        return self.encode(curve, element, compressed=False)

    def unpack_element(self, curve: Curve, data: bytes) -> Element:
        return self.decode(curve, data) if any(data) else self.arithmetic(curve).identity

    # Public keys and shared secrets

    def public_bytes(self, curve: Curve) -> int:
        return self.element_bytes(curve)

    def secret_bytes(self, curve: Curve) -> int:
        return self.genus * curve.field_bytes

    @abc.abstractmethod
    def encode(self, curve: Curve, element: Element, compressed: bool) -> bytes: ...

    @abc.abstractmethod
    def decode(self, curve: Curve, data: bytes) -> Element: ...

    def reduced(self, curve: Curve, element: Element) -> Element:
        """The element that a decoded one stands for, if a standard allows it several encodings."""
        return element

    def plain_public(self, curve: Curve, data: bytes) -> bytes:
        """A public key in the form that the device takes. Checking more than its form is the firmware's job."""
        return self.encode(curve, self.decode(curve, data), compressed=False)

    def secret(self, curve: Curve, element: Element) -> bytes:
        return self.encode(curve, element, compressed=False)[1 : 1 + self.secret_bytes(curve)]

    # Scalars and private keys

    def scalar_bits(self, curve: Curve) -> int:
        """The length of a scalar whose caller gives none."""
        return curve.n.bit_length() if curve.n else self.genus * curve.field_bits + 1

    def private_bytes(self, curve: Curve) -> int:
        return (curve.key_order().bit_length() + 7) // 8

    def pack_private(self, curve: Curve, private: object) -> bytes:
        """A key as `import_key` takes it, in the device's form. The device checks its range."""
        size = self.private_bytes(curve)
        if not isinstance(private, int) or isinstance(private, bool):
            raise InvalidKeyError(f"a private key on {curve.name} is an int, not {type(private).__name__}")
        if not 0 <= private < 256**size:
            raise _out_of_range(curve)
        return private.to_bytes(size)

    def unpack_private(self, curve: Curve, data: bytes) -> int | bytes:
        """The bytes of a key file's private key, as `import_key` takes them."""
        if not 0 < int.from_bytes(data) < curve.key_order():
            raise _out_of_range(curve)
        return int.from_bytes(data)

    def mismatch(self, private: Any) -> str:
        """The likely reason why a private key is not that of the public key in its file."""
        return "its file is cut or damaged, or was put together from two keys"

    def scalar_of(self, private: Any) -> int:
        """What the device multiplies by, for a key as `import_key` takes it."""
        return int(private)

    def random_key(self, curve: Curve, rng: random.Random) -> tuple[int | bytes, int]:
        """A key for tests and measurements, and its scalar. It is seeded, so it protects nothing."""
        k = rng.randrange(1, curve.key_order())
        return k, k

    # Signatures

    def challenge(self, curve: Curve, commitment: bytes, public: bytes, message: bytes) -> int:
        """In a family that `takes_challenge`, the e of the device's answer s = nonce + e key."""
        raise NotImplementedError


def _out_of_range(curve: Curve) -> InvalidKeyError:
    return InvalidKeyError(f"the private key is out of range: on {curve.name} it lies from 1 to n - 1")
