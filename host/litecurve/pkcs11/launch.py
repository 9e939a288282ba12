"""The script that the shim runs, with its socket as standard input. It cuts the helper's ties to the program.

Python is started with -I, so neither the working directory nor PYTHONPATH decides what is imported. The
arguments are the folders where the packages were when the module was built.
"""

import os
import sys


def _launch() -> None:
    if os.fork():  # no child is left for the program to wait for, or to leave as a zombie
        os._exit(0)
    os.setsid()  # a Ctrl-C is for the program, which may live through it
    if sys.stderr is None:  # the program has closed it, and the board's port must not get its number
        os.dup2(1, 2)  # the null device
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor > 2:
            os.closerange(descriptor, descriptor + 1)  # unlike close(), it passes over the listing's own
    # The program's OpenSSL may be set up to load this very module, and each helper would start another.
    os.environ["OPENSSL_CONF"] = os.devnull
    sys.path[:0] = [folder for folder in sys.argv[1:] if folder not in sys.path]

    from litecurve.pkcs11.serving import serve

    serve(keeps_log=bool(os.environ.get("LITECURVE_PKCS11_LOG")))


if __name__ == "__main__":
    _launch()
