"""Keys as callers give them. The key-file readers are slow to import, so they load only for a key that needs them."""

import contextlib
from typing import TYPE_CHECKING, TypeAlias

from litecurve.curves.curve import Curve
from litecurve.errors import InvalidKeyError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes, PublicKeyTypes
    from cryptography.x509 import Certificate

    from litecurve.keyfiles import PrivateKey

PeerLike: TypeAlias = "bytes | str | PublicKeyTypes | Certificate"
PrivateLike: TypeAlias = "int | bytes | str | PrivateKeyTypes | PrivateKey"


def peer_bytes(curve: Curve, peer: PeerLike, for_signatures: bool = False) -> bytes:
    """The uncompressed public key. Checking it is the firmware's job."""
    if isinstance(peer, bytes | bytearray | memoryview):
        with contextlib.suppress(InvalidKeyError):
            return curve.family.plain_public(curve, bytes(peer))
    from litecurve import keyfiles

    return keyfiles.parse_public(peer, curve, for_signatures)[1]


def private_and_public(curve: Curve, private: PrivateLike) -> tuple[int | bytes, bytes | None]:
    """The private key, and the public key that came with it, if any."""
    if isinstance(private, int):
        return private, None
    if isinstance(private, bytes | bytearray | memoryview):
        with contextlib.suppress(InvalidKeyError):
            return curve.family.pack_private(curve, private), None
    from litecurve import keyfiles

    key = private if isinstance(private, keyfiles.PrivateKey) else keyfiles.parse_private(private, curve)
    return key.private, key.public
