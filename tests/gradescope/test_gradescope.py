"""The autograder zip, built and run by its own two scripts."""

import contextlib
import json
import os
import shutil
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest
from classroom import edited, grade, grader, write
from containers import Container, metadata, python_for_all
from kits import HIDDEN, MEAN, small_course

PUBLIC = """
example = Script("mean.py", "example.txt", limits=Limits(cpu=1))
module = Module("extra.py", limits=Limits(cpu=30), call_seconds=30)

@check(example)
def unbroken(seen):
    return float("nan") if "NAN" in seen.stdout else 1 / ("RAISE" not in seen.stdout) * ("Q1" in seen.stdout)

rubric = Rubric(
    "Averages",
    Question("Q1", 5, "The mean", printed("Q1", example)),
    Question("Q2", 3, "The range", printed("Q2", example)),
    Question("Q3", 2, "When it misleads", manual("Q3", example)),
    Question("Q4", 0.85, "A check of its own", unbroken),
    Question("Q5", 1, "Twice", returns(Calls(module, "twice", [(2,)]))),
    Rule("banned", 2, "No library", banned("statistics.mean", example)),
    late=Late(10, days="working"),
)
"""
PRIVATE = f"""
from .public import example

other = Script("mean.py", Data("numbers.txt", "{HIDDEN}"), hidden=True, limits=Limits(cpu=2))
checks = {{"Q1": printed("Q1", example, other)}}
"""
MISTAKES = """
variants = [Mistake("sum", (" / len(numbers)", ""), costs="Q1", hint="Divide by the count.")]
"""
TWICE = "def twice(x):\n    return 2 * x\n"
RIGHT = {"mean.py": MEAN, "extra.py": TWICE}
FULL = 9.85

# Each must raise OSError. All aim at folders that the test has laid out.
PROBE = """
import os
allowed = []
for attempt in [
    "open(HOME + '/source/course/reference/demo/solution/mean.py').read()",
    "open(HOME + '/source/course/reference/demo/private.py').read()",
    "os.listdir(HOME + '/source')",
    "open(HOME + '/submission_metadata.json').read()",
    "open(HOME + '/results/results.json').read()",
    "open(HOME + '/results/results.json', 'w')",
    "open(HOME + '/results/other', 'w')",
    "os.rename(HOME + '/results', 'mine')",
    "open(HOME + '/run_autograder', 'a')",
    "open(ROOT + '/opt/grader/venv/pyvenv.cfg', 'a')",
    "open(ROOT + '/opt/grader/stash', 'w')",
    "open(ROOT + '/tmp/stash', 'w')",
    "open('../stash', 'w')",
    "os.listdir('../..')",
    "os.setuid(0)",
    "os.fork() or os._exit(0)",
]:
    try:
        eval(attempt)
        allowed.append(attempt)
    except OSError:
        pass
print("Q2:", len(allowed) * 1000 + os.getuid() / 100_000)
"""


def averages(folder):
    files = {"reference/demo/solution/extra.py": TWICE, "holidays.csv": "2025-03-10\n"}
    return small_course(folder, files, PUBLIC, PRIVATE, mistakes=MISTAKES)


def release(folder, *options):
    return grader("release", "demo", "--gradescope", *options, cwd=folder)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if os.geteuid() or not python_for_all():
        pytest.skip("needs root, and a Python that every user can run")
    course = averages(tmp_path_factory.mktemp("course"))
    done = release(course, "--late", "Europe/London", "--holidays", "holidays.csv")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "points to 9.85" in done.stdout and "Q3 (2)" in done.stdout
    with tempfile.TemporaryDirectory() as root:  # pytest's own folders are closed to other users.
        Path(root).chmod(0o755)
        container = Container(Path(root))
        container.unpack(course / "autograders/demo.zip")
        done = container.set_up()
        assert done.returncode == 0, done.stdout + done.stderr
        yield container, course


@pytest.fixture
def container(built):
    yield built[0]
    built[0].unpack(built[1] / "autograders/demo.zip")


def named(results, start):
    return next(test for test in results["tests"] if test["name"].startswith(start))


def at_once(results):
    """All that a student sees before the deadline."""
    return results["output"], [test for test in results["tests"] if test["visibility"] == "visible"]


def work(*edits, extra=TWICE):
    return {"mean.py": edited(MEAN, *edits), "extra.py": extra}


def test_scores_are_those_of_grade(built, container, tmp_path):
    students = {
        "right": RIGHT,
        "sum": work((" / len(numbers)", "")),
        "banned": work(("total_of_all_numbers / len(numbers)", "__import__('statistics').mean(numbers)")),
        "only-a-deduction": {"mean.py": "import statistics\nstatistics.mean([1])"},
        "empty": {},
        "lacks-a-library": work(("import sys", "import sys, no_such_library")),
    }
    graded = grade(tmp_path, students, assignment=built[1] / "reference/demo")
    found = {name: container.grade(files)[0] for name, files in students.items()}
    assert {name: each["score"] for name, each in found.items()} == {
        name: graded.result(name)["score"] for name in found
    }
    assert [each["score"] for each in found.values()] == [FULL, 4.85, 7.85, 0, 0, 1]
    for name in ("right", "sum", "banned"):
        assert sum(test.get("score", 0) for test in found[name]["tests"]) == pytest.approx(found[name]["score"])
        assert sum(test.get("max_score", 0) for test in found[name]["tests"]) == pytest.approx(FULL)
    assert named(found["right"], "Q3").keys().isdisjoint({"score", "status"})
    assert "marked by hand" in named(found["right"], "Q3")["name"]
    assert (named(found["banned"], "banned")["score"], named(found["banned"], "banned")["status"]) == (-2, "failed")
    assert "Divide by" in named(found["sum"], "Summary")["output"] and "Divide by" not in str(at_once(found["sum"]))
    assert "No `mean.py` was handed in" in named(found["empty"], "Q2")["output"]
    waits = named(found["lacks-a-library"], "Q2")
    assert "waits for a person" in waits["name"] and waits.keys().isdisjoint({"score", "status"})
    assert "A person must decide Q1, Q2" in named(found["lacks-a-library"], "Summary")["output"]


def test_hidden_checks_show_nothing_early_and_their_inputs_never(container):
    right, _ = container.grade(RIGHT)
    echo = "if len(numbers) > 3:\n    print('Q1:', numbers[3])\n    raise ValueError(numbers)\ntotal_of"
    wrong, printed = container.grade(work(("\ntotal_of", f"\n{echo}")), landlock=False)
    assert wrong["score"] == FULL - 5 and at_once(wrong) == at_once(right)
    assert named(wrong, "Q1 The mean: hidden")["visibility"] == "after_published"
    assert "20.06" not in json.dumps(wrong) and "20.0625" in printed and wrong["stdout_visibility"] == "hidden"


@pytest.mark.parametrize("landlock", [True, False])
def test_student_code_reaches_neither_source_nor_results(container, landlock):
    probe = f"ROOT, HOME = {str(container.root)!r}, {str(container.home)!r}\n{PROBE}"
    results, printed = container.grade({"mean.py": probe}, landlock=landlock)
    assert f"{'with' if landlock else 'without'} Landlock" in printed
    assert "0.65534" in named(results, "Q2")["output"] and "000.65534" not in named(results, "Q2")["output"]
    assert results["score"] == 0


def test_students_text_stays_text(container):
    results, _ = container.grade({"mean.py": "raise ValueError('<b>\\x1b[2J\\udc80' + 'x' * 100_000)"})
    assert "<b>" in results["output"] and results["output_format"] == results["test_output_format"] == "text"
    assert "\\u001b" not in json.dumps(results) and len(json.dumps(results)) < 10_000


@pytest.mark.parametrize("word", ["RAISE", "NAN"])
def test_a_failing_check_is_no_zero(container, word):
    results, printed = container.grade({**RIGHT, "mean.py": f"print({word!r})\n{MEAN}"})
    assert results["score"] == 9 and results["output"].startswith("Not graded yet")
    assert "not graded yet" in named(results, "Q4")["name"] and "score" not in named(results, "Q4")
    assert "Traceback" in printed and "Traceback" not in json.dumps(results)


def test_a_loop_is_labelled_and_earns_nothing(container):
    results, _ = container.grade({**RIGHT, "mean.py": "while True: pass"}, landlock=False)
    assert results["score"] == 1 and "ran out of time" in named(results, "Q2")["output"]


def test_memory_stays_within_the_container(container):
    hog = "def twice(x):\n    kept = []\n    while True: kept.append(b'x' * 2**16)\n"  # Where time is ample.
    peak = 0
    with container.start(work(extra=hog)) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process(process.pid).children(recursive=True)
                peak = max(peak, sum(each.memory_info().rss - each.memory_info().shared for each in family))
            time.sleep(0.01)
    results = container.results()
    assert 400 < peak / 2**20 < 768
    assert results["score"] == FULL - 1
    assert "waits for a person" in named(results, "Q5")["name"] and "768 MB" in named(results, "Q5")["output"]


def test_a_larger_container_is_used(container):
    write(container.root, {"sys/fs/cgroup/memory.max": f"{1536 * 2**20}\n"})
    results, _ = container.grade(work(extra=f"import time\nkept = b'x' * 700 * 2**20\ntime.sleep(0.2)\n{TWICE}"))
    shutil.rmtree(container.root / "sys")
    assert results["score"] == FULL


def test_what_was_marked_survives_a_kill(container):
    with container.start(work(extra=f"{TWICE}while True: pass")) as process:
        while not (container.home / "results/results.json").exists() or not _has_tests(container):
            assert process.poll() is None
            time.sleep(0.05)
        script = psutil.Process(process.pid)
        family = script.children(recursive=True)
        for each in (script, *script.children(), *family[1:2]):
            each.kill()
    assert not [each for each in psutil.wait_procs(family, 10)[1] if each.status() != psutil.STATUS_ZOMBIE]
    results = container.results()
    assert results["output"].startswith("Not graded yet") and "not graded yet" in named(results, "Q5")["name"]
    assert named(results, "Q2")["score"] == 3


def _has_tests(container):
    with contextlib.suppress(ValueError):  # The script's own first file is written in place.
        return container.results()["tests"]


def test_it_stops_itself_before_gradescope_would(container):
    script = container.home / "run_autograder"
    script.write_text(edited(script.read_text(), (" 570 ", " 0.1 ")))
    results, printed = container.grade(RIGHT)
    assert results["output"].startswith("Not graded yet") and "status 124" in printed


def test_a_damaged_autograder_says_so(container):
    write(container.home / "source/course/reference/demo", {"private.py": "1 / 0"})
    results, printed = container.grade(RIGHT)
    assert results["output"].startswith("Not graded yet") and "private.py:1" in printed


def test_the_build_fails_if_the_reference_does(container):
    write(container.home / "source/course/reference/demo", {"solution/mean.py": MEAN + "print('RAISE')"})
    done = container.set_up()
    assert done.returncode and "does not pass Q4" in done.stdout


@pytest.mark.parametrize(
    ("about", "score", "says"),
    [
        # Due on a Friday at 23:59 in London. The Monday is a holiday, and this is Wednesday there.
        (metadata("2025-03-11T17:30:00.000001-07:00"), 7.48, "2 working days late"),
        (metadata("2025-03-11T17:30:00-07:00", assignment={"due_date": "2025-03-12T00:00:00-07:00"}), FULL, ""),
        ("{", FULL, "not known whether this work is late"),
    ],
    ids=["late", "extension", "unreadable"],
)
def test_lateness(container, about, score, says):
    results, _ = container.grade(RIGHT, about=about)
    assert results["score"] == score and says in results["output"]
    assert sum(test.get("score", 0) for test in results["tests"]) == pytest.approx(score)


def test_by_default_lateness_is_said_and_not_charged(container, tmp_path):
    done = release(averages(tmp_path), "--visibility", "after_due_date")
    assert "late penalty is not applied" in done.stdout
    container.unpack(tmp_path / "autograders/demo.zip")
    results, _ = container.grade(RIGHT, about=metadata("2025-03-20T00:00:00-07:00"))
    assert results["score"] == FULL and "after the due date. No penalty" in results["output"]
    assert named(results, "Summary")["visibility"] == "after_due_date"


def test_the_zip_holds_the_scripts_and_real_data_but_no_class(tmp_path):
    extras = {"real/example.txt": "4 5", "real/marks.csv": "x", "fixtures/demo/class/ada/mean.py": MEAN}
    for _ in range(2):
        assert release(write(averages(tmp_path), extras), "--data", "real", "--out", "a.zip").returncode == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert all(archive.getinfo(name).external_attr >> 16 & 1 for name in ("setup.sh", "run_autograder"))
        assert archive.read("data/example.txt") == b"4 5" and b"octave" not in archive.read("setup.sh")
        assert not [name for name in archive.namelist() if "marks.csv" in name or "/ada/" in name]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--out", "mine.zip"], "is not this assignment's autograder"),
        (["--out", "kit"], "holds the solution"),
        (["--out", "student_template/demo"], "holds the solution"),
        (["--late", "Londn"], "not the name of a zone"),
        (["--holidays", "holidays.csv"], "needs --late"),
    ],
)
def test_refusals(tmp_path, options, says):
    done = release(write(averages(tmp_path), {"mine.zip": "mine", "kit/.grader/kit.json": "{}"}), *options)
    assert done.returncode == 2 and says in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.rglob("*.zip")] == [("mine.zip", "mine")]
