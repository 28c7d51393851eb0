"""The MATLAB functions that are supplied to Octave, each against its documented behaviour, in one real Octave."""

import subprocess
from pathlib import Path

import msgspec
import numpy as np
import pytest
from scipy.interpolate import Akima1DInterpolator, CubicSpline, PchipInterpolator

import grader.sandbox
from grader.execution.languages.matlab.rewriting import for_octave
from grader.observation import Figure

OCTAVE = Path(grader.sandbox.__file__).parent / "octave"
FILES = {
    "gas.csv": "\ufeffCO(GT),PT08.S1,T\r\n1.5,10,-3\r\n-200,20,4\r\n2.5,30,5\r\n\r\n",
    "holes.csv": 'a;b\n1;\n\n  \nn/a;4\n"5";6',
    "commas.csv": "a;b\n1,5;2\n",
    "bare.csv": "\ufeff1,2\r\n3,4\r\n",
    "words.csv": "a,b\nx,1\ny,2\n",
}
GIVEN = (
    "A = [1 2; 3 NaN; 8 6]; M = [1 2; 3 4; 8 12]; v = [NaN 2 NaN NaN 8 NaN]; w = [1 2 3 2 100 3];"
    "T = array2table(A, 'VariableNames', {'p', 'q'});"
)
KNOWN, HEIGHTS, GAPS = [1, 2, 4, 5, 7], [1, 4, 2, 2, 9], [3, 6, 8]


def cubic(method, curve):
    heights = " ".join(map(str, curve(np.array(GAPS), extrapolate=True)))
    return f"x = fillmissing([1 4 NaN 2 2 NaN 9 NaN], '{method}'); x([3 6 8]) => [{heights}]"


# `statements; expression => value`, with `!identifier` for an error and `?identifier` for a warning.
VALUES = [
    *Path(__file__).with_name("matlab_functions.txt").read_text().splitlines(),
    cubic("spline", CubicSpline(KNOWN, HEIGHTS)),
    cubic("pchip", PchipInterpolator(KNOWN, HEIGHTS)),
    cubic("makima", Akima1DInterpolator(KNOWN, HEIGHTS, method="makima")),
]

# For each figure, the number of series in each of its axes.
PLOTS = {
    "plot(w); plot(w)": [[1]],
    "plot(w); hold on; scatter(w, w, 9, 'filled'); hold off; yline(2)": [[3]],
    "hold on; plot(M); hold; bar(w)": [[1]],
    "figure(1); plot(w); figure(2); plot(M); figure(1); plot(w, w, 'r', w, w, 'b--')": [[2], [2]],
    "for k = 1:3, figure; histogram(w, 4); end": [[1], [1], [1]],
    "figure; title('empty'); figure; gca; legend show; close all; clf": [],
    "plot(w); close all; plot(M); close": [[1], [2]],
    "plot(w); clf; plot(M); clf": [[2]],
    "plot(w); subplot(2, 1, 1); plot(M); subplot(212); stem(w); subplot(2, 1, 1); hold on; plot(w)": [[3, 1]],
    "t = tiledlayout(1, 2); a = nexttile; nexttile; plot(w); plot(a, M); title(t, 'Both')": [[2, 1]],
    "h = plot(M); delete(h(1)); hold on; plot(w); delete(legend('a'))": [[2]],
    "yyaxis left; plot(w); yyaxis right; plot(w); plot(M)": [[3]],
    "f = figure('Name', 'x'); f.Position(3) = 9; imagesc(M); colorbar; saveas(f, 'a.png'); print -dpng a": [[0]],
    "h = gobjects(1, 2); h(1) = plot(w); hold on; h(2) = plot(w); legend([h(1) h(2)], 'a', 'b'); grid on": [[2]],
}
DETAILED = """h = plot([1 2 3], [4 NaN 6], 'o-', 7, 8, 'r*', LineWidth=2); h(1).LineWidth = 3; hold on; plot(1:60000);
    ax = gca; ax.XLabel.String = 'Hour'; ylabel("ppm " + 1); title('Fit'); legend(["data", "best"], Location="best");
    xlim([0 10]); text(1, 2, 'note')"""


def as_function(number, case):
    code, _, wanted = case.partition(" => ")
    if not wanted:
        report = "printf('%s\\t', grader_figures(){:});"
        return f"function case{number}\n{GIVEN} grader_figures();\n{code};\n{report}\nend\n"
    depth = np.cumsum([(letter in "([{") - (letter in ")]}") for letter in code])
    cut = max((at + 1 for at, letter in enumerate(code) if letter == ";" and not depth[at]), default=0)
    check = "" if wanted[0] in "!?" else f"assert(comparable(got), comparable({wanted}), 1e-9);"
    return f"function case{number}\n{GIVEN}\n{code[:cut]} got = {code[cut:]}; {check}\nend\n"


RUNNER = r"""
grader_matlab();
function x = comparable(x), if islogical(x), x = double(x); end, end
for handle = cases()'
  lastwarn('', '');
  try
    handle{1}();
    [message, id] = lastwarn();
    printf('%s', merge(isempty(message), '', ['?' id]));
  catch problem
    printf('!%s %s', problem.identifier, problem.message);
  end
  printf('\f');
end
"""


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("octave")
    cases = [DETAILED, *VALUES, *PLOTS]
    code = for_octave("".join(as_function(*each) for each in enumerate(cases)), "cases")
    for name, text in {**FILES, "cases.m": code}.items():
        (folder / name).write_bytes(text.encode())
    command = ["octave-cli", "--no-history", "--norc", "--path", OCTAVE, "--eval", RUNNER]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(cases, done.stdout.split("\f")[:-1], strict=True))


def figures(outcome):
    assert outcome[:1] not in ("!", "?"), outcome
    return [msgspec.json.decode(text, type=Figure) for text in outcome.split("\t") if text]


@pytest.mark.parametrize("case", VALUES, ids=lambda case: case[:60])
def test_a_function_behaves_as_documented(outcomes, case):
    wanted = case.partition(" => ")[2]
    assert outcomes[case].partition(" ")[0] == (wanted if wanted[0] in "!?" else ""), outcomes[case]


@pytest.mark.parametrize("case", PLOTS)
def test_plots_land_in_the_current_figure_and_axes(outcomes, case):
    found = figures(outcomes[case])
    assert [[len(axes.series) for axes in figure.axes] for figure in found] == PLOTS[case]
    assert len({figure.number for figure in found}) == len(found)


def test_a_figure_is_recorded_with_its_data_labels_and_line(outcomes):
    (figure,) = figures(outcomes[DETAILED])
    (axes,) = figure.axes
    line, point, long = axes.series
    assert (axes.title, axes.x.label, axes.y.label, axes.texts) == ("Fit", "Hour", "ppm 1", ("note",))
    assert (axes.x.low, axes.x.high) == (0, 10)
    assert (line.kind, line.x, line.y, line.marked, line.label) == ("line", (1, 2, 3), (4, None, 6), (0, 1, 2), "data")
    assert (point.kind, point.x, point.y, point.label) == ("points", (7,), (8,), "best")
    assert len(long.x) == 50_000
    assert [(place.file, place.line) for place in figure.stack] == [("cases.m", 3)]
