"""Certificate requests (PKCS#10). asn1crypto builds them, as `cryptography` lacks some of the curves."""

from collections.abc import Callable, Sequence

from asn1crypto import core, csr, keys, pem, x509
from cryptography.x509 import GeneralName, SubjectAlternativeName

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.errors import UnsupportedError
from litecurve.keyfiles import der


def write_request(
    curve: Curve,
    public: bytes,
    subject: bytes,
    alternatives: Sequence[GeneralName],
    hash_name: str | None,
    sign: Callable[[bytes], bytes],
) -> bytes:
    """The request as PEM, for a `subject` in DER.

    `sign` must use `hash_name`, which is None where the curve's OID names the algorithm.
    """
    if curve not in registry.OIDS:
        raise UnsupportedError(
            f"a request names its curve, and {curve.name} has no OID; use P-256 or Ed25519"
        )
    attributes = []
    if alternatives:
        names = SubjectAlternativeName(dict.fromkeys(alternatives)).public_bytes()
        extension = x509.Extension(
            {"extn_id": "subject_alt_name", "extn_value": core.ParsableOctetString(names)}
        )
        attributes.append({"type": "extension_request", "values": [[extension]]})
    content = csr.CertificationRequestInfo(
        {
            "version": "v1",
            "subject": x509.Name.load(subject),
            "subject_pk_info": keys.PublicKeyInfo.load(der.write_public(curve, public)),
            "attributes": attributes,
        }
    )
    algorithm = f"{hash_name.replace('-', '_')}_ecdsa" if hash_name else registry.OIDS[curve]
    request = csr.CertificationRequest(
        {
            "certification_request_info": content,
            "signature_algorithm": {"algorithm": algorithm},
            "signature": sign(content.dump()),
        }
    )
    return bytes(pem.armor("CERTIFICATE REQUEST", request.dump()))
