"""Calls as the shim sends them, and their replies. shim/arguments.c is the other end.

A number is a native CK_ULONG, and bytes follow their count. A call is the function's name, the count of its
arguments, and each one after its kind. A reply is the return value, then each output's length and bytes.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import BinaryIO, NamedTuple, TypeAlias

from litecurve.pkcs11.standard import CKR, Refusal

VERSION = 1  # the helper's first byte; a module that was built for another refuses to start

_NUMBER = struct.Struct("L")
UNAVAILABLE = 256**_NUMBER.size - 1  # CK_UNAVAILABLE_INFORMATION


def numbers(*values: int) -> bytes:
    return b"".join(map(_NUMBER.pack, values))


class EcdhParameters(NamedTuple):
    kdf: int
    shared_data: bytes
    public_data: bytes


class Mechanism(NamedTuple):
    type: int
    parameter_bytes: int
    ecdh: EcdhParameters | None


@dataclass
class Output:
    """A caller's buffer, with room for `length` items. Without one, the caller asks only how many there are."""

    has_buffer: bool
    length: int
    data: bytes = b""

    def announce(self, length: int) -> bool:
        """Tells the length, and returns whether the data is wanted too."""
        room, self.length = self.length, length
        if self.has_buffer and room < length:
            raise Refusal(CKR.BUFFER_TOO_SMALL)
        return self.has_buffer

    def put_bytes(self, data: bytes) -> None:
        if self.announce(len(data)):
            self.data = data

    def put_numbers(self, *values: int) -> None:
        if self.announce(len(values)):
            self.data = numbers(*values)

    def put_structure(self, layout: str, *fields: int | bytes) -> None:
        self.data = struct.pack(layout + "0L", *fields)  # padded at its end, as C does


Template: TypeAlias = list[tuple[int, bytes]]
Query: TypeAlias = list[tuple[int, Output]]
Argument: TypeAlias = int | bytes | Mechanism | Template | Query | Output


class _Kind(IntEnum):
    NUMBER, BYTES, MECHANISM, TEMPLATE, QUERY, OUTPUT = range(6)


class Call:
    """Reads one from `stream`, and raises EOFError if that has ended."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._outputs: list[Output] = []
        self.function = self._bytes().decode()
        self.arguments = [self._argument() for _ in range(self._number())]

    def reply(self, code: CKR) -> bytes:
        return numbers(code) + b"".join(
            numbers(each.length, len(each.data)) + each.data for each in self._outputs
        )

    def _argument(self) -> Argument:
        match _Kind(self._number()):
            case _Kind.NUMBER:
                return self._number()
            case _Kind.BYTES:
                return self._bytes()
            case _Kind.MECHANISM:
                return Mechanism(self._number(), self._number(), self._ecdh() if self._number() else None)
            case _Kind.TEMPLATE:
                return [(self._number(), self._bytes()) for _ in range(self._number())]
            case _Kind.QUERY:
                return [(self._number(), self._output()) for _ in range(self._number())]
            case _Kind.OUTPUT:
                return self._output()

    def _ecdh(self) -> EcdhParameters:
        return EcdhParameters(self._number(), self._bytes(), self._bytes())

    def _output(self) -> Output:
        self._outputs.append(Output(bool(self._number()), self._number()))
        return self._outputs[-1]

    def _bytes(self) -> bytes:
        return self._read(self._number())

    def _number(self) -> int:
        return int(_NUMBER.unpack(self._read(_NUMBER.size))[0])

    def _read(self, size: int) -> bytes:
        data = self._stream.read(size)
        if len(data) < size:
            raise EOFError
        return data
