"""The pages in a real browser, and student text that must stay text."""

import shutil

import pytest
from classroom import HW5, ROOT, before, grade, hw5, write

ATTACK = "<img src=x onerror=alert(1)><script>alert(1)</script>{{ 7 * 7 }}"
ODD_NAMES = ["=1+1", "@SUM(A1)", "a;=2+2", "<b>#?%41", "red\x1b[31m"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    hostile = hw5(
        ("Q6b: No.", f"Q6b: {ATTACK}"),
        ("intercept + slope * 2021", repr(ATTACK)),
        before("X =", rf"sys.stdout.buffer.write(b'\xff\x00\x1b[2J')  # {ATTACK}"),
    )
    escapes = hw5(before("X =", r"raise ImportError('\x1b]0;title\x07[bold red]\x9b2J')"))
    students = {
        "right": hw5(),
        "hostile": hostile,
        "slips": hw5(("* 2021", "* 2022"), ("plot.jpg", "p" * 200 + ".png")),
        "crash": hw5(("np.linalg.inv(Z)", "np.linalg.inv(z)")),
    }
    return grade(tmp_path_factory.mktemp("pages"), students | dict.fromkeys(ODD_NAMES, escapes))


@pytest.fixture
def visit(browser, graded):
    pages = []

    def visit(name, **options):
        pages.append(page := browser.new_page(**options))
        page.events = []
        page.on("request", lambda request: page.events.append(request.url))
        page.on("dialog", lambda dialog: (page.events.append("dialog"), dialog.dismiss()))
        page.goto((graded.out / name).as_uri())
        return page

    yield visit
    for page in pages:
        page.close()


def test_a_page_shows_score_fixes_difference_code_and_figure(visit):
    page = visit("feedback/slips.html")
    assert page.inner_text(".total") == "77 of 100 so far"
    assert "prediction for 2022" in page.inner_text(".first li")
    assert [text[:8] for text in page.locator("#q-Q4 mark").all_inner_texts()] == ["-2195.83", "-2185.33"]
    assert "slope * 2022" in page.inner_text("#q-Q4 .line.at")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 600)") == [True, True]
    assert page.events == [page.url], "the page must need no other file"


def test_a_crash_is_one_thing_to_fix(visit):
    page = visit("feedback/crash.html")
    assert page.locator(".first li").count() == 1
    assert "np.linalg.inv(z)" in page.inner_text(".first .line.at")
    assert page.inner_text("#q-Q4 .verdict") == "Did not finish"


@pytest.mark.parametrize("name", ["feedback/slips.html", "feedback/hostile.html", "index.html"])
def test_it_fits_a_phone(visit, name):
    assert visit(name, viewport={"width": 340, "height": 700}).evaluate("document.documentElement.scrollWidth") == 340


def test_dark_mode_is_dark_and_print_is_not(visit):
    page = visit("feedback/slips.html", color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(background) == "rgb(20, 23, 28)"
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_student_text_stays_text_on_the_page(visit, graded):
    page = visit("feedback/hostile.html")
    assert ATTACK in page.inner_text("#q-Q6b blockquote")
    assert page.locator("script, img[src=x]").count() == 0
    assert page.events == [page.url]
    assert not {"\x00", "\x1b"} & set(graded.page("hostile"))


def test_student_text_stays_text_in_the_spreadsheet_and_terminal(graded):
    assert {"'=1+1", "'@SUM(A1)", "a;'=2+2"} <= {row["student"] for row in graded.rows()}
    assert "[bold red]" in graded.done.stdout
    assert not {"\x1b", "\x07", "\x9b"} & set(graded.done.stdout + graded.done.stderr)


def test_the_class_table_sorts_and_links(visit):
    page = visit("index.html")
    for descending in (False, True):
        page.click("th >> text=Score")
        scores = [float(text) for text in page.locator("td.sum").all_inner_texts()]
        assert scores == sorted(scores, reverse=descending)
        assert len(scores) == 9
    assert "predicts-2022" in page.inner_text(".mistakes")
    page.click(".sortable >> text=<b>#?%41")
    assert page.inner_text("h1") == "Feedback for <b>#?%41"


def test_a_course_can_replace_a_template(tmp_path):
    assignment = shutil.copytree(HW5, tmp_path / "reference" / HW5.name)
    shutil.copytree(ROOT / "fixtures" / HW5.name / "inputs", tmp_path / "fixtures" / HW5.name / "inputs")
    write(tmp_path, {"reports/feedback.html": "{{ result.student }} has {{ result.score|points }}"})
    assert grade(tmp_path, {"ada": hw5()}, assignment=assignment).page("ada") == "ada has 90"
