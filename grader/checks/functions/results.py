"""Give a rubric's own check the numbers that the student's function returned."""

from grader.checks.crashes import stopped
from grader.compare.kinds import as_numbers
from grader.compare.numbers import Array
from grader.execution import Calls, Run
from grader.finding import Finding
from grader.observation import Observation
from grader.sandbox.codec import Other, TooLarge


def results(seen: Observation, run: Run) -> list[Array] | Finding:
    """Return the numbers that each of a run's calls returned, or the finding for the first call that gave none."""
    assert isinstance(run, Calls)
    if early := stopped(seen, run):
        return early
    arrays = []
    for returned in seen.returned:
        result = returned.result
        array = as_numbers(result)
        if array is None:
            return _no_numbers(result, run).but(stack=returned.stack)
        arrays.append(array)
    return arrays


def _no_numbers(result: object, run: Calls) -> Finding:
    if isinstance(result, TooLarge):
        gist = "the result is too large to compare, so a person will look"
        return Finding(None, f"`{run.function}` returns a {result.kind}, so a person will look.", gist=gist)
    kind = result.kind if isinstance(result, Other) else type(result).__name__
    what = "nothing" if result is None else f"a `{kind[:60]}`"
    message = f"`{run.function}` returns {what}, and not numbers."
    return Finding(0, message, advice="End it with `return`.", gist="it returns no numbers")
