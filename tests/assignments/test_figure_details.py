"""Small assignments whose answer is a detail of a figure: a scale of colours, fine cells, or a line without ends."""

import functools

import pytest
from small_assignments import Small, gets, right

RUBRIC = 'rubric = Rubric("Plot", Question("Q", 1, "", figure(Script("plot.py"))))'


def script(*lines):
    return {"plot.py": "\n".join(["import numpy as np, matplotlib.pyplot as plt", *lines, "plt.show()"])}


WELLS = Small(
    "wells",
    RUBRIC,
    script(
        "east, north, depth, salt = np.random.default_rng(5).uniform(1, 90, (4, 9))",
        "plt.scatter(east, north, c=depth)",
    ),
    {
        "other-map": right(("c=depth", "c=depth, cmap='turbo_r'")),
        "salt": gets("Q=review", ("c=depth", "c=salt"), says="same amount"),
    },
)

SCAN = Small(
    "scan",
    RUBRIC,
    script("scan = np.random.default_rng(5).random((400, 400))", "plt.imshow(scan)"),
    {
        "levels": right(("imshow(scan)", "imshow((255 * scan).astype('uint8'))")),
        "patch": gets(
            "Q=review", ("plt.imshow", "scan[8:12, 8:12] = scan[8:12, 8:12].T.copy(); plt.imshow"), says="single cells"
        ),
    },
)

BOUNDARY = "plt.axline((0, 1), slope=-0.5)"
CLASSES = Small(
    "classes",
    RUBRIC,
    script("x, y = np.random.default_rng(5).normal(1, 1, (2, 40))", "plt.scatter(x, y)", BOUNDARY),
    {
        "two-points": right((BOUNDARY, "plt.axline((2, 0), (4, -1))")),
        "plotted": right((BOUNDARY, "plt.plot(x, 1 - x / 2)")),
        "other-sign": gets("Q=fail", ("-0.5", "0.5"), says="At x = .*, the line is at"),
        "no-line": gets("Q=fail", (BOUNDARY, ""), says="lacks the line"),
    },
)

ASSIGNMENTS = {each.name: each for each in (WELLS, SCAN, CLASSES)}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return functools.cache(lambda name: ASSIGNMENTS[name].grade(tmp_path_factory.mktemp(name)))


@pytest.mark.parametrize(
    ("name", "student"), [(name, each) for name in ASSIGNMENTS for each in ASSIGNMENTS[name].students]
)
def test_verdicts(graded, name, student):
    ASSIGNMENTS[name].assert_verdicts(graded(name), student)
