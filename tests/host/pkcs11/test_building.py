"""`litecurve pkcs11`."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from litecurve.cli import main
from litecurve.pkcs11 import building
from tests.checkout import ROOT
from tests.host.cli.support import done, refusal
from tests.host.pkcs11.support import run, started


def pkcs11():
    return CliRunner().invoke(main, ["pkcs11"])


@pytest.mark.long
def test_it_builds_only_when_needed_and_keeps_its_path(monkeypatch, tmp_path):
    monkeypatch.setattr(building, "SHIM", shutil.copytree(building.SHIM, tmp_path / "shim"))
    printed = done(pkcs11())
    module = Path(printed.removesuffix("\n"))

    def is_built_again():
        before = module.stat().st_ino
        assert done(pkcs11()) == printed
        return module.stat().st_ino != before

    assert not is_built_again()
    module.write_bytes(module.read_bytes()[:-1])
    assert is_built_again()
    with open(building.SHIM / "helper.h", "a") as source:
        source.write("// an upgrade\n")
    assert is_built_again()
    assert sorted(path.name for path in module.parent.iterdir()) == ["litecurve.digest", "litecurve.so"]


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("CC", "no-such-compiler", "install gcc"),
        ("CFLAGS", "-nostdinc", "install libp11-kit-dev"),
        ("CFLAGS", "'", "quote"),
    ],
)
def test_what_is_missing_gets_its_cure(monkeypatch, name, value, cure):
    monkeypatch.setattr(building, "_PREFIXES", ())
    monkeypatch.setenv(name, value)
    assert cure in refusal(pkcs11())


@pytest.mark.long
def test_odd_paths_survive_and_the_callers_python_settings_are_ignored(tmp_path):
    odd = tmp_path / "a \"b\" 'c' \\n ??/ $é\n"
    shutil.copytree(ROOT / "host" / "litecurve", odd / "litecurve")
    slots = odd / "litecurve" / "pkcs11" / "functions" / "slots.py"
    slots.write_text(slots.read_text().replace("key store", "odd copy"))
    variables = os.environ | {"PYTHONPATH": str(odd), "XDG_DATA_HOME": str(odd)}
    module = run(sys.executable, "-m", "litecurve", "pkcs11", env=variables).stdout.removesuffix("\n")

    for name in ("litecurve", "socket", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    variables = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONHOME": str(tmp_path)}
    with started("pkcs11-tool", "--module", module, "--show-info", env=variables) as tool:
        assert "LiteCurve odd copy" in tool.stdout.read()
