"""The simulator as a process: idle, owned, cached, and reachable over TCP."""

import contextlib
import json
import os
import random
import re
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import litecurve
from litecurve.link.opening import open_link
from litecurve.link.protocol import Command
from litecurve_boards.sim import simulator


@pytest.fixture
def soc():
    with contextlib.closing(simulator.start("standard")) as running:
        yield running


def test_it_sleeps_while_it_waits(soc):
    with litecurve.connect(soc.address) as device:
        assert device.info().selftest_passed
    for _ in range(600):
        if Path(f"/proc/{soc.pid}/stat").read_text().split()[2] == "S":
            return
        time.sleep(0.05)
    pytest.fail("the simulator never sleeps")


def test_it_ends_when_its_owner_is_killed():
    script = "from litecurve.link.simulation import start; s = start('standard'); print(s.pid, flush=True); s.wait()"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as owner:
        process = os.pidfd_open(int(owner.stdout.readline()))
        owner.kill()
    assert select.select([process], [], [], 60)[0] == [process]
    os.close(process)


def test_a_second_start_builds_nothing_and_loads_no_litex(soc):
    script = "import litecurve, sys; litecurve.connect('sim').close(); print('litex' in sys.modules)"
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (finished.stdout, finished.stderr) == ("False\n", "")


@pytest.mark.parametrize("way", ["sim", "pty", "tcp"])
def test_its_death_is_not_blamed_on_a_board(soc, way):
    name = {"sim": "sim", "pty": soc.address, "tcp": soc.listen(0)}[way]
    with open_link(name, start=lambda _: soc) as link:
        os.kill(soc.pid, signal.SIGKILL)
        with pytest.raises(litecurve.LinkError, match=r"the simulator .*has ended") as raised:
            link.request(Command.STATE, b"")
    assert not re.search("plug|board|cable|bitstream", str(raised.value))


def test_closing_it_frees_its_tcp_port(soc):
    url = soc.listen(0)
    assert url.startswith("socket://127.0.0.1:")
    soc.close()
    with pytest.raises(litecurve.LinkError, match="nothing listens"):
        litecurve.connect(url)


@pytest.mark.long
def test_the_saved_power_on_is_the_real_one_and_holds_no_noise(tmp_path):
    """With the same noise, a start from reset and one from the saved state end with the same memory."""
    saved = simulator.image_of("standard")
    from_reset = shutil.copytree(saved, tmp_path / "image")
    (from_reset / "powered-on.state").unlink()
    (ram,) = json.loads((saved / simulator.STATE).read_text())["CPU RAM"]

    def memory(image, seed):
        (tmp_path / "noise").write_bytes(random.Random(seed).randbytes(1 << 16))
        with contextlib.closing(simulator.Simulator(image, str(tmp_path / "noise"))) as running:
            return running.ask("dump", ram)

    assert memory(from_reset, 1) == memory(saved, 1) != memory(saved, 2)


def test_an_unknown_profile_is_named():
    with pytest.raises(litecurve.UnsupportedError, match="no profile 'tiny'; choose from standard, wide"):
        litecurve.connect("sim:tiny")
