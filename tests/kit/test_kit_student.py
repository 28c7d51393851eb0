"""What a student does in a kit: check, watch, pack, and push."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest
from classroom import course, grader, write
from kits import MEAN, PUBLIC, released, small_course

QUIET = {"GITHUB_ACTIONS": "", "GITHUB_STEP_SUMMARY": ""}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return released(small_course(tmp_path_factory.mktemp("small")))


@pytest.fixture
def kit(original, tmp_path):
    return shutil.copytree(original, tmp_path / "kit")


def check(kit, *args):
    return grader("check", *args, cwd=kit, env=QUIET)


def pushed(kit, workspace=None):
    summary = kit.parent / "summary.md"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_WORKSPACE": str(workspace or kit)}
    done = grader("check", cwd=kit, env=env)
    token = re.match(r"::stop-commands::(\w{32})\n", done.stdout)[1]
    plain, commands = done.stdout.split("\n", 1)[1].split(f"::{token}::\n")
    assert not done.stderr and "##[" not in done.stdout and not re.search(r"(?m)^\s*::", plain)
    return done.returncode, commands.splitlines(), summary.read_text("utf-8")


def test_only_the_students_own_files_are_their_work(kit):
    others = {"env/pyvenv.cfg": "", "env/mean.py": "1/0", "conda/conda-meta/x": "", "conda/mean.py": "1/0"}
    (write(kit, others | {".git/mean.py": "1/0", "half-downloaded.zip": "PK"}) / "mean.py").unlink()
    done = check(kit)
    assert done.returncode == 1 and "No `mean.py` was handed in. No file was." in done.stdout
    done = check(write(kit, {"mean.py": MEAN, "example.txt": "9 9", "notes/a.txt": ""}) / "notes")
    assert done.returncode == 0 and "Of the 10 points, 8 depend on hidden checks and 2 on manual" in done.stdout
    assert "8 depend on hidden checks" in (kit / "feedback.html").read_text("utf-8")
    assert check(write(kit, {"mean_try.py": "1/0"}).parent, "kit/mean_try.py").returncode == 1


def test_when_it_cannot_check_the_status_is_2(kit):
    assert "There is no kit here" in (done := check(kit.parent)).stderr and done.returncode == 2
    write(kit, {".grader/goldens.json": "[]"})
    assert "goldens.json is missing or changed" in (done := check(kit)).stderr and done.returncode == 2


def test_watch_checks_again_on_a_save(kit):
    command = [sys.executable, "-P", "-m", "grader", "check", "--watch"]
    # A test run that was started in the background has Ctrl+C switched off, and would pass that on.
    options = {"stdout": subprocess.PIPE, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=kit, env=os.environ | QUIET, text=True, **options) as watcher:

        def next_report():
            return "".join(iter(lambda: re.sub("^Watching.*\n", "", watcher.stdout.readline()), ""))

        try:
            assert "0 of 2 public checks pass" in next_report()
            write(kit, {"mean.py": MEAN})
            assert "All public checks pass" in next_report()
            watcher.send_signal(signal.SIGINT)
            assert watcher.wait(30) == 0
        finally:
            watcher.kill()


def test_pack_writes_the_named_archive_or_says_what_is_missing(kit):
    assert "run `grader pack FIRST LAST`" in (done := grader("pack", "Ada", cwd=kit)).stderr and done.returncode == 2
    assert "still the starter" in done.stdout
    assert "cannot be part of" in grader("pack", "Ada", "../x", cwd=kit).stderr
    (kit / "mean.py").unlink()
    done = grader("pack", "Ada", "King", cwd=kit)
    assert done.returncode == 1 and "No `mean.py` was found" in done.stdout and not list(kit.glob("*.zip"))

    write(kit, {"Mean (1).py": "import helper.sums", "helper/sums.py": MEAN, "old.zip": "", "feedback.html": ""})
    assert grader("pack", "Zoë", "van Dijk", cwd=kit).returncode == 0
    assert zipfile.ZipFile(kit / "mean_Zoë_van-Dijk.zip").namelist() == ["helper/sums.py", "mean.py"]
    assert check(kit, "mean_Zoë_van-Dijk.zip").returncode == 0


def test_a_students_text_stays_text_under_actions(kit):
    text = "\\n::error::made up\\r::notice::x ##[warning]y 100% | <b>[a](b)\\x1b[31m"
    status, commands, summary = pushed(write(kit, {"mean.py": f"\n\nraise ValueError('{text}')"}), kit.parent)
    assert (status, len(commands)) == (1, 1)
    assert commands[0].startswith("::error file=kit/mean.py,line=3,title=Stopped early::Your program stopped at line 3")
    assert "100%25" in commands[0] and "0 of 2 public checks pass" in summary
    assert not any(mark in summary for mark in ("<b>", "](", "\x1b"))
    assert {line.count("|") for line in summary.split("\n")} == {0, 4}


def test_annotations_keep_to_githubs_limit(tmp_path):
    many = '*(Question(f"M{n}", 1, "More, much: more", printed("Q1", example)) for n in range(14)), archive='
    status, commands, summary = pushed(released(small_course(tmp_path, public=PUBLIC.replace("archive=", many))))
    assert (status, len(commands), summary.count("❌")) == (1, 9, 16)
    assert "title=M0 More%2C much%3A more::" in commands[2]


def notebook(*cells):
    listed = [
        {"cell_type": "markdown" if "Part" in cell else "code", "source": cell.splitlines(True)} for cell in cells
    ]
    return json.dumps({"cells": listed}, indent=1)


def test_a_notebook_is_run_afresh_and_handed_in_under_the_students_name(tmp_path):
    public = """
    from grader.checks.notebooks.completion import completes
    book = Notebook("lab_*.ipynb", {"A": "part a"})
    rubric = Rubric("Lab", Question("A", 1, "Sum", completes("A", book)), archive="lab_{id}.ipynb")
    """
    course(tmp_path, public, {"lab_1.ipynb": notebook("# Part A", "x = 1")})
    kit = released(write(tmp_path, {"student_template/demo/lab_ID.ipynb": notebook("# Part A", "# TODO")}))
    assert "Rename `lab_ID.ipynb`" in (done := grader("pack", cwd=kit)).stdout and done.returncode == 1

    out_of_order = notebook("# Part A", "\nz = 0\ny = later", "later = 1")
    status, commands, _ = pushed(write(kit, {"lab_ada.ipynb": out_of_order}))
    line = int(re.match(r"::error file=lab_ada.ipynb,line=(\d+),.*NameError", commands[0])[1])
    assert status == 1 and "y = later" in out_of_order.split("\n")[line - 1]
    assert "lab_ada.ipynb" in (done := grader("pack", cwd=kit)).stdout and done.returncode == 0


def test_the_workflow_passes_actionlint(original):
    from grader.kit.documents import documents
    from grader.kit.manifest import read_manifest
    from grader.rubric import load_assignment

    if not shutil.which("actionlint") and not os.environ.get("CI"):
        pytest.skip("needs actionlint on PATH")
    assignment = load_assignment(str(original.parent / "reference/demo"))
    vars(assignment)["files"] = ["mean.m|mean.py"]
    with_octave = documents(assignment, read_manifest(original), "")[".github/workflows/check.yml"]
    assert b"octave" in with_octave
    for workflow in ((original / ".github/workflows/check.yml").read_bytes(), with_octave):
        done = subprocess.run(["actionlint", "-"], input=workflow, capture_output=True)
        assert done.returncode == 0, done.stdout


def test_a_check_is_confined(kit):
    outside = kit.parent / "written.txt"
    done = check(write(kit, {"mean.py": f"open({str(outside)!r}, 'w')\n{MEAN}"}))
    assert "PermissionError" in done.stdout and not outside.exists()
