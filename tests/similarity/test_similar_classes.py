"""`grader similar` on a platform's downloads, with a handout, a past class and odd files."""

import csv
import json

import pytest
from classroom import course, grader, ipynb, write
from downloads import zipped
from similar_work import SOLUTIONS

RUBRIC = 'rubric = Rubric("Demo", Question("A", 1, "", printed("A", Script("main.py"))))'
HONEST = [path.read_text("utf-8") for path in sorted(SOLUTIONS.glob("*.py"))]
STARTER, OWN, REPEATED, COPIED, *OTHERS = HONEST[:9]
HELPER = """\
def tide_table(heights, gauge=2.75):
    levels = np.clip(np.asarray(heights) - gauge, -4, 9)
    peaks = np.flatnonzero(np.diff(np.sign(np.diff(levels))) < 0) + 1
    if peaks.size < 3:
        raise ValueError("too few tides")
    gaps = np.ediff1d(peaks, to_begin=0) / 60
    springs = np.percentile(levels[peaks], 85)
    neaps = np.nanmin(levels[peaks][1:-1])
    labels = np.where(levels[peaks] > springs, "spring", "usual")
    order = np.lexsort((gaps, labels))[::-1]
    table = np.column_stack([peaks, gaps.round(3)])[order]
    drift = np.polyfit(peaks, levels[peaks], deg=2)
    spread = np.ptp(np.polyval(drift, peaks)) ** 0.5
    assert np.isfinite(spread), "no drift"
    return dict(table=table, neaps=neaps, spread=spread)
"""
ODD = {
    "empty.ipynb": "",
    "nul.py": "x = 1\0\n",
    "deep.py": "x = " + "(" * 3000 + "1" + ")" * 3000 + "\ny = " + "1+" * 9000 + "1",
    "chain.py": "y = " + "1+" * 900 + "1",
    "open.m": "function\n%{\nx = 'a; [1 ...",
    "bytes.m": bytes(range(256)),
    "half.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": "half an emoji \ud83d"}]}),
}


def moodle(students, first_id):
    return zipped(
        {
            f"{name}_{id}_assignsubmission_file/{path}": content
            for id, (name, files) in enumerate(students.items(), first_id)
            for path, content in files.items()
        }
    )


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("classes")
    course(work, RUBRIC, {"main.py": "import numpy as np\nprint('A:', 1)"})
    task = f"# Tides\n\nYou may use this, if it's of help:\n\n```python\n{HELPER}```\n"
    write(work / "student_template" / "demo", {"main.py": STARTER, "TASK.md": task})
    commented = "".join(f"# {line}\n" for line in STARTER.split("\n"))
    students = {
        "Al Ames": {"main.py": f"import numpy as np\n{HELPER}\nprint(1)"},
        "Bea Bold": {"main.py": f"import numpy as np\n{HELPER}\nx = [2]"},
        "Cal Cox": {"main.py": f"{commented}print(3)"},
        "Dot Dean": {"main.ipynb": ipynb(f"md {STARTER}", "y = {4}")},
        "Eve Eng": {"main.py": REPEATED},
        "Fay Fox": {"main.py": OWN},
        "Gus Gray": {"main.py": COPIED, **ODD},
        **{f"Other {letter}": {"main.py": code} for letter, code in zip("VWXYZ", OTHERS, strict=True)},
    }
    write(work, {"now.zip": moodle(students, 100), "2026.zip": moodle({"Eve Eng": {"main.py": REPEATED}}, 50)})
    write(work / "2025", {"hartida_77_901_main.py": f"# Ida Hart\n{COPIED}", "joneskim_78_902_main.py": ""})
    done = grader("similar", "demo", "now.zip", "--earlier", "2026.zip", "--earlier", "2025", cwd=work)
    assert done.returncode == 0, done.stderr
    return work


def flagged_with(work, name):
    with (work / "graded/demo/similarity.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["flagged"] == "yes"]
    return [row["other"] for row in rows if row["student"].startswith(name)]


def test_code_from_the_handout_counts_for_nothing(work):
    assert flagged_with(work, "Al Ames") == []


def test_the_starter_counts_for_nothing_as_a_comment_or_as_prose(work):
    assert flagged_with(work, "Cal Cox") == []


def test_who_repeats_the_course_under_a_new_id_is_no_pair_with_themselves(work):
    assert flagged_with(work, "Eve Eng") == []


def test_a_copy_among_odd_files_is_found_and_a_name_that_canvas_ran_together_is_hidden(work):
    assert flagged_with(work, "Gus Gray") == ["hartida_77 (2025)"]
    pages = [path.read_text("utf-8") for path in work.glob("graded/demo/similar-pairs/*-no-names.html")]
    assert pages
    assert not [page for page in pages if "Ida Hart" in page]


@pytest.mark.parametrize("earlier", [["now.zip"], ["2025", "./2025"]])
def test_a_class_that_is_given_twice_is_refused(work, earlier):
    options = [each for path in earlier for each in ("--earlier", path)]
    done = grader("similar", "demo", "now.zip", "--out", "twice", *options, cwd=work)
    assert done.returncode == 2
    assert "is given twice" in done.stderr


def test_a_class_of_one_empty_file_is_compared_inside_its_own_folder(work):
    write(work / "one", {"ada/main.py": "", "out/similarity.csv": ""})
    done = grader("similar", "demo", "one", "--out", "one/out", cwd=work)
    assert "1 compared. Pairs to look at: 0" in done.stdout, done.stderr
