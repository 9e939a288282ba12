"""`sign` and `verify`: the signature of a file."""

import contextlib
import itertools
from collections.abc import Generator, Iterator

import click

from litecurve.cli import inputs, options, output
from litecurve.cli.signer import Signer, signer_options
from litecurve.cli.target import Target, pass_target
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device import signatures
from litecurve.device.capabilities import require_signing_family
from litecurve.errors import InvalidSignatureError

_BLOCK_BYTES = 1 << 20


@click.command()
@click.argument("file")
@signer_options
@options.hash_name
@click.option("-o", "--output", "path", metavar="SIGNATURE", help="Write raw bytes here, as OpenSSL does.")
@pass_target
def sign(target: Target, file: str, signer: Signer, hash_name: str | None, path: str | None) -> None:
    """Sign a file with ECDSA, Ed25519 or qDSA, and print the signature in hex.

    FILE may be of any size for ECDSA, and up to 16 MiB for the others; - is standard input.
    """
    from litecurve import keyfiles

    inputs.check_paths([file, *signer.paths], path)
    with contextlib.closing(_blocks(file)) as blocks:
        start = next(blocks)  # before connecting: a pipe may come from a command that needs the same port
        with signer.key(target) as key:
            message = _message(key.curve, hash_name, start, blocks)
            signature = key.sign(message, prehashed=key.curve.family.signs_digest)
    if path is None:
        path, signature = inputs.STANDARD_STREAM, f"{signature.hex()}\n".encode()
    keyfiles.write_file(path, signature, secret=False)


@click.command()
@click.argument("file")
@click.option("--peer", metavar="PUBLIC", required=True, help="The signer's public key or certificate.")
@click.option(
    "--signature", "signature_path", metavar="SIGNATURE", required=True, help="Raw, hex, base64 or an array."
)
@options.curve
@options.hash_name
@pass_target
def verify(
    target: Target, file: str, peer: str, signature_path: str, curve: str | None, hash_name: str | None
) -> None:
    """Check a file's signature on the device. The status is 0 only if it is valid.

    FILE may be of any size for ECDSA, and up to 16 MiB for the others; - is standard input. It uses no slot.
    """
    from litecurve import keyfiles

    inputs.check_paths([file, peer, signature_path], None)
    expected = None if curve is None else load_curve(curve)
    peer_file, signature_file = keyfiles.read_input(peer), keyfiles.read_input(signature_path)
    with inputs.naming(peer):
        on, public = keyfiles.parse_public(peer_file, expected, for_signatures=True)
    require_signing_family(on)
    with inputs.naming(signature_path, InvalidSignatureError):
        signature = signatures.from_any_form(on, keyfiles.signature_bytes(signature_file))
    with contextlib.closing(_blocks(file)) as blocks:
        message = _message(on, hash_name, next(blocks), blocks)
    with target.connect() as device, inputs.naming(peer):
        device.verify(on, public, signature, message, prehashed=on.family.signs_digest)
    output.result("the signature is valid")


def _blocks(path: str) -> Generator[bytes, None, None]:
    """The first block, which may be empty, is long enough to show that a file is too long to be signed whole."""
    from litecurve import keyfiles

    with keyfiles.open_input(path) as stream:
        yield (start := stream.read(signatures.MAX_MESSAGE_BYTES + 1))
        if len(start) > signatures.MAX_MESSAGE_BYTES:  # a terminal would wait for a second end
            yield from iter(lambda: stream.read(_BLOCK_BYTES), b"")


def _message(curve: Curve, hash_name: str | None, start: bytes, rest: Iterator[bytes]) -> bytes:
    """The file's digest, or the file itself where the scheme has its own hash."""
    name = signatures.hash_name(curve, hash_name)
    return start if name is None else signatures.digest(name, itertools.chain([start], rest))
