"""EC domain parameters (SEC 1, appendix C.2), which key files and OpenSSL's curve files share."""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any

from asn1crypto import keys, pem

from litecurve.curves import families, registry
from litecurve.curves.curve import Curve, Family
from litecurve.curves.encoding import UNCOMPRESSED, decode_public, encode_public
from litecurve.curves.vetting import MAX_FIELD_BITS, vet
from litecurve.errors import InvalidCurveError, InvalidKeyError

# asn1crypto parses on access, and has no error class of its own.
ASN1_ERRORS = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError)
# Room for any key or chain of certificates. It bounds the time that a very long tag or OID takes to parse.
MAX_DER_BYTES = 1 << 16

_BY_OID = {oid: curve for curve, oid in registry.OIDS.items() if curve.family.key_type == "EC"}
_HYBRID_TAGS = (b"\x06", b"\x07")


def read_file(content: bytes, text: str, name: str) -> Curve:
    """The curve in what `openssl ecparam` writes, as DER or as PEM in `text`. It is not yet vetted in full."""
    with _reporting_other_files():
        if "-----BEGIN" in text:
            lines = "\n".join(line.strip() for line in text.splitlines()).encode()
            blocks = [(label, body) for label, _, body in pem.unarmor(lines, multiple=True)]
            found = {body for label, body in blocks if label == "EC PARAMETERS"}
            if len(found) != 1:
                labels = ", ".join(label for label, _ in blocks)[:80]
                raise InvalidCurveError(f"it holds {labels}; give one block of EC PARAMETERS")
            content = found.pop()
        parameters = keys.ECDomainParameters.load(content[:MAX_DER_BYTES])
        if parameters.name == "named":
            if curve := find(parameters):
                return curve
            raise InvalidCurveError(
                f"it only names {parameters.native[:64]}, which is not one of the named curves; "
                "write its parameters with `openssl ecparam -param_enc explicit`"
            )
        curve, base = _explicit(parameters.native, name)
    vet(dataclasses.replace(curve, n=None))  # decompression needs a true field
    try:
        return dataclasses.replace(curve, generator=decode_public(curve, without_hybrid_tag(curve, base)))
    except InvalidKeyError as error:
        raise InvalidCurveError(f"its generator is wrong: {error}") from None


def find(parameters: keys.ECDomainParameters, given: Curve | None = None) -> Curve | None:
    """The named curve that `parameters` stand for, or `given` if they spell that out in full."""
    if parameters.name == "named":
        return _BY_OID.get(parameters.chosen.dotted)
    with contextlib.suppress(InvalidCurveError):
        spelled, base = _explicit(parameters.native, "")
        for curve in filter(None, (*registry.NAMED_CURVES, given)):
            cofactor = spelled.cofactor and curve.cofactor  # it may be left out
            if curve.generator and spelled == dataclasses.replace(curve, generator=None, cofactor=cofactor):
                forms = (encode_public(curve, curve.generator, compressed) for compressed in (False, True))
                if without_hybrid_tag(curve, base) in forms:
                    return curve
    return None


def without_hybrid_tag(curve: Curve, data: bytes) -> bytes:
    """X9.62's hybrid form, 06 or 07 with both coordinates, as 04. Anything else is left as it is."""
    if data[:1] in _HYBRID_TAGS and curve.family.has_compressed_form:
        plain = bytes([UNCOMPRESSED]) + data[1:]
        with contextlib.suppress(InvalidKeyError):
            if encode_public(curve, decode_public(curve, plain), compressed=True)[0] % 2 == data[0] % 2:
                return plain
    return data


def _explicit(parameters: dict[str, Any], name: str) -> tuple[Curve, bytes]:
    """The curve, and apart from it the encoding of its generator."""
    family, modulus = _field(parameters["field_id"])
    coefficients = tuple(int.from_bytes(parameters["curve"][letter]) for letter in "ab")
    curve = Curve(name, family, modulus, coefficients, None, parameters["order"], parameters["cofactor"])
    return curve, parameters["base"]


def _field(field: dict[str, Any]) -> tuple[Family, int]:
    parameters = field["parameters"]
    if field["field_type"] == "prime_field":
        return families.PRIME, parameters
    # asn1crypto has the wrong OIDs for the bases, so go by shape: a normal basis has no exponents.
    middle = parameters["parameters"] if field["field_type"] == "characteristic_two_field" else None
    if middle is None:
        raise InvalidCurveError("its field is neither prime nor binary with a polynomial basis")
    exponents = [parameters["m"], *([middle] if isinstance(middle, int) else middle.values()), 0]
    if not all(0 <= exponent <= MAX_FIELD_BITS for exponent in exponents):
        raise InvalidCurveError(f"its field is over the limit of {MAX_FIELD_BITS} bits")
    return families.BINARY, sum(1 << exponent for exponent in set(exponents))


@contextlib.contextmanager
def _reporting_other_files() -> Iterator[None]:
    try:
        yield
    except ASN1_ERRORS:
        raise InvalidCurveError(
            "it is neither JSON nor the EC parameters that `openssl ecparam` writes"
        ) from None
