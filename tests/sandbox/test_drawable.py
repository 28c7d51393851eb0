"""A saved picture is left blank only for a figure that matplotlib is sure to be able to draw."""

import io
import random
import warnings

import matplotlib
import pytest
from matplotlib.figure import Figure

from grader.sandbox.shortcuts import drawable, fitting

SURE = {
    "line": lambda axes: (axes.plot([1, 2], [3, 4], "r--o"), axes.set(title="Costs in $", xlabel="x"), axes.grid()),
    "legend": lambda axes: (axes.plot([1, 2], label="ice"), axes.scatter([1], [2], label="one"), axes.legend()),
    "some markers": lambda axes: (axes.plot([1, 2], "o-", markevery=[-2, 1]), axes.plot([1, 2], "o", markevery=2)),
    "bars": lambda axes: axes.bar(["a", "b"], [1, 2]),
    "whole ticks": lambda axes: (axes.plot([1990, 1992]), axes.locator_params(axis="x", integer=True)),
}
# Each call works, and the error comes only with the drawing.
UNDRAWABLE = {
    "formula in the title": lambda axes: axes.set_title("$x^^2$"),
    "formula in the legend": lambda axes: (axes.plot([1], label=r"$\nonsense$"), axes.legend()),
    "formula in a category": lambda axes: axes.bar([r"$\nonsense$"], [1]),
    "formula in a tick": lambda axes: axes.set_xticks([0.5], [r"$\nonsense$"]),
    "formula above all": lambda axes: axes.figure.suptitle("$x^^2$"),
    "formula in a note": lambda axes: axes.text(0, 0, "$x^^2$"),
    "own formatter": lambda axes: axes.xaxis.set_major_formatter(lambda value, _: 1 / 0),
    "lengths differ": lambda axes: axes.plot([1, 2])[0].set_xdata([1, 2, 3]),
    "markers at no point": lambda axes: axes.plot([1, 2], "o", markevery=[7]),
    "markers at no step": lambda axes: axes.plot([1, 2], "o", markevery=0),
    "markers by too few flags": lambda axes: axes.plot([1, 2], "o", markevery=[True]),
    "dashes of no width": lambda axes: axes.plot([1, 2], dashes=[0, 0.0], lw=1),
    "dates out of range": lambda axes: (axes.xaxis_date(), axes.set_xlim(0, 1e9)),
    "note in no coordinates": lambda axes: axes.annotate("a", (0, 0), xycoords="nowhere"),
    "huge": lambda axes: axes.figure.set_size_inches(10**6, 1),
}


def figure_of(draw):
    drawable.remember_settings(matplotlib)
    figure = Figure()
    draw(figure.add_subplot())
    return figure


@pytest.mark.parametrize("name", SURE)
def test_an_ordinary_figure_needs_no_drawing(name):
    figure = figure_of(SURE[name])
    assert drawable.is_sure_to_save(figure, {"dpi": 150, "bbox_inches": "tight"})
    figure.savefig(io.BytesIO(), dpi=150, bbox_inches="tight")


@pytest.mark.parametrize("name", UNDRAWABLE)
def test_a_figure_that_fails_when_drawn_is_drawn(name):
    figure = figure_of(UNDRAWABLE[name])
    assert not drawable.is_sure_to_save(figure, {})
    with pytest.raises((ValueError, ZeroDivisionError, OverflowError)):
        figure.savefig(io.BytesIO())


@pytest.mark.parametrize("options", [{"dpi": "high"}, {"dpi": -1}, {"bbox_inches": "loose"}, {"quality": 9}])
def test_options_that_may_be_wrong_are_left_to_matplotlib(options):
    assert not drawable.is_sure_to_save(figure_of(SURE["line"]), options)


def crowded_figure(generator):
    drawable.remember_settings(matplotlib)
    choose = generator.choice
    figure = Figure(figsize=choose([(6, 4), (6, 4), (10, 6), (2, 1.5)]))
    axes = figure.add_subplot()
    words, size = "W" * choose([1, 9, 9, 15, 90]), choose([10, 10, 16, 16, 70])
    for _ in range(choose([1, 4, 6, 11, 30])):
        axes.plot([words, "b"], [0, choose([1, -1e14])], label=words)
    axes.set_title(words, fontsize=size)
    axes.set_xlabel(words, fontsize=size)
    axes.set_ylabel(words, fontsize=size, rotation=choose([90, 90, 0]))
    axes.tick_params(labelsize=size, labelrotation=choose([0, 45, 90]))
    if generator.random() < 0.5:
        axes.legend(fontsize=size, labelspacing=choose([0.5, 0.5, 9]))
    return figure


def test_a_figure_that_is_sure_to_fit_is_laid_out_without_a_warning():
    generator = random.Random(1)
    sure = [figure for figure in (crowded_figure(generator) for _ in range(120)) if fitting.is_sure_to_fit(figure)]
    assert len(sure) > 10
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for figure in sure:
            figure.tight_layout()
