"""The wire protocol's numbers. The firmware's header and the tables in docs/protocol.md are made from these."""

import enum

VERSION = 1
DEFAULT_BAUDRATE = 115200
MAX_FRAME_BYTES = 1280  # before escaping, with header and CRC
ID_BYTES = 8
ENTROPY_BYTES = 32
NOISE_SAMPLES = 1024  # in a reply to NOISE
REPLY = 0x80  # set in a reply's code, so that an echo of the request is never taken for one
ANY_SLOT = 0xFF
# The bits of a new key's options. USAGE gives back the last two.
OVERWRITE = 0x01
ONLY_SIGNS = 0x10
ONLY_DERIVES = 0x20

STORE_VERSION = 1  # of the format in the flash
STORE_BYTES = 76 * 1024
STORE_KEYS = 32
FIRST_STORED = 0x80  # in a handle, the slot number of the store's first key
LABEL_BYTES = 64
ALIAS_BYTES = 32  # a second name for a key, which PKCS#11 calls its CKA_ID
SALT_BYTES = 16
STRETCHING_BYTES = 4 + SALT_BYTES
PART_BYTES = 384  # the most in a reply to STORE_LIST or STORE_READ

FLAG = 0x7E
ESCAPE = 0x7D
ESCAPE_XOR = 0x20
FIRST_PLAIN = 0x20  # lower bytes are escaped, and dropped when they arrive bare


class Command(enum.Enum):
    """Members are (code, the request's body, the reply's body)."""

    HELLO = 0x01, "entropy (32)", "a JSON object that describes the device"
    STATE = 0x02, "", "self-test passed (1), then a byte for each slot: 1 if occupied"
    SELFTEST = 0x03, "", "a byte for each test: 1 if passed"
    NOISE = 0x04, "", "1,024 raw samples (128), eight to a byte, the oldest in bit 0"
    RATE = 0x05, "1 to raise the rate after the reply, else 0 (1)", "the high rate (4), 1 if it is in use (1)"
    SCALAR_MULT = 0x10, "method (1), bits (2), curve, scalar, element", "element"
    EXCHANGE_ONCE = 0x11, "cofactor (1), curve, private key, peer element", "secret"
    VERIFY = 0x12, "curve, public key, signature, the message's length (4), its first part", ""
    MORE = 0x13, "the id of the `SIGN` or `VERIFY` (8), the message's next part", "that of the first request"
    IMPORT = 0x20, "slot (1), options (1), curve, private key", "handle"
    GENERATE = 0x21, "slot (1), options (1), curve", "handle"
    KEY = 0x22, "slot (1)", "handle, curve"
    PUBLIC = 0x23, "handle", "public key"
    EXCHANGE = 0x24, "handle, cofactor (1), peer element", "secret"
    ERASE = 0x25, "handle", ""
    ERASE_SLOT = 0x26, "slot (1)", ""
    TENTATIVE = 0x27, "1 to begin, or 0 to keep the keys made since (1)", ""
    SIGN = 0x28, "handle, the message's length (4), its first part", "signature"
    USAGE = 0x29, "handle", "the key's limit, as in its options (1)"
    STORE_STATE = 0x30, "", "status (1), offset in the flash (4); of a store, its serial (8), stretching (20)"
    STORE_SALT = 0x31, "", "random bytes (16)"
    STORE_CREATE = 0x32, "sealing key (32), stretching (20)", ""
    STORE_UNLOCK = 0x33, "sealing key (32)", "the slot of each damaged key (1)"
    STORE_LOCK = 0x34, "", ""
    STORE_CHANGE = 0x35, "sealing key (32), the new one (32), its stretching (20)", ""
    STORE_RESET = 0x36, "", ""
    STORE_LIST = 0x37, "first slot (1)", "for the next few keys: handle, the label's length (1), label"
    STORE_READ = 0x38, "handle, part (1)", "that part of the record's public data (up to 384)"
    STORE_IMPORT = 0x39, "label (64), alias (33), options (1), curve, private key", "handle, public key"
    STORE_GENERATE = 0x3A, "label (64), alias (33), options (1), curve", "handle, public key"

    def __init__(self, code: int, request: str, reply: str) -> None:
        self.code = code
        self.request = request
        self.reply = reply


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
    INTERRUPTED = 0x4D, "another request came between the message's parts; begin again"

    NO_FLASH = 0x50, "no flash chip with room for the key store answers; keys in slots work without one"
    FLASH_PROTECTED = (
        0x51,
        "the flash chip is locked against writing; lift that with openFPGALoader's --unprotect-flash",
    )
    FLASH_FAILED = 0x52, "the flash chip did not take a write; check the board's power, and try again"
    REGION_TAKEN = 0x53, "the key store's region of the flash holds other data, which is left as it is"
    NO_STORE = 0x54, "the device has no key store yet; make one with `litecurve store init`"
    STORE_EXISTS = 0x55, "the device has a key store already; `litecurve store reset` erases it and its keys"
    STORE_DAMAGED = (
        0x56,
        "the key store's header is damaged, or a reset was cut short; `litecurve store reset` clears the store",
    )
    STORE_TOO_NEW = 0x57, "the key store is in a later format; build and load a newer firmware"
    STORE_LOCKED = 0x58, "the key store is locked; unlock it with `litecurve store unlock`"
    WRONG_PASSPHRASE = 0x59, "the passphrase is wrong"
    STORE_FULL = 0x5A, f"the key store is full, with {STORE_KEYS} keys; erase one first"
    LABEL_TAKEN = 0x5B, "another key has that label; erase it first, overwrite it, or choose another label"
    NO_SUCH_KEY = 0x5C, "the key was erased or replaced"
    KEY_DAMAGED = 0x5D, "its record in the flash is damaged or was altered; erase it, and make a new key"
    KEY_TOO_LARGE = 0x5E, "the key and its curve are too large for the key store; use a slot"

    def __init__(self, code: int, meaning: str) -> None:
        self.code = code
        self.meaning = meaning


FIRST_LINK_STATUS = Status.BAD_FRAME.code
FIRST_STORE_STATUS = Status.NO_FLASH.code
