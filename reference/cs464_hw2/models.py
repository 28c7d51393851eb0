"""Read the shortened ascents of free-form work as models: on which people and features, and what they predict."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from grader import Descent, Descents, Evidence, Finding

from .free_runs import printout_of
from .greedy import TIE, Subset
from .part2 import confusion, is_test_person
from .shortened import LABELS, SHIFTS, people, shortened
from .work import Judge, by_hand

COUNTS = frozenset(range(500, 5001, 500))
FOLDS = 5
FEATURES = frozenset(range(len(SHIFTS)))
# An ascent on more than this share of all people has no fold left out: four folds are 65%, and all five 81%.
WHOLE = 0.78

Rows = frozenset[int]
Setting = tuple[int | None, float | None]
"""An iteration count and a rate."""


@dataclass(frozen=True, eq=False)
class Model:
    """What one ascent ended on."""

    descent: Descent
    setting: Setting
    rows: Rows
    features: Subset
    scores: np.ndarray
    """The log-odds of every person."""

    @property
    def is_whole(self) -> bool:
        """Whether it is trained without leaving out a fold."""
        return len(self.rows) > WHOLE * len(self.scores)


Measure = Callable[[Collection[Model]], float]
"""Scores the five models of one cross-validation."""


class Ascents:
    """The models of one submission, in order: the search of Q2.1, the final model that follows it, and the rest."""

    def __init__(self, evidence: Evidence, found: Descents) -> None:
        self.evidence = evidence
        self.found = found
        self._X, self.y = people(evidence.inputs[LABELS])
        self.test = frozenset(np.flatnonzero(is_test_person(self.y)).tolist())
        self.training = frozenset(range(len(self.y))) - self.test
        self.unread: list[int] = []
        """For each ascent whose rows or weights could not be told, the number of models before it."""
        self.models = self._read()
        self.tried: list[Model] = []
        self.final: Model | None = None
        self.selection_start = len(self.models)
        """The position of the first model that is not of Q2.1."""
        self._find_search()

    def _read(self) -> list[Model]:
        models: list[Model] = []
        for descent, count in zip(self.found.each, _counts(self.found.each), strict=True):
            rows, w = descent.rows_in(self._X), descent.weights_for(self._X)
            if rows is None or w is None or not np.isfinite(w).all():
                self.unread.append(len(models))
                continue
            own_rows, steps = frozenset(rows.tolist()), count
            features = frozenset(np.flatnonzero(np.abs(w[1:]) > TIE * np.abs(w).max()).tolist())
            if steps and descent.goes_on_from_the_last and models and models[-1].rows == own_rows:
                steps += models[-1].setting[0] or 0
            rate = None if descent.rate is None else round(descent.rate, 9)
            models.append(Model(descent, (steps, rate), own_rows, features, self._X @ w))
        return models

    def _find_search(self) -> None:
        for position, model in enumerate(self.models):
            if model.features != FEATURES:
                if self.tried or self.final:
                    self.selection_start = position
                    return
            elif not model.is_whole:
                self.tried.append(model)
            elif self.tried:  # An earlier one was a first trial.
                self.final, self.selection_start = model, position + 1
                return
            else:
                self.final = self.final or model

    @property
    def later(self) -> list[Model]:
        """The models that follow those of Q2.1."""
        return self.models[self.selection_start :]

    def hits(self, model: Model, rows: Collection[int]) -> np.ndarray:
        """Tell for each of these people whether the model is right."""
        return np.asarray((model.scores[list(rows)] > 0) == self.y[list(rows)])

    def _hits_by_fold(self, models: Collection[Model]) -> list[np.ndarray]:
        return [self.hits(model, fold) for model, fold in folds_of(models).items()]

    @property
    def right_measures(self) -> list[Measure]:
        """The validation accuracy, as a mean over the folds and over the people."""
        return [
            lambda models: np.mean([hits.mean() for hits in self._hits_by_fold(models)]),
            lambda models: np.concatenate(self._hits_by_fold(models)).mean(),
        ]

    @property
    def wrong_measures(self) -> list[Measure]:
        """The accuracy on the test set, on the fitted people, on the last fold and on the best."""
        return [
            lambda models: np.mean([self.hits(model, self.test).mean() for model in models]),
            lambda models: np.mean([self.hits(model, model.rows).mean() for model in models]),
            lambda models: self._hits_by_fold(models)[-1].mean(),
            lambda models: max(hits.mean() for hits in self._hits_by_fold(models)),
        ]

    def has_accuracy(self, accuracy: float) -> bool:
        """Tell whether the code keeps or prints this mean accuracy, in some form."""
        printout = printout_of(self.evidence, self.found.seen)
        forms = (accuracy, 100 * accuracy, FOLDS * accuracy, 1 - accuracy)
        return any(self.found.search_held(form) or printout.shows(np.array(form), digits=3) for form in forms)

    def shows_matrix(self, model: Model, tested: Rows) -> bool:
        """Tell whether the model's confusion matrix on these people is printed."""
        counts = confusion(self.y[sorted(tested)], model.scores[sorted(tested)] > 0)
        return printout_of(self.evidence, self.found.seen).has_together(counts)

    def tested_on(self, model: Model) -> Rows | None:
        """Return the 40 people whom the model has not seen, if its confusion matrix on them is printed."""
        unseen = frozenset(range(len(self.y))) - model.rows
        # A first row that was read as a header is in neither set.
        for tested in (unseen, unseen - {0}, unseen & self.test):
            if abs(len(tested) - len(self.test)) <= 1 and self.shows_matrix(model, tested):
                return tested
        return None

    def doubt(self, what: str, known: str, model: Model | None = None) -> Finding:
        """Leave a check to a person, with what is known of the ascents, and the line of the error or of the loop."""
        each = self.found.each
        notes = [f"Shortened, on {len(FEATURES)} features, it made {len(each)} ascents.", known]
        stack = model.descent.stack if model else each[0].stack if each else ()
        if crash := self.found.seen.crash:
            notes.append(f"It stopped with {crash.kind}, which the narrow table or the shortening may have caused.")
            stack = crash.stack or stack
        if stack:
            notes.append(f"See {stack[0].file}, line {stack[0].line}.")
        return by_hand(self.evidence, what).but(stack=stack, private=" ".join(filter(None, notes)))


def folds_of(models: Collection[Model]) -> dict[Model, list[int]]:
    """Return the people whom each of these models leaves out, or nothing unless those are disjoint fifths."""
    everyone = frozenset().union(*(model.rows for model in models))
    folds = {model: sorted(everyone - model.rows) for model in models}
    left_out = [row for fold in folds.values() for row in fold]
    are_even = all(abs(len(fold) - len(everyone) / FOLDS) < FOLDS for fold in folds.values())
    return folds if are_even and len(left_out) == len(set(left_out)) else {}


def _counts(descents: list[Descent]) -> list[int | None]:
    """List each ascent's iteration count. A `while` loop has it in the variable that takes the handout's values."""
    values = defaultdict(set)
    for descent in descents:
        for name, value in descent.settings.items():
            values[name].add(value)
    # The settings are those after the first turn, by when a loop that counts down has taken one off.
    for taken in (0, 1):
        for name in values:
            if {value + taken for value in values[name]} == COUNTS:
                return [_count(descent, name, taken) for descent in descents]
    return [descent.steps for descent in descents]


def _count(descent: Descent, name: str, taken: int) -> int | None:
    if descent.steps is None and name in descent.settings:
        return int(descent.settings[name]) + taken
    return descent.steps


def with_ascents(judge: Callable[[Ascents], Finding]) -> Judge:
    """Give a function the submission's ascents, which are read once."""

    def judge_work(evidence: Evidence) -> Finding:
        found = shortened(evidence)
        if found is None:
            return by_hand(evidence, "No Python code that reads the ovarian cancer data was found.")
        return judge(evidence.submission.remembered(("ascents", found), lambda: Ascents(evidence, found)))

    return judge_work
