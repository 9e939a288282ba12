"""One signature that the device makes and verifies, and this machine checks: for `demo` and `bench`."""

import random
from dataclasses import dataclass

from litecurve.curves.curve import Curve
from litecurve.device.device import Device
from litecurve.errors import InvalidKeyError, InvalidSignatureError
from litecurve.link.link import Timing

MESSAGE = b"A message of 64 bytes, for the device to sign and then to verify"


@dataclass(frozen=True)
class Operation:
    name: str
    timing: Timing
    is_right: bool


@dataclass(frozen=True)
class Trial:
    """Signing is right if the verifier on this machine accepts the signature, and verifying if the device agrees."""

    curve: Curve
    signature: bytes
    verifier_name: str
    signing: Operation
    verifying: Operation

    @property
    def operations(self) -> tuple[Operation, Operation]:
        return self.signing, self.verifying

    @property
    def is_right(self) -> bool:
        return self.signing.is_right and self.verifying.is_right


def try_signature(device: Device, curve: Curve, private: int | bytes | None = None) -> Trial:
    """Without `private`, it draws one."""
    from litecurve.cli.peers import verifier_on

    if private is None:
        private, _ = curve.family.random_key(curve, random.SystemRandom())
    public = device.public_key_once(curve, private)
    signature, signed = device.sign_once(curve, private, MESSAGE), device.last_timing
    try:
        device.verify(curve, public, signature, MESSAGE)
        device_accepts = True
    except (InvalidKeyError, InvalidSignatureError):
        device_accepts = False
    assert signed and device.last_timing
    verifier = verifier_on(curve)
    is_valid = verifier.accepts(public, signature, MESSAGE)
    verifying = Operation("verify", device.last_timing, device_accepts == is_valid)
    return Trial(curve, signature, verifier.name, Operation("sign", signed, is_valid), verifying)
