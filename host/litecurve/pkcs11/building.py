"""Compiling the shim for this installation of the package."""

import contextlib
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

from litecurve.errors import UnsupportedError
from litecurve.pkcs11 import messages

SHIM = Path(__file__).with_name("shim")
_LAUNCHER = Path(__file__).with_name("launch.py")
_PACKAGES = ("litecurve", "asn1crypto", "cryptography", "platformdirs", "serial")  # what the helper imports
_PREFIXES = ("/usr", "/usr/local", "/opt/homebrew", sys.prefix)
_FLAGS = ("-O2", "-shared", "-fPIC", "-pthread", "-fvisibility=hidden", "-fstack-protector-strong")


def module_path() -> Path:
    """Builds the module if it is missing, damaged or outdated.

    Users write the path into their settings, so it is outside the cache, and stays the same over upgrades.
    """
    if os.name != "posix":
        raise UnsupportedError("the PKCS#11 module needs Linux or macOS")
    installation = _digest(os.fsencode(sys.prefix), bytes(SHIM))[:12]
    module = platformdirs.user_data_path("litecurve").absolute() / f"pkcs11-{installation}" / "litecurve.so"
    record = module.with_suffix(".digest")
    with contextlib.suppress(OSError):
        if record.read_bytes() == _state(module):
            return module
    module.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=module.parent) as work:
        built = compile_module(Path(work))
        state = _state(built)
        built.replace(module)  # programs that have loaded the old file keep it
    record.write_bytes(state)
    return module


def compile_module(folder: Path, *more_flags: str) -> Path:
    (folder / "installation.h").write_text(_installation_header())
    compiler = [*_compiler(), *include_flags()]
    if _run([*compiler, "-E", "-"], "#include <p11-kit/pkcs11.h>\n").returncode:
        raise UnsupportedError(
            "the module needs p11-kit's header pkcs11.h; install libp11-kit-dev (p11-kit-devel on Fedora, "
            "p11-kit elsewhere), or set CFLAGS to -I and the folder that holds p11-kit/pkcs11.h"
        )
    module = folder / "litecurve.so"
    sources = sorted(map(str, SHIM.glob("*.c")))
    compiled = _run([*compiler, *_FLAGS, *more_flags, f"-I{folder}", *sources, "-o", str(module)])
    if compiled.returncode:
        lines = compiled.stderr.splitlines() or ["it gave no reason"]
        cause = next((line for line in lines if "error" in line), lines[0])
        raise UnsupportedError(
            f"the C compiler failed ({cause}); check CC, CFLAGS and the C library's headers"
        )
    return module


def include_flags() -> list[str]:
    folders = (Path(prefix, "include", "p11-kit-1") for prefix in _PREFIXES)
    return [f"-I{folder}" for folder in folders if folder.is_dir()]


def _compiler() -> list[str]:
    try:
        command, flags = (shlex.split(os.environ.get(name, "")) for name in ("CC", "CFLAGS"))
    except ValueError:
        raise UnsupportedError("CC or CFLAGS has a quote that is not closed; correct it") from None
    command = command or ["cc"]
    if not shutil.which(command[0]):
        raise UnsupportedError(
            f"the module needs a C compiler, and there is no `{command[0]}`; install gcc, or name another in CC"
        )
    return command + flags


def _run(command: list[str], source: str = "") -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, input=source, capture_output=True, text=True, errors="replace")


def _installation_header() -> str:
    found = filter(None, map(importlib.util.find_spec, _PACKAGES))
    folders = dict.fromkeys(str(Path(spec.origin).absolute().parents[1]) for spec in found if spec.origin)
    command = ", ".join(map(_c_string, (sys.executable, "-I", str(_LAUNCHER), *folders)))
    return f"#define HELPER_COMMAND {command}\n#define MESSAGE_VERSION {messages.VERSION}\n"


def _c_string(path: str) -> str:
    """Every byte is escaped, so that none can end the string."""
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + '"'


def _state(module: Path) -> bytes:
    """Changes with the module's file, and with all that it is made from."""
    sources = (path.read_bytes() for path in sorted(SHIM.glob("*.[ch]")))
    return _digest(module.read_bytes(), _installation_header().encode(), *sources).encode()


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
