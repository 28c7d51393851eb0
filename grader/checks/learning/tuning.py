"""Judge a search for a classifier's settings from its recorded fits: the grid, the folds, the choice and the refit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from grader.checks.ways import fault
from grader.compare.numbers import Array
from grader.finding import Finding

from .fits import Fit
from .fitted_rows import Asked, LabelledTable, Located, Tally

Setting = tuple[tuple[str, float | str], ...]
"""The names and values of those parameters that a search varies."""

# Accuracies that differ by less are equal.
_TIE = 1e-9
# A header, or a slice that ends one row early, moves a split by no more rows than this.
_STRAY_ROWS = 2
# A model of fewer rows is a worked example.
_FEWEST_ROWS = 10
_NOT_TUNED = ("random_state", "verbose", "probability", "cache_size", "n_jobs")
_MOST_LISTED = 12

_ONLY_TRAINING = "Use only the training rows."
_ROWS_LOST = fault(
    "The training or the test set is a row or two off.",
    advice="Check where each slice starts and ends, and that the first row is not read as a header.",
    credit=0.75,
    cause="rows lost",
)
_OTHER_SPLIT = fault("The training and test rows are not those that were asked for.", cause="other split")
_TUNED_ON_TEST_ROWS = fault("The test rows take part in the tuning.", advice=_ONLY_TRAINING, cause="tuned on test rows")
_FITTED_ON_TEST_ROWS = fault("The tested model is fitted on the test rows.", advice=_ONLY_TRAINING, cause="test rows")
_NO_FOLDS = fault(
    "There is no cross-validation.", advice="Fit on all folds but one, and validate on that one.", cause="no folds"
)
_LEAK = fault(
    "The model is fitted on the rows that validate it.", advice="Leave the fold out of the fit.", cause="leak"
)
_ON_FITTED_ROWS = fault(
    "The accuracy is measured on the rows that were fitted.",
    advice="Measure it on the fold that is left out.",
    cause="fitted rows",
)
_SKIPPED_FOLD = fault(
    "A fold is never used for validation.", advice="Let each of the k folds take its turn.", cause="skipped fold"
)
_NO_REFIT = fault(
    "The tested model is fitted without one fold.",
    advice="Fit anew on all the training rows.",
    credit=0.5,
    cause="no refit",
)


@dataclass(frozen=True, eq=False)
class Outcome:
    """What one fit predicted for one set of rows."""

    located: Located
    rows: Tally
    confusion: Array
    """[[TN, FP], [FN, TP]]"""

    @property
    def fit(self) -> Fit:
        return self.located.fit

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / self.confusion.sum())


class Tuning:
    """The fits of one search, matched with the rows of the rubric's table.

        tuning = Tuning(fits(seen), X, y == 1, training=range(400))
        return tuning.judge_folds()

    The rows that are not for `training` are the test rows. Where the student's own split differs, `judge_split` says
    so, and the rest is judged on theirs. What the record leaves open is left to a person, with what it does show.
    """

    def __init__(self, fits: Sequence[Fit], features: ArrayLike, labels: ArrayLike, *, training: ArrayLike) -> None:
        self._table = table = LabelledTable(features, labels)
        alike = [fit for fit in fits if fit.rows.shape[1] == table.width and fit.rows.shape[0] >= _FEWEST_ROWS]
        self.located = [located for located in map(table.locate, alike) if located]
        """The fits whose rows were found, in order."""
        self._unmatched = len(alike) - len(self.located)
        self._wanted = table.tally(training)
        self._training, self._true_training = self._wanted, table.tally(training, only_true=True)
        self._test = table.rows - self._wanted
        self._adopt_own_split()

    @cached_property
    def rounds(self) -> dict[Setting, list[Outcome]]:
        """For each setting, the fits on a part of the training rows that were asked about others of them."""
        rounds: dict[Setting, dict[bytes, Outcome]] = defaultdict(dict)
        for outcome in self._validations:
            rounds[self._setting_of(outcome.fit)][outcome.rows.tobytes()] = outcome
        return {setting: list(outcomes.values()) for setting, outcomes in rounds.items()}

    @cached_property
    def tested(self) -> list[Outcome]:
        """The fits that were asked about the test rows."""
        rest, true_rest = self._table.rows - self._training, self._table.true_rows - self._true_training
        return [
            _outcome(located, asked, rest, true_rest)
            for located in self.located
            for asked in located.asked
            if np.array_equal(asked.rows, self._test)
        ]

    @property
    def finals(self) -> list[Outcome]:
        """Those of them that were fitted on all the training rows, or failing that all of them."""
        return [each for each in self.tested if np.array_equal(each.located.rows, self._training)] or self.tested

    def scores(self, parameter: str) -> dict[float | str, float]:
        """Return the mean validation accuracy for each value of a parameter: the highest, if others vary too."""
        scores: dict[float | str, float] = {}
        for outcomes in self.rounds.values():
            value = outcomes[0].fit.settings.get(parameter, "")
            scores[value] = max(_mean_accuracy(outcomes), scores.get(value, 0))
        return scores

    def validates_on(self, positions: ArrayLike) -> bool:
        """Tell whether some fit was validated on just the rows at these positions."""
        rows = self._table.tally(positions)
        return any(np.array_equal(outcome.rows, rows) for outcome in self._validations)

    def judge_split(self) -> Finding:
        """Judge whether the training and the test rows are those that were asked for."""
        wanted_test = self._table.rows - self._wanted
        distance = max(np.abs(self._training - self._wanted).sum(), np.abs(self._test - wanted_test).sum())
        if distance == 0:
            return Finding(1)
        return self._sure(_ROWS_LOST if distance <= _STRAY_ROWS else _OTHER_SPLIT)

    def judge_grid(self, parameter: str) -> Finding:
        """Judge whether several values of a parameter are tried. One alone may be the outcome of an earlier search."""
        if len({located.fit.settings.get(parameter) for located in self.located}) > 1:
            return Finding(1)
        return self.in_doubt(f"No search over `{parameter}` was seen")

    def judge_folds(self) -> Finding:
        """Judge whether, for each setting, each training row validates once a model that is fitted on the others."""
        if len(self.rounds) < 2:
            return self._why_no_rounds()
        findings = {self._judge_rounds(outcomes) for outcomes in self.rounds.values()}
        # A search that was cut short lacks folds too, but it tests no model.
        if len(findings) > 1 or (findings != {Finding(1)} and not self.tested):
            return self.in_doubt("The folds are not the same for every setting, or the search did not end")
        return self._sure(findings.pop())

    def judge_choice(self) -> Finding:
        """Judge whether the tested model has the best setting. Another may be the best by another measure."""
        chosen = {self._setting_of(final.fit) for final in self.finals}
        if len(chosen) != 1:
            return self.in_doubt("No single setting was seen to be chosen and tested")
        for accuracy in (_mean_accuracy, _pooled_accuracy):
            scores = {setting: accuracy(outcomes) for setting, outcomes in self.rounds.items()}
            if chosen <= {setting for setting, score in scores.items() if score >= max(scores.values()) - _TIE}:
                return self._sure(Finding(1))
        finding = self.in_doubt("The tested model does not have the setting with the best validation accuracy")
        return finding if self._unmatched else finding.but(cause="not best")

    def judge_refit(self) -> Finding:
        """Judge whether the model that is tested is fitted on all the training rows, and on no others."""
        fitted = [final.located.rows for final in self.finals]
        if any(np.array_equal(rows, self._training) for rows in fitted):
            return Finding(1)
        if fitted and all(_within(rows, self._training) for rows in fitted):
            return self._sure(_NO_REFIT)
        if fitted and all(self._has_test_rows(rows) for rows in fitted):
            return self._sure(_FITTED_ON_TEST_ROWS)
        return self.in_doubt("No model was seen to be fitted on the training rows and asked about the test rows")

    def in_doubt(self, why: str) -> Finding:
        """Leave the search to a person, with what the record shows of it and the line of its last fit."""
        finding = fault(f"{why}, so a person will look.", detail=self.summary, credit=None)
        return finding.but(stack=self.located[-1].fit.stack) if self.located else finding

    @property
    def summary(self) -> str:
        """What the record shows, in a few sentences."""
        sentences = [f"Fits on the table's rows: {len(self.located)}."]
        if self._unmatched:
            sentences.append(f"Fits on other rows: {self._unmatched}.")
        if self.rounds:
            first = next(iter(self.rounds.values()))
            sizes = ", ".join(str(outcome.rows.sum()) for outcome in first[:_MOST_LISTED])
            scores = [f"{_mean_accuracy(each):.4f} for {_named(setting)}" for setting, each in self.rounds.items()]
            sentences.append(f"The folds hold {sizes} of {self._training.sum()} training rows.")
            sentences.append(f"Mean validation accuracy: {'; '.join(scores[:_MOST_LISTED])}.")
        if self.finals:
            final = self.finals[-1]
            sentences.append(
                f"Tested last: {_named(self._setting_of(final.fit))}, fitted on {final.located.rows.sum()} rows, "
                f"with the confusion matrix {final.confusion.round().astype(int).tolist()}."
            )
        return " ".join(sentences)

    def _adopt_own_split(self) -> None:
        """Take for the split that of a fit on about as many rows as are for training, which predicts all the others."""
        splits = [
            (located, asked.rows)
            for located in self.located
            if abs(located.rows.sum() - self._wanted.sum()) <= _STRAY_ROWS
            for asked in located.asked
            if _within(located.rows + asked.rows, self._table.rows)
            if (self._table.rows - located.rows - asked.rows).sum() <= _STRAY_ROWS
        ]
        if splits:
            located, self._test = min(splits, key=lambda split: np.abs(split[0].rows - self._wanted).sum())
            self._training, self._true_training = located.rows, located.true_rows

    @cached_property
    def _validations(self) -> list[Outcome]:
        outcomes = []
        for located in self.located:
            if not _within(located.rows, self._training):
                continue
            rest, true_rest = self._training - located.rows, self._true_training - located.true_rows
            for asked in located.asked:
                if _within(asked.rows, rest) and not np.array_equal(asked.rows, self._test):
                    outcomes.append(_outcome(located, asked, rest, true_rest))
        return outcomes

    @cached_property
    def _varied(self) -> list[str]:
        """The parameters that differ among the validated fits, or if there are none among all."""
        fits = [each.fit for each in self._validations] or [each.fit for each in self.located]
        names = {name for fit in fits for name in fit.settings}.difference(_NOT_TUNED)
        return sorted(name for name in names if len({fit.settings.get(name) for fit in fits}) > 1)

    def _setting_of(self, fit: Fit) -> Setting:
        return tuple((name, fit.settings.get(name, "")) for name in self._varied)

    def _judge_rounds(self, outcomes: list[Outcome]) -> Finding:
        """Judge one setting's folds. Fewer rows than there are folds may be left over by the division."""
        count = len(outcomes)
        if count == 1:
            return _NO_FOLDS
        unused = self._training - np.sum([outcome.rows for outcome in outcomes], axis=0)
        are_whole = all((self._training - each.located.rows - each.rows).sum() <= count for each in outcomes)
        if unused.min() >= 0 and are_whole:
            if unused.sum() < count:
                return Finding(1)
            if unused.sum() >= min(outcome.rows.sum() for outcome in outcomes) - 1:
                return _SKIPPED_FOLD
        return self.in_doubt("The folds do not divide the training rows")

    def _why_no_rounds(self) -> Finding:
        """Say how the settings were compared, if it was not on training rows that were left out of the fit."""
        settings: dict[Finding, set[Setting]] = defaultdict(set)
        for located in self.located:
            if self._has_test_rows(located.rows):
                settings[_TUNED_ON_TEST_ROWS].add(self._setting_of(located.fit))
                continue
            for asked in located.asked:
                if np.array_equal(asked.rows, self._test):
                    finding = _TUNED_ON_TEST_ROWS
                elif np.array_equal(asked.rows, located.rows):
                    finding = _ON_FITTED_ROWS
                elif _within(asked.rows, located.rows):
                    finding = _LEAK
                else:
                    continue
                settings[finding].add(self._setting_of(located.fit))
        for finding in (_LEAK, _TUNED_ON_TEST_ROWS, _ON_FITTED_ROWS):
            if len(settings[finding]) > 1 and not self.rounds and not self._may_validate_unseen():
                return self._sure(finding)
        return self.in_doubt("No cross-validation of several settings was seen")

    def _may_validate_unseen(self) -> bool:
        """Tell whether a fit on a part of the training rows has predictions that were not found, or none at all."""
        for located in self.located:
            is_on_a_part = _within(located.rows, self._training) and located.rows.sum() < self._training.sum()
            if is_on_a_part and not 0 < len(located.fit.predictions) == len(located.asked):
                return True
        return False

    def _has_test_rows(self, rows: Tally) -> bool:
        return bool(np.maximum(rows - self._training, 0).sum() > _STRAY_ROWS)

    def _sure(self, finding: Finding) -> Finding:
        """Let a finding stand only if every fit was matched, and give a loss the line of the first fit."""
        if self._unmatched:
            return self.in_doubt("Some fits could not be matched with the table's rows")
        if finding.status in ("fail", "partial"):
            is_of_final = finding in (_NO_REFIT, _FITTED_ON_TEST_ROWS, _ROWS_LOST, _OTHER_SPLIT)
            return finding.but(stack=self.located[-1 if is_of_final else 0].fit.stack)
        return finding


def _outcome(located: Located, asked: Asked, pool: Tally, true_pool: Tally) -> Outcome:
    """Count a model's hits on rows that were drawn from a pool. Equal rows may have either label there."""
    true_share = true_pool / np.maximum(pool, 1)
    predicted = np.array([asked.rows - asked.called_true, asked.called_true])
    return Outcome(located, asked.rows, np.array([predicted @ (1 - true_share), predicted @ true_share]))


def _within(part: Tally, whole: Tally) -> bool:
    return bool((part <= whole).all())


def _mean_accuracy(outcomes: Sequence[Outcome]) -> float:
    return float(np.mean([outcome.accuracy for outcome in outcomes]))


def _pooled_accuracy(outcomes: Sequence[Outcome]) -> float:
    return float(np.average([each.accuracy for each in outcomes], weights=[each.rows.sum() for each in outcomes]))


def _named(setting: Setting) -> str:
    named = [f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {value}" for name, value in setting]
    return ", ".join(named) or "the one setting"
