"""Lay a student's files out as the package that the handout names, however much of it they handed in."""

import posixpath

from grader.intake import Submission


def package_of(entry: str) -> str:
    """Return the folder in an entry such as `nets/dense/net.py`, or "" if it names no module within a package."""
    if not entry.endswith(".py") or "*" in entry or "|" in entry:
        return ""
    return posixpath.dirname(entry)


def laid_out(submission: Submission, entry: str) -> dict[str, str]:
    """Return the submission's path for each file of a run. The file that is meant as `entry` lies at `entry`.

    A student may have handed in the folder above the package, the package under another name, or the module alone.
    """
    located = submission.locate(entry)
    own, wanted = located.split("/")[:-1], entry.split("/")[:-1]
    while own and wanted and own[-1].lower() == wanted[-1].lower():
        own.pop()
        wanted.pop()
    # The folder `own` is the one that the handout calls `wanted`.
    base, place = ("".join(f"{folder}/" for folder in folders) for folders in (own, wanted))
    paths = {place + name: base + name for name in submission.beside(base) if base + name != located}
    return paths | {entry: located}
