"""Grade the folders of functions that are the arguments with pedal, all in this one interpreter."""

import ast
import copy
import json
import runpy
import sys
from pathlib import Path

import pedal  # type: ignore[import-not-found]

SOLUTION = runpy.run_path("solution.py")
EXPECTED = {}
for function, written in json.loads(Path("cases.json").read_bytes()).items():
    cases = [case if isinstance(case, tuple) else (case,) for case in ast.literal_eval(written)]
    EXPECTED[function] = [(arguments, SOLUTION[function](*copy.deepcopy(arguments))) for arguments in cases]


def grade(student: Path) -> None:
    pedal.clear_report()
    pedal.contextualize_report((student / "work.py").read_text())
    pedal.run()
    lost = set()
    for function, answers in EXPECTED.items():
        for arguments, answer in answers:
            # An assertion of pedal's is true when it fails.
            if pedal.assert_equal(pedal.call(function, *copy.deepcopy(arguments)), answer):
                lost.add(f"{function}-written")
    (student / "verdict.json").write_text(json.dumps(sorted(lost)))


for folder in sys.argv[1:]:
    grade(Path(folder))
