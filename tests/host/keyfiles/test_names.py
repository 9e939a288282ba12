"""The subjects and alternative names of a certificate request."""

import contextlib
import random
from ipaddress import ip_address

import pytest
from asn1crypto import csr
from cryptography import x509

from litecurve.keyfiles import parse_public
from litecurve.keyfiles.names import parse_alternatives, parse_subject
from litecurve.keyfiles.request import write_request
from tests.host.keyfiles.support import ED25519, der_of, openssl, pkcs8, spki

LONG = "Датчик температуры главного корпуса 17"  # over 64 bytes, but not over 64 characters
EVERY_ATTRIBUTE = (
    "CN commonName SN surname serialNumber C countryName L localityName ST stateOrProvinceName street streetAddress "
    "O organizationName OU organizationalUnitName title description businessCategory postalCode GN givenName "
    "initials dnQualifier pseudonym organizationIdentifier UID userId DC domainComponent emailAddress "
    "jurisdictionC jurisdictionCountryName 2.5.4.5"
)


@pytest.mark.parametrize(
    "subject",
    [
        "/",
        "/O=Acme, Inc./CN=a\\/b/",
        "/O=a\\41\\\\",
        "/C=SE/ST=/CN=sensor",
        "/serialNumber=17+CN=sensor+",
        "/CN=a/O=+OU=b",
        '/CN= a\\+b=c,O=#d /O="e"',
        f"/CN={LONG}",
        "".join(f"/{name}=SE" for name in EVERY_ATTRIBUTE.split()),
    ],
    ids=range(9),
)
def test_slashes_give_openssls_own_request(subject, tmp_path):
    (tmp_path / "key").write_bytes(pkcs8(ED25519))
    theirs = openssl("req", "-new", "-utf8", "-key", str(tmp_path / "key"), "-subj", subject)
    signature = csr.CertificationRequest.load(der_of(theirs))["signature"].native
    assert (
        write_request(*parse_public(spki(ED25519)), parse_subject(subject), [], None, lambda _: signature)
        == theirs
    )


@pytest.mark.parametrize(
    ("text", "slashes"),
    [
        ("CN=sensor-17,O=Acme", "/O=Acme/CN=sensor-17"),
        ("cn=sensor 17,STREET=a,EMAILADDRESS=b@c", "/emailAddress=b@c/street=a/CN=sensor 17"),
        (r"O=Acme\, Inc.,CN=a\\C3", r"/CN=a\\C3/O=Acme, Inc."),
        (r"CN=Z\C3\BCrich\41", "/CN=ZürichA"),
        (r"CN=\#a\+O=b\2FO=c,O=d=#e", r"/O=d=#e/CN=#a\+O=b\/O=c"),
        ("CN=sensor+2.5.4.5=17", "/CN=sensor+serialNumber=17"),
        ("2.5.4.3=a,DC=example,DC=com", "/DC=com/DC=example/CN=a"),
        (f"CN={LONG}", f"/CN={LONG}"),
    ],
    ids=range(8),
)
def test_rfc_4514_gives_the_same_name(text, slashes):
    assert parse_subject(text) == parse_subject(slashes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither form"),
        ("sensor-17", "neither form"),
        ("C = SE, O = Acme, CN = a", "no space"),  # as OpenSSL prints a name, first part first
        ("C=SE, O=Acme, CN=a", "no space"),
        ("subject=C=SE,CN=a", "no attribute"),
        ('O="Acme, Inc."', "neither form"),
        ("CN=a;O=b", "neither form"),
        ("CN=#0c03616263", "as text"),
        ("CN=", "not empty"),
        ("CN=a\\", "neither form"),
        ("/CN=a\\", "not like"),
        ("/CN=C++", "not like"),
        ("/cn=a", "no attribute"),
        ("/CN=a//O=b", "no attribute"),
        ("CN=a/O=b", "mixes two forms"),
        ("/C=S", "two letters"),
        ("C=Switzerland", "2"),
        ("serialNumber=a_b", "letters, digits"),
        ("CN=a\nb", "control"),
        (r"CN=a\00.example", "control"),
        (r"CN=\ff", "UTF-8"),
        ("/CN=\udcff", "UTF-8"),
        ("CN=" + "a" * 65, "64 characters"),
    ],
)
def test_bad_subjects(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_subject(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("sensor-17", [x509.DNSName("sensor-17")]),
        ("dns:*.a.example.", [x509.DNSName("*.a.example")]),
        ("::1", [x509.IPAddress(ip_address("::1"))]),
        (r"spiffe://a.example/x\,y@z", [x509.UniformResourceIdentifier("spiffe://a.example/x,y@z")]),
        ("a+b@c.example", [x509.RFC822Name("a+b@c.example")]),
        ("DNS:a, IP:192.0.2.1", [x509.DNSName("a"), x509.IPAddress(ip_address("192.0.2.1"))]),
    ],
)
def test_alternatives(text, names):
    assert parse_alternatives(text) == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "host name"),
        ("a.example,b.example", "one to each"),
        ("URI:urn:acme:17,otherName:1.2.3;UTF8:ops", "does not begin with DNS:"),
        ("https://a.example,b.example", "one to each"),
        ("critical,DNS:a.example", "one to each"),
        ("RID:1.2.3", "does not begin with DNS:"),
        ("zürich.example", "xn--"),
        ("a.example:443", "host name"),
        ("192.0.2.256", "IP address"),
        ("IP:192.0.2.0/24", "IP address"),
        ("a@", "email"),
        ("URI:nowhere", "scheme"),
    ],
)
def test_bad_alternatives(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_alternatives(text)


def test_any_text_is_refused_or_can_be_written():
    rng, written = random.Random(0), 0
    pieces = [
        *'=,/\\+" #.@:*aü0\n',
        "CN=",
        "C=",
        "DC=",
        "2.5.4.45=",
        "1.2.3=",
        "DNS:",
        "IP:",
        "URI:",
        "://",
        "ff",
    ]
    for _ in range(3000):
        text, parsed = "".join(rng.choices(pieces, k=rng.randrange(1, 7))), []
        with contextlib.suppress(ValueError):
            parsed.append(parse_subject(text))
        with contextlib.suppress(ValueError):
            parsed.append(x509.SubjectAlternativeName(parse_alternatives(text)).public_bytes())
        written += sum(each.startswith(b"\x30") for each in parsed)
    assert written > 100
