"""Runs the host's tests on the lowest versions that pyproject.toml allows: `.venv/bin/python -m tools.lowest`.

Those versions go into a temporary folder that comes first on Python's path. All else is the running environment's,
so the simulators in the cache are used again. Any arguments go to pytest.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from tools.commands import PYTEST, ROOT
from tools.steps import say

# These take long, and ask nothing of the libraries that the other files do not.
_LEFT_OUT = ("curves", "cli/test_bench.py", "cli/test_examples.py", "cli/test_kat.py", "link/test_link.py")
_NEEDS_NEWER = "cli/test_recipes.py"  # for HPKE
_TESTS = ("tests/host", *(f"--ignore=tests/host/{name}" for name in (*_LEFT_OUT, _NEEDS_NEWER)))


def lowest_versions(pyproject: Path) -> dict[str, Version]:
    """A dependency with no `>=` is an error, as nobody could test what it allows."""
    lowest = {}
    for requirement in map(Requirement, tomllib.loads(pyproject.read_text())["project"]["dependencies"]):
        bounds = [Version(bound.version) for bound in requirement.specifier if bound.operator == ">="]
        if not bounds:
            sys.exit(f"error: {requirement.name} has no lowest version; give it a `>=` in pyproject.toml")
        lowest[requirement.name] = max(bounds)
    return lowest


def main(arguments: list[str]) -> int:
    pins = [f"{name}=={version}" for name, version in lowest_versions(ROOT / "pyproject.toml").items()]
    say(f"Testing the host with {' '.join(pins)}")
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if status := subprocess.run([*pip, "--no-warn-conflicts", "--target", folder, *pins]).returncode:
            return status
        path = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
        command = [sys.executable, "-m", *PYTEST, *_TESTS, *arguments]
        return subprocess.run(command, cwd=ROOT, env={**os.environ, "PYTHONPATH": path}).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
