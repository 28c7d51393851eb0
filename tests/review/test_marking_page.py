"""The marking page, in Chromium and in Firefox: no mark is lost, or given by accident."""

import contextlib
import functools
import re

import pytest
from hand_marking import add_comment, give
from seminar import GROUP, OWN
from tabs import ChromiumTab, FirefoxTab, firefox, served

from grader.gradebook.hand_marks import Comment, Decision

LONG = 600_000


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def new_tab(request):
    if request.param == "chromium":
        yield functools.partial(ChromiumTab, request.getfixturevalue("browser"))
    else:
        with firefox() as started:
            yield functools.partial(FirefoxTab, started)


@pytest.fixture
def tabs(new_tab, seminar):
    """Start the server, and open a tab on each of its links that is asked for."""
    with contextlib.ExitStack() as stack:
        opened = []

        def start(*numbers, options=(), **timing):
            links = stack.enter_context(served(seminar.out, *options))
            for number in numbers:
                opened.append(tab := new_tab(links[number]))
                stack.callback(tab.close)
                tab.begin(**timing)
            return opened

        yield start
        assert not [error for tab in opened for error in tab.js("window.errors")]


def test_text_is_text(tabs, seminar, store):
    [tab] = tabs(0)
    tab.press("2", "c", "Good start. But", "Enter", "See the notes for more.")
    assert not seminar.decisions()
    tab.press("Control+Enter")
    assert seminar.points() == dict.fromkeys(GROUP, 2)
    assert "Good start. But<br />\nSee the notes for more." in seminar.page("g01")

    for number in range(9):
        add_comment(store, "why", Comment(f"Remark {number}.", -0.5, 5))
    saved = seminar.decisions()
    tab.press("b")
    for word in ("four", "text", "1/2", "wrong", "2 of 5"):
        tab.write(word)
        tab.press("Enter")
        assert f"“{word}” is not a number" in tab["#problem"] and not tab.count("#comments :checked")
        tab.press("Escape")
        tab.click("#points")
        tab.press(word, "Enter")
        assert f"“{word}” is not a number" in tab["#problem"]
        tab.press("Escape")
    assert seminar.decisions() == saved


def test_a_word_that_is_typed_slowly_leaves_no_mark(tabs, seminar):
    [tab] = tabs(0, slowMs=LONG)
    tab.press(*"four", "Enter")
    assert "“four” is not a number" in tab["#problem"]
    assert not seminar.points()
    tab.press("Escape", "f", "2", "Enter")
    assert sorted(set(seminar.points().values())) == [2, 5]


def test_a_note_is_for_one_student(tabs, seminar):
    [tab] = tabs(0)
    tab.click("#together")
    tab.press("0", "c", "See me.", "Control+Enter")
    assert (tab.value("#points"), tab.value("#note")) == ("0", ""), "an equal answer's mark is offered"
    assert "11 students" in tab["#save"]
    tab.press("c", "Well put.", "Escape")
    tab.click("#full")
    assert "Saved 5 for 11 students" in tab["#saved"]
    assert seminar.points() == dict.fromkeys(GROUP, 5) | {"g01": 0}
    tab.press("/", "g03", "Enter", "4", "Enter")
    notes = {student: decision.note for student, decision in seminar.decisions().items() if decision.note}
    assert notes == {"g01": "See me.", "g02": "Well put."}
    assert [student for student in GROUP if "Well put." in seminar.page(student)] == ["g02"]
    assert seminar.points() == dict.fromkeys(GROUP, 4) | {"g01": 0}


def test_hidden_names_are_nowhere_on_the_page(tabs):
    [tab] = tabs(0)
    tab.press("]", "]", "/", "priya", "Enter")
    assert "/Users/priyapatel" in tab["#answer"]
    tab.press("h")
    assert "▒▒▒" in tab["#answer .source"]
    assert not re.search("(?i)priya|patel|jos[eé]|nunez|li wu|王|ada ", tab["body"])


def test_a_conflict_shows_both_marks_and_enter_does_not_settle_it(tabs, seminar):
    ann, bo = tabs(1, 2, options=["--markers", "Ann,Bo"])
    for tab in (ann, bo):
        tab.press("/", "priya", "Enter")
    ann.press("3", "c", "Say more.", "Control+Enter")
    bo.press("3", "Enter", "Enter", "j")
    assert "Saved by Ann" in bo["#conflict"] and "Say more." in bo["#theirs"] and "Points: 3" in bo["#mine"]
    assert bo.in_view("#keep-mine") and seminar.decisions() == {"priya": Decision(3, note="Say more.")}
    bo.click("#keep-theirs")
    assert bo.value("#note") == "Say more."

    ann.press("b", "1", "Enter")
    bo.press("4", "Enter")
    bo.click("#keep-mine")
    assert seminar.decisions() == {"priya": Decision(4, note="Say more.")}
    ann.press("z")
    assert "Bo has changed" in ann["#problem"] and seminar.points() == {"priya": 4}
    ann.press("b")
    ann.click("#history summary")
    assert re.findall(r"Score (\d)\..*? (Ann|Bo) ·", ann["#history"]) == [("4", "Bo"), ("1", "Ann"), ("3", "Ann")]


def test_an_open_page_learns_of_a_regrade(tabs, seminar, store):
    for question in ("why", "both", "code", "report"):
        for student in (*GROUP, *OWN):
            give(store, student, question, Decision(1))
    asleep, awake = tabs(0, 0)
    awake.press("/", "wang", "Enter")
    awake.timing(pollMs=200)
    assert asleep["#left"] == "All is marked."
    seminar.hand_in("wang", "Thought again.")
    seminar.grade()
    awake.until("document.querySelector('#answer .warning')")
    assert "Thought again." in awake["#answer"] and "A regrade" in awake["#problem"] and awake["#left"] == "1 left"

    asleep.press("n")
    assert asleep["#who"] == "王伟" and "The submission has changed" in asleep["#answer .warning"]
    asleep.press("Enter")
    assert "Saved 1 for 1 student" in asleep["#saved"] and not store.final_grade("wang").doubt("why")


def test_whatever_is_done_can_be_undone(tabs, seminar):
    [tab] = tabs(0)
    tab.press("a", "Vague.", "Tab", "-1", "Enter", "c", "Hm.", "Control+Enter", "b")
    saved = seminar.decisions()
    tab.press("x")
    assert "Took the mark back for 12 students" in tab["#saved"] and not seminar.decisions()
    tab.press("z")
    assert "Undone for 12 students" in tab["#saved"] and seminar.decisions() == saved
    tab.click("#reverse")
    assert not seminar.decisions()
    tab.click("#undo")

    tab.press("v", "5", "Enter")
    assert "needs a reason" in tab["#problem"]
    tab.press("Ill that week.", "Enter", "b")
    assert seminar.points() == dict.fromkeys(GROUP, 4) | {"g01": 5}
    tab.press("x")
    assert seminar.decisions() == saved, "the mark under the override returns"

    tab.press("c", " A long note.", "Escape", "Escape")
    assert tab.value("#note") == "Hm."
    tab.press("z")
    assert "A long note." in tab.value("#note") and seminar.decisions() == saved


def test_escape_starts_the_points_again_and_keeps_whom_they_are_for(tabs, seminar):
    [tab] = tabs(0)
    tab.press("1.5", "Enter", "b")
    tab.click("#together")
    tab.press("4", "Escape", "2", "Enter")
    assert seminar.points() == dict.fromkeys(GROUP, 1.5) | {"g01": 2}


def test_an_answer_that_has_only_just_appeared_takes_no_mark(tabs, seminar):
    [tab] = tabs(0)
    tab.click("#full", times=2)
    assert seminar.points() == dict.fromkeys(GROUP, 5)

    tab.timing(readMs=LONG)
    tab.press("j", "f", "3.5", "Enter", "x")
    tab.click("#full")
    tab.click("#parts button")
    assert "Too soon" in tab["#problem"] and tab.value("#points") == "" and len(seminar.points()) == 12

    tab.timing(readMs=700, pauseMs=300)
    tab.click("#next")
    tab.until("!document.body.matches('.reading')")
    tab.press("f")
    assert len(seminar.points()) == 13


def test_a_reusable_comment_says_whom_it_changes_and_is_never_lost(tabs, seminar, store):
    vague = add_comment(store, "why", Comment("Vague.", -1, 5))
    for student, points in zip(GROUP, (None, None, 3, 3, 3), strict=False):
        give(store, student, "why", Decision(points, comments=(vague,)))
    one, two = tabs(0, 0)
    two.press("/", "priya", "Enter", "q")
    assert two.js("document.querySelector('#points').placeholder") == "4"
    one.click("#comments button")
    one.until("document.querySelector('#uses').textContent")
    assert "New points change 2 students" in one["#uses"]
    one.press("Tab", "-4", "Enter")
    assert "reaches 5 students, and changes the score of 2" in one["#saved"]

    two.press("Enter")
    assert "“−1 Vague.” is now “−4 Vague.”" in two["#theirs"] and "priya" not in seminar.points()
    two.click("#keep-mine")
    assert seminar.points()["priya"] == 1

    one.press("a", "Half a thou", "Escape", "j", "a")
    assert one.value("#editor textarea") == "Half a thou"
    one.click("#editor [name=discard]")


def test_messages_and_buttons_are_in_view(tabs, store):
    for number in range(9):
        add_comment(store, "why", Comment(f"Remark {number}, which is long enough to take more than one line.", -1, 5))
    [tab] = tabs(0)
    tab.press("7", "Enter")
    assert "from 0 to 5, not 7" in tab["#problem"]
    assert all(map(tab.in_view, ("#problem", "#save", "#points", "#note", "#answer .prose")))


def test_find_reaches_everyone_after_an_override(tabs, seminar):
    [tab] = tabs(0)
    tab.click("#marks button")
    tab.press("3", "Enter", "By luck.", "Enter")
    assert seminar.points("sum") == {"g01": 3} and tab.count("#groups button") == 16
    tab.press("/", "nunez", "Enter")
    assert tab["#who"] == "José Núñez"


def test_a_class_is_marked_by_mouse_alone(tabs, seminar):
    [tab] = tabs(0)
    assert "Ada Zee" in tab["#members"]
    for selector in ("#parts button:nth-child(4)", "#more", "#save", "#parts button", "#next", "#previous"):
        tab.click(selector)
    assert seminar.points() == dict.fromkeys(GROUP, 3.5) | {"jose": 0} and tab["#who"] == "José Núñez"
    tab.click("#back")
    tab.click("#take-back")
    tab.click("#next-question")
    tab.click("#full")
    assert seminar.points("both") == dict.fromkeys([*GROUP, *OWN], 5) and "jose" not in seminar.points()
    tab.click("#next-waiting")
    assert (tab.value("#question"), tab["#who"]) == ("why", "José Núñez")


def test_a_pdf_is_wide_and_does_not_keep_the_keys(tabs, seminar):
    [tab] = tabs(0)
    tab.press("]", "]", "]")
    assert tab.js("document.querySelector('#own iframe').clientWidth") > 680
    assert "their report" in tab["#answer"], "what was written to the student is about them"
    tab.click("#own iframe")
    tab.until("document.hasFocus() && document.activeElement.id === 'own'")
    tab.press("3", "Enter")
    assert set(seminar.points("report").values()) == {3}


def test_each_marker_has_a_share_and_the_class_page_compares_them(tabs, seminar):
    ann, bo = tabs(1, 2, options=["--markers", "Ann=L1,Bo"])
    assert (ann["#left"], bo["#left"], bo["#who"]) == ("12 left, all equal", "4 left", "José Núñez")
    ann.press("4", "Enter")
    bo.press("1", "Enter", "2", "Enter")
    assert ann["#left"] == "None left in this question." and bo.count("#groups button") == 4
    bo.click("#others")
    assert bo.count("#groups button") == 5
    bo.click("#groups button")
    assert bo["#owner"] == "Ann’s share"
