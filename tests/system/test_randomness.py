"""Key generation in the real firmware, with the noise input fed from files."""

import contextlib
import hashlib
import random
import shutil

import pytest

import litecurve
from litecurve import DeviceError
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public
from litecurve.link import ports, wire
from litecurve.link.link import Link
from litecurve.link.protocol import Command, Status
from litecurve_boards.firmware.known_answers import known_answers, known_blinders
from litecurve_boards.sim import simulated_soc, simulator
from litecurve_gateware.profiles import PROFILES
from tests import vectors

# n is little over 2^9, so that about half of the draws are dropped.
TOY = litecurve.load_curve(vectors.genus2_path("g2-b5"))
STALE, WINDOW = 16, 16 + 1024  # the firmware drops the samples that waited in the sampler


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as stack:

        def with_noise(samples, image=None):
            (tmp_path / "noise").write_bytes(bytes(samples))
            soc = simulator.Simulator(image or simulator.image_of("standard"), str(tmp_path / "noise"))
            return stack.enter_context(contextlib.closing(soc)).address

        yield with_noise


def fair(count):
    rng = random.Random(90)
    return [rng.getrandbits(1) for _ in range(count)]


class Generator:
    """As docs/security.md describes it, on a profile with a SHA-512 unit."""

    def __init__(self):
        self.key, self.blocks_made, self.unused = bytes(32), 0, b""

    def add(self, data):
        self.key, self.unused = bytes(a ^ b for a, b in zip(self.key, data, strict=False)), b""

    def seed(self, bits):
        samples = sum(bit << i for i, bit in enumerate(bits)).to_bytes(len(bits) // 8, "little")
        self.add(hashlib.sha512(self.key + samples).digest())

    def block(self):
        self.blocks_made += 1
        return hashlib.sha512(self.key + (self.blocks_made - 1).to_bytes(4, "little")).digest()

    def word(self):
        unused = self.unused or self.block()
        self.unused = unused[:-4]
        return unused[-4:]

    def refill(self, words):
        for _ in range(words):
            self.word()

    def private_key(self):
        while not 0 < (k := int.from_bytes(self.word()[:2]) % 1024) < TOY.n:
            pass
        self.add(self.block())
        return k


def window(samples, number):
    return samples[number * WINDOW + STALE : (number + 1) * WINDOW]


def test_keys_come_from_the_hosts_entropy_and_from_noise_that_passed_and_was_never_shown(start, monkeypatch):
    samples, entropy = fair(10 * WINDOW), bytes(range(32))
    samples[6 * WINDOW + 100 : 6 * WINDOW + 151] = [1] * 51  # a false alarm
    monkeypatch.setattr("secrets.token_bytes", lambda _: entropy)

    def connect():
        generator.add(entropy)
        generator.refill(pool_words)
        return litecurve.connect(address)

    def check_next(device, number):
        generator.seed(window(samples, number))
        expected = reference.scalar_mult(TOY, generator.private_key(), TOY.generator)
        assert device.generate_key(TOY).public_bytes() == encode_public(TOY, expected)
        generator.refill(5)  # two r of 64 bits, and a scale

    address, generator, pool_words = start(samples), Generator(), len(known_blinders(PROFILES["standard"]))
    generator.seed(window(samples, 1))  # the first went to the start-up test
    generator.refill(pool_words)
    with connect() as device:
        assert list(device.read_noise()) == window(samples, 2)
        for number in (3, 4, 5):
            check_next(device, number)
    with connect() as device:
        check_next(device, 7)


def test_no_key_before_a_host_has_sent_entropy(start):
    address = start(fair(4 * WINDOW))
    with contextlib.closing(Link(ports.open_port(address, 115200), address, patience=8)) as link:
        reply = link.request(Command.GENERATE, b"\xff\0" + wire.pack_curve(TOY, for_keys=True))
    assert reply.status is Status.NOT_SEEDED


@pytest.mark.parametrize("pattern", [[1], fair(32)], ids=["stuck", "one word"])
def test_a_broken_source_stops_every_use_of_a_key_for_good_and_can_still_be_read(start, pattern):
    samples = (pattern * 4 * WINDOW)[: 4 * WINDOW] + fair(4 * WINDOW)
    with litecurve.connect(start(samples)) as device:
        assert list(device.read_noise()) == window(samples, 3)
        for _ in range(2):
            with pytest.raises(DeviceError, match="health test"):
                device.generate_key(TOY)
        key, peer = device.import_key(TOY, 1), encode_public(TOY, TOY.generator)
        for use in (key.public_bytes, lambda: key.exchange(peer), lambda: device.exchange_once(TOY, 1, peer)):
            with pytest.raises(DeviceError, match="health test"):
                use()
        assert device.scalar_mult(TOY, 1, TOY.generator).value == TOY.generator


def test_a_source_that_sticks_later_is_caught(start):
    with litecurve.connect(start(fair(3 * WINDOW) + [0] * 3 * WINDOW + fair(WINDOW))) as device:
        key = device.generate_key(TOY)
        with pytest.raises(DeviceError, match="health test"):
            device.generate_key(TOY)
        with pytest.raises(DeviceError, match="health test"):
            key.public_bytes()


@pytest.mark.long
def test_raw_samples_come_after_a_failed_self_test(start, tmp_path):
    image = shutil.copytree(simulator.image_of("standard"), tmp_path / "image")
    (rom,) = image.glob("*firmware.init")
    answer = known_answers(PROFILES["standard"])[0].reply
    program = b"".join(bytes.fromhex(word)[::-1] for word in rom.read_text().split())
    wrong = program.replace(answer, answer[::-1])
    rom.write_text("".join(f"{wrong[at : at + 4][::-1].hex()}\n" for at in range(0, len(wrong), 4)))
    simulated_soc.run_power_on(image)
    samples = fair(4 * WINDOW)
    with litecurve.connect(start(samples, image)) as device:
        assert not device.info().selftest_passed
        assert list(device.read_noise()) == window(samples, 2)
