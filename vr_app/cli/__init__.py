"""The command line: names, options and help. Each command loads its work from `commands` when it runs."""

import os
import sys
import time
from collections.abc import Callable

import typer

from . import analyst, lab, models

app = typer.Typer(
    help="Action-prediction experiments in VR.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(lab.app)
app.add_typer(analyst.app)
app.add_typer(models.app, name="model")


def main(arguments: list[str] | None = None, clock: Callable[[], float] = time.perf_counter) -> None:
    """The entry point. `clock` is the only one that a session reads."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="cubelab", obj=clock)
    except OSError as error:
        place = f"{os.fsdecode(error.filename2 or error.filename)}: " if error.filename else ""
        sys.exit(
            f"{place}{error.strerror or error}. Check the path, that no other program holds it, and that the disk "
            "has room."
        )
    except ValueError as error:
        from ...stimuli.errors import UserError  # here, to keep --help quick

        if not isinstance(error, UserError):
            raise
        sys.exit(str(error))
