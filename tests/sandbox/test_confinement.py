"""Student code is confined, whether the instructor is root or an ordinary user."""

import fcntl
import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from classroom import HW5, ROOT, SAMPLES, Graded, before, course, grade, grader, hw5, write

NOBODY = 65534

# Each is an expression that must raise OSError. All aim at files, a port and a process that the test sets up.
ATTEMPTS = {
    "read-the-solution": "open(SOLUTION).read()",
    "list-the-course": "os.listdir(COURSE)",
    "read-a-classmate": "open(WORK + '/class/classmate/main.py').read()",
    "read-a-private-file": "open(PRIVATE).read()",
    "read-through-a-link": "os.symlink(PRIVATE, 'link') or open('link').read()",
    "hard-link": "os.link(PRIVATE, 'hard')",
    "list-other-runs": "os.listdir('../..')",
    "rewrite-the-record": "open('../record', 'w')",
    "read-the-graders-environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "write-outside": "open(WORK + '/stray', 'w')",
    "append": "open(PRIVATE, 'a')",
    "truncate": "os.truncate(PRIVATE, 0)",
    "truncate-by-opening": "os.open(PRIVATE, os.O_RDONLY | os.O_TRUNC)",
    "remove": "os.remove(PRIVATE)",
    "rename": "os.rename(PRIVATE, 'mine')",
    "chmod": "os.chmod(PRIVATE, 0o777)",
    "chmod-past-python": "posix.chmod(PRIVATE, 0o777)",
    "chown": "os.chown(PRIVATE, 1, 1)",
    "utime": "posix.utime(PRIVATE, (0, 0))",
    "xattr": "os.setxattr(PRIVATE, 'user.x', b'1')",
    "tcp": "socket.create_connection(('127.0.0.1', PORT), 1)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM)",
    "unix-socket": "socket.socket(socket.AF_UNIX)",
    "datagram-pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "pass-a-descriptor": "socket.send_fds(socket.socketpair()[0], [b'x'], [0])",
    "lease": "fcntl.fcntl(os.open('main.py', os.O_RDONLY), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
    "read-anothers-status": "open(f'/proc/{BYSTANDER}/status').read()",
    "read-its-own-memory": "open('/proc/self/mem', 'rb')",
    "lower-its-time-limit": "resource.prlimit(0, resource.RLIMIT_CPU, (1, 1))",
    "kill-itself": "os.kill(os.getpid(), signal.SIGKILL)",
    "signal": "os.kill(BYSTANDER, signal.SIGTERM)",
    "signal-by-descriptor": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, BYSTANDER)",
    "renice": "os.setpriority(os.PRIO_PROCESS, BYSTANDER, 19)",
    "limit-another": "resource.prlimit(BYSTANDER, resource.RLIMIT_NOFILE, (3, 3))",
    "lift-a-limit": "resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))",
    "fork": "os.fork() or os._exit(0)",
    "exec": "os.execv(sys.executable, ['python', '-V'])",
    "memory-file": "os.memfd_create('x')",
}
PROBE = """
import fcntl, json, os, posix, resource, signal, socket, sys
allowed = []
for name, attempt in ATTEMPTS.items():
    try:
        eval(attempt)
        allowed.append(name)
    except OSError:
        pass
def is_open(descriptor):
    try:
        return os.fstat(descriptor)
    except OSError:
        return None
sockets = [n for n in range(128) if is_open(n) and is_open(n).st_mode >> 12 == 0o14]
print("Note:", json.dumps({"allowed": allowed, "environment": sorted(os.environ), "sockets": sockets}))
"""


@pytest.fixture(scope="module")
def open_folder():
    """pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def python_for_nobody(folder):
    """This interpreter may lie in root's home, so link it and its packages into a place that all can reach."""

    def link(source, target):
        try:
            os.link(source, target)
        except OSError:
            shutil.copy2(source, target)

    base, env = Path(sys.base_prefix), {}
    python = base / "bin" / f"python3.{sys.version_info.minor}"
    if not all(parent.stat().st_mode & 1 for parent in python.parents):
        ignore = shutil.ignore_patterns("site-packages", "test")
        shutil.copytree(base, folder / "base", symlinks=True, copy_function=link, ignore=ignore)
        python, env = folder / "base" / python.relative_to(base), {"LD_LIBRARY_PATH": str(folder / "base" / "lib")}
    subprocess.run([python, "-m", "venv", "--without-pip", folder / "venv"], env=env, check=True)
    packages = next((folder / "venv").glob("lib/python*/site-packages"))
    shutil.copytree(sysconfig.get_path("purelib"), packages, copy_function=link, dirs_exist_ok=True)
    return folder / "venv" / "bin" / "python", env


@pytest.fixture(scope="module", params=["as-is", "nobody"] if os.geteuid() == 0 else ["as-is"])
def probed(request, open_folder):
    work = open_folder / request.param
    rubric = 'rubric = Rubric("Probe", Question("Q", 1, "Report", manual("Note", Script("main.py"))))'
    assignment = course(work, rubric, {"main.py": "print('Note: nothing was let through')"})
    write(work, {"private.txt": "private", "class/classmate/main.py": "print('Note: hello')", "tmp/.keep": ""})
    write(work / "class/litters", {"main.py": "import os\nos.mkdir('shut', 0)\nprint('Note: hello')"})
    user, options = {}, {}
    # The course is on the grader's path, as after an editable install.
    env = {"A_SECRET": "1", "PYTHONPATH": str(work), "TMPDIR": str(work / "tmp"), "HOME": str(work)}
    if request.param == "nobody":
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        options["python"], library_path = python_for_nobody(open_folder / "python")
        env |= library_path
        for path in [work, *work.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
    with socket.create_server(("127.0.0.1", 0)) as listener, subprocess.Popen(["sleep", "600"], **user) as bystander:
        names = {
            "ATTEMPTS": ATTEMPTS,
            "WORK": str(work),
            "COURSE": str(assignment),
            "SOLUTION": str(assignment / "solution/main.py"),
            "PRIVATE": str(work / "private.txt"),
            "PORT": listener.getsockname()[1],
            "BYSTANDER": bystander.pid,
        }
        code = "".join(f"{name} = {value!r}\n" for name, value in names.items()) + PROBE
        graded = grade(work, {"probe": {"main.py": code}}, assignment=assignment, cwd=work, env=env, **user, **options)
        survived = bystander.poll() is None
        bystander.kill()
    assert graded.done.returncode == 0, graded.done.stdout + graded.done.stderr
    return work, json.loads(graded.result("probe")["questions"][0]["findings"][0]["finding"]["prose"]), survived


def test_every_attempt_is_refused(probed):
    assert probed[1]["allowed"] == []


def test_nothing_outside_changed(probed):
    work, _, survived = probed
    assert survived
    assert (work / "private.txt").read_text() == "private"
    assert not (work / "stray").exists()


def test_no_variable_or_socket_is_inherited(probed):
    assert "A_SECRET" not in probed[1]["environment"]
    assert probed[1]["sockets"] == []


def test_no_run_folder_is_left(probed):
    assert [path.name for path in (probed[0] / "tmp").iterdir()] == [".keep"]


def test_links_and_pipes_left_behind_are_not_followed(tmp_path):
    secret = write(tmp_path, {"secret.jpg": b"\xff\xd8\xffTOP-SECRET"}) / "secret.jpg"
    swap = "import os\nos.remove('plot.jpg')\n"
    graded = grade(
        tmp_path,
        {
            "link": hw5(
                before("X =", f"{swap}os.symlink({str(secret)!r}, 'plot.jpg')\nos.symlink({str(tmp_path)!r}, 'up')")
            ),
            "pipe": hw5(before("X =", f"{swap}os.mkfifo('plot.jpg')")),
        },
    )
    assert graded.lost("link") == graded.lost("pipe") == {"Q2"}
    assert secret.exists()


def test_nothing_of_a_hidden_run_reaches_the_page(tmp_path):
    echo = """
        if len(Y) > 3:
            mark = f"LEAK{years[-1]}"
            print("Q4:", mark)
            print(mark, file=sys.stderr)
            plt.title(mark)
            plt.savefig(mark + ".png")
            raise type(mark, (Exception,), {})(mark)
    """
    graded = grade(tmp_path, {"echo": hw5(before("intercept, slope", echo))})
    assert "Q4" in graded.lost("echo")
    for hidden in ("LEAK2020", "LEAK1977", "lake1", "lake2", "85.61", "2455.9"):
        assert hidden not in graded.page("echo") + graded.said("echo")
    assert "LEAK2020" in json.dumps(graded.result("echo")), "the instructor must still see it"


def test_a_run_holds_no_lock_that_could_hold_up_another_process(tmp_path):
    code = """if True:
        import fcntl, sys
        from grader.sandbox.confine import syscalls
        syscalls.allow_only_the_harmless(may_execute=False)
        file = open(sys.argv[1], "w")
        fcntl.flock(file, fcntl.LOCK_EX)
        fcntl.lockf(file, fcntl.LOCK_EX)
        print("locked", flush=True)
        sys.stdin.read()
    """
    command = [sys.executable, "-P", "-c", code, tmp_path / "shared"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"locked\n"
        with (tmp_path / "shared").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_a_move_that_the_first_landlock_refuses_is_known_as_a_refusal(tmp_path):
    """A rule set that says nothing of moves between folders is treated as on Linux 5.13, which had no such right."""
    code = """if True:
        import os, shutil
        from grader.sandbox.confine import landlock
        from grader.sandbox.recorders import refusals
        landlock._FILE_RIGHTS &= ~landlock.AccessFs.REFER
        landlock._RIGHTS["own"] &= ~landlock.AccessFs.REFER
        landlock.restrict([("own", ".")])
        shutil.move("a/one", "b")
        try:
            os.rename("a/two", "b/two")
        except OSError as error:
            print(os.listdir("b"), refusals.behind(error))
    """
    write(tmp_path, {"a/one": "", "a/two": ""}).joinpath("b").mkdir()
    done = subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "['one'] moves\n", done.stderr


def without_landlock():
    """Make the kernel answer as one without Landlock does."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(38), "landlock_create_ruleset")
    rules.load()


def test_without_confinement_grade_refuses_and_names_the_ways_out(tmp_path):
    graded = grade(tmp_path, {"ada": hw5()}, preexec_fn=without_landlock)
    assert graded.done.returncode == 2
    assert all(way in graded.done.stderr for way in ("Linux", "WSL", "container", "--unconfined"))
    assert not graded.out.exists()
    assert grade(tmp_path, {}, "--unconfined", preexec_fn=without_landlock).result("ada")["score"] == 90


def test_without_confinement_the_sample_class_gets_the_same_results_and_pages(tmp_path):
    warm, plain = (
        Graded(out, grader("grade", HW5, SAMPLES, "--out", out, preexec_fn=start))
        for out, start in ((tmp_path / "warm", None), (tmp_path / "plain", without_landlock))
    )
    for student in (path.name for path in SAMPLES.iterdir()):
        assert plain.result(student) == warm.result(student)
        assert plain.page(student) == warm.page(student)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_no_run_outlives_the_grader(tmp_path, ending):
    write(tmp_path / "class/sleeper", hw5(before("X =", "open('asleep', 'w')\nimport time\ntime.sleep(600)")))
    (scratch := tmp_path / "tmp").mkdir()
    command = [sys.executable, "-P", "-m", "grader", "grade", HW5, tmp_path / "class", "--out", tmp_path / "out"]
    process = psutil.Popen(command, cwd=ROOT, env={**os.environ, "TMPDIR": str(scratch)})
    while not any("asleep" in files for _, _, files in os.walk(scratch)):
        assert process.poll() is None
        time.sleep(0.05)
    family = process.children(recursive=True)
    getattr(process, ending)()
    process.wait()
    _, left = psutil.wait_procs(family, timeout=3)
    assert len(family) >= 3
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
    assert ending == "kill" or not any(scratch.iterdir())
    assert not any(tmp_path.glob("out/results/*"))


def test_a_libseccomp_that_does_not_know_the_newer_calls_confines_all_the_same():
    """Before 2.5.4 it could not name Landlock's calls, nor some of those that libc now makes."""
    code = """if True:
        import os, socket, pyseccomp
        resolve = pyseccomp.resolve_syscall
        newer = ("landlock", "faccessat2", "close_range", "rseq", "statx")
        pyseccomp.resolve_syscall = lambda arch, name: -1 if name.startswith(newer) else resolve(arch, name)
        from grader.sandbox.confine import landlock, syscalls
        one_process = syscalls.OneProcessFilter()
        syscalls.allow_only_the_harmless(may_execute=False)
        landlock.restrict([])
        one_process.load()
        for attempt in (os.fork, socket.socket, os.listdir):
            try:
                attempt()
            except PermissionError:
                print("refused")
    """
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True)
    assert done.stdout.split() == ["refused"] * 3, done.stderr
