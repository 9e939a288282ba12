"""Covers a block's sums, squares, picks and products with fused instructions.

Each of those operations first becomes an instruction that takes in as much of its operands' work as its form
allows. Most of them are then read by nothing, and go with the dead code.
"""

import functools
from collections import Counter
from typing import NamedTuple

from .. import form
from ..form import Form, Join
from ..isa import Op
from ..microcode.graph import Block, Node

_COVERED = (Op.BADD, Op.BMUL, Op.BSQR, Op.PICK)
_ALONE = {j + k: (j, k) for j in form.ADDEND_SQUARINGS for k in form.RESULT_SQUARINGS}  # with no product


class _Term(NamedTuple):
    join: Join = Join.NONE
    sources: tuple[Node, ...] = ()
    squarings: int = 0
    mask: int = 0


def fuse_terms(block: Block, uses: Counter[Node]) -> None:
    matcher = _Matcher(block, uses)
    covers = [(node, matcher.cover(node)) for node in block.nodes if node.op in _COVERED]
    for node, (terms, squarings) in covers:
        # An unused source repeats another, so that it keeps no further value alive.
        spare = next(source for term in terms for source in term.sources)
        firsts, seconds = zip(*((*term.sources, spare, spare)[:2] for term in terms), strict=True)
        a, b, c = (form.Term(term.join, term.squarings) for term in terms)
        shape = Form(a, b, c, squarings, max(term.mask for term in terms))
        node.op, node.sources, node.immediate = Op.BFUSED, firsts + seconds, shape.encode()


@functools.cache
def _instructions_for(squarings: int) -> int:
    return min((1 + _instructions_for(squarings - n) for n in _ALONE if 0 < n <= squarings), default=0)


class _Matcher:
    def __init__(self, block: Block, uses: Counter[Node]) -> None:
        self._uses = uses
        self._fetches: dict[Node, int] = {}  # for each node of the block, how many came before it
        self._places = {node: place for place, node in enumerate(block.nodes)}
        count = 0
        for node in block.nodes:
            count += node.op is Op.FETCH
            self._fetches[node] = count

    def cover(self, root: Node) -> tuple[tuple[_Term, _Term, _Term], int]:
        """The terms A, B and C of the instruction that gives `root`, and the squarings of its result."""
        self._root, self._mask = root, 0
        squarings = int(self._squares_a_product(root))
        top = root.sources[0] if squarings else root
        product = self._product_in(top)
        if product is None:
            term = self._term(root, tuple(_ALONE))
            inner, outer = _ALONE[term.squarings]
            return (_Term(), _Term(), term._replace(squarings=inner)), outer

        a, b = sorted(product.sources, key=lambda factor: (self._is(factor, Op.BSQR), self._is_sum(factor)))
        if product is top and self._is_sum(b) and a in b.sources:
            # A term cannot be a sum of picks, but a (a + e) is also a e + a^2.
            first, other = self._term(a), self._term(b.sources[b.sources[0] is a])
            if first.join is not Join.SUM:
                return (first, other, first._replace(squarings=1)), squarings
        factors = self._term(a), self._term(b, form.FACTOR_SQUARINGS)
        if product is top:
            return (*factors, _Term()), squarings
        addend = top.sources[top.sources[0] is product]
        ports = [*(factor.join for factor in factors), Join.SUM].index(Join.SUM)
        return (*factors, self._term(addend, form.ADDEND_SQUARINGS if ports else (0,), ports)), squarings

    def _term(self, node: Node, squarings: tuple[int, ...] = (0,), ports: int = 2) -> _Term:
        """An addend may borrow so many `ports`."""
        roots = [node]
        while self._is(roots[-1], Op.BSQR) and not self._squares_a_product(roots[-1]):
            roots.append(roots[-1].sources[0])
        least = node is self._root and len(roots) > 1  # or the instruction would be its own operand
        taken = min(
            (count for count in squarings if least <= count < len(roots)),
            key=lambda count: (_instructions_for(len(roots) - 1 - count), -count),
        )
        node = roots[taken]
        if self._is_sum(node) and ports > bool(taken):
            # An addend's first half is read late, so that should be the newer one.
            newer_first = sorted(node.sources, key=lambda half: -self._places.get(half, -1))
            return _Term(Join.SUM, tuple(newer_first), taken)
        if self._is(node, Op.PICK) and self._can_pick(node):
            self._mask = node.immediate
            return _Term(Join.PICK, node.sources, taken, node.immediate)
        return _Term(Join.FIRST, (node,), taken)

    def _can_pick(self, pick: Node) -> bool:
        """An instruction has one mask, and sees the digit of its own place in the block."""
        return self._mask in (0, pick.immediate) and self._fetches[pick] == self._fetches[self._root]

    def _product_in(self, node: Node) -> Node | None:
        """The node if it is a product, or the latest product that only this sum reads."""
        if self._is(node, Op.BMUL):
            return node
        terms = node.sources if self._is(node, Op.BADD) else ()
        return next((term for term in terms[::-1] if self._is(term, Op.BMUL) and self._uses[term] == 1), None)

    def _is_sum(self, node: Node) -> bool:
        return self._is(node, Op.BADD) and not self._product_in(node)

    def _squares_a_product(self, node: Node) -> bool:
        if not self._is(node, Op.BSQR):
            return False
        return self._uses[node.sources[0]] == 1 and bool(self._product_in(node.sources[0]))

    def _is(self, node: Node, op: Op) -> bool:
        return node.op is op and node in self._fetches
