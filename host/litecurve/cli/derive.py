"""`derive`: a shared secret from a peer's public key."""

import click

from litecurve.cli import inputs, options
from litecurve.cli.target import Target, pass_target
from litecurve.curves.curvefile import load_curve
from litecurve.device.capabilities import require_deriving_family
from litecurve.errors import InvalidKeyError

_MAX_HKDF_BYTES = 255 * 32  # RFC 5869
_HEX_PREFIX = "hex:"


def _text_or_hex(_context: click.Context, _option: click.Parameter, value: str | None) -> bytes | None:
    if value is None:
        return None
    if not value.startswith(_HEX_PREFIX):
        return value.encode(errors="surrogateescape")
    try:
        return bytes.fromhex(value.removeprefix(_HEX_PREFIX))
    except ValueError:
        raise click.BadParameter(f"pairs of hex digits must follow `{_HEX_PREFIX}`") from None


@click.command()
@options.slot(help="Use the key in this slot.")
@options.label(help="Use the store's key of this label.")
@click.option("--key", "keyfile", metavar="KEYFILE", help="Use this private key once; it takes no slot.")
@click.option("--peer", metavar="FILE", required=True, help="The peer's public key or certificate.")
@options.curve
@options.key_password_file
@click.option("--cofactor", is_flag=True, help="Multiply by the cofactor, as NIST's ECC CDH does.")
@click.option(
    "--hkdf",
    metavar="BYTES",
    type=options.Between(1, _MAX_HKDF_BYTES),
    help="Pass the secret through HKDF-SHA-256, for a key of this length.",
)
@click.option("--salt", callback=_text_or_hex, help="HKDF's salt: UTF-8 text, or hex:DIGITS.")
@click.option("--info", callback=_text_or_hex, help="HKDF's info: UTF-8 text, or hex:DIGITS.")
@click.option("-o", "--output", "path", metavar="FILE", help="Write raw bytes here, with mode 0600.")
@pass_target
def derive(
    target: Target,
    slot: int | None,
    label: str | None,
    keyfile: str | None,
    peer: str,
    curve: str | None,
    password_file: str | None,
    cofactor: bool,
    hkdf: int | None,
    salt: bytes | None,
    info: bytes | None,
    path: str | None,
) -> None:
    """Agree a secret with a peer, and print it in hex.

    Files are PEM, DER, PKCS#12, OpenSSH, JWK, raw, hex or base64; - is standard input.
    """
    from litecurve import keyfiles

    options.require_one(slot=slot, key=keyfile, label=label)
    if hkdf is None and (salt, info) != (None, None):
        raise click.UsageError("--salt and --info need --hkdf.")
    inputs.check_paths([keyfile, peer, curve, password_file], path, secret=True)
    expected = None if curve is None else load_curve(curve)
    # Read before connecting: the other end of a pipe may be a command that needs the same port.
    peer_file = keyfiles.read_input(peer)

    if keyfile is not None:
        private = inputs.read_private(keyfile, expected, password_file)
        require_deriving_family(private.curve)
        with inputs.naming(peer):
            _, public = keyfiles.parse_public(peer_file, private.curve)
        with target.connect() as device:
            try:
                with inputs.naming(peer):
                    secret = device.exchange_once(private.curve, private, public, cofactor)
            except InvalidKeyError:
                with inputs.naming(keyfile):  # if the key fails with no peer too, the fault is its own
                    device.public_key_once(private.curve, private)
                raise
    else:
        with target.key(slot, label, password_file) as key:
            require_deriving_family(key.curve)
            if expected not in (None, key.curve):
                raise InvalidKeyError(f"the key {key.place} is on {key.curve}, but --curve is {expected}")
            with inputs.naming(peer):
                _, public = keyfiles.parse_public(peer_file, expected or key.curve)
                secret = key.exchange(public, cofactor)

    if hkdf is not None:
        secret = _hkdf_sha256(secret, hkdf, salt, info)
    if path is None:
        path, secret = inputs.STANDARD_STREAM, f"{secret.hex()}\n".encode()
    keyfiles.write_file(path, secret, secret=True)


def _hkdf_sha256(secret: bytes, length: int, salt: bytes | None, info: bytes | None) -> bytes:
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    return HKDF(SHA256(), length, salt, info).derive(secret)
