"""Moduli for the tests."""

from litecurve.curves.arithmetic.primality import is_irreducible


def odd_modulus(bits, rng):
    """Often one with an extreme low end, which makes the folding constants as large or small as they get."""
    top = 1 << bits - 1
    return rng.choice([rng.randrange(top) | 1, rng.randrange(top) | 1, 1, top - 1]) | top


def polynomial_product(a, b, modulus):
    product = 0
    for i in range(b.bit_length()):
        product ^= (a << i) * (b >> i & 1)
    while product.bit_length() >= modulus.bit_length():
        product ^= modulus << product.bit_length() - modulus.bit_length()
    return product


def irreducible(m, rng):
    """A dense one."""
    while not is_irreducible(modulus := 1 << m | rng.getrandbits(m)):
        pass
    return modulus


def operand(limit, rng):
    return rng.choice([0, 1 % limit, limit - 1, *(rng.randrange(limit) for _ in range(5))])
