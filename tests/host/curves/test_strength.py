"""The security level follows the best known attack."""

import dataclasses
import itertools

import pytest

from litecurve import InvalidCurveError, load_curve
from litecurve.curves import families
from litecurve.curves.arithmetic.change import Change
from litecurve.curves.arithmetic.primality import is_prime
from litecurve.curves.counting import completed
from litecurve.curves.curve import Curve
from litecurve.curves.families.genus2 import changed
from litecurve.curves.registry import NAMED_CURVES, named
from tests import vectors
from tests.host.keyfiles.support import openssl
from tests.small_curves import ANOMALOUS


def prime_curve(p, a, b, n):
    return load_curve({"field": {"type": "prime", "p": p}, "a": a, "b": b, "n": n})


def supersingular(bits):
    """y^2 = x^3 + x has p + 1 points, so its embedding degree is 2."""
    start = 1 << bits - 3
    n = next(n for n in itertools.count(start + 1, 2) if is_prime(n) and is_prime(4 * n - 1))
    return prime_curve(4 * n - 1, 1, 0, n)


def assert_broken(curve, bits, cause):
    assert (curve.security_bits, curve.legacy) == (bits, True)
    with pytest.raises(InvalidCurveError, match=f"is broken, and gets no key: .*{cause}"):
        curve.refuse_if_broken()


def test_no_named_curve_has_a_weakness():
    assert [curve.name for curve in NAMED_CURVES if curve.strength.weakness] == []


def test_an_anomalous_curve():
    assert_broken(load_curve(ANOMALOUS), 0, "anomalous")
    jacobian = named("g2-p127")
    assert_broken(dataclasses.replace(jacobian, n=jacobian.modulus), 0, "anomalous")


def test_a_small_embedding_degree():
    assert_broken(supersingular(256), 57, "embedding degree is 2, .* 512 bits")


def test_a_pairing_curve_is_weaker_than_its_n_but_gets_keys():
    u = 4965661367192848881  # BN254, which Barbulescu and Duquesne put at about 100 bits
    p = 36 * u**4 + 36 * u**3 + 24 * u**2 + 6 * u + 1
    curve = prime_curve(p, 0, 3, p - 6 * u**2)
    curve.refuse_if_broken()
    assert (curve.security_bits, curve.legacy) == (103, True)
    assert "embedding degree is 12" in curve.strength.weakness


def test_n_that_divides_the_cofactor():
    n = next(n for n in itertools.count(2**80 + 1, 2) if is_prime(n) and is_prime(16 * n * n + 1))
    field = {"type": "prime", "p": 16 * n * n + 1}  # y^2 = x^3 - x has p - 1 points there
    curve = load_curve({"field": field, "a": 16 * n * n, "b": 0, "n": n, "cofactor": 16 * n})
    assert_broken(curve, 0, "divides the cofactor")


def test_a_field_of_composite_degree(tmp_path):
    (tmp_path / "curve.pem").write_bytes(openssl("ecparam", "-name", "c2pnb176v1", "-param_enc", "explicit"))
    assert_broken(load_curve(tmp_path / "curve.pem"), 0, "176, is composite")


def test_coefficients_that_descend_from_a_field_of_prime_degree():
    """Modulo x^127 + x + 1, x^128 is x^2 + x, so the conjugates of x span only 7 dimensions."""
    sound = named("g2-b127")
    assert_broken(dataclasses.replace(sound, coefficients=(0b10, 0, 1, 0b100)), 0, "GHS")
    elliptic = Curve("weak", families.BINARY, sound.modulus, (12345, 0b10), None, named("secp160r1").n, 2)
    assert_broken(elliptic, 0, "GHS")


def test_a_constant_h_is_supersingular_whether_or_not_the_order_is_known():
    entry = {"field": {"type": "binary", "modulus": 2**127 + 3}, "f": [0, 0, 0, 1, 0, 1], "h": [1]}
    assert_broken(load_curve(entry), 0, "supersingular")
    toy = completed(load_curve(vectors.genus2_path("b7-h-constant")))
    toy.refuse_if_broken()
    assert (toy.security_bits, "supersingular" in toy.strength.weakness) == (0, True)


def test_a_change_of_variables_hides_no_descent_and_makes_up_none():
    sound = named("g2-b127")
    change = Change(sound.field, 3**70, 5**50, 7**40, (11**30, 13**30, 17**30))
    assert changed(sound, change).strength == sound.strength
    weak = dataclasses.replace(sound, coefficients=(0b10, 0, 1, 0b100))
    assert_broken(changed(weak, change), 0, "GHS")


def test_a_toy_is_judged_by_its_size_alone():
    toy = supersingular(20)
    toy.refuse_if_broken()
    assert toy.security_bits == 9
