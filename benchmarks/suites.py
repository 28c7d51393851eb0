"""Time `passes`: under 100 ms a suite more than warm pytest, and 5 times as fast as a pytest for each student.

The peer is `pytest -q` in each student's folder, on all cores, with its output kept in a file. It is spared
confinement, limits of time, installed plugins, copying the tests, feedback pages and a gradebook.
"""

import argparse
import json
import os
import re
import statistics
import sys
import time
from pathlib import Path

from measuring import JOBS, Failed, grade, measure, scratch
from suite_classes import TEST_COUNT, SuiteClass
from suite_classes.line import LINE
from suite_classes.sales import SALES

from grader.execution import Executor
from grader.rubric import load_assignment

MOST_EXTRA_SECONDS = 0.1
LEAST_SPEED_UP = 5
REPEATS = 15
CLASSES = {"plain": LINE, "pandas": SALES}

RUBRIC = """
from grader import Module, Question, Rubric, passes
rubric = Rubric("Suite", Question("Q", {points}, "All", passes(Module("{module}.py"), "test_{module}.py")))
"""
# Plain pytest gets no plugins that the grader's own tests happen to have installed.
PYTEST = sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"
WITHOUT_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def write_course(suite: SuiteClass, work: Path, students: int) -> tuple[Path, dict[str, int]]:
    """Write the assignment and a class. Also return the scores."""
    assignment, module, tests = work / "reference" / suite.module, f"{suite.module}.py", f"test_{suite.module}.py"
    files = {
        assignment / "public.py": RUBRIC.format(points=TEST_COUNT, module=suite.module),
        assignment / tests: suite.tests,
        assignment / "solution" / module: suite.solution,
    }
    scores = {}
    for number in range(students):
        name = f"s{number:04}"
        code, scores[name] = suite.student(number)
        files[work / "class" / name / module] = files[work / "plain" / name / module] = code
        files[work / "plain" / name / tests] = suite.tests
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return assignment, scores


def under_warm_pytest(folder: Path, module: str) -> float:
    """Return the median seconds for the suite in a fork of a process that has run pytest before."""
    import pytest

    os.environ.update(WITHOUT_PLUGINS)
    arguments = ["-p", "no:cacheprovider", "-p", "no:terminal", "-c", os.devnull, f"--rootdir={folder}", str(folder)]
    pytest.main(arguments)
    del sys.modules[module], sys.modules[f"test_{module}"]
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        child = os.fork()
        if not child:
            os._exit(pytest.main(arguments))
        if os.waitpid(child, 0)[1]:
            raise Failed("the suite fails under pytest")
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def across_two_processes(folder: Path) -> float:
    """Return the median seconds for the suite with both processes confined, once their servers have started."""
    assignment = load_assignment(str(folder))
    [run] = assignment.runs
    seconds = []
    with Executor({}, (), confined=True) as executor:
        for _ in range(REPEATS + 1):
            started = time.perf_counter()
            seen = executor.observe(assignment.solution, run)[run]
            seconds.append(time.perf_counter() - started)
            if [step.test and step.test.state for step in seen.returned[1:]] != ["passed"] * TEST_COUNT:
                raise Failed("the suite fails across two processes")
    return statistics.median(seconds[1:])


def compare(suite: SuiteClass, students: int) -> bool:
    """Grade one class both ways, print the times, and tell whether they meet the targets."""
    with scratch() as work:
        assignment, scores = write_course(suite, work, students)
        ours, out = grade(assignment, work / "class")
        each = f'cd "$0" && {" ".join(PYTEST)} > report.txt; true'
        theirs = measure(
            ("sh", "-c", f"ls | xargs -P {JOBS} -n 1 sh -c '{each}'"), cwd=work / "plain", **WITHOUT_PLUGINS
        )
        for name, score in scores.items():
            passed = re.search(r"(\d+) passed", (work / "plain" / name / "report.txt").read_text("utf-8"))
            given = json.loads((out / "results" / f"{name}.json").read_bytes())["score"]
            if given != score or (int(passed[1]) if passed else 0) != score:
                raise Failed(f"{name} was not given {score} by both")
        across = across_two_processes(assignment)
        warm = under_warm_pytest(work / "plain" / "s0000", suite.module)
    speed_up = theirs.wall / ours.wall
    print(f"one suite of {TEST_COUNT} tests: {across * 1000:.0f} ms, and {warm * 1000:.0f} ms under warm pytest")
    print(f"{students} students on {JOBS} cores: {ours.wall:.1f} s ({ours.cpu:.1f} s of CPU), with reports")
    print(f"a pytest process for each: {theirs.wall:.1f} s ({theirs.cpu:.1f} s of CPU), {speed_up:.1f} times as long")
    return across - warm < MOST_EXTRA_SECONDS and speed_up >= LEAST_SPEED_UP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--classes", nargs="+", choices=CLASSES, default=list(CLASSES))
    options = parser.parse_args()
    met = []
    for name in options.classes:
        print(f"\nThe {name} class", flush=True)
        met.append(compare(CLASSES[name], options.students))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
