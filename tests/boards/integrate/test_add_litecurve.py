"""`add_litecurve` on SoCs other than LiteCurve's own."""

import logging
import re

import pytest
from litex.build.generic_platform import GenericPlatform
from litex.soc.integration import export
from litex.soc.integration.soc import SoC, SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import run_simulation

import litecurve_boards
from litecurve_boards import add_litecurve
from litecurve_gateware.registers import MAGIC, WINDOW_BYTES, Register, Status
from tests.boards.integrate.support import check_self_contained, run

PROFILE = "ecc-binary"  # the quickest to compile


def make_soc(cpu="vexriscv", mhz=10, device="test", **options):
    memories = {"integrated_rom_size": 0x1000 * bool(cpu), "integrated_sram_size": 0}
    platform = GenericPlatform(device, [], name="test")
    return SoCCore(platform, mhz * 10**6, cpu_type=cpu, with_uart=False, **memories, **options)


def test_only_add_litecurve_is_public():
    assert litecurve_boards.__all__ == ["add_litecurve"]
    assert not hasattr(litecurve_boards, "Coprocessor")


def test_two_cores_get_their_own_addresses_and_interrupts_in_litexs_headers():
    soc = make_soc()
    add_litecurve(soc, PROFILE)
    add_litecurve(soc, PROFILE, name="second")
    soc.finalize()
    headers = export.get_mem_header(soc.bus.regions) + export.get_soc_header(soc.constants)
    defines = dict(re.findall(r"#define (\w+) (\w+)", headers))
    assert (defines["LITECURVE_BASE"], defines["SECOND_BASE"]) == ("0x80000000L", "0x80000400L")
    assert len({defines[f"{name}_INTERRUPT"] for name in ("TIMER0", "LITECURVE", "SECOND")}) == 3
    # LiteX puts some modules' memories on the CSR bus, and these hold keys.
    assert set(soc.csr.regions) == {"ctrl", "timer0"}


@pytest.mark.parametrize(("origin", "expected"), [(None, 0x8000_0400), (0xB000_0000, 0x8000_0000)])
def test_a_sha512_unit_gets_an_address_which_the_driver_knows(tmp_path, origin, expected):
    soc = make_soc()
    add_litecurve(soc, PROFILE, origin=origin, sha512_unit=True).write_driver(tmp_path)
    soc.finalize()
    assert soc.bus.regions["litecurve_sha512"].origin == expected
    assert "litecurve_sha512" not in soc.csr.regions
    compiled = run(tmp_path, "gcc -std=c99 -Wall -Werror -E litecurve.c").stdout
    assert f"{expected:#x}u" in compiled and "round_constants" not in compiled


def test_the_driver_carries_the_licence_and_points_only_to_its_own_files(tmp_path):
    add_litecurve(make_soc(), PROFILE).write_driver(tmp_path)
    check_self_contained(tmp_path)


def test_a_cores_signals_begin_with_its_name():
    soc = make_soc(cpu=None)
    core = add_litecurve(soc, PROFILE, name="second")
    assert core.busy.name_override == "second_core_sequencer_running"


def test_the_socs_own_maps_are_followed():
    soc = make_soc()
    soc.mem_map = soc.mem_map | {"litecurve": 0xC000_0000, "promised": 0x8000_0000}
    soc.irq.add("litecurve", 7)
    add_litecurve(soc, PROFILE)
    assert (soc.bus.regions["litecurve"].origin, soc.irq.locs["litecurve"]) == (0xC000_0000, 7)
    add_litecurve(soc, PROFILE, name="second")
    assert soc.bus.regions["second"].origin not in soc.mem_map.values()


def test_a_cpu_with_no_free_interrupt_still_gets_the_core():
    soc = make_soc(irq_n_irqs=1)
    add_litecurve(soc, PROFILE)
    soc.finalize()
    assert "litecurve" in soc.bus.slaves
    assert "LITECURVE_INTERRUPT" not in soc.constants


@pytest.mark.parametrize(
    ("profile", "device", "mhz", "warnings"),
    [
        (PROFILE, "test", 70, 0),
        (PROFILE, "test", 71, 1),
        ("small", "LFE5U-25F-6BG381C", 50, 0),
        ("small", "ice40-up5k-sg48", 50, 1),
    ],
)
def test_a_clock_that_is_fast_for_the_chip_gets_a_warning(caplog, profile, device, mhz, warnings):
    add_litecurve(make_soc(mhz=mhz, device=device), profile)
    ours = [record.levelno for record in caplog.records if record.name == "LiteCurve"]
    assert ours == [logging.WARNING] * warnings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"profile": "large"}, "no profile 'large'; choose from standard"),
        ({"profile": "small,w1=3"}, "takes families=A.B and countermeasures=off"),
        ({"profile": None}, "must be a name"),
        ({"name": "my core */"}, "goes into C macros"),
        ({"name": "timer0"}, "pass another name="),
        ({"name": "csr"}, "pass another name="),
        ({"origin": "0xb0000000"}, "must be an int"),
        ({"origin": 0xB000_0004}, "not a multiple of 0x400"),
        ({"origin": -WINDOW_BYTES}, "outside the bus's 32-bit addresses"),
        ({"origin": 2**32}, "outside the bus's 32-bit addresses"),
        ({"origin": 0x2000_0000}, "the CPU caches .*0x80000000 to 0xffffffff"),
        ({"origin": 0xF000_0400}, "csr occupies 0xf0000000 to 0xf000ffff"),
        ({"origin": 0x9000_0C00}, "other occupies 0x90000000 to 0x90000fff"),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(arguments, message):
    soc = make_soc()
    soc.bus.add_region("other", SoCRegion(0x9000_0000, 0xC00, cached=False))

    def state():
        return [list(names) for names in (soc._submodules, soc.bus.regions, soc.bus.slaves, soc.irq.locs)]

    before = state()
    with pytest.raises(ValueError, match=message):
        add_litecurve(soc, **{"profile": PROFILE} | arguments)
    assert state() == before


def test_a_call_at_the_wrong_time_is_refused():
    finalised = make_soc()
    finalised.finalize()
    for soc, message in (
        (finalised.platform, "must be a LiteX SoC, not GenericPlatform"),
        (SoC(finalised.platform, 10**6), "after SoCCore.__init__"),
        (finalised, "before building it"),
    ):
        with pytest.raises(ValueError, match=message):
            add_litecurve(soc, PROFILE)


BUSES = {
    "wishbone": {},
    "wishbone, crossbar": {"bus_interconnect": "crossbar"},
    "wishbone, 64-bit words": {"bus_data_width": 64},
    "wishbone, 64-bit addresses": {"bus_address_width": 64},
    "axi-lite": {"bus_standard": "axi-lite"},
    "axi-lite, 64-bit words": {"bus_standard": "axi-lite", "bus_data_width": 64},
    "axi-lite, 64-bit addresses": {"bus_standard": "axi-lite", "bus_address_width": 64},
    "axi": {"bus_standard": "axi"},
}


@pytest.mark.parametrize(
    "bus", [pytest.param(bus, marks=[pytest.mark.full] * (bus != "axi-lite, 64-bit words")) for bus in BUSES]
)
def test_a_master_reaches_two_cores_in_a_soc_with_no_cpu(bus, full):
    soc = make_soc(None, with_timer=False, **BUSES[bus])
    master = wishbone.Interface(data_width=32, address_width=soc.bus.address_width, addressing="word")
    soc.bus.add_master("test", master)
    top = 2**soc.bus.address_width - WINDOW_BYTES
    cores = add_litecurve(soc, PROFILE), add_litecurve(soc, PROFILE, name="second", origin=top)
    origins, seen = (soc.bus.regions["litecurve"].origin, top), []

    def read(origin, register):
        return (yield from master.read((origin + register.offset) // 4))

    def script():
        while full and (yield cores[0].busy):  # the wipe takes Migen's simulator some seconds
            yield
        yield from master.write((top + Register.IRQ_ENABLE.offset) // 4, 1)
        for core, origin in zip(cores, origins, strict=True):
            for register in (Register.MAGIC, Register.STATUS, Register.IRQ_ENABLE):
                seen.append((yield from read(origin, register)))
            seen.append((yield core.irq))

    run_simulation(soc, script())
    idle = [MAGIC, Status.DONE, 0, 0, MAGIC, Status.DONE, 1, 1]
    assert seen == (idle if full else [MAGIC, Status.BUSY, 0, 0] * 2)
