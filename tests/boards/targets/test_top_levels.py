"""Each board's top level at its pins, from power-on."""

import itertools
import struct
from unittest import mock

import pytest

import litecurve
from litecurve.device.device import Device
from litecurve.link.protocol import FLAG, NOISE_SAMPLES
from litecurve_boards.bitstream.pins.host import Bridge, SeededLink
from litecurve_boards.bitstream.pins.testbench import Testbench, TestbenchError
from litecurve_boards.bitstream.pins.top_level import TopLevel
from litecurve_boards.firmware.known_answers import known_answers
from litecurve_boards.soc.peripherals import TICK_BITS
from tests.boards.targets.agreement import CURVE, PEER, public_key, secret
from tests.boards.targets.choice import boards

PATIENCE = 0.025  # a tenth of a second of silence, which is longer than any reply takes
FLICKER_SECONDS = 0.07  # no step of a status light's flicker is longer


@pytest.fixture
def broken_board(name, top_level, tmp_path):
    """One bit is wrong in the first answer that its self-test expects."""
    top = top_level(name)
    layout = struct.Struct(f"<{len(top.firmware)}I")
    image = bytearray(layout.pack(*top.firmware))
    image[image.index(known_answers(top.target.profile)[0].reply)] ^= 1
    with Testbench(top, tmp_path, layout.unpack(image)) as testbench:
        testbench.await_verdict()
        yield testbench


def spells(board, led):
    """How long the LED was lit, then dark, then lit and so on, up to its last change."""
    groups = itertools.groupby([(0, ()), *board.changes], lambda change: led in change[1])
    times = [next(changes)[0] for _, changes in groups][1:]
    return [later - earlier for earlier, later in itertools.pairwise(times)]


@boards(in_ci=["icebreaker", "ulx3s"])
@pytest.mark.parametrize("baud_error", [-0.02, 0.02])
def test_it_agrees_on_a_key_with_a_host_whose_baud_rate_is_off(board, baud_error):
    assert board.shows_a_pass
    bridge = Bridge(board, baud_error)
    device = Device(SeededLink(bridge))
    info = device.info()
    key = device.generate_key(CURVE)
    assert key.exchange(public_key(CURVE, PEER)) == secret(CURVE, PEER, key.public_bytes())
    assert info.selftest_passed
    assert info.clock_hz == board.pll_hz
    assert board.badly_framed == 0
    assert len(set(bridge.requests)) == len(bridge.requests), "the host had to repeat a request"


@boards(in_ci=["icebreaker"])
def test_each_board_agrees_on_a_p256_key_at_its_pins(board):
    curve = litecurve.load_curve("P-256")
    key = Device(SeededLink(Bridge(board), may_rise=True)).generate_key(curve)
    assert key.exchange(public_key(curve, PEER)) == secret(curve, PEER, key.public_bytes())


@pytest.mark.long
def test_a_core_with_its_own_clock_agrees_on_a_key_and_counts_in_that_clock(tmp_path):
    curve = litecurve.load_curve("g2-b127")
    with Testbench(TopLevel("ulx3s", tmp_path, profile="kummer"), tmp_path) as board:
        board.await_verdict()
        assert board.shows_a_pass
        device = Device(SeededLink(Bridge(board)))
        key = device.generate_key(curve)
        expected = secret(curve, PEER, key.public_bytes())
        board.trigger_edges.clear()
        assert key.exchange(public_key(curve, PEER)) == expected
        timing, edges = device.last_timing, board.trigger_edges
        assert device.info().clock_hz == board.pll_hz
    busy = sum(end - start for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert timing.core_cycles / board.pll_hz == pytest.approx(busy, rel=0.005)
    # A third of the request lies outside the trigger's edges. In the wrong clock, this would be 0.9 or 2.5.
    assert 1 < timing.total_cycles / board.pll_hz / (edges[-1] - edges[0]) < 1.7


@boards()
@pytest.mark.parametrize("baud_error", [-0.08, 0.08])
def test_a_gross_baud_error_stops_the_link(board, baud_error):
    with pytest.raises(litecurve.LinkError, match="baud"):
        Device(SeededLink(Bridge(board, baud_error), PATIENCE))
    assert Device(SeededLink(Bridge(board), PATIENCE)).info().selftest_passed


@boards(lambda wiring: wiring.button)
def test_the_button_erases_the_keys_and_starts_again(board):
    device = Device(SeededLink(Bridge(board)))
    key = device.import_key(CURVE, PEER)
    assert key.public_bytes() == public_key(CURVE, PEER)
    board.press_button()
    assert board.lit <= {"busy"}  # a core in reset counts as busy
    board.await_verdict()
    assert board.shows_a_pass
    assert all(slot.curve is None for slot in device.info().slots)
    with pytest.raises(litecurve.DeviceError, match="slot 0"):
        key.public_bytes()


@boards(lambda wiring: wiring.button)
def test_it_recovers_from_a_reset_in_the_middle_of_starting(name, top_level, tmp_path):
    with Testbench(top_level(name), tmp_path) as board:
        # Either the flash is being read, or the core is at work.
        board.run(0.03, lambda: len(board.trigger_edges) == 5)
        assert board.trigger_edges and board.lit <= {"busy"}
        board.press_button()
        board.await_verdict()
        assert board.shows_a_pass


@boards()
def test_the_trigger_and_any_busy_led_follow_the_core_s_work(board):
    device = Device(SeededLink(Bridge(board)))
    board.changes.clear()
    board.trigger_edges.clear()
    assert device.selftest().passed
    edges = board.trigger_edges
    pulses = [fall - rise for rise, fall in zip(edges[::2], edges[1::2], strict=True)]
    assert round(sum(pulses) * board.pll_hz) == device.last_timing.core_cycles
    if "busy" in board.top.wiring.leds:
        assert spells(board, "busy")[::2] == pytest.approx(pulses, abs=0.5 / board.pll_hz)


@boards(lambda wiring: "status" in wiring.leds)
def test_the_status_light_is_steady_at_rest_and_winks_for_an_exchange(board):
    board.run(2 * FLICKER_SECONDS)  # the self-test was work too
    assert board.shows_a_pass
    device = Device(SeededLink(Bridge(board)))
    board.changes.clear()
    board.run(2 * FLICKER_SECONDS)
    assert not board.changes
    device.exchange_once(CURVE, 1, public_key(CURVE, PEER))
    assert board.run(3 * FLICKER_SECONDS, lambda: len(board.changes) == 2)
    (dark_from, _), (dark_until, _) = board.changes
    assert FLICKER_SECONDS / 3 < dark_until - dark_from < FLICKER_SECONDS
    assert board.shows_a_pass


@boards(lambda wiring: "failed" in wiring.leds)
def test_a_failed_self_test_lights_its_led(broken_board):
    assert broken_board.lit == {"failed"}
    device = Device(SeededLink(Bridge(broken_board)))
    assert not device.info().selftest_passed
    with pytest.raises(litecurve.DeviceError, match="failed its self-test"):
        device.generate_key(CURVE)


@boards(lambda wiring: "status" in wiring.leds)
def test_the_status_light_blinks_slowly_after_a_failed_self_test(broken_board):
    assert broken_board.run(1.5, lambda: spells(broken_board, "status"))
    assert 0.25 < spells(broken_board, "status")[0] < 0.6


@boards(lambda wiring: wiring.boots_from_flash)
def test_a_flash_that_wakes_too_late_leaves_the_board_dark(board, tmp_path_factory):
    with Testbench(board.top, tmp_path_factory.mktemp("late"), flash_wake=1e-3) as late:
        late.run(1.5 * board.now)
        assert not late.changes


@pytest.mark.full
def test_a_pll_that_outlasts_the_tang_nano_s_reset_timer_is_noticed(top_level, tmp_path):
    with (
        Testbench(top_level("tangnano20k"), tmp_path, lock_microseconds=25_000) as board,
        pytest.raises(TestbenchError, match="before its PLL has locked"),
    ):
        board.await_verdict()


@pytest.mark.full
def test_at_the_real_pace_no_noise_sample_is_missed_and_heartbeats_go_on(tmp_path):
    cycles_per_sample = 256
    with Testbench(TopLevel("icebreaker", tmp_path, real_pace=True), tmp_path) as board:
        board.await_verdict()
        device = Device(SeededLink(Bridge(board)))
        with mock.patch.object(board, "received", _Overheard()) as line:
            samples = device.read_noise()
    cycles = device.last_timing.total_cycles
    assert cycles == pytest.approx(NOISE_SAMPLES * cycles_per_sample, abs=8 * cycles_per_sample)
    assert line.heard.count(FLAG) == 2 + (cycles >> TICK_BITS)
    assert 0.4 < sum(samples) / NOISE_SAMPLES < 0.6


class _Overheard(bytearray):
    heard = b""

    def append(self, byte):
        self.heard += bytes([byte])
        super().append(byte)
