"""A plain figure is redrawn as SVG, and that redrawing looks like matplotlib's."""

import base64
import io
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageFilter

from grader.sandbox.shortcuts import drawable, svg_figure

X = np.arange(1990, 2010)
Y = np.random.default_rng(1).normal(100, 20, 20)

PLAIN = {
    "line": lambda axes: axes.plot(X, Y),
    "styled": lambda axes: (axes.plot(X, Y, "r--s", ms=9), axes.plot(X, -Y, "g:", lw=3), axes.grid()),
    "one marker": lambda axes: (axes.plot(X, Y, marker="*", ms=15, markevery=[3]), axes.plot(1995, 60, "kx")),
    "scatter": lambda axes: (axes.scatter(X, Y, s=80, alpha=0.5), axes.invert_yaxis(), axes.set_xlim(1995, 2020)),
    "words": lambda axes: (axes.plot(X, Y), axes.set_title("<script>a & b</script>", color="red")),
    "legend": lambda axes: (axes.plot(X, Y, label="ice"), axes.legend()),
    "bars": lambda axes: axes.bar(X, Y),
    "categories": lambda axes: axes.plot(X.astype(str), Y),
    "gap": lambda axes: axes.plot([1, 2, 3], [1, np.nan, 2]),
    "colours": lambda axes: axes.scatter(X, Y, c=Y),
    "note": lambda axes: (axes.plot(X, Y), axes.annotate("here", (2000, 100))),
    "guide": lambda axes: (axes.plot(X, Y), axes.axhline(100)),
    "faint grid": lambda axes: (axes.plot(X, Y), axes.grid(axis="y", ls="--", color="red", lw=2, alpha=0.5)),
    "laid out": lambda axes: (axes.plot(X, Y), axes.tick_params("x", rotation=45), axes.figure.tight_layout()),
    "two panels": lambda axes: (axes.plot(X, Y), axes.figure.add_axes((0.6, 0.6, 0.25, 0.25)).hist(Y)),
    "coloured spine": lambda axes: (axes.plot(X, Y), axes.spines["left"].set_color("red")),
}
OTHERS = {
    "logarithmic": lambda axes: axes.semilogy(X, Y),
    "maths": lambda axes: (axes.plot(X, Y), axes.set_title(r"$\nonsense$")),
    "turned": lambda axes: (axes.plot(X, Y), axes.tick_params(rotation=45)),
    "offset": lambda axes: axes.plot(X, Y * 1e9),
    "coloured ticks": lambda axes: (axes.plot(X, Y), axes.get_xticklabels()[2].set_color("red")),
    "title past the edge": lambda axes: (axes.plot(X, Y), axes.set_title("Days of ice " * 9)),
    "label moved": lambda axes: (axes.plot(X, Y), axes.yaxis.set_label_position("right")),
    "legend past the edge": lambda axes: (axes.plot(X, Y, label="ice"), axes.legend(bbox_to_anchor=(1.4, 1))),
    "own formatter": lambda axes: (axes.plot(X, Y), axes.xaxis.set_major_formatter(lambda x, _: print(x))),
    "image": lambda axes: axes.imshow([X, Y], aspect="auto"),
    "many points": lambda axes: axes.plot(np.arange(5000)),
    "twins": lambda axes: (axes.plot(X, Y), axes.twinx()),
}


def figure_of(draw):
    drawable.remember_settings(matplotlib)
    figure = Figure(figsize=(6, 4), dpi=96)
    axes = figure.add_subplot(xlabel="Year", ylabel="Days")
    draw(axes)
    return figure


def blurred(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB").filter(ImageFilter.GaussianBlur(4)), float)


@pytest.mark.parametrize("name", PLAIN)
def test_a_sketch_looks_like_the_drawing(name, browser):
    figure, page = figure_of(PLAIN[name]), browser.new_page()
    page.set_content(f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg_figure.svg(figure)).decode()}">')
    shown = blurred(page.locator("img").screenshot())
    page.close()
    figure.savefig(drawn := io.BytesIO(), format="png")
    inside = np.s_[52:336, 78:512]  # The fonts around the axes are the browser's.
    assert abs(shown - blurred(drawn.getvalue()))[inside].max() < 35  # matplotlib snaps to pixels.


@pytest.mark.parametrize("name", PLAIN)
def test_a_sketch_has_the_words_of_the_drawing_and_changes_nothing(name):
    figure = figure_of(PLAIN[name])
    sketch = svg_figure.svg(figure)
    assert figure.dpi == 96
    assert drawable.has_default_settings()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(drawn := io.BytesIO(), format="svg")
    assert words_in(sketch) == words_in(drawn.getvalue())


def words_in(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("name", OTHERS)
def test_any_other_figure_is_left_to_matplotlib(name):
    assert svg_figure.svg(figure_of(OTHERS[name])) is None


def test_changed_settings_are_left_to_matplotlib():
    figure = figure_of(PLAIN["line"])
    with matplotlib.rc_context({"axes.linewidth": 3}):
        assert svg_figure.svg(figure) is None
