"""Reading and writing paths, standard streams and pipes."""

import io
import os
import stat
import subprocess
import sys

import pytest

from litecurve.errors import InvalidKeyError, LiteCurveError
from litecurve.keyfiles import check_writable, read_input, write_file


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_reading(tmp_path, monkeypatch):
    (tmp_path / "key").write_bytes(bytes(2**20))
    assert read_input(str(tmp_path / "key")) == bytes(2**20)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xff\r\n")))
    assert read_input("-") == b"\xff\r\n"


def test_unreadable_input(tmp_path):
    for path, cause in (
        (tmp_path / "absent", "no such file"),
        (tmp_path, "directory"),
        ("/dev/zero", "1 MiB"),
    ):
        with pytest.raises(InvalidKeyError, match=cause):
            read_input(str(path))


def test_a_secret_replaces_a_readable_file_through_a_link(tmp_path):
    path, link = tmp_path / "secret", tmp_path / "link"
    path.write_bytes(b"older and longer")
    path.chmod(0o644)
    link.symlink_to(path)
    write_file(str(link), b"new", secret=True)
    assert (path.read_bytes(), mode(path), link.is_symlink()) == (b"new", 0o600, True)


def test_a_public_file_follows_the_umask_or_keeps_its_mode(tmp_path):
    path, usual = tmp_path / "public", tmp_path / "usual"
    usual.touch()
    write_file(str(path), b"one", secret=False)
    assert mode(path) == mode(usual)
    path.chmod(0o640)
    write_file(str(path), b"two", secret=False)
    assert (path.read_bytes(), mode(path)) == (b"two", 0o640)


def test_a_failed_write_changes_nothing(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "secret"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(LiteCurveError, match="no space left"):
        write_file(str(path), b"new", secret=True)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.parametrize("path", ["-", "/dev/stdout"])
def test_standard_output(path, capfdbinary):
    check_writable(path)
    write_file(path, b"\0\xff", secret=True)
    assert capfdbinary.readouterr().out == b"\0\xff"


def test_a_descriptor_is_appended_to(tmp_path):
    path = tmp_path / "log"
    path.write_bytes(b"first ")
    with path.open("ab") as stream:
        write_file(f"/dev/fd/{stream.fileno()}", b"second", secret=False)
    assert path.read_bytes() == b"first second"


def test_fifo(tmp_path):
    path = tmp_path / "fifo"
    os.mkfifo(path)
    check_writable(str(path))  # must not wait for a reader
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(str(path), b"secret", secret=True)
        assert reader.read() == b"secret"
    assert path.is_fifo()


def test_check_writable(tmp_path):
    check_writable(str(tmp_path / "new"))
    for path, cause in ((tmp_path, "names a folder"), (tmp_path / "absent" / "new", "folder does not exist")):
        with pytest.raises(LiteCurveError, match=cause):
            check_writable(str(path))
        with pytest.raises(LiteCurveError, match=cause):
            write_file(str(path), b"", secret=False)
    assert not list(tmp_path.iterdir())


def test_importing_the_package_changes_no_warning_filter():
    code = "import warnings; old = warnings.filters[:]; import litecurve; print(warnings.filters == old)"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"True\n"
