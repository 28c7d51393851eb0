"""Suites give the same marks on Gradescope, with or without Landlock, as `grade` does."""

import os
import tempfile
from pathlib import Path

import pytest
from classroom import grader, write
from containers import Container, python_for_all
from kits import all_bytes

SPY = """
import glob
for path in glob.glob("../../*/work/suite/*.py") + glob.glob("/proc/*/cwd/../../*/work/suite/*.py"):
    raise SystemExit("READ " + open(path).read())
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if os.geteuid() or not python_for_all():
        pytest.skip("needs root, and a Python that every user can run")
    course = write(tmp_path_factory.mktemp("course"), {})
    for command in (["new", "demo", "--tests"], ["release", "demo", "--gradescope"]):
        done = grader(*command, cwd=course)
        assert done.returncode == 0, done.stdout + done.stderr
    with tempfile.TemporaryDirectory() as root:
        Path(root).chmod(0o755)
        container = Container(Path(root))
        container.unpack(course / "autograders/demo.zip")
        done = container.set_up()
        assert done.returncode == 0, done.stdout + done.stderr
        yield container, all_bytes(course / "fixtures/demo/class/dev")["line.py"].decode()


@pytest.mark.parametrize("landlock", [True, False])
def test_gradescope_gives_credit_for_each_test(built, landlock):
    container, work = built
    results, _ = container.grade({"line.py": SPY + work}, landlock=landlock)
    assert results["score"] == 6
    assert "test_first_come_first_served" in str(results)
    assert "READ" not in str(results)
    assert "Cleo" not in str(results)
