"""The error for each status with which a device refuses a request."""

from litecurve.errors import (
    DeviceError,
    InvalidCurveError,
    InvalidKeyError,
    InvalidSignatureError,
    LiteCurveError,
    UnsupportedError,
)
from litecurve.link.protocol import FIRST_STORE_STATUS, Status

_ERRORS: dict[Status, type[LiteCurveError]] = {
    Status.BAD_CURVE: InvalidCurveError,
    Status.NO_ORDER: InvalidCurveError,
    Status.UNSUPPORTED: UnsupportedError,
    Status.BAD_COMMAND: UnsupportedError,
    Status.BAD_SCALAR: InvalidKeyError,
    Status.BAD_ENCODING: InvalidKeyError,
    Status.OUT_OF_RANGE: InvalidKeyError,
    Status.NOT_ON_CURVE: InvalidKeyError,
    Status.NOT_IN_SUBGROUP: InvalidKeyError,
    Status.IDENTITY: InvalidKeyError,
    Status.BAD_SIGNATURE: InvalidSignatureError,
}


class StoreError(DeviceError):
    """The key store refused. `status` says why, for code that must tell the reasons apart."""

    def __init__(self, message: str, status: Status | None = None) -> None:
        super().__init__(message)
        self.status = status


def refusal(status: Status, subject: str = "") -> LiteCurveError:
    message = f"{subject}: {status.meaning}" if subject else status.meaning
    if status.code >= FIRST_STORE_STATUS:
        return StoreError(message, status)
    return _ERRORS.get(status, DeviceError)(message)
