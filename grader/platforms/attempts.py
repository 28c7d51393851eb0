"""Which of a student's attempts is graded. Work that reached the platform never counts as missing."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.intake import FileAmbiguous, FileMissing, Submission, gather, is_litter
from grader.refusal import Refusal

from . import canvas
from .downloads import Attempt
from .people import some
from .times import written


@dataclass(frozen=True)
class Wanted:
    files: Sequence[str] = ()
    """What the assignment asks for."""
    given: frozenset[str] = frozenset()
    """The course's own files, which are nobody's work."""

    def lacking(self, submission: Submission) -> list[str]:
        return [] if submission.refusal else [name for name in self.files if not _has(submission, name)]

    def misses(self, submission: Submission) -> bool:
        """It has none of the files."""
        return 0 < len(self.lacking(submission)) == len(self.files)


@dataclass(frozen=True)
class Choice:
    last: Attempt
    others: Sequence[Attempt]
    """The oldest first."""
    wanted: Wanted

    def read(self, id: str, given: frozenset[str]) -> Submission:
        submission, last = self._completed(id, given)[0], self.last
        if not last.files:
            return Submission(id, refusal="The platform has a receipt for the submission, but none of its files.")
        if last.lost and self.wanted.lacking(submission):
            return Submission(
                id, refusal=f"The platform's receipt lists {_listed(last.lost)}, but its download does not."
            )
        if last.typed and self.wanted.misses(submission):
            return Submission(id, refusal="Text or a link was handed in on the platform, in place of the files.")
        return canvas.with_first_names(submission) if last.person.platform == "canvas" else submission

    def set_aside(self, id: str) -> list[tuple[str, bool]]:
        """What became of each other attempt, and whether it has files that are not graded."""
        taken: list[list[str]] = [[] for _ in self.others]
        with contextlib.suppress(OSError):  # It is reported when the student is graded.
            taken = self._completed(id, self.wanted.given)[1] if self.others else taken
        fates = []
        for attempt, files in zip(self.others, taken, strict=True):
            said = f"{id}: the attempt of {_when(attempt)} is set aside for that of {_when(self.last)}"
            only_there = [] if files else sorted(_names(attempt) - _names(self.last))
            said += f", except for {_listed(files)}." if files else "."
            said += f" The graded one lacks {_listed(only_there)}." * bool(only_there)
            fates.append((said + " It has no files." * (not attempt.files), bool(only_there)))
        return fates

    def _completed(self, id: str, given: frozenset[str]) -> tuple[Submission, list[list[str]]]:
        """Students often upload only the file that they changed. Also returns what each other attempt gave."""
        submission = _read(self.last, id, given)
        notes = [f"Of {len(self.others) + 1} attempts, that of {_when(self.last)} was graded."] if self.others else []
        taken: list[list[str]] = []
        for attempt in reversed(self.others):
            files = {}
            if not self.last.lost and (lacking := self.wanted.lacking(submission)):
                earlier = _read(attempt, id, given)
                if any(map(earlier.candidates, lacking)):
                    present = [name for name in self.wanted.files if name not in lacking]
                    files = {
                        path: data
                        for path, data in earlier.files.items()
                        if path not in submission.files
                        if not any(map(Submission(id, {path: data}, given=given).candidates, present))
                    }
                    submission = replace(submission, files={**submission.files, **files})
                    notes.append(f"From the attempt of {_when(attempt)} came {_listed(list(files))}.")
            taken.insert(0, list(files))
        return replace(submission, notes=(*submission.notes, *notes)), taken


def choose(attempts: Sequence[Attempt], wanted: Wanted) -> Choice:
    """The last that has any of the work. A comment or a cover sheet neither takes its place nor makes it late."""
    if len(attempts) > 1 and not all(attempt.handed_in.time for attempt in attempts):
        names = some([f"`{attempt.files[0][1].name}`" for attempt in attempts], 3)
        raise Refusal(
            f"{attempts[0].person.label} has several attempts, and their dates cannot be read: {names}. "
            "Download again with the platform set to English, or remove all but the last."
        )
    ordered = sorted(attempts, key=lambda attempt: (bool(attempt.files or attempt.lost), attempt.handed_in.time))
    last = ordered[-1]
    if len(ordered) > 1:
        last = next((attempt for attempt in reversed(ordered) if _has_work(attempt, wanted)), last)
    return Choice(last, [attempt for attempt in ordered if attempt is not last], wanted)


def _has_work(attempt: Attempt, wanted: Wanted) -> bool:
    try:
        return bool(attempt.lost) or not wanted.misses(_read(attempt, attempt.id, wanted.given))
    except OSError:  # It is reported when the student is graded.
        return True


def _has(submission: Submission, name: str) -> bool:
    try:
        submission.locate(name)
    except (FileMissing, FileAmbiguous) as doubt:
        return isinstance(doubt, FileAmbiguous)
    return True


def _read(attempt: Attempt, id: str, given: frozenset[str]) -> Submission:
    return gather(id, (item.named(name) for name, item in attempt.files if not is_litter(name)), given)


def _names(attempt: Attempt) -> set[str]:
    return {each for name, item in attempt.files for each in ([name] if name else [i.name for i in item.inside()])}


def _when(attempt: Attempt) -> str:
    return written(attempt.handed_in.time) if attempt.handed_in.time else "an unknown time"


def _listed(names: Sequence[str]) -> str:
    return some([f"`{name}`" for name in names], 4)
