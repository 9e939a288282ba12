"""Rewrites traced blocks so that they are ready to schedule."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from ..isa import Op
from ..microcode.graph import Block, Location, Node
from .fusion import fuse_terms

_MULTIPLY_ADD = (Op.BMUL, Op.BMAC, Op.BMAC2)  # by the number of addends
_MOVE_CURSOR = (Op.FETCH, Op.SEEK, Op.RESUME, Op.STRIDE)


def prepare(all_blocks: list[Block], ops: Collection[Op]) -> None:
    _drop_dead_code(all_blocks)
    uses = Counter(node for block in all_blocks for node in _read_in(block))
    for block in all_blocks:
        if Op.BFUSED in ops:
            fuse_terms(block, uses)
        elif Op.BMAC in ops:
            _fuse(block, uses)
    _drop_dead_code(all_blocks)
    escaping = {node for block in all_blocks for node in _read_in(block) if node.block is not block}
    for block in all_blocks:
        _order_effects(block)
        _assign_variables(block, escaping)


def _read_in(block: Block) -> list[Node]:
    return [*(source for node in block.nodes for source in node.sources), *block.assigned.values()]


def _drop_dead_code(all_blocks: list[Block]) -> None:
    roots = [node for block in all_blocks for node in block.nodes if node.op and not node.op.writes]
    live = _ancestors(roots + [node for block in all_blocks for node in block.assigned.values()])
    for block in all_blocks:
        block.nodes = [node for node in block.nodes if node in live]


def _ancestors(nodes: Iterable[Node]) -> set[Node]:
    """These nodes, and all that must come before them."""
    found, frontier = set(), list(nodes)
    while frontier:
        node = frontier.pop()
        if node not in found:
            found.add(node)
            frontier += [*node.sources, *node.after]
    return found


def _fuse(block: Block, uses: Counter[Node]) -> None:
    """Hands the terms of each binary sum to the products in it, which add up to two for free."""

    def absorbable(node: Node, op: Op) -> bool:
        return node.op is op and node.block is block and uses[node] == 1

    def terms(node: Node) -> list[Node]:
        return [t for s in node.sources for t in (terms(s) if absorbable(s, Op.BADD) else [s])]

    def inner_sums(node: Node) -> list[Node]:
        return [n for s in node.sources if absorbable(s, Op.BADD) for n in (s, *inner_sums(s))]

    for root in block.nodes[::-1]:
        if root.op is not Op.BADD or root not in block.nodes:
            continue
        products = [term for term in terms(root) if absorbable(term, Op.BMUL)]
        if not products:
            continue
        addends = [term for term in terms(root) if term not in products]
        replaced = {*products, *inner_sums(root)}
        steps = []
        for product in sorted(products, key=block.nodes.index):
            taken, addends = addends[:2], addends[2:]
            steps.append(Node(_MULTIPLY_ADD[len(taken)], block, (*product.sources, *taken)))
            addends.insert(0, steps[-1])
        for addend in addends[1:]:
            steps.append(Node(Op.BADD, block, (steps[-1], addend)))
        last = steps.pop()
        for step in steps:
            step.origin = root.origin and replace(root.origin, is_last=False)
        root.op, root.sources = last.op, last.sources
        position = block.nodes.index(root)
        block.nodes[position:position] = steps
        block.nodes = [node for node in block.nodes if node not in replaced]


def _order_effects(block: Block) -> None:
    """Keeps the program's order between instructions that meet in the digit or in a word of RAM."""

    def uses_digit(node: Node) -> bool:
        assert node.op is not None
        selecting_bits = node.mask if node.op is Op.LOAD else node.op.digit_mask(node.immediate)
        return node.op in _MOVE_CURSOR or selecting_bits != 0

    def conflict(writer: Node, other: Node) -> bool:
        if writer.op is Op.STORE and other.op in (Op.LOAD, Op.STORE):
            return not (writer.immediate ^ other.immediate) & ~(writer.mask | other.mask)
        return writer.op in _MOVE_CURSOR and uses_digit(other)

    touching = [node for node in block.nodes if uses_digit(node) or node.op in (Op.LOAD, Op.STORE)]
    for index, node in enumerate(touching):
        node.after.update(old for old in touching[:index] if conflict(old, node) or conflict(node, old))


def _assign_variables(block: Block, escaping: set[Node]) -> None:
    """Computes a variable's new value straight into its register where the old one is no longer needed."""

    # An old value that another block or another variable wants must outlive the variable's register.
    moved = {node for place, node in block.assigned.items() if node.location is not place}
    for place, old in list(block.incoming.items()):
        if old in escaping or (old in moved and place in block.assigned):
            block.incoming[place] = Node(None, block, location=place)
            old.op, old.sources, old.location = Op.MOVE, (block.incoming[place],), Location()
            block.nodes.insert(0, old)

    placed: set[Node] = set()
    for place, value in block.assigned.items():
        if value.location is place:
            continue
        readers = {node for node in block.nodes if block.incoming.get(place) in node.sources}
        in_place = value.op and value.block is block and value not in escaping | placed
        if not in_place or value in _ancestors(readers - {value}):
            value = Node(Op.MOVE, block, (value,), origin=block.assigned_at[place])
            block.nodes.append(value)
        value.location = place
        value.after |= readers - {value}
        placed.add(value)
