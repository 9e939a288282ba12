"""The netlists that Yosys makes for the boards, from power-on through a key agreement."""

import pytest

import litecurve
from litecurve.device.device import Device
from litecurve_boards.bitstream.pins.host import Bridge, SeededLink
from litecurve_boards.bitstream.pins.testbench import Testbench
from tests import vectors
from tests.boards.targets.agreement import PEER, public_key, secret
from tests.boards.targets.netlist import Netlist


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "profile", "curve_name", "hard_cells"),
    [
        ("icebreaker", "small", "g2-b13", {"SB_RAM40_4K", "SB_SPRAM256KA"}),
        ("icebreaker", "small-prime", "secp160r1", {"SB_RAM40_4K", "SB_SPRAM256KA", "SB_MAC16"}),
        ("tangnano20k", "medium", "g2-b13", {"SPX9", "SDPX9B", "MULT36X36"}),  # its self-test has P-256
        ("ulx3s", "standard", "g2-p13", {"DP16KD", "MULT18X18D"}),  # a prime field, for the multipliers
        ("colorlight-i5", "standard", "g2-p13", {"DP16KD", "MULT18X18D"}),
        ("colorlight-i9", "standard", "g2-p13", {"DP16KD", "MULT18X18D"}),
        ("icepi-zero", "standard", "g2-p13", {"DP16KD", "MULT18X18D"}),
        ("ulx3s", "kummer", "g2-b127", {"DP16KD", "TRELLIS_DPR16X4", "MULT18X18D"}),
    ],
)
def test_it_passes_its_self_test_draws_a_key_and_agrees_on_a_secret(
    name, profile, curve_name, hard_cells, tmp_path
):
    curve = litecurve.load_curve(vectors.genus2_path(curve_name) if "g2" in curve_name else curve_name)
    netlist = Netlist(name, tmp_path, real_pace=True, profile=profile)
    assert hard_cells <= {cell["type"] for cell in netlist.cells}
    with Testbench(netlist, tmp_path) as board:
        board.await_verdict()
        assert board.shows_a_pass
        key = Device(SeededLink(Bridge(board))).generate_key(curve)
        assert key.exchange(public_key(curve, PEER)) == secret(curve, PEER, key.public_bytes())
    assert board.trigger_edges
