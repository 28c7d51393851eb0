"""Write an assignment of small tasks, and a student's file for it."""

import ast
import subprocess
from collections.abc import Sequence
from pathlib import Path

from function_tasks import Task
from measuring import GRADER

_STANDARD = "import calendar, collections, datetime, heapq, itertools, math, re, statistics\n"


def module_of(tasks: Sequence[Task], solutions: Sequence[str]) -> str:
    """Join one solution of each task into a file, with each `f` under its task's name."""
    parts = [_STANDARD]
    if any("np." in task.examples for task in tasks):
        parts.append("import numpy as np\n")
    for task, solution in zip(tasks, solutions, strict=True):
        tree = ast.parse(solution)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                node.name = task.name
            elif isinstance(node, ast.Name) and node.id == "f":
                node.id = task.name
        parts.append(ast.unparse(tree))
    return "\n".join(parts)


def write_file(path: Path, text: str) -> None:
    """Write a file, and the folders above it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def write_course(folder: Path, tasks: Sequence[Task], suites: Sequence[str]) -> None:
    """Write an assignment with a question for each task and suite: "examples", "written" or "generated"."""
    imports = "from grader import *\n"
    if any("np." in task.examples or "pd." in task.examples for task in tasks):
        imports += "import numpy as np\nimport pandas as pd\n"
    questions = []
    for task in tasks:
        for suite in suites:
            cases = task.written if suite == "written" else task.examples
            calls = f"Calls(work, {task.name!r}, {cases}, name='{task.name}-{suite}')"
            questions.append(f"Question('{task.name}-{suite}', 1, '', returns({calls}))")
    rubric = folder / "reference/tasks"
    write_file(
        rubric / "public.py", f"{imports}work = Module('work.py')\nrubric = Rubric('Tasks', {', '.join(questions)})"
    )
    if "generated" in suites:
        entries = "".join(f"'{task.name}-generated': {task.generated},\n" for task in tasks)
        write_file(rubric / "private.py", f"{imports}hidden_cases = {{\n{entries}}}")
    write_file(rubric / "solution/work.py", module_of(tasks, [task.reference for task in tasks]))
    subprocess.run([*GRADER, "golden"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
