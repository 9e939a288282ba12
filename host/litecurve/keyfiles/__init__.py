"""Key files: reading them and signatures in whatever form they come, and writing public keys and secrets."""

from litecurve.keyfiles.files import check_writable, open_input, read_input, write_file
from litecurve.keyfiles.formatting import FORMS, format_public
from litecurve.keyfiles.keys import PrivateKey
from litecurve.keyfiles.parsing import parse_private, parse_public
from litecurve.keyfiles.signature import signature_bytes

__all__ = [
    "FORMS",
    "PrivateKey",
    "check_writable",
    "format_public",
    "open_input",
    "parse_private",
    "parse_public",
    "read_input",
    "signature_bytes",
    "write_file",
]
