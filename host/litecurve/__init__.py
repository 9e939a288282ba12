"""Key agreement on a LiteCurve device. `connect` is the way in."""

from litecurve.curve import Curve
from litecurve.curvefile import load_curve
from litecurve.device import Device, connect
from litecurve.elements import Divisor, Point
from litecurve.errors import (
    DeviceError,
    InvalidCurveError,
    InvalidKeyError,
    LinkError,
    LiteCurveError,
    UnsupportedError,
)
from litecurve.key import Key

__all__ = [
    "Curve",
    "Device",
    "DeviceError",
    "Divisor",
    "InvalidCurveError",
    "InvalidKeyError",
    "Key",
    "LinkError",
    "LiteCurveError",
    "Point",
    "UnsupportedError",
    "connect",
    "load_curve",
]
