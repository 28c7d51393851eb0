"""Grade work that was written from the handouts alone, and count what is decided and what is decided wrongly.

`labels.json` has, for each submission, the questions in which it is meant to lose points. A mistake that shows in
several is listed at the first. The work is a model's, and it is model-labelled.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from measuring import grade, scratch

WORK = Path(__file__).with_name("fixtures") / "free_form"
REFERENCE = Path(__file__).parents[1] / "reference"


def automatic_findings(question: dict[str, Any]) -> list[tuple[float, float | None]]:
    """Return the points and the credit of each of a question's checks that is no written answer."""
    parts = [part for part in question["findings"] if part["points"] and not part["manual"]]
    return [(part["points"], part["finding"]["credit"]) for part in parts]


def is_wrong(question: dict[str, Any], label: dict[str, Any]) -> bool:
    """Tell whether right work loses points, or wrong work gets them all."""
    credits = [credit for _, credit in automatic_findings(question)]
    # The submissions are code alone, so none has a README.
    if not credits or question["id"] == "readme":
        return False
    if question["id"] in label["loses"]:
        return all(credit == 1 for credit in credits)
    return any(credit is not None and credit < 1 for credit in credits)


def report(assignment: str, folder: Path, options: list[str]) -> int:
    """Print one assignment's figures, and return the number of wrong verdicts."""
    labels = json.loads((WORK / "labels.json").read_text("utf-8"))[assignment]
    cost, out = grade(REFERENCE / assignment, shutil.copytree(WORK / assignment, folder / assignment), *options)
    decided = total = 0.0
    wrong = []
    for student, label in labels.items():
        for question in json.loads((out / "results" / f"{student}.json").read_text("utf-8"))["questions"]:
            if is_wrong(question, label):
                wrong.append(f"{student} {question['id']}")
            if question["max_score"]:
                total += sum(points for points, _ in automatic_findings(question))
                decided += sum(points for points, credit in automatic_findings(question) if credit is not None)
    print(
        f"{assignment}: {len(labels)} submissions, {decided / total:.1%} of {total:g} automatic points decided, "
        f"{len(wrong)} wrong verdicts, {cost.cpu / len(labels):.0f} s of CPU each"
    )
    for verdict in wrong:
        print(f"  wrong: {verdict}")
    return len(wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=["com4509_a1", "cs464_hw2"])
    parser.add_argument("--data", type=Path, help="a folder with the real data files")
    arguments = parser.parse_args()
    options = ["--data", str(arguments.data.resolve())] if arguments.data else []
    with scratch() as folder:
        wrong = sum(report(assignment, folder, options) for assignment in arguments.assignments)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
