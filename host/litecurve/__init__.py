"""Key agreement and signatures on a LiteCurve device. `connect` is the way in."""

from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Divisor, Point
from litecurve.device.device import Device, connect
from litecurve.device.key import Key
from litecurve.errors import (
    DeviceError,
    InvalidCurveError,
    InvalidKeyError,
    InvalidSignatureError,
    LinkError,
    LiteCurveError,
    UnsupportedError,
)

__all__ = [
    "Curve",
    "Device",
    "DeviceError",
    "Divisor",
    "InvalidCurveError",
    "InvalidKeyError",
    "InvalidSignatureError",
    "Key",
    "LinkError",
    "LiteCurveError",
    "Point",
    "UnsupportedError",
    "connect",
    "load_curve",
]
