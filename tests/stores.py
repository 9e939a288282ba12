"""The key store's format, written from docs/store.md. It shares no code with the firmware or the host."""

import functools
import hashlib
import random
import struct
import zlib
from dataclasses import dataclass

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

OFFSET, REGION, SECTOR, CELL = 0x3E0000, 76 * 1024, 4096, 1024
KEYS, BANK = 32, 36
CLAIM = b"LiteCurve store\n"
PASSPHRASE = "correct horse battery staple"
KDF_PARAMS = bytes([1, 17, 8, 1]) + bytes(range(16))
KEPT = b"\0\0\xff\xff"


@dataclass(frozen=True)
class Stored:
    label: str
    private: bytes
    public: bytes = b""
    description: bytes = b""
    usage: int = 0
    key_id: bytes = b""


@functools.cache
def sealing_key(passphrase=PASSPHRASE, kdf_params=KDF_PARAMS):
    _, cost, r, p = kdf_params[:4]
    return hashlib.scrypt(
        passphrase.encode(), salt=kdf_params[4:], n=2**cost, r=r, p=p, maxmem=2**30, dklen=32
    )


def cell_at(cell):
    return SECTOR + cell * CELL


def crc(data):
    return zlib.crc32(data).to_bytes(4, "little")


def name_field(label):
    padded = label.encode().ljust(64, b"\0")
    return padded + crc(padded)


def sealed_cell(key, nonce, public, secret=b"", name=b""):
    associated = struct.pack("<HH", len(public), len(secret)) + public
    sealed = ChaCha20Poly1305(key).encrypt(nonce, secret, associated)
    record = sealed[-16:] + nonce + associated + sealed[:-16]
    return KEPT + (crc(record) + record).ljust(948, b"\xff") + name.ljust(68, b"\xff") + KEPT


def key_cell(key, nonce, stored):
    name = name_field(stored.label)
    fields = struct.pack("<33pBH", stored.key_id, stored.usage, len(stored.public))
    return sealed_cell(key, nonce, name + fields + stored.public + stored.description, stored.private, name)


def with_crc(cell):
    """As whoever alters a record on purpose would leave it."""
    end = 40 + sum(struct.unpack_from("<HH", cell, 36))
    return bytes(cell[:4]) + crc(cell[8:end]) + bytes(cell[8:])


def region(keys=(), key=None, kdf_params=KDF_PARAMS, version=1):
    """A store in the first bank, with the keys at its first positions."""
    key, rng = key or sealing_key(), random.Random("nonces")
    header = sealed_cell(key, b"a serial" + struct.pack("<I", 1), bytes([version]) + kdf_params)
    cells = b"".join(key_cell(key, rng.randbytes(12), stored) for stored in keys).ljust(KEYS * CELL, b"\xff")
    return bytearray((CLAIM.ljust(SECTOR, b"\xff") + cells + 2 * header).ljust(REGION, b"\xff"))


def chip(region, offset=OFFSET, size=4 << 20):
    return (b"\xff" * offset + region).ljust(size, b"\xff")


def opened(cell, key):
    public_bytes, secret_bytes = struct.unpack_from("<HH", cell, 36)
    public, secret = cell[40:][:public_bytes], cell[40 + public_bytes :][:secret_bytes]
    assert with_crc(cell) == cell
    return public, ChaCha20Poly1305(key).decrypt(cell[24:36], secret + cell[8:24], cell[36:40] + public)


def bank_in_use(region):
    """The cells of a store that needs no repair, and so has one blank bank."""
    banks = [bytes(region[cell_at(first) : cell_at(first + BANK)]) for first in (0, BANK)]
    (bank,) = (bank for bank in banks if bank.strip(b"\xff"))
    assert region[:SECTOR].rstrip(b"\xff") == CLAIM
    return [bank[start : start + CELL] for start in range(0, len(bank), CELL)]


def kdf_params_of(region):
    return bank_in_use(region)[KEYS][41:61]


def keys_in(region, key):
    """By label. Every other cell must be blank or all zeros."""
    cells, found = bank_in_use(region), {}
    assert cells[KEYS] == cells[KEYS + 1]
    assert opened(cells[KEYS], key) == (b"\1" + kdf_params_of(region), b"")
    for cell in cells[:KEYS]:
        if cell.strip(b"\xff") and cell[4:-4].strip(b"\0"):
            public, private = opened(cell, key)
            label = public[:64].rstrip(b"\0").decode()
            assert (cell[:4], public[:68], cell[-72:]) == (KEPT, name_field(label), name_field(label) + KEPT)
            key_id, usage, size = struct.unpack_from("<33pBH", public, 68)
            assert label not in found
            found[label] = Stored(label, private, public[104:][:size], public[104 + size :], usage, key_id)
    return found
