"""The `litecurve` command. rich, `cryptography` and the key-file readers load only where they are used."""

import click

from litecurve.cli import (
    bench,
    compare,
    csr,
    demo,
    derive,
    doctor,
    kat,
    keys,
    leakage,
    noise,
    options,
    pkcs11,
    power,
    signing,
    sim,
    status,
    store,
    trace,
)
from litecurve.cli.program import Program
from litecurve.cli.target import Target
from litecurve.device.device import WAIT_SECONDS
from litecurve.link import ports, protocol

__all__ = ["main"]


@click.group(
    cls=Program,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        bench.bench,
        compare.compare,
        csr.csr,
        demo.demo,
        derive.derive,
        doctor.doctor,
        kat.kat,
        keys.erase,
        keys.import_key,
        keys.keygen,
        keys.pubkey,
        leakage.leakage,
        noise.noise,
        pkcs11.pkcs11,
        power.power,
        signing.sign,
        signing.verify,
        sim.sim,
        status.curves,
        status.info,
        status.selftest,
        store.store,
        trace.trace,
    ],
    epilog="Exit status: 0 done, 1 refused or failed, 2 wrong usage.",
)
@click.option(
    "-d",
    "--device",
    metavar="DEVICE",
    envvar="LITECURVE_DEVICE",
    help="A serial port, a pyserial URL, sim or sim:PROFILE.  [default: LITECURVE_DEVICE, else the board]",
)
@click.option(
    "--baudrate",
    metavar="RATE",
    type=options.Between(1, ports.MAX_BAUDRATE),
    default=protocol.DEFAULT_BAUDRATE,
    show_default=True,
    help="The rate that the bitstream was built for.",
)
@click.option("--keep-baudrate", is_flag=True, help="Stay at that rate, and do not try the board's highest.")
@click.option(
    "--wait",
    metavar="SECONDS",
    type=float,
    callback=options.seconds,
    default=WAIT_SECONDS,
    show_default=True,
    help="How long to wait for a port that another program has.",
)
@click.version_option(package_name="litecurve", message="litecurve %(version)s")
@click.pass_context
def main(context: click.Context, device: str | None, baudrate: int, keep_baudrate: bool, wait: float) -> None:
    """Key agreement and signatures on a LiteCurve device."""
    if device == "":  # an unset shell variable must not send a command to whichever board is attached
        raise click.UsageError("The name after -d is empty.")
    context.obj = Target(device, baudrate, keep_baudrate, wait)
