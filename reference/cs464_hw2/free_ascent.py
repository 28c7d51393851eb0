"""Judge Q2.1 in free-form work, by its shortened ascents. A loss needs proof, and a doubt goes to a person."""

import itertools
from collections import defaultdict

import numpy as np

from grader import Finding, fault

from .ascent import LAST_FOLD
from .greedy import TIE
from .models import COUNTS, FOLDS, Ascents, Measure, Model, Rows, Setting, folds_of, with_ascents
from .part2 import is_test_person

RATES = frozenset({0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.025, 0.03})
# One of more equally good pairs may have been hit by chance. A shortened `while` loop makes all counts of a rate tie.
FEW_PAIRS = len(COUNTS)

Grid = dict[Setting, list[Model]]


def _grid_of(ascents: Ascents) -> Grid:
    """Return the first model of each setting on each set of rows."""
    grid: dict[Setting, dict[Rows, Model]] = defaultdict(dict)
    for model in ascents.tried:
        grid[model.setting].setdefault(model.rows, model)
    return {setting: list(models.values()) for setting, models in grid.items()}


def _doubt(ascents: Ascents, what: str) -> Finding:
    known = []
    if ascents.tried:
        sizes = sorted({len(model.rows) for model in ascents.tried})
        known.append(f"Its search tried {len(_grid_of(ascents))} settings, on {sizes} people.")
    if final := ascents.final:
        known.append(f"The final model has (iterations, rate) = {final.setting} and {len(final.rows)} people.")
    return ascents.doubt(what, " ".join(known))


@with_ascents
def train(ascents: Ascents) -> Finding:
    """The step is that of gradient ascent."""
    step = ascents.found.step
    if step.status == "review":
        doubt = _doubt(ascents, step.message)
        return doubt.but(stack=step.stack, private=f"{doubt.private} {step.private}".strip())
    if step.status == "pass" and any((model.setting[0] or 0) + 1 in COUNTS for model in ascents.tried):
        return _doubt(ascents, "The step is right, but one too few seems to be taken.")
    return step


@with_ascents
def split(ascents: Ascents) -> Finding:
    """The training set is all but the first 20 people of each class."""
    searched = frozenset().union(*(model.rows for model in ascents.tried))
    final = ascents.final.rows if ascents.final else frozenset()
    if ascents.training in (searched, final):
        return Finding(1)
    if not final:
        return _doubt(ascents, "No ascent on a whole training set was found.")
    # With a header read, every later person's place is off by one, and that slip is charged in part 1.
    loses_first_row = final == frozenset((np.flatnonzero(~is_test_person(ascents.y[1:])) + 1).tolist())
    if final & ascents.test and searched == final and len(final) < len(ascents.y) - 1 and not loses_first_row:
        advice = "Find the rows by their labels."
        return fault("The test set is not the first 20 people of each class.", advice=advice, cause="test set")
    return _doubt(ascents, f"The final model is trained on {len(final)} people, who are not just the training set.")


@with_ascents
def folds(ascents: Ascents) -> Finding:
    """The folds are disjoint fifths of the people on whom the search trains. A skipped one is charged in `tune`."""
    grid = _grid_of(ascents)
    if grid and all(len(folds_of(models)) >= FOLDS - 1 for models in grid.values()):
        return Finding(1)
    return _doubt(ascents, "No five even folds were found.")


@with_ascents
def tune(ascents: Ascents) -> Finding:
    """Each pair of the handout's is cross-validated, and the final model has one with the best mean accuracy."""
    grid, final = _grid_of(ascents), ascents.final
    fold_counts = {len(folds_of(models)) for models in grid.values()}
    is_all_read = all(position >= ascents.selection_start for position in ascents.unread)
    if final and is_all_read and len(grid) > 1 and fold_counts == {FOLDS - 1}:
        mistake = "One of the five folds is never used for validation."
        return fault(mistake, advice=LAST_FOLD.advice, cause=LAST_FOLD.value)
    if not final or fold_counts != {FOLDS}:
        return _doubt(ascents, "No search with five folds, followed by a final model, was found.")
    if any(model.rows & ascents.test for model in ascents.tried) and final.rows == ascents.training:
        advice = "Cross-validate on the training set alone."
        return fault("The search uses people of the test set.", advice=advice, cause="test rows")
    if set(grid) != set(itertools.product(COUNTS, RATES)):
        return _doubt(ascents, "No ascent of its own was found for each of the handout's 80 pairs.")
    following = itertools.pairwise(ascents.tried)
    if any(model.descent.goes_on_from_the_last and model.rows != last.rows for last, model in following):
        return _doubt(ascents, "Your ascents do not start afresh, but from the weights of another fold.")
    if any(_is_chosen(ascents, grid, final.setting, measure) for measure in ascents.right_measures):
        return Finding(1)
    return _doubt(ascents, "The final model's pair was not seen to be chosen by its mean validation accuracy.")


def _is_chosen(ascents: Ascents, grid: Grid, chosen: Setting, measure: Measure) -> bool:
    """Tell whether a pair has the best accuracy, and the code has that number too or no slip leads to the pair."""
    best = _best(grid, measure)
    if chosen not in best or len(best) == len(grid):
        return False
    if ascents.has_accuracy(measure(grid[chosen])):
        return True
    rivals = [list(grid), *(_best(grid, wrong) for wrong in ascents.wrong_measures)]
    return len(best) <= FEW_PAIRS and not any(chosen in (pairs[0], pairs[-1]) for pairs in rivals)


def _best(grid: Grid, measure: Measure) -> list[Setting]:
    """List the pairs with the highest value of a measure, in the order in which they were tried."""
    values = {setting: measure(models) for setting, models in grid.items()}
    return [setting for setting, value in values.items() if value >= max(values.values()) - TIE]


@with_ascents
def evaluate(ascents: Ascents) -> Finding:
    """The final model's confusion matrix on the people whom it has not seen is printed."""
    final = ascents.final
    if not final:
        return _doubt(ascents, "No ascent on a whole training set was found.")
    if len(final.rows) == len(ascents.y) and ascents.shows_matrix(final, ascents.test):
        advice = "Fit it on the training set alone."
        return fault("The model is fitted on the test set.", advice=advice, cause="test rows")
    if ascents.tested_on(final):
        return Finding(1)
    return _doubt(ascents, "Your code was run, but did not show the confusion matrix of its final model.")
