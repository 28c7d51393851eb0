"""Where things lie in a kit, and what `release` wrote down about it."""

import hashlib
from pathlib import Path

import msgspec

from grader.observation import Timing
from grader.refusal import Refusal

FORMAT = 1

# Under a dot, so that nothing in it is ever read as a student's work.
HOME = ".grader"
MANIFEST = f"{HOME}/kit.json"
ENGINE = f"{HOME}/engine"
GOLDENS = f"{HOME}/goldens.json"
README = "README.md"
PAGE = "feedback.html"


class Points(msgspec.Struct, frozen=True):
    """Who decides a question's points. Public checks decide the rest."""

    hidden: float
    manual: float


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """What a kit must know of the whole rubric, without its private part."""

    format: int = FORMAT
    assignment: str
    data: str
    archive: str
    points: dict[str, Points]
    hand_in: tuple[str, ...]
    """The files that the whole rubric asks for."""
    labels: dict[str, tuple[tuple[str, bool], ...]]
    """Those of the whole rubric for each run, so that output is divided as it is when graded."""
    outputs: tuple[str, ...]
    """Files that the runs write, which need not be handed in."""
    versions: dict[str, str]
    starter: tuple[str, ...]
    timings: dict[str, Timing] = {}
    """How long the reference takes, for the runs where that is long."""
    files: dict[str, str] = {}
    """The digest of each file as it was released."""


def digest(data: bytes) -> str:
    """Return a digest of a file that is the same whichever line ends git has given it."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def rubric_folder(assignment: str) -> str:
    """Return the rubric's folder. With `inputs_folder` it mirrors the course, so that relative paths hold."""
    return f"{HOME}/rubric/{assignment}"


def inputs_folder(assignment: str) -> str:
    return f"{HOME}/fixtures/{assignment}/inputs"


def damaged(root: Path, why: object) -> Refusal:
    return Refusal(f"The kit in {root} is damaged ({why}). Restore {HOME} from the original: `git restore {HOME}`.")


def read_manifest(root: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode((root / MANIFEST).read_bytes(), type=Manifest)
    except msgspec.DecodeError as error:
        raise damaged(root, error) from error
    if manifest.format != FORMAT:
        raise Refusal(f"The kit in {root} needs its own grader. Run `pip install -r requirements.txt` there.")
    return manifest


def find_root(path: Path) -> Path:
    """Find the kit that holds `path`, or else the one that holds the current folder."""
    for start in (path.resolve(), Path.cwd().resolve()):
        for folder in (start, *start.parents):
            if (folder / MANIFEST).is_file():
                return folder
    raise Refusal(
        f"There is no kit here: no folder from {path.resolve()} upwards holds {MANIFEST}. "
        "Go to the assignment's folder, the one with its README.md. Instructors make one with `grader release`."
    )
