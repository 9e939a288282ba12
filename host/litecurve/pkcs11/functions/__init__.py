"""PKCS#11's functions, under the standard's names. shim/functions.c gives each its arguments.

A function fills its outputs or raises Refusal. If it succeeds, it may return a note for the log.
"""

from collections.abc import Callable

from litecurve.pkcs11.functions import creating, deriving, finding, sessions, signing, slots

FUNCTIONS: dict[str, Callable[..., str | None]] = {
    name: function
    for module in (slots, sessions, finding, creating, signing, deriving)
    for name, function in vars(module).items()
    if name.startswith("C_")
}
