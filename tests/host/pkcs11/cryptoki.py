"""A bare PKCS#11 caller, which takes the order of the functions from p11-kit's header."""

import ctypes
import re
import struct
from ctypes import POINTER, Structure, byref, c_char_p, c_ulong, c_void_p
from pathlib import Path

import pytest

from litecurve.pkcs11.building import include_flags
from litecurve.pkcs11.standard import CKA, CKF, CKO, CKR, CKU

HEADER = (Path(include_flags()[0][2:]) / "p11-kit" / "pkcs11.h").read_text()
NAMES = re.findall(r"CK_C_\w+ (C_\w+);", HEADER)
UNAVAILABLE = c_ulong(-1).value


class Triple(Structure):
    """The shape of an attribute, and of a mechanism."""

    _fields_ = (("type", c_ulong), ("data", c_void_p), ("length", c_ulong))


class Ecdh(Structure):
    _fields_ = (
        *(("kdf", c_ulong), ("shared_length", c_ulong), ("shared", c_char_p)),
        *(("public_length", c_ulong), ("public", c_char_p)),
    )


class Refused(Exception):
    """Its text is the return value's name."""


def encode(value):
    if isinstance(value, bool):
        return bytes([value])
    return struct.pack("L", value) if isinstance(value, int) else bytes(value)


def triples(pairs):
    buffers = [ctypes.create_string_buffer(encode(value), len(encode(value))) for _, value in pairs]
    fields = (
        (name, ctypes.addressof(data), len(data)) for (name, _), data in zip(pairs, buffers, strict=True)
    )
    array = (Triple * len(pairs))(*fields)
    array.buffers = buffers
    return array


def template(**attributes):
    return triples([(CKA[name], value) for name, value in attributes.items()]), len(attributes)


def mechanism(kind, parameter=b""):
    return triples([(kind, parameter)])


class Cryptoki:
    def __init__(self, path):
        table = POINTER(c_void_p)()
        assert ctypes.CDLL(str(path)).C_GetFunctionList(byref(table)) == 0
        self._functions = {name: ctypes.CFUNCTYPE(c_ulong)(table[1 + i]) for i, name in enumerate(NAMES)}

    def code(self, name, *arguments):
        return self._functions[name](
            *(c_ulong(each) if isinstance(each, int) else each for each in arguments)
        )

    def __call__(self, name, *arguments):
        if code := self.code(name, *arguments):
            raise Refused(CKR(code).name)

    def number(self, name, *arguments):
        self(name, *arguments, byref(result := c_ulong()))
        return result.value

    def structure(self, layout, name, *arguments):
        self(name, *arguments, result := ctypes.create_string_buffer(struct.calcsize(layout + "0L")))
        return struct.unpack_from(layout, result)

    def items(self, unit, name, *arguments):
        """Asks for the length first."""
        length = c_ulong(self.number(name, *arguments, None))
        self(name, *arguments, result := (unit * length.value)(), byref(length))
        return result[: length.value]

    def open(self, flags=CKF.RW_SESSION):
        return Session(self, self.number("C_OpenSession", 0, flags | CKF.SERIAL_SESSION, None, None))


class Session:
    def __init__(self, library, handle):
        self.library, self.handle = library, handle

    def __call__(self, name, *arguments):
        self.library(name, self.handle, *arguments)

    def state(self):
        return self.library.structure("4L", "C_GetSessionInfo", self.handle)[1]

    def log_in(self, pin):
        self("C_Login", CKU.USER, pin, len(pin))

    def find(self, **attributes):
        self("C_FindObjectsInit", *template(**attributes))
        found, batch = [], (c_ulong * 3)()
        while count := self.library.number("C_FindObjects", self.handle, batch, len(batch)):
            found += batch[:count]
        self("C_FindObjectsFinal")
        return found

    def pair(self, label):
        classes = (CKO.PUBLIC_KEY, CKO.PRIVATE_KEY)
        return [handle for each in classes for handle in self.find(CLASS=each, LABEL=label.encode())]

    def read(self, handle, name):
        self("C_GetAttributeValue", handle, byref(probe := Triple(CKA[name])), 1)
        self("C_GetAttributeValue", handle, query := triples([(CKA[name], bytes(probe.length))]), 1)
        return query.buffers[0].raw

    def generate(self, kind, public, private):
        handles = c_ulong(), c_ulong()
        self(
            "C_GenerateKeyPair",
            mechanism(kind),
            *template(**public),
            *template(**private),
            *map(byref, handles),
        )
        return [each.value for each in handles]

    def create(self, **attributes):
        return self.library.number("C_CreateObject", self.handle, *template(**attributes))

    def change(self, handle, **attributes):
        self("C_SetAttributeValue", handle, *template(**attributes))

    def set_pin(self, old, new):
        self("C_SetPIN", old, len(old), new, len(new))

    def sign(self, kind, key, data):
        self("C_SignInit", mechanism(kind), key)
        return self.library.items(ctypes.c_char, "C_Sign", self.handle, data, len(data))

    def verify(self, kind, key, data, signature):
        self("C_VerifyInit", mechanism(kind), key)
        self("C_Verify", data, len(data), signature, len(signature))

    def derive(self, kind, key, peer, kdf=1, **attributes):
        parameters = Ecdh(kdf, 0, None, len(peer), peer)
        arguments = mechanism(kind, parameters), key, *template(**attributes)
        return self.library.number("C_DeriveKey", self.handle, *arguments)


def refused(name):
    return pytest.raises(Refused, match=f"^{name}$")
