"""A MATLAB figure is redrawn with the legend, scales, limits and bars that the student gave it."""

import shutil

import msgspec
import numpy as np
import pytest
from classroom import course, grade
from matplotlib.figure import Figure

from grader.observation import Axes
from grader.reporting import redrawing

CODE = """\
function total = w
  figure; semilogy(1:4, [1 10 100 1000], 1:4, [2 3 4 5]); legend('fast', 'slow'); xlim([0 9]);
  figure; bar([1 4; 2 5; 3 6]);
  total = 1;
end
"""


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_a_matlab_figure_keeps_what_was_drawn(tmp_path):
    rubric = """
        import msgspec
        calls = Calls(Module("w.m"), "w", [()])

        @check(calls)
        def recorded(seen):
            return Finding(1, msgspec.json.encode([figure.axes[0] for figure in seen.figures]).decode())

        rubric = Rubric("T", Question("Q", 1, "Plots", recorded))
    """
    graded = grade(tmp_path, {"ada": {"w.m": CODE}}, assignment=course(tmp_path, rubric, {"w.m": CODE}))
    assert graded.page("ada").count("redrawn by the grader") == 2
    lines, bars = Figure().subplots(1, 2)
    for target, axes in zip((lines, bars), msgspec.json.decode(graded.said("ada"), type=list[Axes]), strict=True):
        redrawing._draw_panel(target, axes)
    assert (lines.get_yscale(), lines.get_xscale(), lines.get_xlim()) == ("log", "linear", (0, 9))
    assert [text.get_text() for text in lines.get_legend().texts] == ["fast", "slow"]
    first_bars = [each.get_paths()[0].get_extents().extents for each in bars.collections]
    assert np.allclose(first_bars, [[0.6, 0, 1, 1], [1, 0, 1.4, 4]])
