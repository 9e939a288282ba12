"""`load_curve`: from whatever names or describes a curve to a vetted Curve."""

import contextlib
import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from litecurve import textfile
from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.curveentry import parse_entry, read_as_hex
from litecurve.curves.vetting import vet
from litecurve.errors import InvalidCurveError

_UNNAMED = "custom"
_FILE_SUFFIXES = (".json", ".pem", ".der")


def load_curve(source: Curve | str | os.PathLike[str] | Mapping[str, Any]) -> Curve:
    """A vetted curve, from a name, a file's path, a dict, or a Curve.

    A file is JSON of the dict's shape, or OpenSSL's EC parameters.
    Parameters that equal a named curve's give that curve. Raises InvalidCurveError, naming the cause.
    """
    if isinstance(source, Curve):
        is_named = isinstance(source.name, str) and source.name.strip()
        return _vetted(source if is_named else dataclasses.replace(source, name=_UNNAMED))
    if isinstance(source, Mapping):
        return _from_document(source, _UNNAMED, "the curve")
    if isinstance(source, str) and (registry.find(source) or not _is_path(source)):
        return registry.named(source)
    if isinstance(source, str | os.PathLike):
        return _from_file(os.fspath(source))
    raise InvalidCurveError(
        f"a curve is a name, a file's path, a dict or a Curve, not {type(source).__name__}"
    )


def _is_path(text: str) -> bool:
    return text.lower().endswith(_FILE_SUFFIXES) or "/" in text or os.sep in text or os.path.isfile(text)


def _from_file(path: str) -> Curve:
    subject, name = f"the curve file {path!r}", Path(path).stem.strip()
    name = name if name and name.isprintable() else _UNNAMED
    try:
        data = textfile.read_file(path)
    except (OSError, ValueError) as error:
        raise InvalidCurveError(f"cannot read {subject}: {textfile.reason(error)}") from None
    text = textfile.decode_text(data).strip()
    if not text.startswith(("{", "[")) and '"field"' not in text:
        from litecurve.curves import domain  # asn1crypto is slow to import

        try:
            return _vetted(domain.read_file(data, text, name))
        except InvalidCurveError as error:
            raise InvalidCurveError(f"{subject}: {error}") from None
    try:
        document = textfile.parse_json(text)
    except ValueError as error:
        raise InvalidCurveError(f"{subject} is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise InvalidCurveError(f"{subject} must hold one JSON object")
    return _from_document(document, name, subject)


def _from_document(document: Mapping[str, Any], default_name: str, subject: str) -> Curve:
    if "field" not in document:
        if isinstance(document.get("curve"), Mapping):  # a file of test vectors
            document = document["curve"]
        elif "curves" in document:
            raise InvalidCurveError('this is a list of curves; give one entry of its "curves"')
    curve, rival = parse_entry(document, default_name), None
    with contextlib.suppress(InvalidCurveError):
        if (in_hex := parse_entry(read_as_hex(document), default_name)) != curve:
            rival = vet(in_hex)
    try:
        curve = _vetted(curve)
    except InvalidCurveError as error:
        hint = " (strings without 0x are read as decimal; put 0x before hex)" if rival else ""
        raise InvalidCurveError(f"{error}{hint}") from None
    if rival:
        raise InvalidCurveError(
            f"{subject} has strings of digits that give one curve in decimal and another in hex; "
            "put 0x before hex, and write decimal numbers without quotes"
        )
    return curve


def _vetted(curve: Curve) -> Curve:
    namesake = registry.find(curve.name)
    if namesake == curve:  # the tests vet the named curves, so that users need not wait for it
        return namesake
    vetted = vet(curve)
    known = registry.identify(vetted)
    if known is vetted and namesake:  # messages and key files must not pass it off as the named curve
        return dataclasses.replace(vetted, name=f"{curve.name} (modified)")
    return known
