"""What the module, its slot and the token are, which mechanisms they have, and random numbers."""

import hashlib
import re
import secrets
from collections import defaultdict
from importlib import metadata

from litecurve.curves.curve import Curve
from litecurve.device.logins import MAX_PASSPHRASE_BYTES
from litecurve.pkcs11 import mechanisms
from litecurve.pkcs11.application import SLOT, Application
from litecurve.pkcs11.board import Token
from litecurve.pkcs11.messages import UNAVAILABLE, Output
from litecurve.pkcs11.standard import CKF, CKR, Refusal

_NAME = "LiteCurve"
_STANDARD = bytes([2, 40])
_NO_VERSION = bytes(2)
_SEED_BYTES = 32
_MAX_RANDOM_BYTES = 16 << 20
_NO_LIMIT = 0  # CK_EFFECTIVELY_INFINITE


def C_GetInfo(_: Application, info: Output) -> None:
    version = _version(metadata.version("litecurve"))
    info.put_structure(
        "2s32sL32s2s", _STANDARD, _text(_NAME, 32), 0, _text(f"{_NAME} key store", 32), version
    )


def C_GetSlotList(application: Application, with_token: int, slots: Output) -> str | None:
    absence = _why_absent(application) if with_token else None
    slots.put_numbers(*([] if absence else [SLOT]))
    return absence


def C_GetSlotInfo(application: Application, slot: int, info: Output) -> str | None:
    require_slot(slot)
    absence = _why_absent(application)
    flags = CKF.REMOVABLE_DEVICE | CKF.HW_SLOT | (0 if absence else CKF.TOKEN_PRESENT)
    info.put_structure(
        "64s32sL2s2s", _text(f"{_NAME} board", 64), _text(_NAME, 32), flags, *[_NO_VERSION] * 2
    )
    return absence


def C_GetTokenInfo(application: Application, slot: int, info: Output) -> None:
    token = token_in(application, slot)
    names = (
        _text(_NAME, 32),
        _text(_NAME, 32),
        _text(token.capabilities.profile, 16),
        _text(token.state.serial.hex(), 16),
    )
    flags = (
        CKF.RNG | CKF.LOGIN_REQUIRED | (CKF.TOKEN_INITIALIZED | CKF.USER_PIN_INITIALIZED) * token.state.exists
    )
    writable = [session.is_writable for session in application.sessions.values()]
    sessions = _NO_LIMIT, len(writable), _NO_LIMIT, sum(writable)
    pin_lengths = MAX_PASSPHRASE_BYTES, 1  # an older store may have a shorter one than C_SetPIN takes
    memory = [UNAVAILABLE] * 4
    versions_and_time = _NO_VERSION, _version(token.capabilities.firmware_version), _text("", 16)
    info.put_structure(
        "32s32s16s16s11L2s2s16s", *names, flags, *sessions, *pin_lengths, *memory, *versions_and_time
    )


def C_GetMechanismList(application: Application, slot: int, types: Output) -> None:
    types.put_numbers(*sorted(_curves_by_mechanism(token_in(application, slot))))


def C_GetMechanismInfo(application: Application, slot: int, mechanism: int, info: Output) -> None:
    curves = _curves_by_mechanism(token_in(application, slot)).get(mechanism)
    if not curves:
        raise Refusal(CKR.MECHANISM_INVALID)
    flags = CKF.HW | CKF.EC_NAMEDCURVE | CKF.EC_UNCOMPRESS | _purpose(mechanism)
    for curve in curves:
        flags |= CKF.EC_F_2M if curve.family.is_binary else CKF.EC_F_P
    bits = [curve.field_bits for curve in curves]
    info.put_structure("3L", min(bits), max(bits), flags)


def C_GenerateRandom(application: Application, session: int, random: Output) -> None:
    """The host's share keeps them secret from whoever listens on the board's line."""
    application.session(session)
    if random.length > _MAX_RANDOM_BYTES:
        raise Refusal(CKR.ARGUMENTS_BAD, f"one call gives up to {_MAX_RANDOM_BYTES >> 20} MiB")
    seed = application.board.random(_SEED_BYTES) + secrets.token_bytes(_SEED_BYTES)
    random.put_bytes(hashlib.shake_256(seed).digest(random.length))


def require_slot(slot: int) -> None:
    if slot != SLOT:
        raise Refusal(CKR.SLOT_ID_INVALID)


def token_in(application: Application, slot: int) -> Token:
    require_slot(slot)
    try:
        return application.board.recent_token()
    except Refusal as refusal:
        if refusal.code is CKR.DEVICE_REMOVED:
            raise Refusal(CKR.TOKEN_NOT_PRESENT, str(refusal)) from None
        raise


def _why_absent(application: Application) -> str | None:
    try:
        token_in(application, SLOT)
    except Refusal as refusal:
        if refusal.code is CKR.TOKEN_NOT_PRESENT:
            return str(refusal)
    return None


def _curves_by_mechanism(token: Token) -> dict[int, list[Curve]]:
    curves: dict[int, list[Curve]] = defaultdict(list)
    for curve, key_type in mechanisms.KEY_TYPES.items():
        if token.capabilities.has(curve):
            signing = key_type.signing if token.capabilities.signs(curve) else ()
            for mechanism in (key_type.generating, *signing, *key_type.deriving):
                curves[mechanism].append(curve)
    return curves


def _purpose(mechanism: int) -> int:
    if mechanism in mechanisms.GENERATING:
        return CKF.GENERATE_KEY_PAIR
    return CKF.SIGN | CKF.VERIFY if mechanism in mechanisms.SIGNING else CKF.DERIVE


def _text(text: str, size: int) -> bytes:
    return text.encode("ascii", "replace").ljust(size)


def _version(text: str) -> bytes:
    found = re.match(r"(\d\d?)\.(\d\d?)", text)
    return bytes(map(int, found.groups())) if found else _NO_VERSION
