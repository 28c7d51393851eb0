"""Nothing is lost: not by a regrade, a kill, a second command or a full disk."""

import contextlib
import json
import multiprocessing
import random
import resource
import sqlite3
import sys
import time

import numpy as np
import pytest
from classroom import course, grader, write
from essays import ADA, BO, CLASS, CY, DI, ON_TIME, RUBRIC, week_in, work
from hand_marking import add_comment, give

from grader import Calls, Data, Limits, Module, Script
from grader.execution import Executor
from grader.execution.environments.environment import Environment
from grader.gradebook import Store, StoreError
from grader.gradebook.digests import digest, setting_of
from grader.gradebook.hand_marks import Comment, Decision
from grader.gradebook.observation_cache import ObservationCache
from grader.intake import Submission
from grader.observation import Cell, Observation, Variable
from grader.rubric import load_assignment


@pytest.fixture
def week(tmp_path, tmp_path_factory):
    return week_in(tmp_path, tmp_path_factory)


def decide(out, *marks):
    with Store.open(out) as store:
        for student, question, decision in marks:
            give(store, student, question, decision)


def no_sandbox():
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(1), "socketpair")
    rules.load()


def test_lateness_absentees_and_stray_files_reach_every_report(week):
    assert week.result(BO).items() >= {"score": 0, "late_days": 2, "late_penalty": 2, "name": "Bo Chen"}.items()
    assert week.result(ADA).items() >= {"score": 6, "late_days": 0, "late_penalty": 0}.items()
    assert "<b>2</b> before the penalty and <b>0</b> after" in week.page(BO)
    assert week.scores("late_days")[BO] == "2"
    for text in (week.done.stdout, (week.out / "index.html").read_text("utf-8")):
        assert "Ed Ford" in text and "stray.txt" in text


def test_new_weights_run_nothing_keep_marks_by_hand_and_say_what_moved(week):
    with Store.open(week.out) as store:
        vague = add_comment(store, "why", Comment("Vague.", -1, 5))
    override = Decision(3, override=True, reason="A slip of the pen.")
    decide(week.out, (ADA, "why", Decision(4)), (BO, "why", Decision(comments=(vague,))), (CY, "sum", override))
    week.edit(('"why", 5', '"why", 10'))
    said = week.grade(preexec_fn=no_sandbox).done.stdout
    assert "Code was run for 0 of 4" in said
    assert "As in the last run: --roster" in said
    assert f"Marks moved for 2:\n  {ADA}: 10 → 14 (why 4 → 8)\n  {BO}: 2 → 5 (why 4 → 8, late penalty 4 → 5)\n" in said
    assert week.scores() == {ADA: "14", BO: "5", CY: "5", DI: "2"}
    assert not any(week.scores("attention").values())
    assert "A slip of the pen." in week.page(CY)


def test_a_new_download_runs_only_who_changed_and_flags_their_marks(week):
    decide(week.out, *((student, "why", Decision(4)) for student in (ADA, CY, DI)))
    week.download({name: CLASS[name] for name in ("Bo Chen", "Cy Dunn")} | {"Ada Byron": (ON_TIME, work("Anew."))})
    said = week.grade("--forget").done.stdout
    assert "Code was run for 1 of 3" in said
    assert f"{ADA}: why: The submission has changed" in said
    assert f"kept from an earlier run: 1\n  {DI}" in said
    assert "submission has changed" not in week.page(ADA)
    assert week.scores() == {ADA: "10", BO: "2", CY: "6"}
    week.download(CLASS)
    week.grade()
    assert week.scores()[DI] == "6"
    assert not any(week.scores("attention").values())


def test_a_second_command_and_a_full_disk_leave_the_store_whole(week):
    decide(week.out, (ADA, "why", Decision(4)))
    with Store.open(week.out) as store, store.exclusive():
        assert "Another grader command is using" in week.grade(status=2).done.stderr
    week.edit(('"sum", 4', '"sum", 8'))
    week.grade(status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)))
    assert "If the disk is full" in week.done.stderr and "Traceback" not in week.done.stderr
    assert f"{ADA}: 10 → 14" in week.grade().done.stdout


@pytest.mark.parametrize(
    ("damage", "says"),
    [("PRAGMA user_version = 99", "has format 99"), ("PRAGMA application_id = 1", "not written by"), ("", "damaged")],
)
def test_a_store_that_cannot_be_read_is_left_alone(week, damage, says):
    path = week.out / "gradebook.sqlite"
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute(damage)
    if not damage:
        path.write_bytes(b"no database" * 100)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=says):
        Store.open(week.out)
    assert path.read_bytes() == before


def test_twenty_kills_lose_nothing_and_end_in_the_same_grades(tmp_path):
    chance, names = random.Random(1), [f"s{number:02}" for number in range(12)]
    assignment = course(tmp_path, RUBRIC, {})
    write(assignment / "solution", work())
    for name in names:
        write(tmp_path / "class" / name, work(name, chance.choice(["2 + 3", "6"])))
    killed, calm = tmp_path / "killed", tmp_path / "calm"
    arguments = ["grade", assignment, tmp_path / "class", "--out"]
    command = f"""
import tempfile, grader.cli
tempfile.tempdir = {str(write(tmp_path / "scratch", {}))!r}
grader.cli.app({[*map(str, arguments), str(killed)]})
"""
    given, kills, longest = {}, 0, 0.6
    forks = multiprocessing.get_context("forkserver")  # Starting Python anew would take most of the time.
    forks.set_forkserver_preload(["grader.cli", "grader.commands.grade", "filelock"])
    while kills < 20:
        (assignment / "public.py").write_text(
            "from grader import *" + RUBRIC.replace('"sum", 4', f'"sum", {4 + kills}')
        )
        if unmarked := [name for name in names if name not in given]:
            write(tmp_path / "class" / chance.choice(unmarked), work(f"Version {kills}."))
        (lock := killed / ".command.lock").unlink(missing_ok=True)
        process = forks.Process(target=exec, args=[command, {}])
        process.start()
        while not lock.exists() and process.is_alive():
            time.sleep(0.005)
        process.join(chance.uniform(0, longest))
        process.kill()
        process.join()
        assert process.exitcode in (0, -9)
        kills += process.exitcode == -9
        longest *= (1.05 if given else 1.5) if process.exitcode else 0.8  # About as long as the command takes.
        for path in killed.glob("results/*.json"):
            assert json.loads(path.read_bytes())["student"] == path.stem
        with Store.open(killed) as store:
            assert store.database.value("PRAGMA integrity_check") == "ok"
            assert {name: hand.decision for name, hand in store.marks("why").items()} == given
            if graded := [row.student for row in store.rows()]:
                given[name := chance.choice(graded)] = Decision(kills % 6)
                give(store, name, "why", given[name])
    assert len(given) > 3, "the kills came too early to show anything"
    for out in (killed, calm):
        assert grader(*arguments, out).returncode == 0
    write(
        tmp_path, {"marks.csv": "student,question,mark\n" + "".join(f"{n},why,{d.points}\n" for n, d in given.items())}
    )
    for out in (killed, calm):  # It also confirms a mark that was given just before its submission was replaced.
        assert grader("marks", out, "--in", tmp_path / "marks.csv", "--replace").returncode == 0
    ours, theirs = (
        {path.name: path.read_bytes() for path in (*out.glob("*/*"), out / "grades.csv")} for out in (killed, calm)
    )
    assert ours == theirs


class Counting:
    def __init__(self, observation):
        self.observation, self.runs = observation, 0

    def observe(self, submission, run, calls=(), shown=True):
        self.runs += 1
        return dict.fromkeys((run, *calls), self.observation)


@pytest.fixture
def remembering(week, tmp_path):
    assignment = load_assignment(str(week.out.parent / "reference" / "demo"))
    with Store(tmp_path) as store:
        yield lambda executor: (ObservationCache(store, assignment, executor, b"setting", "class"), store)


def test_arrays_come_back_exactly_are_kept_once_and_go_with_their_last_user(remembering):
    arrays = np.array([np.nan, -0.0, np.inf]), np.random.default_rng(0).random((500, 40))
    executor = Counting(Observation(variables=tuple(Variable("x", 1, array) for array in arrays)))
    memory, store = remembering(executor)
    run = Script("main.py")
    for student in ("ada", "bo", "ada"):
        found = memory.observe(Submission(student), run)[run].variables
    assert executor.runs == 2
    assert [(each.array.shape, each.array.tobytes()) for each in found] == [(a.shape, a.tobytes()) for a in arrays]
    for student, left in (("ada", 1), ("bo", 0)):
        remembering(executor)[0].forget_unused([student])
        assert store.database.value("SELECT count(*) FROM arrays") == left


@pytest.mark.parametrize(
    ("observation", "runs"),
    [
        (Observation(ending="time"), 1),
        (Observation(ending="wall"), 2),
        (Observation(cells=(Cell(number=1, ending="wall"),)), 2),
    ],
)
def test_what_the_clock_ended_is_run_again(remembering, observation, runs):
    memory, _ = remembering(executor := Counting(observation))
    for _ in range(2):
        assert list(memory.observe(Submission("ada"), Script("main.py")).values()) == [observation]
    assert executor.runs == runs


def test_every_part_of_a_run_and_its_setting_is_in_the_key(tmp_path):
    def runs():
        yield from (
            Script("a.py", *args) for args in ([], ["1"], ["1", "2"], ["12"], [Data("1", "x")], [Data("1", "y")])
        )
        yield from (Script("a.py", **each) for each in ({"stdin": "1"}, {"hidden": True}, {"limits": Limits(cpu=6)}))
        yield from (Calls(Module("a.py"), "f", [(each,)]) for each in (1, 1.0, True, "1", np.ones(2), np.ones((2, 1))))
        yield Calls(Module("a.py", call_seconds=4), "f", [(1,)])
        for text in "ab":
            yield Script("a.py", Data("file", write(tmp_path, {"file": text}) / "file"))

    keys = [digest(run) for run in runs()]
    assert len(set(keys)) == len(keys)
    assert keys == [digest(run) for run in runs()]

    def setting(inputs=b"1", watch="f", confined=True, library="numpy-2.0"):
        (packages := tmp_path / library / f"{library}.dist-info").mkdir(parents=True, exist_ok=True)
        python = Environment(sys.executable, (str(packages.parent),))
        with Executor({"data": inputs}, [watch], False, python=python) as executor:
            return setting_of(executor, confined)

    changes = [{}, {}, {"inputs": b"2"}, {"watch": "g"}, {"confined": False}, {"library": "numpy-2.1"}]
    assert len({setting(**change) for change in changes}) == 5
