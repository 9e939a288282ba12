"""Published and SageMath vectors, through the public API, the firmware and the RTL."""

import random
import re

import pytest

import litecurve
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public, shared_secret
from tests import vectors
from tests.vectors import divisor

WITH_ORDER = [name for name in vectors.GENUS2_NAMES if vectors.genus2(name)["curve"]["n"]]
WITHOUT_ORDER = [name for name in vectors.GENUS2_NAMES if name not in WITH_ORDER]
IN_DEFAULT_RUN = ("g2-b83", "g2-b127", "g2-p127", "g2-b7", "g2-p7", "rand-b-0", "rand-p-0")


def tiered(names, *more):
    return [
        pytest.param(name, *more, marks=[pytest.mark.long] * (name not in IN_DEFAULT_RUN)) for name in names
    ]


def curve_of(name):
    return litecurve.load_curve(vectors.genus2_path(name))


def sample(name, kind, full, count):
    cases = vectors.genus2_cases(name, kind)
    return cases if full else random.Random(name).sample(cases, min(count, len(cases)))


def check_multiple(device, curve, case):
    k = int(case["k"], 16)
    bits = None if curve.n is None or k.bit_length() <= curve.n.bit_length() else k.bit_length()
    assert device.scalar_mult(curve, k, divisor(case["D"]), bits=bits).value == divisor(case["result"]), case


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *tiered(vectors.GENUS2_NAMES, "scalar_mult"),
        *tiered(vectors.GENUS2_NAMES, "special_scalar_mult"),
        *tiered(WITH_ORDER, "edge_scalars"),
    ],
)
def test_genus2_multiples(device, full, name, kind):
    curve = curve_of(name)
    everything = full or (name, kind) == ("g2-b83", "scalar_mult")
    for case in sample(name, kind, everything, 10 if curve.field_bits < 16 else 1):
        check_multiple(device, curve, case)


@pytest.mark.parametrize("name", WITHOUT_ORDER)
def test_genus2_edge_scalars_where_the_order_is_unknown(device, full, name):
    """SageMath's edge cases lie around n. Without n, the edges are those of the scalar's length and words."""
    curve = curve_of(name)
    element, bits = divisor(vectors.genus2_cases(name, "scalar_mult")[0]["D"]), 2 * curve.field_bits + 1
    powers = [(1 << length) - less for length in (4, 32, 64, bits - 1) for less in (0, 1)]
    edges = [0, 1, 2, 3, *powers, (1 << bits) - 1, (1 << bits) // 3]
    for k in edges if full else random.Random(name).sample(edges, 1):
        assert device.scalar_mult(curve, k, element).value == reference.scalar_mult(curve, k, element), k


@pytest.mark.parametrize("name", tiered(WITH_ORDER))
def test_genus2_key_agreement(device, full, name):
    curve = curve_of(name)
    for case in sample(name, "dh", full or name == "g2-b83", 1):
        for private, public, peer in (("a", "A", "B"), ("b", "B", "A")):
            key = device.import_key(curve, int(case[private], 16))
            assert key.public_bytes() == encode_public(curve, divisor(case[public]))
            secret = key.exchange(encode_public(curve, divisor(case[peer])))
            assert secret == shared_secret(curve, divisor(case["shared"]))
            key.erase()


@pytest.mark.parametrize("name", tiered(vectors.GENUS2_NAMES))
def test_genus2_invalid_elements(device, full, name):
    curve = curve_of(name)
    reasons = {
        "not_on_jacobian": "not on the curve",
        "out_of_range": "out of range",
        "not_in_subgroup": "subgroup",
    }
    for case in sample(name, "invalid", full or name == "g2-b83" or curve.field_bits < 16, 3):
        element, refusal = divisor(case["D"]), reasons[case["reason"]]
        if curve.n:
            with pytest.raises(litecurve.InvalidKeyError, match=refusal):
                device.exchange_once(curve, 5, encode_public(curve, element))
        if case["reason"] == "not_in_subgroup":
            check_multiple(device, curve, case)
        else:
            with pytest.raises(litecurve.InvalidKeyError, match=refusal):
                device.scalar_mult(curve, 5, element)


@pytest.mark.long
@pytest.mark.parametrize("name", ["g2-p5", "g2-b5"])
def test_every_element_of_a_toy_group(device, full, name):
    curve, rng = curve_of(name), random.Random(name)
    table = [divisor(entry) for entry in vectors.genus2(name)["group_table"]]
    spread = (0, 1, 2, 3, 16, curve.n - 1, curve.n, 1023)
    for index in range(0, len(table), 1 if full else 41):
        for k in (*spread, rng.randrange(1024)) if full else (rng.choice(spread), rng.randrange(1024)):
            assert device.scalar_mult(curve, k, table[index]).value == table[index * k % len(table)], (
                index,
                k,
            )


def test_nist_p256_key_agreement(device, full):
    section = vectors.ecc_path("KAS_ECC_CDH_PrimitiveTest.txt").read_text().split("[P-256]")[1].split("[")[0]
    cases = [dict(re.findall(r"(\w+) = (\w+)", record)) for record in section.split("COUNT")[1:]]
    assert len(cases) == 25
    for case in cases if full else cases[::5]:
        key = device.import_key("P-256", int(case["dIUT"], 16))
        assert key.public_bytes().hex() == "04" + case["QIUTx"] + case["QIUTy"]
        assert key.exchange(bytes.fromhex("04" + case["QCAVSx"] + case["QCAVSy"])).hex() == case["ZIUT"]
        key.erase()
