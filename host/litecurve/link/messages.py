"""Sending a message that may not fit one frame, to sign or to verify it."""

from collections.abc import Callable
from dataclasses import replace

from litecurve.errors import LinkError
from litecurve.link.link import MAX_BODY_BYTES, Link, Reply
from litecurve.link.protocol import ID_BYTES, Command, Status

_LENGTH_BYTES = 4
_MOST_READINGS = 2  # Ed25519 hashes a message for its nonce, and again with the nonce's point


def request_with_message(
    link: Link,
    command: Command,
    body: bytes,
    message: bytes,
    token: bytes = b"",
    first_id: bytes | None = None,
) -> Reply:
    """The last reply, with the cycles of all. Any other request would cancel these, so other threads wait."""
    body += len(message).to_bytes(_LENGTH_BYTES)
    first_id, sent = first_id or link.next_id(), min(len(message), MAX_BODY_BYTES - len(body) - len(token))
    with link.held():
        reply = link.request(command, body + message[:sent] + token, first_id)
        timing = reply.timing
        while reply.status is Status.WANTS_MESSAGE:
            if sent == _MOST_READINGS * len(message):
                raise LinkError("the device asks for more than the whole message; load its bitstream again")
            start = sent % len(message)
            part = message[start : start + MAX_BODY_BYTES - ID_BYTES]
            sent += len(part)
            reply = link.request(Command.MORE, first_id + part)
            timing += reply.timing
    return replace(reply, timing=timing)


def request_with_challenge(
    link: Link,
    command: Command,
    body: bytes,
    digest: bytes,
    challenge: Callable[[bytes], bytes],
    token: bytes,
) -> Reply:
    """The same for a signature whose challenge this machine makes, from the commitment in the first reply."""
    with link.held():
        first = request_with_message(link, command, body, digest, token)
        if first.status is not Status.OK:
            return first
        last = link.request(Command.MORE, first.body[1:][:ID_BYTES] + challenge(first.body))
    return replace(last, timing=first.timing + last.timing)
