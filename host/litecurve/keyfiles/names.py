"""The names in a certificate request, from the text in which people give them. Errors are ValueErrors."""

import ipaddress
import re
from collections.abc import Callable
from typing import NamedTuple

from asn1crypto import core
from cryptography import x509


class _Attribute(NamedTuple):
    """With OpenSSL's names for it, and the type and the greatest length that X.509 gives its value."""

    names: str
    string: type = core.UTF8String
    longest: int = 32768


_ATTRIBUTES = {
    "2.5.4.3": _Attribute("CN commonName", longest=64),
    "2.5.4.4": _Attribute("SN surname"),
    "2.5.4.5": _Attribute("serialNumber", core.PrintableString, 64),
    "2.5.4.6": _Attribute("C countryName", core.PrintableString, 2),
    "2.5.4.7": _Attribute("L localityName", longest=128),
    "2.5.4.8": _Attribute("ST stateOrProvinceName", longest=128),
    "2.5.4.9": _Attribute("street streetAddress STREET"),
    "2.5.4.10": _Attribute("O organizationName", longest=64),
    "2.5.4.11": _Attribute("OU organizationalUnitName", longest=64),
    "2.5.4.12": _Attribute("title"),
    "2.5.4.13": _Attribute("description"),
    "2.5.4.15": _Attribute("businessCategory"),
    "2.5.4.17": _Attribute("postalCode"),
    "2.5.4.42": _Attribute("GN givenName"),
    "2.5.4.43": _Attribute("initials"),
    "2.5.4.46": _Attribute("dnQualifier", core.PrintableString),
    "2.5.4.65": _Attribute("pseudonym"),
    "2.5.4.97": _Attribute("organizationIdentifier"),
    "0.9.2342.19200300.100.1.1": _Attribute("UID userId"),
    "0.9.2342.19200300.100.1.25": _Attribute("DC domainComponent", core.IA5String),
    "1.2.840.113549.1.9.1": _Attribute("emailAddress", core.IA5String, 128),
    "1.3.6.1.4.1.311.60.2.1.3": _Attribute("jurisdictionC jurisdictionCountryName", core.PrintableString, 2),
}
_OIDS = {name: oid for oid, attribute in _ATTRIBUTES.items() for name in attribute.names.split()}
_BY_LOWER_CASE = {name.lower(): oid for name, oid in _OIDS.items()}
_ALPHABETS = {
    core.UTF8String: (r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]+", "UTF-8 text without control characters"),
    core.PrintableString: ("[A-Za-z0-9 '()+,./:=?-]+", "letters, digits, spaces and '()+,-./:=? only"),
    core.IA5String: ("[ -~]+", "ASCII text"),
}
_HOST = r"(?=.{1,253}$)(?:[\w-]{1,63}\.)*[\w-]{1,63}"
_STAND_IN = x509.ObjectIdentifier("2.999")  # from the arc for examples
_FORMS = "write CN=sensor-17,O=Acme as in RFC 4514, last part first, or /O=Acme/CN=sensor-17 as for OpenSSL"

_Parts = list[list[tuple[str, str]]]  # each part of a name is a set of attributes with their values


def parse_subject(text: str) -> bytes:
    """The name as DER. `cryptography` cannot write it, as it counts a CN's bytes where X.509 counts characters."""
    parts = _from_slashes(text) if text.startswith("/") else _from_rfc4514(text)
    sets = (core.Set(contents=b"".join(sorted(_encoded(*pair) for pair in part))) for part in parts)
    return bytes(core.Sequence(contents=b"".join(each.dump() for each in sets)).dump())


def _from_slashes(text: str) -> _Parts:
    """As `openssl req -utf8 -subj` reads it, but for an unknown attribute, which that would leave out."""
    parts: _Parts = []
    pattern, at = re.compile(r"([/+])(?:([^=]*)=((?:\\.|[^\\/+])*)|\Z)", re.DOTALL), 0
    while at < len(text):
        if not (match := pattern.match(text, at)):
            raise ValueError(
                f"{text[at:][:40]!r} is not like /CN=sensor-17; in a value, write \\/, \\+ and \\\\"
            )
        (separator, name, value), at = match.groups(), match.end()
        if name is not None and (oid := _oid(name)) and value:
            if separator == "/" or not parts:
                parts.append([])
            parts[-1].append((oid, re.sub(r"\\(.)", r"\1", value, flags=re.DOTALL)))
    return parts


def _from_rfc4514(text: str) -> _Parts:
    plain = re.sub(r"\\.", "_", text)
    if re.search(r"(^|[,+])[\w.]+=#", plain):  # `cryptography` would take the tag and the length for text
        raise ValueError("a value after # is encoded; write it as text, with \\# for a # at its start")
    if any(name.lower() in _BY_LOWER_CASE for name in re.findall(r"/(\w+)=", plain)):
        raise ValueError(f"it mixes two forms; {_FORMS}; \\2F keeps a / in a value")
    names = re.findall(r"(?:^|[,+])([\w.]+)=", plain)
    oids = {name: _BY_LOWER_CASE.get(name.lower()) or _oid(name) for name in names}
    overrides = {
        name: _STAND_IN if oid == _OIDS["CN"] else x509.ObjectIdentifier(oid) for name, oid in oids.items()
    }
    try:
        # Older releases of `cryptography` read each escaped byte of UTF-8 as a character.
        text = re.sub(r"(?i)\\\\|((?:\\[89a-f][0-9a-f])+)", _unescaped, text)
        rdns = x509.Name.from_rfc4514_string(text, overrides).rdns
        if not rdns:
            raise ValueError
    except ValueError as error:
        cause = str(error) or "it is in neither form"
        raise ValueError(
            f'{cause}; {_FORMS}; put no space around , and =, and \\ before ,+;<>" in a value'
        ) from None
    return [
        [(_OIDS["CN"] if each.oid == _STAND_IN else each.oid.dotted_string, str(each.value)) for each in rdn]
        for rdn in rdns
    ]


def _unescaped(match: re.Match[str]) -> str:
    return (
        bytes.fromhex(match[1].replace("\\", "")).decode(errors="surrogateescape") if match[1] else match[0]
    )


def _oid(name: str) -> str:
    if name not in _OIDS and not re.fullmatch(r"([01]\.[1-3]?[0-9]|2)(\.(0|[1-9][0-9]{0,17}))+", name):
        known = ", ".join(attribute.names.split()[0] for attribute in _ATTRIBUTES.values())
        raise ValueError(f"{name[:40]!r} is no attribute; use an OID, or one of {known}")
    return _OIDS.get(name, name)


def _encoded(oid: str, value: str) -> bytes:
    names, string, longest = _ATTRIBUTES.get(oid, _Attribute(oid))
    (pattern, alphabet), name = _ALPHABETS[string], names.split()[0]
    if oid == x509.NameOID.X500_UNIQUE_IDENTIFIER.dotted_string:
        raise ValueError(f"{name} holds bits, not text")
    if not re.fullmatch(pattern, value):
        raise ValueError(f"{name} must be {alphabet}, and not empty")
    if len(value) > longest or len(value) < longest == 2:
        raise ValueError(
            f"{name} must have {'two letters' if longest == 2 else f'up to {longest} characters'}"
        )
    return bytes(core.Sequence(contents=core.ObjectIdentifier(oid).dump() + string(value).dump()).dump())


def parse_alternatives(text: str) -> list[x509.GeneralName]:
    """One name, or OpenSSL's list of names that each begin with their kind."""
    parts = [part.strip().replace("\\,", ",") for part in re.split(r"(?<!\\),", text)]
    return [_alternative(part, needs_kind=len(parts) > 1) for part in parts]


def _alternative(text: str, needs_kind: bool) -> x509.GeneralName:
    kind, colon, value = text.partition(":")
    if not colon or kind.lower() not in _KINDS:
        if needs_kind or kind.lower() in ("othername", "dirname", "rid"):
            raise ValueError(
                f"{text[:80]!r} does not begin with DNS:, IP:, email: or URI:, as each name in a list must; "
                "give one to each --san, and write \\, for a comma in a URI"
            )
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
        "a host name; give an international one in its xn-- form",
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
