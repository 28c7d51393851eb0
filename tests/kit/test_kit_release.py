"""`grader release` ships only what is public, and harms nothing."""

import json
import sys
from importlib import metadata

import pytest
from classroom import grade, grader, write
from kits import HIDDEN, MEAN, PRIVATE, PUBLIC, all_bytes, public_findings, release, released, small_course
from packaging.requirements import Requirement

TEMPLATE = "student_template/demo"
LEAKS = {
    "a private import": ({"public": PUBLIC + "def later():\n    from . import private"}, "it uses", "private.py"),
    "a read of the solution": (
        {"public": PUBLIC + "open(__file__.replace('public.py', 'solution/mean.py')).close()"},
        "solution/mean.py",
    ),
    "a hidden run": ({"public": PUBLIC + "late = Script('mean.py', 'x', hidden=True)"}, "public.py:11", "hidden run"),
    "a seed": ({"public": PUBLIC + "SEED = 7", "private": PRIVATE + "from .public import SEED"}, "`SEED`"),
    "a check of the solution's file": (
        {
            "public": PUBLIC.replace('"The range"', '"The range", table("t.csv", columns=["a", "b"])'),
            "files": {"reference/demo/solution/t.csv": "a,b\n1,2", f"{TEMPLATE}/t.csv": "a,b\n"},
        },
        "Q2 compares with the solution's own file",
    ),
    "a solved starter": ({"files": {f"{TEMPLATE}/mean.py": MEAN}}, "already answers Q1, Q2"),
    "a stray copy": ({"files": {f"{TEMPLATE}/old/mean_done.py": MEAN}}, "old/mean_done.py holds", "solution/mean.py"),
    "lines in the task": ({"files": {f"{TEMPLATE}/TASK.md": MEAN[12:-50]}}, "README.md holds"),
    "a hidden input": ({"files": {"fixtures/demo/inputs/more.txt": HIDDEN}}, "the hidden input numbers.txt"),
    "a check that the reference fails": (
        {"public": PUBLIC.replace('printed("Q1", example)', "main_guard(example)")},
        "the reference fails its self-check. Q1",
    ),
}


@pytest.mark.parametrize("kind", LEAKS)
def test_it_refuses(kind, tmp_path):
    parts, *said = LEAKS[kind]
    done = release(small_course(tmp_path, **parts))
    assert done.returncode == 2 and all(text in done.stderr for text in said), done.stdout + done.stderr
    assert not (tmp_path / "kit").exists() and not (tmp_path / "reference/demo/requirements.txt").exists()


def test_only_what_the_public_part_needs_is_shipped(tmp_path):
    public = "from .shared import LIMIT\n" + PUBLIC + "open(__file__.replace('public.py', 'words.txt')).close()"
    files = {"reference/demo/words.txt": "mean", "reference/demo/notes.txt": "Mark Q3 leniently."}
    files[f"{TEMPLATE}/TASK.md"] = "Find the méan.\r\n".encode("utf-16")
    private = PRIVATE + "from .secret import KEY\nfrom .shared import HALF"
    done = release(small_course(tmp_path, files, public, private, shared="LIMIT = 1\nHALF = 2", secret="KEY = 1"))
    kit = tmp_path / "kit"
    assert set(all_bytes(kit / ".grader/rubric/demo")) == {"public.py", "shared.py", "words.txt"}
    assert "shared.py:3: students get `HALF`" in done.stdout
    # Q2 is printed by the same run, but only a hidden check reads it; Q3 is the model's prose.
    assert json.loads((kit / ".grader/goldens.json").read_bytes()) == [
        {"example": {"stdout": "Q1: 258.8333333333333\nQ2: 0.5\nQ3: In your own words.\n"}}
    ]
    assert (kit / "README.md").read_bytes().decode().startswith("# Averages\n\nFind the méan.\n\n## Set up")


def test_the_lines_that_go_on_from_a_public_answer_are_shipped_and_no_others(tmp_path):
    solution = "print('Q1: low 1.5\\nhigh 4.5\\n\\nsteps 12\\nQ2: wide\\nby 3.25\\nQ3: Outliers.')"
    kit = released(small_course(tmp_path, {"reference/demo/solution/mean.py": solution}))
    [goldens] = json.loads((kit / ".grader/goldens.json").read_bytes())
    assert goldens["example"]["stdout"].startswith("Q1: low 1.5\nhigh 4.5\n\nsteps 0\nQ2: ?\nby 0.5\n")


def test_a_line_that_tells_a_private_answer_is_not_shipped(tmp_path):
    solution = "print('Q1: low 1.5\\nhigh 4.5\\nspread 3.14\\nQ2: 3.14159\\nQ3: Outliers.')"
    kit = released(small_course(tmp_path, {"reference/demo/solution/mean.py": solution}))
    [goldens] = json.loads((kit / ".grader/goldens.json").read_bytes())
    assert "high 4.5" in goldens["example"]["stdout"]
    assert "3.14" not in goldens["example"]["stdout"]


def test_it_says_when_pasting_would_earn_the_points(tmp_path):
    done = release(small_course(tmp_path, private="checks = {}"))
    assert done.returncode == 0 and "The expected values of Q1 can be read in the kit" in done.stdout


def test_other_work_is_never_overwritten(tmp_path):
    kit = write(small_course(tmp_path) / "kit", {"thesis.tex": "mine"})
    assert "holds thesis.tex" in release(tmp_path).stderr and all_bytes(kit) == {"thesis.tex": b"mine"}

    (kit / "thesis.tex").unlink()
    write(tmp_path, {"kit/.git/HEAD": "main", f"{TEMPLATE}/extra.txt": "soon gone"})
    write(released(tmp_path), {"LICENSE": "mine"})
    (tmp_path / TEMPLATE / "extra.txt").unlink()
    assert "also holds LICENSE" in release(tmp_path).stdout
    assert not (kit / "extra.txt").exists() and (kit / ".git/HEAD").exists() and (kit / "LICENSE").exists()

    before = all_bytes(write(kit, {"README.md": "Edited by hand"}))
    write(tmp_path, {f"{TEMPLATE}/mean.py": "pass"})
    assert "README.md was changed" in release(tmp_path).stderr and all_bytes(kit) == before


def test_versions_are_pinned_and_recorded_and_findings_agree_after_a_hidden_loss(tmp_path):
    public = PUBLIC.replace('"The range"', '"The range", printed("Q2", example).after("Q1")')
    private = PRIVATE.replace(', "Q2": printed("Q2", example, other)', "")
    kit = released(small_course(tmp_path, public=public, private=private))
    pin = f"numpy=={metadata.version('numpy')}"
    assert f"\n{pin}\n" in (tmp_path / "reference/demo/requirements.txt").read_text()
    lines = [Requirement(line) for line in (kit / "requirements.txt").read_text().split("\n") if line[:5] == "numpy"]
    for python, exact in ((f"3.{sys.version_info.minor}", True), ("3.40", False)):
        (line,) = (each for each in lines if each.marker.evaluate({"python_version": python}))
        assert str(line).startswith(pin) == exact

    work = {"mean.py": "print('Q1: 258.83333333')\nprint('Q2: 1')"}
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    graded = grade(tmp_path, {"ada": work}, assignment=tmp_path / "reference/demo", env=cache)
    assert graded.statuses("ada") == {"Q1": "fail", "Q2": "review", "Q3": "fail"}
    assert not list(tmp_path.glob("cache/*/environments/*"))
    assert grader("check", "--json", tmp_path / "own.json", cwd=write(kit, work)).returncode == 1
    assert public_findings(tmp_path / "own.json") == public_findings(graded.out / "results/ada.json")
