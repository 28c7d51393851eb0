"""Two markers use the page at random, while sheets come in and the class is regraded.

Each change to a mark is held against what its marker's screen showed just before, and what they did.
"""

import contextlib
import csv
import io
import random
from collections import Counter
from dataclasses import dataclass

import pytest
from classroom import write
from essays import as_csv
from hand_marking import add_comment
from seminar import GROUP, NAMES, OWN
from tabs import ChromiumTab, served

from grader.gradebook import Store
from grader.gradebook.editing import editing
from grader.gradebook.hand_marks import Comment
from grader.gradebook.history import History
from grader.refusal import Refusal
from grader.review.sheet_marks import take_marks
from grader.review.sheet_rows import mark_sheet

STEPS = 220
IDS = {name: id for id, name in NAMES.items()}
SCREEN = """(() => {
    const one = (selector) => document.querySelector(selector);
    const all = (selector) => [...document.querySelectorAll(selector)].map((each) => each.innerText.trim());
    return {
        student: one("#note-for").textContent,
        others: one("#equal").hidden || !one("#together").checked ? [] : all("#members button"),
        answer: one("#answer .prose").innerText.trim(),
        points: one("#points").value || one("#points").placeholder,
        comments: all("#comments label:has(:checked) span"),
        note: one("#note").value.trim(),
        override: one("#override").checked,
        saved_score: one("#marks [aria-current=true]").innerText.split(": ")[1],
        changes: document.querySelectorAll("#history li").length,
        conflict: !one("#conflict").hidden,
    };
})()"""


@dataclass
class Team:
    """Takes random steps, and checks what each one saved."""

    chance: random.Random
    seminar: object
    store: Store
    tabs: dict

    def __post_init__(self):
        self.history = History(self.store.database)
        self.answers = {id: f"Thought number {list(OWN).index(id)}." if id in OWN else "It adds." for id in NAMES}
        self.sheets = []
        self.states = {}
        self.saves = Counter()

    def state(self):
        return self.store.marks("why"), self.store.comments()

    def changes_of(self, step):
        """Take a step, and return the changes that it made to marks."""
        before = self.history.latest()
        step()
        self.states[self.history.latest()] = self.state()
        return self.history.between(before + 1, self.history.latest())[0]

    def use_page(self):
        marker, tab = self.chance.choice(list(self.tabs.items()))
        if self.chance.random() < 0.6:
            assert not self.changes_of(lambda: self.draft(tab))
        screen = tab.js(SCREEN)
        if screen["conflict"]:
            self.saves["conflict"] += 1
            assert not self.changes_of(lambda: tab.press(self.chance.choice(["Enter", "j"])))
            step = self.chance.choice(["#keep-mine", "#keep-theirs"])
        else:
            step = self.chance.choice(["Enter", "Enter", "#save", "f", "#full", "j", "k", "x", "z", "stray", "find"])
        if step == "stray":
            assert not self.changes_of(lambda: self.stray(tab))
        elif step == "z":
            self.check_undo(marker, self.changes_of(lambda: tab.press("z")))
        elif step == "find":
            name = self.chance.choice(["g01", "g02", "priya", "wu"])
            self.check(marker, screen, step, self.changes_of(lambda: tab.press("/", name, "Enter", "Escape")))
        elif step.startswith("#"):
            times = 2 if step in ("#save", "#full") and self.chance.random() < 0.5 else 1
            self.check(marker, screen, step, self.changes_of(lambda: tab.click(step, times)))
        else:
            self.check(marker, screen, step, self.changes_of(lambda: tab.press(step)))

    def draft(self, tab):
        kind = self.chance.choice(["points", "points", "part", "comment", "note", "alone", "news"])
        if kind == "points":
            tab.press("Escape", self.chance.choice(["0", "1.5", "3", "4,25", "7"]))
        elif kind == "part":
            tab.click(f"#parts button:nth-child({self.chance.randint(1, 6)})")
        elif kind == "comment":
            tab.press(self.chance.choice("qw"))
        elif kind == "note":
            tab.press("c", f"fix {self.chance.randrange(100)}", "Enter", "next", "Escape")
        elif kind == "alone" and tab.in_view("#equal"):
            tab.click("#together")
        elif kind == "news":
            tab.catch_up()

    def stray(self, tab):
        """Type a word where no box is, or go on typing at an answer that has not been read."""
        if self.chance.random() < 0.5:
            tab.write(self.chance.choice(["four", "fine", "text", "wrong", "1/2", "zero"]))
            tab.press("Enter", "Escape")
        else:
            tab.press("Escape")
            tab.timing(readMs=600_000)
            tab.press(*self.chance.choices(["f", "x", "3", "q", "Enter", "See the notes for more"], k=3))
            tab.timing(readMs=0)

    def check(self, marker, screen, step, changes):
        if not changes:
            return
        assert step != "#keep-theirs"
        self.saves[step] += 1
        shown = IDS[screen["student"]]
        meant = {shown, *(IDS[label.removesuffix(" (has a note)")] for label in screen["others"])}
        assert len({change.action for change in changes}) == 1
        for change in changes:
            assert (change.action.marker, change.question) == (marker, "why") and change.student in meant
            assert self.answers[change.student] == screen["answer"]
            assert screen["saved_score"] == ("?" if change.old is None else f"{change.old_score:g}")
            if change.student == shown:
                earlier = [each for each in self.history.of_answer(shown, "why") if each.action.id < change.action.id]
                unseen = [each for each in earlier[screen["changes"] :] if each.old != each.new]
                assert not unseen or unseen[0].old == change.old, "the mark that is replaced was on the screen"
            if step == "x":
                assert change.new is None
                continue
            full = step in ("f", "#full")
            assert change.new_score == (5 if full else float(screen["points"].replace(",", ".")))
            own_note = change.old.decision.note if change.old else ""
            assert change.new.decision.note == (screen["note"] if change.student == shown else own_note)
            comments = [self.store.comments()[id] for id in change.new.decision.comments]
            worded = {f"−{-comment.points:g} {comment.text}" for comment in comments}
            assert worded == set(screen["comments"]) or (full and not worded)

    def check_undo(self, marker, changes):
        for change in changes:
            self.saves["undo"] += 1
            number = int(change.action.source.removeprefix("undo of "))
            [undone] = [each for each in self.history.between(number, number)[0] if each.student == change.student]
            assert (undone.action.marker, undone.new, undone.old) == (marker, change.old, change.new)

    def use_sheet(self):
        """Write a sheet now, and hand in one that was written at some time."""
        self.sheets.append(list(csv.DictReader(io.StringIO("".join(mark_sheet(self.store, False))[1:]))))
        student, mark = self.chance.choice(["g01", "g02", "priya", "wu"]), self.chance.choice([0.5, 2, 4.5])
        rows = [dict(row) for row in self.chance.choice(self.sheets[-2:])]
        [row] = [row for row in rows if (row["student"], row["question"]) == (student, "why")]
        seen, row["mark"] = row["mark"], mark
        path = write(self.seminar.out.parent, {"s.csv": as_csv([list(row), *(each.values() for each in rows)])})

        def take():
            with contextlib.suppress(Refusal):
                take_marks(self.store, path / "s.csv")

        for change in self.changes_of(take):
            self.saves["sheet"] += 1
            assert (change.student, change.new_score, self.answers[student]) == (student, mark, row["answer"])
            assert seen == ("" if change.old is None else f"{change.old_score:g}")

    def reword(self):
        def change():
            with editing(self.store, "Cy", "test") as editor:
                editor.change_comment("why", 1, Comment("Vague.", -self.chance.randint(1, 4), 5))

        self.changes_of(change)

    def regrade(self):
        for student in self.chance.sample([*GROUP[:2], "priya", "wu"], 2):
            self.answers[student] = f"Version {self.chance.randrange(1000)}."
            self.seminar.hand_in(student, self.answers[student])
        assert not self.changes_of(self.seminar.grade)


@pytest.mark.parametrize("seed", [1])
def test_every_saved_mark_was_shown_and_meant_and_any_state_can_be_restored(seed, browser, seminar, store):
    with served(seminar.out, "--markers", "Ann,Bo", "--share", "question") as links:
        add_comment(store, "why", Comment("Vague.", -1, 5))
        add_comment(store, "why", Comment("No example.", -0.5, 5))
        tabs = {marker: ChromiumTab(browser, link).begin() for marker, link in (("Ann", links[1]), ("Bo", links[2]))}
        for tab in tabs.values():  # Both work on the same answers.
            tab.click("#others")
            tab.page.select_option("#question", "why")
            tab.settle()
        team = Team(random.Random(seed), seminar, store, tabs)
        for number in range(1, STEPS):
            if number % 70 == 0:
                team.regrade()
            team.chance.choices([team.use_page, team.use_sheet, team.reword], weights=[20, 2, 1])[0]()
        for tab in tabs.values():
            assert not tab.js("window.errors")
            tab.close()
        assert all(team.saves[each] for each in ("Enter", "f", "#full", "x", "undo", "sheet", "conflict")), team.saves

        for action in team.chance.sample(list(team.states), len(team.states)):
            with editing(store, "Cy", "test") as editor:
                editor.restore(action)
            assert team.state() == team.states[action]
        assert list(store.rows()) == [grade.row() for grade in store.final_grades()]
