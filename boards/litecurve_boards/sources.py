"""Where the C sources are: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_PACKED = _PACKAGE / "firmware_sources"

FIRMWARE = _PACKED if _PACKED.is_dir() else _PACKAGE.parents[1] / "firmware"
HARNESS = _PACKAGE / "harness.cpp"
