"""Stands in for openFPGALoader: `loader_model.py FOLDER ARGUMENTS`. FOLDER has the chip, `flash`, and `setup.json`.

Its options, messages, erasing and statuses follow the source of Debian 12's 0.10.0, and of 0.12.1 and 1.1.1.
"""

import argparse
import json
import os
import signal
import sys
from pathlib import Path

SECTOR, BLOCK = 0x1000, 0x10000
# How the loader reaches each board, its FPGA's IDCODE, its flash in MiB, and whether the loader knows that chip.
BOARDS = {
    "ulx3s": (("ulx3s", None), 0x41111043, 4, True),
    "colorlight-i5": (("colorlight-i5", None), 0x41111043, 2, False),
    "colorlight-i9": (("colorlight-i9", None), 0x41112043, 8, True),
    "icepi-zero": (("ulx3s", None), 0x41111043, 16, True),
    "icebreaker": (("ice40_generic", None), None, 16, True),
    "tangnano20k": ((None, "ft2232"), 0x81B, 8, False),
}


def parse(arguments):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    mode = parser.add_mutually_exclusive_group(required=True)
    for flag in ("--detect", "--dump-flash", "--write-flash", "--write-sram"):
        mode.add_argument(flag, action="store_true")
    for flag in ("--unprotect-flash", "--external-flash"):
        parser.add_argument(flag, action="store_true")
    for number in ("--offset", "--file-size"):
        parser.add_argument(number, type=lambda text: int(text, 0), default=0)
    for name in ("--board", "--cable"):
        parser.add_argument(name)
    parser.add_argument("file", type=Path, nargs="?")
    return parser.parse_args(arguments)


class Model:
    def __init__(self, folder, arguments):
        self.folder, self.asked = folder, parse(arguments)
        self.setup = json.loads((folder / "setup.json").read_text())
        self.way, self.idcode, _, self.is_known = BOARDS[self.setup["board"]]
        self.version = tuple(map(int, self.setup["version"][1:].split(".")))
        self.is_gowin, self.is_ice40 = self.idcode == 0x81B, self.idcode is None

    def run(self):
        asked = self.asked
        if (asked.board, asked.cable) != self.way:
            sys.exit("unable to open ftdi device: -3 (device not found)")
        if asked.detect:
            print("" if self.is_ice40 else f"index 0:\n\tidcode {self.idcode:#x}")
            return
        if asked.write_sram:
            print("Done")
            return
        is_raw = asked.file.suffix != ".fs"
        if self.is_gowin and self.version < (0, 12) and is_raw and not asked.external_flash:
            sys.exit("Error: Failed to claim FPGA device: incompatible file format")
        with (self.folder / "flash").open("r+b") as chip:
            worked = self.dump(chip) if asked.dump_flash else self.write(chip)
        if not (starts := self.setup.get("starts", True) or self.is_gowin):
            print("Wait for CDONE FAIL" if self.is_ice40 else "Refresh: FAIL")
        sys.exit(not ((worked and starts) or asked.dump_flash or self.is_ice40))

    def dump(self, chip):
        if self.is_gowin and self.version < (0, 12):
            return print("dump flash not supported")
        with self.asked.file.open("wb") as file:
            if (
                self.is_ice40
                and self.version < (1, 0)
                and self.asked.file_size > 505
                and self.setup.get("hardened")
            ):
                print("*** buffer overflow detected ***: terminated", flush=True)
                os.kill(os.getpid(), signal.SIGTERM)  # not SIGABRT, which would leave a core file
            chip.seek(self.asked.offset)
            data = bytearray(chip.read(self.asked.file_size))
            # For each reading in turn, the place of a wrong bit or None.
            if misreads := self.setup.get("misreads"):
                if (place := misreads.pop(0)) is not None:
                    data[place] ^= 0x10
                (self.folder / "setup.json").write_text(json.dumps(self.setup))
            return file.write(data)

    def write(self, chip):
        data, start = bytearray(self.asked.file.read_bytes()), self.asked.offset
        end = start + len(data)
        if end > chip.seek(0, os.SEEK_END):
            return print("flash overflow")
        if self.setup.get("protected") and not self.asked.unprotect_flash:
            return print("Error: block protection is set")
        # It uses sectors only at the end, and only on a chip that it knows. A block is erased from its start.
        end += -end % (SECTOR if self.is_known else BLOCK)
        place = start
        while place < end:
            size = SECTOR if self.is_known and place + BLOCK > end else BLOCK
            chip.seek(place - place % size)
            chip.write(b"\xff" * size)
            place += size
        if (place := self.setup.get("miswrites")) is not None:
            data[place] ^= 0x10
        chip.seek(start)
        chip.write(data[: self.setup.get("cut_after")])
        if "cut_after" in self.setup:
            sys.exit("mpsse_write: fail to write with error -1 (usb bulk write failed)")
        print("Done")
        return True


if __name__ == "__main__":
    Model(Path(sys.argv[1]), sys.argv[2:]).run()
