"""Whether a modulus gives a field."""

import secrets

from litecurve.curves.arithmetic.fields import BinaryField

_ROUNDS = 40


def is_prime(n: int) -> bool:
    """Miller and Rabin's test. The bases are random, so even a crafted composite passes once in 2^80."""
    if n < 5 or n % 2 == 0:
        return n in (2, 3)
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for _ in range(_ROUNDS):
        power = pow(2 + secrets.randbelow(n - 3), (n - 1) >> twos, n)
        if power == 1:
            continue
        for _ in range(twos):
            if power == n - 1:
                break
            power = power * power % n
        else:
            return False
    return True


def is_irreducible(polynomial: int) -> bool:
    """Ben-Or's test over GF(2): a factor of degree d divides x^(2^d) + x, which then has no inverse."""
    if polynomial < 2:
        return False
    ring, x = BinaryField(polynomial), 0b10
    power = x
    for _ in range(ring.degree // 2):
        power = ring.mul(power, power)
        try:
            ring.inv(power ^ x)
        except ZeroDivisionError:
            return False
    return True
