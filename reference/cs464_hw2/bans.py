"""The rules on libraries, each within the parts for which it holds."""

import dataclasses
from collections.abc import Callable, Sequence

from grader import (
    CROSS_VALIDATORS,
    CURVE_FITTERS,
    MODEL_LIBRARIES,
    Check,
    Evidence,
    Finding,
    Notebook,
    Observation,
    Place,
    Run,
    Scripts,
    Source,
    all_of,
    banned,
    wrap,
)

from .parts import parts_served
from .work import MOST_FILES, notebooks, python_files, work_in

CURVE_BUILDERS = """
    sklearn.metrics.roc_curve sklearn.metrics.precision_recall_curve sklearn.metrics.det_curve scikitplot
    sklearn.metrics.RocCurveDisplay.from_predictions sklearn.metrics.RocCurveDisplay.from_estimator
    sklearn.metrics.PrecisionRecallDisplay.from_predictions sklearn.metrics.PrecisionRecallDisplay.from_estimator
    sklearn.metrics.plot_roc_curve sklearn.metrics.plot_precision_recall_curve
"""
# The scripts are read and not run for this rule, so a class that numpy has under two names needs both.
FITTERS = [*CURVE_FITTERS, "numpy.polynomial.polynomial.Polynomial.fit"]


def own_work(*calls: Run) -> Check:
    """Apply the bans to the scripts and to each notebook. Code in another language is left to a person."""

    def judge(evidence: Evidence, in_scripts: Check) -> Finding:
        checks = [_in_notebook(run, source) for run, source in notebooks(evidence)]
        if python_files(evidence) or not checks:
            checks.insert(0, in_scripts)
        return all_of(*checks, Check(_in_other_languages)).judge(evidence)

    return wrap(judge, _bans(python_files, Scripts(), *calls))


def _bans(files: Callable[[Evidence], Sequence[Source]], *runs: Run) -> Check:
    """Make the four bans for the code in these files."""

    def in_parts_1_and_2(evidence: Evidence, name: str, stack: Sequence[Place]) -> bool:
        parts = parts_served(files(evidence), stack[-1])
        # Where the part is open, the tool tells: a support vector classifier is for part 3, and the others are not.
        is_svm_classifier = "SGDClassifier" in name or (name.startswith("sklearn.svm") and "SVR" not in name)
        if is_svm_classifier and 3 in parts:
            return False
        return 1 in parts or 2 in parts

    def in_part_2(evidence: Evidence, name: str, stack: Sequence[Place]) -> bool:
        return 2 in parts_served(files(evidence), stack[-1])

    return all_of(
        banned(
            MODEL_LIBRARIES, *runs, ran=False, where=in_parts_1_and_2, why="In parts 1 and 2, fit the models yourself."
        ),
        banned(CURVE_BUILDERS, *runs, ran=False, where=in_part_2, why="Work out the points of the curves yourself."),
        banned(CROSS_VALIDATORS, *runs, ran=False, why="Write the cross-validation yourself."),
        # These fit a model, but come from no machine learning library.
        _left_to_a_person(banned(FITTERS, *runs, ran=False, where=in_parts_1_and_2), "which fits the model for you"),
    )


def _left_to_a_person(ban: Check, remark: str) -> Check:
    """Let a person decide on a use that this ban finds. The remark follows the name that is used."""

    def judge(evidence: Evidence, inner: Check) -> Finding:
        finding = inner.judge(evidence)
        if finding.status != "fail":
            return finding
        message = finding.message.replace("which is not allowed here", remark)
        return finding.but(credit=None, message=message, advice="A person will decide whether that is allowed.")

    return wrap(judge, ban)


def _in_notebook(run: Notebook, source: Source) -> Check:
    """Make the bans for one notebook. Like a script, it is read and not run for this rule."""

    def judge(evidence: Evidence) -> Finding:
        bans = _bans(lambda _: [source], run)
        if work_in(evidence).written:  # Beside the starter's functions it may be scrap paper.
            bans = _left_to_a_person(bans, "though perhaps only as a trial")
        without_running = dataclasses.replace(evidence, seen=lambda _: Observation())
        return bans.judge(without_running)

    return Check(judge)


def _in_other_languages(evidence: Evidence) -> Finding:
    unread = [path for path in work_in(evidence).other_files if not path.lower().endswith(".ipynb")]
    if not unread:
        return Finding(1)
    return Finding(None, "A person will check what is not Python.", files=tuple(unread[:MOST_FILES]))
