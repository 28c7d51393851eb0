"""A folder of cloned repositories: whose each is, and the time of its last commit."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from grader.intake import printable
from grader.platforms.people import Class, HandIn, Person
from grader.platforms.platform import DOCUMENTS, Platform
from grader.platforms.times import YEARS

from .folder import student_at

_NOTE = (
    "Each repository is graded as it is checked out. Its time is that of the last commit, which the student's own "
    "computer wrote and which can be set to anything: a `submitted` column in --roster takes its place."
)


class Repositories(Platform):
    """A folder with a clone of each student's repository."""

    name = "repositories"
    title = "a folder of repositories"
    guesses_usernames = True

    def read_folders(self, paths: Mapping[str, Path], known: Mapping[str, Person]) -> Class | None:
        clones = [id for id, path in paths.items() if _is_repository(path)]
        # One student who handed in a `.git` folder does not make a class of repositories.
        if 2 * len(clones) <= sum(path.is_dir() for path in paths.values()):
            return None
        strays = {id: path for id, path in paths.items() if path.is_file() and path.suffix.lower() in DOCUMENTS}
        theirs = {id: path for id, path in paths.items() if id not in strays}
        prefix = _shared_prefix(clones)
        if not prefix:  # A single clone, such as a resubmission, has that of the rest of the class.
            prefix = _shared_prefix(list({*clones, *(id for id in known if known[id].platform == self.name)}))
        students = {}
        for (id, path), time in zip(theirs.items(), _last_commits(theirs.values()), strict=True):
            person = Person(self.name, id, username=id.removeprefix(prefix))
            students[id] = student_at(path, id, person, HandIn(time, source="the last commit"))
        unplaced = tuple(f"{printable(path.name)}: it is not a repository" for path in strays.values())
        return Class(self.name, students, unplaced, notes=(_NOTE,))


def _is_repository(path: Path) -> bool:
    return os.path.isdir(path / ".git") and not path.is_symlink() and not (path / ".git").is_symlink()  # noqa: PTH112


def _shared_prefix(names: list[str]) -> str:
    """Return the `lab-` of `lab-ada` and `lab-al`, which are taken to be the accounts `ada` and `al`."""
    if len(names) < 2:
        return ""
    return re.sub(r"[^-_]*$", "", os.path.commonprefix(names))  # noqa: RUF071


def _last_commits(paths: Iterable[Path]) -> list[datetime | None]:
    """Ask git for the time of each repository's last commit.

    A repository's config can name programs for git to run, so git gets an empty repository that borrows the objects.
    """
    with tempfile.TemporaryDirectory() as empty, ThreadPoolExecutor(4) as pool:
        for folder in ("refs", "objects"):
            Path(empty, folder).mkdir()
        Path(empty, "HEAD").write_text("ref: refs/heads/main\n")
        return list(pool.map(lambda path: _last_commit(path, empty), paths))


def _last_commit(path: Path, empty: str) -> datetime | None:
    git = shutil.which("git")
    commit = _head(path / ".git") if _is_repository(path) else ""
    if not git or not commit:
        return None
    environment = {
        "GIT_DIR": empty,
        "GIT_OBJECT_DIRECTORY": str((path / ".git" / "objects").absolute()),
        "GIT_CONFIG_NOSYSTEM": "1",
        "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),
    }
    with contextlib.suppress(subprocess.TimeoutExpired, OverflowError, ValueError):
        command = [git, "rev-list", "--no-walk", "--timestamp", commit]
        shown = subprocess.run(command, cwd=empty, env=environment, capture_output=True, timeout=10).stdout
        time = datetime.fromtimestamp(int(shown.partition(b" ")[0]), UTC)
        return time if time.year in YEARS else None
    return None


def _head(git: Path) -> str:
    """Return the id of the commit that is checked out, or "" if it cannot be read."""
    head = _text(git / "HEAD")
    if branch := re.fullmatch(r"ref: (refs/heads/(?!.*\.\.)[^\s\0]{1,200})", head):
        packed = re.search(rf"^(\w+) {re.escape(branch[1])}$", _text(git / "packed-refs"), re.M)
        head = _text(git / branch[1]) or (packed[1] if packed else "")
    return head if re.fullmatch("[0-9a-f]{40}", head) else ""


def _text(path: Path) -> str:
    """Read one of git's own files, unless it is missing or a link."""
    with contextlib.suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open(encoding="utf-8", errors="replace") as file:
                return file.read(2**20).strip()
    return ""
