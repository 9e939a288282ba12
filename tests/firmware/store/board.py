"""Drives the store's C functions as the firmware's commands do, on the chip of flash_board.c."""

import ctypes
import enum
import struct

from litecurve.link.protocol import Status
from tests import stores
from tests.stores import KEYS, REGION, Stored

STATUSES = {status.code: status for status in Status}
KEY, NEW_KEY = b"k" * 32, b"n" * 32
NEW_KDF_PARAMS = bytes([1, 17, 8, 1]) + b"the second salt."
DAMAGED = "damaged"

Tear = enum.IntEnum(
    "Tear", "NOTHING ALL FIRST_HALF LAST_HALF SOME_BITS ALL_WEAK SOME_WEAK ONE_WEAK SCRAMBLED", start=0
)
Weak = enum.IntEnum("Weak", "AS_ZEROS AS_ONES AT_RANDOM", start=0)


def sample(label):
    """As long as a key on P-256, so that it spans two pages."""
    own = label.encode()[:25]
    return Stored(label, (b"secret " + own).ljust(32, b"."), own.ljust(65, b"p"), b"curve" * 40, 0x10, own)


class _NewKey(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_char_p) for name in ("names", "public", "description", "private")),
        *((name, ctypes.c_size_t) for name in ("public_bytes", "description_bytes", "private_bytes")),
        ("usage", ctypes.c_uint8),
        ("overwrites", ctypes.c_bool),
    ]


class Board:
    def __init__(self, c):
        self.c = c
        c.store_identify.restype = ctypes.c_bool
        self._arrays = [(ctypes.c_char * REGION).in_dll(c, name) for name in ("chip_bytes", "chip_weak_bits")]
        self.load(b"\xff" * REGION)

    def __getitem__(self, name):
        return ctypes.c_int.in_dll(self.c, f"chip_{name}").value

    def __setitem__(self, name, value):
        ctypes.c_int.in_dll(self.c, f"chip_{name}").value = value

    @property
    def flash(self):
        return self._arrays[0].raw

    @property
    def image(self):
        return [array.raw for array in self._arrays]

    def load(self, flash, weak_bits=bytes(REGION)):
        self._arrays[0].raw, self._arrays[1].raw = bytes(flash), weak_bits
        self.restart()

    def restart(self, weak=Weak.AT_RANDOM):
        self.c.store_lock()
        self["is_on"], self["cut_at"], self["writes"], self["weak_reading"] = 1, -1, 0, weak

    def cut(self, write, tear):
        self["cut_at"], self["tear"] = self["writes"] + write, tear

    def garble(self, byte, miso=0, mosi=0, period=2**31 - 1):
        """Flips these bits of a byte on the line, which is counted from now. A `byte` of -1 ends that."""
        self["exchanges"], self["garbled_at"], self["garbling_period"] = 0, byte, period
        self["miso_mask"], self["mosi_mask"], self["was_misdirected"] = miso, mosi, 0

    def state(self):
        return STATUSES[self.c.store_open()]

    def create(self, key=KEY):
        return STATUSES[self.c.store_create(self.c.store_open(), key, stores.KDF_PARAMS)]

    def reset(self):
        return STATUSES[self.c.store_reset(self.c.store_open())]

    def unlock(self, key=KEY):
        state = self.state()
        return STATUSES[self.c.store_unlock(key)] if state in (Status.OK, Status.STORE_LOCKED) else state

    def change(self, key=KEY, new_key=NEW_KEY):
        self.c.store_open()
        return STATUSES[self.c.store_change(key, new_key, NEW_KDF_PARAMS)]

    def add(self, stored, overwrites=False):
        parts = stored.public, stored.description, stored.private
        names = struct.pack("64s33p", stored.label.encode(), stored.key_id)
        key = _NewKey(names, *parts, *map(len, parts), stored.usage, overwrites)
        position, drawn_id = ctypes.create_string_buffer(1), ctypes.create_string_buffer(8)
        return STATUSES[self.c.store_open() or self.c.store_add(ctypes.byref(key), position, drawn_id)]

    def erase(self, label):
        state = self.c.store_open()
        (handle,) = (handle for found, handle in self._listed() if found == label)
        return STATUSES[state or self.c.store_erase(*handle)]

    def keys(self):
        """By label. The private keys are still sealed if the store is locked."""
        assert self.state() in (Status.OK, Status.STORE_LOCKED)
        found, record = {}, ctypes.create_string_buffer(948)
        for label, handle in self._listed():
            assert label not in found
            found[label] = DAMAGED
            if (status := STATUSES[self.c.store_read(record, *handle)]) is not Status.KEY_DAMAGED:
                assert status is Status.OK
                public_bytes, secret_bytes, key_id, usage, size = struct.unpack_from("<32xHH68x33pBH", record)
                public, private = record.raw[140 : 36 + public_bytes], record.raw[36 + public_bytes :]
                found[label] = Stored(
                    label, private[:secret_bytes], public[:size], public[size:], usage, key_id
                )
        return found

    def _listed(self):
        drawn_id, name = ctypes.create_string_buffer(8), ctypes.create_string_buffer(68)
        return [
            (name.raw[:64].rstrip(b"\0").decode(errors="replace"), (position, drawn_id.raw))
            for position in range(KEYS)
            if self.c.store_identify(position, drawn_id, name)
        ]
