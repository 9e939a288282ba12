"""Frames on the wire: flags, escapes and a CRC-32, after RFC 1662."""

import zlib

from litecurve.link.protocol import ESCAPE, ESCAPE_XOR, FIRST_PLAIN, FLAG, MAX_FRAME_BYTES

CRC_BYTES = 4
_ON_WIRE = [
    bytes([ESCAPE, byte ^ ESCAPE_XOR] if byte < FIRST_PLAIN or byte in (FLAG, ESCAPE) else [byte])
    for byte in range(256)
]


def encode(content: bytes) -> bytes:
    """The leading flag ends whatever noise came before."""
    checked = content + zlib.crc32(content).to_bytes(CRC_BYTES, "little")
    return bytes([FLAG]) + b"".join(_ON_WIRE[byte] for byte in checked) + bytes([FLAG])


class Decoder:
    """Finds frames in a stream of bytes, whatever lies between them."""

    def __init__(self) -> None:
        self._frame = bytearray()
        self._escaped = False
        self._last_frame = b""
        self.flags_in_a_row = 0

    @property
    def latest(self) -> bytes:
        """The frame that is arriving, or else the last one. It may be damaged."""
        return bytes(self._frame) or self._last_frame

    def feed(self, data: bytes) -> list[bytes | None]:
        """For each flag in `data`: the content that it closes, b"" if nothing, or None if that is damaged."""
        closed = []
        for byte in data:
            self.flags_in_a_row = self.flags_in_a_row + 1 if byte == FLAG else 0
            if byte == FLAG:
                closed.append(self._close())
            elif byte == ESCAPE:
                self._escaped = True
            elif byte >= FIRST_PLAIN and len(self._frame) <= MAX_FRAME_BYTES:
                self._frame.append(byte ^ ESCAPE_XOR * self._escaped)
                self._escaped = False
        return closed

    def _close(self) -> bytes | None:
        frame, self._frame, self._escaped = bytes(self._frame), bytearray(), False
        self._last_frame = frame or self._last_frame
        content, crc = frame[:-CRC_BYTES], int.from_bytes(frame[-CRC_BYTES:], "little")
        intact = CRC_BYTES < len(frame) <= MAX_FRAME_BYTES and zlib.crc32(content) == crc
        return content if intact or not frame else None
