"""What a family must say about its curves. The defaults are those of SEC 1."""

import abc
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from litecurve.curves.curve import Curve
from litecurve.curves.elements import Divisor, Element
from litecurve.curves.reference.group import Group
from litecurve.errors import InvalidKeyError

UNCOMPRESSED = 4


@dataclass(frozen=True, repr=False)
class Family(abc.ABC):
    """The shape of an equation and the kind of its field, with the encodings and key rules that follow."""

    name: str  # as in the C driver and the gateware
    code: int  # on the wire
    title: str  # in messages and tables
    equation: str
    is_binary: bool = False
    signs: bool = False

    derives: ClassVar[bool] = True  # whether its keys agree on secrets
    signs_digest: ClassVar[bool] = False  # as ECDSA does; otherwise the device hashes the message
    protection: ClassVar[str] = "blinded"  # what hides the scalar in an exchange
    genus: ClassVar[int] = 1
    coefficient_names: ClassVar[tuple[str, ...]]
    coordinates: ClassVar[int]  # the numbers in an element
    key_type: ClassVar[str | None] = None  # JOSE's name for the standards that its key files follow
    has_compressed_form: ClassVar[bool] = False  # beside the usual one
    has_invalid_elements: ClassVar[bool] = True  # false if random bytes are often a public key
    only_curve: ClassVar[str | None] = None  # the name of its one curve, if users can give no others

    def __repr__(self) -> str:
        return self.name

    @abc.abstractmethod
    def arithmetic(self, curve: Curve) -> Group[Any]: ...

    @abc.abstractmethod
    def element(self, numbers: Sequence[int]) -> Element:
        """The element with these `coordinates` numbers, as the table of named curves lists them."""

    def check_form(self, curve: Curve) -> None:  # noqa: B027
        """Raises InvalidCurveError if the equation fixes a coefficient, and the curve has another."""

    # Elements as the device takes them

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

    def scalar_of(self, private: Any) -> int:
        """What the device multiplies by, for a key as `import_key` takes it."""
        return int(private)

    def random_key(self, curve: Curve, rng: random.Random) -> tuple[int | bytes, int]:
        """A key for tests and measurements, and its scalar. It is seeded, so it protects nothing."""
        k = rng.randrange(1, curve.key_order())
        return k, k


def pack_numbers(curve: Curve, *numbers: int) -> bytes:
    """Each is big-endian, and as long as the field."""
    if not all(isinstance(number, int) and 0 <= number < 256**curve.field_bytes for number in numbers):
        raise InvalidKeyError(f"a coordinate is out of range for {curve.name}")
    return b"".join(number.to_bytes(curve.field_bytes) for number in numbers)


def unpack_tagged(curve: Curve, data: bytes, counts: Mapping[int, int], forms: str) -> tuple[int, list[int]]:
    """A tag and its numbers. `counts` says how many follow each tag, and `forms` says the same in words."""
    size = curve.field_bytes
    if data == b"\0":
        raise InvalidKeyError("the identity is never a public key")
    if not data or data[0] not in counts or len(data) != 1 + counts[data[0]] * size:
        found = f"has {len(data)} and starts with {data[0]:02x}" if data else "is empty"
        raise InvalidKeyError(f"a public key on {curve.name} has {forms}; this one {found}")
    return data[0], [int.from_bytes(data[i : i + size]) for i in range(1, len(data), size)]


def wrong_element(curve: Curve, wanted: str, element: object) -> InvalidKeyError:
    return InvalidKeyError(f"an element of {curve.name} is {wanted}, not {type(element).__name__}")


def _out_of_range(curve: Curve) -> InvalidKeyError:
    return InvalidKeyError(f"the private key is out of range: on {curve.name} it lies from 1 to n - 1")
