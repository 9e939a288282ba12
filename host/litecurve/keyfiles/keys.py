"""What every file form yields, and the refusals that they share."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from litecurve.curves.curve import Curve
from litecurve.curves.domain import ASN1_ERRORS
from litecurve.errors import InvalidKeyError

WRONG_PASSWORD = "wrong password for the private key, or the file is damaged"


@dataclass(frozen=True)
class Key:
    """The halves of a key as its file has them, before their length and range are checked."""

    curve: Curve
    private: bytes | None = field(default=None, repr=False)
    public: bytes | None = None


@dataclass(frozen=True)
class PrivateKey:
    """An int, or in some families 32 bytes. `public` is what the same file claims, for the device to compare."""

    curve: Curve
    private: int | bytes = field(repr=False)
    public: bytes | None = None


@dataclass(frozen=True)
class Request:
    """What the caller hopes to find in a file."""

    private: bool
    curve: Curve | None
    ask_password: Callable[[], bytes] | None = None
    for_signatures: bool = False  # which decides among the keys of a set
    name: str = ""  # of the file

    def password(self) -> bytes:
        if self.ask_password is None:
            raise InvalidKeyError("the private key is encrypted; give its password")
        return self.ask_password()

    def wrong_kind(self) -> InvalidKeyError:
        if self.private:
            return InvalidKeyError("this is a public key or a certificate, where a private key belongs")
        return InvalidKeyError(
            "this is a private key, where a public key belongs; `openssl pkey -pubout` writes its public key"
        )

    def foreign_curve(self, name: str) -> InvalidKeyError:
        """The refusal of a key on a curve that is neither named nor the expected one."""
        if self.curve is not None:
            return InvalidKeyError(f"the key is on {name}, but {self.curve.name} is expected")
        return InvalidKeyError(f"the key is on {name}, which is not a named curve; give --curve its file")


def two_readings(subject: str, one: str, other: str, cure: str) -> InvalidKeyError:
    return InvalidKeyError(f"{subject} may be {one}, or {other}; {cure}")


def foreign_algorithm(name: str) -> InvalidKeyError:
    return InvalidKeyError(f"the key's type is {name}; LiteCurve takes EC, X25519, Ed25519 and genus-2 keys")


@contextlib.contextmanager
def reporting_damage(form: str) -> Iterator[None]:
    try:
        yield
    except ASN1_ERRORS:
        raise InvalidKeyError(f"the {form} is cut or damaged") from None
