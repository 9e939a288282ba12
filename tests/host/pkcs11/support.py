"""Running other people's programs, and the manual's page, against a simulated board."""

import contextlib
import os
import re
import shlex
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

import litecurve
from litecurve.link import wire
from tests import stores
from tests.checkout import ROOT

PASSPHRASE = stores.PASSPHRASE
IDENTITY = ec.derive_private_key(0x1D, ec.SECP256R1())
PATIENCE = 600  # seconds; only ends a hang, and covers the simulator's first build
PAGE = ROOT / "docs" / "hardware-key.md"


def point_of(private):
    return private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def store_with(*labels):
    """Each has the key IDENTITY. It is written here, as making it on the simulator takes many seconds."""
    private = IDENTITY.private_numbers().private_value.to_bytes(32)
    curve = wire.pack_curve(litecurve.load_curve("P-256"), for_keys=True)
    return stores.region([stores.Stored(label, private, point_of(IDENTITY), curve) for label in labels])


@contextlib.contextmanager
def started(*command, **options):
    """With no terminal to prompt on. It ends with the block, and so does all that it has started."""
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen([*map(str, command)], start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def run(*command, status=0, **options):
    with started(*command, **options) as process:
        output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, output + errors
    return subprocess.CompletedProcess(command, status, output, errors)


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def follow_the_page(folder, programs, variables):
    """Runs its commands in `folder`, with the `litecurve` that is in `programs`, and checks what they print."""
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL))
    ports = dict(zip(("4433", "2222"), map(str, free_ports(2)), strict=True))
    script = re.sub("|".join(ports), lambda found: ports[found[0]], script)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # as the page says
    typist = folder / "typist"  # answers ssh's question for the PIN
    typist.write_text(f"#!/bin/sh\ncat {shlex.quote(str(folder / 'passphrase'))}\n")
    typist.chmod(0o700)
    variables = {name: value for name, value in variables.items() if name != "SSH_AUTH_SOCK"} | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "XDG_DATA_HOME": str(folder / "data"),
        "SSH_ASKPASS": str(typist),
        "SSH_ASKPASS_REQUIRE": "force",
    }
    with tempfile.TemporaryFile("w+") as log:  # a pipe would stay open in the servers after a failure
        with started("sh", "-exc", script, cwd=folder, env=variables, stdout=log, stderr=log) as shell:
            status = shell.wait(PATIENCE)
        log.seek(0)
        printed = log.read()
    assert status == 0, printed
    assert {"Protocol version: TLSv1.3", "Verification: OK", "logged in"} <= set(printed.splitlines()), (
        printed
    )
