"""The helpers for an instructor's own checks, on assignments other than those that they were written for."""

import random

import numpy as np
import pandas as pd
import pytest
from classroom import course, grade, ipynb
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import train_test_split

from grader import Way, close, fault, first_way, numbered_section, splits_from_seed

MOTION = """
import math

def components(speed, degrees):
    return speed * math.cos(math.radians(degrees)), speed * math.sin(math.radians(degrees))

def height(speed, degrees):
    return components(speed, degrees)[1] ** 2 / (2 * 9.81)
"""
MOTION_PUBLIC = """
work = Module("motion.py")
components = Calls(work, "components", [(10, 30)])
height = Calls(work, "height", [(10, 30)])
rubric = Rubric("Motion", Question("Q1", 4, "Parts", returns(components)), Question("Q2", 4, "Top", returns(height)))
"""
MOTION_PRIVATE = """
import numpy as np
from .public import components, height

ANGLES = [Way(np.radians), Way(float, "The angle is taken for radians.", credit=0.5)]

@each_call(components, components.on([(7717, 80), (3, 0)]), parts=2)
def parts(answer):
    speed, degrees = answer.arguments
    def explains(angle):
        return close(np.ravel(answer.parts), [speed * np.cos(angle(degrees)), speed * np.sin(angle(degrees))])
    way = first_way(ANGLES, explains)
    return way.finding if way else fault("The parts are wrong.", detail=f"The speed is {speed}.")

@each_call(height, height.on([(7717, 80)]))
def top(answer):
    speed, degrees = answer.arguments
    way = first_way(ANGLES, lambda angle: close(answer.parts[0], (speed * np.sin(angle(degrees))) ** 2 / 19.62))
    return way.finding if way else fault("The height is wrong.")

def same_mistake(evidence, finding, earlier):
    if not earlier.cause:
        return None
    return finding.cause == earlier.cause

checks = {"Q1": parts, "Q2": charged_once(top, earlier=parts, name="Q1", same_mistake=same_mistake)}
"""
RADIANS = MOTION.replace("math.radians(degrees)", "degrees")
SWAPPED = MOTION.replace("cos", "COS").replace("sin", "cos").replace("COS", "sin")
# Each student's code, the status of each question, and some of what they are told.
MOTION_STUDENTS = {
    "as-an-array": (
        MOTION + "import numpy\nf = components\ncomponents = lambda *a: numpy.array(f(*a))",
        "pass pass",
        "",
    ),
    "radians": (RADIANS, "partial pass", "mistake that Q1 has paid for"),
    "radians-and-no-half": (RADIANS.replace("2 * 9.81", "9.81"), "partial fail", "The height is wrong."),
    "only-the-height": (MOTION.replace("[1] **", "[0] **"), "pass fail", "The height is wrong."),
    "swapped": (SWAPPED, "fail review", "That may come from Q1"),
    "swapped-and-no-height": (SWAPPED.partition("def height")[0], "fail fail", "no function `height`"),
    "wrong-when-fast": (
        MOTION.replace("speed * math.cos", "min(speed, 99) * math.cos"),
        "fail pass",
        "parts are wrong",
    ),
    "three-parts": (
        MOTION.replace("sin(math.radians(degrees))", "sin(math.radians(degrees)), 0"),
        "fail pass",
        "too many",
    ),
}


@pytest.fixture(scope="module")
def motion(tmp_path_factory):
    folder = tmp_path_factory.mktemp("motion")
    assignment = course(folder, MOTION_PUBLIC, {"motion.py": MOTION}, private=MOTION_PRIVATE)
    students = {name: {"motion.py": code} for name, (code, _, _) in MOTION_STUDENTS.items()}
    return grade(folder, students, assignment=assignment)


@pytest.mark.parametrize("student", MOTION_STUDENTS)
def test_each_call_is_judged_and_a_mistake_costs_once(motion, student):
    _, statuses, said = MOTION_STUDENTS[student]
    assert list(motion.statuses(student).values()) == statuses.split(), motion.said(student)
    assert said in motion.said(student)


def test_a_detail_is_shown_for_a_public_call_only(motion):
    assert "The speed is 10." in motion.said("swapped")
    assert "7717" not in motion.page("wrong-when-fast")


WEATHER_PUBLIC = """
import numpy as np

RAIN = np.array([5.5, 3.25, 9.0, 1.5, 4.0])
HEIGHTS = np.arange(200) ** 1.5
notebook = Notebook("weather.ipynb", {"Q1": numbered_section(1, last=2), "Q2": answer_section(2)})

@check(notebook)
def wettest_day(seen):
    lines = [line for axes in axes_in(seen, "Q1") for line in lines_showing(RAIN, axes)]
    return "Q1" in seen.prose and any(line.singled_out() == {2} for line in lines)

@check(notebook)
def heights(seen):
    histograms = [each for axes in axes_in(seen, "Q2") for each in histograms_in(axes)]
    return "Q2" in seen.prose and any(each.counts(HEIGHTS) for each in histograms)

rubric = Rubric("Weather", Question("Q1", 1, "Rain", wettest_day), Question("Q2", 1, "Heights", heights))
"""
LOAD = "import numpy as np, matplotlib.pyplot as plt\nrain = [5.5, 3.25, 9.0, 1.5, 4.0]\nh = np.arange(200) ** 1.5"
# The two headings, the two cells, and the status of both questions.
WEATHER_STUDENTS = {
    "own-marker": ("Task 1", "Q2 answer", "plt.plot(rain, 'o-', markevery=[2])", "plt.hist(h)", "pass"),
    "marker-on-top": (
        "Parts 1-2",
        "Solution to question 2",
        "plt.plot(rain)\nplt.scatter(2, 9)",
        "plt.hist(h, 17, density=True)",
        "pass",
    ),
    "guide": (
        "1. Rain",
        "Exercise 2",
        "plt.bar(range(5), rain)\nplt.axvline(2)",
        "plt.hist(h, histtype='step')",
        "pass",
    ),
    "every-point": ("Task 1", "Q2 answer", "plt.plot(rain, 'o-')", "plt.hist(h**0.5)", "fail"),
    "other-day": ("Task 1", "Q2 answer", "plt.plot(rain)\nplt.plot(3, 1.5, 'x')", "plt.hist(h[::-1] - h)", "fail"),
    "other-headings": ("Task 12", "Q21 answer", "plt.plot(rain, 'o-', markevery=[2])", "plt.hist(h)", "fail"),
}


def weather_notebook(first_heading, second_heading, line, histogram, _):
    return ipynb(LOAD, f"md ## {first_heading}", line, f"md ## {second_heading}", histogram)


@pytest.fixture(scope="module")
def weather(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weather")
    students = {name: {"weather.ipynb": weather_notebook(*case)} for name, case in WEATHER_STUDENTS.items()}
    return grade(folder, students, assignment=course(folder, WEATHER_PUBLIC, students["own-marker"]))


@pytest.mark.parametrize("student", WEATHER_STUDENTS)
def test_headings_markers_and_histograms_are_read(weather, student):
    status = WEATHER_STUDENTS[student][-1]
    assert weather.statuses(student) == {"Q1": status, "Q2": status}, weather.said(student)


def test_a_section_past_the_last_is_refused():
    with pytest.raises(ValueError, match="from 0 to `last`"):
        numbered_section(7, last=6)


FRAME = pd.DataFrame({"x": range(40)})
SPLITTERS = {
    "sample": lambda seed: FRAME.sample(28, random_state=seed).index,
    "drop a sample": lambda seed: FRAME.drop(FRAME.sample(12, random_state=seed).index).index,
    "scikit-learn": lambda seed: train_test_split(np.arange(40), train_size=28, random_state=seed)[0],
    "permutation": lambda seed: np.random.default_rng(seed).permutation(40)[12:],
    "choice": lambda seed: np.random.default_rng(seed).choice(40, 28, replace=False),
    "random": lambda seed: set(range(40)) - set(random.Random(seed).sample(range(40), 12)),
}


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_a_split_is_drawn_again_from_its_own_seed_only(splitter):
    training = set(SPLITTERS[splitter](7))
    found = {seed for seed in range(-1, 12) if training in map(set, splits_from_seed(seed, rows=40, size=28))}
    assert found == {7}


@given(st.lists(st.floats(0.1, 1e6), min_size=1, max_size=6), st.integers(0, 5))
def test_close_sees_any_changed_entry_and_no_change_of_axes(numbers, position):
    changed = np.array(numbers)
    changed[position % len(numbers)] *= 1.00001
    assert close(np.array(numbers)[:, None], numbers)
    assert not close(changed, numbers)
    assert close(changed, numbers, relative=1e-4)
    assert not close([*numbers, numbers[0]], numbers)


def test_the_first_way_that_explains_is_taken():
    ways = [Way(4), Way(6, "Too many.", advice="Count again.", credit=0.5), Way(9, "Far too many.")]
    assert first_way(ways, lambda count: count % 2 == 0).finding.status == "pass"
    assert first_way(ways, lambda count: count % 3 == 0).finding == fault(
        "Too many.", advice="Count again.", credit=0.5, cause="Too many."
    )
    assert first_way(ways, lambda count: count > 9) is None
