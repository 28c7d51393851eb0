"""`grader marks`."""

from pathlib import Path

from grader.gradebook import Store
from grader.refusal import Refusal
from grader.reporting import Publisher
from grader.reporting.publisher import write_whole
from grader.reporting.terminal import say
from grader.review.sheet import mark_sheet, take_marks


def marks(folder: Path, out: Path | None, back: Path | None, everything: bool) -> int:
    if bool(out) == bool(back):
        raise Refusal("Give either --out FILE, to write a mark sheet, or --in FILE, to take its marks.")
    with Store.open(folder) as store, store.exclusive():
        if out:
            if out.suffix.lower() in (".xlsx", ".xls", ".ods"):
                raise Refusal(f"A mark sheet is written as CSV: name it {out.with_suffix('.csv')}.")
            if out.exists():  # It may hold an evening's marking.
                raise Refusal(f"{out} exists. Remove it, or choose another name.")
            write_whole(out, mark_sheet(store, everything))
            say(f"Fill in the columns `mark` and `comment` of {out}, then run this again with --in {out}")
        elif back:
            taken = take_marks(store, back)
            store.database.flush()
            overview = Publisher(store).catch_up()
            say(f"New or changed marks: {taken}. Students with points that still wait: {overview.pending}.")
    return 0
