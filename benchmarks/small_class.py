"""Time the six COM4509 samples against six plain runs of their cells: at most 4 times as long.

The grader starts with an empty cache. Its time includes making the stand-in data, vetting the reference, each
student's shortened runs, the known mistakes and the reports. The plain side finds the data in place, and runs each
sample's code cells once, on all cores, unconfined, and with nothing drawn, recorded or checked. It is timed with a new
interpreter for each sample, and with forks of one that loads the libraries first. Both include that loading.
"""

import json
import shutil
import sys
from pathlib import Path

from measuring import JOBS, Failed, grade, measure, scratch

from grader.rubric import Assignment, load_assignment

ROOT = Path(__file__).resolve().parents[1]
PEER_CODE = ROOT / "benchmarks" / "peer_code"
MOST_TIMES = 4


def check_hints(assignment: Assignment, out: Path) -> None:
    """Fail unless each sample was found to have exactly the known mistakes that it is made of."""
    known = {mistake.name for mistake in assignment.mistakes}
    for student, made_of in assignment.sample_class.items():
        found = json.loads((out / "results" / f"{student}.json").read_bytes())["mistakes"]
        if set(found) != known.intersection(made_of):
            raise Failed(f"{student} was given the hints of {found}")


def main() -> int:
    assignment = load_assignment(str(ROOT / "reference" / "com4509_a1"))
    with scratch() as work:
        samples = shutil.copytree(assignment.fixtures / "class", work / "class")
        ours, out = grade(assignment.folder, samples)
        check_hints(assignment, out)
        folders = sorted(shutil.copytree(samples, work / "plain").iterdir())
        for folder in folders:
            for name, data in assignment.inputs.items():
                (folder / name).write_bytes(data)
        each = f'cd "$0" && {sys.executable} {PEER_CODE / "plain_cells.py"}'
        in_interpreters = "sh", "-c", f"ls | xargs -P {JOBS} -n 1 sh -c '{each}'"
        fresh = measure(in_interpreters, cwd=work / "plain", MPLBACKEND="agg")
        warm = measure((sys.executable, PEER_CODE / "plain_cells.py", *folders), cwd=work, MPLBACKEND="agg")
    print(f"{len(folders)} samples on {JOBS} cores: {ours.wall:.1f} s ({ours.cpu:.1f} s of CPU), with reports")
    for name, plain in (("new interpreters", fresh), ("warm forks", warm)):
        print(
            f"their cells in {name}: {plain.wall:.1f} s ({plain.cpu:.1f} s of CPU). "
            f"Grading takes {ours.wall / plain.wall:.1f} times as long ({ours.cpu / plain.cpu:.1f} times the CPU)"
        )
    return int(ours.wall > MOST_TIMES * fresh.wall)


if __name__ == "__main__":
    sys.exit(main())
