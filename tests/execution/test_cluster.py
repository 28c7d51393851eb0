"""`grade --cluster`, with a real scheduler and real workers on loopback, over TLS."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import distributed  # noqa: F401  # Its default settings must exist before a test overrides some, and restores them.
import numpy as np
import psutil
import pytest
from classroom import ROOT, course, grade, grader, write
from dask import config

from grader import Module, Observation, Script
from grader.execution import Executor, MachineFault
from grader.execution.cluster.client import Cluster
from grader.execution.cluster.wire import Reply, pack, unpack
from grader.execution.environments.environment import Environment
from grader.execution.environments.requirements import read_requirements
from grader.intake import Submission
from grader.observation import Returned, Variable
from grader.refusal import Refusal

RIGHT = """
import sys
def double(n):
    return 2 * n
if __name__ == "__main__":
    print("A:", len(open(sys.argv[1]).read()))
"""
PUBLIC = """
class OwnKind(Script):
    pass
run = OwnKind("main.py", "given.txt")
calls = Calls(Module("main.py"), "double", [(2,), (5,)])
rubric = Rubric("Demo", Question("A", 1, "Length", printed("A", run)), Question("B", 1, "Double", returns(calls)))
"""
PRIVATE = """
from pathlib import Path
from .public import run
hidden = Script("main.py", Data("more.txt", Path(__file__).with_name("more.txt")), hidden=True)
checks = {"A": printed("A", run, hidden)}
"""
MISTAKES = """
variants = [Mistake("squared", ("2 * n", "n * n  # ANSWER"), costs="B", hint="Twice is not squared.")]
"""
CLASS = {f"right{n}": {"main.py": f"{RIGHT}# {n}"} for n in range(8)} | {
    "squares": {"main.py": RIGHT.replace("2 * n", "n * n")},
    "raises": {"main.py": RIGHT + "    1 / 0"},
    "dumps-core": {"main.py": "import ctypes\nctypes.string_at(0)"},
    "hands-in-nothing": {"notes.md": "Sorry"},
    "hands-in-two": {"a/main.py": RIGHT, "b/main.py": "pass"},
}
# Loaded into each worker. It notes all that the worker is sent, and may make it fail as `FATE` says.
SPY = """
import functools, itertools, os, pickle, signal
from distributed.core import Status
from grader.execution import MachineFault, executor
from grader.execution.cluster import worker

def note(*arguments):
    with open("received", "ab") as file:
        file.write(pickle.dumps(arguments))

def noting(function):
    @functools.wraps(function)
    def noted(*arguments):
        note(*arguments)
        return function(*arguments)
    return noted

def dask_setup(dask_worker):
    survey, begin, supervise, runs = worker.survey, worker.begin, executor.supervise, itertools.count()
    async def surveying(*arguments):
        open("surveyed", "ab").write(pickle.dumps(arguments))
        return await survey(*arguments)
    async def beginning(command, setup, dask_worker):
        note(setup)
        return await begin(command, setup, dask_worker)
    def supervising(*arguments, **keywords):
        fate, number = os.environ.get("FATE"), next(runs)
        if fate == "dies" and number == 3:
            os.kill(os.getpid(), signal.SIGKILL)
        if fate == "fails" and number:
            raise MachineFault("The disk is full.")
        if fate == "pauses" and number == 1:
            dask_worker.loop.add_callback(setattr, dask_worker, "status", Status.paused)
        return supervise(*arguments, **keywords)
    worker.survey, worker.begin, executor.supervise = surveying, beginning, supervising
    worker.learn, worker.observe = noting(worker.learn), noting(worker.observe)
"""


def until(happened):
    while not happened():
        time.sleep(0.05)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Machines:
    def __init__(self, folder):
        self.folder, self.processes, port = folder, {}, free_port()
        self.address = f"tls://127.0.0.1:{port}"
        key, certificate = str(folder / "cluster.key"), str(folder / "cluster.crt")
        request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=grading"
        subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
        self.tls = {"ca-file": certificate, "client.cert": certificate, "client.key": key}
        self._options = ["--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", key, "--protocol", "tls"]
        self.start("scheduler", "scheduler", "--port", str(port))

    def settings(self, patience):
        named = {f"tls.{name}": value for name, value in self.tls.items()} | {"timeouts.connect": patience}
        return {f"distributed.comm.{name}": value for name, value in named.items()}

    def variables(self, patience="300s"):
        return {f"DASK_{name.replace('.', '__').upper()}": value for name, value in self.settings(patience).items()}

    def start(self, name, *command, **variables):
        quiet = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        with (write(self.folder / name, {"spy.py": SPY}) / "log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *command, *quiet, *self._options],
                cwd=self.folder / name,
                env={**os.environ, **variables},
                stdout=log,
                stderr=log,
            )

    def worker(self, name, **variables):
        options = f"--name {name} --no-nanny --nthreads 1 --memory-limit 0 --local-directory scratch --preload spy.py"
        self.start(name, "worker", self.address, *options.split(), **variables)

    def await_workers(self, *names):
        until(lambda: all("Registered to" in (self.folder / name / "log").read_text() for name in names))

    def received(self, name):
        return path.read_bytes() if (path := self.folder / name / "received").exists() else b""

    def kill(self, *names):
        for name in names:
            self.processes[name].kill()
            self.processes[name].wait()


@pytest.fixture
def machines(tmp_path):
    running = Machines(tmp_path)
    yield running
    running.kill(*running.processes)


@pytest.fixture
def demo(tmp_path):
    write(tmp_path / "fixtures/demo/inputs", {"given.txt": "PUBLIC INPUT"})
    folder = course(tmp_path, PUBLIC, {"main.py": RIGHT + "# ANSWER"}, private=PRIVATE, mistakes=MISTAKES)
    return write(folder, {"more.txt": "A HIDDEN INPUT"})


def test_results_equal_the_local_ones_until_the_scheduler_goes(machines, demo, tmp_path):
    machines.worker("steady")
    machines.worker("doomed", FATE="dies")
    local = grade(tmp_path / "local", CLASS, assignment=demo)
    machines.await_workers("steady", "doomed")
    options = {"assignment": demo, "env": machines.variables()}
    remote = grade(tmp_path / "remote", CLASS, "--cluster", machines.address, **options)

    assert remote.done.returncode == 0, remote.done.stderr
    assert machines.processes["doomed"].wait() == -signal.SIGKILL
    assert "Worker doomed" in remote.done.stderr
    for student in CLASS:
        assert remote.result(student) == local.result(student)
        assert remote.page(student) == local.page(student)
    assert [remote.lost(student) for student in ("right0", "squares", "dumps-core")] == [set(), {"B"}, {"A", "B"}]
    assert "Twice is not squared." in remote.page("squares")

    received = machines.received("steady")
    assert b"ANSWER" not in received + machines.received("doomed")
    assert received.count(b"PUBLIC INPUT") == 1
    assert received.count(b"A HIDDEN INPUT") == 1
    assert not psutil.Process(machines.processes["steady"].pid).children()
    assert not list((tmp_path / "steady/scratch").rglob("grader-*"))

    with ThreadPoolExecutor() as pool:
        waiting = {"sleeper": {"main.py": "import time\ntime.sleep(600)"}}
        command = pool.submit(grade, tmp_path / "cut", waiting, "--cluster", machines.address, **options)
        until(lambda: b"sleeper" in machines.received("steady") or command.done())
        machines.kill("scheduler")
    cut = command.result()
    assert cut.done.returncode == 2
    assert f"The scheduler at {machines.address} has gone away" in cut.done.stderr
    assert "Traceback" not in cut.done.stderr
    assert not list(cut.out.glob("results/*"))


def test_unfit_workers_are_refused_by_name(machines, demo, tmp_path):
    def packages(name, files):
        return str(write(tmp_path / "packages" / name / "site-packages", files))

    machines.worker("old", PYTHONPATH=packages("old", {"numpy-1.0.dist-info/METADATA": "Name: numpy\nVersion: 1.0\n"}))
    machines.await_workers("old")
    alone = grade(tmp_path, CLASS, "--cluster", machines.address, assignment=demo, env=machines.variables())
    assert alone.done.returncode == 2
    assert "Worker old (" in alone.done.stderr
    assert f"is refused: it has numpy 1.0 (here: {np.__version__})" in alone.done.stderr
    assert not list(alone.out.glob("results/*"))

    octave = write(tmp_path / "bin", {"octave-cli": "#!/bin/sh\necho GNU Octave, version 4.2.2"})
    (octave / "octave-cli").chmod(0o755)
    machines.worker("fit", PATH=f"{octave}:{os.environ['PATH']}")
    machines.await_workers("fit")
    engine = shutil.copytree(ROOT / "grader", tmp_path / "edited" / "grader")
    write(engine, {"execution/newer.py": "NEW = True"})
    said, run = [], Script("main.py")

    def refusal(name):
        until(lambda: any(f"Worker {name} " in text for text in said))
        return next(text for text in said if f"Worker {name} " in text)

    with (
        pytest.raises(MachineFault, match=r"No worker at .* can be used"),
        config.set(machines.settings("300s")),
        Executor({}, (), confined=True) as local,
        Cluster(machines.address, local, said.append) as cluster,
    ):
        machines.worker("edited", PYTHONPATH=str(engine.parent))
        machines.worker("open", PYTHONPATH=packages("open", {"pyseccomp.py": "raise OSError('no libseccomp')"}))
        assert "is refused: it has another version of the grader" in refusal("edited")
        assert "is refused: it cannot confine student code" in refusal("open")
        intruder = Submission("intruder", {"main.py": f"open({machines.tls['client.key']!r})".encode()})
        assert cluster.observe(intruder, run)[run].crash.kind == "PermissionError"
        cluster.observe(Submission("matlab", {"f.m": b"function f\nend"}), Module("f.m"))
    assert "is refused: it has Octave 4.2.2" in refusal("fit")
    assert not any(map(machines.received, ["old", "edited", "open"]))


def test_a_scheduler_that_does_not_answer_is_named():
    with (
        socket.socket() as closed,
        config.set({"distributed.comm.timeouts.connect": "0.2s"}),
        Executor({}, (), confined=False) as local,
    ):
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with (
            pytest.raises(MachineFault, match=f"No Dask scheduler answered at {address}"),
            Cluster(address, local, print),
        ):
            pass


def test_without_dask_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with Executor({}, (), confined=False) as local, pytest.raises(Refusal, match=r'pip install "\.\[cluster\]"'):
        Cluster("tls://127.0.0.1:1", local, print).__enter__()


def test_runs_leave_a_worker_that_fails_or_pauses(machines):
    for fate in ("fails", "pauses", "steady"):
        machines.worker(fate, FATE=fate)
    machines.await_workers("fails", "pauses", "steady")
    said, run = [], Script("main.py")
    students = [Submission(f"s{n}", {"main.py": f"print({n})".encode()}) for n in range(12)]
    with (
        config.set(machines.settings("300s")),
        Executor({}, (), confined=True) as local,
        Cluster(machines.address, local, said.append) as cluster,
        ThreadPoolExecutor(len(students)) as pool,
    ):
        while not (said and b"print(" in machines.received("pauses")):  # The first workers to be admitted get all.
            printed = pool.map(lambda student: cluster.observe(student, run)[run].stdout, students)
            assert list(printed) == [f"{n}\n" for n in range(12)]
    [refusal] = said
    assert refusal.startswith("Worker fails (")
    assert refusal.endswith("is refused: it failed on 3 students in a row: The disk is full.")


def test_a_run_that_fails_everywhere_is_an_error_and_no_zero(machines, demo, tmp_path):
    machines.worker("fails", FATE="fails")
    only = {"one": CLASS["right0"]}
    graded = grade(tmp_path, only, "--cluster", machines.address, assignment=demo, env=machines.variables())
    assert graded.statuses("one") == {"A": "error", "B": "error"}
    assert "failed on the cluster 5 times" in " ".join(graded.done.stdout.split())


def test_work_for_older_libraries_is_graded_on_the_workers(machines, demo, tmp_path):
    machines.worker("steady")
    old = {"old": {"main.py": "import numpy\nnumpy.float(1)  # OLD CODE" + RIGHT}}
    graded = grade(tmp_path, old, "--cluster", machines.address, assignment=demo, env=machines.variables())
    assert graded.statuses("old") == {"A": "pass", "B": "pass"}, graded.done.stderr
    assert b"numpy==1.23.5" in (tmp_path / "steady/surveyed").read_bytes()
    assert b"ANSWER" not in machines.received("steady")


def test_a_worker_gets_an_index_without_its_password(machines, tmp_path):
    machines.worker("offline", UV_OFFLINE="1", XDG_CACHE_HOME=str(tmp_path / "cache"))
    packages = write(tmp_path / "packages", {"own-1.0.dist-info/METADATA": "Name: own\nVersion: 1.0\n"})
    write(tmp_path, {"r.txt": f"--index-url https://me:sesame@127.0.0.1:{free_port()}/simple\nown"})
    python = Environment(sys.executable, (str(packages),), read_requirements(tmp_path / "r.txt"))
    said = []
    with (
        pytest.raises(MachineFault, match="each was refused"),
        config.set(machines.settings("300s")),
        Executor({}, (), confined=False, python=python) as local,
        Cluster(machines.address, local, said.append),
    ):
        pass
    sent = (tmp_path / "offline/surveyed").read_bytes()
    assert b"--index-url https://127.0.0.1:" in sent
    assert b"own==1.0" in sent
    assert b"sesame" not in sent
    assert "could not be built" in said[0]


def test_only_plain_data_travels():
    seen = Observation(
        stdout="half \ud83d",
        written={"\udcff.txt": b"\0"},
        returned=(Returned(value=[2**70, -(2**70), 1.5, None]),),
    )
    reply = Reply("w", "observed", {1: seen})
    assert unpack(pack(reply), Reply) == reply
    with_array = Reply("w", "observed", {0: Observation(variables=(Variable("x", 1, np.eye(2, 3).T),))})
    assert unpack(pack(with_array), Reply).observed[0].variables[0].array.tolist() == [[1, 0], [0, 1], [0, 0]]
    for other in (until, np.array([until])):
        with pytest.raises(TypeError):
            pack(other)


def test_a_suite_of_tests_runs_on_a_worker(machines, tmp_path):
    machines.worker("steady")
    assert grader("new", "line", "--tests", cwd=write(tmp_path / "course", {})).returncode == 0
    machines.await_workers("steady")
    students = {"dev": {"line.py": (tmp_path / "course/fixtures/line/class/dev/line.py").read_text()}}
    options = {"assignment": tmp_path / "course/reference/line", "env": machines.variables()}
    remote = grade(tmp_path, students, "--cluster", machines.address, **options)
    assert remote.done.returncode == 0, remote.done.stderr
    assert remote.result("dev")["score"] == 6
