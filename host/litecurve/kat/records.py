"""The layout of NIST's CAVP files: records of `name = value` lines, under `[section]` lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from litecurve.curves.elements import Point


@dataclass
class Record:
    """`line` is where it starts, and `section` the last one-word section before it: the curve, perhaps with a hash."""

    line: int
    section: str | None
    fields: dict[str, str] = field(default_factory=dict)

    def number(self, name: str) -> int:
        return int(self._hex(name, r"[0-9a-fA-F]+"), 16)

    def octets(self, name: str) -> bytes:
        return bytes.fromhex(self._hex(name, r"(?:[0-9a-fA-F]{2})+"))

    def point(self, x: str, y: str) -> Point:
        return Point(self.number(x), self.number(y))

    def _hex(self, name: str, pattern: str) -> str:
        if not re.fullmatch(pattern, self.fields[name]):
            raise ValueError(f"{name} of the vector at line {self.line} is not hex")
        return self.fields[name]


def records(text: str) -> Iterator[Record]:
    """A record ends at a blank line or a section, or where one of its names comes again."""
    section, record = None, None
    for number, line in enumerate([*re.split(r"\r{0,2}\n|\r", text), ""], 1):
        line = line.strip()
        if line.startswith("#"):
            continue
        name, equals, value = (part.strip() for part in line.partition("="))
        is_field = bool(equals) and name.isidentifier()
        if record and (not is_field or name in record.fields):
            yield record
            record = None
        if is_field:
            record = record or Record(number, section)
            record.fields[name] = value
        elif line.startswith("[") and line.endswith("]"):
            words = re.sub(r"\s*,\s*", ",", line[1:-1]).split()
            section = words[0] if len(words) == 1 else section
        elif line:
            raise ValueError(f"line {number} is not `name = value`, a [section] or a comment")
