"""The bring-up image's netlist at each board's pins: sound, and with a fault planted for each of its checks."""

import contextlib
import functools
import hashlib
import itertools
from dataclasses import replace

import pytest

from litecurve.link import ports
from litecurve_boards.bitstream.bringup import building, checking
from litecurve_boards.bitstream.pins.host import Bridge
from litecurve_boards.bitstream.pins.testbench import Testbench
from litecurve_boards.bitstream.pins.top_level import FLASH_FILE
from litecurve_boards.bitstream.pins.wiring import WIRINGS
from litecurve_boards.targets import BOARDS
from litecurve_boards.targets.parts.noise import RING_LENGTHS
from tests.boards.targets.choice import boards
from tests.boards.targets.netlist import compiled_netlist, synthesised

ONE_OF_EACH_FAMILY = pytest.mark.parametrize(
    "name",
    [
        pytest.param("icebreaker", marks=pytest.mark.long),
        *(pytest.param(name, marks=pytest.mark.full) for name in ("ulx3s", "tangnano20k")),
    ],
)
# Which fault is planted is read from a file, so that one executable serves them all.
STUCK_PIN = """
module stuck_pin #(parameter NUMBER = 0, LEVEL = 0) (input I, output O);
    reg [7:0] planted [0:0];
    initial $readmemh("planted.hex", planted);
    assign O = planted[0] == NUMBER ? LEVEL : I;
endmodule
"""


def stuck_pin(family, label):
    """For the cell of the check with that label: a pin, the bit of that, and the level at which it is stuck."""
    address = {"ecp5": ("ADA9", 0), "gowin": ("ADB", 9), "ice40": ("RADDR", 3)}[family]
    one_port_address = ("AD", 9) if family == "gowin" else address
    faults = {
        "contents": (*one_port_address, 0),
        "through": (*one_port_address, 0),
        # On the Gowin, this is what Yosys itself makes.
        "holds": {"ecp5": ("CEB", 0, 1), "gowin": ("OCE", 0, 1), "ice40": ("RCLKE", 0, 1)}[family],
        "bytes": {"ecp5": ("ADA1", 0, 1), "gowin": ("AD", 1, 1), "ice40": ("MASK", 0, 0)}[family],
        "registered": ("OCEB", 0, 0),
        "nibbles": ("MASKWREN", 2, 1),
        "signed": ("SIGNEDA", 0, 0),
        "unsigned": ("A3", 0, 0) if family == "ecp5" else ("A", 3, 0),
    }
    if label.startswith("noise_ring"):
        return "B" if family == "ecp5" else "I1", 0, 0
    return faults.get(label, (*address, 0))


class Image:
    """As much of a TopLevel as a testbench needs."""

    firmware = ()

    def __init__(self, name, folder):
        self.wiring, self.target = WIRINGS[name], building.bringup_target(BOARDS[name], folder=folder)
        made = building.elaborated(self.target)
        module = synthesised(self.target, lambda target: (made.flow, building.elaborated(target).netlist))
        self.design, self.planted = made.design, None
        # For each fault, the cells that it spoils.
        self.faults = {check.label: [check.label] for check in made.design.checks}
        self.faults |= {"a ring": ["noise_ring5_0"], "all rings": [f"noise_ring{n}_0" for n in RING_LENGTHS]}
        self._fresh_nets = itertools.count(10**6)
        for number, labels in enumerate(self.faults.values()):
            for label in labels:
                self._plant(module["cells"], number, label)
        self.executable = compiled_netlist(module, made.roms, self.wiring, self.target.work, STUCK_PIN)

    def _plant(self, cells, number, label):
        pin, bit, level = stuck_pin(self.wiring.family, label)
        kinds = ("RAM", "DP16KD", "SP", "SDP", "MULT", "MAC") if "ring" not in label else ("LUT",)
        name = next(
            name
            for name, cell in cells.items()
            if name.startswith((f"{label}_", f"{label}.")) or name == label
            if any(kind in cell["type"] for kind in kinds)
        )
        nets, net = cells[name]["connections"][pin], next(self._fresh_nets)
        cells[f"stuck{net}"] = {
            "type": "stuck_pin",
            "attributes": {},
            "parameters": {"NUMBER": f"{number:08b}", "LEVEL": str(level)},
            "connections": {"I": [nets[bit]], "O": [net]},
        }
        nets[bit] = net

    def install(self, folder, program, flash_bytes):
        (folder / "planted.hex").write_text(
            f"{list(self.faults).index(self.planted) if self.planted else 255:x}\n"
        )
        (folder / FLASH_FILE).write_bytes(b"\x5a" * flash_bytes)


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    return functools.cache(lambda name: Image(name, tmp_path_factory.mktemp(name)))


@pytest.fixture
def report(name, images, tmp_path):
    def run(planted=None, bridge=Bridge, **surroundings):
        image = images(name)
        image.planted = planted
        with Testbench(image, tmp_path, **surroundings) as board:
            lines = list(checking.lines(bridge(board), image.design))
        assert set((tmp_path / FLASH_FILE).read_bytes()) == {0x5A}
        return lines

    return run


def failures(lines):
    return {line.check: line.detail for line in lines if line.outcome == "FAILED"}


@boards(in_ci=["icebreaker", "ulx3s", "tangnano20k"])
def test_a_sound_board_passes_every_check(name, images, report):
    lines = report()
    assert {line.outcome for line in lines} == {"ok"}, "\n".join(map(str, lines))
    target, flash = images(name).target, WIRINGS[name].flash
    assert [str(line) for line in lines[:4]] == [
        "ok      UART at 115,200 baud",
        f"ok      UART at {target.rates.high:,} baud, and back",
        f"ok      PLL at {target.profile.clock_mhz} MHz: {target.profile.clock_mhz}.0 MHz",
        f"ok      flash's id: {flash.maker_and_kind.to_bytes(2).hex(' ')} {19 + flash.mebibytes.bit_length():x}",
    ]
    assert len(lines) == 7 + len(images(name).design.checks) >= 17


@boards(in_ci=["icebreaker"])
def test_every_led_blinks_while_the_pll_never_locks(name, images, tmp_path):
    with Testbench(images(name), tmp_path, lock_microseconds=10**9) as board:
        board.run(0.001)
        assert board.run(0.65, lambda: len(board.changes) == 3)
    times, lit = zip(*board.changes, strict=True)
    assert lit == (WIRINGS[name].leds.keys(), set(), WIRINGS[name].leds.keys())
    assert 0.15 <= times[2] - times[1] <= 0.3


@ONE_OF_EACH_FAMILY
def test_a_stuck_pin_of_each_ram_dsp_or_ring_fails_its_own_check_and_no_other(name, images, report):
    for check in images(name).design.checks:
        assert failures(report(check.label)) == {check.behaviour: f"Likely cause: {check.cause}."}
    ((line, detail),) = failures(report("a ring")).items()
    assert line == "noise rings" and detail.startswith("those of 5 stages stand still")
    assert "0% changes. Likely cause" in failures(report("all rings"))["noise samples"]


@ONE_OF_EACH_FAMILY
def test_a_pll_that_does_not_lock_is_named_and_what_needs_it_is_skipped(report):
    *_, clock, rest = lines = report(lock_microseconds=10**9)
    assert list(failures(lines)) == [clock.check] and "PLL" in clock.check and "lock" in clock.detail
    assert str(rest) == "skipped the other checks: they need the PLL"


class Silent(Bridge):
    def write(self, frame):
        pass


class SlowWires(Bridge):
    def write(self, frame):
        super().write(frame if self.baudrate == 115200 else bytes(byte | 0x10 for byte in frame))


class FixedRate(Bridge):
    def tune(self, rate):
        if rate > 200_000:
            raise OSError("Invalid argument")
        super().tune(rate)


@ONE_OF_EACH_FAMILY
@pytest.mark.parametrize(
    ("bridge", "check", "cause"),
    [
        (Silent, "115,200", "if the LEDs blink, this is the wrong port"),
        (functools.partial(Bridge, error=0.1), "115,200", "the crystal does not have"),
        (SlowWires, "000 baud, and back", "still works, at the lower rate"),
        (FixedRate, "000 baud, and back", "the system refuses it"),
    ],
    ids=["silent", "wrong rate", "slow wires", "fixed rate"],
)
def test_a_fault_of_the_link_is_named(report, bridge, check, cause):
    ((failed, detail),) = failures(report(bridge=bridge)).items()
    assert check in failed and cause in detail


@ONE_OF_EACH_FAMILY
@pytest.mark.parametrize("baud_error", [-0.02, 0.02])
def test_a_bridge_that_is_a_little_off_passes(report, baud_error):
    assert not failures(report(bridge=functools.partial(Bridge, error=baud_error)))


@ONE_OF_EACH_FAMILY
def test_a_flash_that_is_mute_small_or_locked_is_named(name, report):
    flash = WIRINGS[name].flash
    assert "ff ff ff. Likely cause: no chip answers" in failures(report(flash_wake=10))["flash's id"]
    assert (
        "2,048 KiB, which is too small" in failures(report(flash=replace(flash, mebibytes=2)))["flash's id"]
    )
    assert not failures(report(flash=replace(flash, mebibytes=32, status=0x04)))
    locked = failures(report(flash=replace(flash, status=0x1C)))
    assert list(locked) == ([] if name == "tangnano20k" else ["flash's protection"])


class Port(Bridge, contextlib.nullcontext):
    def __enter__(self):
        return self

    def close(self):
        pass


@pytest.mark.long
@pytest.mark.parametrize("name", ["icebreaker"])
def test_the_command_builds_loads_and_reports_and_two_builds_agree(name, images, tmp_path, request):
    image = images(name)
    desk, monkeypatch = (
        request.getfixturevalue(each) for each in ("desk", "monkeypatch")
    )  # it hides the compilers
    desk.attach(name)
    assert "--write-flash" in desk.run("bringup", "--board", name, "--output", "other", "--dry-run").stdout
    assert not desk.steps

    def run(planted):
        image.planted, folder = planted, tmp_path / str(planted)
        folder.mkdir()
        with Testbench(image, folder) as board:
            monkeypatch.setattr(ports, "open_port", lambda *_: Port(board))
            return desk.run("bringup", "--board", name, "--device", "its port")

    result, built = run(None), (tmp_path / "other/litecurve.bin").read_bytes()
    assert result.stderr.startswith("note: the icebreaker starts only from flash")
    assert desk.flash.read_bytes().startswith(built)
    assert f"SHA-256 of the image: {hashlib.sha256(built).hexdigest()}" in result.stdout
    assert result.stdout.endswith("ok      a DSP multiplies unsigned 16-bit numbers\nbring-up passed\n")
    result = run("bytes")
    assert result.exit_code == 1 and "1 check failed" in result.stderr
    assert "FAILED  block RAM writes single bytes: Likely cause" in result.stdout
