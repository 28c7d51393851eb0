"""Known mistakes and valid variants: the reference solution with a few lines changed."""

import json
import re
from collections.abc import Mapping

from grader.source.files import is_notebook

from .questions import RubricError, place_of_caller


class Variant:
    """Another right way. It must cost nothing.

    Each edit is `(old, new)`, where `old` stands exactly once in the solution's files. `rename` gives files other
    names, or with None removes them.
    """

    costs: frozenset[str] = frozenset()
    hint = ""
    until = ""

    def __init__(self, name: str, *edits: tuple[str, str], rename: Mapping[str, str | None] | None = None) -> None:
        if not re.fullmatch(r"[\w-]+", name):
            raise ValueError(f"{name!r} is no name: use letters, digits and dashes")
        if not all(isinstance(edit, tuple) and [type(text) for text in edit] == [str, str] for edit in edits):
            raise TypeError(f"{name}: each edit is a pair of texts, (old, new)")
        if not edits and not rename:
            raise ValueError(f"{name} changes nothing")
        self.name = name
        self.edits = edits
        self.rename = dict(rename or {})
        self.place = place_of_caller()

    def apply(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Return the files with the edits made and the names changed."""
        changed = {name: _cell_texts(data) if is_notebook(name) else data for name, data in files.items()}
        for old, new in self.edits:
            # A checkout on Windows may have other line ends than the edit.
            pattern = re.compile(re.escape(old.encode()).replace(b"\\\n", b"\r?\n"))
            found = [(name, match) for name, data in changed.items() for match in pattern.finditer(data)]
            if len(found) != 1:
                raise RubricError(f"{self.place}: {old!r} stands {len(found)} times in the solution, not once")
            name, match = found[0]
            changed[name] = changed[name][: match.start()] + new.encode() + changed[name][match.end() :]
        changed |= {name: _with_cell_texts(files[name], data) for name, data in changed.items() if is_notebook(name)}
        if unknown := self.rename.keys() - changed.keys():
            raise RubricError(f"{self.place}: the solution has no file {min(unknown)}")
        return {new_name: data for name, data in changed.items() if (new_name := self.rename.get(name, name))}


def _cell_texts(notebook: bytes) -> bytes:
    """Join what a notebook's cells say, since edits apply to that and not to its JSON."""
    return "\0".join("".join(cell["source"]) for cell in json.loads(notebook)["cells"]).encode()


def _with_cell_texts(notebook: bytes, texts: bytes) -> bytes:
    document = json.loads(notebook)
    for cell, text in zip(document["cells"], texts.decode().split("\0"), strict=True):
        cell["source"] = text.splitlines(keepends=True)
    return json.dumps(document, indent=1, ensure_ascii=False).encode() + b"\n"


class Alternative(Variant):
    """A right way whose values differ from the reference's. Its values are accepted too, by every check."""


class Mistake(Variant):
    """A wrong way. It must cost exactly the questions in `costs`, and a student who makes it gets the hint.

    `until` names a section of a notebook. The code after it is left out when the mistake is run to recognise it.
    """

    def __init__(
        self,
        name: str,
        *edits: tuple[str, str],
        costs: str,
        hint: str,
        until: str = "",
        rename: Mapping[str, str | None] | None = None,
    ) -> None:
        super().__init__(name, *edits, rename=rename)
        if not isinstance(costs, str) or not costs.split():
            raise ValueError(f"{name}: costs lists the ids of questions, as in 'Q1 Q2'")
        self.costs = frozenset(costs.split())
        self.hint = hint
        self.until = until
