"""Every sample that loses a mark is shown a place in its own work, and a hint beside the fault that it is for."""

import re
import shutil

import pytest
from classroom import ROOT, Graded, grader

from grader.rubric import find_assignments, load_assignment


def assert_each_loss_has_a_place(graded, student):
    page = graded.page(student)
    for question in graded.result(student)["questions"]:
        findings = [part["finding"] for part in question["findings"] if part["points"]]
        losses = [each for each in findings if each["credit"] is not None and each["credit"] < 1]
        assert all(any(hint in each.get("hint", "") for each in losses) for hint in question["hints"])
        # What was not handed in has no place.
        losses = [each for each in losses if not re.match(r"No .* was handed in", each["message"])]
        if losses:
            assert all(each.get("stack") for each in losses), (student, question["id"])
            shown = page.partition(f'id="q-{question["id"]}"')[2].partition("</details>")[0]
            assert '<div class="code">' in shown, (student, question["id"])


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("folder", find_assignments(ROOT), ids=lambda folder: folder.name)
def test_each_lost_mark_of_each_sample_shows_a_place(folder, tmp_path):
    assignment = load_assignment(str(folder))
    mistakes = {mistake.name for mistake in assignment.mistakes}
    students = [student for student, variants in assignment.sample_class.items() if mistakes.intersection(variants)]
    assert students
    for student in students:
        shutil.copytree(assignment.fixtures / "class" / student, tmp_path / "class" / student)
    graded = Graded(tmp_path / "out", grader("grade", folder, tmp_path / "class", "--out", tmp_path / "out"))
    for student in students:
        assert graded.lost(student)
        assert_each_loss_has_a_place(graded, student)
