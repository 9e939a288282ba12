"""Turns every way in which a command can end into an exit status and at most one line."""

import contextlib
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

import click

from litecurve import textfile
from litecurve.cli import output
from litecurve.errors import LiteCurveError

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130
_GLOBAL_OPTIONS = ("-d", "--device", "--baudrate", "--keep-baudrate", "--wait")


class Program(click.Group):
    def main(self, *args: Any, **options: Any) -> NoReturn:
        options["standalone_mode"] = False  # errors come here instead of being printed by click
        status: int | None
        handler = signal.getsignal(signal.SIGINT)
        try:
            # A library's warning, with its line of source, tells a user nothing.
            with warnings.catch_warnings(action=None if sys.flags.dev_mode else "ignore"):
                status = super().main(*args, **options)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            status = WRONG_USAGE
        except click.UsageError as error:
            status = _report(_usage_message(error), WRONG_USAGE)
        except (click.Abort, KeyboardInterrupt) as error:
            # The notes say what has become of a write. click raises Abort from the KeyboardInterrupt.
            notes = getattr(error.__cause__ or error, "__notes__", ())
            status = _report("; ".join(["interrupted", *notes]), INTERRUPTED)
        except LiteCurveError as error:
            status = _report(str(error), FAILED)
        except OSError as error:
            status = _report(f"{error.filename or 'input or output'}: {textfile.reason(error)}", FAILED)
        except Exception as error:
            if sys.flags.dev_mode:
                raise
            status = _report(f"a bug in litecurve: {error!r}; PYTHONDEVMODE=1 shows where", FAILED)
        _drop_unwritable_output()
        if args or options.get("args") is not None:  # the caller is another program, which lives on
            _on_interrupt(handler)
        sys.exit(status or 0)


def ignore_interrupts() -> None:
    """For a command whose outcome is settled. A Ctrl-C from here on would report a failure that was none."""
    _on_interrupt(signal.SIG_IGN)


def _on_interrupt(handler: Any) -> None:
    with contextlib.suppress(ValueError):  # only the main thread is interrupted, and only it may set this
        signal.signal(signal.SIGINT, handler)


def _report(message: str, status: int) -> int:
    output.note(f"error: {message}")
    return status


def _usage_message(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption) and error.option_name in _GLOBAL_OPTIONS:
        return f"{error.option_name} goes before the command, as in `litecurve -d sim info`"
    message = " ".join(error.format_message().split())
    command = error.ctx.command_path if error.ctx else "litecurve"
    return f"{message}{'' if message.endswith(('.', '?', '?)')) else '.'} See `{command} --help`."


def _drop_unwritable_output() -> None:
    """Python flushes standard output once more as it exits, and would report the same failure again."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
