"""Time what an instructor waits for after grading a large class of HW5: the class page, marking, and export."""

import argparse
import contextlib
import csv
import re
import shutil
import statistics
import subprocess
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import classes
from measuring import GRADER, Failed, grade, measure, scratch
from playwright.sync_api import Page, sync_playwright

QUESTION, SHARED, MARKS = "Q6b", "Q5b", 30
_PATIENCE_MS = 120_000
_IDLE = "body[aria-busy=false]"
_READ = "body:not(.reading)"
"""The page takes no mark until the answer has been there long enough to read. That wait is not timed."""
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def show(what: str, seconds: float) -> None:
    print(f"{what:<56}{seconds:8.2f} s", flush=True)


def graded(work: Path, students: int, seed: int) -> Path:
    """A download from Canvas in which no two answers to QUESTION are equal, and its gradebook."""
    expected = classes.scripts(work / "class", students, seed)
    gradebook = ["Student,ID,SIS Login ID,Section,HW5 (1)", "Points Possible,,,,100"]
    with zipfile.ZipFile(work / "download.zip", "w") as download:
        for id, name in enumerate(expected, 10_000):
            gradebook.append(f"{name},{id},{name},A,")
            for number, path in enumerate(sorted((work / "class" / name).iterdir())):
                text = path.read_text("utf-8").replace(f"{QUESTION}: ", f"{QUESTION}: In view {id}, ")
                download.writestr(f"{name}_{id}_{id}{number}_{path.name}", text)
    (work / "gradebook.csv").write_text("\n".join(gradebook), "utf-8")
    _, out = grade(classes.HW5, work / "download.zip", "--roster", work / "gradebook.csv")
    classes.confirm(out, {f"{name}_{id}": lost for id, (name, lost) in enumerate(expected.items(), 10_000)})
    return out


def timed(page: Page, action: Callable[[], object], until: str = "body") -> float:
    """Up to the first frame that shows the outcome."""
    started = time.perf_counter()
    action()
    page.wait_for_function("(selector) => document.querySelector(selector)", arg=until)
    page.evaluate(_PAINTED)
    return time.perf_counter() - started


def class_page(page: Page, out: Path) -> None:
    show("Open the class page", timed(page, partial(page.goto, (out / "index.html").as_uri())))
    show("Sort it by score", timed(page, partial(page.dispatch_event, ".sortable th:nth-child(2) button", "click")))
    scores = page.eval_on_selector_all(".sortable .sum", "(cells) => cells.map((cell) => Number(cell.dataset.n))")
    if not scores or scores != sorted(scores):
        raise Failed("the class page was not sorted")


@contextlib.contextmanager
def served(out: Path) -> Iterator[str]:
    started = time.perf_counter()
    with subprocess.Popen([*GRADER, "review", out], stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (address := next(filter(None, map(re.compile(r"http://\S+").search, server.stdout or ())), None)):
                raise Failed("`grader review` printed no address")
            show("Start `grader review`", time.perf_counter() - started)
            yield address[0]
        finally:
            server.terminate()


def in_a_browser(page: Page, out: Path, students: int) -> None:
    marks, saves = min(MARKS, students), []
    with served(out) as address:
        show("Open the marking page", timed(page, partial(page.goto, address), _IDLE))
        show("Open another question", timed(page, partial(page.select_option, "#question", QUESTION), _IDLE))
        for _ in range(marks):
            page.wait_for_selector(_READ)
            page.keyboard.type("4")
            saves.append(timed(page, partial(page.keyboard.press, "Enter"), _IDLE))
        show(f"Save a mark and see the next answer, median of {marks}", statistics.median(saves))
        show("    the slowest of them", max(saves))
        timed(page, partial(page.select_option, "#question", SHARED), _IDLE)
        equal = page.evaluate("state.shown.members.length")
        page.wait_for_selector(_READ)
        page.keyboard.type("1")
        show(f"Give one mark to {equal:,} equal answers", timed(page, partial(page.keyboard.press, "Enter"), _IDLE))
        if "Saved 1 for" not in page.inner_text("#saved"):
            raise Failed(f"the equal answers were not marked: {page.inner_text('#problem')}")
    if (saved := [row[QUESTION] for row in rows_of(out / "grades.csv")].count("4")) != marks:
        raise Failed(f"{saved} of {marks} marks reached grades.csv")


def in_a_spreadsheet(work: Path, out: Path) -> None:
    sheet = work / "marks.csv"
    show("`grader marks --out`", measure((*GRADER, "marks", out, "--out", sheet), cwd=work).wall)
    rows = rows_of(sheet)
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"mark": row["mark"] or row["out of"]} for row in rows)
    cost = measure((*GRADER, "marks", out, "--in", sheet), cwd=work)
    show(f"`grader marks --in`, {len(rows):,} rows, with new feedback", cost.wall)


def export(work: Path, out: Path) -> None:
    cost = measure((*GRADER, "export", out, work / "gradebook.csv"), cwd=work)
    show("`grader export`, with the feedback archive", cost.wall)
    _, *rows = rows_of(out / "upload" / "gradebook.csv")
    for row in rows:
        if float(row["HW5 (1)"]) != classes.result(out, f"{row['Student']}_{row['ID']}")["score"]:
            raise Failed(f"{row['Student']} has another grade in the gradebook")


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def week(work: Path, out: Path, students: int) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(bypass_csp=True)
        page.set_default_timeout(_PATIENCE_MS)
        class_page(page, out)
        in_a_browser(page, out, students)
    in_a_spreadsheet(work, out)
    export(work, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with scratch() as work:
        out = graded(work, options.students, options.seed)
        print(f"{options.students:,} students")
        week(work, out, options.students)


if __name__ == "__main__":
    main()
