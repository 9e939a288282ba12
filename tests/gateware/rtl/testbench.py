"""Runs the core's RTL alone under Verilator, with any program in its ROM."""

import shutil
import subprocess
from pathlib import Path

from litecurve_boards.sim.verilator import verilate
from litecurve_gateware.compiler.assembler import rom_word
from litecurve_gateware.compiler.pacing import paced
from litecurve_gateware.isa import Flag, Instruction, Op, entry_points
from litecurve_gateware.registers import FLAGS_SHIFT, Register, Status
from litecurve_gateware.rtl.core import Core
from litecurve_gateware.rtl.pins import core_verilog

ENTRY_POINTS = entry_points(4096)  # the most that any ROM has


def build(profile, folder):
    core = Core(profile)
    core.rom.init = [1]
    (folder / "core.v").write_text(core_verilog(core, "core").main_source)
    shutil.copy(Path(__file__).with_suffix(".cpp"), folder)
    return verilate(
        ["-MAKEFLAGS", "OPT_FAST=-O0", "-MAKEFLAGS", "OPT_GLOBAL=-O0", "core.v", "testbench.cpp"], folder
    )


def link(*programs, start=ENTRY_POINTS):
    """Program 0 wipes, and these follow. A program is a function from its address to its instructions."""
    code = [Instruction(Op.REFUSE)] * start
    for number, program in enumerate((lambda _: [Instruction(Op.WIPE), Instruction(Op.HALT)], *programs)):
        code[number] = Instruction(Op.JUMP, immediate=len(code))
        code += program(len(code))
    return code


class Testbench:
    def __init__(self, executable, profile, instructions):
        self.words = (profile.width + 31) // 32
        code = paced(instructions)[0] if profile.is_fused else instructions
        words = (rom_word(instruction, profile.is_fused) for instruction in code)
        (executable.parent / "core_microcode.init").write_text("".join(f"{word:x}\n" for word in words))
        self.process = subprocess.Popen(
            [executable], cwd=executable.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.reset()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def _ask(self, command, *numbers):
        print(command, *(f"{number:x}" for number in numbers), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, "a bus cycle went unanswered"
        return int(answer, 16)

    def clock(self, register=Register.MAGIC, value=None, select=0b1111, stb=True, cyc=True, reset=False):
        """One clock of a request, which writes any `value`. Returns the data if it is then acknowledged."""
        lines = select | (value is not None) << 4 | stb << 5 | cyc << 6 | reset << 7
        acknowledged, data = divmod(self._ask("c", register.offset, value or 0, lines), 2**32)
        return data if acknowledged else None

    def pulse_reset(self):
        self._ask("x", 0, 0, 0)

    def reset(self):
        self.pulse_reset()
        assert any(not self.read(Register.STATUS) & Status.BUSY for _ in range(1000))
        self.write(Register.STATUS, 0)
        self.write(Register.IRQ_ENABLE, 1)

    def read(self, register, word=0):
        return self._ask("b", register.offset + 4 * word, 0, 0)

    def write(self, register, value, word=0, select=0b1111):
        self._ask("b", register.offset + 4 * word, value, select)

    def write_number(self, register, value, words):
        for word in range(words):
            self.write(register, value >> 32 * word & 0xFFFFFFFF, word)

    def write_port(self, port, value):
        self.write(Register.SELECT, port)  # for a serial unit
        self.write_number(Register.OPERAND, value, (value.bit_length() + 31) // 32)
        self.write(Register.STORE, port)

    def read_port(self, port):
        self.write(Register.SELECT, port)
        return sum(self.read(Register.OPERAND, word) << 32 * word for word in range(self.words))

    def interrupted(self, within=1_000_000):
        return bool(self._ask("i", within, 0, 0))

    def run(self, program):
        """Returns the flags, or None if the program is refused."""
        self.write(Register.CYCLES, 0)
        self.write(Register.START, program)
        assert self.interrupted()
        status = self.read(Register.STATUS)
        return None if status & Status.REFUSED else Flag(status >> FLAGS_SHIFT)
