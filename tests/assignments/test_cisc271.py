"""CISC 271 beyond its known mistakes: both languages, and reports that cannot be read."""

import io
import re

import numpy as np
import pypdf
import pytest
from classroom import ROOT, edited, grade
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from grader import captions, numbers_in

ASSIGNMENT = ROOT / "reference" / "cisc271_a2"
MATLAB = (ASSIGNMENT / "solution" / "a2_00000000.m").read_text("utf-8")
PYTHON = (ASSIGNMENT / "solution" / "a2_12345678.py").read_text("utf-8")
REPORT = (ASSIGNMENT / "solution" / "a2_12345678.pdf").read_bytes()
GOLDEN = next((ROOT / "fixtures" / "cisc271_a2" / "goldens").glob("*/a2.txt")).read_text("utf-8")
STARTERS = {f"starter-{path.suffix[1:]}": path for path in (ROOT / "student_template" / "cisc271_a2").glob("a2_*")}
FOLDS = "heldOut = foldOf == fold;"
LOAD = "A = csvread(filename, 1, 0);"
FILL = "A = fillmissing(standardizeMissing(A, -200), 'linear', 'EndValues', 'nearest');"
TEST = "rms(misfit(heldOut))"
OWN_STATISTICS = """0; rest = setdiff(1:11, lowndx); P = normalize(A(~heldOut, :)); Q = normalize(A(heldOut, :));
    rmstest(fold) = std(A(heldOut, lowndx)) * rms(Q(:, lowndx) - Q(:, rest) * (P(:, rest) \\ P(:, lowndx)))"""


def pdf(text=""):
    figure = Figure(figsize=(12, 4))
    figure.text(0.05, 0.3, text) if text else figure.figimage(np.eye(50))
    figure.savefig(data := io.BytesIO(), format="pdf")
    return data.getvalue()


def rewritten(pages=1, password=None):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(REPORT))
    for _ in range(pages - 1):
        writer.add_blank_page()
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(data := io.BytesIO())
    return data.getvalue()


def matlab(*edits):
    return {"a2_20123456.m": edited(MATLAB, *edits), "a2_20123456.pdf": REPORT}


def python(*edits):
    return {"a2_20123456.py": edited(PYTHON, *edits), "a2_20123456.pdf": REPORT}


def filled(statements):
    """With another treatment of the gaps in `x`, which is column `k`."""
    return matlab((FILL, f"for k = 1:11, x = A(:, k); {statements}\nA(:, k) = x; end"))


REPORTS = {
    "broken": (REPORT[:900], "is damaged"),
    "word": (b"PK\x03\x04", "is damaged"),
    "encrypted": (rewritten(password="secret"), "is encrypted"),
    "read-only": (rewritten(password=""), "2 tables and 0 figures."),
    "scanned": (pdf(), "scanned"),
    "long": (rewritten(pages=1000), "1,000 pages"),
    "values": (pdf(f"Table 1: Errors\nAs we see,\nTable 2 shows\nFig. 1. A\nFigure 2: B\n{GOLDEN}"), "11 of the 11"),
}
# What each loses, and after a question mark what is left to a person.
WORK = {
    "in-matlab": (matlab(), ""),
    "beside-the-starter": ({**matlab(), "a2_00000000.py": "def a2(): pass"}, ""),
    "prints-a-summary": (
        matlab(
            (
                "    end\nend\n\nfunction A",
                "    end\n    fprintf('Mean of 5: %.2f\\n', mean(rmstest));\nend\n\nfunction A",
            )
        ),
        "",
    ),
    "prints-a-count": (matlab((FOLDS, f"{FOLDS} k = 5")), "output"),
    "random-holdouts": (matlab((FOLDS, "heldOut = randperm(numel(foldOf))' <= numel(foldOf) / 5;")), "Q2"),
    "blocks-overlap": (
        matlab((FOLDS, "n = numel(foldOf); heldOut = abs((1:n)' - (fold - 0.5) * n / 5) <= n / 10;")),
        "Q2",
    ),
    "last-fold-skipped": (matlab(("fold = 1:5", "fold = 1:4")), "Q2"),
    "range-hides-the-marks": (
        matlab(("A, -200)", "A, -1)"), ("(Z - mean(Z)) ./ std(Z)", "normalize(Z, 'range')")),
        "Q1",
    ),
    "toolbox-fit": (
        matlab(("(X(fitted, :) \\ A(fitted, column))", "regress(A(fitted, column), X(fitted, :))")),
        "banned",
    ),
    "numbers-in-labels": (matlab((LOAD, f"{LOAD} disp('CISC 271, 2021'); fprintf('80%%/20%%\\n1000 words');")), ""),
    "prints-a-size": (matlab((LOAD, f"{LOAD} fprintf('Read %d rows\\n', size(A, 1));")), "output"),
    "file-in-another-case": (matlab(("csvread(filename", "csvread(upper(filename)")), "?Q1 ?Q2 ?warnings"),
    "rows-typed-in": (matlab(("ones(size(A, 1), 1)", "ones(9357, 1)")), "?Q1 ?Q2"),
    "blocks-typed-in": (python(("np.arange(len(hours)) % FOLDS", "np.arange(len(hours)) // 1872")), "?Q2"),
    "divisor-typed-in": (matlab((TEST, "norm(misfit(heldOut)) / sqrt(1871)")), "?Q2"),
    "divided-by-all-rows": (matlab((TEST, "norm(misfit(heldOut)) / sqrt(numel(misfit))")), "Q2"),
    "norm-of-a-fold": (matlab((TEST, "norm(misfit(heldOut))")), "Q2"),
    "refitted-to-the-test-fold": (matlab((TEST, "rms(residuals(A, lowndx, heldOut)(heldOut))")), "Q2"),
    "scaled-back-by-another-factor": (python(("misfit = residuals(", "misfit = 3 * residuals(")), "Q2"),
    "rounded-results": (python(("return errors,", "return errors.round(3),")), ""),
    "whole-days": (matlab(("mod(0:size(A, 1) - 1, 5)", "mod(floor((0:size(A, 1) - 1) / 24), 5)")), "?Q2"),
    "whole-weeks": (matlab(("mod(0:size(A, 1) - 1, 5)", "mod(floor((0:size(A, 1) - 1) / 168), 5)")), "?Q2"),
    "test-fold-by-its-own-statistics": (
        matlab((TEST, OWN_STATISTICS)),
        "?Q2",
    ),
    "deviation-of-random-folds": (
        matlab((TEST, "std(misfit(heldOut))"), ("mod(0:size(A, 1) - 1, 5)", "mod(randperm(size(A, 1)), 5)")),
        "Q2",
    ),
    "median-with-the-marks": (filled("x(x == -200) = median(x);"), "Q1"),
    "mean-with-the-marks": (filled("x(x == -200) = mean(x);"), "Q1"),
    "neighbours-across-runs": (
        filled("for r = find(x == -200)', x(r) = (x(r - 1) + x(min(r + 1, end))) / 2; end"),
        "Q1",
    ),
    "one-column-forgotten": (filled("if k ~= 9, x(x == -200) = mean(x(x ~= -200)); end"), "Q1"),
    "zeros-for-gaps": (filled("x(x == -200) = 0;"), ""),
    "last-reading-for-gaps": (filled("for r = find(x == -200)', x(r) = x(r - 1); end"), ""),
    "random-readings-for-gaps": (filled("y = x(x > -200); x(x == -200) = y(randi(end, nnz(x == -200), 1));"), "?Q1"),
    "complete-rows": (matlab((FILL, "A = A(all(A ~= -200, 2), :);")), ""),
    "only-the-target-cleaned": (
        matlab(("A = readings(filename);", f"{LOAD} A = A(A(:, lowndx) ~= -200, :);")),
        "?Q2",
    ),
    "percentiles-clipped": (matlab((FILL, f"{FILL} A = min(max(A, prctile(A, 1)), prctile(A, 99));")), ""),
    "index-zero": (matlab(("fold = 1:5", "fold = 0:4")), "Q2 warnings"),
    "index-a-fraction": (matlab((FOLDS, f"{FOLDS} A(2.5);")), "?Q2 ?warnings"),
    "stable-groups": (matlab((FOLDS, "[~, ~, j] = unique(foldOf, 'stable'); heldOut = j == fold;")), ""),
    "warning-of-octave": (matlab((FOLDS, f"{FOLDS} unique({{'a'}}, 'rows');")), "?warnings"),
    "own-warning": (matlab((FOLDS, f"{FOLDS} warning('Few rows');")), "warnings"),
    "plain-readtable": (matlab((LOAD, "A = table2array(readtable(filename));")), "?warnings"),
    "wrong-call": (matlab((FOLDS, f"{FOLDS} repmat();")), "?Q2 ?warnings"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {name: {"a2_1.py": PYTHON, "a2_1.pdf": data} for name, (data, _) in REPORTS.items()}
    students |= {name: files for name, (files, _) in WORK.items()}
    students |= {name: {path.name: path.read_bytes()} for name, path in STARTERS.items()}
    return grade(tmp_path_factory.mktemp("cisc271"), students, assignment=ASSIGNMENT)


@pytest.mark.parametrize("student", WORK)
def test_work_costs_what_it_should(graded, student):
    doubts = {f"?{id}" for id in graded.having(student, "review")}
    assert graded.lost(student) | doubts == {*WORK[student][1].split(), "?code", "?report"}, graded.said(student)


def test_a_figure_made_in_octave_is_on_the_page(graded):
    assert graded.page("in-matlab").count("data:image/png") == 1


def told_the_marker(graded, student):
    findings = (part["finding"] for mark in graded.result(student)["questions"] for part in mark["findings"])
    return " ".join(f"{each.get('message', '')} {each.get('private', '')}" for each in findings)


@pytest.mark.parametrize("student", REPORTS)
def test_any_report_is_left_to_its_marker(graded, student):
    assert REPORTS[student][1] in told_the_marker(graded, student)
    assert (graded.result(student)["score"], graded.result(student)["pending"]) == (6, 34)


def test_captions_are_counted_and_mentions_are_not(graded):
    told = told_the_marker(graded, "values")
    assert "1 table (the handout asks for 2) and 2 figures (the handout asks for 0 to 1)" in told
    assert "the handout asks for" not in graded.page("values")


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("Figure 1a: Fit\nFigure 1b. Errors\nFig. 2(a) Rows", "0 tables and 2 figures"),
        ("Table 1: Errors\nTable 1: Folds\nFigure 1. A\nFigure 1. B", "2 tables and 2 figures"),
        ("Table 1: Errors . . . . . . 3\nTable 1: Errors\nTable 1 (continued)", "1 table and 0 figures"),
        ("Table 1. Errors\nThey are in\nTable 1. The best\nFigure 1a shows\nTable 1.5 has", "1 table and 0 figures"),
    ],
)
def test_each_caption_counts_once(text, counted):
    assert counted in captions(tables=range(9), figures=range(9))(text, None)


@pytest.mark.parametrize(
    ("student", "said", "unsaid"),
    [
        ("prints-a-size", "`Read 9357 rows`", "semicolon"),
        ("prints-a-count", "semicolon", "Take it out"),
        ("index-zero", "indices start at 1", "Octave"),
        ("wrong-call", "Invalid call to repmat", "makeinfo"),
    ],
)
def test_the_advice_fits_the_fault(graded, student, said, unsaid):
    assert said in graded.said(student)
    assert unsaid not in graded.said(student)


@pytest.mark.parametrize("student", STARTERS)
def test_a_starter_earns_nothing(graded, student):
    assert [graded.statuses(student)[id] for id in ("Q1", "Q2")] == ["fail", "fail"], graded.said(student)


def test_the_two_languages_agree(graded):
    page = graded.page("in-matlab")
    in_octave = list(numbers_in(page[page.index("rmstrain =") : page.rindex("</pre>")]))
    in_python = [float(each) for each in re.findall(r"\d+\.\d+", GOLDEN)][-10:]
    assert len(in_octave) == 10
    assert np.allclose([each.value for each in in_octave], in_python, rtol=1e-4)


@given(st.floats(1e-3, 1e6), st.sampled_from([".2f", ".4f", ".3e", ".5g", ""]))
def test_a_written_number_stands_for_its_value_and_not_the_next(value, form):
    (written,) = numbers_in(f"RMS = {value:{form}}.")
    assert written.could_be(value)
    assert not written.could_be(value + 1.1 * written.unit + 1e-11 * value)
