"""What X25519, Ed25519 and qDSA share: both halves of a key are strings of 32 bytes."""

import random
from typing import Any, ClassVar

from litecurve.curves.curve import Curve, Family
from litecurve.errors import InvalidKeyError

KEY_BYTES = 32


class OctetKeys(Family):
    key_type: ClassVar[str | None] = "OKP"
    has_octet_keys = True
    has_invalid_elements = False

    def public_bytes(self, curve: Curve) -> int:
        return KEY_BYTES

    def plain_public(self, curve: Curve, data: bytes) -> bytes:
        little_endian(curve, data)
        return data

    def scalar_bits(self, curve: Curve) -> int:
        return curve.field_bits

    def private_bytes(self, curve: Curve) -> int:
        return KEY_BYTES

    def pack_private(self, curve: Curve, private: object) -> bytes:
        if not isinstance(private, bytes | bytearray | memoryview):
            raise InvalidKeyError(f"a private key on {curve.name} is {KEY_BYTES} bytes")
        return self.unpack_private(curve, bytes(private))

    def unpack_private(self, curve: Curve, data: bytes) -> bytes:
        if len(data) != KEY_BYTES:
            raise InvalidKeyError(f"a private key on {curve.name} is {KEY_BYTES} bytes, not {len(data)}")
        return data

    def scalar_of(self, private: Any) -> int:
        """The key is clamped: a multiple of the cofactor, with its top bit in a fixed place."""
        return int.from_bytes(private, "little") % 2**254 & ~7 | 2**254

    def random_key(self, curve: Curve, rng: random.Random) -> tuple[bytes, int]:
        private = rng.randbytes(KEY_BYTES)
        return private, self.scalar_of(private)


def little_endian(curve: Curve, public: bytes) -> int:
    if len(public) != KEY_BYTES:
        raise InvalidKeyError(f"a public key on {curve.name} has {KEY_BYTES} bytes, not {len(public)}")
    return int.from_bytes(public, "little")
