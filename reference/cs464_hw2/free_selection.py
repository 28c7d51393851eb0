"""Judge Q2.2 in free-form work, by retracing each greedy search from the models that its shortened ascents gave."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from grader import Finding, fault

from .greedy import TIE, Subset, steps_from, stops_on
from .models import FEATURES, FOLDS, Ascents, Measure, Model, Rows, folds_of, with_ascents
from .work import Judge


class Trial(NamedTuple):
    """One set of features with its accuracy."""

    features: Subset
    accuracy: float


class Path(NamedTuple):
    """The best trial of each round of a search."""

    trials: list[Trial]
    is_exhausted: bool
    """Whether no step is left."""

    @property
    def ends(self) -> set[Subset]:
        """The sets on which it may stop. Its last is one only if the search has no further step to try."""
        stops = stops_on([trial.features for trial in self.trials], [trial.accuracy for trial in self.trials])
        return stops if self.is_exhausted else stops - {self.trials[-1].features}


def selection(*, adding: bool) -> Judge:
    """Q2.2: each round cross-validates every step and takes a best one, and the set on which it ends is tested."""
    name = "forward selection" if adding else "backward elimination"

    @with_ascents
    def judge(ascents: Ascents) -> Finding:
        tested = {model.features for model in tested_models(ascents)}
        validated = _validated(ascents)
        paths = _paths_by(ascents.right_measures, validated, adding=adding)
        ends = tested & _ends_of(paths)
        proofs = ends if adding else ends - {FEATURES}
        accuracies = {trial.accuracy for path in paths for trial in path.trials if trial.features in proofs}
        if any(map(ascents.has_accuracy, accuracies)):
            return Finding(1)
        if proofs - _ends_of(_paths_by(ascents.wrong_measures, validated, adding=adding)):
            return Finding(1)
        if _is_without_folds(ascents, tested, adding=adding):
            mistake = f"Your {name} compares the features without cross-validation."
            advice = "Compare them by their mean accuracy over five folds of the training set."
            return fault(mistake, advice=advice, cause="no folds").but(stack=ascents.later[0].descent.stack)
        if proofs:
            what = f"Your {name} ends on the right features of a small table, but so would one by another accuracy."
        elif ends:
            what = f"Your {name} rightly keeps every feature of a small table, which does not show how it drops one."
        else:
            what = f"No {name} by mean validation accuracy was seen to end on a model whose confusion matrix is shown."
        return ascents.doubt(what, _known(paths, tested), next(iter(ascents.later), None))

    return judge


def tested_models(ascents: Ascents) -> dict[Model, Rows]:
    """Return the models after Q2.1 that leave out no fold and whose confusion matrix is shown, with its people."""
    people = {model: ascents.tested_on(model) for model in ascents.later if model.is_whole}
    return {model: rows for model, rows in people.items() if rows}


def _known(paths: list[Path], tested: set[Subset]) -> str:
    rounds = "No whole round of five-fold trials was found."
    if paths:
        longest = max(paths, key=lambda path: len(path.trials))
        steps = "; ".join(f"{sorted(trial.features)} with {trial.accuracy:.4f}" for trial in longest.trials)
        rounds = f"The best features of its rounds: {steps}."
    return f"{rounds} Confusion matrices are shown for {sorted(map(sorted, tested))[:4] or 'no set of features'}."


def _validated(ascents: Ascents) -> list[list[Model]]:
    """List the five models of each cross-validation on the training set, in order.

    Those of the pair that Q2.1 chose come first, since elimination may start from their accuracy.
    """
    training = ascents.final.rows if ascents.final else ascents.training
    chosen = [model for model in ascents.tried if ascents.final and model.setting == ascents.final.setting]
    later = [model for model in ascents.later if not model.is_whole]
    found = []
    for _, group in itertools.groupby([*chosen[:FOLDS], *later], key=lambda model: model.features):
        alike = list(group)
        for start in range(0, len(alike), FOLDS):
            models = alike[start : start + FOLDS]
            if len(folds_of(models)) == FOLDS and training == frozenset().union(*(model.rows for model in models)):
                found.append(models)
    return found


def _paths_by(measures: list[Measure], validated: list[list[Model]], *, adding: bool) -> list[Path]:
    """List the paths that a search by any of these measures may have taken."""
    paths = []
    for measure in measures:
        paths += _paths([Trial(models[0].features, measure(models)) for models in validated], adding=adding)
    return paths


def _paths(trials: list[Trial], *, adding: bool) -> list[Path]:
    """List the ways through these trials that a greedy search may have taken, for at least one round."""
    if adding:
        return [path for path in _rounds(trials, frozenset(), adding=True) if path.trials]
    starts = dict.fromkeys(trial for trial in trials if trial.features == FEATURES)
    paths = [path for path in _rounds(trials, FEATURES, adding=False) if path.trials]
    return [path._replace(trials=[start, *path.trials]) for start in starts for path in paths]


def _rounds(trials: list[Trial], subset: Subset, *, adding: bool) -> Iterator[Path]:
    """Yield each way to go on from a set, as far as the trials hold every step of each round."""
    steps = steps_from(subset, FEATURES, adding=adding)
    features = [trial.features for trial in trials]
    if not steps or not set(steps) <= set(features):
        yield Path([], is_exhausted=not steps)
        return
    positions = [features.index(step) for step in steps]
    best = max(trials[position].accuracy for position in positions)
    for trial in (trials[position] for position in positions):
        if trial.accuracy >= best - TIE:
            for rest in _rounds(trials[max(positions) + 1 :], trial.features, adding=adding):
                yield rest._replace(trials=[trial, *rest.trials])


def _is_without_folds(ascents: Ascents, tested: set[Subset], *, adding: bool) -> bool:
    """Tell whether no fold is ever left out, and the search ends where the test set or the fitted people lead it."""
    if not ascents.final or ascents.unread or not all(model.is_whole for model in ascents.later):
        return False
    models = [ascents.final, *ascents.later]
    on_test_set = [Trial(model.features, ascents.hits(model, ascents.test).mean()) for model in models]
    on_fitted = [Trial(model.features, ascents.hits(model, model.rows).mean()) for model in models]
    for trials in (on_test_set, on_fitted):
        ends = tested & _ends_of(_paths(trials, adding=adding))
        other_ends = tested & _ends_of(_paths(trials, adding=not adding))
        # Any measure may keep all the features, so one of the two searches must end elsewhere.
        if ends and (ends | other_ends) != {FEATURES}:
            return True
    return False


def _ends_of(paths: list[Path]) -> set[Subset]:
    return {end for path in paths for end in path.ends}
