"""Propose inputs for a function, from its examples or from a Hypothesis strategy."""

import ast
import contextlib
import copy
import math
import random
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from grader.compare.formatting import brief
from grader.intake import Submission
from grader.sandbox import codec
from grader.source.call_graph import call_graph

from .generated import Recipe
from .patterns.arguments import Arguments, Case, learn_arguments
from .patterns.pattern import Draw, Rejected

_WANTED = 400
_MOST_DRAWS = 20_000
_MOST_BYTES = 4 * 2**20


@dataclass(frozen=True)
class Proposal:
    """Different inputs that meet the rubric's condition, and what they were assumed to be like."""

    cases: list[Any]
    """As the codec writes them."""
    assumed: list[str]


def propose(recipe: Recipe, solution: Submission) -> Proposal:
    """Return the same inputs for the same recipe. Raises `ValueError` for a fault in its strategy or condition."""
    if recipe.generated.strategy is None:
        drawn, assumed = _like_the_examples(recipe, solution)
    else:
        drawn, assumed = _from_strategy(recipe), ["The inputs are drawn from the rubric's strategy."]
    if recipe.generated.where:
        assumed.append("They meet the condition `where`.")
    seen = {msgspec.json.encode(case) for case in recipe.examples.cases}
    cases = []
    size = 0
    for arguments in drawn:
        case = codec.encode(arguments)
        text = msgspec.json.encode(case)
        if b'{"other":' in text:
            raise ValueError(f"the arguments {brief(arguments)} are too large, or no plain values")
        if text in seen:
            continue
        seen.add(text)
        if _is_within_the_task(recipe, arguments):
            cases.append(case)
            size += len(text)
        if len(cases) == _WANTED or size > _MOST_BYTES:
            break
    return Proposal(cases, assumed)


def _is_within_the_task(recipe: Recipe, arguments: Case) -> bool:
    where = recipe.generated.where
    try:
        return where is None or bool(where(*copy.deepcopy(arguments)))
    except (IndexError, KeyError, ZeroDivisionError):  # As `items[0] > 0` does for no items: it does not hold.
        return False
    except Exception as error:
        if isinstance(error, ValueError) and "empty" in str(error):  # As `min(items) > 0` does.
            return False
        raise ValueError(f"`where` fails on the arguments {brief(arguments)} with {error!r}") from error


def _like_the_examples(recipe: Recipe, solution: Submission) -> tuple[Iterable[Case], list[str]]:
    examples = recipe.examples.arguments
    graph = call_graph(solution, recipe.examples.entry)
    function = recipe.examples.function
    code = [graph.definitions[name] for name in {function.lower(), *graph.callees(function)} & graph.definitions.keys()]
    forms = learn_arguments(examples, constants=frozenset(value for node in code for value in _constants(node)))
    names = graph.parameters(function)
    names += [f"argument {number + 1}" for number in range(len(names), max(map(len, examples)))]
    assumed: list[str] = []
    for form in forms:
        if assumed:
            assumed.append("Or else:")
        assumed += form.describe(names)
    if len(examples) == 1:
        assumed.append("With one example, no size is known to vary. Add one of another size.")
    return _draws(forms, random.Random(function)), assumed


def _constants(function: ast.AST) -> Iterator[object]:
    """Yield the numbers and text that a function compares with, divides by for a remainder, or keeps in a table."""
    for node in ast.walk(function):
        is_remainder = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod)
        if is_remainder or isinstance(node, ast.Compare | ast.MatchValue | ast.Dict | ast.Tuple | ast.List):
            for inner in ast.iter_child_nodes(node):
                with contextlib.suppress(ValueError, TypeError):
                    value = ast.literal_eval(inner)
                    if type(value) in (str, int) or (type(value) is float and math.isfinite(value)):
                        yield value


def _draws(forms: list[Arguments], generator: random.Random) -> Iterator[Case]:
    for _ in range(_MOST_DRAWS):
        try:
            yield generator.choice(forms).draw(Draw(generator))
        except Rejected:
            continue


def _from_strategy(recipe: Recipe) -> list[Case]:
    import hypothesis
    from hypothesis import configuration

    strategy: Any = recipe.generated.strategy
    drawn: list[Any] = []

    @hypothesis.seed(0)
    @hypothesis.settings(
        max_examples=3 * _WANTED if recipe.generated.where else _WANTED,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(value=strategy)
    def collect(value: Any) -> None:
        drawn.append(value)

    with tempfile.TemporaryDirectory(prefix="grader-") as home:  # Or else it leaves a folder in the course.
        configuration.set_hypothesis_home_dir(home)
        try:
            collect()
        except Exception as error:
            raise ValueError(f"the strategy fails with {error!r}") from error
        finally:
            configuration.set_hypothesis_home_dir(None)
    return [_as_arguments(value, recipe) for value in drawn]


def _as_arguments(value: Any, recipe: Recipe) -> Case:
    """Read a drawn value as a case is read: a tuple holds the arguments, unless the only argument is itself a tuple."""
    takes_a_tuple = all(len(each) == 1 and isinstance(each[0], tuple) for each in recipe.examples.arguments)
    if not isinstance(value, tuple):
        return (value,)
    if takes_a_tuple and not (len(value) == 1 and isinstance(value[0], tuple)):
        return (value,)
    return value
