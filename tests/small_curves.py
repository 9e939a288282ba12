"""Random small curves of each family, with their orders counted."""

import litecurve
from litecurve.curves import families, reference
from litecurve.curves.arithmetic.primality import is_prime
from litecurve.curves.curve import Curve
from tests.gateware.fields import irreducible

FAMILIES = (families.PRIME, families.BINARY, families.PRIME_GENUS2, families.BINARY_GENUS2)
_P = "0xa200000000000000000000000000033cd7b389b53c9d5f702f55b5600924e99b"
ANOMALOUS = {  # large, but as weak as the small ones
    "field": {"type": "prime", "p": _P},
    "a": "0x7584831652a4557ddcda7a89bc8e7ec9588e1d20ae954ebb4ba890657ce59507",
    "b": "0x89a7a89bc8e7c7016cc3ae4ed7a1052039e5f9868718f56e0cac9191b8ed7eca",
    "gx": 1,
    "gy": "0x1bf015fb2a7da10c2ab100332675edc1ae2948a85f085041696345604af1c62b",
    "n": _P,
}


def random_curve(family, bits, rng, modulus=None):
    """Of unknown order."""
    given = modulus
    while True:
        modulus = given or (
            irreducible(bits, rng) if family.is_binary else rng.getrandbits(bits) | 1 << bits - 1 | 1
        )
        if not family.is_binary and not is_prime(modulus):
            continue
        size = 1 << bits if family.is_binary else modulus
        coefficients = [rng.randrange(size) for _ in range(2 * family.genus)]
        if family is families.BINARY_GENUS2:
            coefficients[1:3] = 0, 1
        try:
            return litecurve.load_curve(Curve("random", family, modulus, coefficients))
        except litecurve.InvalidCurveError:
            continue  # singular


def random_equation(modulus, is_binary, h_degree, rng):
    """A genus-2 curve with every term that its h's degree allows. h is 0 for the degree -1."""
    field = {"type": "binary", "modulus": modulus} if is_binary else {"type": "prime", "p": modulus}
    size = 1 << modulus.bit_length() - 1 if is_binary else modulus

    def polynomial(degree):
        return [rng.randrange(i == degree, size) for i in range(degree + 1)]

    while True:
        try:
            return litecurve.load_curve({"field": field, "f": polynomial(5), "h": polynomial(h_degree)})
        except litecurve.InvalidCurveError as error:
            assert "singular" in str(error)


def curve_with_cofactor(family, bits, cofactor, rng):
    for _ in range(1000):
        bare = random_curve(family, bits, rng)
        n, rest = divmod(reference.group_of(bare).count(), cofactor)
        if rest or not is_prime(n) or cofactor % n == 0:
            continue
        generator = reference.scalar_mult(bare, cofactor, reference.random_element(bare, rng))
        if generator != reference.identity(bare):
            return litecurve.load_curve(
                Curve("random", family, bare.modulus, bare.coefficients, generator, n, cofactor)
            )
    raise AssertionError(f"found no curve with cofactor {cofactor}")
