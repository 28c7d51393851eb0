"""The questions, and the checks that give nothing away."""

import numpy as np

from grader import (
    Calls,
    Check,
    Evidence,
    Finding,
    Late,
    Module,
    Question,
    Report,
    Rubric,
    Rule,
    Run,
    all_of,
    banned,
    captions,
    check,
    manual,
    report,
    shows_values,
    wrap,
)

from .air_quality import air_quality
from .answers import Observe, first_is_sound, results_of_base, second_is_sound
from .console import at_most_one_figure, prints_only_results, runs_cleanly

code = Module("a2_*.m|a2_*.py", main="a2")
base = Calls(code, "a2", [()], seconds=30)

TOOLBOXES = """
    crossval cvpartition crossvalind kfoldLoss kfoldPredict dividerand divideblock regress regstats robustfit ridge
    lasso fitlm fitglm glmfit fitrlinear stepwiselm stepwisefit mvregress plsregress pca knnimpute knnsearch datasample
    randsample immse mapstd mapminmax lsqlin lsqcurvefit
"""
# These lie in a toolbox too, but do none of the assignment's work.
CONVENIENCES = "zscore nanmean nanmedian nanstd nanvar nansum nanmin nanmax"


def own_work(*runs: Run) -> Check:
    """Ban the toolboxes and libraries. A mere convenience from a toolbox is left to a person."""
    toolboxes = banned(
        [*(f"matlab.{name}" for name in TOOLBOXES.split()), "sklearn", "statsmodels"],
        *runs,
        why="Write the regression and the folds yourself, without a toolbox.",
    )
    conveniences = banned(
        [f"matlab.{name}" for name in CONVENIENCES.split()],
        *runs,
        why="It is in a toolbox, so a person will decide what it costs.",
    )
    return all_of(toolboxes, wrap(_left_to_a_person, conveniences))


def _left_to_a_person(evidence: Evidence, ban: Check) -> Finding:
    finding = ban.judge(evidence)
    return finding.but(credit=None) if finding.status == "fail" else finding


def _computed_errors(observe: Observe) -> dict[str, np.ndarray]:
    """Return the student's own errors, which their report should give."""
    results = results_of_base(observe(base), base)
    return {f"`{name}`": values for name, values in results.items() if values.size > 1}


rubric = Rubric(
    "CISC 271 A2: Regression and cross-validation",
    Question("Q1", 3, "The variable that is best explained", check(base)(first_is_sound)),
    Question("Q2", 3, "Five-fold validation", check(base)(second_is_sound)),
    Question("code", 9, "The quality of the code", manual("code", code)),
    Question(
        "report",
        25,
        "The report",
        report(Report("a2_*.pdf"), captions(tables=range(2, 3), figures=range(2)), shows_values(_computed_errors)),
    ),
    Rule("output", 2, "Only the results are printed", prints_only_results(base)),
    Rule("figures", 2, "At most one figure", check(base)(at_most_one_figure)),
    Rule("warnings", 2, "No errors or warnings", runs_cleanly(base)),
    Rule("banned", 8, "No toolbox or library for folds and fits", own_work(base)),
    data=[air_quality],
    late=Late(20),
)
