#!/usr/bin/env python3
"""ECDH on P-256 between two devices, through the key objects of `cryptography`.

    python examples/ecdh.py /dev/ttyUSB0 /dev/ttyUSB1
    python examples/ecdh.py sim sim

`session_key` would take a software key just as well: only the lines that make the keys know of a device.
"""

import argparse
import contextlib
import sys

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

import litecurve


def session_key(own: ec.EllipticCurvePrivateKey, peer: ec.EllipticCurvePublicKey) -> bytes:
    secret = own.exchange(ec.ECDH(), peer)
    return HKDF(SHA256(), length=32, salt=None, info=b"litecurve ecdh example").derive(secret)


def new_key(address: str, cleanup: contextlib.ExitStack) -> ec.EllipticCurvePrivateKey:
    device = cleanup.enter_context(litecurve.connect(address))
    key = device.generate_key("P-256")
    cleanup.callback(key.erase)  # a key outlives the connection unless it is erased
    private = key.as_cryptography()
    assert isinstance(private, ec.EllipticCurvePrivateKey)
    return private


def main() -> None:
    parser = argparse.ArgumentParser(description="ECDH on P-256 between two devices.")
    parser.add_argument("alice", help="a serial port, a pyserial URL or `sim`")
    parser.add_argument("bob", help="another device")
    arguments = parser.parse_args()

    with contextlib.ExitStack() as cleanup:
        alice, bob = new_key(arguments.alice, cleanup), new_key(arguments.bob, cleanup)
        # A real protocol must also authenticate these public keys.
        alices_key = session_key(alice, bob.public_key())
        bobs_key = session_key(bob, alice.public_key())

    print(f"Alice  {alices_key.hex()}")
    print(f"Bob    {bobs_key.hex()}")
    if alices_key != bobs_key:
        sys.exit("error: the session keys differ")


if __name__ == "__main__":
    try:
        main()
    except litecurve.LiteCurveError as error:
        sys.exit(f"error: {error}")
