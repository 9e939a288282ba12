"""The C of the module under ASan and UBSan, in a program that treats it roughly."""

import subprocess
from pathlib import Path

import pytest

from litecurve.pkcs11 import building
from tests.host.pkcs11.support import PASSPHRASE, run

pytestmark = pytest.mark.long

CHECKED = ("-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-Wall", "-Wextra", "-Werror")

# What a helper might do in place of answering. `shim` is its socket.
BROKEN_HELPERS = {
    "ends": "shim.sendall(b'\\1')",
    "hangs": "shim.sendall(b'\\1'); poll.register(0, select.POLLHUP); poll.poll()",
    "overflows": "shim.sendall(b'\\1'); shim.recv(999); time.sleep(.1); shim.send(struct.pack('3L999x', 0, 1, 999))",
}
NO_HELPERS = {
    "fails": "",
    "is silent": "shim.recv(1)",
    "is of another version": "shim.sendall(b'\\2'); shim.recv(1)",
}
PRELUDE = "import os, select, socket, struct, time; shim, poll = socket.socket(fileno=0), select.poll()\n"


@pytest.fixture(scope="module")
def caller(tmp_path_factory):
    program = tmp_path_factory.mktemp("caller") / "caller"
    source = Path(__file__).with_name("caller.c")
    subprocess.run(["cc", *CHECKED, *building.include_flags(), "-pthread", source, "-o", program], check=True)
    return program


@pytest.fixture(scope="module")
def checked_module(tmp_path_factory):
    return building.compile_module(tmp_path_factory.mktemp("checked"), *CHECKED)


@pytest.fixture(scope="module")
def impatient_module(tmp_path_factory):
    """Its helper is whatever a test writes into helper.py beside it."""
    folder = tmp_path_factory.mktemp("impatient")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "_LAUNCHER", folder / "helper.py")
        return building.compile_module(folder, *CHECKED, "-DHELPER_SECONDS=2")


@pytest.mark.parametrize("scenario", ["buffers", "threads_and_a_fork", "daemon_habits"])
def test_the_module_works_and_leaves_nothing_behind(caller, checked_module, identity, scenario):
    ran = run(caller, checked_module, scenario, PASSPHRASE)
    assert (ran.stdout, ran.stderr) == ("passed\n", "")


@pytest.mark.parametrize("fault", [*BROKEN_HELPERS, *NO_HELPERS])
def test_a_broken_helper_is_an_error_and_no_crash_or_hang(caller, impatient_module, fault):
    impatient_module.with_name("helper.py").write_text(PRELUDE + (BROKEN_HELPERS | NO_HELPERS)[fault])
    scenario = "no_helper" if fault in NO_HELPERS else "broken_helper"
    assert run(caller, impatient_module, scenario, "").stdout == "passed\n"
