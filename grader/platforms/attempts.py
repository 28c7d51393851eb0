"""Choose which of a student's attempts is graded. Work that reached the platform never counts as missing."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.intake import FileAmbiguous, FileMissing, Submission, gather, is_litter
from grader.refusal import Refusal

from .downloads import Attempt
from .supported import platform_named
from .times import written
from .wording import some_quoted


@dataclass(frozen=True)
class Wanted:
    """The files that an assignment asks for."""

    files: Sequence[str] = ()
    given: frozenset[str] = frozenset()
    """The course's own files, which are nobody's work."""

    def lacking(self, submission: Submission) -> list[str]:
        """List those that a submission does not have. Of one that could not be opened, that is not known."""
        if submission.refusal:
            return []
        return [name for name in self.files if not _has(submission, name)]

    def all_lacking(self, submission: Submission) -> bool:
        """Whether a submission has none of the files."""
        return bool(self.files) and len(self.lacking(submission)) == len(self.files)


@dataclass(frozen=True)
class SetAside:
    """An attempt that is not graded."""

    message: str
    has_ungraded_files: bool


@dataclass(frozen=True)
class Attempts:
    """One student's attempts, of which one is graded."""

    graded: Attempt
    others: Sequence[Attempt]
    """The oldest first."""
    wanted: Wanted

    def read(self, id: str, given: frozenset[str]) -> Submission:
        """Read the work. What the download lacks through no fault of the student's goes to a person."""
        submission, _ = self._completed(id, given)
        if not self.graded.files:
            return Submission(id, refusal="The platform has a receipt for the submission, but none of its files.")
        if self.graded.lost and self.wanted.lacking(submission):
            lost = some_quoted(self.graded.lost)
            return Submission(id, refusal=f"The platform's receipt lists {lost}, but its download does not.")
        if self.graded.typed and self.wanted.all_lacking(submission):
            return Submission(id, refusal="Text or a link was handed in on the platform, in place of the files.")
        return platform_named(self.graded.person.platform).restore_names(submission)

    def set_aside(self, id: str) -> list[SetAside]:
        """Say what became of each other attempt."""
        if not self.others:
            return []
        taken: list[list[str]] = [[] for _ in self.others]
        with contextlib.suppress(OSError):  # It is reported when the student is graded.
            _, taken = self._completed(id, self.wanted.given)
        set_aside = []
        for attempt, files in zip(self.others, taken, strict=True):
            message = f"{id}: the attempt of {_when(attempt)} is set aside for that of {_when(self.graded)}"
            message += f", except for {some_quoted(files)}." if files else "."
            ungraded = [] if files else sorted(_file_names(attempt) - _file_names(self.graded))
            if ungraded:
                message += f" The graded one lacks {some_quoted(ungraded)}."
            if not attempt.files:
                message += " It has no files."
            set_aside.append(SetAside(message, has_ungraded_files=bool(ungraded)))
        return set_aside

    def _completed(self, id: str, given: frozenset[str]) -> tuple[Submission, list[list[str]]]:
        """Read the graded attempt, and fill its gaps from the others: students often upload only what they changed.

        Also returns the names of the files that each other attempt gave.
        """
        submission = _read(self.graded, id, given)
        notes = []
        if self.others:
            notes.append(f"Of {len(self.others) + 1} attempts, that of {_when(self.graded)} was graded.")
        taken: list[list[str]] = []
        for attempt in reversed(self.others):
            files = {} if self.graded.lost else self._gap_fillers(submission, attempt)
            if files:
                submission = replace(submission, files={**submission.files, **files})
                notes.append(f"From the attempt of {_when(attempt)} came {some_quoted(files)}.")
            taken.insert(0, list(files))
        return replace(submission, notes=(*submission.notes, *notes)), taken

    def _gap_fillers(self, submission: Submission, attempt: Attempt) -> dict[str, bytes]:
        """If an attempt has a file that the submission lacks, return its files, less rivals of the submission's."""
        lacking = self.wanted.lacking(submission)
        if not lacking:
            return {}
        earlier = _read(attempt, submission.student, submission.given)
        if not any(map(earlier.candidates, lacking)):
            return {}
        present = [name for name in self.wanted.files if name not in lacking]
        files = {}
        for path, data in earlier.files.items():
            alone = Submission(submission.student, {path: data}, given=submission.given)
            if path not in submission.files and not any(map(alone.candidates, present)):
                files[path] = data
        return files


def choose_attempt(attempts: Sequence[Attempt], wanted: Wanted) -> Attempts:
    """Choose the last attempt that has any of the work. A cover sheet neither takes its place nor makes it late."""
    if len(attempts) == 1:
        return Attempts(attempts[0], [], wanted)
    if not all(attempt.handed_in.time for attempt in attempts):
        names = some_quoted([attempt.files[0][1].name for attempt in attempts], 3)
        raise Refusal(
            f"{attempts[0].person.label} has several attempts, and their dates cannot be read: {names}. "
            "Download again with the platform set to English, or remove all but the last."
        )
    ordered = sorted(attempts, key=lambda attempt: (bool(attempt.files or attempt.lost), attempt.handed_in.time))
    graded = next((attempt for attempt in reversed(ordered) if _has_work(attempt, wanted)), ordered[-1])
    return Attempts(graded, [attempt for attempt in ordered if attempt is not graded], wanted)


def _has_work(attempt: Attempt, wanted: Wanted) -> bool:
    try:
        return bool(attempt.lost) or not wanted.all_lacking(_read(attempt, attempt.id, wanted.given))
    except OSError:  # It is reported when the student is graded.
        return True


def _has(submission: Submission, name: str) -> bool:
    """Whether a file is there, or may be."""
    try:
        submission.locate(name)
    except FileMissing:
        return False
    except FileAmbiguous:
        return True
    return True


def _read(attempt: Attempt, id: str, given: frozenset[str]) -> Submission:
    return gather(id, (item.named(name) for name, item in attempt.files if not is_litter(name)), given)


def _file_names(attempt: Attempt) -> set[str]:
    """Name the files and folders at the top of an attempt."""
    names = set()
    for name, item in attempt.files:
        names.update([name] if name else [inner.name for inner in item.inside()])
    return names


def _when(attempt: Attempt) -> str:
    return written(attempt.handed_in.time) if attempt.handed_in.time else "an unknown time"
