"""The programs that come from the operating system, and their installation on Debian and Ubuntu."""

import glob
import importlib.util
import os
import platform
import re
import select
import shutil
import subprocess
import sys
from collections.abc import Collection
from typing import NamedTuple

from tools.steps import SetupError, say

_PIPED_ANSWER_SECONDS = 2
_SSH_SERVER_OFF = "/etc/ssh/sshd_not_to_be_run"  # while this exists, Debian starts none
_KEEP_SSH_SERVER_OFF = ("install", "-D", "-m644", os.devnull, _SSH_SERVER_OFF)
_OLDEST_SYSTEMS = "Debian 12 and Ubuntu 24.04"


class Tool(NamedTuple):
    program: str  # a name on the PATH, or the pattern of a file that the package brings
    package: str  # Debian's
    oldest: int | None = None  # the first major version that will do


FIRMWARE = (Tool("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf", oldest=11),)  # for -misa-spec
SIMULATOR = (Tool("make", "make"), Tool("g++", "g++"), Tool("verilator", "verilator", oldest=5), *FIRMWARE)
PKCS11 = (
    Tool("/usr/include/p11-kit-1/p11-kit/pkcs11.h", "libp11-kit-dev"),
    Tool("pkcs11-tool", "opensc"),
    Tool("ssh-keygen", "openssh-client"),
)
TESTS = (*SIMULATOR, Tool("openssl", "openssl"), Tool("git", "git"), Tool("iverilog", "iverilog"), *PKCS11)
LINTERS = (*TESTS, Tool("clang-format", "clang-format"), Tool("cppcheck", "cppcheck"))
SSH_SERVER = Tool("/usr/sbin/sshd", "openssh-server")
LONG_TESTS = (
    *TESTS,
    Tool("/usr/include/mbedtls/ecdh.h", "libmbedtls-dev"),
    Tool("/usr/lib*/*/engines-3/pkcs11.so", "libengine-pkcs11-openssl"),
    Tool("meson", "meson"),  # with Ninja, for the libc of LiteX's BIOS
    Tool("ninja", "ninja-build"),
    Tool("valgrind", "valgrind"),
    Tool("jarsigner", "default-jdk-headless"),
    Tool("certutil", "libnss3-tools"),
    Tool("p11tool", "gnutls-bin"),
    SSH_SERVER,
)
LOADER = Tool("openFPGALoader", "openfpgaloader")

# Debian splits this part of the standard library off.
VENV_MODULE = Tool("Python's venv module", f"python3.{sys.version_info.minor}-venv")


def provide(tools: Collection[Tool]) -> None:
    """Installs those that are missing, or raises SetupError with what to install."""
    if missing := [tool for tool in tools if not _is_present(tool)]:
        _install(missing)
    if too_old := [complaint for tool in tools if (complaint := _age_complaint(tool))]:
        raise SetupError(
            f"{'; '.join(too_old)}. The oldest releases with new enough tools are {_OLDEST_SYSTEMS}: "
            "use one of those or a later one, or put newer tools first on the PATH"
        )


def _age_complaint(tool: Tool) -> str | None:
    if tool.oldest is None:
        return None
    banner = subprocess.run([tool.program, "--version"], capture_output=True, text=True).stdout
    # GCC names its packager's version in brackets, before its own.
    found = re.search(r" ((\d+)\.[\d.]+)", re.sub(r"\(.*\)", "", banner))
    if found and int(found[2]) < tool.oldest:
        return f"{tool.program} is version {found[1]}, and {tool.oldest} or later is needed"
    return None


def _install(missing: list[Tool]) -> None:
    packages = [tool.package for tool in missing]
    if not _is_debian():
        raise SetupError(
            f"install {_programs(missing)} with this system's package manager, then run this again "
            f"(Debian calls the packages {' '.join(packages)})"
        )
    say(f"Missing system packages: {' '.join(packages)}")
    as_root = _as_root(packages)
    if SSH_SERVER in missing:
        _keep_ssh_server_off(as_root)
    _apt_install(packages, as_root)
    if still_missing := [tool for tool in missing if not _is_present(tool)]:
        raise SetupError(f"{_programs(still_missing)} cannot be found after installation; check PATH")


def _keep_ssh_server_off(as_root: list[str]) -> None:
    """Installing it would start it on every interface. The tests start their own, on loopback."""
    say(f"The system's SSH server stays off while {_SSH_SERVER_OFF} exists")
    if subprocess.run([*as_root, *_KEEP_SSH_SERVER_OFF], stdin=subprocess.DEVNULL).returncode:
        raise SetupError(f"{_SSH_SERVER_OFF} cannot be made, so nothing was installed; the reason is above")


def _programs(tools: list[Tool]) -> str:
    return ", ".join(tool.program for tool in tools)


def _is_present(tool: Tool) -> bool:
    if tool is VENV_MODULE:
        importlib.invalidate_caches()
        return all(importlib.util.find_spec(name) for name in ("venv", "ensurepip"))
    return bool(glob.glob(tool.program) if os.path.isabs(tool.program) else shutil.which(tool.program))


def _is_debian() -> bool:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return False
    names = f"{release['ID']} {release.get('ID_LIKE', '')}".split()
    return bool({"debian", "ubuntu"} & set(names)) and shutil.which("apt-get") is not None


def _as_root(packages: list[str]) -> list[str]:
    """What to put before a command so that it runs as root, with the user's consent."""
    if os.geteuid() == 0:
        return []
    steps = ["apt-get update", f"apt-get install {' '.join(packages)}"]
    if SSH_SERVER.package in packages:
        steps.insert(0, " ".join(_KEEP_SSH_SERVER_OFF))
    if not shutil.which("sudo"):
        raise SetupError(f"as root, run `{' && '.join(steps)}`, then run this again")
    if not _agrees("Install them with sudo apt-get? [y/N] "):
        raise SetupError(f"run `sudo {' && sudo '.join(steps)}`, then run this again")
    return ["sudo"]


def _agrees(question: str) -> bool:
    """No answer is no. A pipe that stays silent, as in CI, is not waited for."""
    if sys.stdin is None:
        return False
    say(question, end="")
    at_terminal = sys.stdin.isatty()
    ready, _, _ = select.select([sys.stdin], [], [], None if at_terminal else _PIPED_ANSWER_SECONDS)
    answer = sys.stdin.readline() if ready else ""
    if not (at_terminal and answer):
        say("")
    return answer.strip().lower() in ("y", "yes")


def _apt_install(packages: list[str], as_root: list[str]) -> None:
    def apt_get(*arguments: str) -> int:
        command = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", *arguments]
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode

    # A fresh system has no lists, or stale ones. One unreachable source fails this and may not matter.
    apt_get("update")
    if apt_get("install", "-y", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=120", *packages):
        raise SetupError(f"apt-get could not install {' '.join(packages)}; its reason is above")
