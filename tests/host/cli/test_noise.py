"""`litecurve noise`, on the simulator and on devices that go wrong."""

import contextlib
import os
import random
from pathlib import Path

import pytest

from litecurve.cli.noise import MAX_SAMPLES
from litecurve.cli.target import Target
from litecurve.device.device import Device
from litecurve.errors import LinkError
from litecurve.link.link import Reply, Timing
from litecurve.link.protocol import Status
from tests.host.cli.support import done, refusal


@pytest.fixture
def scripted(monkeypatch):
    """Connects the command to a device that gives these bodies, statuses or errors in turn."""

    def script(*answers):
        pending = iter(answers)

        class Link:
            def request(self, *_):
                answer = next(pending)
                if isinstance(answer, BaseException):
                    raise answer
                status, body = (answer, b"") if isinstance(answer, Status) else (Status.OK, answer)
                return Reply(status=status, timing=Timing(0, 0), body=body)

        monkeypatch.setattr("litecurve.device.connection.Capabilities", lambda _: None)
        monkeypatch.setattr(Target, "connect", lambda _: contextlib.nullcontext(Device(Link())))

    return lambda *answers: script(b"hello", *answers)


def test_the_simulator_gives_fresh_samples_under_a_progress_bar(cli):
    result = cli("noise", "--samples", 2500, "-o", "raw")
    samples = Path("raw").read_bytes()
    assert done(result) == ""
    assert (len(samples), set(samples)) == (2500, {0, 1})
    assert samples[:1024] != samples[1024:2048]
    assert "3/3 windows" in result.stderr
    assert f"2,500 samples, of which {sum(samples) / 2500:.1%} are ones" in result.stderr


@pytest.mark.parametrize("count", [1, 1023, 1024, 1025, 2048])
def test_each_sample_gets_a_byte_in_the_order_of_its_taking(bare, scripted, count):
    packed = random.Random(count).randbytes(256)
    scripted(*[packed[:128], packed[128:]][: 1 + (count > 1024)])
    result = bare("noise", "--samples", count, "-o", "-")
    assert result.exit_code == 0
    assert list(result.stdout_bytes) == [int.from_bytes(packed, "little") >> i & 1 for i in range(count)]


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (Status.BAD_COMMAND, 1, "build and load a newer one"),
        (bytes(127), 1, "sent 1016 samples"),
        (LinkError("it was unplugged"), 1, "unplugged"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_a_failure_on_the_way_leaves_the_old_file(bare, scripted, answer, status, words):
    Path("raw").write_bytes(b"earlier")
    scripted(bytes(128), answer)
    result = bare("noise", "--samples", 2048, "-o", "raw")
    assert result.exit_code == status
    assert words in result.stderr.splitlines()[-1]
    assert (os.listdir(), Path("raw").read_bytes()) == (["raw"], b"earlier")


@pytest.mark.parametrize(
    ("count", "path", "status", "words"),
    [
        (0, "raw", 2, str(MAX_SAMPLES)),
        (MAX_SAMPLES + 1, "raw", 2, str(MAX_SAMPLES)),
        ("1e6", "raw", 2, "not a valid integer"),
        (10, "missing/raw", 1, "folder does not exist"),
    ],
)
def test_a_mistake_is_refused_before_a_device_is_looked_for(bare, count, path, status, words):
    assert words in refusal(bare("noise", "--samples", count, "-o", path), status)
