"""The C driver on the core's RTL."""

import ctypes
import random

from litecurve.link import wire
from litecurve.link.protocol import Status
from litecurve_boards.common.sources import FIRMWARE
from litecurve_gateware.registers import PORT_WORDS, Register
from litecurve_gateware.registers import Status as Bits
from tests.firmware.hosted import HOOKS, compile_for_host
from tests.gateware.rtl.testbench import build

OK, FAULT = Status.OK.code, Status.CORE_FAULT.code
BASE = 0x1000
Read = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_size_t)
Write = ctypes.CFUNCTYPE(None, ctypes.c_size_t, ctypes.c_uint32)
Sleep = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
Random = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
BLINDERS = random.Random(0).randbytes(400)
NAP_CLOCKS = 5000
STALL_CLOCKS = 1000  # longer than the wipe after a reset


class System:
    """The driver as a shared library, whose bus leads to `bench`."""

    def __init__(self, library, bench, curve, sleeps):
        self.bench, self.driver = bench, library
        self.accesses, self.reset_before, self.stall, self.missed_interrupts = 0, None, 0, 0
        self.stuck_at = None
        self.ports_named, self.port_flips = 0, {}
        self.scalar_is_written, self.started = False, []
        self._hooks = Read(self._read), Write(self._write), Sleep(self._sleep) if sleeps else None
        for name, hook in zip(("read_hook", "write_hook"), self._hooks, strict=False):
            ctypes.c_void_p.in_dll(library, name).value = ctypes.cast(hook, ctypes.c_void_p).value
        self.core, self.curve, self.naps = (ctypes.c_uint64 * 256)(), self.parse(curve), 0
        assert library.litecurve_init(self.core, ctypes.c_void_p(BASE), self._hooks[2], None) == OK

    def parse(self, curve):
        parsed = (ctypes.c_uint64 * 256)()
        parsed.description = description = wire.pack_curve(
            curve, for_keys=bool(curve.n)
        )  # which must outlive it
        assert self.driver.litecurve_parse_curve(parsed, description, ctypes.c_size_t(len(description))) == OK
        return parsed

    def _access(self):
        if self.accesses == self.reset_before:
            self.bench.pulse_reset()
            self.scalar_is_written = False
            self.bench.interrupted(self.stall)
        self.accesses += 1

    def _read(self, address):
        self._access()
        if self.stuck_at is not None:
            return self.stuck_at
        if address - BASE == Register.STATUS.offset and not self._hooks[2]:
            self.bench.interrupted(STALL_CLOCKS)  # fewer polls, and fewer places to try
        return self.bench.read(Register.MAGIC, (address - BASE) // 4)

    def _write(self, address, value):
        self._access()
        if address - BASE == Register.SCALAR.offset:
            self.scalar_is_written = True
        elif address - BASE == Register.START.offset:
            self.started.append(value)
            self.scalar_is_written &= value != 0
        elif address - BASE in (Register.STORE.offset, Register.SELECT.offset):
            value ^= self.port_flips.get(self.ports_named, 0)
            self.ports_named += 1
        self.bench.write(Register.MAGIC, value, (address - BASE) // 4)

    def _sleep(self, _):
        self.naps += 1
        woken = self.bench.interrupted(NAP_CLOCKS)
        self.missed_interrupts += not (woken or self.bench.read(Register.STATUS) & Bits.BUSY)


def parts_of(profile, tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    hooks = folder / "hooks.c"
    hooks.write_text("__typeof__(read_hook) read_hook;\n__typeof__(write_hook) write_hook;\n")
    options = ("-shared", "-fPIC", *HOOKS)
    library = compile_for_host(profile, folder, [*FIRMWARE.glob("driver/*/*.c"), hooks], *options)
    return ctypes.CDLL(library), build(profile, tmp_path_factory.mktemp("core"))


def check_resets(system, call, right, refused, step):
    """Resets the core before every `step`-th bus access of a call, which must leave no scalar behind."""

    def outcome(reset_before):
        system.accesses, system.reset_before = 0, reset_before
        return call()

    assert outcome(None) == outcome(None) == right  # the first may make a table
    for place in range(system.accesses - 1, 0, -step):
        assert outcome(place) == refused, place
        assert not system.scalar_is_written, place
        assert outcome(None) == right, place


def outcomes_of_wrong_ports(system, call, full):
    """Flips a bit in each port number that a call writes, so that one operand goes astray."""

    def outcome(flips):
        system.ports_named, system.port_flips = 0, flips
        return call()

    outcome({})
    bits = range(PORT_WORDS.bit_length() - 1) if full else [2]
    return {outcome({place: 1 << bit}) for place in range(system.ports_named) for bit in bits}
