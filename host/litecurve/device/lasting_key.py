"""A private key that lives in a device's key store."""

from litecurve.curves.curve import Curve
from litecurve.device.capabilities import Capabilities
from litecurve.device.key import Key, Request
from litecurve.device.records import read_record
from litecurve.device.usage import LIMITS, Usage, usage_of


class LastingKey(Key):
    """Its usage and public key come from its record, so they can be read while the store is locked."""

    def __init__(
        self, request: Request, can: Capabilities, handle: bytes, curve: Curve, label: str, limit: int
    ) -> None:
        super().__init__(request, can, handle, curve)
        self._label = label
        self._limit = limit

    @property
    def slot(self) -> None:
        return None

    @property
    def label(self) -> str:
        return self._label

    @property
    def usage(self) -> Usage:
        limited = next((usage for usage, bit in LIMITS.items() if self._limit & bit), None)
        return limited or usage_of(self._can, self.curve, lambda: b"")

    @property
    def _place(self) -> str:
        return f"labelled {self._label!r}"

    def _public(self) -> bytes:
        return read_record(self._request).public
