"""Release kits from copies of a course, since `release` writes into the course."""

import json
import shutil

from classroom import ROOT, course, grader, write

MEAN = """\
import sys

numbers = [float(word) for word in open(sys.argv[1]).read().split()]
total_of_all_numbers = sum(number for number in numbers)
mean_of_all_numbers = total_of_all_numbers / len(numbers)
print("Q1:", mean_of_all_numbers)
print("Q2:", max(numbers) - min(numbers))
print("Q3: A far outlier drags the mean with it.")
"""
PUBLIC = """
example = Script("mean.py", "example.txt", limits=Limits(cpu=1))
rubric = Rubric(
    "Averages",
    Question("Q1", 5, "The mean", printed("Q1", example)),
    Question("Q2", 3, "The range"),
    Question("Q3", 2, "When it misleads", manual("Q3", example)),
    archive="mean_{First}_{Last}.zip",
)
"""
HIDDEN = "-3.125 -4.5 1.75 20.0625 7.875 -11.25 0.375 9.5"
PRIVATE = f"""
from .public import example

other = Script("mean.py", Data("numbers.txt", "{HIDDEN}"), hidden=True)
checks = {{"Q1": printed("Q1", example, other), "Q2": printed("Q2", example, other)}}
"""


def small_course(folder, files=None, public=PUBLIC, private=PRIVATE, **modules):
    course(folder, public, {"mean.py": MEAN}, private=private, **modules)
    given = {"fixtures/demo/inputs/example.txt": "1 2 773.5", "student_template/demo/mean.py": "print('Q1:', None)\n"}
    return write(folder, given | (files or {}))


def release(folder, name="demo"):
    return grader("release", name, "--out", folder / "kit", cwd=folder)


def released(folder, name="demo"):
    done = release(folder, name)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "kit"


def copy_of(name, folder):
    for part in ("reference", "fixtures", "student_template"):
        shutil.copytree(ROOT / part / name, folder / part / name)
    return folder


def public_findings(path):
    questions = json.loads(path.read_text("utf-8"))["questions"]
    # A kit has no known mistakes, and so no hints.
    return {
        each["id"]: [{**part["finding"], "hint": ""} for part in each["findings"] if part["part"] == "public"]
        for each in questions
    }


def all_bytes(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
