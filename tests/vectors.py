"""Finding and reading the test vectors."""

import functools
import itertools
import json
from pathlib import Path

import pytest

from litecurve.curves.elements import Divisor

_TESTS = Path(__file__).resolve().parent
_GENUS2 = _TESTS / "vectors" / "genus2"
_FORMS = _TESTS / "vectors" / "genus2-forms"
_TOY_FIELDS = ("p7", "p31", "p1009", "b5", "b7", "b8")
_ECC = _TESTS.parent.parent / "shared" / "vectors" / "ecc"
_NIST = "NIST's CAVP files, mirrored at github.com/coruus/nist-testvectors"
_PYCA = (
    "renamed from X25519/rfc7748.txt, X448/rfc7748.txt and ECDH/brainpool.txt in github.com/pyca/cryptography"
)
_ORIGINS = {
    **dict.fromkeys(["KAS_ECC_CDH_PrimitiveTest.txt", "KeyPair.rsp", "PKV.rsp", "SigVer.rsp"], _NIST),
    **dict.fromkeys(["rfc7748_x25519.txt", "rfc7748_x448.txt", "rfc7027_brainpool.txt"], _PYCA),
    "ecc_curves.json": 'the output of `openssl ecparam -param_enc explicit`, as {"curves": [curve file, ...]}',
}
MISSING = "../shared/vectors/ecc lacks "

# Every curve with vectors that is in the device's own form.
GENUS2_NAMES = tuple(
    entry["name"]
    for entry in json.loads((_GENUS2 / "curves.json").read_bytes())["curves"]
    if "rosenhain" not in entry
)
# Curves in the forms that books print, with SageMath's multiples. The toys also have their group's order.
FORM_NAMES = tuple(sorted(path.stem for path in _FORMS.glob("*.json")))
TOY_FORM_NAMES = tuple(name for name in FORM_NAMES if name.split("-")[0] in _TOY_FIELDS)


def genus2_path(name):
    return (_FORMS if name in FORM_NAMES else _GENUS2) / f"{name}.json"


@functools.cache
def genus2(name):
    """A vector file's content. Callers share it, so they copy before they change it."""
    return json.loads(genus2_path(name).read_bytes())


def genus2_cases(name, kind):
    """One section of a vector file. It is never empty."""
    cases = genus2(name)[kind]
    assert cases, f"{name} has no {kind} cases"
    return cases


QDSA_PATH = _TESTS / "vectors" / "qdsa" / "qdsa.json"


@functools.cache
def qdsa(section):
    """The outputs of qDSA's reference code, as bytes."""
    cases = json.loads(QDSA_PATH.read_bytes())[section]
    return [{name: bytes.fromhex(value) for name, value in case.items()} for case in cases]


def qdsa_special():
    return json.loads(QDSA_PATH.with_name("special.json").read_bytes())


def divisor(entry):
    return Divisor([int(c, 16) for c in entry["u"]], [int(c, 16) for c in entry["v"]])


def ecc_path(filename):
    """A NIST or RFC file. These are other people's and live outside the repository, so the test may skip."""
    assert filename in _ORIGINS, "add the file's origin to tests/vectors.py"
    if not (_ECC / filename).exists():
        pytest.skip(MISSING + filename)
    return _ECC / filename


def origins(filenames):
    """Where to get these files, in one line."""
    groups = itertools.groupby((name for name in _ORIGINS if name in filenames), _ORIGINS.get)
    return "; ".join(f"{', '.join(names)} ({origin})" for origin, names in groups)
