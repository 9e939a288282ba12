"""JSON Web Keys: RFC 7518 for Weierstrass curves, RFC 8037 for X25519 and Ed25519."""

import base64
import json
from typing import Any

from litecurve import textfile
from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import UNCOMPRESSED
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import spelling
from litecurve.keyfiles.keys import Key, Request, foreign_algorithm, two_readings

_OTHER_CURVES = ("Ed448", "X448")
_PURPOSE = ("use", "alg", "key_ops")
_ALGORITHMS = ("ES256", "ES256K", "ES384", "ES512", "EdDSA", "Ed25519")
_SIGNING = ("sig", *_ALGORITHMS, ["sign"], ["verify"], ["sign", "verify"])


def write_jwk(curve: Curve, public: bytes) -> bytes:
    """`public` is uncompressed, so its coordinates have their full length."""
    kind, size = curve.family.key_type, curve.field_bytes
    numbers = {"x": public} if kind == "OKP" else {"x": public[1:-size], "y": public[-size:]}
    members = {name: base64.urlsafe_b64encode(value).decode().rstrip("=") for name, value in numbers.items()}
    return json.dumps({"kty": kind, "crv": registry.JWK_NAMES[curve], **members}).encode() + b"\n"


def read_jwk(text: str, request: Request) -> Key:
    jwk = _choose(text, request)
    curve = _curve(jwk, request)
    private = _member(jwk, "d") if "d" in jwk else None
    if private and "x" not in jwk:
        if jwk["kty"] == "EC" and len(private) < min(curve.family.private_bytes(curve), curve.field_bytes):
            cure = f'pad it to {curve.family.private_bytes(curve)} bytes, or add "x" and "y"'
            raise two_readings('the short "d"', "a number without its leading zeros", "cut", cure)
        return Key(curve, private)
    if jwk["kty"] == "OKP":
        return Key(curve, private, _member(jwk, "x"))
    # Some writers drop leading zeros, and some add one as a sign.
    x, y = (_member(jwk, name).lstrip(b"\0").rjust(curve.field_bytes, b"\0") for name in "xy")
    if max(len(x), len(y)) > curve.field_bytes:
        raise InvalidKeyError(f"the JWK has a coordinate longer than those of {curve.name}")
    return Key(curve, private, bytes([UNCOMPRESSED]) + x + y)


def _choose(text: str, request: Request) -> dict[str, Any]:
    """Of several keys, the one whose purpose, half and curve fit the request."""
    try:
        document = textfile.parse_json(text)
    except ValueError as error:
        raise InvalidKeyError(f"the JWK is cut or is not valid JSON: {error}") from None
    keys = document.get("keys", [document]) if isinstance(document, dict) else document
    if not (isinstance(keys, list) and keys and all(isinstance(key, dict) and "kty" in key for key in keys)):
        raise InvalidKeyError('this JSON is not a JWK: it has no "kty"')
    for_signatures = request.for_signatures or bool(request.curve and not request.curve.family.derives)
    keys = [key for key in keys if _suits(key, for_signatures)] or keys
    keys = [key for key in keys if ("d" in key) == request.private] or keys
    curves = [request.curve] if request.curve else registry.JWK_NAMES
    keys = [key for key in keys if registry.find(str(key.get("crv"))) in curves] or keys
    if len(keys) > 1:
        raise InvalidKeyError(f"the JWK set has {len(keys)} keys that could be meant; give a file with one")
    return dict(keys[0])


def _suits(jwk: dict[str, Any], for_signatures: bool) -> bool:
    """A key that states no purpose suits whatever its curve can do."""
    if purposes := [jwk[name] for name in _PURPOSE if name in jwk]:
        return any(purpose in _SIGNING for purpose in purposes) == for_signatures
    curve = registry.find(str(jwk.get("crv")))
    return not curve or (curve.family.signs if for_signatures else curve.family.derives)


def _curve(jwk: dict[str, Any], request: Request) -> Curve:
    kind, name = jwk["kty"], jwk.get("crv")
    if kind not in ("EC", "OKP") or name in _OTHER_CURVES:
        raise foreign_algorithm(repr(str(name if kind == "OKP" else kind)[:32]))
    if not isinstance(name, str):
        raise InvalidKeyError('the JWK does not name its curve in "crv"')
    if (curve := registry.find(name)) is None:
        raise request.foreign_curve(repr(name[:32]))
    if kind != curve.family.key_type:
        raise InvalidKeyError(f'a JWK with "kty": "{kind}" cannot hold a key on {curve.name}')
    return curve


def _member(jwk: dict[str, Any], name: str) -> bytes:
    if isinstance(jwk.get(name), str) and (value := spelling.from_base64(jwk[name])):
        return value
    raise InvalidKeyError(f'the JWK lacks a valid base64url string "{name}"')
