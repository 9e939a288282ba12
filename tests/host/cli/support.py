"""Running the command, in this process or as its own, and OpenSSL beside it."""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from litecurve.curves import registry
from tests.checkout import ROOT

LITECURVE = (sys.executable, "-m", "litecurve")
PATIENCE = 600  # seconds; only ends a hang, and covers the simulator's first build


def clean_environment(**extra):
    """Without the developer's own device, which no test may reach."""
    return {name: value for name, value in os.environ.items() if name != "LITECURVE_DEVICE"} | extra


def run_process(*arguments, **options):
    """In a session of its own, so that it has no terminal to prompt on."""
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(
        [*map(str, arguments)], env=clean_environment(), start_new_session=True, timeout=PATIENCE, **options
    )


@contextlib.contextmanager
def lasting_simulator(*arguments):
    """Yields the `litecurve sim` process and its address."""
    with subprocess.Popen([*LITECURVE, "sim", *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, "the simulator did not start"
            yield process, address
        finally:
            process.terminate()


def openssl(*arguments):
    return subprocess.run(["openssl", *map(str, arguments)], check=True, capture_output=True).stdout


def openssl_pair(curve, name):
    """Writes NAME.key and NAME.pub."""
    if curve.family.key_type == "OKP":
        openssl("genpkey", "-algorithm", curve.name, "-out", f"{name}.key")
    else:
        openssl("ecparam", "-genkey", "-name", curve.name, "-out", f"{name}.key")
    openssl("pkey", "-in", f"{name}.key", "-pubout", "-out", f"{name}.pub")


def needs_wide(curve):
    return curve.field_bits > (163 if curve.family.is_binary else 256)


_IN_CI = ("secp160r1", "P-521", "Ed25519")
SIGNING_CURVES = [
    pytest.param(curve, id=curve.name, marks=pytest.mark.long if curve.name in _IN_CI else pytest.mark.full)
    for curve in registry.NAMED_CURVES
    if curve.family.signs and curve in registry.OIDS
]


def run_shell_session(page, address):
    """The output of the block that a page of the manual marks for the tests."""
    (script,) = re.findall(
        r"<!-- run by the tests -->\n```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = clean_environment(LITECURVE_DEVICE=address, PATH=path)
    ran = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def done(result):
    assert result.exit_code == 0, result.stderr
    return result.stdout


def refusal(result, status=1):
    """The one line of a command that printed nothing else."""
    assert (result.exit_code, result.stdout) == (status, ""), result.stderr
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ")
    assert "a bug in litecurve" not in line
    return line
