"""The lowest versions that `pyproject.toml` allows are enough."""

import shutil
import subprocess
import sys

from classroom import HW5, ROOT, SAMPLES, Graded, grader, write


def test_the_lowest_versions_grade_read_a_table_and_name_a_missing_argument(tmp_path):
    litter = shutil.ignore_patterns(".*", "build", "*.egg-info", "graded", "fixtures")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=litter)
    python = tmp_path / "lowest/bin/python"
    install = "pip", "install", "--python", python
    for command in (
        ("venv", "--python", sys.executable, "lowest"),
        (*install, "--resolution", "lowest-direct", "--only-binary", ":all:", "-r", source / "pyproject.toml"),
        (*install, "--no-deps", source),
    ):
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *command], cwd=tmp_path, check=True)

    assert "Missing argument" in grader("grade", python=python).stderr
    shutil.copytree(SAMPLES / "05-wrong-year", tmp_path / "class/ann")
    write(tmp_path, {"roster.csv": "folder;name\r\nann;Ann Müller\r\n".encode("utf-8-sig")})
    arguments = HW5, tmp_path / "class", "--out", tmp_path / "out", "--roster", tmp_path / "roster.csv"
    graded = Graded(tmp_path / "out", grader("grade", *arguments, python=python))
    assert graded.done.returncode == 0, graded.done.stderr
    assert (graded.result("ann")["name"], graded.lost("ann")) == ("Ann Müller", {"Q4"})
