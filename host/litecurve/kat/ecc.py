"""NIST's ECC CDH, KeyPair, PKV and SigVer vectors, and those of RFC 7748 and RFC 7027 in the same layout."""

from collections.abc import Callable

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import UNCOMPRESSED
from litecurve.device import signatures
from litecurve.kat.records import Record, records
from litecurve.kat.vector import Agreement, BadPeer, Check, Multiple, Vector, Verdict

_BOOKKEEPING = {"COUNT", "N", "curve"}
_MONTGOMERY_BY_BYTES = {32: "X25519", 56: "X448"}


def parse(text: str) -> list[Vector]:
    """Raises ValueError for text that is not such a file."""
    return [_vector(record) for record in records(text) if set(record.fields) != {"N"}]


def _vector(record: Record) -> Vector:
    checks_of = _KINDS.get(frozenset(record.fields.keys() - _BOOKKEEPING))
    if checks_of is None:
        raise ValueError(f"the vector at line {record.line} is cut, or of another kind")
    if checks_of is _rfc7748:
        name = _MONTGOMERY_BY_BYTES.get(len(record.octets("INPUT_U")))
    else:
        name = record.fields.get("curve", _section(record)[0])
    if not name:
        raise ValueError(f"the vector at line {record.line} has no curve")
    curve = registry.find(name)
    if curve and checks_of is not _rfc7748 and curve.family.key_type != "EC":
        raise ValueError(f"the vector at line {record.line} has points, which {curve.name} does not take")
    return Vector(f"line {record.line}", name, curve, checks_of(record, curve) if curve else [])


def _section(record: Record) -> tuple[str, str]:
    """The curve and the hash, from a section such as [P-256] or [P-256,SHA-384]."""
    curve, _, hash_name = (record.section or "").partition(",")
    return curve, hash_name


def _passes(record: Record) -> bool:
    if (verdict := record.fields["Result"][:1]) not in ("P", "F"):
        raise ValueError(f"Result of the vector at line {record.line} is neither P nor F")
    return verdict == "P"


def _cdh(record: Record, curve: Curve) -> list[Check]:
    private, peer = record.number("dIUT"), record.point("QCAVSx", "QCAVSy")
    return [
        Multiple("QIUT", private, curve.generator, record.point("QIUTx", "QIUTy")),
        Agreement("ZIUT", private, peer, _coordinate(record.number("ZIUT"), curve), cofactor=True),
    ]


def _key_pair(record: Record, curve: Curve) -> list[Check]:
    return [Multiple("Q", record.number("d"), curve.generator, record.point("Qx", "Qy"))]


def _validation(record: Record, curve: Curve) -> list[Check]:
    """The firmware validates a peer's key as part of an agreement; with the key 1, the secret is its x."""
    point = record.point("Qx", "Qy")
    return [Agreement("Qx", 1, point, _coordinate(point.x, curve)) if _passes(record) else BadPeer(point)]


def _verification(record: Record, curve: Curve) -> list[Check]:
    if not (hash_name := _section(record)[1]):
        raise ValueError(
            f"the vector at line {record.line} has no hash in its section, as in [P-256,SHA-256]"
        )
    x, y = (_coordinate(record.number(name), curve) for name in ("Qx", "Qy"))
    signature = signatures.to_der(record.number("R"), record.number("S"))
    return [
        Verdict(bytes([UNCOMPRESSED]) + x + y, signature, record.octets("Msg"), hash_name, _passes(record))
    ]


def _rfc7748(record: Record, curve: Curve) -> list[Check]:
    peer = int.from_bytes(record.octets("INPUT_U"), "little")
    return [Agreement("OUTPUT_U", record.octets("INPUT_SCALAR"), peer, record.octets("OUTPUT_U"))]


def _rfc7027(record: Record, curve: Curve) -> list[Check]:
    a, b = record.number("dA"), record.number("dB")
    public_a, public_b = record.point("x_qA", "y_qA"), record.point("x_qB", "y_qB")
    shared = record.point("x_Z", "y_Z")
    return [
        Multiple("qA", a, curve.generator, public_a),
        Multiple("qB", b, curve.generator, public_b),
        Multiple("Z", a, public_b, shared),
        Agreement("x_Z", b, public_a, _coordinate(shared.x, curve)),
    ]


def _coordinate(x: int, curve: Curve) -> bytes:
    """The files pad their numbers in several ways. One that is too long stays so, and fails."""
    return x.to_bytes(max(curve.field_bytes, (x.bit_length() + 7) // 8))


_KINDS: dict[frozenset[str], Callable[[Record, Curve], list[Check]]] = {
    frozenset({"QCAVSx", "QCAVSy", "dIUT", "QIUTx", "QIUTy", "ZIUT"}): _cdh,
    frozenset({"d", "Qx", "Qy"}): _key_pair,
    frozenset({"Qx", "Qy", "Result"}): _validation,
    frozenset({"Msg", "Qx", "Qy", "R", "S", "Result"}): _verification,
    frozenset({"INPUT_SCALAR", "INPUT_U", "OUTPUT_U"}): _rfc7748,
    frozenset({"dA", "x_qA", "y_qA", "dB", "x_qB", "y_qB", "x_Z", "y_Z"}): _rfc7027,
}
