"""The `grader` command. Each subcommand imports its work only when it is called."""

import gc
import os
import signal
import sys

import typer

from grader.refusal import Refusal

from . import authoring, comparing, exporting, grading, kits, marking

app = typer.Typer(
    help="Grade programming assignments against a reference solution.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (grading, marking, exporting, comparing, kits, authoring):
    app.add_typer(group.app)


def _restart_in_utf8() -> None:
    """Start again in Python's UTF-8 mode if the locale has another encoding.

    A student's id is a file's name, and would otherwise change with the locale. Windows always has UTF-8 names.
    """
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main() -> None:
    _restart_in_utf8()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on the cores that runs need.
    gc.set_threshold(50_000)  # Imports make little garbage, and most of what grading makes is gone before that.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # So that runs and their folders are cleared away.
    try:
        app(prog_name="grader")
    except (Refusal, OSError) as error:
        from grader.reporting.terminal import say

        say(str(error), "red", stderr=True)
        sys.exit(2)
