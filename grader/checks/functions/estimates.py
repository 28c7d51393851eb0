"""Check a random estimate by its statistical error, so that any generator, seed and order of draws is right."""

import ast
import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import stopped
from grader.compare.formatting import described
from grader.compare.kinds import as_numbers
from grader.compare.numbers import Array, agree
from grader.execution import Calls, Run
from grader.execution.runs.run import made_once
from grader.finding import Finding
from grader.observation import Returned
from grader.source.files import sources

from .spelling import spelled

REPEATS = 25
# With errors that are measured on 25 calls, right work is this far off less than once in 20,000 checks.
_STANDARD_ERRORS = 5
# Another right method may scatter more than the reference's does.
_WIDEST_SCATTER = 4
_DRAWS = re.compile(r"rand|rng|choice|shuffle|permut|sample|uniform|normal|gauss|variate|binomial|bernoulli|rvs", re.I)


@dataclass(frozen=True)
class _Sample:
    """What the repeats of one call returned, entry by entry."""

    mean: Array
    scatter: Array
    """The standard deviation."""
    independent: int
    """How many results were drawn afresh. A function that sets its own seed gives only one."""

    @classmethod
    def of(cls, results: Sequence[Array]) -> "_Sample":
        stacked = np.array(results)
        changes = [key for key, _ in itertools.groupby(result.tobytes() for result in results)]
        # A result that comes back after another has few possible values. A seed from the clock only moves on.
        count = len(results) if len(set(changes)) < len(changes) else len(changes)
        scatter = stacked.std(axis=0, ddof=1) if count > 1 else np.zeros(stacked.shape[1:])
        return cls(stacked.mean(axis=0), scatter, count)


def estimates(*calls: Calls, error: float | None = None) -> Check:
    """Check that each call returns a random estimate of what the reference estimates, within its statistical error.

    Each case is called 25 times, and the reference's results show the standard error of one call. Give it as `error`
    if the reference sets its own seed.

        estimates(Calls(work, "estimate_pi", [10_000]))
    """
    if not all(isinstance(each, Calls) for each in calls):
        raise TypeError("estimates takes Calls(...)")
    if error is not None and not 0 < error < math.inf:
        raise ValueError("error is the standard error of one estimate, which is above 0")
    runs = tuple(made_once(each.repeated(REPEATS), origin=each) for each in calls)
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge_run(evidence, run, error)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _judge_run(evidence: Evidence, run: Run, error: float | None) -> Finding:
    assert isinstance(run, Calls)
    if early := stopped(evidence.expected(run), run):
        raise ValueError(f"the reference fails: {early.message}")
    seen, expected = evidence.seen(run), evidence.expected(run)
    if early := stopped(seen, run):
        return early
    count = len(run.cases) // REPEATS
    for number in range(count):
        following = run.statements[number + 1]
        if following and following.before:  # Only the last value of a `Code` is its estimate.
            continue
        call = f"`{spelled(run, number)}`"
        wanted = _reference_sample(expected.returned[number::count], call, error)
        own = _own_sample(seen.returned[number::count], wanted, call)
        fault = own if isinstance(own, Finding) else _of_samples(own, wanted, call, error)
        if not fault and isinstance(own, _Sample) and own.independent == 1:
            fault = _of_constant(evidence, run, call)
        if fault:
            return fault.but(stack=seen.returned[number].stack)
    return Finding(1)


def _reference_sample(outcomes: Sequence[Returned], call: str, error: float | None) -> _Sample:
    results = [array.squeeze() for each in outcomes if (array := as_numbers(each.result)) is not None]
    is_regular = len(results) == len(outcomes) and len({result.shape for result in results}) == 1
    if not is_regular or not results[0].size or not np.isfinite(results).all():
        raise ValueError(f"the reference's {call} must return a finite number, or an array of one shape")
    sample = _Sample.of(results)
    if sample.independent == 1 and error is None:
        raise ValueError(
            f"the reference's {call} returns the same every time, so its error is unknown. "
            "Take the seed out of the function, or give the standard error of one estimate as error="
        )
    return sample


def _own_sample(outcomes: Sequence[Returned], wanted: _Sample, call: str) -> _Sample | Finding:
    results = []
    for outcome in outcomes:
        array = as_numbers(outcome.result)
        if array is None or array.squeeze().shape != wanted.mean.shape or not np.isfinite(array).all():
            form = f"numbers of shape {wanted.mean.shape}" if wanted.mean.ndim else "a number"
            return Finding(0, f"{call} returns {described(outcome.result)}; expected {form}.", gist="it is no estimate")
        results.append(array.squeeze())
    return _Sample.of(results)


def _of_samples(own: _Sample, wanted: _Sample, call: str, error: float | None) -> Finding | None:
    """Find a mean that chance cannot explain, or else a scatter that is far too wide."""
    stated = wanted.scatter if error is None else np.full(wanted.mean.shape, error)
    # A rare event may never have come up for the reference, whose scatter then says nothing.
    widest = np.where(stated > 0, _WIDEST_SCATTER * stated, np.inf)
    scatter = np.maximum(stated, np.minimum(own.scatter, widest))
    standard_errors = _STANDARD_ERRORS + math.log10(wanted.mean.size)  # Of many entries, some are far off by chance.
    allowed = standard_errors * np.sqrt(scatter**2 / own.independent + stated**2 / wanted.independent)
    is_off = (np.abs(own.mean - wanted.mean) > allowed) & ~agree(own.mean, wanted.mean).reshape(allowed.shape)
    if is_off.any():
        at = _first(is_off)
        message = (
            f"{call} gives {own.mean[at]:.5g}{_entry(at)} on average over {REPEATS} calls; "
            f"expected {wanted.mean[at]:.5g}, give or take {allowed[at]:.2g}."
        )
        advice = "That is more than chance explains, so look for a mistake in the method."
        return Finding(0, message, advice=advice, gist="the estimate is further off than chance explains")
    is_wide = (own.scatter > widest) & ~agree(own.mean + own.scatter, own.mean).reshape(allowed.shape)
    if is_wide.any():
        at = _first(is_wide)
        message = (
            f"{call} varies by {own.scatter[at]:.2g}{_entry(at)} from call to call; expected about {stated[at]:.2g}."
        )
        advice = "Use as many independent random draws as you are asked for."
        return Finding(0, message, advice=advice, gist="the estimate varies too much")
    return None


def _first(mask: Array) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def _entry(at: tuple[int, ...]) -> str:
    return f" at `{list(at)}`" if at else ""


def _of_constant(evidence: Evidence, run: Calls, call: str) -> Finding | None:
    """Judge a result that never changes: the function sets a seed, or else it only states the answer."""
    trees = [source.tree for source in sources(evidence.submission, run.entry) if source.tree]
    if not trees:  # The source of another language does not tell.
        return None
    nodes = _reached_from(run.function, trees)
    if _states_its_result(run.function, nodes):
        message = f"What {call} returns is written in the code, and does not come from random numbers."
        return Finding(0, message, advice="Estimate the value by simulation.", gist="it states its result")
    if any(isinstance(node, ast.Call) and _DRAWS.search(ast.unparse(node.func)) for node in nodes):
        return None
    message = f"{call} returns the same every time, and draws no random numbers."
    if not nodes or any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes):
        gist = "no random numbers were seen, so a person will look"
        return Finding(None, message, advice="It may make its own, so a person will look.", gist=gist)
    return Finding(0, message, advice="Estimate the value by simulation.", gist="it draws no random numbers")


def _states_its_result(function: str, nodes: Sequence[ast.AST]) -> bool:
    """Tell whether a function draws numbers only for show: all that it returns is made of literals and `math`'s."""
    if not any(isinstance(node, ast.Call) and _DRAWS.search(ast.unparse(node.func)) for node in nodes):
        return False
    own = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == function]
    returns = [node for each in own for node in ast.walk(each) if isinstance(node, ast.Return)]
    # With two returns, a draw may choose between them.
    return len(returns) == 1 and all(node.id == "math" for node in ast.walk(returns[0]) if isinstance(node, ast.Name))


def _reached_from(function: str, trees: Sequence[ast.Module]) -> list[ast.AST]:
    """Return the code of a function, and of the student's functions and classes that it names, at any depth."""
    definitions = [
        each for tree in trees for each in ast.walk(tree) if isinstance(each, ast.FunctionDef | ast.ClassDef)
    ]
    nodes: list[ast.AST] = []
    names = {function.lower()}
    while reached := [each for each in definitions if each.name.lower() in names]:
        definitions = [each for each in definitions if each not in reached]
        nodes += (node for each in reached for node in ast.walk(each))
        names = {node.id.lower() for node in nodes if isinstance(node, ast.Name)}
        names |= {node.attr.lower() for node in nodes if isinstance(node, ast.Attribute)}
    return nodes
