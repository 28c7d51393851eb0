"""The manual's examples: each page's files and commands, in their order and as written."""

import os
import shutil
import socket

import pytest
from classroom import Graded, grader, write
from other_tools import code, filled_in, notebook, question, role
from pages import PAGES, follow

# These report on the project, and teach no task.
WITHOUT_EXAMPLES = {"architecture.md", "assignments.md", "performance.md"}
WITH_A_TEST_OF_THEIR_OWN = {"cluster.md", "matlab.md", "moving-in.md", "writing-an-assignment.md"}
SOURCE = notebook(
    code("answer = 6 * 7", nbgrader=role("answer", solution=True)),
    code("assert answer == 42", nbgrader=role("is-right", 2)),
)
MASTER = notebook(*question("name: q1", code("answer = 6 * 7 # SOLUTION"), code("answer", "42")))
FROM_OTTER = notebook(
    code('import otter\ngrader = otter.Notebook("lab01.ipynb")'), code("answer = 42"), code('grader.check("q1")')
)


@pytest.mark.parametrize("name", sorted(PAGES.keys() - WITHOUT_EXAMPLES - WITH_A_TEST_OF_THEIR_OWN))
def test_a_page_does_as_it_says(name, tmp_path):
    assert follow(PAGES[name], tmp_path)


def test_the_tutorial_leads_to_a_kit_whose_starter_fails(tmp_path):
    follow(PAGES["writing-an-assignment.md"], tmp_path)
    assert grader("check", cwd=tmp_path / "kits/hw1").returncode == 1


@pytest.mark.skipif(not shutil.which("octave-cli") and not os.environ.get("CI"), reason="needs Octave")
def test_the_page_on_matlab_does_as_it_says(tmp_path):
    assert follow(PAGES["matlab.md"], tmp_path)


def test_the_page_on_clusters_works_on_one_machine(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        free_port = server.getsockname()[1]
    page = PAGES["cluster.md"].replace("8786", str(free_port))
    follow(page.replace("//head:", "//127.0.0.1:").replace("--host head", "--host 127.0.0.1"), tmp_path)
    assert (tmp_path / "graded/averages/results/ada.json").exists()


def test_moving_in_leads_from_each_tool_to_a_graded_class(tmp_path):
    earlier = {
        "source/ps1/problem1.ipynb": SOURCE,
        "submitted/ada/ps1/problem1.ipynb": filled_in(SOURCE, {"6 * 7": "answer = 42"}),
        "submitted/ada/ps1/timestamp.txt": "2026-01-01 10:00:00 UTC",
        "submitted/bo/ps1/problem1.ipynb": filled_in(SOURCE, {"6 * 7": "answer = 41"}),
        "lab01.ipynb": MASTER,
        "lab01-submissions/ada/lab01.ipynb": FROM_OTTER,
    }
    follow(PAGES["moving-in.md"], write(tmp_path, earlier))
    ps1, lab01 = (Graded(tmp_path / "graded" / name, done=None) for name in ("ps1", "lab01"))
    assert [ps1.result("ada")["score"], ps1.result("bo")["score"], lab01.result("ada")["score"]] == [2, 0, 1]
    assert "% 400" not in (tmp_path / "kits/hw2/leap.py").read_text()
    assert not list((tmp_path / "kits/hw2").rglob("test_hidden*"))
