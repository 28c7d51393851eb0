"""Q8: the step of the student's descent, and their search over its settings, from a run with that loop shortened."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader import Check, Descent, Descents, Evidence, Finding, Search, descents, not_found

from .gradients import gradients
from .pipeline import retraced
from .preparation import Prepared
from .public import notebook
from .tuning import Tuned
from .ways import Array

# Eleven features, or twelve if the sparse one is kept, and an intercept unless that is a number of its own.
LENGTHS = (11, 12, 13)
STEPS = 500
FEWEST_SETTINGS = 8
A_PERSON_LOOKS = "A person will look at it."


def _descents(evidence: Evidence) -> Descents:
    pipeline = retraced(evidence.seen(notebook), evidence.inputs)
    row_counts = (len(pipeline.tuned.fitted), len(pipeline.prepared.y)) if pipeline.tuned and pipeline.prepared else ()
    return descents(evidence, notebook, gradients(*row_counts), lengths=LENGTHS)


def _has_no_code(evidence: Evidence) -> bool:
    """Tell whether Q8 has its heading and nothing to run. Without the heading, its code may be anywhere."""
    seen = evidence.seen(notebook)
    return "Q8" in seen.prose and not any(cell.has_code for cell in seen.cells_in("Q8"))


def _judge_gradient(evidence: Evidence) -> Finding:
    """Each step follows the gradient of Q2, on a new batch."""
    if _has_no_code(evidence):
        return not_found("No descent was found.", evidence.seen(notebook), notebook, "Q8")
    found = _descents(evidence)
    if found.step.status == "pass" and found.each and not any(descent.draws_batches for descent in found.each):
        message = "Every step uses the same rows, and not a new batch of B."
        return Finding(0, message, cause="one batch", stack=found.each[0].stack)
    return found.step


def _judge_result(evidence: Evidence) -> Finding:
    """The settings with the lowest validation MSE are refitted on all training rows, and their test MSE is given."""
    seen = evidence.seen(notebook)
    if _has_no_code(evidence):
        return not_found("No descent was found.", seen, notebook, "Q8")
    pipeline = retraced(seen, evidence.inputs)
    found = _descents(evidence)
    crashed = any(cell.ending == "crash" for cell in seen.cells_in("Q8"))
    if not found.each:
        what = "No descent was recognised, so its search and its test MSE could not be followed."
        return not_found(what, seen, notebook, "Q8") if crashed else Finding(None, what, advice=A_PERSON_LOOKS)
    data, tuned = pipeline.prepared, pipeline.tuned
    if not (data and tuned):
        return _doubt(
            "Your earlier steps could not be retraced, so the rows of your descents are not known.", found.each
        )
    if pipeline.tested:
        X_test, y_test = pipeline.tested.X, pipeline.tested.y
    else:
        X_test, y_test = data.X_test, tuned.target.apply(data.test_y)
    study = Study(found, data, tuned, X_test, y_test)
    finding = study.finding()
    if finding.status != "pass":
        return finding
    # The real run is the one that counts, and the shortened one cannot show what goes wrong only late.
    if crashed:
        return _doubt("Your search is right when it is shortened, but the real one stops with an error.", study.each)
    if not seen.ran_out_of_time and any(_ends_on_nan(cell.output) for cell in seen.cells_in("Q8")):
        return _doubt("Your search is right when it is shortened, but the real one ends on `nan`.", study.each)
    return finding


def _ends_on_nan(output: str) -> bool:
    """Tell whether one of the last lines shows NaN. Earlier ones may list settings that diverged, which is no fault."""
    return any(re.search(r"(?i)\bnan\b", line) for line in output.splitlines()[-3:])


gradient = Check(_judge_gradient, (notebook,))
descent_result = Check(_judge_result, (notebook,))


def _doubt(what: str, each: Sequence[Descent]) -> Finding:
    """Leave the search to a person, with the loop's line and what is known of the descents."""
    sizes = sorted({len(descent.table) for descent in each if descent.table is not None})
    last = each[-1]
    evidence = (
        f"Shortened, it made {len(each)} descents with {len({_setting(descent) for descent in each})} settings, on "
        f"tables of {sizes} rows. The last had (α, η, B) = {_setting(last)}."
    )
    return Finding(None, what, advice=A_PERSON_LOOKS, stack=last.stack, private=evidence)


def _leak(message: str, descent: Descent) -> Finding:
    advice = "Tune on the validation rows, and refit on the training data."
    return Finding(0, message, advice=advice, cause="test rows", stack=descent.stack)


def _setting(descent: Descent) -> tuple[float | None, float | None, int | None]:
    return descent.penalty, descent.rate, descent.batch


@dataclass(frozen=True)
class Study:
    """The shortened descents of one notebook, with the rows as its earlier steps left them."""

    found: Descents
    data: Prepared
    tuned: Tuned
    X_test: Array
    y_test: Array

    @cached_property
    def each(self) -> list[Descent]:
        """The descents, without any on all rows at once that are there to compare with."""
        return [descent for descent in self.found.each if descent.draws_batches] or self.found.each

    @cached_property
    def _X_fit(self) -> Array:
        return np.asarray(self.data.X[self.tuned.fitted])

    @cached_property
    def _X_all(self) -> Array:
        return np.vstack([self.data.X, self.X_test])

    @cached_property
    def _search(self) -> Search:
        return Search(self.found.seen)

    def finding(self) -> Finding:
        """Judge the search and the final fit. A loss needs proof; whatever else is amiss goes to a person."""
        last = self.each[-1]
        if not self.found.is_complete or any(cell.ending != "done" for cell in self.found.seen.cells_in("Q8")):
            return _doubt("Your search did not come to its end, even with each descent shortened.", self.each)
        refits = [descent for descent in self.each if descent.is_on(self.data.X)]
        on_test_rows = [descent for descent in self.each if descent.is_on(self.X_test) or descent.is_on(self._X_all)]
        tried = [descent for descent in self.each if descent.is_on(self._X_fit)]
        if on_test_rows:
            # The joined table may only be what the positions of the training rows point into.
            if last in on_test_rows and not refits and (tried or last.is_on(self.X_test)):
                return _leak("Your final weights are trained on the test rows.", last)
            return _doubt("Some of your descents are given the test rows.", on_test_rows)
        if any(None in _setting(descent) for descent in self.each):
            return _doubt("The α, η and B of each descent could not be told.", self.each)
        if len({_setting(descent) for descent in self.each}) < FEWEST_SETTINGS:
            return self._without_search()
        if len(tried) < FEWEST_SETTINGS:
            return _doubt("Your search does not seem to fit on the training rows of Q6.", self.each)
        return self._judge_choice(tried, refits)

    def _has_unknown_loop(self) -> bool:
        """Tell whether another loop, from the first descent on, moves weights in a way that was not recognised."""
        first_cell = min([self.each[0].cell, *(cell.number for cell in self.found.seen.cells_in("Q8"))])
        return any(loop.cell >= first_cell for loop in self.found.other_loops)

    def _without_search(self) -> Finding:
        if self._has_unknown_loop():
            return _doubt("No search over α, η and B was recognised.", self.each)
        advice = "Try a grid of values of each."
        return Finding(0.25, "α, η and B are not searched for.", advice=advice, cause="no search")

    def _judge_choice(self, tried: list[Descent], refits: list[Descent]) -> Finding:
        held_out = np.delete(np.arange(len(self.data.y)), self.tuned.fitted)
        X_check, y_check = self.data.X[held_out], self.tuned.target.apply(self.data.y[held_out])
        validation = {descent: self._mse(descent, X_check, y_check) for descent in tried}
        testing = {descent: self._mse(descent, self.X_test, self.y_test) for descent in tried}
        best, best_on_test = min(tried, key=validation.__getitem__), min(tried, key=testing.__getitem__)
        is_kept = self._is_stored(validation[best]) or self._are_all_stored(validation.values())
        if not (is_kept or self._is_shown(validation[best], digits=5)):
            is_chosen_so = all(_setting(refit) == _setting(best_on_test) for refit in refits)
            some_are_kept = sum(map(self._is_stored, set(testing.values()))) > 1
            if is_chosen_so and (some_are_kept or self._are_all_stored(testing.values())):
                return _leak("The settings are compared on the test rows.", best)
            return _doubt("The validation MSE of your best descent was not found.", tried)
        if not refits:
            reported = [descent for descent in (best, tried[-1]) if self._is_stored(testing[descent])]
            is_printed = self._is_shown(testing[best], digits=5) or self._is_shown(testing[tried[-1]], digits=5)
            if (reported or is_printed) and len(tried) == len(self.each) and not self._has_unknown_loop():
                message = "The final weights are not trained on the whole training data."
                return Finding(0.5, message, cause="part of the rows", stack=tried[-1].stack)
            return _doubt("No descent on the whole training data was found.", self.each)
        return self._judge_refit(tried, [refit for refit in refits if _setting(refit) == _setting(best)])

    def _judge_refit(self, tried: list[Descent], refits: list[Descent]) -> Finding:
        """Judge the descents on all training rows that have the best settings, and how the search was set up."""
        if not refits:
            return _doubt("The final settings are not those with the lowest validation MSE.", self.each)
        errors = [self._mse(refit, self.X_test, self.y_test) for refit in refits]
        if not any(self._is_stored(error) or self._is_shown(error, digits=3) for error in errors):
            return _doubt("The test MSE of your final weights was not found.", self.each)
        if any(len(set(values)) == 1 for values in zip(*map(_setting, tried), strict=True)):
            return _doubt("One of α, η and B has only one value in your search.", tried)
        if any(descent.goes_on_from_the_last for descent in tried):
            return _doubt("Your descents do not start afresh, but from the weights of the one before.", tried)
        if other := next((each.steps for each in (*tried, *refits) if abs((each.steps or STEPS) - STEPS) > 1), None):
            return _doubt(f"A descent seems to take {other} steps, not {STEPS}.", self.each)
        return Finding(1)

    def _mse(self, descent: Descent, X: Array, y: Array) -> float:
        """Return the mean squared error, which is infinite if the weights diverged or are not known."""
        w = descent.weights_for(self.data.X)
        error = np.inf if w is None else float(np.mean((y - X @ w) ** 2))
        return error if np.isfinite(error) else np.inf

    def _is_stored(self, error: float) -> bool:
        values = [error * unit for unit in self.tuned.units if np.isfinite(error)]
        return any(self._search.holds(value) or self.found.search_held(value) for value in values)

    def _are_all_stored(self, errors: Iterable[float]) -> bool:
        """Tell whether a whole grid's errors are stored. Unlike a single one, they are found in a long table too."""
        finite = np.array([error for error in set(errors) if np.isfinite(error)])
        return len(finite) >= FEWEST_SETTINGS and any(self._search.holds(finite * unit) for unit in self.tuned.units)

    def _is_shown(self, error: float, digits: int) -> bool:
        values = [error * unit for unit in self.tuned.units if np.isfinite(error)]
        return any(self._search.shows(value, "Q8", digits=digits) for value in values)
