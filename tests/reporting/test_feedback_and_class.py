"""What the feedback page and the class page say of a class that is only partly marked."""

import io
import re

import msgspec
import pytest
from classroom import course, grade, grader, ipynb, write
from PIL import Image
from review.tabs import served

from grader import Finding, Question, Script, ends_cleanly
from grader.gradebook import FinalGrade, Store
from grader.gradebook.records import FeedbackView
from grader.grading.result import ByHand, Part, Result
from grader.grading.scoring import mark_of
from grader.platforms.feedback_forms import FORMS
from grader.platforms.lateness import Lateness
from grader.reporting.feedback import fixes
from grader.reporting.pages import Templates
from grader.reporting.written import typeset_comment

SOLUTION = "def size(x):\n    return abs(x)\n\n\ndef twice(x):\n    return 2 * x\n"
RUBRIC = """
    work = Module("w.py")
    size, twice = returns(Calls(work, "size", [3, -4])), returns(Calls(work, "twice", [5]))
    rubric = Rubric(
        "T",
        Question("A", 10, "Both", size, twice, manual("A", work).worth(2)),
        Question("B", 30, "Why", manual("B", "why.txt")),
        Rule("ban", 1, "No eval", banned("eval", work)),
        late=Late(20),
    )
"""
MISTAKES = """
    variants = [
        Mistake("kept", ("abs(x)", "x"), costs="A", hint="The sign is kept."),
        Mistake("squared", ("2 * x", "x * x"), costs="A", hint="That is the square."),
    ]
"""
WHY = "Because $x^2$ is never negative."
STUDENTS = {
    "José": SOLUTION,
    "two-slips": SOLUTION.replace("abs(x)", "x").replace("2 * x", "x * x"),
    "zero-1": SOLUTION.replace("abs(x)", "max(x, 0)"),
    "zero-2": SOLUTION.replace("abs(x)", "x if x > 0 else 0"),
    "crash": SOLUTION.replace("abs(x)", "abs(y)"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("partly")
    assignment = course(folder, RUBRIC, {"w.py": SOLUTION, "why.txt": "It is so."}, mistakes=MISTAKES)
    students = {name: {"w.py": code, "why.txt": WHY} for name, code in STUDENTS.items()}
    done = grade(folder, students | {"no-code": {"notes.png": "x"}}, assignment=assignment)
    assert done.done.returncode == 0, done.done.stderr
    return done


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    yield page
    page.close()


def show(page, graded, name):
    page.goto((graded.out / name).as_uri())
    return page


def test_each_fault_has_its_own_hint_below_it(page, graded):
    show(page, graded, "feedback/two-slips.html")
    size, twice = page.locator(".first li").all_inner_texts()
    assert "size(-4)" in size and "The sign is kept." in size and "line 2" in size
    assert "twice(5)" in twice and "That is the square." in twice and "line 6" in twice
    assert re.search(r"(?s)size\(-4\).*sign is kept.*twice\(5\).*the square", page.inner_text("#q-A"))


def test_points_that_wait_are_named_on_a_phone(page, graded):
    show(page, graded, "feedback/José.html")
    assert page.inner_text("#q-A .points").split() == ["8", "/", "8", "+", "2", "to", "be", "marked"]
    assert page.inner_text(".first h2") == "Nothing to fix so far"


def test_a_rule_without_its_file_is_not_checked(page, graded):
    show(page, graded, "feedback/no-code.html")
    assert page.inner_text("#q-ban .verdict") == "Not checked"
    assert "Hand in that file" in page.inner_text(".first")


def test_the_class_page_rates_what_is_decided_and_lists_who_stopped(page, graded):
    show(page, graded, "index.html")
    assert page.inner_text("#hardest dd") == "A"
    assert "17%" in page.inner_text("#rate-A")
    assert "5 of 6 wait" in page.inner_text("#rate-B")
    assert page.locator("#stopped a").all_inner_texts() == ["crash", "no-code"]


def test_a_search_ignores_accents_and_is_there_after_back(page, graded):
    show(page, graded, "index.html")
    page.click("th >> text=Score")
    page.fill(".tools input", "jose")
    page.click(".sortable >> text=José")
    page.go_back()
    assert page.locator(".sortable tbody th").all_inner_texts() == ["José"]
    assert page.inner_text("[aria-sort]") == "Score"


def test_a_large_class_is_printed_whole(page, graded, tmp_path):
    html = (graded.out / "index.html").read_text("utf-8")
    row = re.search(
        r'(?s)<tr><th scope="row"><a href="feedback/crash.html">crash</a></th><td class="sum".*?</tr>', html
    )[0]
    write(tmp_path, {"index.html": html.replace(row, row * 295)})
    page.goto((tmp_path / "index.html").as_uri())
    assert page.locator(".sortable tbody tr:visible").count() == 250
    page.emulate_media(media="print")
    assert page.locator(".sortable tbody tr:visible").count() == 300


def test_one_comment_reaches_a_group_and_can_be_undone(page, graded):
    with served(graded.out) as links:
        page.goto(links[0])
        page.goto(page.evaluate("document.getElementById('wrong-answers').href"))
        assert page.locator("form").count() == 1
        page.fill("textarea", "Negate it: $-x$, and **not** 0.")
        page.click("form button")
        page.wait_for_selector("text=Saved for 2 students.")
    assert [name for name in STUDENTS if "Negate it" in graded.page(name)] == ["zero-1", "zero-2"]
    assert "<math" in graded.page("zero-1") and "<strong>not</strong>" in graded.page("zero-1")
    assert graded.result("zero-1")["score"] == 4
    with Store.open(graded.out) as store:
        assert list(store.group_comments().values()) == ["Negate it: $-x$, and **not** 0."]
    assert grader("marks", graded.out, "--undo", 1).returncode == 0
    assert "Negate it" not in graded.page("zero-1")


def test_the_late_penalty_is_stated_in_full_before_marking(graded):
    with Store.open(graded.out) as store:
        record = msgspec.structs.replace(store.final_grade("José").record, lateness=Lateness(3, 60, message="Late."))
        html = Templates("T", {}).feedback(FinalGrade.of(record, {}, {}).result, store.feedback_view("José"))
    assert "up to <b>24</b> points off, so at most <b>16</b> can be reached" in html


def test_a_comment_keeps_its_operators_and_prices():
    text = "2*3*4 and x**2 + y**2 in __init__ cost $5 and $6, if a <b and c> d"
    assert typeset_comment(text).striptags() == text


def test_feedback_as_text_has_a_formula_as_it_was_written():
    page = typeset_comment(r"It is $\frac{1}{2} x^2$, since $a<b$.").encode()
    assert FORMS[".txt"](page).decode() == "It is $\\frac{1}{2} x^2$, since $a<b$.\n"


def test_a_notebook_page_typesets_answers_and_shows_whole_figures(page, tmp_path):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2], label='a very long name for a line')\n"
    plot += "plt.legend(loc='upper left', bbox_to_anchor=(1, 1))"
    many = "for k in range(13):\n    plt.figure()\n    plt.plot([0, k])"
    notebook = ipynb("md # Part A", "md It is **least** at $x^2$, since no square is negative.", plot, many)
    rubric = """
        work = Notebook("w.ipynb", {"A": Section("part a")})
        rubric = Rubric("T", Question("A", 1, "Why", manual("A", work)))
    """
    graded = grade(tmp_path, {"ada": {"w.ipynb": notebook}}, assignment=course(tmp_path, rubric, {"w.ipynb": notebook}))
    assert graded.done.returncode == 0, graded.done.stderr
    show(page, graded, "feedback/ada.html")
    assert page.locator("blockquote math, blockquote strong").count() == 2
    assert "2 more of your figures are not shown" in page.inner_text("main")
    with Store.open(graded.out) as store:
        picture = store.feedback_view("ada").transcripts[0].pictures[0]
    assert Image.open(io.BytesIO(picture.data)).width > 6.4 * 72 + 50


def test_a_self_check_starts_at_the_first_fault_and_a_long_list_says_that_it_goes_on():
    marks = [lost(f"Q{number}", number, Finding(0, f"Fault {number}.")) for number in range(1, 6)]
    result = Result(assignment="a", student="ada", score=0, max_score=15, pending=0, data="", questions=tuple(marks))
    for self_check, first in ((True, ["1", "2", "3"]), (False, ["5", "4", "3"])):
        html = Templates("T", {}).feedback(result, FeedbackView([], []), self_check)
        assert re.findall(r'"what">Fault (\d)', html) == first
        assert "And 2 more below" in html


@pytest.mark.parametrize(("score", "told"), [(7, ["The sum is wrong."]), (2, ["The sum is wrong.", "Q: My reason."])])
def test_a_markers_reason_is_a_fault_only_if_it_lowered_the_mark(score, told):
    hand = ByHand(automatic=5, points=score, overridden=True, reason="My reason.", remarks=(), doubt="")
    mark = msgspec.structs.replace(lost("Q", 10, Finding(0.5, "The sum is wrong.")), score=score, by_hand=hand)
    found = fixes(Result(assignment="a", student="a", score=score, max_score=10, pending=0, data="", questions=(mark,)))
    assert [fix.finding.message for fix in found] == told
    assert sum(fix.lost for fix in found) == 10 - score


def lost(id, points, finding):
    return mark_of(Question(id, points, id, ends_cleanly(Script("w.py"))), [Part("public", points, False, finding)], [])
