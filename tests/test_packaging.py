"""Installed copies, used from outside the checkout."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.boards.integrate.support import EXAMPLE, expected_output, run_testbench
from tests.checkout import ROOT
from tests.host.cli.support import clean_environment, lasting_simulator
from tests.host.pkcs11.support import follow_the_page

SOURCES = (
    "host",
    "gateware",
    "boards",
    "lab",
    "firmware",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    ".gitignore",
)


class Installation:
    """A new virtual environment, with no way back to the checkout."""

    def __init__(self, folder, cache):
        venv.create(folder, symlinks=True)
        self.folder = folder
        self.python = folder / "bin" / "python"
        self.variables = clean_environment(LITECURVE_CACHE=str(cache), PYTHONPATH="")

    def pip_install(self, *arguments):
        pip = [sys.executable, "-I", "-m", "pip", "--python", self.python]
        subprocess.run([*pip, "install", "--quiet", *arguments], check=True)

    def borrow(self, names):
        """Links packages of the running environment in, which needs no network."""
        (site,) = self.folder.glob("lib/python*/site-packages")
        for distribution in map(importlib.metadata.distribution, names):
            for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
                (site / top).symlink_to(distribution.locate_file(top))

    def run(self, program, *arguments):
        command = [self.folder / "bin" / program, *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.variables, capture_output=True, text=True)


def git_url(folder):
    """With a host, as older versions of pip refuse `name @ URL` without one."""
    return folder.as_uri().replace("file://", "git+file://localhost", 1)


def needed_by(name, extra=""):
    """Every distribution that installing `name` brings in."""
    names = set()
    for requirement in map(Requirement, importlib.metadata.requires(name) or []):
        if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
            names |= {canonicalize_name(requirement.name), *needed_by(requirement.name)}
    return names


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as one commit, so that changes are tested before they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    variables = {"PATH": os.environ["PATH"]}  # a hook's GIT_DIR would lead to the real repository
    for command in ("init -q", "add .", "commit -q -m sources"):
        subprocess.run([*git, *command.split()], cwd=folder, env=variables, check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the source distribution, which must therefore be complete too."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", folder, repository], check=True)
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def installation(tmp_path, cache):
    return Installation(tmp_path / "venv", cache)


@pytest.fixture(scope="module")
def address():
    with lasting_simulator() as (_, address):
        yield address


def test_the_wheel_carries_the_firmware_and_every_file_of_the_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    firmware = [path.relative_to(ROOT / "firmware") for path in (ROOT / "firmware").rglob("*.[chS]")]
    assert firmware
    assert {f"litecurve_boards/firmware_sources/{path}" for path in firmware} <= names
    for tree in ("host", "gateware", "boards", "lab"):
        files = [path for path in (ROOT / tree).rglob("*.*") if "__pycache__" not in path.parts]
        assert all(str(path.relative_to(ROOT / tree)) in names for path in files), tree
    assert {"litecurve/cli/70-litecurve.rules", "litecurve/py.typed"} <= names


def test_the_pins_cover_the_package_its_extra_and_each_other():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = [line.split("==") for line in lines if not line.startswith("#")]
    pinned = {canonicalize_name(name) for name, _ in pins}
    assert needed_by("litecurve", "fpga").union(*map(needed_by, pinned)) <= pinned
    versions = {canonicalize_name(name): version for name, version in pins}
    for requirement in map(Requirement, importlib.metadata.requires("litecurve")):
        assert versions[canonicalize_name(requirement.name)] in requirement.specifier


@pytest.mark.parametrize(
    "source",
    ["wheel", pytest.param("git", marks=pytest.mark.long), pytest.param("resolved", marks=pytest.mark.full)],
)
def test_the_plain_install_talks_to_a_device_without_litex(installation, wheel, repository, address, source):
    if source == "resolved":
        installation.pip_install(wheel)
    elif source == "git":
        installation.borrow(needed_by("litecurve") | needed_by("hatchling") | {"hatchling"})
        installation.pip_install("--no-index", "--no-build-isolation", git_url(repository))
    else:
        installation.borrow(needed_by("litecurve"))
        installation.pip_install("--no-index", wheel)
    assert "No module named 'litex'" in installation.run("python", "-c", "import litex").stderr

    demo = installation.run("litecurve", "-d", address, "demo", "P-192")
    assert (demo.returncode, demo.stdout.count("match")) == (0, 3), demo.stderr  # agreed, signed and verified
    for command in ("info", "power"):
        simulator = installation.run("litecurve", "-d", "sim", command)
        assert (simulator.returncode, simulator.stderr.count("\n")) == (1, 1)
        assert "`fpga` extra" in simulator.stderr


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_with_the_fpga_extra_the_demo_runs_on_the_simulator(installation, wheel, repository, source):
    url = wheel.as_uri() if source == "wheel" else git_url(repository)
    installation.pip_install(f"litecurve[fpga] @ {url}")
    demo = installation.run("litecurve", "-d", "sim", "demo")
    # Six curves agree a key, and three schemes both sign and verify.
    assert (demo.returncode, demo.stdout.count("match")) == (0, 6 + 3 * 2), demo.stderr
    power = installation.run("litecurve", "-d", "sim:hecc-binary", "power", "--bits", "8")
    assert (power.returncode, (installation.folder / "power.npz").exists()) == (0, True), power.stderr


@pytest.mark.long
def test_the_hardware_key_page_works_from_the_wheel(installation, wheel, tmp_path):
    installation.borrow(needed_by("litecurve", "fpga"))
    installation.pip_install("--no-index", wheel)
    # With the usual cache, which has the simulator that the same sources give.
    follow_the_page(tmp_path, installation.folder / "bin", clean_environment(PYTHONPATH=""))


def test_without_the_fpga_extra_an_export_names_it(installation, wheel):
    installation.borrow(needed_by("litecurve"))
    installation.pip_install("--no-index", wheel)
    export = installation.run("python", "-m", "litecurve_boards", "export")
    assert (export.returncode, export.stderr.count("\n")) == (1, 1)
    assert "`fpga` extra" in export.stderr


@pytest.mark.full
def test_with_the_fpga_extra_the_export_and_the_example_soc_run(installation, wheel):
    installation.pip_install(f"litecurve[fpga] @ {wheel.as_uri()}")
    export = installation.run("python", "-m", "litecurve_boards", "export", "--profile", "hecc-binary")
    assert export.returncode == 0, export.stderr
    testbench = run_testbench(installation.folder / export.stdout.strip())
    assert (testbench.returncode, testbench.stdout.splitlines()[-1]) == (0, "PASS")

    copy = shutil.copytree(EXAMPLE, installation.folder / "own_soc")
    example = installation.run("python", copy / "soc.py")
    assert (example.returncode, example.stdout) == (0, expected_output()), example.stderr
