"""Time what judging a gradient descent adds, for students whose own search would take hours: at most 20 s of CPU."""

import shutil
import sys
from pathlib import Path

import classes
from measuring import Failed, grade, scratch

MOST_SECONDS = 20
REFERENCES = classes.COURSE / "reference"
# 125 settings, each with 500 passes over all rows in place of 500 steps, and a progress figure after every step.
EPOCHS = {
    "for _ in range(iterations):": "for _ in range(iterations):\\n      for start in range(0, len(X) - B, B):",
    "generator.choice(len(X), B, replace=False)": "slice(start, start + B)",
    "w = w - eta * gradient": "w = w - eta * gradient; loss = sum((y - X @ w) ** 2)",
}


def ridge_student() -> dict[str, str]:
    """Return COM4509's solution with a far longer descent."""
    (path,) = (REFERENCES / "com4509_a1" / "solution").glob("*.ipynb")
    notebook = path.read_text("utf-8")
    for old, new in EPOCHS.items():
        if old not in notebook:
            raise Failed(f"COM4509's solution no longer has {old}")
        notebook = notebook.replace(old, new)
    return {path.name: notebook}


def logistic_student() -> dict[str, str]:
    """Return a script with CS464's whole grid, and both exact searches of its 4,000 features."""
    return {"q2.py": (classes.COURSE / "tests/fixtures/cs464_hw2/ascent/q2.py").read_text("utf-8")}


def added_seconds(work: Path, name: str, questions: list[str], files: dict[str, str]) -> float:
    """Grade one student with and without the questions' private checks, and return the difference in CPU."""
    assignment = shutil.copytree(REFERENCES / name, work / "reference" / name)
    shutil.copytree(classes.COURSE / "fixtures" / name, work / "fixtures" / name)
    student = work / name / "student"
    student.mkdir(parents=True)
    for file, text in files.items():
        (student / file).write_text(text, "utf-8")
    # The real search runs out of time in both gradings. A lower limit keeps that from drowning the difference.
    public, private = assignment / "public.py", assignment / "private.py"
    public.write_text(public.read_text("utf-8").replace("seconds=60", "seconds=5"), "utf-8")
    with_it, out = grade(assignment, student.parent)
    for mark in classes.result(out, "student")["questions"]:
        credits = {each["finding"]["credit"] for each in mark["findings"] if each["part"] == "private"}
        if mark["id"] in questions and credits != {1}:
            raise Failed(f"{name}'s {mark['id']} was not passed: {mark['messages']}")
    deletions = "".join(f"\ndel checks[{question!r}]" for question in questions)
    private.write_text(private.read_text("utf-8") + deletions, "utf-8")
    without_it, _ = grade(assignment, student.parent)
    return with_it.cpu - without_it.cpu


def main() -> int:
    cases = [("com4509_a1", ["Q8"], ridge_student()), ("cs464_hw2", ["Q2.1", "Q2.2", "Q2.3"], logistic_student())]
    worst = 0.0
    with scratch() as work:
        for name, questions, files in cases:
            seconds = added_seconds(work, name, questions, files)
            print(f"{name}: deciding {', '.join(questions)} adds {seconds:.1f} s of CPU (target {MOST_SECONDS} s)")
            worst = max(worst, seconds)
    return int(worst > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
