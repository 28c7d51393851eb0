"""`grader new`: what it writes works at once, and it overwrites nothing."""

import pytest
from classroom import Graded, grader, write
from kits import all_bytes, released


@pytest.mark.parametrize(
    ("options", "cleo", "dev"),
    [
        ([], {"Q2"}, {"Q1", "Q2"}),
        (["--functions"], {"Q1"}, {"Q2", "Q3"}),
        (["--notebook"], {"Q2"}, {"Q1", "Q2"}),
        (["--tests"], {"Q2"}, {"Q1", "Q2"}),
    ],
    ids=["script", "functions", "notebook", "tests"],
)
def test_a_new_assignment_verifies_grades_and_releases(tmp_path, options, cleo, dev):
    for command in (["new", "hw-1", *options], ["verify"], ["grade", "hw-1", "fixtures/hw-1/class"]):
        done = grader(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    graded = Graded(tmp_path / "graded/hw-1", done)
    assert [graded.lost(student) for student in ("ada", "ben", "cleo", "dev")] == [set(), set(), cleo, dev]
    folder = tmp_path / "reference/hw-1"
    assert sum(len((folder / name).read_text().splitlines()) for name in ("public.py", "private.py")) <= 18
    kit = released(tmp_path, "hw-1")
    assert not [name for name in all_bytes(kit) if "solution" in name or "private.py" in name]
    assert grader("check", cwd=kit).returncode == 1
    assert grader("check", cwd=write(kit, all_bytes(folder / "solution"))).returncode == 0


def test_the_pandas_lab_verifies_grades_and_releases_without_its_answers(tmp_path):
    for command in (["new", "lab", "--pandas"], ["verify"], ["grade", "lab", "fixtures/lab/class"]):
        done = grader(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    graded = Graded(tmp_path / "graded/lab", done)
    assert [graded.lost(student) for student in ("ada", "ben", "cleo", "dev")] == [set(), set(), {"Q2"}, {"Q1", "Q2"}]
    kit = released(tmp_path, "lab")
    assert not [name for name, data in all_bytes(kit).items() if b"Castle" in data]
    assert grader("check", cwd=kit).returncode == 1
    assert grader("check", cwd=write(kit, all_bytes(tmp_path / "fixtures/lab/class/ben"))).returncode == 0


@pytest.mark.parametrize("name", ["../up", "a b", "", ".git", "kit", "NUL", "x" * 61, "hw\n"])
def test_a_bad_name_is_refused(tmp_path, name):
    done = grader("new", name, cwd=write(tmp_path / "course", {}))
    assert (done.returncode, "name" in done.stderr) == (2, True)
    assert [path.name for path in tmp_path.rglob("*")] == ["course"]


@pytest.mark.parametrize("there", ["reference/hw1/public.py", "student_template/HW1/a.py", "fixtures/hw1", "fixtures"])
def test_nothing_is_written_beside_earlier_work(tmp_path, there):
    done = grader("new", "hw1", cwd=write(tmp_path, {there: "mine"}))
    assert (done.returncode, "already exists" in done.stderr) == (2, True)
    assert all_bytes(tmp_path) == {there: b"mine"}
