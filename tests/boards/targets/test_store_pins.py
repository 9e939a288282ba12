"""The key store at each board's pins, against a flash with a data sheet's timing."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

import litecurve
from litecurve.device.device import Device
from litecurve_boards.bitstream.pins.host import Bridge, SeededLink
from litecurve_boards.bitstream.pins.testbench import Testbench
from litecurve_boards.bitstream.pins.top_level import FLASH_FILE
from tests import stores
from tests.boards.targets.agreement import CURVE, PEER, public_key, secret
from tests.boards.targets.choice import boards

OFFSETS = {"colorlight-i5": 0x1E0000}
SLOWEST_ERASE_SECONDS = 0.4


def connected(board):
    board.await_verdict()
    bridge = Bridge(board)
    return Device(SeededLink(bridge, may_rise=True)), bridge


@boards(in_ci=["icebreaker"])
def test_a_key_outlasts_the_power_and_nothing_beside_the_store_changes(name, top_level, tmp_path):
    top, flash, offset = top_level(name), tmp_path / FLASH_FILE, OFFSETS.get(name, stores.OFFSET)
    others = b"another's data, " * (top.wiring.flash.mebibytes << 16)
    flash.write_bytes(others[:offset] + b"\xff" * stores.REGION + others[offset + stores.REGION :])
    with Testbench(top, tmp_path) as board:
        before = flash.read_bytes()
        device, _ = connected(board)
        device.store.create(stores.PASSPHRASE)
        public = device.generate_key(CURVE, label="key").public_bytes()
    region = flash.read_bytes()[offset:][: stores.REGION]
    sealing_key = stores.sealing_key(stores.PASSPHRASE, stores.kdf_params_of(region))
    assert stores.keys_in(region, sealing_key)["key"].public == public
    with Testbench(top, tmp_path) as board:
        device, _ = connected(board)
        assert device.store.unlock(stores.PASSPHRASE) == []
        assert device.key("key").exchange(public_key(CURVE, PEER)) == secret(CURVE, PEER, public)
        device.erase("key")
        assert device.store.labels() == []
    after, end = flash.read_bytes(), offset + stores.REGION
    assert (after[:offset], after[end:]) == (before[:offset], before[end:])


@pytest.mark.full
def test_the_host_waits_out_the_slowest_erase_without_repeating_its_request(top_level, tmp_path):
    (tmp_path / FLASH_FILE).write_bytes(stores.chip(stores.CLAIM))
    with Testbench(top_level("icebreaker"), tmp_path) as board:
        board.tell("erase_seconds", SLOWEST_ERASE_SECONDS)
        device, bridge = connected(board)
        device.store.create(stores.PASSPHRASE)
        assert device.last_timing.total_cycles > SLOWEST_ERASE_SECONDS * board.pll_hz
    assert len(set(bridge.requests)) == len(bridge.requests)


@pytest.mark.full
@pytest.mark.parametrize(
    ("chip", "complaint"),
    [
        ({"maker_and_kind": 0x9D60, "mebibytes": 4, "status": 0x38}, None),  # only a bootloader is protected
        ({"status": 0x1C}, "locked against writing"),
        ({"mebibytes": 2}, "no flash chip with room"),
    ],
)
def test_the_ulx3s_respects_its_chips_protection_and_size(top_level, tmp_path, chip, complaint):
    top = top_level("ulx3s")
    flash = replace(top.wiring.flash, **chip)
    (tmp_path / FLASH_FILE).write_bytes(stores.chip(stores.region())[: flash.mebibytes << 20])
    with Testbench(top, tmp_path, flash=flash) as board:
        device, _ = connected(board)
        with pytest.raises(litecurve.DeviceError, match=complaint) if complaint else nullcontext():
            device.store.unlock(stores.PASSPHRASE)
            assert device.import_key(CURVE, PEER, label="key").public_bytes() == public_key(CURVE, PEER)
