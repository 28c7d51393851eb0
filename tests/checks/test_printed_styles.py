"""Printed answers in the styles that students give them, and near misses that only look like one."""

import pytest
from classroom import course, grade

from grader.checks.output.answers import read_answers
from grader.compare.numbers import equal
from grader.compare.text import compare_line
from grader.compare.tolerance import DEFAULT


@pytest.mark.parametrize(
    ("seen", "expected", "status"),
    [
        ("Balance $48210.75", "Balance $48,210.75", "pass"),
        ("We sold 1,005 cars", "We sold 1005 cars", "pass"),
        ("Balance $48210.76", "Balance $48,210.75", "fail"),
        ("7250", "7,250", "fail"),
        ("ids [7250]", "ids [7,250]", "fail"),
        ("['ox','yak']", "['ox', 'yak']", "pass"),
        ("Name : Ada", "Name: Ada", "pass"),
        ("redfox", "red fox", "fail"),
        ("at 7:4", "at 07:04", "fail"),
        ("bits 110", "bits 0110", "fail"),
        ("bits  0110", "bits 0110", "pass"),
        ("{'y': 1, 'x': 0.3}", "{'x': 0.30000000000000004, 'y': 1}", "review"),
        ("{'y': 2, 'x': 1}", "{'x': 2, 'y': 1}", "fail"),
        ("<Node object at 0x7f00aa10>", "<Node object at 0x7f11bb20>", "pass"),
        ("<Tree object at 0x7f00aa10>", "<Node object at 0x7f11bb20>", "fail"),
        ("##", "  ##", "review"),
        ("# #", "#   #", "review"),
        ("  ##  ", "  ##", "pass"),
        ("-----", "  -----", "pass"),
    ],
)
def test_a_line(seen: str, expected: str, status: str) -> None:
    difference = compare_line(seen, expected, DEFAULT)
    if status == "pass":
        assert difference is None
    else:
        assert difference is not None
        assert bool(difference.doubt) == (status == "review")


def test_a_sentence_that_names_the_label_holds_its_answer() -> None:
    labels = (("Speed", False), ("Height", False))
    own = read_answers("The speed is 4.25\nIts height comes to 7.5 m\n", "Speed: 4.25\nHeight: 7.5\n", labels)
    assert {label: answer.said for label, answer in own.answers.items()} == {"Speed": "4.25", "Height": "7.5"}
    assert own.unlabelled == ["Speed", "Height"]


def test_a_cent_counts_in_a_large_amount() -> None:
    assert not equal(250310.43, 250310.42)
    assert equal(250310.4, 250310.42), "a rounding"
    assert equal(250310.4201, 250310.42), "rounding error"


def test_prompts_and_sentences_of_the_students_own(tmp_path) -> None:
    rubric = """
    run = Script("area.py", stdin="2.5\\n")
    rubric = Rubric("Area", Question("A", 1, "All", same_output(run)), Question("B", 1, "One", printed("Area", run)))
    """
    programs = {
        "same-line": "print('Side: ', end=''); print('Area:', float(input()) ** 2)",
        "own-line": "print('How long is a side?'); print('Area:', float(input()) ** 2)",
        "wrong": "print('Side: ', end=''); print('Area:', float(input()) * 2)",
        "sentence": "print('The square covers', float(input()) ** 2)",
        "wrong-sentence": "print('The square covers', float(input()) * 2)",
    }
    assignment = course(tmp_path, rubric, {"area.py": "print('Area:', float(input('Side? ')) ** 2)"})
    graded = grade(tmp_path, {name: {"area.py": code} for name, code in programs.items()}, assignment=assignment)
    assert {name: " ".join(graded.statuses(name).values()) for name in programs} == {
        "same-line": "review pass",
        "own-line": "review pass",
        "wrong": "fail fail",
        "sentence": "fail review",
        "wrong-sentence": "fail fail",
    }
