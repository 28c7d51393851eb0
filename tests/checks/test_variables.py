"""`variable`, its self-checks for a kit, and hidden reruns on other data."""

import json
import re

import pytest
from classroom import course, edited, grade, grader, ipynb, write
from kits import all_bytes, release, released

RAIN = "town,month,mm\nAyr,1,80.5\nAyr,2,60.25\nBath,1,41.5\nBath,2,\nCork,1,113.75\nCork,2,90.5\n"
OTHER_RAIN = "town,month,mm\nDeal,1,5150.5\nEly,1,7.25\nEly,2,9.5\n"
CELLS = (
    "import pandas as pd\nrain = pd.read_csv('data/rain.csv')",
    "md ## Task 1",
    "answer = rain.groupby('town').mm.mean()",
    "md ## Task 2",
    "answer = answer.idxmax()",
    "md ## Task 3",
    "wet = rain[rain.mm > 60]",
)
RUBRIC = """
work = Notebook("rain.ipynb", {f"T{n}": f"task {n}" for n in (1, 2, 3)})
rubric = Rubric(
    "Rain",
    Question("T1", 1, "Means", variable_digest(work, "answer", "T1")),
    Question("T2", 1, "Wettest", variable_shape(work, "answer", "T2")),
    Question("T3", 1, "Wet months", variable_digest(work, "wet")),
)
"""
PRIVATE = f"""
from .public import work

def on_both(name, section=None, **options):
    other = work.on(Data("rain.csv", {OTHER_RAIN!r}))
    return all_of(variable(work, name, section, **options), variable(other, name, section, **options))

checks = {{
    "T1": on_both("answer", "T1"),
    "T2": on_both("answer", "T2"),
    "T3": [on_both("wet", any_order=True), completes("T3", work.on(Data("rain.csv", {OTHER_RAIN!r})))],
}}
"""
MEAN, WETTEST, WET = CELLS[2], CELLS[4], CELLS[6]
# Each student's edits, their verdicts, what their kit says, and something that they are told.
STUDENTS = {
    "copy": ([], "pass pass pass", "pass pass pass", ""),
    "dict": (
        [(MEAN, "answer = {t: g.mm.sum() / g.mm.count() for t, g in rain.groupby('town')}"),
         (WETTEST, "answer = max(answer, key=answer.get)"),
         (WET, "wet = rain.query('mm > 60').sort_values('mm').reset_index(drop=True)[['mm', 'town', 'month']]")],
        "pass pass pass", "pass pass pass", "",
    ),
    "own-copy-of-the-data": ([("data/rain.csv", "rain (1).csv")], "pass pass pass", "pass pass pass", ""),
    "own-path": ([("data/rain.csv", "C:/Users/me/Downloads/rain.csv")], "pass pass pass", "pass pass pass", ""),
    "changed-later": ([(WET, f"{WET}\\nanswer = None")], "pass pass pass", "pass pass pass", ""),
    "fails-afterwards": ([(MEAN, f"{MEAN}\\nanswer.plott()")], "pass pass pass", "pass pass pass", ""),
    "sum": ([(".mean()", ".sum()")], "fail pass pass", "fail pass pass", "you have `140.75`; expected `70.375`"),
    "pasted": ([(WETTEST, "answer = 'Cork'")], "pass fail pass", "pass pass pass", "On a hidden input"),
    "number": ([("idxmax", "max")], "pass fail pass", "pass fail pass", "expected a str"),
    "misnamed": ([("wet =", "Wet =")], "pass pass partial", "pass pass fail", "You have `Wet`"),
    "in-place": ([(WET, "wet = rain.dropna(inplace=True)")], "pass pass partial", "pass pass fail", "is `None`"),
    "crash": ([("idxmax", "idxmost")], "pass fail pass", "pass fail pass", "AttributeError"),
    "follows-a-crash": ([(".mean()", ".maen()")], "fail review pass", "fail review pass", "maen"),
    "empty": ([(WETTEST, "# To do")], "pass fail pass", "pass fail pass", "no code under the heading of T2"),
    "no-heading": ([("## Task 2", "Next")], "review pass pass", "review pass pass", "not clear where T1 ends"),
    "ends-python": ([(WETTEST, "import os; os._exit(0)")], "pass fail pass", "pass fail pass", ""),
    "echoes": (
        [(WET, f"{WET}\\nassert len(rain) == 6, rain.to_csv()")], "pass pass partial", "pass pass pass", "hidden input",
    ),
}  # fmt: skip


def rain_course(folder, public=RUBRIC, private=PRIVATE):
    write(folder, {"fixtures/demo/inputs/data/rain.csv": RAIN})
    return course(folder, public, {"rain.ipynb": ipynb(*CELLS)}, **({"private": private} if private else {}))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rain")
    students = {
        name: {"rain.ipynb": edited(ipynb(*CELLS), *edits), "rain (1).csv": RAIN}
        for name, (edits, *_) in STUDENTS.items()
    }
    return grade(folder, students, assignment=rain_course(folder))


@pytest.mark.parametrize("student", STUDENTS)
def test_a_lab_is_graded_by_its_variables(graded, student):
    _, verdicts, _, says = STUDENTS[student]
    assert graded.done.returncode == 0, graded.done.stdout + graded.done.stderr
    assert " ".join(graded.statuses(student).values()) == verdicts, graded.said(student)
    assert says in json.dumps(graded.result(student))
    assert not any(secret in graded.page(student) for secret in ("Deal", "5150"))


@pytest.mark.parametrize("student", STUDENTS)
def test_the_self_checks_agree_as_far_as_they_can_see(graded, student):
    status = {1: "pass", 0: "fail", None: "review"}
    public = [
        status[part["finding"]["credit"]]
        for question in graded.result(student)["questions"]
        for part in question["findings"]
        if part["part"] == "public"
    ]
    assert " ".join(public) == STUDENTS[student][2]


def test_the_page_shows_the_value_and_the_line_that_set_it(graded):
    text = re.sub(r"<[^>]*>", "", graded.page("sum"))
    assert "You have" in text
    assert "mm.sum()" in text


def test_a_kit_checks_variables_without_holding_their_values(tmp_path):
    rain_course(tmp_path)
    kit = released(tmp_path)
    [goldens] = [data.decode() for name, data in all_bytes(kit).items() if name.endswith("goldens.json")]
    assert "digests" in goldens
    assert not any(value in goldens for value in ("70.3", "Cork", "113.7"))
    done = grader("check", cwd=write(kit, {"rain.ipynb": edited(ipynb(*CELLS), (".mean()", ".sum()"))}))
    assert (done.returncode, "not the right value" in " ".join(done.stdout.split())) == (1, True)


def test_a_kit_never_holds_the_value_of_a_variable(tmp_path):
    rain_course(tmp_path, RUBRIC.replace("variable_shape", "variable"), private="")
    done = release(tmp_path)
    assert (done.returncode, "variable_digest" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("check", "says"),
    [
        ("variable(work, 'totl')", "no variable `totl`"),
        ("variable(work, 'file')", "no plain value"),
        ("variable_digest(work, 'file')", "no plain value"),
        ("variable_digest(work, 'files')", "no plain value"),
        ("variable(work, 'nothing')", "is None"),
        ("variable(work, 'total', section='Q1')", "not a section"),
        ("variable(work, 'total', up_to='scale')", "'sign' or 'labels'"),
        ("variable(work.on(Data('numbrs.txt', '4')), 'total')", "replaces no input"),
    ],
)
def test_a_check_that_would_misgrade_is_refused(tmp_path, check, says):
    write(tmp_path, {"fixtures/demo/inputs/numbers.txt": "1 2"})
    solution = {
        "m.py": "file = open('numbers.txt')\ntotal = sum(map(int, file.read().split()))\nnothing, files = None, [file]"
    }
    public = "work = Module('m.py')\nrubric = Rubric('M', Question('Q1', 1, 'Total'))"
    private = f"from .public import work\nchecks = {{'Q1': {check}}}"
    done = grade(tmp_path, {"a": solution}, assignment=course(tmp_path, public, solution, private=private)).done
    assert (done.returncode, says in " ".join(done.stderr.split())) == (2, True), done.stderr


def test_calls_and_figures_of_a_rerun_are_hidden(tmp_path):
    write(tmp_path, {"fixtures/demo/inputs/rate.txt": "2"})
    code = (
        "import matplotlib.pyplot as plt\nrate = int(open('rate.txt').read())\n"
        "plt.plot([1, 2, 3], [rate, 2 * rate, 5])\ndef pay(hours): return rate * hours\n"
    )
    public = "work = Module('m.py')\nrubric = Rubric('M', Question('Q1', 1, 'Pay'), Question('Q2', 1, 'Plot'))"
    private = """
    from .public import work
    other = work.on(Data("rate.txt", "7741"))
    checks = {"Q1": returns(Calls(work, "pay", [1]), Calls(other, "pay", [1])), "Q2": figure(work, other)}
    """
    students = {"right": {"m.py": code}, "pasted": {"m.py": code.replace("int(open('rate.txt').read())", "2")}}
    graded = grade(tmp_path, students, assignment=course(tmp_path, public, {"m.py": code}, private=private))
    assert (graded.lost("right"), graded.lost("pasted")) == (set(), {"Q1", "Q2"})
    assert "7741" not in graded.page("pasted")


def test_a_section_of_blanks_does_not_complete(tmp_path):
    rubric = 'rubric = Rubric("T", Question("A", 1, "", completes("A", Notebook("w.ipynb", {"A": "task"}))))'
    codes = {"dots": "...", "named": "# Add them up.\ntotal = ...  # here", "pass": "pass", "done": "passed = [...]"}
    students = {name: {"w.ipynb": ipynb("md ## Task", code)} for name, code in codes.items()}
    graded = grade(tmp_path, students, assignment=course(tmp_path, rubric, students["done"]))
    assert [graded.statuses(name)["A"] for name in codes] == ["fail", "fail", "fail", "pass"]
