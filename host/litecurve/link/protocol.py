"""The wire protocol's numbers. The firmware's header and the tables in docs/protocol.md are made from these."""

import enum
from typing import NamedTuple

VERSION = 1
DEFAULT_BAUDRATE = 115200
MAX_FRAME_BYTES = 1280  # before escaping, with header and CRC
ID_BYTES = 8
HANDLE_BYTES = 1 + ID_BYTES
ENTROPY_BYTES = 32
NOISE_SAMPLES = 1024  # in a reply to NOISE
REPLY = 0x80  # set in a reply's code, so that an echo of the request is never taken for one
ANY_SLOT = 0xFF
KEPT_CURVE = 0x00  # in VERIFY, this and the id of an earlier one stand for the curve which that brought
# The bits of a new key's options. USAGE gives back the last two.
OVERWRITE = 0x01
ONLY_SIGNS = 0x10
ONLY_DERIVES = 0x20
GENERATED = 0x40  # beside those two in a record, if the device drew the key

STORE_VERSION = 1  # of the format in the flash
STORE_BYTES = 76 * 1024
STORE_KEYS = 32
FIRST_STORED = 0x80  # in a handle, the slot number of the store's first key
LABEL_BYTES = 64
KEY_ID_BYTES = 32  # a second name for a key, which PKCS#11 calls its CKA_ID
SALT_BYTES = 16
KDF_PARAMS_BYTES = 4 + SALT_BYTES
PART_BYTES = 384  # the most in a reply to STORE_LIST, STORE_SUMMARIES or STORE_READ
SEALING_KEY_BYTES = 32
TOKEN_BYTES = 16
LOGINS = 8  # that may be open at once
RESET_SECONDS = 10  # after power-on, in which a store is reset without its passphrase

FLAG = 0x7E
ESCAPE = 0x7D
ESCAPE_XOR = 0x20
FIRST_PLAIN = 0x20  # lower bytes are escaped, and dropped when they arrive bare


class Needs(enum.Flag):
    """What the firmware checks before it runs a command. A request proves a login by ending with its token."""

    NOTHING = 0
    SELFTEST = enum.auto()  # that has passed
    FLASH = enum.auto()  # is read first, whatever it holds
    STORE = enum.auto()  # that exists
    LOGIN = enum.auto()
    LOGIN_IF_STORED = enum.auto()  # a store and a login, if the handle is a stored key's
    OPTIONAL_LOGIN = enum.auto()  # a token may follow the shortest body


class Part(NamedTuple):
    """Of a request's body. One whose length varies has 0 `bytes`."""

    name: str
    bytes: int = 0


_HANDLE, _SLOT, _OPTIONS = Part("handle", HANDLE_BYTES), Part("slot", 1), Part("options", 1)
_CURVE, _PRIVATE, _PEER = Part("curve"), Part("private key"), Part("peer element")
_COFACTOR, _FIRST_SLOT = Part("cofactor", 1), Part("first slot", 1)
_MESSAGE = Part("the message's length", 4), Part("its first part")
_SEALING_KEY, _KDF_PARAMS = Part("sealing key", SEALING_KEY_BYTES), Part("KDF parameters", KDF_PARAMS_BYTES)
_NAMES = Part("label", LABEL_BYTES), Part("key ID", 1 + KEY_ID_BYTES)
_STORE = Needs.FLASH | Needs.STORE
_USES_KEY, _STORES_KEY = Needs.SELFTEST | Needs.LOGIN_IF_STORED, Needs.SELFTEST | _STORE | Needs.LOGIN


class Command(enum.Enum):
    """Members are (code, what it needs, the request's body, the reply's body). This is the firmware's table too."""

    HELLO = 0x01, Needs.NOTHING, (Part("entropy", ENTROPY_BYTES),), "a JSON object that describes the device"
    STATE = 0x02, Needs.NOTHING, (), "self-test passed (1), then a byte for each slot: 1 if occupied"
    SELFTEST = 0x03, Needs.NOTHING, (), "a byte for each test: 1 if passed"
    NOISE = 0x04, Needs.NOTHING, (), "1,024 raw samples (128), eight to a byte, the oldest in bit 0"
    RATE = (
        0x05,
        Needs.NOTHING,
        (Part("1 to raise the rate, else 0", 1),),
        "the high rate (4), 1 if in use (1)",
    )
    GOODBYE = 0x06, Needs.OPTIONAL_LOGIN, (), ""

    SCALAR_MULT = (
        0x10,
        Needs.SELFTEST,
        (Part("method", 1), Part("bits", 2), _CURVE, Part("scalar"), Part("element")),
        "element",
    )
    EXCHANGE_ONCE = 0x11, Needs.SELFTEST, (_COFACTOR, _CURVE, _PRIVATE, _PEER), "secret"
    VERIFY = (
        0x12,
        Needs.SELFTEST,
        (Part("curve, or a kept one"), Part("public key"), Part("signature"), *_MESSAGE),
        "",
    )
    MORE = (
        0x13,
        Needs.SELFTEST,
        (Part("the first request's id", ID_BYTES), Part("next part, or challenge")),
        "as to the first",
    )
    PUBLIC_ONCE = 0x14, Needs.SELFTEST, (_CURVE, _PRIVATE), "public key"
    SIGN_ONCE = 0x15, Needs.SELFTEST, (_CURVE, _PRIVATE, *_MESSAGE), "signature, or commitment"

    IMPORT = 0x20, Needs.SELFTEST, (_SLOT, _OPTIONS, _CURVE, _PRIVATE), "handle"
    GENERATE = 0x21, Needs.SELFTEST, (_SLOT, _OPTIONS, _CURVE), "handle"
    KEY = 0x22, Needs.NOTHING, (_SLOT,), "handle, curve"
    PUBLIC = 0x23, _USES_KEY, (_HANDLE,), "public key"
    EXCHANGE = 0x24, _USES_KEY, (_HANDLE, _COFACTOR, _PEER), "secret"
    ERASE = 0x25, Needs.LOGIN_IF_STORED, (_HANDLE,), ""
    ERASE_SLOT = 0x26, Needs.NOTHING, (_SLOT,), ""
    TENTATIVE = 0x27, Needs.NOTHING, (Part("1 to begin, or 0 to keep the keys made since", 1),), ""
    SIGN = 0x28, _USES_KEY, (_HANDLE, *_MESSAGE), "signature, or commitment"
    USAGE = 0x29, Needs.LOGIN_IF_STORED, (_HANDLE,), "the key's usage, as in its options (1)"

    STORE_STATE = (
        0x30,
        Needs.FLASH | Needs.OPTIONAL_LOGIN,
        (),
        "status (1), offset in the flash (4); of a store, its serial (8), KDF parameters (20)",
    )
    STORE_SALT = 0x31, Needs.NOTHING, (), "random bytes (16)"
    STORE_CREATE = 0x32, Needs.FLASH, (_SEALING_KEY, _KDF_PARAMS), "token (16)"
    STORE_UNLOCK = 0x33, _STORE, (_SEALING_KEY,), "token (16), the slot of each damaged key (1)"
    STORE_LOCK = 0x34, Needs.NOTHING, (), ""
    STORE_CHANGE = (
        0x35,
        _STORE | Needs.OPTIONAL_LOGIN,
        (_SEALING_KEY, Part("the new one", SEALING_KEY_BYTES), _KDF_PARAMS),
        "a new token (16), if it proved a login",
    )
    STORE_RESET = 0x36, Needs.FLASH | Needs.OPTIONAL_LOGIN, (Part("sealing key, or nothing"),), ""
    STORE_LIST = 0x37, _STORE, (_FIRST_SLOT,), "for the next few keys: handle, the label's length (1), label"
    STORE_READ = 0x38, _STORE, (_HANDLE, Part("part", 1)), "that part of the record's public data (up to 384)"
    STORE_IMPORT = 0x39, _STORES_KEY, (*_NAMES, _OPTIONS, _CURVE, _PRIVATE), "handle, public key"
    STORE_GENERATE = 0x3A, _STORES_KEY, (*_NAMES, _OPTIONS, _CURVE), "handle, public key"
    STORE_SUMMARIES = (
        0x3B,
        _STORE,
        (_FIRST_SLOT,),
        "the next slot (1); as `STORE_LIST`, with a summary after each label",
    )

    def __init__(self, code: int, needs: Needs, request: tuple[Part, ...], reply: str) -> None:
        self.code = code
        self.needs = needs
        self.request = request
        self.reply = reply
        # Without a token.
        self.least_bytes = sum(part.bytes for part in request)
        self.most_bytes = self.least_bytes if all(part.bytes for part in request) else MAX_FRAME_BYTES


class Status(enum.Enum):
    """Members are (code, meaning). Codes below FIRST_LINK_STATUS are also those of the C driver."""

    OK = 0x00, "done"
    BAD_CURVE = 0x01, "the curve's description is malformed"
    UNSUPPORTED = 0x02, "this profile cannot take the curve, the method or the scalar's length"
    NO_ORDER = 0x03, "the curve's order is unknown, so it allows no keys"
    BAD_SCALAR = 0x04, "the scalar or private key is out of range"
    BAD_ENCODING = 0x05, "the element's tag is wrong, or a part that must be zero is not"
    OUT_OF_RANGE = 0x06, "a coordinate of the element is out of range"
    NOT_ON_CURVE = 0x07, "the element is not on the curve"
    NOT_IN_SUBGROUP = 0x08, "the element is not in the subgroup of order n"
    IDENTITY = 0x09, "the peer's key or the shared secret is the identity (on X25519, all zero)"
    CORE_FAULT = 0x0A, "the coprocessor met a fault or is missing; try again, then load the bitstream again"
    BAD_SIGNATURE = 0x0F, "the signature is not valid for this message and public key"
    WANTS_MESSAGE = 0x10, "the device awaits the message's next part"
    MESSAGE_CHANGED = 0x11, "the message changed between its two readings, so it was not signed"

    BAD_FRAME = 0x40, "a frame arrived damaged or too long"
    BAD_VERSION = 0x41, "the device speaks another version of the protocol"
    BAD_COMMAND = 0x42, "the firmware does not know the command; build and load a newer one"
    BAD_REQUEST = 0x43, "the request's body is malformed"
    BAD_SLOT = 0x44, "there is no such slot"
    SLOT_OCCUPIED = 0x45, "the slot holds a key; erase it first, or choose another"
    SLOTS_FULL = 0x46, "every slot holds a key; erase one first"
    SLOT_EMPTY = 0x47, "the slot is empty; keys end when they are erased or the power does"
    STALE_KEY = 0x48, "the key was erased, and its slot now holds another"
    SELFTEST_FAILED = 0x49, "the device failed its self-test; `litecurve selftest` shows where"
    NOT_SEEDED = 0x4A, "the random generator has had no entropy from a host; connect again"
    NOISE_FAILED = (
        0x4B,
        "the noise source failed a health test, so no key is made or used; power the device off and on",
    )
    WRONG_USAGE = 0x4C, "the key may not be used for that; make another with the usage that you need"
    INTERRUPTED = 0x4D, "another request came between this one's parts; begin again"
    CURVE_NOT_KEPT = 0x4E, "the device no longer has the curve of that request; send the whole curve"

    NO_FLASH = 0x50, "no flash chip with room for the key store answers; keys in slots work without one"
    FLASH_PROTECTED = (
        0x51,
        "the flash chip is locked against writing; docs/troubleshooting.md says how to unlock it",
    )
    FLASH_FAILED = 0x52, "the flash chip did not take a write; check the board's power, and try again"
    REGION_TAKEN = 0x53, "the key store's region of the flash holds other data, which is left as it is"
    NO_STORE = 0x54, "the device has no key store yet; make one with `litecurve store init`"
    STORE_EXISTS = 0x55, "the device has a key store already; `litecurve store reset` erases it and its keys"
    STORE_DAMAGED = (
        0x56,
        "the key store's header is damaged, or a reset was cut short; `litecurve store reset --forgotten` clears it",
    )
    STORE_TOO_NEW = 0x57, "the key store is in a later format; build and load a newer firmware"
    STORE_LOCKED = (
        0x58,
        "the key store is locked, or this login has ended; unlock it with `litecurve store unlock`",
    )
    WRONG_PASSPHRASE = 0x59, "the passphrase is wrong"
    STORE_FULL = 0x5A, f"the key store is full, with {STORE_KEYS} keys; erase one first"
    LABEL_TAKEN = 0x5B, "another key has that label; erase it first, overwrite it, or choose another label"
    NO_SUCH_KEY = 0x5C, "the key was erased or replaced"
    KEY_DAMAGED = 0x5D, "its record in the flash is damaged or was altered; erase it, and make a new key"
    KEY_TOO_LARGE = 0x5E, "the key and its curve are too large for the key store; use a slot"
    RESET_REFUSED = (
        0x5F,
        "a reset needs the passphrase or a login; without them, power the device off and on, and within "
        f"{RESET_SECONDS} seconds make `litecurve store reset --yes --forgotten` its first command",
    )

    def __init__(self, code: int, meaning: str) -> None:
        self.code = code
        self.meaning = meaning


FIRST_LINK_STATUS = Status.BAD_FRAME.code
FIRST_STORE_STATUS = Status.NO_FLASH.code
