"""`grader verify` proves each of the five assignments."""

import pytest
from classroom import ROOT, grader

from grader.rubric import find_assignments, load_assignment


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("folder", find_assignments(ROOT), ids=lambda folder: folder.name)
def test_verify_proves_the_assignment(folder):
    assignment = load_assignment(str(folder))
    done = grader("verify", folder.name)
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("ok    mistake") == len(assignment.mistakes) >= 10
    assert done.stdout.count("ok    variant") == len(assignment.variants) - len(assignment.mistakes) >= 3
