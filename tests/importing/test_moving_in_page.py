"""The page on moving in: its files and commands, in their order and as written."""

from classroom import ROOT, Graded, follow, write
from other_tools import code, filled_in, notebook, question, role

PAGE = (ROOT / "docs/moving-in.md").read_text("utf-8")
SOURCE = notebook(
    code("answer = 6 * 7", nbgrader=role("answer", solution=True)),
    code("assert answer == 42", nbgrader=role("is-right", 2)),
)
MASTER = notebook(*question("name: q1", code("answer = 6 * 7 # SOLUTION"), code("answer", "42")))
FROM_OTTER = notebook(
    code('import otter\ngrader = otter.Notebook("lab01.ipynb")'), code("answer = 42"), code('grader.check("q1")')
)


def test_the_page_leads_from_each_tool_to_a_graded_class(tmp_path):
    earlier = {
        "source/ps1/problem1.ipynb": SOURCE,
        "submitted/ada/ps1/problem1.ipynb": filled_in(SOURCE, {"6 * 7": "answer = 42"}),
        "submitted/ada/ps1/timestamp.txt": "2026-01-01 10:00:00 UTC",
        "submitted/bo/ps1/problem1.ipynb": filled_in(SOURCE, {"6 * 7": "answer = 41"}),
        "lab01.ipynb": MASTER,
        "lab01-submissions/ada/lab01.ipynb": FROM_OTTER,
    }
    done = follow(PAGE, write(tmp_path, earlier))
    ps1, lab01, hw2 = (Graded(tmp_path / "graded" / name, done) for name in ("ps1", "lab01", "hw2"))
    assert [ps1.result("ada")["score"], ps1.result("bo")["score"], lab01.result("ada")["score"]] == [2, 0, 1]
    assert "Ada has {score:g} of {max_score:g}".format(**hw2.result("ada")) in PAGE
    assert "% 400" not in (tmp_path / "kits/hw2/leap.py").read_text()
    assert not list((tmp_path / "kits/hw2").rglob("test_hidden*"))
