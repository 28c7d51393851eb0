"""The checks that decide the marks. Each later step is recomputed from the student's own earlier ones."""

import ast
import math
import re
from collections.abc import Iterable

import numpy as np

from grader import (
    GRADERS_SEED,
    Check,
    Evidence,
    Finding,
    Observation,
    Place,
    Search,
    Way,
    axes_in,
    check,
    close,
    first_way,
    histograms_in,
    not_found,
    overlap,
    sources,
    wrap,
)

from .air_quality import MISSING
from .descent import descent_result, gradient
from .final_model import OTHER_ALPHA
from .pipeline import Pipeline, retraced
from .public import card_seed, notebook, seed_is_given, seeds_until
from .split import TRAINING_SHARE, is_drawn_from, is_share
from .workbook import Inputs

A_PERSON_LOOKS = "A person will look at it."
# Rows that are nearly all gaps may be taken for one another. Two separate samples share some two thousand.
CONFUSABLE_ROWS = 20
HISTOGRAMS = "hist|histplot|distplot"


def finding_for(ways: Iterable[Way[object]]) -> Finding:
    """Judge a step by the ways in which it was done. The credits of several mistakes are multiplied."""
    wrong = [way for way in ways if way.mistake]
    message = " ".join(way.mistake for way in wrong)
    return Finding(math.prod(way.credit for way in wrong), message, cause=message)


@check(notebook)
def split(seen: Observation, inputs: Inputs) -> Finding:
    """Q3: a random 70% of all rows are for training, and the others for testing."""
    return _judge_split(retraced(seen, inputs))


def _judge_split(pipeline: Pipeline) -> Finding:
    if pipeline.split is None:
        what = "No training and test rows were found among your variables."
        return not_found(what, pipeline.seen, notebook, "Q3")
    table, training, total = pipeline.table, pipeline.split.training, pipeline.split.total
    if overlap(table, *pipeline.split) > CONFUSABLE_ROWS:
        advice = "Draw the training rows, and test on the rest."
        return Finding(0, "Some rows are used twice.", advice=advice, cause="overlap")
    if not is_share(len(training), total, TRAINING_SHARE):
        return Finding(0, f"The training set has {len(training):,} of {total:,} rows, not 70%.", cause="sizes")
    if np.mean(training < len(training)) > 0.98:
        return Finding(0, "The training set is the first rows of the table, not a random choice.", cause="in order")
    if total == (table[:, 0] != MISSING).sum():
        advice = "Set the test rows aside first."
        return Finding(0, "Rows are removed before the split.", advice=advice, cause="cleaned first")
    if total < len(table) - 1:
        return Finding(None, f"The two sets have {total:,} of the rows.")
    return Finding(1)


@check(notebook)
def seed(seen: Observation, inputs: Inputs) -> Finding:
    """Q3: the card's digits are given as a seed, and are what made the split."""
    given, card = seed_is_given(seen), card_seed(seen)
    if given.status != "pass" or card is None:
        return given
    pipeline = retraced(seen, inputs)
    if pipeline.split is None or _judge_split(pipeline).status != "pass":
        return given  # Only a right split can be drawn again.
    if is_drawn_from(card, pipeline.table, pipeline.split):
        return given
    other_seeds = {GRADERS_SEED, *seeds_until(seen, "Q3")[-6:]}
    if any(is_drawn_from(other, pipeline.table, pipeline.split) for other in other_seeds):
        return Finding(
            0,
            f"The seed {card} is given, but it is not what makes the split.",
            advice="Seed the generator that draws the split, just before it does.",
            cause="seed unused",
        )
    return Finding(None, f"The split could not be drawn again from the seed {card}, so a person will check it.")


@check(notebook)
def exploration(seen: Observation, inputs: Inputs) -> Finding:
    """Q4: the gaps in each column are shown, as numbers or as a plot, for any table that a student has by then."""
    pipeline = retraced(seen, inputs)
    training = pipeline.table[pipeline.split.training] if pipeline.split else pipeline.table
    with_targets = training[training[:, 0] != MISSING]
    tables = training, with_targets, pipeline.table
    if any(_shows_gaps(pipeline.search, table) or _plots_gaps(seen, table) for table in tables):
        return Finding(1)
    if "Q4" in seen.prose and axes_in(seen, "Q4"):
        return Finding(1)
    shows_anything = any(cell.output for cell in seen.cells_in("Q4")) or re.search(r"\d", seen.prose.get("Q4", ""))
    what = "No count of the gaps in each training column was found in the output."
    finding = not_found(what, seen, notebook, "Q4", sure=not shows_anything)
    if finding.status == "fail" and not finding.cause:
        return finding.but(cause="not explored")
    return finding


def _shows_gaps(search: Search, table: np.ndarray) -> bool:
    """Tell whether the sparse feature's gaps or readings are shown: as a count, a share or a percentage."""
    gaps = (table == MISSING).sum(axis=0).max()
    for count in (gaps, len(table) - gaps):
        for number, digits in ((count, 3), (count / len(table), 2), (100 * count / len(table), 2)):
            if search.shows(number, "Q3", "Q4", digits=digits):
                return True
    return False


def _plots_gaps(seen: Observation, table: np.ndarray) -> bool:
    """Tell whether some figure has each column's gaps, in any order: as counts, shares or percentages."""
    gaps = np.sort((table == MISSING).sum(axis=0))
    drawn = [series.x if series.horizontal else series.y for axes in axes_in(seen) for series in axes.series]
    forms = gaps, gaps / len(table), 100 * gaps / len(table)
    return any(close(np.sort(np.array(values, float)), form) for values in drawn for form in forms)


@check(notebook)
def filling(seen: Observation, inputs: Inputs) -> Finding:
    """Q4: rows without a target and the sparse feature are dropped, and the other gaps get the training means."""
    prepared = retraced(seen, inputs).prepared
    if prepared is None:
        return not_found("Your training rows with their gaps filled were not found.", seen, notebook, "Q4")
    return finding_for(prepared.ways)


@check(notebook)
def scaling(seen: Observation, inputs: Inputs) -> Finding:
    """Q5: each feature is standardised."""
    prepared = retraced(seen, inputs).prepared
    if prepared is None or prepared.scaling is None:
        return not_found("Your normalised training features were not found.", seen, notebook, "Q5")
    return finding_for([prepared.scaling])


@check(notebook)
def tuning(seen: Observation, inputs: Inputs) -> Finding:
    """Q6: α is chosen from 20 values, by the closed form's error on a second split."""
    pipeline = retraced(seen, inputs)
    is_retraced = pipeline.prepared and pipeline.prepared.scaling
    if not is_retraced and any(cell.has_code for cell in seen.cells_in("Q6")):
        return Finding(None, "Your earlier steps could not be retraced, so a person will mark this one.")
    tuned = pipeline.tuned
    if tuned is None:
        return not_found("The 20 validation errors that your own split gives were not found.", seen, notebook, "Q6")
    ways = list(tuned.ways)
    if _is_seeded_otherwise(seen):
        ways.append(Way(None, f"The second split is not seeded with {card_seed(seen)}.", credit=0.75))
    if pipeline.misread_best_alpha:
        mistake = "The α that you give as the best is not the one with the lowest validation error."
        ways.append(Way(None, mistake, credit=0.75))
    finding = finding_for(ways)
    if finding.status != "pass":
        return finding
    if not (tuned.errors_found or pipeline.shows_a_validated_alpha):
        message = "Your weights are right, but their validation errors are not kept or shown."
        return Finding(None, message, advice=A_PERSON_LOOKS)
    if not (pipeline.tested or pipeline.search.shows(tuned.alpha, "Q6", digits=1)):
        return Finding(None, "The validation errors are right, but the best α was not found.")
    return finding


def _is_seeded_otherwise(seen: Observation) -> bool:
    """Tell whether Q6 seeds a generator with another number, though Q3 had the right one. It need not seed at all."""
    cells = {cell.number for cell in seen.cells_in("Q6")}
    seeds = {number for call in seen.calls if call.cell in cells for number in call.integers}
    card = card_seed(seen)
    return bool(seeds) and card not in seeds and card in seeds_until(seen, "Q3")


@check(notebook)
def test_error(seen: Observation, inputs: Inputs) -> Finding:
    """Q7: the model is fitted on all training rows, and tested on rows that are treated as those were."""
    pipeline = retraced(seen, inputs)
    tested = pipeline.tested
    if tested is None:
        return not_found("The test MSE that your own steps give was not found.", seen, notebook, "Q7")
    if not tested.sure:
        message = "The printed MSE has too few digits to show which weights gave it."
        return Finding(None, message, advice=A_PERSON_LOOKS)
    if pipeline.misread_best_alpha:  # Q7 builds on the α that the student's own Q6 gives.
        return finding_for(way for way in tested.ways if way.mistake != OTHER_ALPHA)
    return finding_for(tested.ways)


@check(notebook)
def histogram(seen: Observation, inputs: Inputs) -> Finding:
    """Q7: a histogram shows the absolute test errors, in either unit of the target."""
    plots = axes_in(seen, "Q7")
    histograms = [each for axes in plots for each in histograms_in(axes)]
    if not any(axes.series for axes in plots):
        return not_found("No histogram was drawn.", seen, notebook, "Q7", sure=True)
    if not histograms:
        return not_found("No histogram was recognised in your figures.", seen, notebook, "Q7")
    pipeline = retraced(seen, inputs)
    if pipeline.tuned and pipeline.tested:
        errors = pipeline.tested.y - pipeline.tested.X @ pipeline.tested.w
        ways = [
            Way(np.abs(errors)),
            Way(np.abs(errors) * pipeline.tuned.target.spread),
            Way(errors, "The histogram shows signed errors, not absolute ones."),
            Way(-errors, "The histogram shows signed errors, not absolute ones."),
            Way(errors**2, "The histogram shows squared errors, not absolute ones."),
        ]
        if way := first_way(ways, lambda values: any(each.counts(values) for each in histograms)):
            return way.finding
    return Finding(None, "The histogram could not be matched with your test errors, so a person will look at it.")


def with_evidence(inner: Check, *, near: str) -> Check:
    """Tell the person who must decide a step how far the notebook was retraced, and the line that calls `near`."""

    def judge(evidence: Evidence, inner: Check) -> Finding:
        finding = inner.judge(evidence)
        if finding.status != "review":
            return finding
        finding = finding.but(private=retraced(evidence.seen(notebook), evidence.inputs).summary)
        return finding if finding.stack else finding.but(stack=_first_call(evidence, near), approximate=True)

    return wrap(judge, inner)


def _first_call(evidence: Evidence, function: str) -> tuple[Place, ...]:
    """Return the first line that calls a function whose name matches this pattern, if there is one."""
    (source,) = sources(evidence.submission, notebook.entry)
    calls = [node for node in ast.walk(source.tree) if isinstance(node, ast.Call)] if source.tree else []
    lines = [call.lineno for call in calls if re.search(f"(?:{function})$", ast.unparse(call.func))]
    return (source.place(min(lines)),) if lines else ()


checks = {
    "Q3": [split, seed],
    "Q4": [exploration.worth(0.5), with_evidence(filling, near="fillna|mean")],
    "Q5": with_evidence(scaling, near="std"),
    "Q6": with_evidence(tuning, near="logspace"),
    "Q7": [with_evidence(test_error, near=HISTOGRAMS).worth(1), with_evidence(histogram, near=HISTOGRAMS)],
    "Q8": [gradient.worth(1.5), descent_result],
}
