"""The count of untimed cells, on tiny designs with the real Yosys and nextpnr."""

from contextlib import nullcontext

import pytest

from litecurve_boards.bitstream.build import target_for
from litecurve_boards.common.tools import BuildError
from litecurve_boards.flows import flow, gowin_luts
from litecurve_boards.soc.elaboration import TOP, Netlist
from litecurve_boards.targets import BOARDS

CONSTRAINTS = {
    "cst": "".join(f'IO_LOC "{port}" {pin};\n' for port, pin in {"clock": 4, "in": 88, "out": 15}.items()),
    "lpf": "".join(
        f'LOCATE COMP "{port}" SITE "{pin}";\n'
        for port, pin in {"clock": "G2", "in": "R1", "out": "B2"}.items()
    ),
    "pcf": "set_io clock 35\nset_io in 10\nset_io out 11\n",
}


def design(folder, logic):
    """`logic` makes `result` from `bits`, and lies between two registers."""
    for kind, text in CONSTRAINTS.items():
        (folder / f"{TOP}.{kind}").write_text(text)
    (folder / f"{TOP}.v").write_text(f"""
        module {TOP}(input clock, in, output reg out);
            reg [15:0] bits;
            wire result;
            always @(posedge clock) {{out, bits}} <= {{result, bits[14:0], in}};
            {logic}
        endmodule
    """)
    return Netlist((f"{TOP}.v",), logic)


def flow_of(board):
    return target_for(BOARDS[board]).flow


def memory(name, depth, read):
    return f"""
        reg [3:0] {name}[0:{depth - 1}], {name}_word;
        always @(posedge clock) if (bits[15]) {name}[bits[5:0]] <= bits[9:6];
        always {read} {name}_word = {name}[bits[14:9]];
    """


# From this, Yosys by itself would make narrow LUTs, a DSP, a LUT RAM and a true dual-port RAM.
EVERY_KIND = f"""
    {memory("small_ram", 4, "@*")}
    {memory("large_ram", 64, "@(posedge clock)")}
    wire [15:0] product = bits[7:0] * bits[15:8];
    assign result = ^{{small_ram_word, large_ram_word, product[15:14]}};
"""
PLANTED = {
    "LUT RAM": (
        "tangnano20k",
        "RAM16SDP4 planted(.CLK(clock), .WRE(bits[12]), .WAD(bits[3:0]), .RAD(bits[7:4]), .DI(bits[11:8]), "
        ".DO(result));",
        r"planted \(RAM16SDP4: DI\[0\], DI\[1\], DI\[2\], DI\[3\]\)",
    ),
    "a DSP's port C": (
        "ulx3s",
        "MULT18X18D planted(.A0(bits[0]), .B0(bits[1]), .C0(bits[2]), .P0(result));",
        r"planted \(MULT18X18D: C0\)",
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("board", ["tangnano20k", "ulx3s", "icebreaker"])
def test_all_that_a_flow_infers_is_timed_after_routing(board, tmp_path):
    tools = flow_of(board)
    _, report = tools.route(design(tmp_path, EVERY_KIND), tmp_path, [1])
    assert report["untimed"] == []
    assert tools.utilisation(report, tmp_path)["luts"] > 16


@pytest.mark.long
@pytest.mark.parametrize("case", ["LUT RAM", "a DSP's port C"])
def test_a_planted_cell_fails_the_build_before_routing(case, tmp_path):
    board, logic, named = PLANTED[case]
    with pytest.raises(BuildError, match=rf"(?s)lacks delays for 1 of .*{named}"):
        flow_of(board).route(design(tmp_path, logic), tmp_path, [1])
    assert not list(tmp_path.glob("seed*"))


@pytest.mark.long
def test_narrow_luts_count_unless_they_are_the_noise_sources(tmp_path, monkeypatch):
    monkeypatch.setattr(gowin_luts, "widen_luts", lambda module: None)
    logic = """
        wire ring;
        LUT2 #(.INIT(4'h7)) noise_ring0(.I0(ring), .I1(bits[0]), .F(ring));
        LUT2 #(.INIT(4'h6)) planted(.I0(ring), .I1(bits[1]), .F(result));
    """
    with pytest.raises(BuildError, match=r"(?s)lacks delays for 1 of .*planted \(LUT2: F, I0, I1\)"):
        flow_of("tangnano20k").synthesise(design(tmp_path, logic), tmp_path)


@pytest.mark.long
@pytest.mark.parametrize(("start", "is_refused"), [("bits[0]", True), ("in", False)])
def test_a_ring_may_not_be_started_by_the_clock_that_samples_it(start, is_refused, tmp_path):
    logic = f"""
        wire [1:0] ring;
        (* keep *) LUT4 #(.INIT(16'h7777)) noise_ring0(.I0(result), .I1({start}), .F(ring[0]));
        (* keep *) LUT4 #(.INIT(16'h5555)) noise_ring1(.I0(ring[0]), .F(ring[1]));
        (* keep *) LUT4 #(.INIT(16'h5555)) noise_ring2(.I0(ring[1]), .F(result));
    """
    with pytest.raises(BuildError, match="drives the noise source's rings") if is_refused else nullcontext():
        flow_of("tangnano20k").synthesise(design(tmp_path, logic), tmp_path)
    assert "noise_ring2" in (tmp_path / "packed.sdf").read_text()


@pytest.mark.long
def test_the_luts_that_nextpnr_adds_after_placing_count(tmp_path, monkeypatch):
    monkeypatch.setattr(gowin_luts, "buffer_flip_flops", lambda module: None)
    with pytest.raises(BuildError, match=r"(?s)lacks delays for .*passthrough_lut"):
        flow_of("tangnano20k").route(design(tmp_path, "assign result = bits[15];"), tmp_path, [1])


def test_logic_that_yosys_has_replaced_by_a_constant_fails_the_build(tmp_path, monkeypatch):
    warning = "Warning: Driver-driver conflict for $o1 between cell $lut.Y and constant 1'x: Resolved using constant."
    monkeypatch.setattr(flow, "yowasp", lambda *_: (tmp_path / "yosys-full.log").write_text(warning))
    with pytest.raises(BuildError, match="constant in place of some logic"):
        flow_of("ulx3s").synthesise(design(tmp_path, ""), tmp_path)
