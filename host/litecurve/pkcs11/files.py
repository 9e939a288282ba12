"""What the host keeps of a token, in a folder that is named after its store's serial number.

    HANDLE.public.json, HANDLE.private.json    attributes of a stored key that its record has no room for
    RANDOM.object.json                         a certificate, or a public key whose private key is elsewhere
    HANDLE.slot                                empty; locked for as long as a helper has that session key

Each JSON file is {"version": 1, "attributes": {TYPE: VALUE}}, with both in hexadecimal. A file is for one
object, so damage to it costs no other.
"""

import contextlib
import fcntl
import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import platformdirs

from litecurve import textfile
from litecurve.errors import LiteCurveError
from litecurve.keyfiles.files import write_file
from litecurve.link.protocol import HANDLE_BYTES
from litecurve.pkcs11.standard import CKR, Refusal

Attributes: TypeAlias = dict[int, bytes]

VERSION = 1
_HANDLE_PATTERN = "[0-9a-f]" * 2 * HANDLE_BYTES


@dataclass(frozen=True)
class File:
    path: Path

    def read(self) -> Attributes:
        """Empty if it is missing, damaged or of a later version."""
        return self._load() or {}

    def update(self, changes: Attributes, must_exist: bool = False) -> None:
        with self._locked():
            if (before := self._load()) is None:
                raise Refusal(
                    CKR.FUNCTION_FAILED, f"{self.path} is of a later version; upgrade litecurve", True
                )
            if must_exist and not before:
                raise Refusal(CKR.OBJECT_HANDLE_INVALID, "another program has destroyed it")
            attributes = {f"{name:#x}": value.hex() for name, value in (before | changes).items()}
            text = json.dumps({"version": VERSION, "attributes": attributes}, indent=1)
            if len(text) > textfile.MAX_FILE_BYTES:
                raise Refusal(CKR.DEVICE_MEMORY, "the object's attributes are too large")
            write_file(str(self.path), text.encode(), secret=False, guarded=False)

    def remove(self) -> None:
        if self.path.exists():
            with self._locked():
                self.path.unlink(missing_ok=True)

    def _load(self) -> Attributes | None:
        """None for a later version."""
        try:
            content = textfile.parse_json(textfile.decode_text(textfile.read_file(str(self.path))))
            if content["version"] > VERSION:
                return None
            return {int(name, 16): bytes.fromhex(value) for name, value in content["attributes"].items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return {}

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Against other writers. A reader needs no lock, as a file is replaced whole."""
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with open(self.path.with_name("lock"), "ab") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                yield
        except (OSError, LiteCurveError) as error:
            cure = "set XDG_DATA_HOME to a folder that this user may write"
            raise Refusal(
                CKR.FUNCTION_FAILED, f"{self.path} cannot be changed ({error}); {cure}", True
            ) from None


class Folder:
    def __init__(self, serial: bytes) -> None:
        self._path = platformdirs.user_data_path("litecurve") / "tokens" / serial.hex()

    def halves(self, handle: bytes) -> tuple[File, File]:
        """Of a stored key: for its public object, and for its private one."""
        public, private = (self._path / f"{handle.hex()}.{half}.json" for half in ("public", "private"))
        return File(public), File(private)

    def objects(self) -> list[File]:
        return [File(path) for path in self._matching("*.object.json")]

    def new_object(self) -> File:
        return File(self._path / f"{secrets.token_hex(8)}.object.json")

    def claim(self, handle: bytes) -> contextlib.ExitStack:
        """Marks a session key as this helper's, until the result is closed. Without a folder, the key still works."""
        claim, path = contextlib.ExitStack(), self._path / f"{handle.hex()}.slot"
        with contextlib.suppress(OSError):
            self._path.mkdir(0o700, parents=True, exist_ok=True)
            fcntl.flock(claim.enter_context(path.open("wb")), fcntl.LOCK_EX)
            claim.callback(_discard, path)
        return claim

    def abandoned(self) -> Iterator[bytes]:
        """The handles that killed helpers had claimed. Each is forgotten once the caller asks for the next."""
        for path in self._matching(f"{_HANDLE_PATTERN}.slot"):
            try:
                with path.open("rb") as claim:
                    fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                continue
            yield bytes.fromhex(path.stem)
            _discard(path)

    def _matching(self, pattern: str) -> list[Path]:
        try:
            return sorted(path for path in self._path.glob(pattern) if path.is_file())
        except OSError:
            return []


def _discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
