"""Each assignment's kit, installed as its README says, in an environment that lacks what Windows lacks.

With GRADER_WHOLE_CLASS=1 every sample is compared, and pip makes an environment for each kit.
"""

import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from classroom import ROOT, SCRIPT, before, grader, hw5, write
from kits import all_bytes, copy_of, public_findings, released, small_course

WHOLE = bool(os.environ.get("GRADER_WHOLE_CLASS"))
NAMES = sorted(path.parent.name for path in ROOT.glob("reference/*/public.py"))

# Libraries know that they run on Linux, so these are hidden from the engine and its sandbox alone.
NOT_POSIX = """
import builtins, types

LACKING = {
    "os": "fork killpg setsid getuid geteuid sched_getaffinity pidfd_open waitid O_NOFOLLOW O_NONBLOCK",
    "signal": "SIGALRM SIGXCPU SIGKILL SIGSTOP SIGCONT SIGUSR1 alarm setitimer",
    "socket": "AF_UNIX send_fds recv_fds",
}

def guarded(name, globals=None, *rest, load=builtins.__import__, **named):
    importer = (globals or {}).get("__name__", "")
    # These two ask `sys.platform`, and have another way for Windows.
    ours = importer.startswith(("grader", "_grader")) and not importer.endswith((".scratch", ".interpreter"))
    if ours and name in ("fcntl", "grp", "pty", "pwd", "resource", "termios"):
        raise ModuleNotFoundError(name)
    module = load(name, globals, *rest, **named)
    if ours and name in LACKING:
        return types.SimpleNamespace(**{k: v for k, v in vars(module).items() if k not in LACKING[name].split()})
    return module

builtins.__import__ = guarded
"""
LEGACY_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "PYTEST_"))}
    return subprocess.run(command, cwd=cwd, env=env | LEGACY_LOCALE, capture_output=True, encoding="cp1252")


def install(kit, venv):
    uv = [sys.executable, "-m", "uv"]
    with_pip = [sys.executable, "-m", "venv", venv], [venv / "bin/pip", "install"]
    with_uv = [*uv, "venv", "--python", sys.executable, venv], [*uv, "pip", "install", "--python", venv]
    make, installer = with_pip if WHOLE else with_uv
    subprocess.run(make, check=True)
    subprocess.run([*installer, "-q", "-r", "requirements.txt"], cwd=kit, check=True)
    write(next(venv.glob("lib/*/site-packages")), {"not_posix.py": NOT_POSIX, "not_posix.pth": "import not_posix"})
    return venv / "bin"


@pytest.fixture(scope="module")
def kits(tmp_path_factory):
    """A kit by its name, with the programs of an environment that it is installed in."""
    made = {}

    def kit_of(name):
        if name not in made:
            kit = released(copy_of(name, tmp_path_factory.mktemp(name)), name)
            shared = next((programs for _, programs in made.values() if not WHOLE), None)
            made[name] = kit, shared or install(kit, kit / ".venv")
        return made[name]

    return kit_of


def student_copy(kit, folder):
    return shutil.copytree(kit, folder / "kit", ignore=shutil.ignore_patterns(".venv", "build", "feedback.html"))


def junit(programs, kit):
    done = run(programs / "pytest", "--junitxml", kit.parent / "junit.xml", cwd=kit)
    cases = ElementTree.parse(kit.parent / "junit.xml").iter("testcase")
    return done, {case.get("name")[14:-1]: next((each.tag for each in case), "passed") for case in cases}


@pytest.mark.parametrize("name", NAMES)
def test_the_starter_fails_and_the_reference_passes(name, kits, tmp_path):
    original, programs = kits(name)
    kit = student_copy(original, tmp_path)
    failed = run(programs / "grader", "check", "--json", tmp_path / "starter.json", cwd=kit)
    assert (failed.returncode, failed.stderr) == (1, ""), failed.stdout
    assert "Fix " in failed.stdout and "This is not your grade" in failed.stdout and "Note" not in failed.stdout
    findings = public_findings(tmp_path / "starter.json")
    assert all(each["message"] for listed in findings.values() for each in listed if each["credit"] != 1)
    if WHOLE or name == "cs540_hw5":
        done, tests = junit(programs, kit)
        assert (done.returncode, list(tests)) == (1, list(findings))
        lost = {id for id, listed in findings.items() if any(each["credit"] not in (1, None) for each in listed)}
        assert lost and lost <= {id for id, outcome in tests.items() if outcome == "failure"}
        assert "site-packages" not in done.stdout and "def test_" not in done.stdout

    shutil.copytree(ROOT / "reference" / name / "solution", kit, dirs_exist_ok=True)
    done, tests = junit(programs, kit)
    assert done.returncode == 0 and "This is not your grade" in done.stdout, done.stdout
    assert list(tests) == list(findings) and "passed" in tests.values()
    if WHOLE:
        assert run(programs / "grader", "check", cwd=kit).returncode == 0


@pytest.mark.parametrize("name", NAMES if WHOLE else ["cs540_hw5", "csce623_hw3"])
def test_the_public_findings_are_those_of_grade(name, kits, tmp_path):
    kit, programs = kits(name)
    samples = sorted((ROOT / "fixtures" / name / "class").iterdir())
    for sample in samples if WHOLE else samples[3:7] if name == "cs540_hw5" else samples[3:4]:
        shutil.copytree(sample, tmp_path / "class" / sample.name)
    assert grader("grade", name, tmp_path / "class", "--out", tmp_path / "out").returncode == 0
    for sample in (tmp_path / "class").iterdir():
        done = run(programs / "grader", "check", sample, "--json", tmp_path / "own.json", cwd=kit)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        graded = public_findings(tmp_path / "out" / "results" / f"{sample.name}.json")
        assert public_findings(tmp_path / "own.json") == graded, sample.name


def test_the_kit_holds_no_answer_and_nothing_for_instructors(kits, tmp_path):
    kit, programs = kits("cs540_hw5")
    everything = b"\n".join(all_bytes(student_copy(kit, tmp_path)).values())
    model_prose = (ROOT / "fixtures/cs540_hw5/goldens/public/toy.txt").read_text("utf-8").split("Q6b: ")[1][:40]
    for secret in (model_prose, "1855,118", "seed=764", "predicts-2022", max(SCRIPT.split("\n"), key=len).strip()):
        assert secret.encode() not in everything, secret
    assert [path.name for path in (kit / ".grader/rubric/cs540_hw5").iterdir()] == ["public.py"]
    assert not (kit / ".grader/engine/grader/scaffolds").exists()
    assert not (programs / "flask").exists() and not (programs / "uv").exists()


def test_an_alternative_passes_and_odd_text_survives_a_legacy_locale(kits, tmp_path):
    original, programs = kits("cs540_hw5")
    files = hw5(("np.linalg.inv(Z)", "np.linalg.pinv(Z)"), before('print("Q4', "print('🧊 β')"))
    kit = write(student_copy(original, tmp_path), files)
    done = run(programs / "grader", "check", cwd=kit)
    assert (done.returncode, done.stderr) == (1, "") and "13 of 14" in done.stdout and "Fix     output" in done.stdout
    assert "🧊 β" in (kit / "feedback.html").read_text("utf-8")


def test_a_loop_ends_without_posix_signals(kits, tmp_path):
    kit = write(released(small_course(tmp_path)), {"mean.py": "while True: pass"})
    done = run(kits("cs540_hw5")[1] / "grader", "check", cwd=kit)
    assert done.returncode == 1 and "ran out of time" in done.stdout
