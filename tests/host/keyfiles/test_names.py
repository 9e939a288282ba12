"""The subjects and alternative names of a certificate request."""

import contextlib
import random
from ipaddress import ip_address

import pytest
from cryptography import x509

from litecurve.keyfiles.names import parse_alternatives, parse_subject


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("CN=sensor-17,O=Acme", "CN=sensor-17,O=Acme"),
        (" cn = sensor 17 ,  o = Acme, ", "CN=sensor 17,O=Acme"),
        ("/O=Acme, Inc./CN=a\\/b/", r"CN=a/b,O=Acme\, Inc."),
        (r"O=Acme\, Inc.,CN=a\\", r"O=Acme\, Inc.,CN=a\\"),
        ('O="Acme, Inc.",CN=a', r"O=Acme\, Inc.,CN=a"),
        (r"CN=Z\C3\BCrich", "CN=Zürich"),
        ("CN=C++ = fun;#1", r"CN=C\+\+ = fun\;#1"),
        (r"CN=a\+O=b", r"CN=a\+O=b"),
        ("2.5.4.3=a,DC=example,DC=com", "CN=a,DC=example,DC=com"),
    ],
)
def test_subjects(text, standard):
    assert parse_subject(text) == x509.Name.from_rfc4514_string(standard)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("sensor-17", "not like CN="),
        ("O=Acme, Inc.", "'Inc.' is not like"),
        ("CN=", "not like"),
        ("CN=a\\", "not like"),
        ("NAME=a", "no attribute"),
        ("CN=a+O=b", "before O"),
        ("CN=a/O=b", "before O"),
        ("/CN=a,O=b", "before O"),
        ("C=Switzerland", "two letters"),
        ("serialNumber=a_b", "letters, digits"),
        ("CN=a\nb", "control"),
        (r"CN=a\00.example", "control"),
        (r"CN=\ff", "UTF-8"),
        ("CN=\udcff", "UTF-8"),
        ("CN=" + "a" * 65, "64 bytes"),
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
        ("spiffe://a.example/x,y@z", [x509.UniformResourceIdentifier("spiffe://a.example/x,y@z")]),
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
            parsed.append(x509.SubjectAlternativeName(parse_alternatives(text)))
        written += sum(bool(each.public_bytes()) for each in parsed)
    assert written > 100
