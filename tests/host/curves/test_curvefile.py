"""Loading a user's curve, and refusing a bad one."""

import dataclasses
import itertools
import json
import random

import pytest

from litecurve.curves import families, reference
from litecurve.curves.arithmetic.primality import is_prime
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Point
from litecurve.curves.orders import hasse_weil_interval
from litecurve.curves.registry import named
from litecurve.errors import InvalidCurveError
from tests import vectors
from tests.host.keyfiles.support import openssl

# 28 points, of which (17, 3) has order 7.
TOY = {"field": {"type": "prime", "p": 23}, "a": 1, "b": "0x1", "gx": 17, "gy": 3, "n": 7, "cofactor": 4}
BINARY = {"field": {"type": "binary", "m": 4, "modulus": "0x13"}, "a": 1, "b": 1}
G2P, G2B, G2B13 = (vectors.genus2(name)["curve"] for name in ("g2-p7", "g2-b7", "g2-b13"))


def prime(p):
    return {"field": {"type": "prime", "p": p}}


def test_every_kind_of_source(tmp_path):
    expected = Curve("", families.PRIME, 23, (1, 1), Point(17, 3), 7, 4)
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(TOY | {"comment": "ignored"}))
    assert load_curve(TOY) == load_curve(path) == load_curve(str(path)) == load_curve(expected) == expected
    assert load_curve(path).name == "mine"
    assert load_curve("prime256v1") is named("P-256")
    assert load_curve(vectors.genus2_path("g2-b83")) is named("g2-b83")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_files_from_windows(tmp_path, encoding):
    path = tmp_path / "curve.json"
    path.write_bytes(json.dumps(TOY, indent=2).replace("\n", "\r\n").encode(encoding))
    assert load_curve(path) == load_curve(TOY)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (TOY | prime(21), "composite"),
        (TOY | prime(24), "even"),
        (TOY | prime(2), "odd prime"),
        (TOY | prime(-23), "odd prime"),
        (TOY | prime(2**1279 - 1), "limit is 1024"),
        (TOY | prime("1f"), "starts with 0x"),
        (TOY | prime(23.0), "integer"),
        (TOY | {"field": "prime"}, '"field" must be'),
        (TOY | {"a": 0, "b": 0}, "singular"),
        (TOY | {"b": 23}, "b is out of range"),
        (TOY | {"b": None}, '"b" is missing'),
        (TOY | {"gy": 4}, "not on the curve"),
        (TOY | {"gy": 26}, "out of range"),
        (TOY | {"n": 5}, "wrong order"),
        (TOY | {"n": 28, "cofactor": 1}, "not prime"),
        (TOY | {"n": 1 << 100_000}, "Hasse-Weil"),
        (TOY | {"cofactor": 1}, "Hasse-Weil"),
        (TOY | {"cofactor": 3}, "cofactor is wrong"),
        (TOY | {"cofactor": None}, "cofactor is missing"),
        (TOY | {"order": 21}, '"order"'),
        (TOY | {"name": "two\nlines"}, "one line"),
        (prime(23) | {"d": 5}, "unsupported form"),
        (BINARY | {"field": {"type": "binary", "modulus": 0b10101}}, "reducible"),
        (BINARY | {"field": {"type": "binary", "m": 4, "modulus": 3}}, "leading bit"),
        (BINARY | {"field": {"type": "binary", "modulus": 1}}, "degree 1 or more"),
        (BINARY | {"b": 0}, "singular"),
        (BINARY | {"a": 16}, "out of range"),
        (G2P | {"f": [0, 0, 1, 1, 0, 1]}, "singular"),
        (G2P | prime(5) | {"f": [1, 0, 0, 0, 0, 1]}, "singular"),
        (prime(7) | {"f": [0, 0, 1, 1, 0, 1], "h": [0, 3]}, "singular"),
        (G2P | {"f": [1, 1, 1, 1, 0, 1, 1]}, "a model of degree 6; .* f must have degree 5"),
        (G2P | {"h": [0, 1, 0, 1]}, "a model of degree 6, as h has degree 3"),
        (G2P | {"f": [1, 1, 0, 0, 0, 0, 0, 1]}, "genus 3"),
        (G2P | {"f": [1, 1, 0, 0, 0, 0, 0, 0, 1]}, "genus 3"),
        (G2P | {"f": [1, 1, 0, 1]}, "f has degree 3"),
        (prime(7) | {"f": [1, 1, 0, 0, 0, -7]}, "f has degree 1"),
        (prime(7) | {"f": [1, 1, 0, 0, 0, 7]}, "f5 is out of range"),
        (prime(0) | {"f": [-1, 1, 0, 0, 0, 1]}, "odd prime"),
        (G2P | {"generator": {"u": [1], "v": []}}, "identity"),
        (G2P | {"generator": {"u": [1, 2, 1], "v": [3, 4]}}, "not on the curve"),
        (G2B | {"h": []}, "singular: h is 0"),
        (G2B | {"f": [1, 1, 1, 1, 0, 1]}, "singular: h shares a root"),
        (G2B | {"f": [0, 0, 1, 1, 0, 1]}, "singular"),
        (G2B13 | {"cofactor": 1, "order": None}, "cofactor must be 2"),
        (vectors.genus2("curves"), "list of curves"),
        (dataclasses.replace(named("X25519"), coefficients=(6,)), "only Montgomery curve"),
        (dataclasses.replace(named("K-233"), cofactor=2), "cofactor must be 4"),
        (Curve("mine", families.PRIME, 23, (1, 1, 1)), "coefficients a, b"),
        (Curve("mine", families.PRIME, 23.0, (1, 1)), "must be an int"),
        (None, "not NoneType"),
    ],
)
def test_refusals_name_the_cause(entry, cause):
    with pytest.raises(InvalidCurveError, match=cause):
        load_curve(entry)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ('// mine\n{"field": 1}', "not valid JSON"),
        ("[]", "one JSON object"),
        ("[" * 10**5, "nesting"),
        (" " * 2**21, "1 MiB"),
    ],
    ids=range(5),
)
def test_bad_files(tmp_path, content, cause):
    (tmp_path / "curve.json").write_text(content)
    with pytest.raises(InvalidCurveError, match=cause):
        load_curve(tmp_path / "curve.json")


def test_missing_file(tmp_path):
    with pytest.raises(InvalidCurveError, match="no such file"):
        load_curve(str(tmp_path / "absent.json"))


def test_a_negative_number_is_the_opposite_of_a_positive_one():
    assert load_curve(TOY | {"a": -22, "b": "-0x2d", "gy": "-0x14"}) == load_curve(TOY)
    assert load_curve(prime(7) | {"f": [-1, -2, 0, 0, 0, -6]}).coefficients == (6, 5, 0, 0)
    assert load_curve(BINARY | {"b": -1}) == load_curve(BINARY)


def test_cofactor_is_known_exactly_when_n_is():
    assert load_curve(G2B13 | {"cofactor": None, "order": None}).cofactor == 2
    assert load_curve(TOY | {"cofactor": None, "order": 28}).cofactor == 4
    assert load_curve(TOY | {"n": None}).cofactor is None


def test_a_changed_curve_cannot_pass_for_a_named_one():
    assert load_curve(TOY | {"name": "P-256"}).name == "P-256 (modified)"


def test_smallest_and_widest_fields():
    assert load_curve(prime(3) | {"a": 1, "b": 0}).field_bits == 2
    assert load_curve(BINARY | {"field": {"type": "binary", "modulus": 3}}).field_bits == 1
    assert load_curve(prime(2**1024 - 105) | {"a": 1, "b": 1}).field_bits == 1024


@pytest.mark.parametrize(
    ("family", "modulus"),
    [(families.PRIME, p) for p in (3, 7, 13, 1031)]
    + [(families.BINARY, 0b10011), (families.PRIME_GENUS2, 3), (families.BINARY_GENUS2, 0b111)],
)
def test_only_the_true_cofactor_passes(family, modulus):
    rng, checked = random.Random(modulus), 0
    size = 1 << modulus.bit_length() - 1 if family.is_binary else modulus
    while checked < 5:
        coefficients = [rng.randrange(size) for _ in range(2 * family.genus)]
        if family is families.BINARY_GENUS2:
            coefficients[1:3] = 0, 1
        group = reference.group_of(Curve("", family, modulus, coefficients))
        if group.is_singular() or (order := group.count()) == 1:
            continue
        n = max(d for d in range(order + 1) if is_prime(d) and order % d == 0)
        elements = (group.random_element(rng) for _ in itertools.count())
        generator = next(g for g in elements if g != group.identity == group.scalar_mult(n, g))
        curve = Curve("", family, modulus, coefficients, generator, n, order // n)
        assert load_curve(curve) == curve
        for cofactor in {1, 2, 4, order // n - 1, order // n + 1} - {order // n}:
            with pytest.raises(InvalidCurveError, match="cofactor"):
                load_curve(dataclasses.replace(curve, cofactor=cofactor))
        checked += 1


def test_hasse_weil_interval():
    assert hasse_weil_interval(16, 1) == (9, 25)
    assert hasse_weil_interval(16, 2) == (81, 625)
    assert hasse_weil_interval(23, 1) == (15, 33)


def ecparam(name, *options):
    return openssl("ecparam", "-name", name, *options)


@pytest.mark.parametrize("name", ["P-256", "sect163k1", "sect233r1", "secp160r1"])
def test_openssl_files_of_named_curves(tmp_path, name):
    explicit = ("-param_enc", "explicit")
    for content in (
        ecparam(name),
        ecparam(name, "-outform", "DER"),
        ecparam(name, "-genkey"),
        ecparam(name, *explicit, "-text", "-conv_form", "hybrid"),
        ecparam(name, *explicit, "-outform", "DER", "-conv_form", "compressed"),
        ecparam(name, *explicit).decode().replace("\n", "\r\n  ").encode("utf-16"),
    ):
        (tmp_path / "curve").write_bytes(content)
        assert load_curve(tmp_path / "curve") is named(name)


def test_openssl_files_of_other_curves(tmp_path):
    path = tmp_path / "mine.pem"
    path.write_bytes(ecparam("secp112r2", "-param_enc", "explicit"))
    curve = load_curve(str(path))
    assert (curve.name, curve.modulus, curve.cofactor) == ("mine", (2**128 - 3) // 76439, 4)
    for content, cause in (
        (ecparam("secp112r2"), "only names secp112r2.*-param_enc explicit"),
        (ecparam("secp112r2", "-genkey", "-noout"), "holds EC PRIVATE KEY"),
        (ecparam("P-256") + ecparam("P-384"), "one block"),
        (b"", "neither JSON"),
    ):
        path.write_bytes(content)
        with pytest.raises(InvalidCurveError, match=cause):
            load_curve(path)


def test_damaged_parameters_are_refused(tmp_path, full):
    rng, path = random.Random(4), tmp_path / "curve.der"
    for name in ("secp112r2", "sect113r1"):
        data = ecparam(
            name, "-param_enc", "explicit", "-no_seed", "-conv_form", "compressed", "-outform", "DER"
        )
        for _ in range(3000 if full else 60):
            at = rng.randrange(len(data))
            path.write_bytes(data[:at] + rng.randbytes(1) + data[at + 2 :])
            with pytest.raises(InvalidCurveError):
                load_curve(path)


def test_decimal_strings():
    curve = named("P-192")
    numbers = (*curve.coefficients, curve.generator.x, curve.generator.y, curve.n)
    entry = prime(str(curve.modulus)) | dict(zip(("a", "b", "gx", "gy", "n"), map(str, numbers), strict=True))
    assert load_curve(entry) is curve
    assert load_curve(prime(23) | {"a": "1", "b": "9"}).coefficients == (1, 9)


def test_hex_without_its_prefix_is_never_misread_in_silence():
    with pytest.raises(InvalidCurveError, match="read as decimal"):
        load_curve(TOY | prime("17") | {"gx": "11"})
    with pytest.raises(InvalidCurveError, match="starts with 0x"):
        load_curve(TOY | {"b": "01"})
    for document in (prime("17") | {"a": 1, "b": 1}, prime(23) | {"a": 1, "b": "10"}):
        with pytest.raises(InvalidCurveError, match="one curve in decimal and another in hex"):
            load_curve(document)
    assert load_curve(prime("23") | {"a": "1", "b": "10"}).coefficients == (1, 10)  # 0x23 is no prime


def test_a_name_in_any_script():
    name = "曲線\u00a0👩\u200d🔬"
    assert load_curve(TOY | {"name": name}).name == name


def test_two_values_for_one_name(tmp_path):
    (tmp_path / "curve.json").write_text(json.dumps(prime(23) | {"a": 1, "b": 1})[:-1] + ', "a": 2}')
    with pytest.raises(InvalidCurveError, match="two values for 'a'"):
        load_curve(tmp_path / "curve.json")


@pytest.mark.parametrize("blank", ["", "  ", "\t", None])
def test_a_blank_name_is_replaced(tmp_path, blank):
    assert load_curve(TOY | {"name": blank}).name == "custom"
    assert load_curve(dataclasses.replace(load_curve(TOY), name=blank)).name == "custom"
    for stem, name in (("mine", "mine"), (" ", "custom")):
        (tmp_path / f"{stem}.json").write_text(json.dumps(TOY | {"name": blank}))
        assert load_curve(tmp_path / f"{stem}.json").name == name
