"""Phrases that the messages about crashes share."""

import re
from collections.abc import Mapping

from grader.observation import Stack


def at_line(stack: Stack) -> str:
    """Return " at line 3 of `a.py`", or nothing if the place is not known."""
    if not stack:
        return ""
    return f" at line {stack[0].line} of `{stack[0].file}`"


def with_version(library: str, versions: Mapping[str, str]) -> str:
    """Return the library's name and version. The version comes from the student's process, so only digits pass."""
    version = re.match(r"[0-9.]{0,12}", versions.get(library, ""))
    return f"{library} {version[0] if version else ''}".strip()
