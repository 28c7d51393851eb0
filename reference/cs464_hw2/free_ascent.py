"""Judge Q2.1 in free-form work, by its shortened ascents. A loss needs proof, and a doubt goes to a person."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader import Descent, Descents, Evidence, Finding, fault

from .ascent import LAST_FOLD
from .free_runs import printout_of
from .part2 import confusion, is_test_person
from .shortened import LABELS, SHIFTS, people, shortened
from .work import Judge, by_hand

COUNTS = frozenset(range(500, 5001, 500))
RATES = frozenset({0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.025, 0.03})
FOLDS = 5
# An ascent on more than this share of all people has no fold left out: four folds are 65%, and all five 81%.
WHOLE = 0.78
TIE = 1e-9

Rows = frozenset[int]
Setting = tuple[int | None, float | None]
"""An iteration count and a rate."""


@dataclass(frozen=True, eq=False)
class Model:
    """One ascent on all the features."""

    descent: Descent
    setting: Setting
    rows: Rows
    predictions: np.ndarray
    """For every person."""


class Study:
    """The ascents of one submission: the search of Q2.1, and the final model that follows it."""

    def __init__(self, evidence: Evidence, found: Descents) -> None:
        self._evidence = evidence
        self._found = found
        self._X, self._y = people(evidence.inputs[LABELS])
        self._test = frozenset(np.flatnonzero(is_test_person(self._y)).tolist())
        self._training = frozenset(range(len(self._y))) - self._test
        self._has_unread = False
        """Whether the rows or the weights of some ascent could not be told."""
        self._tried: list[Model] = []
        self._final: Model | None = None
        for model in self._models():
            if len(model.rows) > WHOLE * len(self._y):
                self._final = self._final or model
                if self._tried:  # What follows is feature selection. An earlier one was a first trial.
                    self._final = model
                    break
            else:
                self._tried.append(model)

    def _models(self) -> list[Model]:
        models: list[Model] = []
        for descent in self._found.each:
            rows, w = descent.rows_in(self._X), descent.weights_for(self._X)
            if rows is None or w is None or not np.isfinite(w).all():
                self._has_unread = True
                continue
            if np.count_nonzero(np.abs(w[1:]) > TIE * np.abs(w).max()) < len(SHIFTS):
                if models:  # Feature selection has begun.
                    break
                continue
            count, own_rows = self._count(descent), frozenset(rows.tolist())
            if count and descent.goes_on_from_the_last and models and models[-1].rows == own_rows:
                count += models[-1].setting[0] or 0
            rate = None if descent.rate is None else round(descent.rate, 9)
            models.append(Model(descent, (count, rate), own_rows, self._X @ w > 0))
        return models

    def _count(self, descent: Descent) -> int | None:
        """Return an ascent's iteration count. A `while` loop has it in the variable that takes the handout's values."""
        if descent.steps is not None:
            return descent.steps
        name = self._name_of_count
        return int(descent.settings[name]) if name in descent.settings else None

    @cached_property
    def _name_of_count(self) -> str:
        values = defaultdict(set)
        for descent in self._found.each:
            for name, value in descent.settings.items():
                values[name].add(value)
        return next((name for name in values if values[name] == COUNTS), "")

    @cached_property
    def _grid(self) -> dict[Setting, dict[Rows, Model]]:
        """The first model of each setting on each set of rows."""
        grid: dict[Setting, dict[Rows, Model]] = defaultdict(dict)
        for model in self._tried:
            grid[model.setting].setdefault(model.rows, model)
        return dict(grid)

    def _doubt(self, what: str) -> Finding:
        """Leave a check to a person, with the loop's line and what is known of the ascents."""
        each = self._found.each
        known = f"Shortened, on {len(SHIFTS)} features, it made {len(each)} ascents."
        if self._tried:
            sizes = sorted({len(model.rows) for model in self._tried})
            known += f" Its search tried {len(self._grid)} settings, on {sizes} people."
        if self._final:
            known += (
                f" The final model has (iterations, rate) = {self._final.setting} and {len(self._final.rows)} people."
            )
        if crash := self._found.seen.crash:
            known += f" It stopped with {crash.kind}, which the narrow table or the shortening may have caused."
        return by_hand(self._evidence, what).but(stack=each[0].stack if each else (), private=known)

    def train(self) -> Finding:
        """The step is that of gradient ascent."""
        step = self._found.step
        if step.status == "review":
            doubt = self._doubt(step.message)
            return doubt.but(stack=step.stack, private=f"{doubt.private} {step.private}".strip())
        if step.status == "pass" and any((model.setting[0] or 0) + 1 in COUNTS for model in self._tried):
            return self._doubt("The step is right, but one too few seems to be taken.")
        return step

    def split(self) -> Finding:
        """The training set is all but the first 20 people of each class."""
        searched = frozenset().union(*(model.rows for model in self._tried))
        final = self._final.rows if self._final else frozenset()
        if self._training in (searched, final):
            return Finding(1)
        if not final:
            return self._doubt("No ascent on a whole training set was found.")
        # With a header read, every later person's place is off by one, and that slip is charged in part 1.
        loses_first_row = final == frozenset((np.flatnonzero(~is_test_person(self._y[1:])) + 1).tolist())
        if final & self._test and searched == final and len(final) < len(self._y) - 1 and not loses_first_row:
            advice = "Find the rows by their labels."
            return fault("The test set is not the first 20 people of each class.", advice=advice, cause="test set")
        return self._doubt(f"The final model is trained on {len(final)} people, who are not just the training set.")

    def folds(self) -> Finding:
        """The folds are disjoint fifths of the people on whom the search trains. A skipped one is charged in `tune`."""
        if self._grid and all(len(self._folds(setting)) >= FOLDS - 1 for setting in self._grid):
            return Finding(1)
        return self._doubt("No five even folds were found.")

    def _folds(self, setting: Setting) -> dict[Model, list[int]]:
        """Return the people whom each model of a setting leaves out, or nothing unless those are disjoint fifths."""
        models = self._grid[setting].values()
        everyone = frozenset().union(*(model.rows for model in models))
        folds = {model: sorted(everyone - model.rows) for model in models}
        left_out = [row for fold in folds.values() for row in fold]
        are_even = all(abs(len(fold) - len(everyone) / FOLDS) < FOLDS for fold in folds.values())
        return folds if are_even and len(left_out) == len(set(left_out)) else {}

    def tune(self) -> Finding:
        """Each pair of the handout's is cross-validated, and the final model has one with the best mean accuracy."""
        fold_counts = {len(self._folds(setting)) for setting in self._grid}
        if self._final and not self._has_unread and len(self._grid) > 1 and fold_counts == {FOLDS - 1}:
            mistake = "One of the five folds is never used for validation."
            return fault(mistake, advice=LAST_FOLD.advice, cause=LAST_FOLD.value)
        if not self._final or fold_counts != {FOLDS}:
            return self._doubt("No search with five folds, followed by a final model, was found.")
        if any(model.rows & self._test for model in self._tried) and self._final.rows == self._training:
            advice = "Cross-validate on the training set alone."
            return fault("The search uses people of the test set.", advice=advice, cause="test rows")
        if set(self._grid) != {(count, rate) for count in COUNTS for rate in RATES}:
            return self._doubt("No ascent of its own was found for each of the handout's 80 pairs.")
        following = zip(self._tried, self._tried[1:], strict=False)
        if any(model.descent.goes_on_from_the_last and model.rows != last.rows for last, model in following):
            return self._doubt("Your ascents do not start afresh, but from the weights of another fold.")
        if self._is_chosen(self._final.setting, pooled=False) or self._is_chosen(self._final.setting, pooled=True):
            return Finding(1)
        return self._doubt("The final model's pair was not seen to be chosen by its mean validation accuracy.")

    def _is_chosen(self, chosen: Setting, *, pooled: bool) -> bool:
        """Tell whether a pair has the best accuracy, which the student's code has too. `pooled` weighs each person."""
        accuracies = {}
        for setting in self._grid:
            hits = [model.predictions[fold] == self._y[fold] for model, fold in self._folds(setting).items()]
            accuracies[setting] = float(np.mean(np.concatenate(hits) if pooled else [each.mean() for each in hits]))
        best = max(accuracies.values())
        if accuracies.get(chosen, 0) < best - TIE or min(accuracies.values()) > best - TIE:
            return False
        printout = printout_of(self._evidence, self._found.seen)
        forms = (best, 100 * best, FOLDS * best, 1 - best)
        return any(self._found.search_held(form) or printout.shows(np.array(form), digits=3) for form in forms)

    def evaluate(self) -> Finding:
        """The final model's confusion matrix on the people whom it has not seen is printed."""
        if not self._final:
            return self._doubt("No ascent on a whole training set was found.")
        unseen = frozenset(range(len(self._y))) - self._final.rows
        if self._test <= self._final.rows and not unseen and self._shows_matrix(self._final, self._test):
            advice = "Fit it on the training set alone."
            return fault("The model is fitted on the test set.", advice=advice, cause="test rows")
        # A first row that was read as a header is in neither set.
        for tested in (unseen, unseen - {0}, unseen & self._test):
            if abs(len(tested) - len(self._test)) <= 1 and self._shows_matrix(self._final, tested):
                return Finding(1)
        return self._doubt("Your code was run, but did not show the confusion matrix of its final model.")

    def _shows_matrix(self, model: Model, tested: Rows) -> bool:
        counts = confusion(self._y[sorted(tested)], model.predictions[sorted(tested)])
        return printout_of(self._evidence, self._found.seen).has_together(counts)


def _judge(part: Callable[[Study], Finding]) -> Judge:
    def judge(evidence: Evidence) -> Finding:
        found = shortened(evidence)
        if found is None:
            return by_hand(evidence, "No Python code that reads the ovarian cancer data was found.")
        return part(evidence.submission.remembered(("ascents", found), lambda: Study(evidence, found)))

    return judge


split = _judge(Study.split)
folds = _judge(Study.folds)
train = _judge(Study.train)
tune = _judge(Study.tune)
evaluate = _judge(Study.evaluate)
