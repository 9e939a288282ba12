"""`./make.py lint`: every check runs, so that one run shows all that is wrong."""

import subprocess
from pathlib import Path

from tools.environment import Environment
from tools.steps import say

_C_FOLDERS = ("firmware", "host", "boards", "lab", "examples", "tests")
_C_SUFFIXES = (".c", ".h", ".cpp")


def c_sources(root: Path) -> list[str]:
    paths = (path for folder in _C_FOLDERS for path in (root / folder).rglob("*"))
    return sorted(str(path.relative_to(root)) for path in paths if path.suffix in _C_SUFFIXES)


def lint(environment: Environment) -> int:
    module = [str(environment.python), "-m"]
    checks = {
        "ruff check": [*module, "ruff", "check"],
        "ruff format": [*module, "ruff", "format", "--check"],
        "mypy": [*module, "mypy"],
        "import-linter": [str(environment.bin / "lint-imports"), "--no-cache"],
        "clang-format": ["clang-format", "--dry-run", "-Werror", *c_sources(environment.root)],
        "gcc and cppcheck": [*module, "litecurve_boards", "check-c"],
    }
    failed = []
    for name, command in checks.items():
        say(f"== {name}")
        run = subprocess.run(
            command, cwd=environment.root, env=environment.variables(), stdin=subprocess.DEVNULL
        )
        if run.returncode:
            failed.append(name)
    say(f"error: lint failed in {', '.join(failed)}" if failed else "Lint passed")
    return 1 if failed else 0
