"""What the tests of several signature schemes share."""

from litecurve import InvalidSignatureError


def accepts(device, curve, public, signature, message):
    try:
        device.verify(curve, public, signature, message)
    except InvalidSignatureError:
        return False
    return True
