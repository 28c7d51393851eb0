"""Find what kept a whole Python file from giving its answers, where no error says so."""

import ast
import re

from grader.checks import Evidence, Finding
from grader.execution import Run
from grader.finding import quoted
from grader.intake import FileAmbiguous, FileMissing
from grader.observation import Observation, Place
from grader.source.files import Source, is_notebook, sources

_NOTEBOOK = re.compile(rb'\W{0,20}\{\s*"(?:cells|metadata|nbformat\w*)"\s*:')


def cause_of_silence(evidence: Evidence, run: Run) -> Finding | None:
    """Return the finding for a file that is empty or a notebook, or a script that never begins or leaves midway."""
    if not run.runs_code or is_notebook(run.entry) or run.takes_every_file:
        return None
    try:
        source = sources(evidence.submission, run.entry)[0]
    except (FileMissing, FileAmbiguous):
        return None
    name, code = quoted(source.file), evidence.submission.files[source.path]
    if _NOTEBOOK.match(code):
        advice = "Renaming does not convert it. In Jupyter, export it as an executable script, and hand that in."
        return Finding(0, f"{name} is a notebook, and not a Python file.", advice=advice)
    if source.tree is None:
        return None
    if not source.tree.body:
        what = "holds only comments" if code.strip() else "is empty"
        return Finding(0, f"{name} {what}.", advice="Save your work, and check that you hand in the right file.")
    seen = evidence.seen(run)
    if run.defines_functions or not seen.finished:
        return None
    if seen.exited_at:
        return _leaves_midway(source, seen)
    if seen.stdout.strip() or seen.stderr.strip() or seen.written or seen.figures:
        return None
    return _never_begins(source)


def _leaves_midway(source: Source, seen: Observation) -> Finding | None:
    """Blame an `exit()` if code that prints comes after it. `sys.exit(main())` is a program's proper end."""
    assert source.tree
    place = seen.exited_at[0]
    if place.file != source.file:
        return None
    if not any(line > place.line for line in _lines_that_print(source.tree)):
        return None
    return Finding(
        0,
        f"Your program ends itself at line {place.line} of {quoted(place.file)}, before all its answers are given.",
        advice="Remove that `exit()`, or check the condition that leads to it.",
        stack=seen.exited_at,
    )


def _never_begins(source: Source) -> Finding | None:
    """Blame a function that nothing calls, or a main guard that is never true, for a script that does nothing."""
    assert source.tree
    for statement in source.tree.body:
        test = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
        if re.fullmatch(r"'?_*name_*'? == '_*main_*'", test, re.IGNORECASE) and test != "__name__ == '__main__'":
            message = f"The condition at line {statement.lineno} is never true, so your program does nothing."
            advice = 'Write it exactly as `if __name__ == "__main__":`.'
            return Finding(0, message, advice=advice, stack=(Place(source.file, statement.lineno),))
    unused = [each for each in source.tree.body if isinstance(each, ast.FunctionDef) and not _is_used(each, source)]
    starts = [each for each in unused if each.name == "main"]
    if not starts:
        starts = [each for each in unused if _lines_that_print(each)]
    if not starts:
        return None
    name = starts[-1].name
    return Finding(
        0,
        f"{quoted(name)} is defined but never called, so your program does nothing.",
        advice=f"End the file with a call of it, with parentheses: {quoted(f'{name}()')}.",
        stack=(Place(source.file, starts[-1].lineno),),
    )


def _is_used(function: ast.FunctionDef, source: Source) -> bool:
    """Tell whether code outside a function names it. The bare name, as a statement, does nothing."""
    assert source.tree
    nodes = [node for statement in source.tree.body if statement is not function for node in ast.walk(statement)]
    bare = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return any(isinstance(node, ast.Name) and node.id == function.name and node not in bare for node in nodes)


def _lines_that_print(tree: ast.AST) -> list[int]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call.lineno for call in calls if isinstance(call.func, ast.Name) and call.func.id == "print"]
