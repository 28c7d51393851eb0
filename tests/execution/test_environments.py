"""Pinned environments and real data."""

import functools
import hashlib
import http.server
import io
import threading
import zipfile

import pytest
from classroom import course, grade, grader, write

VERSION = {"main.py": "import six\nprint('A:', six.__version__.replace('.', ''))"}
RUBRIC = 'rubric = Rubric("Pinned", Question("A", 1, "Version", printed("A", Script("main.py"))))'


def test_a_script_runs_on_the_versions_recorded_with_its_assignment(tmp_path):
    assignment = write(course(tmp_path, RUBRIC, VERSION), {"requirements.txt": "six==1.15.0\r\n".encode("utf-16")})
    graded = grade(tmp_path, {"typed": {"main.py": "print('A: 1150')"}}, assignment=assignment)
    assert graded.lost("typed") == set(), graded.done.stderr
    again = grade(tmp_path, {}, assignment=assignment, env={"UV_OFFLINE": "1", "UV_CACHE_DIR": str(tmp_path / "empty")})
    assert again.done.returncode == 0, "the environment must be cached"


def test_requirements_that_cannot_be_met_grade_nobody(tmp_path):
    write(tmp_path, {"r.txt": "numpy==1.26.4\nnumpy==2.0.0\n"})
    graded = grade(
        tmp_path, {"s": VERSION}, "--requirements", tmp_path / "r.txt", assignment=course(tmp_path, RUBRIC, VERSION)
    )
    assert graded.done.returncode == 2
    assert "could not be built" in graded.done.stderr
    assert not list(graded.out.glob("results/*"))


def zipped(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("n.txt", text)
    return packed.getvalue()


@pytest.fixture
def publisher(tmp_path):
    folder = write(tmp_path / "site", {"good.zip": zipped("2.5"), "changed.zip": zipped("9"), "page.zip": "<html>"})
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def with_data(folder, server, file):
    rubric = f"""
        def stand_in():
            return {zipped("1.5")!r}
        url = "http://127.0.0.1:{server.server_port}/{file}"
        data = Dataset("set.zip", stand_in, url, "{hashlib.sha256(b"2.5").hexdigest()}", "n.txt", credit="By Someone.")
        rubric = Rubric("Data", Question("A", 1, "Read", printed("A", Script("main.py"))), data=[data])
    """
    return course(folder, rubric, {"main.py": "print('A:', open('n.txt').read())"})


LOCAL = {"no_proxy": "127.0.0.1"}


def test_real_data_is_downloaded_and_used(tmp_path, publisher):
    assignment = with_data(tmp_path, publisher, "good.zip")
    students = {"stand-in": {"main.py": "print('A: 1.5')"}, "real": {"main.py": "print('A: 2.5')"}}
    assert grade(tmp_path, students, assignment=assignment).lost("real") == {"A"}
    assert "grader data" in grade(tmp_path, {}, "--data", tmp_path, assignment=assignment).done.stderr
    for says in ("downloaded", "already there"):
        done = grader("data", cwd=tmp_path, env=LOCAL)
        assert says in done.stdout, done.stderr
        assert "By Someone." in done.stdout
    graded = grade(tmp_path, {}, "--data", tmp_path / "data", assignment=assignment)
    assert (graded.lost("real"), graded.lost("stand-in")) == (set(), {"A"})
    assert graded.result("real")["data"] == "the instructor's set.zip"


@pytest.mark.parametrize(
    ("file", "says"), [("changed.zip", "checksum"), ("page.zip", "not a zip"), ("gone.zip", "404")]
)
def test_a_bad_download_is_not_saved(tmp_path, publisher, file, says):
    with_data(tmp_path, publisher, file)
    done = grader("data", cwd=tmp_path, env=LOCAL)
    assert (done.returncode, says in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "data").exists()


def test_offline_it_says_what_to_do(tmp_path, publisher):
    with_data(tmp_path, publisher, "good.zip")
    publisher.shutdown()
    publisher.server_close()
    done = grader("data", cwd=tmp_path, env=LOCAL)
    assert done.returncode == 2
    assert all(words in done.stderr for words in ("offline", "good.zip on another machine", "data/set.zip"))
