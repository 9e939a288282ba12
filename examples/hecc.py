#!/usr/bin/env python3
"""Genus-2 (HECC) key agreement between two devices, with public keys as plain bytes.

    python examples/hecc.py /dev/ttyUSB0 /dev/ttyUSB1
    python examples/hecc.py sim sim --curve g2-p127

The genus-2 curves and their encoding are not standards, so both sides must be LiteCurve.
"""

import argparse
import contextlib
import sys

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

import litecurve


def session_key(own: litecurve.Key, peer: bytes) -> bytes:
    secret = own.exchange(peer)  # the device refuses a peer that is off the curve or outside the subgroup
    return HKDF(SHA256(), length=32, salt=None, info=b"litecurve hecc example").derive(secret)


def new_key(address: str, curve: litecurve.Curve, cleanup: contextlib.ExitStack) -> litecurve.Key:
    device = cleanup.enter_context(litecurve.connect(address))
    key = device.generate_key(curve)
    cleanup.callback(key.erase)  # a key outlives the connection unless it is erased
    return key


def main() -> None:
    parser = argparse.ArgumentParser(description="Genus-2 key agreement between two devices.")
    parser.add_argument("alice", help="a serial port, a pyserial URL or `sim`")
    parser.add_argument("bob", help="another device")
    parser.add_argument("--curve", default="g2-b127", help="a name or a curve file (default: %(default)s)")
    arguments = parser.parse_args()
    curve = litecurve.load_curve(arguments.curve)

    with contextlib.ExitStack() as cleanup:
        alice, bob = new_key(arguments.alice, curve, cleanup), new_key(arguments.bob, curve, cleanup)
        # A real protocol must also authenticate these public keys.
        alices_key = session_key(alice, bob.public_bytes())
        bobs_key = session_key(bob, alice.public_bytes())

    print(f"Alice  {alices_key.hex()}")
    print(f"Bob    {bobs_key.hex()}")
    if alices_key != bobs_key:
        sys.exit("error: the session keys differ")


if __name__ == "__main__":
    try:
        main()
    except litecurve.LiteCurveError as error:
        sys.exit(f"error: {error}")
