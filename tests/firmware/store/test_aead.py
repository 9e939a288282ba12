"""ChaCha20-Poly1305, against OpenSSL's."""

import ctypes
import itertools
import random
import struct

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.poly1305 import Poly1305


def test_it_seals_as_openssl_does_and_opens_only_what_is_unchanged(c):
    rng = random.Random(8439)
    for sizes in itertools.product([0, 1, 15, 16, 17, 373], [0, 1, 16, 32, 63, 64, 65, 200]):
        key, nonce, associated, text = (rng.randbytes(size) for size in (32, 12, *sizes))
        seal, data = (
            ctypes.create_string_buffer(part, len(part)) for part in (bytes(16) + nonce, associated + text)
        )
        arguments = seal, key, data, *map(ctypes.c_size_t, sizes)
        c.aead_encrypt(*arguments)
        assert data.raw + seal.raw[:16] == associated + ChaCha20Poly1305(key).encrypt(nonce, text, associated)
        for part in (seal, data):
            if sealed := part.raw:
                part.raw = (int.from_bytes(sealed) ^ 1 << rng.randrange(8 * len(sealed))).to_bytes(
                    len(sealed)
                )
                assert c.aead_decrypt(*arguments) & 0xFF == 0
                part.raw = sealed
        assert (c.aead_decrypt(*arguments) & 0xFF, data.raw) == (1, associated + text)


def test_poly1305_carries_rightly_when_its_sum_is_near_the_modulus(c):
    rng, mac, tag = random.Random(1305), ctypes.create_string_buffer(64), ctypes.create_string_buffer(16)
    edges = [0, 1, 2, 2**127, *(2**128 - less for less in range(1, 8))]

    def block():
        words = struct.pack("<4I", *rng.choices([0, 1, 0xFFFFFFFF, 0xFFFFFFFB, rng.getrandbits(32)], k=4))
        return rng.choice([words, rng.choice(edges).to_bytes(16, "little")])

    for _ in range(5000):
        r, s, message = block(), block(), b"".join(block() for _ in range(rng.randint(1, 4)))
        c.poly1305_start(mac, r)
        c.poly1305_add(mac, message, ctypes.c_size_t(len(message)))
        c.poly1305_finish(mac, tag, s)
        assert tag.raw == Poly1305.generate_tag(r + s, message)
