"""Bans that could never fire are refused, and a figure that the grader fails to read is no verdict."""

import pytest
from classroom import course, grade

from grader.checks.code.ban_names import why_unknown

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2, 3], [4, 1, 5])\n"


@pytest.mark.parametrize(
    "name",
    [
        *("max", "str.split", "math", "os.path.join", "numpy.linalg.solve", "numpy.ndarray.sort", "matlab.regress"),
        *("scipy.stats.linregress", "sklearn.model_selection.KFold", "pandas.DataFrame.sample", "torch.nn", "given.f"),
    ],
)
def test_a_name_that_stands_for_something(name):
    assert why_unknown(name, provided={"given"}) is None


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("reverse", "list.reverse"),
        ("revrsed", "reversed"),
        ("str.spilt", "str.split"),
        ("np.median", "numpy.median"),
        ("sqrt", "math.sqrt"),
        ("statistics.meen", "statistics.mean"),
        ("numpy.linalg.inverse", "numpy.linalg.inv"),
        ("scipy.stats.linregres", "scipy.stats.linregress"),
    ],
)
def test_a_name_that_stands_for_nothing_gets_a_suggestion(name, meant):
    assert f"`{meant}`" in why_unknown(name, provided=())


def test_a_ban_of_nothing_is_refused_at_any_depth(tmp_path):
    public = """
        run = Script("a.py")
        rubric = Rubric("A", Question("Q", 1, "", all_of(ends_cleanly(run), any_of(banned("math.sqroot", run)))))
    """
    done = grade(tmp_path, {"ada": {"a.py": ""}}, assignment=course(tmp_path, public, {"a.py": ""})).done
    assert done.returncode == 2
    assert "public.py:4: Q bans `math.sqroot`" in done.stderr


def test_what_is_not_read_is_no_zero(tmp_path):
    public = 'rubric = Rubric("A", Question("Q", 1, "", figure(Script("a.py"))))'
    students = {
        "unreadable": {"a.py": f"{PLOT}plt.gca().get_title = None\n"},
        "pillow": {"a.py": "from PIL import Image\nImage.new('L', (9, 9)).save('plot.png')\n"},
        "nothing": {"a.py": "import matplotlib.pyplot\n"},
    }
    graded = grade(tmp_path, students, assignment=course(tmp_path, public, {"a.py": PLOT}))
    assert [graded.statuses(name)["Q"] for name in students] == ["error", "review", "fail"]
