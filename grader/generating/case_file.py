"""Keep generated cases in a file, and refuse one that is missing or was made from something else."""

import ast
import hashlib
from collections.abc import Sequence
from typing import Any

import msgspec

from grader.atomic import replacing
from grader.intake import Submission
from grader.refusal import Refusal
from grader.source.files import cells_of, is_notebook, sources

from .generated import Generated, Recipe


class CaseFile(msgspec.Struct, frozen=True):
    """The generated cases of one function."""

    made_from: str
    """A digest of the examples, the solution, and the rubric's strategy and condition."""
    assumed: list[str]
    """What was taken to hold of every input, and what was left out, in sentences."""
    cases: list[Any]
    """Each one's arguments as the codec writes them, the smallest first."""


class NoCurrentCases(Refusal):
    """The file of generated cases is missing, damaged or stale."""


def read_cases(recipe: Recipe, solution: Submission) -> CaseFile:
    """Return the stored cases. Raises `NoCurrentCases`, since cases that nobody has seen must not decide a grade."""
    try:
        stored = msgspec.json.decode(recipe.path.read_bytes().decode("utf-8-sig"), type=CaseFile)
    except FileNotFoundError:
        raise _refusal(recipe, "are missing") from None
    except (msgspec.DecodeError, UnicodeError):
        raise _refusal(recipe, "are damaged") from None
    if not stored.cases or not all(isinstance(case, dict) and list(case) == ["tuple"] for case in stored.cases):
        raise _refusal(recipe, "are damaged")
    if stored.made_from != made_from(recipe, solution):
        raise _refusal(recipe, "are stale: the examples, the solution or Generated(...) has changed")
    return stored


def _refusal(recipe: Recipe, fault: str) -> NoCurrentCases:
    assignment = recipe.path.parent.parent.name
    return NoCurrentCases(
        f"{recipe.path}: the generated cases of {recipe.examples.name} {fault}. "
        f"Run `grader golden {assignment}`, and read what it assumes."
    )


def write_cases(recipe: Recipe, stored: CaseFile, listed: Sequence[str]) -> None:
    """Write the cases, one to a line, and beside them the listing, whose lines for the cases are `listed`."""
    recipe.path.parent.mkdir(parents=True, exist_ok=True)
    heading = f"The generated cases of {recipe.examples.name}. `grader golden` writes this file for you to read."
    with replacing(recipe.listing) as partial:
        partial.write_bytes("\n".join([heading, "", *stored.assumed, "", *listed, ""]).encode(errors="replace"))
    encode = msgspec.json.encode
    with replacing(recipe.path) as partial:
        partial.write_bytes(
            b'{"made_from": %s,\n"assumed": %s,\n"cases": [\n%s\n]}\n'
            % (encode(stored.made_from), encode(stored.assumed), b",\n".join(map(encode, stored.cases)))
        )


def made_from(recipe: Recipe, solution: Submission) -> str:
    """Return a digest of what the cases follow from. It is the same on every system, whatever its line endings."""
    examples = recipe.examples
    if is_notebook(examples.entry):
        code = [cell.source for cell in cells_of(solution, examples.entry) if cell.is_code]
    else:
        code = [solution.files[each.path].decode("utf-8-sig", "replace") for each in sources(solution, examples.entry)]
    lines = [line.rstrip() for text in (*code, *_instructions(recipe.generated)) for line in text.splitlines()]
    parts = [examples.function, examples.cases, [line for line in lines if line]]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


def _instructions(generated: Generated) -> list[str]:
    """Return the source of the strategy and the condition, and of the statements that define the names in them."""
    if generated.strategy is None and generated.where is None:
        return []
    text = generated.file.read_text("utf-8-sig", "replace")
    tree = ast.parse(text)
    calls = [node for node in ast.walk(tree) if _is_generated_at(node, generated.line)]
    if not calls:  # It is called under another name.
        return [text]
    parts: list[ast.AST] = []
    for call in calls:
        assert isinstance(call, ast.Call)
        parts += [*call.args, *(keyword for keyword in call.keywords if keyword.arg != "hold")]
    for part in parts:  # It grows as it is read.
        used = {node.id for node in ast.walk(part) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        parts += [each for each in tree.body if each not in parts and not used.isdisjoint(_names_set_by(each))]
    return [ast.get_source_segment(text, part) or "" for part in parts]


def _is_generated_at(node: ast.AST, line: int) -> bool:
    if not isinstance(node, ast.Call) or not node.lineno <= line <= (node.end_lineno or node.lineno):
        return False
    return ast.unparse(node.func).rpartition(".")[2] == Generated.__name__


def _names_set_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    return set()
