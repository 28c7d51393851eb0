"""Hide disguised copies among independent solutions of HW5, and count those that `grader similar` and its peers find.

Then time it on large classes, and try it on programs of ten lines, of which it must flag none.
"""

import argparse
import ast
import csv
import itertools
import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

import classes
from disguises import LEVELS, disguised
from measuring import GRADER, Cost, measure, scratch
from peer_setups import installed

SOLUTIONS = Path(__file__).with_name("fixtures") / "solutions"
_COPIES_PER_LEVEL = 3
_RING = 6
_PEERS = ("compare50", "copydetect")
Scores = dict[frozenset[str], float]


def write_class(folder: Path, programs: dict[str, str]) -> Path:
    for student, code in programs.items():
        (folder / student).mkdir(parents=True)
        (folder / student / "hw5.py").write_text(code, "utf-8")
    return folder


def similar(students: Path) -> tuple[Cost, Scores, set[frozenset[str]]]:
    """Run the command. Return its cost, its scores, and the pairs that it flags."""
    out = students.with_name("out")
    cost = measure((*GRADER, "similar", classes.HW5, students, "--out", out), cwd=students.parent)
    with (out / "similarity.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {frozenset((row["student"], row["other"])): row for row in csv.DictReader(file)}
    scores = {pair: float(row["score"]) for pair, row in rows.items()}
    return cost, scores, {pair for pair, row in rows.items() if row["flagged"] == "yes"}


def peer_scores(peer: str, students: Path) -> Scores:
    written = students.with_name("scores.json")
    driver = Path(__file__).with_name("peer_code") / f"with_{peer}.py"
    measure((installed(peer, "setuptools<80") / "bin/python", driver, students, written), cwd=students.parent)
    return {frozenset((one, other)): score for one, other, score in json.loads(written.read_text())}


def class_with_copies(seed: int) -> dict[str, str]:
    """Return the solutions, a few copies at each level of disguise, and a ring. A copy is named SOURCE-LEVEL."""
    rng = random.Random(seed)
    programs = {path.stem: path.read_text("utf-8") for path in sorted(SOLUTIONS.glob("*.py"))}
    ring, *sources = rng.sample(sorted(programs), 1 + _COPIES_PER_LEVEL * len(LEVELS))
    for source, level in zip(sources, itertools.cycle(LEVELS), strict=False):
        programs[f"{source}-{level}"] = disguised(programs[source], level, rng)
    for number in range(1, _RING):
        programs[f"{ring}-ring{number}"] = disguised(programs[ring], rng.choice(LEVELS), rng)
    return programs


def _is_honest(pair: frozenset[str]) -> bool:
    return len({student.partition("-")[0] for student in pair}) == 2


def _ring_is_joined(ring: set[str], flagged: set[frozenset[str]]) -> bool:
    joined = {min(ring)}
    for _ in ring:
        joined.update(*(pair for pair in flagged if pair & joined))
    return joined == ring


def copies_found(seeds: list[int]) -> bool:
    """Report what each tool finds. A peer finds a copy if it ranks above every honest pair; we must also flag it."""
    found = {tool: Counter[str]() for tool in ("ours", *_PEERS)}
    accused = rings = 0
    nearest_honest = 0.0
    for seed in seeds:
        programs = class_with_copies(seed)
        copies = [name for name in programs if name.partition("-")[2] in LEVELS]
        with scratch() as work:
            students = write_class(work / "class", programs)
            _, ours, flagged = similar(students)
            all_scores = {"ours": ours, **{peer: peer_scores(peer, students) for peer in _PEERS}}
        accused += sum(map(_is_honest, flagged))
        ring = {name for name in programs if "-ring" in name}
        rings += _ring_is_joined({*ring, min(ring).partition("-")[0]}, flagged)
        for tool, scores in all_scores.items():
            best_honest = max(score for pair, score in scores.items() if _is_honest(pair))
            if tool == "ours":
                nearest_honest = max(nearest_honest, best_honest)
            for copy in copies:
                source, _, level = copy.partition("-")
                pair = frozenset((source, copy))
                if scores.get(pair, 0) > best_honest and (tool != "ours" or pair in flagged):
                    found[tool][level] += 1
    each = _COPIES_PER_LEVEL * len(seeds)
    print(f"{f'Copies found, of {each}':22}" + "".join(f"{level:>11}" for level in LEVELS))
    for tool, counts in found.items():
        print(f"{tool:22}" + "".join(f"{counts[level]:11}" for level in LEVELS))
    print(f"Honest pairs flagged: {accused}, the nearest at {nearest_honest:.2f}. Rings found: {rings}/{len(seeds)}")
    missed = {tool: each * len(LEVELS) - counts.total() for tool, counts in found.items()}
    enough = all(found["ours"][level] >= (each if level in LEVELS[:3] else 0.9 * each) for level in LEVELS)
    return enough and not accused and rings == len(seeds) and 2 * missed["ours"] <= min(missed[peer] for peer in _PEERS)


def large_class(size: int, seed: int) -> Cost:
    """Time a class whose scripts are each put together from statements of three solutions, with other numbers."""
    rng = random.Random(seed)
    solutions = [ast.parse(path.read_bytes()).body for path in sorted(SOLUTIONS.glob("*.py"))]
    programs = {}
    for number in range(size):
        statements = [each for body in rng.sample(solutions, 3) for each in body if rng.random() < 0.4]
        code = "\n".join(map(ast.unparse, statements))
        programs[f"s{number}"] = re.sub(r"\b[1-9]\d*\b", lambda _: str(rng.randint(1, 30)), code)
    with scratch() as work:
        cost, _, _ = similar(write_class(work / "class", programs))
    lines = sum(code.count("\n") + 1 for code in programs.values()) / size
    print(f"{size:,} scripts of {lines:.0f} lines: {cost.wall:.1f} s, {cost.memory:.0f} MB")
    return cost


def ten_line_programs(size: int, seed: int) -> dict[str, str]:
    """Return ways to find a list's largest item, in which popular choices are common, and some programs are equal."""
    rng = random.Random(seed)

    def usually(*choices: str) -> str:
        return rng.choices(choices, weights=[6**-rank for rank in range(len(choices))])[0]

    programs = {}
    for number in range(size):
        lines = [
            "def largest(xs):",
            f"    if {usually('not xs', 'len(xs) == 0', 'xs == []', 'len(xs) < 1')}:",
            f"        {usually('return None', 'raise ValueError', 'return 0', 'return -1')}",
            f"    best = {usually('xs[0]', 'xs[-1]', 'min(xs)', '-10 ** 9')}",
            f"    for i in {usually('range(len(xs))', 'range(1, len(xs))', 'reversed(range(len(xs)))')}:",
            f"        x = {usually('xs[i]', 'float(xs[i])', 'int(xs[i])')}",
            f"        if {usually('x > best', 'x >= best', 'best < x', 'not x <= best')}:",
            f"            best = {usually('x', 'xs[i]', 'max(x, best)')}",
            f"    return {usually('best', 'int(best)', 'round(best, 2)')}",
            usually("print(largest([3, 9, 4]))", "assert largest([1]) == 1", "print('largest', largest([2, 1]))"),
        ]
        programs[f"s{number}"] = "\n".join(lines) + "\n"
    return programs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(101, 111)))
    options = parser.parse_args()
    met = copies_found(options.seeds)
    thousand, five_thousand = (large_class(size, options.seeds[0]) for size in (1000, 5000))
    with scratch() as work:
        _, _, flagged = similar(write_class(work / "class", ten_line_programs(1000, options.seeds[0])))
    print(f"1,000 programs of ten lines: {len(flagged)} flagged")
    return (
        0 if met and thousand.wall < 15 and thousand.memory < 500 and five_thousand.memory < 2000 and not flagged else 1
    )


if __name__ == "__main__":
    sys.exit(main())
