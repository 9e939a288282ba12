"""`pkcs11`: where other programs find the PKCS#11 module."""

import os

import click


@click.command()
def pkcs11() -> None:
    """Print the path of the PKCS#11 module, and build it if needed.

    Building needs a C compiler and p11-kit's header. It needs no device.
    """
    from litecurve.pkcs11.building import module_path

    click.echo(os.fsencode(module_path()))  # as it is, for `$(litecurve pkcs11)`
