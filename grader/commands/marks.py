"""`grader marks`: write mark sheets and take them back, and read or undo the history of hand marks."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from grader.gradebook import Store
from grader.gradebook.editing import Editor, editing
from grader.gradebook.shares import SharedBy
from grader.refusal import Refusal
from grader.reporting import Publisher
from grader.reporting.publisher import write_whole
from grader.reporting.terminal import say
from grader.review.changes import history_sheet
from grader.review.markers import describe_share, login_name, share_work
from grader.review.sheet_marks import take_marks
from grader.review.sheet_rows import mark_sheet


def write_sheets(folder: Path, out: Path, everything: bool, markers: str | None, by: SharedBy | None) -> None:
    """Write one mark sheet, or one for each marker."""
    with Store.open(folder) as store, store.exclusive():
        if markers is None:
            _refuse_unfit(out)
            write_whole(out, mark_sheet(store, everything))
            say(f"Fill in the columns `mark` and `comment` of {out}, then run this again with --in {out}")
            return
        with store.transaction():  # If a sheet is refused, the shares stay as they were.
            shares = share_work(store, markers, by)
            paths = {marker: out.with_stem(f"{out.stem}-{marker}") for marker in shares.markers}
            for path in paths.values():
                _refuse_unfit(path)
        for marker, share in describe_share(store, shares).items():
            write_whole(paths[marker], mark_sheet(store, everything, marker))
            say(f"{paths[marker]}: {share}")
        Publisher(store).catch_up()
        say("Each marker fills in the columns `mark` and `comment`. Then run this again with --in, for each sheet.")


def take_sheet(folder: Path, sheet: Path, replace: bool) -> None:
    """Take the marks of a sheet, and bring the reports up to date."""
    with Store.open(folder) as store, store.exclusive():
        taken = take_marks(store, sheet, replace)
        store.database.flush()
        overview = Publisher(store).catch_up()
    say(f"New or changed marks: {taken.marks}. Students with points that still wait: {overview.pending}.")
    _say_what_changed(taken.students, taken.action)


def write_history(folder: Path, out: Path) -> None:
    """Write every change to a hand mark as CSV."""
    _refuse_unfit(out)
    with Store.open(folder) as store:
        write_whole(out, history_sheet(store))
    say(f"{out} lists each change. The numbers under `action` are for --undo and --restore.")


def undo(folder: Path, action: int) -> None:
    """Put back what one action replaced."""
    with _edited(folder, f"undo of {action}") as editor:
        editor.undo(action)


def restore(folder: Path, action: int) -> None:
    """Put all hand marks back as they were just after an action."""
    with _edited(folder, f"restore to {action}") as editor:
        editor.restore(action)


@contextlib.contextmanager
def _edited(folder: Path, source: str) -> Iterator[Editor]:
    with Store.open(folder) as store, store.exclusive():
        with editing(store, login_name(), source) as editor:
            yield editor
        store.database.flush()
        Publisher(store).catch_up()
    _say_what_changed(len(editor.students), editor.action)


def _say_what_changed(students: int, action: int | None) -> None:
    if action is None:
        say("Nothing has changed.")
    else:
        say(f"Students changed: {students}. To undo this, pass --undo {action}.")


def _refuse_unfit(path: Path) -> None:
    """Refuse a path to which a sheet must not be written."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise Refusal("A sheet is written as CSV: give it a name that ends in .csv.")
    if path.exists():  # It may hold an evening's marking.
        raise Refusal(f"{path} exists. Remove it, or choose another name.")
