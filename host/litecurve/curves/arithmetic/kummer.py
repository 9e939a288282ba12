"""The Kummer surface of Gaudry and Schost's curve, and its points in 32 bytes, after Renes and Smith (2017).

    Mumford's (u, v)  <->  Flynn's (z : u1 : u0 : k)  <->  tetragonal (l1 : l2 : l3 : l4)  <->  bytes

The middle step is linear. In the last coordinates the surface is k2 l4^2 - 2 k3 l4 + k4 = 0, where the k are
polynomials in the other three. So the bytes hold those three, scaled so that the last one that is not zero is 1,
and a bit that chooses the root. A divisor and its negative are one point.
"""

import functools
from collections.abc import Sequence

from litecurve.curves.arithmetic.fields import PrimeField
from litecurve.curves.arithmetic.jacobian import Jacobian
from litecurve.curves.elements import Divisor

P = 2**127 - 1
POINT_BYTES = 32
THETAS = (11, 22, 19, 3)  # squared; the first one is to be negated
DUAL_THETAS = tuple(abs(sum(THETAS) - 2 * theta) for theta in THETAS)

_FIELD = PrimeField(P)
_KAPPAS = (1097, 569, 128, -961)  # a row of the map from the thetas' coordinates to the tetragonal ones
_Q = (3575, 9625, 4625, 12259, 11275, 7475, 6009, 43991)  # the constants of k2, k3 and k4

Vector = Sequence[int]


def ratio(numerator: int, denominator: int) -> int:
    return numerator * pow(denominator, -1, P) % P


def roots() -> list[int]:
    """Those of f: Rosenhain's 0, 1, lambda, mu and nu (Gaudry, 2007), moved so that they add up to zero."""
    (a, b, c, d), (dual_a, dual_b, dual_c, dual_d) = THETAS, DUAL_THETAS
    root = pow(ratio(-dual_c * dual_d, dual_a * dual_b), (P + 1) // 4, P)
    factor = ratio(1 + root, 1 - root)
    rosenhain = (0, 1, ratio(-a * c, b * d), ratio(c * factor, d), ratio(-a * factor, b))
    return [(x - ratio(sum(rosenhain), 5)) % P for x in rosenhain]


def planes() -> list[Vector]:
    """Times its theta, each gives one of the surface's usual coordinates from Flynn's."""
    fifth, a, b, c, d = roots()
    pairs = (a, c, b * d), (b, d, a * c), (a, d, b * c), (b, c, a * d)
    return [(fifth * others - (r + s) * r * s, r * s, r + s, 1) for r, s, others in pairs]


def compress(jacobian: Jacobian, divisor: Divisor) -> bytes:
    return pack(_applied(_to_tetragonal(), _to_flynn(jacobian, divisor)))


def decompress(jacobian: Jacobian, data: bytes) -> Divisor:
    """One of the point's two divisors. A ValueError says why there is none."""
    divisor = _from_flynn(jacobian, _applied(_from_tetragonal(), unpack(data)))
    if divisor is None:
        raise ValueError("it belongs to the curve's twist")
    return divisor


def pack(point: Vector) -> bytes:
    """From the tetragonal coordinates."""
    scale = next(x for x in (*point[2::-1], point[3]) if x % P)
    l1, l2, l3, l4 = (ratio(x, scale) for x in point)
    k2, k3, _ = _quadratic(l1, l2, l3)
    choice = (k2 * l4 - k3) % P % 2
    return (l1 | l3 << 127 | l2 << 128 | choice << 255).to_bytes(POINT_BYTES, "little")


def unpack(data: bytes) -> Vector:
    """The reference code may write a zero as p, which is odd. So p means 0, and a double root takes either bit."""
    number = int.from_bytes(data, "little")
    l1, l3, l2, choice = (number & P) % P, number >> 127 & 1, (number >> 128 & P) % P, number >> 255
    if (last := l3 or l2 or l1) == 0:
        return 0, 0, 0, 1  # the identity
    k2, k3, k4 = _quadratic(l1, l2, l3)
    for l4 in _FIELD.roots(k2, -2 * k3 % P, k4) if last == 1 else ():
        offset = (k2 * l4 - k3) % P
        if offset == 0 or offset % 2 == choice:
            return l1, l2, l3, l4
    raise ValueError("no point of the Kummer surface has these bytes")


def _quadratic(l1: int, l2: int, l3: int) -> tuple[int, int, int]:
    """k2, k3 and k4, for an l3 of 0 or 1."""
    q0, q1, q2, q3, q4, q5, q6, q7 = _Q
    k2 = (q5 * l1) ** 2 + (q3 * l2) ** 2 + l3 * q4**2 - 2 * q3 * (q2 * l1 * l2 + l3 * (q0 * l1 - q1 * l2))
    k3 = q3 * (q0 * (l1**2 + l3) * l2 - q1 * (l2**2 + l3) * l1)
    k3 += l3 * (q2 * q3 * (l1**2 + l2**2) - q6 * q7 * l1 * l2)
    k4 = (q4 * l1 * l2) ** 2
    k4 += l3 * ((q3 * l1) ** 2 + (q5 * l2) ** 2 - 2 * q3 * l1 * l2 * (q0 * l2 - q1 * l1 + q2))
    return k2 % P, k3 % P, k4 % P


def _to_flynn(jacobian: Jacobian, divisor: Divisor) -> Vector:
    """k + u1 u0 is the constant term of (f - v^2) / u. The lighter divisors are the limits of that."""
    _, _, f2, f3, *_ = jacobian.f
    match divisor.u:
        case (u0, u1, _):
            return 1, u1, u0, f2 - divisor.v[1] ** 2 - u1 * (f3 + u1**2 - u0)
        case (u0, _):
            return 0, 1, u0, u0**2
    return 0, 0, 0, 1


def _from_flynn(jacobian: Jacobian, point: Vector) -> Divisor | None:
    """Of the divisors with the point's u, the first that has its k too."""
    scale = next(x for x in point if x)
    z, u1, u0, k = (ratio(x, scale) for x in point)
    if not z and not u1:
        return jacobian.identity
    divisors = jacobian.fibre(1 + u0 + P * (u1 + 1 if z else 0))
    return next((d for d in divisors if _to_flynn(jacobian, d)[3] % P == k), None)


@functools.cache
def _to_tetragonal() -> list[Vector]:
    signed_thetas = (-THETAS[0], *THETAS[1:])
    usual = [[theta * x for x in plane] for theta, plane in zip(signed_thetas, planes(), strict=True)]
    columns = list(zip(*usual, strict=True))
    return [_applied(columns, [_KAPPAS[i ^ j] for j in range(4)]) for i in range(4)]


@functools.cache
def _from_tetragonal() -> list[Vector]:
    """By Gauss and Jordan. No pivot of this matrix is zero."""
    rows = [[*row, *(int(i == j) for j in range(4))] for i, row in enumerate(_to_tetragonal())]
    for i in range(4):
        pivot = [ratio(x, rows[i][i]) for x in rows[i]]
        rows = [[(x - row[i] * y) % P for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[4:] for row in rows]


def _applied(matrix: Sequence[Vector], vector: Vector) -> Vector:
    return [sum(a * b for a, b in zip(row, vector, strict=True)) % P for row in matrix]
