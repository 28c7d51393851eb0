"""Write classes of distinct submissions whose verdicts are known, and check what the grader made of them."""

import json
import random
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from function_courses import module_of
from function_tasks import TASKS
from hw5_submissions import submission
from measuring import Failed

from grader.rubric import Assignment, Variant

COURSE = Path(__file__).resolve().parent.parent
HW5 = COURSE / "reference" / "cs540_hw5"
Verdicts = dict[str, set[str]]
"""The questions that each student loses."""

# Those that a cell of assertions can find too.
_NOTEBOOK_MISTAKES = "response-counted loocv-on-training-error six-orders split-not-seeded mean-of-the-folds"
# What a notebook's author adds to its plots, with the share of students who do.
_NOTEBOOK_STYLES = [
    (0.4, 'plt.scatter(df1["x"]', 'plt.figure(figsize=(8, 5))\nplt.scatter(df1["x"]'),
    (0.6, 'plt.xlabel("x")', 'plt.title("The data")\nplt.xlabel("x")'),
    (0.3, "plt.plot(orders, loocv_mse)", "fig, ax = plt.subplots(figsize=(7, 4))\nax.plot(orders, loocv_mse)"),
    (0.5, 'plt.ylabel("LOOCV MSE")', 'plt.ylabel("LOOCV MSE")\nplt.legend(["LOOCV", "Best order"])'),
    (0.4, "    for line in lines:", "    plt.figure(figsize=(9, 5))\n    for line in lines:"),
    (0.3, "    plt.title(name)", "    plt.title(name)\n    plt.grid(alpha=0.3)"),
    (0.3, '    plt.xlabel("Model order")', '    plt.xlabel("Model order")\n    plt.legend(range(1, 11), title="Seed")'),
    (0.25, '    plt.ylabel("MSE")', '    plt.ylabel("MSE")\n    plt.tight_layout()'),
    (0.05, 'print("Best order by', 'print(best_order, "Best order by'),  # It crashes.
]
PLAIN_TASKS = [task for task in TASKS if "np." not in task.examples and "pd." not in task.examples]


def write(folder: Path, works: Iterable[tuple[Mapping[str, bytes], set[str]]]) -> Verdicts:
    verdicts = {}
    for number, (files, lost) in enumerate(works):
        verdicts[student := f"s{number:05}"] = lost
        for name, content in files.items():
            (folder / student / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / student / name).write_bytes(content)
    return verdicts


def scripts(folder: Path, students: int, seed: int) -> Verdicts:
    """For HW5."""
    generator, record = random.Random(seed), (HW5 / "solution" / "hw5.csv").read_bytes()
    distinct: dict[str, set[str]] = {}
    while len(distinct) < students:
        script, lost = submission(generator)
        distinct[script] = lost
    return write(folder, (({"hw5.py": script.encode(), "hw5.csv": record}, lost) for script, lost in distinct.items()))


def cross_validations(assignment: Assignment, folder: Path, students: int, seed: int) -> Verdicts:
    """For CSCE 623: the reference with other folds and styles of plot each time, and in two of five a mistake."""
    generator, old = random.Random(seed), "np.random.default_rng(splitseed).permutation(np"
    mistakes = [each for each in assignment.mistakes if each.name in _NOTEBOOK_MISTAKES.split()]
    works = []
    for number in range(students):
        made = generator.sample(mistakes, generator.random() < 0.4)
        styles = [(plain, styled) for share, plain, styled in _NOTEBOOK_STYLES if generator.random() < share]
        own = Variant("distinct", (old, old.replace("splitseed", f"[splitseed, {seed}, {number}]")), *styles)
        works.append((assignment.submission("", *made, own).files, {id for each in made for id in each.costs}))
    return write(folder, works)


def plain_functions(folder: Path, students: int, seed: int) -> Verdicts:
    """For `PLAIN_TASKS`: a mix of right solutions, and in two of five a wrong one."""
    generator = random.Random(seed)
    works = []
    for number in range(students):
        failed = generator.sample(PLAIN_TASKS, generator.random() < 0.4)
        own = [
            generator.choice(task.wrong if task in failed else (task.reference, *task.right)) for task in PLAIN_TASKS
        ]
        code = f"# Student {number}\n{module_of(PLAIN_TASKS, own)}\n"
        works.append(({"work.py": code.encode()}, {f"{task.name}-written" for task in failed}))
    return write(folder, works)


def ridge_regressions(assignment: Assignment, folder: Path, students: int, seed: int) -> Verdicts:
    """For COM4509: the reference with another card number, and so another split, each time."""
    works: list[tuple[dict[str, bytes], set[str]]] = []
    for card in map(str, random.Random(seed).sample(range(30_000, 90_000), students)):
        files = assignment.submission("", Variant("distinct", ("20417", card))).files
        works.append(({name.replace("20417", card): content for name, content in files.items()}, set()))
    return write(folder, works)


def result(out: Path, student: str) -> dict[str, Any]:
    return dict(json.loads((out / "results" / f"{student}.json").read_bytes()))


def lost(out: Path, student: str) -> set[str]:
    return {each["id"] for each in result(out, student)["questions"] if each["status"] in ("fail", "partial")}


def confirm(out: Path, expected: Verdicts) -> None:
    """A quick wrong answer is no result."""
    waiting = set()
    for student, costs in expected.items():
        if lost(out, student) != costs:
            raise Failed(f"{student} lost {sorted(lost(out, student))}, not {sorted(costs)}")
        if not (out / "feedback" / f"{student}.html").exists():
            raise Failed(f"{student} has no feedback page")
        if not costs:
            waiting.add(result(out, student)["pending"])
    if len(waiting) > 1:
        raise Failed(f"right submissions have {sorted(waiting)} points waiting for a person: some were not decided")
