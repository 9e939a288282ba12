"""The core's cycles in a reply, against what the firmware read from the hardware's counter."""

import pytest

from litecurve_boards.sim.recorder import recording
from litecurve_gateware.registers import Register
from tests.stores import PASSPHRASE

pytestmark = pytest.mark.long

REQUESTS = {
    "self-test": lambda device: device.selftest(),
    "labelled import": lambda device: device.import_key("Ed25519", bytes(32), label="second"),
    "labelled signature": lambda device: device.key("first").sign(b"short"),
    "labelled signature in parts": lambda device: device.key("first").sign(bytes(700)),
    "import into a slot": lambda device: device.import_key("Ed25519", bytes(32)),
}


@pytest.fixture(scope="module")
def recorder():
    with recording("standard") as recorder:
        recorder.device.store.create(PASSPHRASE)
        recorder.device.import_key("Ed25519", bytes(range(32)), label="first")
        yield recorder


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_that_prepares_an_ed25519_key_reports_all_its_cycles(recorder, name):
    recorder.take()
    REQUESTS[name](recorder.device)
    counts = [
        transfer.data
        for transfer in recorder.take()
        if transfer.address == Register.CYCLES.offset // 4 and not transfer.writes
    ]
    assert recorder.device.last_timing.core_cycles == sum(counts) > 0
