"""Name and fill what a student hands in."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import PurePosixPath

from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.refusal import Refusal

from .released import Kit

_FIELD = re.compile(r"\{(\w+)\}")


def fields(pattern: str) -> list[str]:
    """List the parts of an archive's name that are the student's own, such as `netid` in `hw1_{netid}.zip`."""
    return list(dict.fromkeys(_FIELD.findall(pattern)))


def is_zip(pattern: str) -> bool:
    return pattern.lower().endswith(".zip")


def spelled(pattern: str) -> str:
    """Write the pattern as people do: `hw1_NETID.zip`."""
    return _FIELD.sub(lambda match: match[1].upper(), pattern)


def usage(pattern: str) -> str:
    """Write the command that packs the work."""
    words = fields(pattern) if is_zip(pattern) else []
    return " ".join(["grader pack", *map(str.upper, words)])


def filled(pattern: str, words: Sequence[str]) -> str:
    """Put the student's words into the pattern."""
    wanted = len(fields(pattern))
    if len(words) != wanted:
        message = f"What you hand in is named {spelled(pattern)}, so run `{usage(pattern)}`."
        if 0 < wanted < len(words):
            message += " Put a name of several words in quotes."
        raise Refusal(message)
    values = [word.strip().replace(" ", "-") for word in words]
    if wrong := [value for value in values if not re.fullmatch(r"\w[\w'.-]{0,59}", value)]:
        raise Refusal(f"{wrong[0]!r} cannot be part of a file's name. Use at most 60 letters, digits and dashes.")
    return pattern.format_map(dict(zip(fields(pattern), values, strict=True)))


def fits(pattern: str, name: str) -> bool:
    """Say whether a file's name is the pattern with its fields filled in."""
    fixed_parts = _FIELD.split(pattern)[::2]
    return bool(re.fullmatch(r"[\w'.-]+".join(map(re.escape, fixed_parts)), name))


def required(work: Submission, hand_in: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Return the path of each file that the rubric asks for, and what keeps the others from being found."""
    found, faults = {}, []
    for wanted in hand_in:
        try:
            found[wanted] = work.locate(wanted)
        except (FileMissing, FileAmbiguous) as error:
            # Nothing is handed in yet, and it is for the student to put this right.
            faults.append(re.sub(r" A person .*", "", str(error)).replace("was handed in", "was found"))
    return found, faults


def contents(kit: Kit, work: Submission, found: dict[str, str]) -> dict[str, bytes]:
    """Return all that the self-check saw, less what the runs write anew, with a misnamed file under its right name."""
    renamed = {
        path: str(PurePosixPath(path).with_name(wanted))
        for wanted, path in found.items()
        if re.fullmatch(r"[\w .-]+", wanted) and list(found.values()).count(path) == 1
    }
    kept = (name for name in work.files if name in found.values() or name not in kit.manifest.outputs)
    return {renamed.get(name, name): work.files[name] for name in kept}


def zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in sorted(files.items()):
            archive.writestr(name, data)
    return packed.getvalue()
