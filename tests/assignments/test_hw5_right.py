"""Right work, however it is written, loses nothing and needs no person beyond the prose."""

import pytest
from classroom import RECORD, SCRIPT, before, grade, hw5

PLOT, SAVE = "plt.plot(years, days)", 'plt.savefig("plot.jpg")'
PANDAS = ("import numpy as np\n", "import numpy as np\nimport pandas as pd\n")
ROWS = [line.split(",") for line in RECORD.split()[1:]]

RIGHT = {
    "numpy-reprs": hw5(('"Q3f:", beta,', '"Q3f:", [np.float64(b) for b in beta],'), ('"Q3c:", Z,', '"Q3c:", repr(Z),')),
    "matrix-type": hw5(('"Q3d:", inverse,', '"Q3d:", repr(np.asmatrix(inverse)),')),
    "row-by-row": hw5(('"Q3a:", X,', '"Q3a:", *X,'), ('"Q3b:", Y,', '"Q3b:", *Y,')),
    "series-and-frames": hw5(
        PANDAS, ('"Q3b:", Y,', '"Q3b:", pd.Series(Y, name="days"),'), ('"Q3a:", X,', '"Q3a:", pd.DataFrame(X),')
    ),
    "named-rows": hw5(
        PANDAS,
        ('"Q3c:", Z,', '"Q3c:", pd.DataFrame(Z, ["one", "year"], ["one", "year"]),'),
        ('"Q3e:", pseudo_inverse,', '"Q3e:", pd.DataFrame(pseudo_inverse),'),
        ('"Q3f:", beta,', '"Q3f:", pd.Series(beta),'),
    ),
    "named-entries": hw5(('"Q3f:", beta,', '"Q3f:", f"b0 = {beta[0]}, b1 = {beta[1]}",')),
    "dict-of-entries": hw5(('"Q3f:", beta,', '"Q3f:", dict(b0=beta[0], b1=beta[1]),')),
    "exact-fractions": hw5(
        ("import sys\n", "import sys\nfrom fractions import Fraction\n"),
        ('"Q3d:", inverse,', '"Q3d:", [[*map(Fraction, row)] for row in inverse],'),
        ("-intercept / slope", "Fraction(-intercept / slope)"),
    ),
    "positions-with-ticks": hw5(
        (PLOT, "plt.plot(days)"), before(SAVE, "plt.xticks(range(0, len(days), 20), years[::20])")
    ),
    "settings-in-a-class": hw5(
        ("def main", "class Task:\n    def __init__(s): s.year = 2021\nTASK = Task()\ndef main")
    ),
    "in-colour": hw5(('"Q4:"', r'"\033[1mQ4:\033[0m"')),
    "pinv-of-floats": hw5(("np.int64", "float"), ("np.linalg.inv(Z)", "np.linalg.pinv(Z)")),
    "point-by-point": hw5((PLOT, "for point in record: plt.plot(*point, 'o')")),
    "stems": hw5((PLOT, "plt.vlines(years, 0, days)")),
    "dates-with-ticks": hw5(
        (PLOT, "dates = years.astype(str).astype('M8[D]'); plt.plot(dates, days)"),
        before(SAVE, "plt.xticks(dates[::20])"),
    ),
    "settings-at-the-top": hw5(
        ("def main", "import os, textwrap\nHERE, TEXT = os.getcwd(), textwrap.dedent(' a')\ndef main")
    ),
    "thousands": hw5(("-intercept / slope", 'f"{-intercept / slope:,.3f}"')),
    "four-digits": hw5(before("X =", "np.set_printoptions(precision=3)")),
    "one-line": hw5(('sep="\\n")', 'end=" ")')),
    "prose-mentions-labels": hw5(('"Q6b: No.', '"Q6b:\\nQ6a: 2455 is absurd.\\nQ4 shows why.')),
    "warns": hw5(before("X =", "import warnings\nwarnings.warn('x', DeprecationWarning)\nprint('x', file=sys.stderr)")),
    "fails-after-the-answers": hw5(("    main()\n", "    main()\n    input('Press Enter')\n")),
    "prints-at-exit": hw5(("    main()\n", "    import atexit\n    atexit.register(main)\n")),
    "in-a-thread": hw5(("    main()\n", "    import threading\n    threading.Thread(target=main).start()\n")),
    "rewraps-stdout": hw5(before("X =", "import io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')")),
    "asks-for-a-window": hw5(
        ("import numpy as np\n", "import numpy as np\nimport matplotlib\nmatplotlib.use('TkAgg')\n")
    ),
    "bars": hw5((PLOT, "plt.bar(years, days)")),
    "positions": hw5((PLOT, "plt.plot(days)")),
    "backwards-with-a-trend": hw5((PLOT, "plt.plot(years[[0, -1]], [100, 90]); plt.plot(years[::-1], days[::-1])")),
    "dates": hw5(PANDAS, (PLOT, "plt.plot(pd.to_datetime(years.astype(str)), days)")),
    "seaborn": hw5((PLOT, "import seaborn; seaborn.regplot(x=years, y=days, ci=None)")),
    "copies-its-plot": hw5((SAVE, "plt.savefig('a.jpg'); import shutil; shutil.copy2('a.jpg', 'plot.jpg')")),
    "saves-to-a-file-object": hw5((SAVE, "with open('plot.jpg', 'wb') as file: plt.savefig(file, format='jpg')")),
    "unused-banned-import": hw5(("import sys\n", "import sys\nfrom numpy.linalg import lstsq\n")),
    "own-polyfit": hw5(
        ("def main", "from numpy import *\ndef polyfit(a, b):\n    return a @ b\ndef main"),
        ("pseudo_inverse @ Y", "polyfit(pseudo_inverse, Y)"),
    ),
    "constants-at-the-top": hw5(("def main", "YEAR = 2021\nnp.set_printoptions(suppress=True)\ndef main")),
    "helper-named-like-a-library": {
        **hw5(("import sys\n", "import sys\nimport statistics\n"), ("np.linalg.inv(Z)", "statistics.invert(Z)")),
        "statistics.py": "from numpy.linalg import inv as invert\n",
        "scratch.py": "import numpy\nnumpy.polyfit([1, 2], [1, 2], 1)\n",
    },
    "emoji": hw5(("Q6b: No.", "Q6b: Nö 🧊")),
    "named-by-canvas": {"hw5-2.py": SCRIPT, "HW5 (1).CSV": RECORD, "toy.csv": "year,days\n1,2\n"},
    "beside-an-old-version": {**hw5(), "old/hw5.py": "raise SystemExit"},
    "csv-semicolons-and-title": hw5(record="Lake Mendota;\r\n;\r\nYear;Days\r\n" + RECORD[10:].replace(",", ";")),
    "csv-utf-16-tabs": hw5(record=RECORD.replace(",", "\t").encode("utf-16")),
    "csv-pandas-index": hw5(record=",x,y\n" + "".join(f"{n},{y},{d}.0\n" for n, (y, d) in enumerate(ROWS))),
    "csv-days-first-and-quoted": hw5(record="days,year\n" + "".join(f'"{d}", "{y}"\n\n' for y, d in reversed(ROWS))),
    "csv-without-header": hw5(record=RECORD[10:].strip()),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    # An ASCII locale must change no grade.
    return grade(
        tmp_path_factory.mktemp("right"), RIGHT, env={"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    )


@pytest.mark.parametrize("student", RIGHT)
def test_full_marks(graded, student):
    assert graded.lost(student) == set(), graded.said(student)
    assert graded.having(student, "review") == {"Q5b", "Q6b"}, graded.said(student)
    assert (graded.result(student)["score"], graded.result(student)["pending"]) == (90, 10)


def test_the_page_says_which_file_was_graded(graded):
    assert "`hw5-2.py` was graded as `hw5.py`." in graded.result("named-by-canvas")["notes"]
