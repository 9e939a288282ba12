"""Names every signal after its module and its role, as in `core_multiplier_column_3`.

Left alone, Migen guesses names from Python's bytecode and call stack. They then change with Python's version and
with any refactoring, and so does the routed result. Here a signal's role is the first of these that it has:

1. its place in a memory's port, a record or a CSR;
2. in our own modules the `name=` that it was given, and in LiteX's the attribute that holds it;
3. the signal that it feeds, followed by `_in`.

Signals with one name are numbered in the order in which they were made.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from litex.soc.integration.soc import SoC
from litex.soc.interconnect.csr import _CSRBase
from migen import Case, If, Instance, Memory, Module, Record, Signal
from migen.fhdl.tools import flat_iteration, list_inputs, list_signals, list_special_ios, list_targets

from .lowering import Fragment, lower

_PORT_SIGNALS = ("adr", "dat_r", "dat_w", "we", "re")


def name_signals(top: Module, prefix: str = "", ports: Iterable[Signal] = ()) -> None:
    """Finalises `top`, which can then be turned into Verilog. `ports`, and what has a `name_override`, keep theirs."""
    top.finalize()
    fragment = top._fragment
    for port in ports:
        port.name_override = port.name_override or given_name(port)

    modules = list(_modules(top, prefix))
    names = _name_specials(modules, prefix)
    for path, module in modules:
        for signal, role in _held_by(module):
            names.setdefault(signal, _joined(path, role))
    drivers: dict[Signal, str] = {}
    for path, module in modules:
        driven = list_targets(module._fragment) | list_special_ios(module._fragment, False, True, True)
        for signal in driven - drivers.keys():
            drivers[signal] = path
            if _is_ours(module):
                names.setdefault(signal, _joined(path, given_name(signal)))

    lower(fragment)
    signals = sorted(list_signals(fragment) | list_special_ios(fragment, True, True, True), key=_age)
    names = {signal: name for signal in signals if (name := signal.name_override or names.get(signal))}
    names |= _after_their_readers(fragment, signals, names)
    final = (names.get(signal) or _joined(drivers.get(signal, prefix), "unread") for signal in signals)
    for signal, name in zip(signals, _numbered(final), strict=True):
        signal.name_override = signal.name_override or name


def given_name(signal: Signal) -> str:
    """What was passed as `name=`. Migen keeps it only as the end of a trace."""
    return str(signal.backtrace[-1][0]) if signal.backtrace else "signal"


def give_name(signal: Signal, name: str) -> None:
    """As if it had been passed as `name=`, for a signal that a base class of LiteX's made."""
    signal.backtrace = [(name, 0)]


def _modules(module: Module, path: str) -> Iterator[tuple[str, Module]]:
    """With their paths, each after those that it holds. An unnamed one goes by its `label`, or its class."""
    children = list({id(child): (name, child) for name, child in module._submodules}.values())
    labels = [name or getattr(child, "label", type(child).__name__) for name, child in children]
    for label, (_, child) in zip(_numbered(map(_identifier, labels)), children, strict=True):
        yield from _modules(child, _joined(path, label))
    yield path, module


def _is_ours(module: Module) -> bool:
    """Whether we made its signals. Most of a SoC's own come from LiteX."""
    package = type(module).__module__.split(".")[0]
    return type(module) is Module or (package not in ("litex", "migen") and not isinstance(module, SoC))


def _name_specials(modules: list[tuple[str, Module]], prefix: str) -> dict[Signal, str]:
    """Names LiteX's memories, and the instances that would share their module's name. Returns the memories' ports."""
    owners: dict[Any, tuple[str, Module]] = {}
    for path, module in modules:
        for special in sorted(module._fragment.specials, key=_age):
            owners.setdefault(special, (path, module))
    kinds = Counter(special.of for special in owners if isinstance(special, Instance))

    names: dict[Signal, str] = {}
    for special, (path, module) in owners.items():
        if isinstance(special, Instance) and special.name_override == special.of and kinds[special.of] > 1:
            special.name_override = _joined(path, special.of.lower())
        elif isinstance(special, Memory):
            if not _is_ours(module):
                special.name_override = _joined(path, "memory")
            for port in special.ports:
                start = _joined(prefix, special.name_override, "reader" if port.we is None else "writer")
                names |= {getattr(port, role): f"{start}_{role}" for role in _PORT_SIGNALS}
    return names


def _held_by(module: Module) -> Iterator[tuple[Signal, str]]:
    is_ours = _is_ours(module)

    def inside(value: object, role: str, is_plain: bool) -> Iterator[tuple[Signal, str]]:
        if isinstance(value, Signal):
            yield value, given_name(value) if is_ours and is_plain else role
        elif isinstance(value, Record | _CSRBase):
            for field, part in vars(value).items():
                if isinstance(part, Signal | Record):
                    yield from inside(part, _joined(role, field.strip("_")), is_plain=False)
        elif isinstance(value, list | tuple) or (isinstance(value, dict) and is_ours):
            for part in value.values() if isinstance(value, dict) else value:
                if isinstance(part, Signal):
                    yield from inside(part, role, is_plain)

    for attribute, value in vars(module).items():
        yield from inside(value, attribute.strip("_"), is_plain=True)


def _after_their_readers(
    fragment: Fragment, signals: list[Signal], names: dict[Signal, str]
) -> dict[Signal, str]:
    """Names for the signals that have none, from the nearest named one that each feeds."""
    sources: dict[Signal, set[Signal]] = defaultdict(set)
    for target, inputs in _flows([fragment.comb, *fragment.sync.values()], set()):
        sources[target] |= inputs
    found: dict[Signal, str] = {}
    waiting = [(sources[signal], names[signal]) for signal in signals if signal in names]
    for special in sorted(fragment.specials, key=_age):
        for item in special.items if isinstance(special, Instance) else ():
            if not isinstance(item, Instance.Parameter):
                waiting.append((list_signals(item.expr), f"{special.name_override}_{item.name}".lower()))
    for inputs, name in waiting:  # it grows, breadth first
        for signal in sorted(inputs, key=_age):
            if signal not in names and signal not in found:
                found[signal] = f"{name}_in"
                waiting.append((sources[signal], name))
    return found


def _flows(statements: Any, conditions: set[Signal]) -> Iterator[tuple[Signal, set[Signal]]]:
    """Each assignment's targets, with the signals that it reads and that decide whether it is made."""
    for statement in flat_iteration(statements):
        if isinstance(statement, If):
            yield from _flows([statement.t, statement.f], conditions | list_signals(statement.cond))
        elif isinstance(statement, Case):
            yield from _flows(list(statement.cases.values()), conditions | list_signals(statement.test))
        else:
            for target in list_targets(statement):
                yield target, conditions | list_inputs(statement)


def _numbered(names: Iterable[str]) -> list[str]:
    names = list(names)
    totals, seen = Counter(names), Counter[str]()
    result = []
    for name in names:
        result.append(f"{name}_{seen[name]}" if totals[name] > 1 else name)
        seen[name] += 1
    return result


def _identifier(label: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", label.lower()).strip("_")


def _joined(*parts: str) -> str:
    """A word that would come twice in a row comes once."""
    return "_".join(word for word, _ in groupby("_".join(parts).split("_")) if word)


def _age(item: Any) -> int:
    return int(item.duid)
