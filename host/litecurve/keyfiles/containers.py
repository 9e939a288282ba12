"""OpenSSH's keys, PKCS#12 and `cryptography`'s objects, which that library turns into plain DER."""

import base64
import contextlib
import re
import threading
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from asn1crypto import pem as armour
from asn1crypto import pkcs12
from cryptography.exceptions import InvalidTag, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.serialization.pkcs12 import load_key_and_certificates

from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import encryption
from litecurve.keyfiles.keys import WRONG_PASSWORD, Request, foreign_algorithm, reporting_damage

_SSH_LINE = re.compile(r"(?<!\S)(?:sk-)?(?:ssh|ecdsa)-[\w@.-]{1,60}[ \t]+AAAA\S*", re.ASCII)
SSH_CURVES = ("P-256", "P-384", "P-521", "Ed25519")
_MAX_BCRYPT_ROUNDS = 1000  # a few seconds; ssh-keygen's default is 16 or 24
_SSH_CIPHERS = (b"none", b"aes256-ctr", b"aes256-cbc", b"aes256-gcm@openssh.com")
_RFC_4716 = re.compile(r"---- BEGIN SSH2 PUBLIC KEY ----(.*?)(?:---- END SSH2 PUBLIC KEY ----|\Z)", re.DOTALL)
_FILTERS = threading.Lock()

T = TypeVar("T")


def _quietly(load: Callable[..., T], *arguments: Any, **options: Any) -> T:
    """`cryptography` warns of files that it still reads, such as BER. The warning filters are shared by all threads."""
    with _FILTERS, warnings.catch_warnings(action="ignore"):
        return load(*arguments, **options)


def to_der(item: Any) -> bytes:
    """A private key as PKCS#8, and a public key, a certificate or a request as itself."""
    if hasattr(item, "private_bytes"):
        return bytes(item.private_bytes(forms.Encoding.DER, forms.PrivateFormat.PKCS8, forms.NoEncryption()))
    if hasattr(item, "subject"):
        return bytes(item.public_bytes(forms.Encoding.DER))
    key = item.public_key() if isinstance(item, forms.SSHCertificate) else item
    if not hasattr(key, "public_bytes"):
        raise InvalidKeyError(f"a key is bytes, text or a key of `cryptography`, not {type(item).__name__}")
    return bytes(key.public_bytes(forms.Encoding.DER, forms.PublicFormat.SubjectPublicKeyInfo))


@reporting_damage("OpenSSH key")
def from_ssh_text(text: str) -> list[bytes]:
    """The public keys in OpenSSH's lines, or in RFC 4716's blocks as `ssh-keygen -e` and PuTTYgen write them."""
    lines = [_rfc4716_line(block) for block in _RFC_4716.findall(text)] or _SSH_LINE.findall(text)
    return [_from_ssh_line(line) for line in lines]


def _rfc4716_line(block: str) -> str:
    rows = re.sub(r"\\(\r\n?|\n)", "", block).splitlines()  # a backslash continues a header
    body = "".join(row.strip() for row in rows if ":" not in row)
    kind = _ssh_strings(base64.b64decode(body, validate=True), 1)[0].decode()
    if not _SSH_LINE.fullmatch(line := f"{kind} {body}"):
        raise ValueError
    return line


def _ssh_strings(data: bytes, count: int) -> list[bytes]:
    """That many strings, each after its length, and then the rest."""
    end = 4 + int.from_bytes(data[:4])
    return [data[4:end], *_ssh_strings(data[end:], count - 1)] if count else [data]


def _from_ssh_line(line: str) -> bytes:
    with contextlib.suppress(UnsupportedAlgorithm):
        return to_der(_quietly(forms.load_ssh_public_identity, line.encode()))
    raise foreign_algorithm(line.split()[0])


def to_ssh_line(info: bytes) -> bytes:
    """For `authorized_keys`, from a SubjectPublicKeyInfo."""
    key = forms.load_der_public_key(info)
    return key.public_bytes(forms.Encoding.OpenSSH, forms.PublicFormat.OpenSSH) + b"\n"


def from_ssh_private(body: bytes, request: Request) -> bytes:
    cipher, _, options, rest = _ssh_strings(body.removeprefix(b"openssh-key-v1\0"), 3)
    if rest and options and cipher not in _SSH_CIPHERS:
        name = cipher[:40].decode(errors="replace")
        raise encryption.unsupported(f"the cipher {name!r}", "ssh-keygen -p -Z aes256-ctr -f FILE")
    if rest and int.from_bytes(options[-4:]) > _MAX_BCRYPT_ROUNDS:
        raise encryption.unsupported(f"over {_MAX_BCRYPT_ROUNDS} rounds", "ssh-keygen -p -a 100")
    text, password = armour.armor("OPENSSH PRIVATE KEY", body), request.password() if options else None
    try:
        key = _quietly(forms.load_ssh_private_key, text, password, unsafe_skip_rsa_key_validation=True)
        line = key.public_key().public_bytes(forms.Encoding.OpenSSH, forms.PublicFormat.OpenSSH)
        if base64.b64decode(line.split()[1]) not in rest:  # older releases do not compare the halves
            raise ValueError
        return to_der(key)
    except UnsupportedAlgorithm as error:  # also where bcrypt is not installed
        raise InvalidKeyError(f"cannot load the OpenSSH key: {str(error)[:80]}") from None
    except (ValueError, TypeError, InvalidTag):
        cause = WRONG_PASSWORD if options else "the OpenSSH key is damaged, or does not match its public key"
        raise InvalidKeyError(cause) from None


def from_pkcs12(data: bytes, request: Request) -> list[bytes]:
    """The private key and the certificates. `cryptography` would take the first of two keys, at any cost."""
    store, bags_in = pkcs12.Pfx.load(data), pkcs12.SafeContents.load
    safes = [(safe["content_type"].native, safe["content"]) for safe in store.authenticated_safe]
    sealed = [safe["encrypted_content_info"] for kind, safe in safes if kind == "encrypted_data"]
    bags = [bag for kind, safe in safes if kind == "data" for bag in bags_in(safe.native)]
    keys = [bag["bag_value"].untag() for bag in bags if bag["bag_id"].native.endswith("key_bag")]
    if len(keys) != 1:
        raise InvalidKeyError(f"the PKCS#12 file holds {len(keys)} private keys; give a file with one")
    schemes = [part["content_encryption_algorithm"] for part in sealed]
    key_schemes = [key["encryption_algorithm"] for key in keys if "encryption_algorithm" in key]
    mac = store["mac_data"].native or {"iterations": 1}
    encryption.check_iterations(mac["iterations"], *(each.kdf_iterations for each in schemes + key_schemes))
    passwords: list[Callable[[], bytes]] = [lambda: b"", request.password]  # many have an empty one
    for password in passwords:
        try:
            key, certificate, chain = _quietly(load_key_and_certificates, data, password() or None)
            return [to_der(item) for item in (key, certificate, *chain) if item]
        except ValueError:
            continue
        except UnsupportedAlgorithm:  # the password is right, but `cryptography` lacks the curve
            for part, scheme in zip(sealed, schemes, strict=True):
                bags += bags_in(encryption.decrypt(scheme, part["encrypted_content"].native, password))
            others = [bag["bag_value"]["cert_value"] for bag in bags if bag["bag_id"].native == "cert_bag"]
            return [encryption.open_pkcs8(keys[0].dump(), password), *map(bytes, others)]
    raise InvalidKeyError(WRONG_PASSWORD)
