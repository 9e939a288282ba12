"""Blinding as the core's bus shows it, the check of results, and what is left in memory."""

import hashlib
import itertools
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

import litecurve
from litecurve import DeviceError
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve.link.protocol import Command, Status
from litecurve_boards.sim.recorder import recording
from litecurve_boards.sim.seeded_soc import seeded_soc
from litecurve_gateware.registers import PORT_BASE, Port, Register
from tests import vectors


def written(transfers):
    """The scalars, each with its SCALAR_TOP, and the coordinates' scales that the firmware gave the core."""
    scalars, scales, scalar, operand = [], [], 0, 0
    for _, writes, address, data in transfers:
        word = address - Register.SCALAR.offset // 4
        if not writes:
            continue
        if word >= 0:
            scalar |= data << 32 * word
        elif address >= Register.OPERAND.offset // 4:
            operand |= data << 32 * (address - Register.OPERAND.offset // 4)
        elif address == Register.STORE.offset // 4:
            scales += [operand] * (data == Port.SCALE)
            operand = 0
        elif address == Register.PARAMETER.offset // 4 + 1:
            scalars.append((scalar, data))
            scalar = 0
    return scalars, scales


def below_the_top(scalars):
    return [scalar % (1 << top) for scalar, top in scalars]


@pytest.fixture(scope="module")
def recorder():
    with recording("standard") as running:
        yield running


def in_three_uses(recorder, curve, k, use):
    """What `written` finds, once the curve has its table. The coordinates' scales must be fresh."""
    key = recorder.device.import_key(curve, k.to_bytes(32, "little") if curve.name == "X25519" else k)
    public = key.public_bytes()
    recorder.take()
    for _ in range(3):
        key.exchange(public) if use == "exchange" else key.public_bytes()
    key.erase()
    scalars, scales = written(recorder.take())
    assert len(scalars) == len(set(scales)) == 3
    assert min(scales).bit_length() > curve.field_bits - 12
    return scalars


def assert_blinded(scalars, k, curve, bits):
    multipliers = {divmod(scalar - k, curve.n) for scalar in scalars}
    assert len(multipliers) == len(scalars)
    assert {rest for _, rest in multipliers} == {0}
    assert bits - 4 <= max(r for r, _ in multipliers).bit_length() <= bits


@pytest.mark.parametrize(
    ("name", "bits"), [("P-256", 97), ("secp256k1", 158), ("K-163", 112), ("g2-p81", 64), ("g2-gs127", 95)]
)
def test_each_exchange_is_blinded_afresh(recorder, name, bits):
    curve = litecurve.load_curve(name)
    scalars = in_three_uses(recorder, curve, curve.n // 3, "exchange")
    assert_blinded(below_the_top(scalars), curve.n // 3, curve, bits)


@pytest.mark.parametrize(
    ("name", "bits", "teeth"), [("P-256", 97, 5), ("X25519", 159, 5), ("g2-b127", 96, 6)]
)
def test_each_comb_is_blinded_afresh(recorder, name, bits, teeth):
    curve = litecurve.load_curve(name)
    k = 1 << 254 if name == "X25519" else curve.n // 3
    scalars = in_three_uses(recorder, curve, k, "public key")
    assert_blinded([2 * signs + 1 - 2 ** (teeth * d) + 2 ** (d + 1) for signs, d in scalars], k, curve, bits)


def test_a_nonce_that_repeats_is_blinded_afresh(recorder):
    """Ed25519's follows from the key and the message. Each signature has two combs with one scale, and
    uses another twice modulo n."""
    curve, seed = litecurve.load_curve("Ed25519"), bytes(32)
    nonce = int.from_bytes(hashlib.sha512(hashlib.sha512(seed).digest()[32:]).digest(), "little") % curve.n
    key = recorder.device.import_key(curve, seed)
    recorder.take()
    assert key.sign(b"") == key.sign(b"")
    key.erase()
    scalars, scales = written(recorder.take())
    assert (len(scales), len(set(scales))) == (8, 4)
    combed = [2 * signs + 1 - 2 ** (5 * d) + 2 ** (d + 1) for signs, d in scalars]
    assert_blinded(combed, nonce, curve, 159)


def test_no_selection_on_x25519_follows_the_key(recorder):
    k, selections = 1 << 254 | 0xC0FFEE00, []
    for both, top in in_three_uses(recorder, litecurve.load_curve("X25519"), k, "exchange"):
        swaps, choices = divmod(both, 1 << top)
        assert choices ^ swaps >> 1 == k ^ k >> 1
        selections += [swaps, choices]
    for first, second in itertools.combinations([k, k ^ k >> 1, *selections], 2):
        assert 90 < (first ^ second).bit_count() < 165 or first == k == second ^ k >> 1


def test_the_fallback_gets_a_blinded_scalar_of_its_own(recorder):
    curve = litecurve.load_curve(vectors.genus2_path("g2-p5"))  # so small that it always falls back
    recorder.take()
    assert recorder.device.import_key(curve, 77, slot=7).public_bytes()
    first, second = below_the_top(written(recorder.take())[0])
    assert first % curve.n == second % curve.n == 77
    assert min(first, second, abs(first - second)) > 1 << 50


def test_scalar_mult_is_not_blinded(recorder):
    recorder.take()
    recorder.device.scalar_mult("K-163", 12345, litecurve.load_curve("K-163").generator)
    assert written(recorder.take()) == ([(12345, 163)], [])


@pytest.mark.parametrize(
    ("name", "most"), [("P-256", 11_500), ("X25519", 8_500), ("g2-b127", 12_000), ("g2-p127", 12_000)]
)
def test_the_firmware_adds_little_to_an_exchange(device, name, most):
    key = device.generate_key(name)
    key.exchange(key.public_bytes())
    timing = device.last_timing
    key.erase()
    assert timing.total_cycles - timing.core_cycles <= most


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        ("hecc-binary", "g2-b83"),
        pytest.param("ecc-binary", "B-163", marks=pytest.mark.full),
        pytest.param("ecc-montgomery", "secp160r1", marks=pytest.mark.full),
    ],
)
def test_a_result_off_the_curve_is_refused_and_the_core_wiped(profile, name):
    """These profiles have no guard, so only the check of the result can see the fault."""
    curve = litecurve.load_curve(name)
    peer = reference.scalar_mult(curve, 3, curve.generator)
    with seeded_soc(profile, seed=0) as soc:
        key, public = soc.device.import_key(curve, curve.n // 3), encode_public(curve, peer)
        secret = key.exchange(public)
        assert secret == shared_secret(curve, reference.scalar_mult(curve, curve.n // 3, peer))
        cycles, (ram,) = soc.device.last_timing.total_cycles, soc.state["operand RAM"]
        soc.simulator.ask("flip", ram, PORT_BASE + Port.COEFFICIENT, 70, cycles // 2, 20 * cycles)
        with pytest.raises(DeviceError, match="met a fault"):
            key.exchange(public)
        assert not any(soc.contents("operand RAM"))
        assert key.exchange(public) == secret


@pytest.mark.parametrize("spoiled", ["scalar", "prefix", "public key", "nonce's hash", "challenge's hash"])
def test_a_flip_in_the_cpus_ram_lets_no_ed25519_signature_out(spoiled):
    """Beside the right signature, any other would give away the key or a bit of it."""
    seed = bytes(range(32))
    expanded, sha512_start = hashlib.sha512(seed).digest(), 0x6A09E667F3BCC908.to_bytes(8, "little")
    with seeded_soc("standard", seed=0) as soc:
        key, (ram,) = soc.device.import_key("Ed25519", seed), soc.state["CPU RAM"]
        content, cycles = {
            "scalar": (expanded[8:16], [0]),
            "prefix": (expanded[32:], [0]),
            "public key": (Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw(), [0]),
            "nonce's hash": (sha512_start, range(4000, 12_000, 800)),
            "challenge's hash": (sha512_start, range(38_000, 54_000, 1600)),
        }[spoiled]
        if cycles[0]:  # a hash that waits for its message shows where it lies
            unfinished = key.handle + (99).to_bytes(4) + b"message"
            assert soc.device.connection.link.request(Command.SIGN, unfinished).status is Status.WANTS_MESSAGE
        word = soc.contents("CPU RAM").index(content) // 4
        with pytest.raises(DeviceError, match="met a fault"):
            for cycle in cycles:  # until one falls into the hash
                soc.simulator.ask("flip", ram, word, 5, cycle, 10**7)
                assert key.sign(b"message") == Ed25519PrivateKey.from_private_bytes(seed).sign(b"message")


def pieces(number, memory):
    forms = (number, number[::-1])
    return sum(form[i : i + 4] in memory for form in forms for i in range(len(number) - 3))


def test_nothing_of_a_signing_key_or_a_nonce_stays_in_ram():
    rng, p256, ed25519 = random.Random(9), *map(litecurve.load_curve, ("P-256", "Ed25519"))
    private, seed, z = rng.randrange(p256.n), rng.randbytes(32), rng.randrange(p256.n)
    expanded = hashlib.sha512(seed).digest()
    wide = hashlib.sha512(expanded[32:] + b"message").digest()
    with seeded_soc("standard", seed=0) as soc:

        def found(*secrets):
            memory = soc.contents("CPU RAM") + soc.contents("operand RAM")
            return sum(pieces(secret, memory) for secret in secrets)

        r, s = decode_dss_signature(soc.device.import_key(p256, private).sign(z.to_bytes(32), prehashed=True))
        assert found(((z + r * private) * pow(s, -1, p256.n) % p256.n).to_bytes(32)) == 0
        key = soc.device.import_key(ed25519, seed)
        key.sign(b"message")
        assert found(wide, (int.from_bytes(wide, "little") % ed25519.n).to_bytes(32)) == 0
        assert found(expanded) > 0
        unfinished = key.handle + (99).to_bytes(4) + b"message"
        assert soc.device.connection.link.request(Command.SIGN, unfinished).status is Status.WANTS_MESSAGE
        soc.device.erase_all()
        assert found(private.to_bytes(32), seed, expanded) == 0


def test_nothing_of_a_key_or_its_secret_stays_in_ram_after_erase():
    rng = random.Random(8)
    with seeded_soc("standard", seed=0) as soc:
        for name in ("P-256", "X25519", "g2-b83"):
            curve = litecurve.load_curve(name)
            private = rng.randbytes(32 if curve.family.genus == 1 else 20)
            given = private if name == "X25519" else int.from_bytes(private)
            peer = encode_public(curve, reference.scalar_mult(curve, 7, curve.generator))
            key = soc.device.import_key(curve, given)
            secret = soc.device.exchange_once(curve, given, peer)
            assert key.exchange(peer) == secret
            assert key.public_bytes()
            memory = soc.contents("CPU RAM")
            in_words = private[::-1] if name == "P-256" else b""  # the slot's form for signing
            assert (
                pieces(private, memory.replace(private, b"", 1).replace(in_words, b"", 1))
                == 0
                < pieces(private, memory)
            )
            key.erase()
            memory = soc.contents("CPU RAM") + soc.contents("operand RAM")
            assert pieces(private, memory) == pieces(secret, memory) == 0
