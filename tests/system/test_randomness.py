"""Key generation in the real firmware, with the noise input fed from files."""

import contextlib
import hmac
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
from litecurve_boards.firmware.known_answers import known_answers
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


class Drbg:
    """HMAC_DRBG, straight from SP 800-90A."""

    def __init__(self, seed):
        self.key, self.value = bytes(32), b"\1" * 32
        self.update(seed)

    def update(self, data):
        for separator in (b"\0", b"\1")[: 1 + bool(data)]:
            self.key = hmac.digest(self.key, self.value + separator + data, "sha256")
            self.value = hmac.digest(self.key, self.value, "sha256")

    def private_key(self):
        while True:
            output = self.value = hmac.digest(self.key, self.value, "sha256")
            self.update(b"")
            if 0 < (k := int.from_bytes(output[:2]) % 1024) < TOY.n:
                return k


def window(samples, number):
    return samples[number * WINDOW + STALE : (number + 1) * WINDOW]


def test_keys_come_from_the_hosts_entropy_and_from_noise_that_passed_and_was_never_shown(start, monkeypatch):
    samples, entropy = fair(10 * WINDOW), bytes(range(32))
    samples[6 * WINDOW + 100 : 6 * WINDOW + 151] = [1] * 51  # a false alarm
    monkeypatch.setattr("secrets.token_bytes", lambda _: entropy)

    def seed(number):
        bits = window(samples, number)
        return sum(bit << i for i, bit in enumerate(bits)).to_bytes(len(bits) // 8, "little") + entropy

    def check_next(device):
        expected = reference.scalar_mult(TOY, drbg.private_key(), TOY.generator)
        assert device.generate_key(TOY).public_bytes() == encode_public(TOY, expected)

    address, drbg = start(samples), Drbg(seed(3))
    with litecurve.connect(address) as device:
        # The first two went to the start-up test and to the blinders.
        assert list(device.read_noise()) == window(samples, 2)
        for _ in range(3):
            check_next(device)
    drbg.update(seed(7))
    with litecurve.connect(address) as device:
        check_next(device)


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
