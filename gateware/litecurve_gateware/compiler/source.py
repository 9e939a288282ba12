"""Reads the Python behind an instruction: its formula, its line, and the variable that it works on."""

import ast
import functools
import itertools
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..microcode.origin import Origin

_LONGEST_EXPRESSION = 56
Emitting = ast.expr | ast.AugAssign | ast.With
Ends = dict[tuple[int | None, int | None], list[Emitting]]


@dataclass(frozen=True)
class Source:
    """If `is_whole`, the instruction's result is the variable's value. Otherwise it is a step on the way."""

    file: str
    line: int
    formula: str
    variable: str = ""
    expression: str = ""
    is_whole: bool = False

    def __str__(self) -> str:
        """As in `genus2.py:55 divide: t = z1 * modulo.u0`, or `divide: k1 * z0, for s1` for a step."""
        text = self.expression
        if len(text) > _LONGEST_EXPRESSION:
            text = f"{text[: _LONGEST_EXPRESSION - 3]}..."
        if self.variable:
            text = f"{self.variable} = {text}" if self.is_whole else f"{text}, for {self.variable}"
        return f"{self.file}:{self.line} {self.formula}: {text}".removesuffix(": ")


def source_of(origin: Origin) -> Source:
    code = origin.code
    first, last, start, end = next(itertools.islice(code.co_positions(), origin.offset // 2, None))
    formula = ".".join(part for part in code.co_qualname.split(".") if not part.startswith("<"))
    place = Path(code.co_filename).name, first or code.co_firstlineno, formula
    parents, by_end = _parsed(code.co_filename)
    # A call that spans lines is placed at its method's name, so only its end is sure.
    ending = by_end.get((last, end), [])
    exact = (node for node in ending if (node.lineno, node.col_offset) == (first, start))
    around = (node for node in ending if isinstance(node, ast.Call) and node.lineno <= place[1])
    if (expression := next(exact, next(around, None))) is None:
        return Source(*place)
    node: ast.AST = expression
    while isinstance(node, ast.expr | ast.keyword | ast.AugAssign):
        for variable, value in _named_parts(node if isinstance(node, ast.stmt) else parents[node], origin):
            if value is node:
                is_whole = origin.is_last and node is expression and "," not in variable
                return Source(*place, variable, _spelled(expression), is_whole)
        node = parents[node]
    return Source(*place, expression=_spelled(expression))


def _spelled(node: Emitting) -> str:
    if isinstance(node, ast.With):
        node = node.items[0].context_expr
    elif isinstance(node, ast.AugAssign):
        node = ast.BinOp(node.target, node.op, node.value)
    return ast.unparse(node).replace(" ** ", "**")


def _named_parts(node: ast.AST, origin: Origin) -> Iterator[tuple[str, ast.AST]]:
    """The children to which this node gives a name."""
    match node:
        case ast.Tuple(values):
            match _parsed(origin.code.co_filename)[0][node]:
                case ast.Assign([ast.Tuple(targets)]) if len(targets) == len(values):
                    yield from zip(map(_name, targets), values, strict=True)
        case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
            yield _name(target), value
        case ast.AugAssign(target, _, value):
            yield from ((_name(target), node), (_name(target), value))
        case ast.keyword(str(name), value):
            yield name, value
        case ast.Call(ast.Attribute(variable, "set"), [value]):
            yield _name(variable), value
        case ast.Call(ast.Name(name), values) if not any(isinstance(value, ast.Starred) for value in values):
            yield from zip(getattr(origin.names.get(name), "_fields", ()), values, strict=False)


def _name(target: ast.expr) -> str:
    return ", ".join(map(ast.unparse, target.elts)) if isinstance(target, ast.Tuple) else ast.unparse(target)


@functools.cache
def _parsed(file: str) -> tuple[dict[ast.AST, ast.AST], Ends]:
    """Each node's parent, and the expressions by where they end. Both are empty if there is no such file."""
    parents: dict[ast.AST, ast.AST] = {}
    by_end: Ends = {}
    for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        parents |= dict.fromkeys(ast.iter_child_nodes(node), node)
        if isinstance(node, Emitting):
            by_end.setdefault((node.end_lineno, node.end_col_offset), []).append(node)
    return parents, by_end
