"""The form of a fused instruction, `d = (A * B^(2^i) + C^(2^j))^(2^k)`.

Each of the terms A, B and C has two source registers: A has sources 0 and 3, B has 1 and 4, and C has 2 and 5.
The form says how a term joins its two, and how often it is squared.
"""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

TERMS = 3
FACTOR_SQUARINGS = (0, 1, 2)  # i
ADDEND_SQUARINGS = (0, 1, 6, 13)  # j. The long ones are for inversions.
RESULT_SQUARINGS = (0, 1)  # k
MOST_SQUARINGS = max(ADDEND_SQUARINGS) + max(RESULT_SQUARINGS)

# Where the parts lie among the form's bits. Squarings are stored as positions in the lists above.
JOIN_BITS = tuple(slice(2 * term, 2 * term + 2) for term in range(TERMS))
FACTOR_BITS, ADDEND_BITS, RESULT_BITS, MASK_BITS = slice(6, 8), slice(8, 10), slice(10, 11), slice(11, 16)
CLOSING_BITS = slice(16, 17)
FORM_BITS = CLOSING_BITS.stop


class Join(enum.IntEnum):
    NONE = 0  # the term is zero
    FIRST = 1
    SUM = 2
    PICK = 3  # the second if `digit & mask` has odd parity, else the first


class Term(NamedTuple):
    join: Join = Join.NONE
    squarings: int = 0

    @property
    def borrowed_ports(self) -> int:
        """As an addend."""
        return (self.join is Join.SUM) + bool(self.join and self.squarings)


@dataclass(frozen=True)
class Form:
    """A and B have two read ports each. C has one, which is read late: too late for any squaring.

    So C borrows A's second port for the second half of a sum, or for what it squares. To square a sum, it borrows
    B's too.
    """

    a: Term
    b: Term
    c: Term
    squarings: int = 0
    mask: int = 0
    closes_round: bool = False  # it changes no result; see compiler/pacing.py

    def __post_init__(self) -> None:
        if self.a.squarings:
            raise ValueError("a fused instruction cannot square A")
        if Join.SUM in (self.a.join, self.b.join)[: self.c.borrowed_ports]:
            raise ValueError("this addend needs a read port that a sum in a factor has taken")

    @property
    def terms(self) -> tuple[Term, Term, Term]:
        return self.a, self.b, self.c

    @property
    def early_sources(self) -> set[int]:
        """Those that are read as the instruction begins."""
        early = {
            term + half * TERMS for term, shape in enumerate(self.terms) for half in range(min(shape.join, 2))
        }
        if self.c.squarings:
            return early
        return early - ({2} if self.c.join is Join.SUM else {2, 2 + TERMS})

    def encode(self) -> int:
        parts = [
            *((term.join, bits) for term, bits in zip(self.terms, JOIN_BITS, strict=True)),
            (FACTOR_SQUARINGS.index(self.b.squarings), FACTOR_BITS),
            (ADDEND_SQUARINGS.index(self.c.squarings), ADDEND_BITS),
            (RESULT_SQUARINGS.index(self.squarings), RESULT_BITS),
            (self.mask, MASK_BITS),
            (self.closes_round, CLOSING_BITS),
        ]
        return sum(value << bits.start for value, bits in parts)

    @classmethod
    def decode(cls, word: int) -> "Form":
        def part(bits: slice) -> int:
            return int(word % 2**bits.stop >> bits.start)

        a, b, c = (Join(part(bits)) for bits in JOIN_BITS)
        return cls(
            Term(a),
            Term(b, FACTOR_SQUARINGS[part(FACTOR_BITS)]),
            Term(c, ADDEND_SQUARINGS[part(ADDEND_BITS)]),
            RESULT_SQUARINGS[part(RESULT_BITS)],
            part(MASK_BITS),
            bool(part(CLOSING_BITS)),
        )

    def spelled(self, registers: Sequence[str]) -> str:
        """As in `(r1 * (r2 + r3)^2 + (r4 | r5))^2, digit & 3`, where `|` is a pick."""

        def power(text: str, squarings: int) -> str:
            return f"{text}^{1 << squarings}" if squarings else text

        def spell(term: Term, first: str, second: str) -> str:
            joined = {
                Join.FIRST: first,
                Join.SUM: f"({first} + {second})",
                Join.PICK: f"({first} | {second})",
            }
            return power(joined[term.join], term.squarings) if term.join else ""

        a, b, c = map(spell, self.terms, registers[:TERMS], registers[TERMS:])
        total = " + ".join(filter(None, [a and b and f"{a} * {b}", c])) or "0"
        total = power(f"({total})", self.squarings) if self.squarings else total
        notes = [f"digit & {self.mask}"] * bool(self.mask) + ["closes the round"] * self.closes_round
        return ", ".join([total, *notes])
