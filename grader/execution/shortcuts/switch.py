"""Decide whether a job takes the speed shortcuts, and do it again without them if one was about to show."""

import dataclasses
import os
import re
from collections.abc import Callable, Sequence

from grader.execution.jobs import Job
from grader.execution.raw_output import RawOutput
from grader.execution.runtime import Runtime
from grader.intake import Submission
from grader.sandbox.shortcuts.switch import GAVE_UP, NEEDED_LIBRARIES

OFF = "GRADER_NO_SHORTCUTS"
"""The environment variable that turns every shortcut off. It is for testing the grader: no result depends on it."""

_GAVE_UP = f'{{"event": "{GAVE_UP}"'.encode()
# Code that looks at the loaded modules would see those that are loaded ahead. The usual test for Colab does not.
_LOOKS_AT_MODULES = re.compile(rb"sys\.modules(?<!colab['\"] in sys\.modules)(?<!colab\\\" in sys\.modules)")
# A figure whose layout waits is an instance of a subclass.
_LOOKS_AT_FIGURES_TYPE = re.compile(rb"\btype\(.{0,80}\b(?:Figure|Axes|Subplot)\b")


def are_on() -> bool:
    return not os.environ.get(OFF)


def execute(
    start: Callable[[Runtime, Job], Sequence[RawOutput]], runtime: Runtime, job: Job, submission: Submission
) -> Sequence[RawOutput]:
    """Do a job by means of `start`, with shortcuts as far as they stay invisible."""
    if are_on() and not _could_notice(submission):
        outputs = start(runtime, _with_request(job, shortcuts=True))
        if not any(_GAVE_UP in output.record[-200:] for output in outputs):
            return outputs
    needed = tuple(name for name in runtime.libraries if name in NEEDED_LIBRARIES)
    return start(dataclasses.replace(runtime, libraries=needed), _with_request(job, shortcuts=False, follow_ups=0))


def _with_request(job: Job, **changes: object) -> Job:
    return dataclasses.replace(job, request={**job.request, **changes})


def _could_notice(submission: Submission) -> bool:
    """Tell whether the code looks at something that a shortcut changes, in a way that the run cannot see."""
    code = (data for name, data in submission.files.items() if name.endswith((".py", ".ipynb")))
    return any(_LOOKS_AT_MODULES.search(data) or _LOOKS_AT_FIGURES_TYPE.search(data) for data in code)
