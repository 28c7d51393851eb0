"""What generated cases catch beside a careful written suite, and what a hundred of them cost.

python benchmarks/generated_cases.py catch
python benchmarks/generated_cases.py cost
"""

import argparse
import ast
import copy
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from function_courses import module_of, write_course, write_file
from function_tasks import TASKS, Task
from measuring import GRADER, Cost, grade, scratch

_SWAPS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.GtE, ast.LtE),
    ast.NotEq: (ast.Eq,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.Div),
    ast.Div: (ast.FloorDiv, ast.Mult),
    ast.BitAnd: (ast.BitOr,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
_MOST_MILLISECONDS = 10


@dataclass(frozen=True)
class Verdict:
    """Which suites one solution fails."""

    task: str
    source: str
    is_right: bool
    fails_examples: bool
    fails_written: bool
    fails_generated: bool


def mutants(source: str) -> Iterator[str]:
    """Yield the source with one operator or whole number changed."""
    tree = ast.parse(source)
    for number, node in enumerate(ast.walk(tree)):
        changes: list[tuple[str, object]] = []
        if isinstance(node, ast.Compare):
            changes = [("ops", [other()]) for other in _SWAPS.get(type(node.ops[0]), ())]
        elif isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
            changes = [("op", other()) for other in _SWAPS.get(type(node.op), ())]
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            changes = [("value", node.value + 1), ("value", node.value - 1)]
        for field, value in changes:
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[number], field, value)
            yield ast.unparse(mutant)


def verdicts(folder: Path, tasks: Sequence[Task], with_mutants: bool) -> list[Verdict]:
    """Grade every solution with the real command. Each student hands in one solution of each task."""
    write_course(folder, tasks, ("examples", "written", "generated"))
    solutions = [[*task.right, *task.wrong, *(mutants(task.reference) if with_mutants else ())] for task in tasks]
    for number in range(max(map(len, solutions))):
        own = [each[number] if number < len(each) else each[0] for each in solutions]
        write_file(folder / f"class/s{number}/work.py", module_of(tasks, own))
    out = folder / "out"
    subprocess.run(
        [*GRADER, "grade", "tasks", "class", "--out", out], cwd=folder, check=True, stdout=subprocess.DEVNULL
    )
    found = []
    for task, sources in zip(tasks, solutions, strict=True):
        for number, source in enumerate(sources):
            result = json.loads((out / f"results/s{number}.json").read_text("utf-8"))
            statuses = {each["id"]: each["status"] for each in result["questions"]}
            is_right = number < len(task.right)
            # A right solution must pass outright, and a wrong one counts as caught only if it loses.
            failing = ("fail", "partial", "review", "error") if is_right else ("fail", "partial")
            found.append(
                Verdict(
                    task.name,
                    source.strip(),
                    is_right=is_right,
                    fails_examples=statuses[f"{task.name}-examples"] in failing,
                    fails_written=statuses[f"{task.name}-written"] in failing,
                    fails_generated=statuses[f"{task.name}-generated"] in failing,
                )
            )
    return found


def catch(folder: Path) -> bool:
    found = verdicts(folder, TASKS, with_mutants=True)
    right = [each for each in found if each.is_right]
    wrong = [each for each in found if not each.is_right and (each.fails_examples or each.fails_written)]
    subtle = [each for each in wrong if not each.fails_examples]
    missed = [each for each in wrong if not each.fails_generated]
    failed = [each for each in right if each.fails_generated]
    beyond = [each for each in found if not each.is_right and each.fails_generated and each not in wrong]
    for what, listed in (("Missed", missed), ("Right, but failed", failed), ("Only generated cases catch", beyond)):
        for each in listed:
            print(f"{what}, in {each.task}:\n{each.source}\n")
    share = 1 - len(missed) / len(wrong)
    print(f"Caught {len(wrong) - len(missed)} of the {len(wrong)} that the written suites catch ({share:.1%})")
    print(f"Caught {len(subtle) - len(missed)} of the {len(subtle)} among them that pass the two examples")
    print(f"Failed {len(failed)} of {len(right)} right solutions")
    return share >= 0.98 and not failed


def cost(folder: Path, students: int, repeats: int) -> bool:
    """Time a class of right and wrong work on two examples, and with a hundred generated cases more."""
    task = replace(next(each for each in TASKS if each.name == "merge"), generated="Generated()")
    solutions = [task.reference, *task.right, task.reference, *task.right, *task.wrong[1:]]
    costs: dict[str, list[Cost]] = {"examples": [], "generated": []}
    for suite in costs:
        write_course(folder / suite, [task], [suite])
    for number in range(students):
        work = module_of([task], [solutions[number % len(solutions)]])
        write_file(folder / f"class/s{number}/work.py", f"{work}\n# {number}\n")
    for _ in range(repeats):
        for suite, measured in costs.items():
            measured.append(grade(folder / suite / "reference/tasks", folder / "class")[0])
    without, with_cases = (1000 * min(each.wall for each in measured) / students for measured in costs.values())
    cpu = [1000 * min(each.cpu for each in measured) / students for measured in costs.values()]
    print(f"{without:.1f} ms a student on two examples, and {with_cases:.1f} ms with a hundred generated cases")
    print(f"They add {with_cases - without:.1f} ms a student, and {cpu[1] - cpu[0]:.1f} ms of CPU")
    return with_cases - without <= _MOST_MILLISECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["catch", "cost"])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with scratch() as folder:
        if options.what == "catch":
            return int(not catch(folder))
        return int(not cost(folder, options.students, options.repeats))


if __name__ == "__main__":
    sys.exit(main())
