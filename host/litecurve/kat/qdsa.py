"""The outputs of qDSA's reference code: JSON with a list of signatures and one of exchanges, all in hex."""

from dataclasses import dataclass
from typing import Any

from litecurve.curves import qdsa, registry
from litecurve.curves.curve import Curve
from litecurve.device.device import Device
from litecurve.kat.vector import Agreement, Check, Vector, Verdict, from_sections


@dataclass(frozen=True)
class _PublicKey:
    seed: bytes
    expected: bytes

    def fault(self, device: Device, curve: Curve) -> str | None:
        public = device.public_key_once(curve, self.seed)
        return None if public == self.expected else f"the public key differs: the device has {public.hex()}"


@dataclass(frozen=True)
class _Signing:
    """The device draws its nonce, so its signature is not the file's."""

    seed: bytes
    public: bytes
    message: bytes

    def fault(self, device: Device, curve: Curve) -> str | None:
        signature = device.sign_once(curve, self.seed, self.message)
        is_valid = qdsa.is_valid(curve, self.public, signature, self.message)
        return None if is_valid else f"the device's signature {signature.hex()} is not valid"


def parse(document: dict[str, Any]) -> list[Vector]:
    """Raises ValueError for a damaged file."""
    return from_sections(document, registry.named("qDSA"), {"sign": _sign, "exchange": _exchange})


def _sign(entry: Any, curve: Curve) -> list[Check]:
    seed, public, message, signature = _values(entry, "seed", "public", "message", "signature")
    return [
        _PublicKey(seed, public),
        Verdict(public, signature, message, None, is_valid=True),
        _Signing(seed, public, message),
    ]


def _exchange(entry: Any, curve: Curve) -> list[Check]:
    seed, public, peer, shared = _values(entry, "seed", "public", "peer", "shared")
    return [_PublicKey(seed, public), Agreement("shared", seed, curve.decode(peer), shared)]


def _values(entry: Any, *names: str) -> list[bytes]:
    return [bytes.fromhex(entry[name]) for name in names]
