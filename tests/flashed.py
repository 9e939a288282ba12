"""A simulated board whose flash is a file, with a store that is ready made."""

import contextlib

import litecurve
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public
from litecurve.link import wire
from litecurve_boards.sim import simulator
from tests import stores

PRIVATE = 0x1234567890ABCDEF


def public_of(curve, private=PRIVATE):
    curve = litecurve.load_curve(curve)
    return encode_public(curve, reference.scalar_mult(curve, private, curve.generator))


def stored(label, curve="P-256", **options):
    curve = litecurve.load_curve(curve)
    private = curve.family.pack_private(curve, PRIVATE)
    return stores.Stored(label, private, public_of(curve), wire.pack_curve(curve, for_keys=True), **options)


def flash_with(folder, region):
    (folder / "board.flash").write_bytes(stores.chip(region))
    return folder / "board.flash"


def region_of(flash):
    """Nothing else in the chip may have been written."""
    region = flash.read_bytes()[stores.OFFSET :][: stores.REGION]
    assert flash.read_bytes() == stores.chip(region)
    return region


@contextlib.contextmanager
def powered(flash, profile="standard"):
    """Yields the device and its simulator."""
    with (
        contextlib.closing(simulator.start(profile, flash)) as running,
        litecurve.connect(running.address) as device,
    ):
        yield device, running
