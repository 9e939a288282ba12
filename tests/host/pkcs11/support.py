"""Running other people's programs, and the manual's page, against a simulated board."""

import contextlib
import datetime
import os
import re
import shlex
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from asn1crypto import core
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

import litecurve
from litecurve.link import framing, wire
from litecurve.link.protocol import Command
from litecurve.pkcs11.standard import CKM
from tests import stores
from tests.checkout import ROOT
from tests.host.link.relay import Relay

PASSPHRASE = stores.PASSPHRASE
IDENTITY = ec.derive_private_key(0x1D, ec.SECP256R1())
PATIENCE = 600  # seconds; only ends a hang, and covers the simulator's first build
PAGE = ROOT / "docs" / "hardware-key.md"
PIN = PASSPHRASE.encode()
P256 = core.ObjectIdentifier("1.2.840.10045.3.1.7").dump()
CURVES = {
    "P-256": (CKM.EC_KEY_PAIR_GEN, P256),
    "K-163": (CKM.EC_KEY_PAIR_GEN, core.ObjectIdentifier("1.3.132.0.1").dump()),
    "P-521": (CKM.EC_KEY_PAIR_GEN, core.ObjectIdentifier("1.3.132.0.35").dump()),
    "Ed25519": (CKM.EC_EDWARDS_KEY_PAIR_GEN, core.PrintableString("edwards25519").dump()),
    "X25519": (CKM.EC_MONTGOMERY_KEY_PAIR_GEN, core.ObjectIdentifier("1.3.101.110").dump()),
}
_COMMANDS = {command.code: command for command in Command}


class Line(Relay):
    """`requests` has the command and the body of each, by its id, so a repeat counts once.

    `meddle` gets each command, and may return what to send in place of its frame.
    """

    def __init__(self, address):
        super().__init__(address, to_device=self._note)
        self.requests, self.meddle = {}, lambda command: None

    def commands(self):
        return [command for command, _ in self.requests.values()]

    def _note(self, frame):
        (content,) = filter(None, framing.Decoder().feed(frame))
        self.requests[content[2:10]] = _COMMANDS[content[1]], content[10:]
        instead = self.meddle(_COMMANDS[content[1]])
        return frame if instead is None else instead


def generate(session, curve, **private):
    kind, parameters = CURVES[curve]
    return session.generate(kind, {"EC_PARAMS": parameters}, {"TOKEN": True} | private)


def signs(session, private):
    return len(session.sign(CKM.ECDSA_SHA256, private, b"hello")) == 64


def used_slots(address):
    with litecurve.connect(address) as device:
        return sum(slot.curve is not None for slot in device.info().slots)


def certificate():
    """Of IDENTITY, by itself."""
    name, day = x509.Name.from_rfc4514_string("CN=sensor-17"), datetime.datetime(2020, 1, 1)
    builder = x509.CertificateBuilder(name, name, IDENTITY.public_key(), 5, day, day.replace(year=2120))
    return builder.sign(IDENTITY, hashes.SHA256())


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


def follow_the_page(folder, programs, variables, openssl="engine"):
    """Runs its commands in `folder`, with the `litecurve` that is in `programs`, and checks what they print.

    Of the blocks for OpenSSL's provider and for its engine, it takes one.
    """
    blocks = re.findall(r"(?:<!-- (provider|engine) -->\n)?```sh\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert openssl in dict(blocks)
    script = "".join(commands for only_for, commands in blocks if only_for in ("", openssl))
    ports = dict(zip(("4433", "2222"), map(str, free_ports(2)), strict=True))
    script = re.sub("|".join(ports), lambda found: ports[found[0]], script)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # as the page says
    typist = folder / "typist"  # answers ssh's question for the PIN
    typist.write_text(f"#!/bin/sh\ncat {shlex.quote(str(folder / 'passphrase'))}\n")
    typist.chmod(0o700)
    (folder / "gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
    variables = {
        name: value for name, value in variables.items() if not name.startswith(("SSH_", "GIT_"))
    } | {
        "GIT_CONFIG_GLOBAL": str(folder / "gitconfig"),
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
    expected = {"Protocol version: TLSv1.3", "Verification: OK", "logged in", "jar signed."}
    assert expected <= set(printed.splitlines()), printed
    assert (
        "BEGIN SSH SIGNATURE"
        in run("git", "cat-file", "commit", "HEAD", cwd=folder / "project", env=variables).stdout
    )
