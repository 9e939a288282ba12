"""Every paper's profile, option and method through the public API, against textbook arithmetic."""

import random

import pytest

import litecurve
from litecurve import UnsupportedError
from litecurve.curves import families, reference
from litecurve.curves.curve import Curve
from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import NIST_163, find_profile
from tests.small_curves import random_curve
from tests.system.agreement import assert_right_in_one_time
from tests.tiers import on
from tools.bench import paper_jobs, papers

FINAL = {
    case.profile: name for name, case in papers.FINAL.items()
}  # with no options, a profile is its paper's last
CURVES = {
    FINAL.get(case.profile, case.profile): case.curve for cases in papers.CASES.values() for case in cases
}
every_profile = pytest.mark.parametrize(
    "profile", [on(name, full=name not in papers.FINAL) for name in CURVES]
)


@every_profile
def test_key_agreement_is_right_and_takes_one_time(connect, profile):
    device, curve, rng = connect(profile), litecurve.load_curve(CURVES[profile]), random.Random(profile)
    peer = reference.scalar_mult(curve, rng.randrange(curve.n), curve.generator)
    light = 1 << 40 if profile.startswith("hecc-lowpower") else 5  # there a blinded 5 may fall back
    assert_right_in_one_time(device, curve, peer, (light, (1 << curve.n.bit_length() - 1) - 12345))


@every_profile
def test_every_method_takes_edge_scalars(connect, profile, full):
    device, curve = connect(profile), litecurve.load_curve(CURVES[profile])
    n, slow = curve.n, profile.startswith("hecc-lowpower")  # its fallback takes millions of cycles
    long = (
        []
        if slow and not full
        else [n - 1, n] + [n - 2, n + 1, 2 ** n.bit_length() - 1] * (full and not slow)
    )
    short = [(0, 0), (0, 3), (1, 1), (1, 9), (2, 2), (3, 2), (0xB7, 8), (0xB7, 13)]
    for method in device.info().methods:
        for k, bits in short + [(k, None) for k in long if method != "complete"]:
            result = device.scalar_mult(curve, k, curve.generator, method=method, bits=bits)
            assert result.value == reference.scalar_mult(curve, k, curve.generator), (method, k)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(
            case, id=case.name, marks=pytest.mark.long if case in papers.FINAL.values() else pytest.mark.full
        )
        for cases in papers.CASES.values()
        for case in cases
        if case.published
    ],
)
def test_no_paper_is_faster(connect, case):
    assert paper_jobs.count_case(connect(case.profile), case) <= case.published * (1 + case.allowance)


@pytest.mark.long
def test_a_product_takes_no_more_than_kims_20_cycles():
    profile = find_profile(papers.FINAL["ecc-montgomery"].profile)
    assert 0 < paper_jobs.count_operation(profile, "secp160r1", Op.PMUL)["interval"] <= 20


def special_elements(family, rng):
    """Elements of small order and low weight, which tiny curves are full of."""
    if family is families.BINARY:
        # The field is fixed, but this curve has a point of order 4 beside that of order 2.
        curve = litecurve.load_curve(Curve("koblitz", family, NIST_163, (0, 1)))
        yield from ((curve, element) for element in (litecurve.Point(0, 1), litecurve.Point(1, 0)))
        curve = litecurve.load_curve(
            Curve("random", family, NIST_163, (rng.getrandbits(163), rng.getrandbits(163)))
        )
        yield curve, reference.random_element(curve, rng)
        return
    for bits in (2, 3, 4, 33):
        curve = random_curve(family, bits, rng)
        yield curve, reference.random_element(curve, rng)


@every_profile
def test_every_method_takes_special_elements(connect, profile, full):
    device, rng = connect(profile), random.Random(profile)
    for curve, element in special_elements(litecurve.load_curve(CURVES[profile]).family, rng):
        for method in device.info().methods:
            for k in rng.sample(range(64), 1 if curve.family.genus == 2 and not full else 5):
                result = device.scalar_mult(curve, k, element, method=method, bits=6)
                assert result.value == reference.scalar_mult(curve, k, element), (curve, element, method, k)


@pytest.mark.parametrize(
    "profile",
    [on("hecc-binary"), on("ecc-binary,digit=16,divider=1", full=True)],
)
def test_just_the_marked_methods_show_the_scalar_in_their_time(connect, profile):
    device, curve = connect(profile), litecurve.load_curve(CURVES[profile])
    facts = device.info()

    def varies(method):
        scalars = (0x800001, 0xAAAAAB, 0x000105)
        return len({device.scalar_mult(curve, k, curve.generator, method, 24).cycles for k in scalars}) > 1

    assert tuple(filter(varies, facts.methods)) == facts.variable_time_methods != ()


@pytest.mark.long
def test_a_fixed_field_refuses_another(connect, monkeypatch):
    device = connect("ecc-binary")
    assert device.info().curves == ("K-163", "B-163")
    for bits in (163, 17):
        other = random_curve(families.BINARY, bits, random.Random(0))
        element = reference.random_element(other, random.Random(0))
        with pytest.raises(UnsupportedError, match="has only the field of the polynomial 0x8"):
            device.scalar_mult(other, 3, element)
        with monkeypatch.context() as patch, pytest.raises(UnsupportedError, match="cannot take the curve"):
            patch.setattr(device.capabilities, "require", lambda curve: None)  # so that the firmware has to
            device.scalar_mult(other, 3, element)
    with pytest.raises(UnsupportedError, match="has none"):
        device.generate_key("P-256")
