"""The errors that the package raises. Each message names the cause and, where there is one, the cure."""


class LiteCurveError(Exception):
    """The base of every error below."""


class InvalidKeyError(LiteCurveError):
    """A bad element, scalar or key file."""


class InvalidSignatureError(LiteCurveError):
    """A signature is malformed, or is not that key's on that message."""


class InvalidCurveError(LiteCurveError):
    """An unknown curve name, or parameters that do not describe a usable curve."""


class UnsupportedError(LiteCurveError):
    """The request needs something that this device's profile does not have."""


class LinkError(LiteCurveError):
    """The device could not be reached, or did not answer."""


class BusyError(LinkError):
    """Another program has the device's port open."""


class DeviceError(LiteCurveError):
    """The device answered, and refused or failed."""
