"""Installed outside the checkout, the grader grades a course given by path, and holds none itself."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from classroom import HW5, ROOT, SAMPLES, Graded


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def uv(*args, cwd):
    return run(sys.executable, "-m", "uv", *args, cwd=cwd)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("install")
    source = shutil.copytree(
        ROOT, work / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "graded")
    )
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "t"],
    ):
        run("git", *command, cwd=source)
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", work / "dist", cwd=source)
    return work


def test_the_wheel_holds_only_the_engine_and_templates(work):
    with zipfile.ZipFile(next(work.glob("dist/*.whl"))) as wheel:
        names = [name for name in wheel.namelist() if ".dist-info/" not in name]
    assert {name.split("/")[0] for name in names} == {"grader", "grader_kit", "grader_reports"}
    assert {name.rsplit(".")[-1] for name in names} == {"py", "typed", "html", "css", "js", "jinja", "m"}
    for kind in ("py", "jinja", "m"):
        assert {path.relative_to(ROOT).as_posix() for path in (ROOT / "grader").rglob(f"*.{kind}")} <= set(names)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_grades_a_course_by_path(work, origin):
    what = next(work.glob("dist/*.whl")) if origin == "wheel" else f"git+{(work / 'source').as_uri()}"
    uv("venv", "--python", sys.executable, origin, cwd=work)
    uv("pip", "install", "--python", origin, what, cwd=work)
    done = run(work / origin / "bin/grader", "grade", HW5, SAMPLES, cwd=work / origin)
    graded = Graded(work / origin / "graded" / HW5.name, done)
    assert (graded.result("01-right")["score"], graded.lost("05-wrong-year")) == (90, {"Q4"})
