"""The files of the autograder zip, and the zip itself."""

import io
import stat
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path

import jinja2
import msgspec

from grader.execution.languages import programs_for
from grader.refusal import Refusal
from grader.rubric import Assignment
from grader.rubric.assignment import files_in

from .results import NOT_GRADED
from .settings import COURSE, DATA, SETTINGS, Settings

_SCRIPTS = ("setup.sh", "run_autograder")
_UNUSED_FIXTURES = ("class/", "goldens/")
_SPARE_SECONDS = 30


def course_files(assignment: Assignment) -> dict[str, bytes]:
    """They lie as in the course, so that a rubric's relative paths hold."""
    rubric = files_in(assignment.folder)
    if (version := assignment.folder / ".python-version").is_file():
        rubric[version.name] = version.read_bytes()
    fixtures = files_in(assignment.fixtures)
    starter = assignment.starter_to_compare
    real = [name for name in assignment.inputs if assignment.real_data and (assignment.real_data / name).is_file()]
    return {
        **{f"{COURSE}/reference/{assignment.name}/{name}": data for name, data in rubric.items()},
        **{
            f"{COURSE}/fixtures/{assignment.name}/{name}": data
            for name, data in fixtures.items()
            if not name.startswith(_UNUSED_FIXTURES)
        },
        **{f"{COURSE}/student_template/{assignment.name}/{name}": data for name, data in starter.items()},
        **{f"{DATA}/{name}": assignment.inputs[name] for name in real},
    }


def own_files(assignment: Assignment, settings: Settings, minutes: int) -> dict[str, bytes]:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.gradescope", "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    values = {
        "python": f"3.{sys.version_info.minor}",
        "programs": programs_for(run.entry for run in assignment.runs),
        "seconds": 60 * minutes - _SPARE_SECONDS,
        "not_graded": msgspec.json.encode(NOT_GRADED).decode(),
    }
    scripts = {name: templates.get_template(f"{name}.jinja").render(values).encode() for name in _SCRIPTS}
    return {**scripts, SETTINGS: msgspec.json.format(msgspec.json.encode(settings), indent=1) + b"\n"}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes for the same files, on any system."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or unzip would ignore the modes.
            member.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def destination(assignment: Assignment, out: Path | None) -> Path:
    """Only an earlier autograder is written over, and the solution is put nowhere that students get."""
    out = out or Path("autograders")
    path = out if out.suffix.lower() == ".zip" and not out.is_dir() else out / f"{assignment.name}.zip"
    shared = [assignment.course / name for name in ("reference", "fixtures", "student_template")]
    if any(folder in shared or (folder / ".grader").is_dir() for folder in path.resolve().parents):
        raise Refusal(f"{path} would lie in a kit or the course's own files, and it holds the solution. Change --out.")
    if path.exists() and not _is_autograder(path, assignment):
        raise Refusal(f"{path} is there, and is not this assignment's autograder. Choose another --out.")
    return path


def _is_autograder(path: Path, assignment: Assignment) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return msgspec.json.decode(archive.read(SETTINGS), type=Settings).assignment == assignment.name
    except (zipfile.BadZipFile, KeyError, msgspec.DecodeError):
        return False
