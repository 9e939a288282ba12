"""When .venv is made, updated or left alone. The steps are recorded instead of run."""

import shutil
import sys

import pytest

from tools import environment as environment_module
from tools.environment import Environment
from tools.steps import SetupError, run_quietly

FROM_SCRATCH = ["venv", "pins", "checkout"]


class Steps:
    def __init__(self):
        self.taken, self.interrupt_at = [], None

    def __call__(self, title, command, cure):
        step = "venv" if "--clear" in command else "pins" if "-r" in command else "checkout"
        self.taken.append(step)
        if step == self.interrupt_at:
            self.interrupt_at = None
            raise KeyboardInterrupt
        if step == "venv":
            shutil.rmtree(self.environment.folder, ignore_errors=True)
            self.environment.bin.mkdir(parents=True)
            self.environment.python.touch()
        if step == "checkout":
            (self.environment.bin / "litecurve").touch()

    def of_update(self, root):
        self.taken, self.environment = [], Environment(root)
        self.environment.update()
        return self.taken


@pytest.fixture
def steps(monkeypatch):
    monkeypatch.setattr(environment_module, "run_quietly", recorder := Steps())
    return recorder


@pytest.fixture
def root(tmp_path, steps):
    """A checkout that has been set up."""
    folder = tmp_path / "checkout"
    folder.mkdir()
    for name in ("requirements.txt", "pyproject.toml"):
        (folder / name).write_text("first")
    assert steps.of_update(folder) == FROM_SCRATCH
    return folder


def test_a_second_run_does_nothing(root, steps):
    (root / "requirements.txt").touch()
    assert steps.of_update(root) == []


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml"])
def test_changed_pins_are_installed_in_place(root, steps, name):
    (root / name).write_text("second")
    assert steps.of_update(root) == ["pins", "checkout"]
    assert steps.of_update(root) == []


def test_a_moved_checkout_starts_over(root, steps):
    assert steps.of_update(root.rename(root.with_name("moved"))) == FROM_SCRATCH


def test_a_link_to_another_checkouts_environment_is_refused_and_spares_it(root, steps):
    other = shutil.copytree(root, root.with_name("other"), ignore=shutil.ignore_patterns(".venv"))
    (other / ".venv").symlink_to(root / ".venv")
    with pytest.raises(SetupError, match="remove the link"):
        steps.of_update(other)
    assert steps.taken == []
    assert Environment(root).is_current()


@pytest.mark.parametrize("name", ["bin/python", "bin/litecurve", "setup.json"])
def test_a_damaged_environment_starts_over(root, steps, name):
    (root / ".venv" / name).unlink()
    assert steps.of_update(root) == FROM_SCRATCH


@pytest.mark.parametrize("step", ["pins", "checkout"])
def test_an_interrupted_update_starts_over_even_if_the_pins_go_back(root, steps, step):
    (root / "requirements.txt").write_text("second")
    steps.interrupt_at = step
    with pytest.raises(KeyboardInterrupt):
        steps.of_update(root)
    (root / "requirements.txt").write_text("first")
    assert steps.of_update(root) == FROM_SCRATCH


def test_a_step_shows_its_output_only_when_it_fails(capfd):
    run_quietly("Working", [sys.executable, "-c", "print('detail')"], "the cure")
    assert "detail" not in "".join(capfd.readouterr())
    with pytest.raises(SetupError, match="working failed; the cure"):
        run_quietly("Working", [sys.executable, "-c", "raise SystemExit('detail')"], "the cure")
    assert "detail" in capfd.readouterr().err
