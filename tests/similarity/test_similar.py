"""`grader similar` flags copies and no honest pair, whatever form the work has."""

import csv
import io
import json
import random

import pytest
from classroom import HW5, RECORD, ROOT, SCRIPT, course, grader, ipynb, write
from disguises import LEVELS, disguised
from matplotlib.figure import Figure
from similar_work import SOLUTIONS, ten_line_programs

HONEST = {path.stem: path.read_text("utf-8") for path in sorted(SOLUTIONS.glob("*.py"))}
NAMES = list(HONEST)
ATTACK = "<img src=x onerror=alert(1)><script>alert(1)</script>{{ 7 * 7 }}"
TABLE_PRINTER = """

def framed(rows, gap=3):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    rule = "+" * gap
    lines = [rule.center(72, "~")]
    for position, row in enumerate(rows, start=1):
        cells = [str(cell).rjust(width + gap) for cell, width in zip(row, widths)]
        if position % 5 == 0 and position != len(rows):
            lines.extend([rule, rule.replace("-", ".")])
        lines.insert(len(lines), "|".join(cells).rstrip())
    return "\\n".join(lines).expandtabs(gap)
"""
ESSAY = (
    "Our heron survey covered nine reed beds between the weir and the old ferry steps. Counts were highest just after "
    "dawn, when the sluice was shut and small fish gathered in the slack water. We think the fall in winter comes from "
    "frozen margins rather than from disturbance, since the towpath was no busier then. A second observer would have "
    "let us estimate how many birds we missed behind the willows. Next season we would mark each stand on a map, walk "
    "the route in both directions, and note the height of the river at the gauge before every count. The juveniles "
    "kept to the shallow ditch by the pumping station, where the adults seldom came, and they flushed at a greater "
    "distance. None of this shows why the colony moved upstream, though the felled alders seem the likeliest reason. "
    "Anglers told us that two nests had stood in those trees for as long as they could remember, and that otters "
    "returned in the same spring, so we cannot rule out that the birds simply followed easier fishing elsewhere. "
    "We thank the lock keeper for lending us his boat, and for the tea on the coldest of those mornings."
)


class Compared:
    def __init__(self, work, students, *options, assignment=HW5):
        for student, files in students.items():
            write(work / "class" / student, files if isinstance(files, dict) else {"hw5.py": files})
        self.out = work / "out"
        self.done = grader("similar", assignment, work / "class", "--out", self.out, *options)
        assert self.done.returncode == 0, self.done.stderr
        with (self.out / "similarity.csv").open(encoding="utf-8-sig", newline="") as file:
            self.rows = list(csv.DictReader(file))
        self.flagged = [{row["student"], row["other"]} for row in self.rows if row["flagged"] == "yes"]

    def row(self, *pair):
        return next(row for row in self.rows if {row["student"], row["other"]} == set(pair))

    def page_of(self, *pair, suffix=""):
        return self.out / "similar-pairs" / f"pair-{self.flagged.index(set(pair)) + 1}{suffix}.html"


def copy_of(number, level):
    return disguised(HONEST[NAMES[number]], level, random.Random(number))


def pdf(text):
    figure = Figure(figsize=(12, 8))
    words = text.split()
    figure.text(0.05, 0.3, "\n".join(" ".join(words[start : start + 12]) for start in range(0, len(words), 12)))
    figure.savefig(data := io.BytesIO(), format="pdf")
    return data.getvalue()


# Each copy, with the work that it is made from.
COPIES = {
    **{level: (NAMES[number], copy_of(number, level)) for number, level in enumerate(LEVELS)},
    "does not parse": (NAMES[6], "print 'hello'\nx = (1,\ndef broken(:\n" + copy_of(6, "names")),
    "saved as UTF-16": (NAMES[7], {"Homework 5.py": HONEST[NAMES[7]].replace("\n", "\r\n").encode("utf-16")}),
    "in a notebook": (NAMES[8], {"hw5.ipynb": ipynb("%matplotlib inline", "md # Mine", copy_of(8, "names"))}),
    "hostile": (NAMES[9], f"# {ATTACK}\n# by hostile\n{HONEST[NAMES[9]]}\nprint('{ATTACK}')"),
    "of the solution": ("(reference)", disguised(SCRIPT, "names", random.Random(0))),
    "last year's": ("veteran (2026)", copy_of(-1, "order")),
}
RING = {
    f"ring{number}": disguised(HONEST[NAMES[10]], level, random.Random(number)) for number, level in enumerate(LEVELS)
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    work = tmp_path_factory.mktemp("similar")
    students = {name: HONEST[name] for name in NAMES[:-3]} | RING | {name: code for name, (_, code) in COPIES.items()}
    students[NAMES[12]] += TABLE_PRINTER
    students[NAMES[20]] += disguised(TABLE_PRINTER, "names", random.Random(0))
    students[NAMES[13]] = {"hw5.py": HONEST[NAMES[13]], "report.pdf": pdf(ESSAY)}
    students[NAMES[21]] = {"hw5.py": HONEST[NAMES[21]], "notes.ipynb": ipynb(f"md {ESSAY}"), "bad.pdf": "no PDF"}
    students |= {"partner": copy_of(14, "layout"), "resitter": HONEST[NAMES[-2]], "empty": ""}
    past = {"veteran": NAMES[-1], "resitter": NAMES[-2], "twin1": NAMES[-3], "twin2": NAMES[-3]}
    write(work / "2026", {f"{student}/hw5.py": HONEST[name] for student, name in past.items()})
    write(work, {"roster.csv": f"username,name,team\npartner,Pat Lee,A\n{NAMES[14]},Sam Roe,A\n"})
    return Compared(work, students, "--earlier", work / "2026", "--roster", work / "roster.csv")


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_is_flagged(compared, copy):
    assert {copy, COPIES[copy][0]} in compared.flagged


def test_one_copied_function_and_a_copied_report_are_flagged(compared):
    assert compared.row(NAMES[12], NAMES[20])["remark"].startswith("one function")
    assert {NAMES[12], NAMES[20]} in compared.flagged
    assert {NAMES[13], NAMES[21]} in compared.flagged
    assert "bad.pdf</code> is damaged" in (compared.out / "similarity.html").read_text("utf-8")


def test_nobody_else_is_flagged(compared):
    """Not a group, a student's own earlier work, or two of a past class either."""
    copies = [{name, source} for name, (source, _) in COPIES.items()] + [{NAMES[12], NAMES[20]}, {NAMES[13], NAMES[21]}]
    assert [pair for pair in compared.flagged if pair not in copies and not pair <= {*RING, NAMES[10]}] == []
    scores = [float(row["score"]) for row in compared.rows]
    assert scores == sorted(scores, reverse=True)


def test_the_pages_show_the_ring_and_keep_students_text_as_text(compared, browser):
    page = browser.new_page()
    page.on("dialog", lambda dialog: pytest.fail("a student's script ran"))
    page.goto((compared.out / "similarity.html").as_uri())
    assert page.inner_text("#clusters") == f"6: {', '.join(sorted([NAMES[10], *RING]))}"
    assert "cheat" not in page.inner_text("body").lower()
    page.click("tr:has-text('hostile') >> text=Open")
    assert "Only these 2 of" in page.inner_text("#passages")
    assert ATTACK in page.inner_text("main")
    assert page.locator("main img, main script").count() == 0
    hidden = compared.page_of("hostile", NAMES[9], suffix="-no-names").read_text("utf-8")
    assert "Student A" in hidden
    assert "hostile" not in hidden


@pytest.mark.parametrize("size", [2, 3, 5, 10])
def test_a_small_honest_class_has_no_flag(tmp_path, size):
    assert Compared(tmp_path, {name: HONEST[name] for name in random.Random(size).sample(NAMES, size)}).flagged == []


def test_short_programs_are_too_short_to_tell(tmp_path):
    compared = Compared(tmp_path, ten_line_programs(300, seed=1))
    assert compared.flagged == []
    assert "too short to tell" in {row["remark"] for row in compared.rows}


def test_the_starter_counts_for_nothing(tmp_path):
    rubric = 'rubric = Rubric("Demo", Question("A", 1, "", printed("A", Script("hw5.py"))))'
    assignment = course(tmp_path, rubric, {"hw5.py": "print('A:', 1)"})
    starter = HONEST[NAMES[0]]
    students = {name: HONEST[name] for name in NAMES[1:9]} | {"ada": starter + "x = 1\n", "bo": starter + "y = 2\n"}
    assert Compared(tmp_path, students, assignment=assignment).flagged == [{"ada", "bo"}]
    write(tmp_path, {"student_template/demo/hw5.py": starter})
    assert Compared(tmp_path, students, assignment=assignment).flagged == []


def test_matlab_is_compared_under_other_names(tmp_path):
    code = (ROOT / "reference/cisc271_a2/solution/a2_00000000.m").read_text("utf-8")
    copy = "\n".join(line for line in code.split("\n") if not line.strip().startswith("%"))
    for old, new in {"rmsvars": "errs", "lowndx": "best", "rmstrain": "a", "rmstest": "b"}.items():
        assert old in copy
        copy = copy.replace(old, new)
    students = {"ada": {"a.m": code}, "bo": {"b.m": copy}, "cy": {"c.m": "x = 1;\ndisp(x)"}}
    assert Compared(tmp_path, students).flagged == [{"ada", "bo"}]


def test_a_rare_wrong_answer_is_shown_and_no_mark_or_feedback_changes(tmp_path):
    slip = SCRIPT.replace("* 2021", "* 1987")
    students = {name: {"hw5.py": code, "hw5.csv": RECORD} for name, code in {"a": slip, "b": slip, "c": SCRIPT}.items()}
    for student, files in students.items():
        write(tmp_path / "class" / student, files)
    assert grader("grade", HW5, tmp_path / "class", "--out", tmp_path / "out").returncode == 0
    graded = {
        path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.suffix in (".json", ".html", ".csv")
    }
    compared = Compared(tmp_path, students)
    assert compared.row("a", "b")["shared_wrong_answers"] == "Q4"
    assert json.loads(graded[tmp_path / "out/results/a.json"])["score"] > 0
    assert {path: path.read_bytes() for path in graded} == graded
