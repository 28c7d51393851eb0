"""A warm, confined run behaves as `python main.py` does."""

import subprocess
import sys
import textwrap

import pytest
from classroom import write

from grader import Data, Script
from grader.execution import Executor
from grader.intake import Submission

PLOT = "import matplotlib.pyplot as plt\n"


@pytest.fixture(scope="module")
def observe():
    with Executor({}, [], confined=True) as executor:

        def observe(code, run=None):
            run = run or Script("main.py")
            return executor.observe(Submission("s", {"main.py": code.encode()}), run)[run]

        yield observe


def test_it_matches_a_plain_run(observe, tmp_path):
    code = textwrap.dedent("""
        import atexit, os, pickle, sys, threading, time
        class Own: pass
        atexit.register(print, "at exit")
        threading.Thread(target=lambda: (time.sleep(0.05), print("thread"))).start()
        print(__name__, __package__, __spec__, sys.argv, os.path.basename(__file__), sys.path[0] == os.getcwd())
        print(type(pickle.loads(pickle.dumps(Own()))), open(sys.argv[1]).read(), sys.stdin.read(), sys.stdout.isatty())
        sys.exit(3)
    """)
    write(tmp_path, {"main.py": code, "in.txt": "given"})
    command = [sys.executable, "main.py", "in.txt", "-v"]
    plain = subprocess.run(command, cwd=tmp_path, input="typed", capture_output=True, text=True)
    seen = observe(code, Script("main.py", Data("in.txt", "given"), "-v", stdin="typed"))
    assert (seen.stdout, seen.status) == (plain.stdout, plain.returncode)


def test_a_file_left_open_is_flushed(observe):
    assert observe("file = open('out.txt', 'w')\nfile.write('kept')").written == {"out.txt": b"kept"}


def test_nothing_carries_over_to_the_next_run(observe):
    observe("import numpy\nnumpy.pi = 3\nopen('note', 'w')")
    assert observe("import numpy, os\nprint(numpy.pi > 3, os.listdir())").stdout == "True ['main.py']\n"


def test_unseeded_code_repeats(observe):
    code = "import random, numpy\nprint(random.random(), numpy.random.rand(), list({'a', 'b', 'c', 'd'}))"
    assert observe(code).stdout == observe(code).stdout != ""


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("import random, numpy.random", False),
        ("import random; random.random()", True),
        ("import random; random.Random().random()", True),
        ("import numpy; numpy.random.shuffle([1, 2])", True),
        ("import numpy; numpy.random.default_rng().random()", True),
        ("import random; random.seed(1); random.random()", False),
        ("from numpy.random import rand, seed; seed(1); rand()", False),
        ("from numpy.random import rand, seed; rand(); seed(1); rand()", True),
        ("from numpy.random import rand, seed; seed(); rand()", True),
        ("import random, numpy; random.seed(1); numpy.random.rand()", True),
        ("import random as r; state = r.getstate(); r.seed(1); r.setstate(state); r.random()", True),
    ],
)
def test_the_record_says_whether_chance_played_a_part(observe, code, used):
    assert observe(code).used_random is used


def test_unseeded_numbers_are_the_same_without_shortcuts(observe, monkeypatch):
    code = "from numpy.random import *\nprint(random(), rand(), default_rng().random())"
    with_shortcuts = observe(code).stdout
    monkeypatch.setenv("GRADER_NO_SHORTCUTS", "1")
    assert observe(code).stdout == with_shortcuts != ""


def test_a_figure_too_large_to_record_is_marked_as_unread(observe):
    (figure,) = observe(f"{PLOT}for k in range(5): plt.plot(range(49_000), [k] * 49_000)").figures
    assert (figure.axes[0].series, figure.axes[0].unread) == ((), ("a figure with this many points",))


def test_a_watched_function_is_seen_behind_the_sandboxs_stand_in():
    run = Script("main.py")
    with Executor({}, ["os.system", "os.chmod"], confined=True) as executor:
        code = b"import os\nos.system('')\nos.chmod('main.py', 0o600)"
        seen = executor.observe(Submission("s", {"main.py": code}), run)[run]
    assert [call.name for call in seen.calls] == ["os.system", "os.chmod"]


@pytest.mark.parametrize(
    "ending", ["plt.show()", "plt.close()", "plt.savefig('a.png')", "plt.clf()", "", "plt.show(); plt.figure()"]
)
def test_one_plot_is_one_figure_however_it_ends(observe, ending):
    seen = observe(f"{PLOT}plt.plot([1, 2], [3, 4])\n{ending}")
    assert seen.figure_count == 1
    assert seen.figures[0].axes[0].series[0].y == (3, 4)
    assert seen.figures[0].picture.startswith(b"<svg ")


def test_figures_are_read_as_data(observe):
    code = "plt.plot([1, 2, 3], marker='o', markevery=[1]); plt.scatter([5], [6]); plt.hist([1, 1, 2], bins=2)"
    line, points, bars = observe(PLOT + code).figures[0].axes[0].series
    assert (line.kind, line.marked, points.kind, points.x, bars.kind, bars.y) == (
        "line",
        (1,),
        "points",
        (5,),
        "bars",
        (2, 1),
    )


@pytest.mark.parametrize(
    "start",
    [
        "plt.figure(figsize=(3, 2))",
        "plt.subplots(2, 2, sharex=True)",
        "plt.figure(); plt.subplots_adjust(left=0.4)",
        "plt.rcParams['font.size'] = 20",
        "plt.figure(); plt.style.use('ggplot')",
        "plt.subplot(polar=True)",
    ],
)
def test_the_figure_built_ahead_draws_the_same_pixels(observe, tmp_path, start):
    code = f"{PLOT}{start}\nplt.plot([1, 2], [3, 4]); plt.title('$x$'); plt.savefig('a.png')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert observe(code).figures[0].picture == (tmp_path / "a.png").read_bytes()
