"""The deepest that the stack can get, from the call graph that GCC writes with -fcallgraph-info=su.

GCC does not say where a call through a pointer leads. The firmware makes such calls only through a struct's member,
as in `encoding->load(...)`, and fills those structs by name, as in `.load = load_u` or
`call->algorithm = ecdh`. So the sources tell.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from ..common.tools import BuildError

_INDIRECT = "__indirect_call"
# In assembly: libgcc's, for a CPU that has no multiplier, and one of start.S.
_FRAMELESS = ("__mulsi3", "__udivsi3", "__umodsi3", "__divsi3", "board_wipe_stack")


def worst_case(graph: str, entry: str, callbacks: Mapping[str, str]) -> int:
    """In bytes, from `entry`. `callbacks` has the function in each member or argument that is set at run time."""
    frames = dict.fromkeys(_FRAMELESS, 0)
    for name, size in re.findall(r'node: \{ title: "([^"]+)" label: "[^"]*\\n(\d+) bytes \(static\)', graph):
        frames[name] = int(size)
    members = _stored_functions(graph)
    for member, function in callbacks.items():
        members[member].add(function)
    callees: defaultdict[str, set[str]] = defaultdict(set)
    edges = re.findall(r'edge: \{ sourcename: "([^"]+)" targetname: "([^"]+)"(?: label: "([^"]+)")?', graph)
    for caller, callee, place in edges:
        callees[caller] |= _reached_from(place, members) if callee == _INDIRECT else {callee}

    depths: dict[str, int] = {}

    def depth(name: str, callers: tuple[str, ...]) -> int:
        if name in callers:
            raise BuildError(
                f"{name} can call itself, so the firmware's stack has no bound; remove the recursion"
            )
        if name not in frames:
            raise BuildError(f"{name} has no stack frame of a known, fixed size; give it one, in C")
        if name not in depths:
            depths[name] = frames[name] + max((depth(c, (*callers, name)) for c in callees[name]), default=0)
        return depths[name]

    return depth(entry, ())


def _stored_functions(graph: str) -> defaultdict[str, set[str]]:
    """By member. A member whose functions the profile leaves out is still known, and reaches nothing."""
    functions = set(re.findall(r'node: \{ title: "([^"]+)"', graph))
    members: defaultdict[str, set[str]] = defaultdict(set)
    for source in re.findall(r'graph: \{ title: "([^"]+)"', graph):
        for member, value in re.findall(r"(?:\.|->)(\w+) =\s+&?(\w+)", Path(source).read_text()):
            members[member] |= {value, f"{source}:{value}"} & functions  # the second, if it is static
    return members


def _reached_from(place: str, members: Mapping[str, set[str]]) -> set[str]:
    source, line, _ = place.rsplit(":", 2)
    text = Path(source).read_text().splitlines()[int(line) - 1]
    called = re.findall(r"(?:->|\.)(\w+)\(", text) or members.keys() & re.findall(r"(\w+)\(", text)
    if not called or not members.keys() >= set(called):
        raise BuildError(
            f"the stack check cannot tell what {place} calls; "
            "call a struct's member, and set it as `.member = function`"
        )
    return {function for member in called for function in members[member]}
