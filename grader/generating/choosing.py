"""Try proposed inputs on the reference, leave out those that may lie outside the task, and choose among the rest."""

import ast
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from grader.checks.functions.terms import raised
from grader.compare.formatting import brief
from grader.compare.kinds import not_plain
from grader.compare.written_numbers import numbers_in
from grader.execution import Calls, Observing
from grader.intake import Submission
from grader.observation import Returned, decoded
from grader.refusal import Refusal
from grader.sandbox import codec
from grader.source.call_graph import call_graph

from .case_file import CaseFile, made_from, write_cases
from .generated import Recipe
from .proposing import propose

_SMALLEST = 25
_CASES = 100
_SECONDS_A_CASE = 0.25
_MOST_SLOW_CASES = 100
# A float so many times larger than any in the examples or the input comes of dividing by a rounding error.
_BLOWN_UP = 1e12
_LISTED = 2000
_NUDGE = 1e-12
_ROUNDS = re.compile(r"round\(|\.\d+[f%]")


@dataclass(frozen=True)
class _Tried:
    """An input, as the codec writes it, and what the reference did on it."""

    case: Any
    outcome: Returned


def generate(recipe: Recipe, solution: Submission, executor: Observing) -> CaseFile:
    """Make a function's cases, and write them down."""
    try:
        proposal = propose(recipe, solution)
    except ValueError as error:
        raise Refusal(f"{recipe.place}: {error}") from error
    examples = recipe.examples
    trial = examples.with_generated(proposal.cases, may_be_held=False)
    trial = trial.with_time_limits({"": _SECONDS_A_CASE})
    trial.further_time_outs = _MOST_SLOW_CASES
    observed = executor.observe(solution, examples.host, [examples, trial], shown=False)
    on_a_tie = _rounded_from_ties(examples, trial, solution, executor)
    usable = []
    left_out: Counter[str] = Counter()
    for number, (case, outcome) in enumerate(zip(trial.cases, observed[trial].returned, strict=True)):
        if reason := _why_unusable(_Tried(case, outcome), observed[examples].returned):
            left_out[reason] += 1
        elif number in on_a_tie:
            left_out["rounds a number that lies halfway"] += 1
        else:
            usable.append(_Tried(case, outcome))
    notes = [
        f"Left out: {count} of {len(trial.cases)} on which the reference {why}." for why, count in left_out.items()
    ]
    if not usable:
        raise Refusal(
            f"{recipe.place}: no case could be made for {examples.name}. {' '.join([*proposal.assumed, *notes])} "
            "Correct the solution, add examples that differ more, or give Generated a strategy."
        )
    chosen = _chosen(usable)
    if len(chosen) < _SMALLEST:
        notes.append("That leaves few cases. Examples that differ more, or a strategy, would give more.")
    stored = CaseFile(made_from(recipe, solution), [*proposal.assumed, *notes], [each.case for each in chosen])
    write_cases(recipe, stored, [_listed(examples.function, each) for each in chosen])
    return stored


def _why_unusable(tried: _Tried, examples: Sequence[Returned]) -> str:
    """Say what the reference does on an input that it does on no example. The task may not have had that in mind."""
    outcome = tried.outcome
    if outcome.ran_out_of_time:
        return "is slow"
    if outcome.ending != "done":
        error = raised(outcome)
        shown = {each.crash.kind for each in examples if each.crash}
        if error and not error.accidental and error.kind in shown:
            return ""
        return f"raises {outcome.crash.kind}" if outcome.crash else "stops"
    if outcome.value is None and all(each.value is not None for each in examples if each.ending == "done"):
        return "returns None"
    result = outcome.result
    if not_plain(result):
        return "returns too much, or no plain value"
    if _is_empty(result) and all(isinstance(each.result, int | float | np.number) for each in examples):
        return "returns something empty in place of a number"
    floats = [abs(each) for each in _leaves(result) if isinstance(each, float)]
    if not floats:
        return ""
    usual = [each for example in examples for each in _leaves(example.result) if isinstance(each, float)]
    if not all(map(math.isfinite, floats)) and all(map(math.isfinite, usual)):
        return "gives NaN or infinity"
    given = [each for each in _leaves(decoded(tried.case)) if isinstance(each, int | float)]
    scale = max([1, *(abs(each) for each in (*usual, *given) if abs(each) < math.inf)])
    if any(math.isfinite(each) and each / _BLOWN_UP > scale for each in floats):
        return "gives a huge number"
    return ""


def _rounded_from_ties(examples: Calls, trial: Calls, solution: Submission, executor: Observing) -> set[int]:
    """Return the cases whose last decimal hangs on rounding error, so that right arithmetic in another order differs.

    The reference is tried on slightly smaller and slightly larger floats.
    """
    definitions = call_graph(solution, examples.entry).definitions.values()
    if not any(_ROUNDS.search(ast.unparse(each)) for each in definitions):
        return set()
    cases = [_scaled(case, factor) for case in trial.cases for factor in (1 - _NUDGE, 1 + _NUDGE)]
    if cases[::2] == cases[1::2]:
        return set()
    nudged = examples.with_generated(cases, may_be_held=False).with_time_limits({"": _SECONDS_A_CASE})
    nudged.further_time_outs = _MOST_SLOW_CASES
    outcomes = executor.observe(solution, examples.host, [examples, nudged], shown=False)[nudged].returned
    pairs = zip(outcomes[::2], outcomes[1::2], strict=False)
    return {number for number, (below, above) in enumerate(pairs) if _differ_in_last_decimal(below, above)}


def _scaled(encoded: Any, factor: float) -> Any:
    """Multiply the floats of a case as the codec writes it. Those in an array stay as they are."""
    if isinstance(encoded, list):
        return [_scaled(each, factor) for each in encoded]
    if isinstance(encoded, dict):
        return {key: _scaled(each, factor) for key, each in encoded.items()}
    return encoded * factor if isinstance(encoded, float) else encoded


def _amounts(outcome: Returned) -> Iterator[complex]:
    """Yield the floats that a call returned, and the numbers in the text that it returned or printed."""
    for leaf in _leaves([outcome.result, outcome.output]):
        if isinstance(leaf, str):
            yield from (number.value for number in numbers_in(leaf))
        elif isinstance(leaf, float):
            yield leaf


def _differ_in_last_decimal(one: Returned, other: Returned) -> bool:
    steps = [abs(first - second) for first, second in zip(_amounts(one), _amounts(other), strict=False)]
    return any(math.isclose(step, 10**-decimals, rel_tol=1e-4) for step in steps for decimals in range(1, 7))


def _is_empty(value: Any) -> bool:
    return not any(True for _ in _leaves(value))


def _chosen(usable: Sequence[_Tried]) -> list[_Tried]:
    """Choose the smallest cases and the first drawn of the rest. Return them smallest first.

    The rest are taken in turn from each outcome, so that a rare answer, such as True, is not crowded out.
    """
    by_size = sorted(range(len(usable)), key=lambda number: _size(usable[number].case))
    rest = sorted(by_size[_SMALLEST:])
    by_outcome: dict[bytes, list[int]] = {}
    for number in rest:
        outcome = usable[number].outcome
        key = msgspec.json.encode([outcome.ending, outcome.value, outcome.arguments, outcome.output])
        by_outcome.setdefault(key, []).append(number)
    in_turn = [number for turn in itertools.zip_longest(*by_outcome.values()) for number in turn if number is not None]
    chosen = {*by_size[:_SMALLEST], *in_turn[: _CASES - _SMALLEST]}
    return [usable[number] for number in by_size if number in chosen]


def _size(case: Any) -> tuple[int, float, int]:
    """Order cases by how many values they hold, then by how large those are, and then by how long they are to write."""
    count = 0
    magnitude = 0.0
    for leaf in _leaves(decoded(case)):
        count += len(leaf) if isinstance(leaf, str | bytes) else 1
        if isinstance(leaf, int | float) and abs(leaf) < _BLOWN_UP:
            magnitude += abs(float(leaf))
    return count, magnitude, len(msgspec.json.encode(case))


def _leaves(value: Any) -> Iterator[Any]:
    """Yield the single values within any containers, arrays and tables."""
    if isinstance(value, codec.Table):
        value = value.columns
    elif isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    elif isinstance(value, np.generic):
        value = value.item()
    elif isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _listed(function: str, tried: _Tried) -> str:
    """Write a case and the reference's answer on one line."""
    outcome = tried.outcome
    if outcome.crash:
        answer = f"raises {outcome.crash.kind}"
    elif outcome.value is None and outcome.arguments:
        answer = f"leaves {_arguments(outcome.arguments)}"
    elif outcome.value is None and outcome.output:
        answer = f"prints {brief(outcome.output, _LISTED)}"
    else:
        answer = f"returns {brief(outcome.result, _LISTED)}"
    return f"{function}({_arguments(tried.case)})  {answer}"


def _arguments(case: Any) -> str:
    return ", ".join(brief(each, _LISTED) for each in decoded(case))
