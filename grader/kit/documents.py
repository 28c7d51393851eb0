"""Render the files that all kits share, from the templates in `student_template/kit`."""

import math
import sys

import jinja2
import webencodings

from grader.execution.languages import programs_for
from grader.grading.time_limits import grown_limits
from grader.observation import UNTIMED
from grader.reporting.text import points
from grader.rubric import Assignment, Rule
from grader.rubric.assignment import TASK

from . import packing
from .manifest import ENGINE, HOME, PAGE, README, Manifest

_TEMPLATES = {
    README: "README.md.jinja",
    "requirements.txt": "requirements.txt.jinja",
    "pytest.ini": "pytest.ini.jinja",
    ".gitignore": "gitignore.jinja",
    ".gitattributes": "gitattributes.jinja",
    ".github/workflows/check.yml": "check.yml.jinja",
    f"{HOME}/test_questions.py": "test_questions.py.jinja",
    f"{HOME}/checker.py": "checker.py.jinja",
}
_TIMES_THE_LIMITS = 8
_OLDEST_PYTHON = 11


def documents(assignment: Assignment, manifest: Manifest, pins: str) -> dict[str, bytes]:
    """Render the README, the workflow and the rest. A course's own `student_template/kit` overrides any template."""
    loaders = [jinja2.FileSystemLoader(assignment.template.with_name("kit")), jinja2.PackageLoader("grader_kit", ".")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(points=points, cell=lambda text: " ".join(text.split()).replace("|", "\\|"))
    task = assignment.template / TASK
    values = {
        "title": assignment.title,
        "task": webencodings.decode(task.read_bytes(), "utf-8")[0].replace("\r\n", "\n") if task.is_file() else "",
        "questions": [
            {
                "id": each.id,
                "title": each.title,
                "points": -each.points if isinstance(each, Rule) else each.points,
                "checked": any(not check.manual for check in each.public),
                "share": manifest.points[each.id],
            }
            for each in assignment.questions
        ],
        "manifest": manifest,
        "inputs": sorted(assignment.inputs),
        "credits": [each.credit for each in assignment.datasets if each.credit],
        "archive": packing.spelled(assignment.archive),
        "is_zip": packing.is_zip(assignment.archive),
        "pack": packing.usage(assignment.archive),
        "programs": programs_for(assignment.files),
        "pins": pins,
        "has_notebook": any(run.has_cells for run in assignment.runs),
        "python": _python(assignment),
        "minutes": _timeout_minutes(assignment, manifest),
        "home": HOME,
        "engine": ENGINE,
        "page": PAGE,
    }
    return {name: environment.get_template(source).render(values).encode() for name, source in _TEMPLATES.items()}


def _python(assignment: Assignment) -> str:
    """Return the version of Python that grades, or the oldest on which the engine runs."""
    chosen = assignment.folder / ".python-version"
    minor = chosen.read_text("utf-8-sig").strip().partition("3.")[2].partition(".")[0] if chosen.is_file() else ""
    return f"3.{max(int(minor) if minor.isdecimal() else sys.version_info.minor, _OLDEST_PYTHON)}"


def _timeout_minutes(assignment: Assignment, manifest: Manifest) -> int:
    """Return the workflow's timeout in minutes: well past two tries at each of the engine's limits."""
    seconds = 0.0
    for run in assignment.runs:
        if run.name in manifest.labels:  # It is one of the kit's.
            seconds += sum(grown_limits(run, manifest.timings.get(run.name, UNTIMED).seconds).values())
    return 2 + math.ceil(_TIMES_THE_LIMITS * seconds / 60)
