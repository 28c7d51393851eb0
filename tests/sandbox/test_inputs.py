"""Code gets the assignment's inputs wherever the student kept them, with a note and no loss."""

import pytest
from classroom import course, grade, ipynb, write

from grader import Calls, Notebook, Script
from grader.execution import Executor
from grader.intake import Submission

INPUTS = {"Rain.csv": b"1\n2\n", "north/wind.csv": b"north", "south/wind.csv": b"south"}
FOUND = {
    "print(open(r'C:\\Users\\Zoë\\My Data\\rain.CSV').read())": "1\n2\n\n",
    "print(open('/Users/me/rain.csv', 'rb').read())": "b'1\\n2\\n'\n",
    "from pathlib import Path\nprint((Path.home() / 'Desktop' / 'Rain.csv').read_text())": "1\n2\n\n",
    "print(open('../data/Rain.csv').read())": "1\n2\n\n",
    "print(open(r'D:\\weather\\South\\wind.csv').read())": "south\n",
    "import numpy as np\nprint(np.loadtxt('data/rain.csv'), np.genfromtxt(r'C:\\rain.csv'))": "[1. 2.] [1. 2.]\n",
    "import os\nassert os.path.isfile('data/rain.csv')\nprint(len(open('data/rain.csv').read()))": "4\n",
    "import os\nos.chdir(r'C:\\course')\nprint(len(open('rain.csv').read()))": "4\n",
    "import shutil\nshutil.copy('/home/me/rain.csv', 'mine')\nprint(len(open('mine').read()))": "4\n",
    "import google.colab.drive as d\nd.mount('/content/d')\nprint(len(open('/content/d/rain.csv').read()))": "4\n",
}
NOT_FOUND = ["open('data/snow.csv')", "open('data/wind.csv')", "open('data/rain.csv', 'r+')", "open('rain.csv/x')"]


@pytest.fixture(scope="module")
def executor():
    with Executor(INPUTS, [], confined=True) as executor:
        yield executor


def observe(executor, code, beside=None, **options):
    run = Script("main.py", **options)
    return executor.observe(Submission("s", {"main.py": code.encode(), **(beside or {})}), run)[run]


@pytest.mark.parametrize("code", FOUND)
def test_a_missing_path_that_ends_in_an_input_gets_it(executor, code):
    seen = observe(executor, code)
    assert (seen.stdout, seen.crash) == (FOUND[code], None)
    assert {each.given for each in seen.redirects} <= INPUTS.keys()
    assert seen.redirects


@pytest.mark.parametrize("code", NOT_FOUND)
def test_any_other_path_is_missing_as_in_plain_python(executor, code):
    seen = observe(executor, code)
    assert (seen.crash.kind, seen.redirects) == ("FileNotFoundError", ())


def test_a_copy_that_lies_on_the_graders_machine_is_not_read(executor, tmp_path):
    path = write(tmp_path, {"rain.csv": "private"}) / "rain.csv"
    assert observe(executor, f"print(open({str(path)!r}).read())").stdout == "1\n2\n\n"


def test_the_rubric_can_ask_for_exact_paths(executor):
    assert observe(executor, "open('data/Rain.csv')", exact_paths=True).crash.kind == "FileNotFoundError"
    assert observe(executor, "import google.colab", exact_paths=True).crash.kind == "ModuleNotFoundError"


def test_a_notebook_that_is_ready_for_no_colab_takes_its_own_way(executor):
    cell = "try:\n    from google.colab import drive\n    print('Colab')\nexcept ImportError:\n    print('home')"
    notebook = Notebook("w.ipynb", {})
    seen = executor.observe(Submission("s", {"w.ipynb": ipynb(cell).encode()}), notebook, [Calls(notebook, "f", [1])])
    assert seen[notebook].stdout == "home\n"


def test_the_page_has_a_note_that_names_nothing_hidden(tmp_path):
    public = """
        work = Module("w.py")
        rubric = Rubric("Rain", Question("Q", 1, "Total", returns(Calls(work, "total", [1]))))
    """
    private = """
        from .public import work
        checks = {"Q": returns(Calls(work, "total", [424242], hidden=True))}
    """
    solution = "def total(n):\n    return n * sum(map(int, open('rain.csv')))"
    write(tmp_path, {"fixtures/demo/inputs/rain.csv": "1\n2\n"})
    assignment = course(tmp_path, public, {"w.py": solution}, private=private)
    elsewhere = solution.replace("'rain.csv'", "f'C:/<b>{n}/Rain.csv'")
    graded = grade(tmp_path, {"ada": {"w.py": elsewhere}, "bo": {"w.py": solution}}, assignment=assignment)
    assert graded.statuses("ada") == {"Q": "pass"}
    (note,) = graded.result("ada")["notes"]
    assert "`C:/<b>1/Rain.csv`" in note
    assert "`rain.csv`" in note
    assert "&lt;b&gt;1/Rain.csv" in graded.page("ada")
    assert "424242" not in graded.page("ada")
    assert not graded.result("bo").get("notes")
