"""What a `Module` needs when its file is MATLAB: Octave, a copy that it can run, and arguments in its language."""

import dataclasses
import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from grader.execution.jobs import Job
from grader.execution.runs.calls import job_for
from grader.execution.runs.run import Calls, Module
from grader.execution.supervision import MachineFault
from grader.intake import FileAmbiguous
from grader.sandbox.runners.functions import LOADING
from grader.source import matlab
from grader.source.files import MATLAB, MAX_SOURCE, matlab_text

_COPY = "grader_submission"
# Octave's own libraries are loaded after the limit on memory is set.
_LIBRARIES_MB = 1024


def octave() -> str:
    if not (program := shutil.which("octave-cli")):
        raise MachineFault(
            "MATLAB files need GNU Octave, and `octave-cli` is not on PATH. Install it with "
            "`sudo apt-get install octave`, or on macOS `brew install octave`."
        )
    return str(Path(program).resolve())


def octave_job(
    run: Module, calls: Sequence[Calls], request: Mapping[str, object], files: dict[str, bytes], watch: Collection[str]
) -> Job:
    """It replaces the student's file among `files` with the copy."""
    entry = str(request["entry"])
    if len(files[entry]) > MAX_SOURCE:
        raise FileAmbiguous(f"`{entry}` is larger than {MAX_SOURCE // 2**20} MB, so a person will look at it.")
    code = matlab_text(files.pop(entry))
    files[f"{_COPY}.m"] = matlab.for_octave(code, _COPY).encode()
    own = {
        "kind": "octave",
        "octave": octave(),
        "loading": LOADING,
        "lines": dict(matlab.functions(code)),
        "watch": [name.removeprefix(MATLAB) for name in sorted(watch) if name.startswith(MATLAB)],
    }
    job = job_for(run, calls, {**request, **own}, {}, lambda batch: [_cell(case) for case in batch.arguments], spare=0)
    return dataclasses.replace(job, limits=dataclasses.replace(job.limits, memory=job.limits.memory + _LIBRARIES_MB))


def _cell(items: Sequence[object]) -> str:
    return f"{{{', '.join(map(_literal, items))}}}"


def _literal(value: object) -> str:
    if isinstance(value, str):
        return f"char({list(value.encode())})"
    if isinstance(value, dict):
        return f"struct({', '.join(f'{_literal(str(key))}, {_cell([each])}' for key, each in value.items())})"
    if isinstance(value, list | tuple) and not all(isinstance(each, int | float) for each in value):
        return _cell(value)
    array = np.atleast_2d(np.asarray([] if value is None else value))
    entries = " ".join(map(repr, array.astype(float).ravel("F").tolist()))
    return f"{'logical' * (array.dtype == bool)}(reshape([{entries}], {list(array.shape)}))"
