"""Files of known answers, read into vectors that run on a device."""

from litecurve import keyfiles, textfile
from litecurve.errors import LiteCurveError
from litecurve.kat import ecc, genus2, qdsa
from litecurve.kat.vector import Outcome, Vector

__all__ = ["Outcome", "Vector", "read_vectors"]

_KNOWN_FILES = (
    "give a NIST ECC CDH, KeyPair, PKV or SigVer file, RFC 7748's or RFC 7027's, "
    "or a genus-2 vector file, such as qDSA's"
)


def read_vectors(path: str) -> list[Vector]:
    """Every vector of a file. A damaged file is refused whole, so that no vector goes uncounted."""
    text = textfile.decode_text(keyfiles.read_input(path))
    try:
        vectors = _parse_json(text) if text.lstrip().startswith("{") else ecc.parse(text)
    except ValueError as error:
        raise LiteCurveError(f"cannot read the vectors in {path!r}: {error}; {_KNOWN_FILES}") from None
    if not vectors:
        raise LiteCurveError(f"there are no vectors in {path!r}; {_KNOWN_FILES}")
    return vectors


def _parse_json(text: str) -> list[Vector]:
    try:
        document = textfile.parse_json(text)
    except ValueError as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    return genus2.parse(document) if "curve" in document else qdsa.parse(document)
