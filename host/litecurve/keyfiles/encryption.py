"""Password-protected private keys: PKCS#8 with PBES2, and OpenSSL's older encrypted PEM.

`cryptography` decrypts a key only as part of loading it, which fails on the curves that it lacks.
"""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from asn1crypto import core
from cryptography.hazmat.decrepit.ciphers import algorithms as retired
from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import BlockCipherAlgorithm, Cipher, algorithms, modes

from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import asn1
from litecurve.keyfiles.keys import Request

# The file chooses the work, so it is capped, at a few seconds and 256 MiB.
_MAX_ITERATIONS = 5_000_000
_MAX_SCRYPT_BLOCKS = 1 << 21  # N * r * p, of 128 bytes each
_MAX_SCRYPT_WIDTH = 1 << 10  # r * p

_PBES2, _PBKDF2, _SCRYPT = "1.2.840.113549.1.5.13", "1.2.840.113549.1.5.12", "1.3.6.1.4.1.11591.4.11"
_HMAC_HASHES = {
    f"1.2.840.113549.2.{arc}": name
    for arc, name in enumerate(
        ("sha1", "sha224", "sha256", "sha384", "sha512", "sha512_224", "sha512_256"), 7
    )
}


class _CbcCipher(NamedTuple):
    name: str
    oid: str
    algorithm: Callable[[bytes], BlockCipherAlgorithm]
    key_bytes: int
    block_bytes: int


# Camellia's module depends on the release of `cryptography`.
_CAMELLIA = getattr(retired, "Camellia", None) or vars(algorithms)["Camellia"]
_CIPHERS = (
    _CbcCipher("AES-128-CBC", "2.16.840.1.101.3.4.1.2", algorithms.AES, 16, 16),
    _CbcCipher("AES-192-CBC", "2.16.840.1.101.3.4.1.22", algorithms.AES, 24, 16),
    _CbcCipher("AES-256-CBC", "2.16.840.1.101.3.4.1.42", algorithms.AES, 32, 16),
    _CbcCipher("CAMELLIA-128-CBC", "1.2.392.200011.61.1.1.1.2", _CAMELLIA, 16, 16),
    _CbcCipher("CAMELLIA-192-CBC", "1.2.392.200011.61.1.1.1.3", _CAMELLIA, 24, 16),
    _CbcCipher("CAMELLIA-256-CBC", "1.2.392.200011.61.1.1.1.4", _CAMELLIA, 32, 16),
    _CbcCipher("DES-EDE3-CBC", "1.2.840.113549.3.7", retired.TripleDES, 24, 8),
)


def decrypt_pkcs8(der: bytes, request: Request) -> bytes:
    """The PrivateKeyInfo in an EncryptedPrivateKeyInfo. Asks for the password only if it could be of use."""
    if not request.private:
        raise request.wrong_kind()
    with asn1.reporting_damage():
        info = asn1.EncryptedPrivateKeyInfo.load(der)
        if info["algorithm"]["oid"].dotted != _PBES2:
            raise _unsupported("a scheme older than PBES2")
        scheme = info["algorithm"]["parameters"].parse(asn1.Pbes2Parameters)
        cipher = _cipher(scheme["cipher"]["oid"].dotted)
        iv = scheme["cipher"]["parameters"].parse(core.OctetString).native
        derive = _key_derivation(scheme["kdf"], cipher.key_bytes)
        ciphertext = info["ciphertext"].native
    return _decrypt(cipher, derive, iv, ciphertext, request)


def decrypt_pem(dek_info: str, ciphertext: bytes, request: Request) -> bytes:
    """The body of a PEM block that has a DEK-Info header, as `openssl ec -aes256` writes."""
    name, _, iv_hex = dek_info.partition(",")
    cipher = _cipher(name.strip().upper())
    with asn1.reporting_damage():
        iv = bytes.fromhex(iv_hex)

    def derive(password: bytes) -> bytes:  # OpenSSL's EVP_BytesToKey, with one round
        first = hashlib.md5(password + iv[:8]).digest()
        return (first + hashlib.md5(first + password + iv[:8]).digest())[: cipher.key_bytes]

    return _decrypt(cipher, derive, iv, ciphertext, request)


def _cipher(name_or_oid: str) -> _CbcCipher:
    for cipher in _CIPHERS:
        if name_or_oid in (cipher.name, cipher.oid):
            return cipher
    raise _unsupported(f"the cipher {name_or_oid[:40]!r}")


def _key_derivation(kdf: asn1.Algorithm, length: int) -> Callable[[bytes], bytes]:
    if kdf["oid"].dotted == _PBKDF2:
        pbkdf2 = kdf["parameters"].parse(asn1.Pbkdf2Parameters).native
        digest = _HMAC_HASHES.get(pbkdf2["prf"]["oid"]) if pbkdf2["prf"] else "sha1"
        if digest is None:
            raise _unsupported("a hash other than SHA-1 or SHA-2")
        if not 0 < pbkdf2["iterations"] <= _MAX_ITERATIONS:
            raise _unsupported(f"a PBKDF2 iteration count outside 1..{_MAX_ITERATIONS:,}")
        return lambda password: hashlib.pbkdf2_hmac(
            digest, password, pbkdf2["salt"], pbkdf2["iterations"], length
        )
    if kdf["oid"].dotted == _SCRYPT:
        scrypt = kdf["parameters"].parse(asn1.ScryptParameters).native
        salt, n, r, p = (scrypt[name] for name in ("salt", "n", "r", "p"))
        if min(n, r, p) < 1 or n * r * p > _MAX_SCRYPT_BLOCKS or r * p > _MAX_SCRYPT_WIDTH:
            raise _unsupported("scrypt costs beyond N * r * p = 2^21 or r * p = 2^10")
        memory = 2 * 128 * _MAX_SCRYPT_BLOCKS
        return lambda password: hashlib.scrypt(
            password, salt=salt, n=n, r=r, p=p, maxmem=memory, dklen=length
        )
    raise _unsupported("a key derivation other than PBKDF2 or scrypt")


def _decrypt(
    cipher: _CbcCipher, derive: Callable[[bytes], bytes], iv: bytes, ciphertext: bytes, request: Request
) -> bytes:
    if len(iv) != cipher.block_bytes or not ciphertext or len(ciphertext) % cipher.block_bytes:
        raise asn1.damaged()
    if request.password is None:
        raise InvalidKeyError("the private key is encrypted; give its password at the prompt or in a file")
    password = request.password()
    with asn1.reporting_damage():
        decryptor = Cipher(cipher.algorithm(derive(password)), modes.CBC(iv)).decryptor()
    unpadder = padding.PKCS7(8 * cipher.block_bytes).unpadder()
    try:
        der = unpadder.update(decryptor.update(ciphertext) + decryptor.finalize()) + unpadder.finalize()
    except ValueError:
        der = b""
    # One wrong password in 256 gives valid padding, so the structure is checked too.
    if not asn1.member_tags(der):
        raise InvalidKeyError("wrong password for the private key, or the file is damaged")
    return der


def _unsupported(what: str) -> InvalidKeyError:
    return InvalidKeyError(
        f"the key is encrypted with {what}, which is not supported; "
        "encrypt it anew with `openssl pkcs8 -topk8 -v2 aes-256-cbc`"
    )
