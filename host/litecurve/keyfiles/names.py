"""The names in a certificate request, from the text in which people give them. Errors are ValueErrors."""

import ipaddress
import re
from collections.abc import Callable

from cryptography import x509
from cryptography.x509.oid import NameOID

_ATTRIBUTES = {
    "CN": NameOID.COMMON_NAME,
    "O": NameOID.ORGANIZATION_NAME,
    "OU": NameOID.ORGANIZATIONAL_UNIT_NAME,
    "C": NameOID.COUNTRY_NAME,
    "ST": NameOID.STATE_OR_PROVINCE_NAME,
    "L": NameOID.LOCALITY_NAME,
    "STREET": NameOID.STREET_ADDRESS,
    "DC": NameOID.DOMAIN_COMPONENT,
    "UID": NameOID.USER_ID,
    "GN": NameOID.GIVEN_NAME,
    "SN": NameOID.SURNAME,
    "title": NameOID.TITLE,
    "postalCode": NameOID.POSTAL_CODE,
    "serialNumber": NameOID.SERIAL_NUMBER,
    "emailAddress": NameOID.EMAIL_ADDRESS,
}
_BY_LOWER_CASE = {name.lower(): oid for name, oid in _ATTRIBUTES.items()}
_PRINTABLE = "[A-Za-z0-9 '()+,./:=?-]+"
# X.509 gives these attributes a narrow type of string.
_ALPHABETS = {
    NameOID.COUNTRY_NAME: ("[A-Za-z]{2}", "two letters"),
    NameOID.SERIAL_NUMBER: (_PRINTABLE, "letters, digits, spaces and '()+,-./:=? only"),
    NameOID.DN_QUALIFIER: (_PRINTABLE, "letters, digits, spaces and '()+,-./:=? only"),
    NameOID.EMAIL_ADDRESS: ("[!-~]+", "ASCII without spaces"),
    NameOID.DOMAIN_COMPONENT: ("[!-~]+", "ASCII without spaces"),
}
_SECOND_ATTRIBUTE = re.compile(rf"(?<!\\)([+,/;])\s*({'|'.join(_ATTRIBUTES)})\s*=", re.IGNORECASE)
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)", re.DOTALL)
_HOST = r"(?=.{1,253}$)(?:[\w-]{1,63}\.)*[\w-]{1,63}"


def parse_subject(text: str) -> x509.Name:
    """RFC 4514's `CN=a,O=b`, which begins with the last attribute, or OpenSSL's `/O=b/CN=a`."""
    separator = "/" if text.lstrip().startswith("/") else ","
    parts = [
        part for part in re.findall(rf'(?:=\s*"[^"]*"|\\.|[^{separator}])+', text, re.DOTALL) if part.strip()
    ]
    if not parts:
        raise ValueError("it is empty; give a name such as CN=sensor-17")
    attributes = [_attribute(part, separator) for part in parts]
    return x509.Name(attributes if separator == "/" else attributes[::-1])


def _attribute(part: str, separator: str) -> x509.NameAttribute[str]:
    match = re.fullmatch(r"\s*([^=]*?)\s*=\s*((?:\\.|[^\\])+?)\s*", part, re.DOTALL)
    if not match or not match[2].strip():
        raise ValueError(
            f"{part.strip()[:40]!r} is not like CN=sensor-17; inside a value, write \\{separator} and \\\\"
        )
    name, oid = match[1], _BY_LOWER_CASE.get(match[1].lower())
    if oid is None and not re.fullmatch(r"[01]\.[1-3]?[0-9](\.[0-9]{1,18})+|2(\.[0-9]{1,18})+", name):
        raise ValueError(f"{name[:40]!r} is no attribute; use an OID, or one of {', '.join(_ATTRIBUTES)}")
    quoted = re.fullmatch(r'"([^"]+)"', match[2])  # as OpenSSL prints a value with a comma
    if not quoted and (second := _SECOND_ATTRIBUTE.search(match[2])):
        raise ValueError(
            f"put {separator} before {second[2]}, or write \\{second[1]} to keep it in the value"
        )
    oid, value = oid or x509.ObjectIdentifier(name), _unescaped(quoted[1] if quoted else match[2])
    if oid == NameOID.X500_UNIQUE_IDENTIFIER:
        raise ValueError(f"{name} holds bits, not text")
    pattern, alphabet = _ALPHABETS.get(oid, (r"[^\x00-\x1f\x7f]+", "text without control characters"))
    if not re.fullmatch(pattern, value):
        raise ValueError(f"{name} must be {alphabet}")
    if oid == NameOID.COMMON_NAME and len(value.encode()) > 64:
        raise ValueError(f"{name} may have up to 64 bytes; give a longer name with --san")
    return x509.NameAttribute(oid, value)


def _unescaped(value: str) -> str:
    """A backslash protects the next character, or gives a byte in hex."""
    try:
        return _ESCAPE.sub(
            lambda m: bytes.fromhex(m[1].decode()) if m[1][1:] else m[1], value.encode()
        ).decode()
    except UnicodeError:
        raise ValueError("it is not UTF-8 text") from None


def parse_alternatives(text: str) -> list[x509.GeneralName]:
    """One name, or OpenSSL's list of names that each begin with their kind."""
    return [
        _alternative(part.strip()) for part in re.split(r",(?=\s*(?:DNS|IP|email|URI):)", text, flags=re.I)
    ]


def _alternative(text: str) -> x509.GeneralName:
    kind, colon, value = text.partition(":")
    if not colon or kind.lower() not in _KINDS:
        kind, value = _kind_of(text), text
    make, wanted = _KINDS[kind.lower()]
    try:
        return make(value.strip())
    except ValueError:
        raise ValueError(f"{value[:80]!r} is not {wanted}") from None


def _kind_of(text: str) -> str:
    if re.fullmatch(r"[0-9.]+|[0-9A-Fa-f.]*:[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*", text):
        return "ip"
    if "://" in text or text.lower().startswith(("urn:", "mailto:")):
        return "uri"
    return "email" if "@" in text else "dns"


def _checked(pattern: str, value: str) -> str:
    if not re.fullmatch(pattern, value, re.ASCII):
        raise ValueError
    return value


_KINDS: dict[str, tuple[Callable[[str], x509.GeneralName], str]] = {
    "dns": (
        lambda value: x509.DNSName(_checked(rf"(?:\*\.)?{_HOST}", value.removesuffix("."))),
        "a host name; give one to each --san, and an international one in its xn-- form",
    ),
    "ip": (lambda value: x509.IPAddress(ipaddress.ip_address(_checked("[^%]+", value))), "an IP address"),
    "email": (
        lambda value: x509.RFC822Name(_checked(rf"[\w.!#$%&'*+/=?^`{{|}}~-]+@{_HOST}", value)),
        "an email address in ASCII",
    ),
    "uri": (
        lambda value: x509.UniformResourceIdentifier(_checked(r"[A-Za-z][\w+.-]*:[!-~]+", value)),
        "a URI in ASCII, with its scheme",
    ),
}
