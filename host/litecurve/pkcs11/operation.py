"""A signature that is being made or checked, and the data that it has been given so far."""

import hashlib

from litecurve.device import signatures
from litecurve.pkcs11 import mechanisms
from litecurve.pkcs11.board import PublicKey
from litecurve.pkcs11.messages import Mechanism
from litecurve.pkcs11.standard import CKR, Refusal

MAX_MESSAGE_BYTES = 1 << 16  # where the board hashes; more could outlast the shim's patience on a slow line
_MAX_DIGEST_BYTES = hashlib.sha512().digest_size


class Operation:
    def __init__(self, mechanism: Mechanism, key: PublicKey) -> None:
        if mechanism.type not in mechanisms.KEY_TYPES[key.curve].signing:
            is_known = mechanism.type in mechanisms.SIGNING
            raise Refusal(CKR.KEY_TYPE_INCONSISTENT if is_known else CKR.MECHANISM_INVALID)
        if mechanism.parameter_bytes:  # for CKM_EDDSA they would mean Ed25519ctx or Ed25519ph
            raise Refusal(CKR.MECHANISM_PARAM_INVALID, "this mechanism takes no parameters here")
        self.key = key
        self.signature_bytes = signatures.plain_bytes(key.curve)
        self.is_in_parts = False
        name = mechanisms.HASHES.get(mechanism.type)
        self._hash = hashlib.new(name) if name else None
        self._data = bytearray()

    def require_length(self, signature: bytes) -> None:
        """ECDSA's r and s may be shorter than n, if they are equally long."""
        least = 2 if self.key.curve.family.signs_digest else self.signature_bytes
        if len(signature) % 2 or not least <= len(signature) <= self.signature_bytes:
            raise Refusal(CKR.SIGNATURE_LEN_RANGE)

    def update(self, data: bytes) -> None:
        self.is_in_parts = True
        if self._hash:
            self._hash.update(data)
        elif len(self._data) + len(data) > MAX_MESSAGE_BYTES:
            raise Refusal(CKR.DATA_LEN_RANGE, f"this mechanism takes up to {MAX_MESSAGE_BYTES} bytes")
        else:
            self._data += data

    def data(self) -> bytes:
        """ECDSA's digest, or Ed25519's message."""
        if self._hash:
            return self._hash.digest()
        if not self.key.curve.family.signs_digest:
            return bytes(self._data)
        digest = bytes(self._data[: self.signature_bytes // 2])  # ECDSA uses no more bits than n has
        if not 0 < len(digest) <= _MAX_DIGEST_BYTES:
            raise Refusal(CKR.DATA_LEN_RANGE, f"a digest has 1 to {_MAX_DIGEST_BYTES} bytes")
        return digest
