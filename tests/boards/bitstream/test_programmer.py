"""`load` and `flash`, with a stand-in for openFPGALoader. The messages are those of 0.10.0 and 0.13.1."""

import contextlib
import gzip
import os
import shlex
import shutil
from dataclasses import replace

import pytest
import serial
from serial.tools import list_ports

from litecurve import Device
from litecurve.device.device import SelfTestReport
from litecurve.link import link, ports
from litecurve_boards.bitstream import loader, programmer
from litecurve_boards.bitstream.build import target_for
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim import simulator
from litecurve_boards.targets import BOARDS
from tests.usb_ports import DAPLINK, FT231X, FT2232, usb_port

SLEEP = shutil.which("sleep")


def says(text, status=0):
    return f"printf '%s\\n' {shlex.quote(text)}; exit {status}"


def finds(idcode):
    return says(f"index 0:\n\tidcode {idcode:#x}\n\tirlength 8")


def image(header, control):
    """The start of an ECP5 bitstream for the 25F."""
    commands = f"ffffbdb3 ffffffff 3b000000 e2000000 41111043 {header} 22000000 {control} 46000000 82911d8a"
    return b"\xff" * 285 + bytes.fromhex(commands)


COMPRESSED = "02000000 22000000 00100000"  # its dictionary may hold any bytes
BOOTLOADERS = {"DFU": image("", "40100038"), "TinyFPGA": image(COMPRESSED, "4010003b")}
NO_BOOTLOADERS = {
    "blank": b"",
    "a design": image("", "4000003b"),
    "a compressed design": image(COMPRESSED, "4000003b"),
    "other data": bytes(range(256)),
}


def ftdi_error(reason):
    return says(f"unable to open ftdi device: {reason}\nJTAG init failed with: unable to open ftdi device", 1)


@pytest.fixture(scope="module")
def board():
    with contextlib.closing(simulator.start("standard")) as running:
        yield running.address


@pytest.fixture
def silent_port():
    ends = os.openpty()
    yield os.ttyname(ends[1])
    for end in ends:
        os.close(end)


def test_the_host_knows_the_usb_ids_of_every_board():
    assert ports.USB_BOARDS.keys() == {board.usb.bridge for board in BOARDS.values()}


@pytest.mark.parametrize(
    ("command", "name", "options", "suffix"),
    [
        ("load", "ulx3s", "--board ulx3s --write-sram", "bit"),
        ("flash", "ulx3s", "--board ulx3s --write-flash", "bit"),
        ("load", "colorlight-i9", "--board colorlight-i9 --write-sram", "bit"),
        ("load", "colorlight-i5", "--board colorlight-i5 --write-sram", "bit"),
        ("flash", "colorlight-i5", "--board colorlight-i5 --write-flash --unprotect-flash", "bit"),
        ("flash", "icepi-zero", "--board ulx3s --write-flash", "bit"),
        ("load", "icebreaker", "--board ice40_generic --write-flash", "bin"),
        ("flash", "icebreaker", "--board ice40_generic --write-flash", "bin"),
        ("load", "tangnano20k", "--cable ft2232 --write-sram", "fs"),
        ("flash", "tangnano20k", "--cable ft2232 --write-flash", "fs"),
    ],
)
def test_a_dry_run_prints_the_commands_and_runs_none(desk, tmp_path, command, name, options, suffix):
    folder = tmp_path / "it's; here"
    result = desk.run(command, "--board", name, "--output", folder, "--device", "my port", "--dry-run")
    assert [shlex.split(line) for line in result.stdout.splitlines()] == [
        ["openFPGALoader", *options.split(), str(folder / f"litecurve.{suffix}")],
        ["litecurve", "--device", "my port", "--baudrate", "115200", "selftest"],
    ]
    assert ("`load` writes its flash" in result.stderr) == ((command, name) == ("load", "icebreaker"))
    assert not desk.steps
    assert not folder.exists()


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_a_profile_that_does_not_fit_is_refused_first(desk, options):
    assert "--profile small-prime" in desk.refusal(
        "flash", "--board", "icebreaker", "--profile", "standard", *options
    )
    assert not desk.steps


def test_load_checks_builds_writes_and_tests(desk, board, monkeypatch):
    monkeypatch.setenv("LITECURVE_DEVICE", "elsewhere")
    desk.ports += [usb_port(board, FT231X, "FT231X USB UART"), usb_port("another board", DAPLINK, "DAPLink")]
    result = desk.run("load", "--board", "ulx3s")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "self-test passed\n", "Done\n")
    assert desk.steps == ["detect", "build", "--write-sram"]


def test_the_port_may_return_late_and_under_another_name(desk, board, silent_port, monkeypatch):
    listings = iter([[], [usb_port(board, FT231X, "ULX3S")]])
    before = [usb_port(silent_port, FT231X, "ULX3S")]
    monkeypatch.setattr(list_ports, "comports", lambda: next(listings) if len(desk.steps) == 3 else before)
    monkeypatch.setattr(programmer, "_START_SECONDS", 60)
    monkeypatch.setattr(Device, "selftest", lambda _: SelfTestReport({"P-256": True}))
    assert desk.run("flash", "--board", "ulx3s").stdout == "self-test passed\n"


def test_a_missing_loader(desk):
    desk.script.unlink()
    assert "install openfpgaloader" in desk.refusal("load", "--board", "ulx3s")
    assert not desk.steps


def test_an_old_loader(desk):
    desk.install(version="v0.9.1")
    assert "v0.9 is older than v0.10" in desk.refusal("load", "--board", "ulx3s")
    assert not desk.steps


@pytest.mark.parametrize(
    ("name", "detect", "cure"),
    [
        ("ulx3s", ftdi_error("-3 (device not found)"), "no ulx3s is attached"),
        ("colorlight-i5", says("JTAG init failed with: No device found", 1), "no colorlight-i5 is attached"),
        (
            "icebreaker",
            says("unable to open ftdi device: -3 (device not found)\nError: Failed to claim cable", 1),
            "no icebreaker is attached",
        ),
        ("tangnano20k", ftdi_error("-4 (usb_open() failed)"), "udev rules"),
        (
            "colorlight-i5",
            says("JTAG init failed with: Couldn't open device. Check permissions for /dev/hidraw3", 1),
            "udev rules",
        ),
        ("ulx3s", ftdi_error("-5 (unable to claim usb device. Make sure"), "programmer is busy"),
        (
            "colorlight-i5",
            says("Jtag: support for cmsisdap was not enabled at compile time", 1),
            "cannot drive",
        ),
        (
            "colorlight-i5",
            says("JTAG init failed with: Error: more than one device.", 1),
            "unplug the others",
        ),
        ("tangnano20k", says("Jtag frequency : requested 6.00MHz"), "chip does not"),
        ("colorlight-i5", says("JTAG init failed with: TDO is stuck at 0", 1), "chip does not"),
        ("ulx3s", finds(0x41113043), "build with --fpga 85F"),
        ("ulx3s", finds(0x01112043), "build with --fpga 45F"),
        ("ulx3s", finds(0x21111043), "build with --fpga 12F"),
        ("colorlight-i5", finds(0x41112043), "is no colorlight-i5"),
        ("tangnano20k", finds(0x0100481B), "is no tangnano20k"),
        ("ulx3s", says("some {new} words", 1), "(some {new} words)"),
    ],
    ids=lambda value: "" if "printf" in value else value,
)
def test_what_the_loader_can_tell_is_told_before_the_build(desk, name, detect, cure):
    desk.install(detect=detect)
    assert cure in desk.refusal("load", "--board", name)
    assert desk.steps == ["detect"]


def test_an_older_loader_tells_a_12f_from_a_25f_only_when_it_writes(desk):
    mismatch = (
        "mismatch between target's idcode and bitstream idcode\n"
        "\tbitstream has 0x41111043 hardware requires 0x21111043\nError: Failed to program FPGA: std::exception"
    )
    desk.install(detect=finds(0x01111043), write=says(mismatch, 1))
    result = desk.run("load", "--board", "ulx3s")
    assert "cannot tell a 25F from a 12F" in result.stderr
    assert result.stderr.endswith("build with --fpga 12F\n")


@pytest.mark.parametrize(
    ("name", "write", "cure"),
    [
        ("ulx3s", says("Error: block protection is set\nRefresh: DONE", 1), "add --unprotect-flash"),
        ("icebreaker", says("Error: block protection is set\nWait for CDONE DONE"), "add --unprotect-flash"),
        ("tangnano20k", says("Jedec ID          : ff\nError: block protection is set", 1), "chip does not"),
        ("colorlight-i5", says("Done\nRefresh: FAIL\ndisplayReadReg", 1), "did not start"),
        ("icebreaker", says("Done\nWait for CDONE FAIL"), "did not start"),
        ("icebreaker", says("Done\nReset FAIL"), "did not start"),
        ("icebreaker", says("Erasing: [=] 100.00%\nFail\nWait for CDONE DONE"), "failed on the icebreaker"),
        ("tangnano20k", says("Load SRAM: [=] 100.00%\nDone\nFAIL"), "failed on the tangnano20k"),
        ("tangnano20k", "while :; do echo 'Error: ftdi_read_data in mpsse_read'; done", "was stuck"),
    ],
    ids=lambda value: "" if ";" in value else value,
)
def test_a_failed_write_is_noticed_whatever_the_loaders_status(desk, name, write, cure):
    desk.attach(name, write=write)
    assert cure in desk.refusal("flash", "--board", name)
    assert desk.steps == ["detect", "build", "--write-flash"]


def built(folder, size):
    folder.mkdir()
    (folder / "litecurve.bit").write_bytes(bytes(size))


def test_no_command_is_offered_that_would_overwrite_the_key_store_behind_a_bootloader(desk, tmp_path):
    desk.attach("ulx3s", BOOTLOADERS["DFU"])
    built(tmp_path / "large", 0x1E0001)
    result = desk.run("flash", "--board", "ulx3s", "--output", tmp_path / "large")
    assert "would overwrite the key store" in result.stderr and "--offset" not in result.stderr


@pytest.mark.parametrize("kind", BOOTLOADERS)
def test_flash_spares_a_bootloader_and_says_how_to_write_behind_it_or_over_it(desk, tmp_path, kind):
    desk.attach("ulx3s", BOOTLOADERS[kind])
    built(tmp_path / "it's", 0x1E0000)
    result = desk.run("flash", "--board", "ulx3s", "--output", tmp_path / "it's")
    assert result.exit_code == 1
    assert "holds a bootloader" in result.stderr
    start = ["openFPGALoader", "--board", "ulx3s", "--write-flash"]
    assert [shlex.split(line) for line in result.stderr.splitlines() if "--write-flash" in line] == [
        [*start, "--offset", "0x200000", str(tmp_path / "it's/litecurve.bit")],
        [*start, "--unprotect-flash", str(tmp_path / "it's/litecurve.bit")],
    ]
    assert desk.steps == ["detect", "build"]
    desk.run("load", "--board", "ulx3s")
    assert desk.steps[-1] == "--write-sram"


@pytest.mark.parametrize("kind", NO_BOOTLOADERS)
def test_flash_writes_a_board_without_a_bootloader(desk, kind):
    desk.attach("ulx3s", NO_BOOTLOADERS[kind], starts=False)
    desk.run("flash", "--board", "ulx3s")
    assert desk.steps == ["detect", "build", "--write-flash"]


@pytest.mark.parametrize("dump", [says("Read ID failed"), f': > "$8"; {says("Failed to read flash")}'])
def test_a_flash_that_cannot_be_read_is_not_written(desk, dump):
    desk.install(dump=dump)
    assert "plug it in again" in desk.refusal("flash", "--board", "ulx3s")
    assert desk.steps == ["detect", "build"]


def test_a_loader_that_hangs_is_stopped(desk, monkeypatch):
    desk.install(write=f"exec {SLEEP} 600")
    monkeypatch.setattr(loader, "_WRITE_SECONDS", 0.05)
    assert "was stuck" in desk.refusal("load", "--board", "ulx3s")


def test_a_busy_port(desk, silent_port):
    desk.ports.append(usb_port(silent_port, FT231X, "ULX3S"))
    with serial.Serial(silent_port, exclusive=True):
        assert "is busy" in desk.refusal("load", "--board", "ulx3s")
    assert not desk.steps


@pytest.mark.parametrize(
    ("listed", "options", "cure"),
    [
        ([], "--device sim", "there is no port sim"),
        (
            [("b", "iCEBreaker", "1-2:1.1"), ("d", "Dual RS232-HS", "1-3:1.1")],
            "",
            "b and d have the same USB ids",
        ),
        ([("b", "20K's FRIEND", "1-2:1.1")], "", "use --board tangnano20k"),
        ([("/no/a", "iCEBreaker", "1-2:1.0")], "--device /no/a", "the board's second port"),
    ],
)
def test_the_wrong_port_or_board_is_never_touched(desk, listed, options, cure):
    desk.ports += [usb_port(path, FT2232, *rest) for path, *rest in listed]
    assert cure in desk.refusal("flash", "--board", "icebreaker", *options.split())
    assert not desk.steps


def test_the_tang_nanos_broken_firmware_is_named(desk):
    desk.ports.append(usb_port("port", FT2232, "USB Debugger", "1-2:1.1", "2024122312"))
    assert "Update debugger" in desk.refusal("load", "--board", "tangnano20k")
    assert not desk.steps


def test_a_board_with_no_port_or_no_answer_is_said_to_be_written(desk, silent_port, monkeypatch):
    monkeypatch.setattr(link, "GIVE_UP_AFTER_SILENCE", 0.05)
    start = "Error: the bitstream is written, but the self-test did not run: "
    assert desk.refusal("load", "--board", "ulx3s").startswith(f"{start}the ulx3s shows no serial port")
    assert desk.refusal("load", "--board", "ulx3s", "--device", silent_port).startswith(f"{start}no answer")
    assert "./make.py bringup" in desk.refusal("load", "--board", "ulx3s", "--device", silent_port)


def test_another_design_does_not_pass_for_the_one_written(board, desk):
    refusal = desk.refusal("load", "--board", "ulx3s", "--profile", "binary", "--device", board)
    assert "runs `standard`, not the `binary`" in refusal


def test_a_failed_selftest_names_its_tests(board, desk, monkeypatch):
    monkeypatch.setattr(Device, "selftest", lambda _: SelfTestReport({"P-256": True, "X25519": False}))
    assert "failed on the board (X25519)" in desk.refusal("load", "--board", "ulx3s", "--device", board)


@pytest.mark.parametrize(
    ("name", "made", "missed"),
    [
        ("ulx3s", 3_000_000, 1_750_000),
        ("icebreaker", 1_750_000, 2_000_000),
        ("colorlight-i5", 921_600, 1_500_000),
    ],
)
def test_each_bridge_has_its_own_baud_rates(name, made, missed):
    assert target_for(BOARDS[name], baudrate=made).baudrate == made
    with pytest.raises(BuildError, match="--baudrate"):
        target_for(BOARDS[name], baudrate=missed)


def built_for(name, path, **options):
    target = target_for(BOARDS[name], **options)
    image = replace(target.image, path=path.with_suffix(target.flow.suffix))
    image.write(b"0101\n0011\n" if name == "tangnano20k" else b"\xff\0Part: a chip\0\xff\xff\xbd\xb3\r\n")
    return image.path


def test_a_bitstream_from_an_earlier_build_is_loaded_and_tested_without_a_build(desk, board, tmp_path):
    path = built_for("ulx3s", tmp_path / "from a friend")
    assert path.read_bytes().startswith(b"\xff\0LiteCurve: ")
    result = desk.run(
        "load", "--board", "ulx3s", "--profile", "standard", "--bitstream", path, "--device", board
    )
    assert (result.stdout, desk.steps) == ("self-test passed\n", ["detect", "--write-sram"])


def test_a_bitstream_brings_its_chip_and_its_baud_rate(desk, tmp_path):
    path = built_for("ulx3s", tmp_path / "large", fpga="85F", baudrate=9600)
    assert desk.run("flash", "--board", "ulx3s", "--bitstream", path, "--dry-run").stdout.splitlines() == [
        f"openFPGALoader --board ulx3s --write-flash {path}",
        "litecurve --baudrate 9600 selftest",
    ]
    assert "is a 25F, not a 85F" in desk.refusal("flash", "--board", "ulx3s", "--bitstream", path)
    assert desk.steps == ["detect"]


@pytest.mark.parametrize(
    ("options", "change", "complaint"),
    [
        ("--board icepi-zero", bytes, "is for the ulx3s, not the icepi-zero"),
        ("--board icebreaker", bytes, "is for the ulx3s, not the icebreaker"),
        ("--board ulx3s --fpga 45f", bytes, "is for a 25F, not a 45F"),
        ("--board ulx3s", lambda whole: whole[:-1], "cut short or changed"),
        ("--board ulx3s", lambda whole: whole.replace(b"\r\n", b"\n"), "cut short or changed"),
        ("--board ulx3s", lambda whole: whole.replace(b"25F", b"12F"), "cut short or changed"),
        ("--board ulx3s", gzip.compress, "does not say which board"),
        ("--board ulx3s", lambda _: b"", "does not say which board"),
    ],
)
def test_a_bitstream_for_another_board_or_chip_or_a_damaged_one_is_refused(
    desk, tmp_path, options, change, complaint
):
    path = built_for("ulx3s", tmp_path / "given")
    path.write_bytes(change(path.read_bytes()))
    assert complaint in desk.refusal("flash", *options.split(), "--bitstream", path)
    assert not desk.steps


def test_a_bitstream_must_keep_its_suffix_and_takes_no_option_of_a_build(desk, tmp_path):
    path = built_for("ulx3s", tmp_path / "given")
    for option in ("--profile=binary", "--seed=2", "--baudrate=9600"):
        result = desk.run("load", "--board", "ulx3s", "--bitstream", path, option)
        assert result.exit_code == 2 and "is built already" in result.stderr
    renamed = path.rename(tmp_path / "given.bin")
    assert "to end in .bit" in desk.refusal("load", "--board", "ulx3s", "--bitstream", renamed)
    assert not desk.steps


def test_a_gowins_bitstream_is_text_and_may_have_windows_line_ends(desk, tmp_path):
    path = built_for("tangnano20k", tmp_path / "given")
    assert path.read_text().startswith("//LiteCurve: ") and path.read_text().endswith("}\n0101\n0011\n")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert desk.run("load", "--board", "tangnano20k", "--bitstream", path, "--dry-run").exit_code == 0
