"""Read a notebook's cells. Outputs are never looked at."""

import base64
import contextlib
import functools
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import msgspec
import webencodings

from grader.intake import FileAmbiguous

MAX_CELLS = 2000
MAX_VALUES = 10_000_000
MAX_TEXT = 2**21

_PICTURE = re.compile(r"data:image/[\w+.-]+;base64,([A-Za-z0-9+/=]+)")
_ATTACHED = re.compile(r"attachment:([^)\"'>\n]{1,300})")


class _StoredCell(msgspec.Struct):
    """A cell as the file has it."""

    cell_type: str = "raw"
    source: str | list[str] = ""
    input: str | list[str] = ""  # Format 3 keeps code here.
    id: Any = None
    metadata: Any = None
    attachments: Any = None


class _StoredNotebook(msgspec.Struct):
    """A notebook, or in format 3 one of its worksheets."""

    cells: list[_StoredCell] | None = None
    worksheets: list["_StoredNotebook"] = []


@dataclass(frozen=True)
class SavedCell:
    """A cell of a notebook, with only what was typed into it."""

    number: int
    """Its position among all cells, from 1."""
    is_code: bool
    source: str
    keys: tuple[str, ...] = ()
    """The ids that Jupyter or Colab gave it."""
    grade_id: str = ""
    """Its name in nbgrader."""
    is_ignored: bool = False
    """Whether it is marked as one that otter leaves out."""
    pictures: Mapping[str, bytes] = field(default_factory=dict, compare=False)
    """Those that were pasted into its text, by the names that stand for them in `source`."""


def read_cells(name: str, data: bytes) -> list[SavedCell]:
    """Return the cells of the notebook `name`. Raises `FileAmbiguous` if it is damaged or too large."""
    if sum(map(data.count, b"[{,")) > MAX_VALUES:
        raise FileAmbiguous(f"`{name}` stores more than {MAX_VALUES:,} values. Clear its outputs. A person will look.")
    try:
        # Not msgspec's parser: Jupyter writes NaN into stored outputs, which is no JSON.
        stored = msgspec.convert(json.loads(webencodings.decode(data, "utf-8")[0]), _StoredNotebook)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        cause = "is empty" if not data.strip() else f"is not a notebook, or is damaged ({error})"
        raise FileAmbiguous(f"`{name}` {cause}. A person will look at it.") from error
    if stored.cells is None and not stored.worksheets:
        raise FileAmbiguous(f"`{name}` is not a notebook: it has no list of cells. A person will look at it.")
    found = [cell for sheet in (stored, *stored.worksheets) for cell in sheet.cells or ()]
    contents = [_text_and_pictures(cell) for cell in found[: MAX_CELLS + 1]]
    if len(found) > MAX_CELLS or sum(len(text) for text, _ in contents) > MAX_TEXT:
        limit = f"{MAX_CELLS:,} cells or {MAX_TEXT // 2**20} MB of code and text"
        raise FileAmbiguous(f"`{name}` has more than {limit}. A person will look at it.")
    return [
        SavedCell(
            number,
            is_code=cell.cell_type == "code",
            source=_cleaned(text),
            keys=_keys(cell),
            grade_id=str(_lookup(cell.metadata, "nbgrader", "grade_id") or ""),
            is_ignored=_is_ignored(cell),
            pictures=pictures,
        )
        for number, (cell, (text, pictures)) in enumerate(zip(found, contents, strict=True), 1)
    ]


def _text_and_pictures(cell: _StoredCell) -> tuple[str, dict[str, bytes]]:
    """Take the pictures out of a cell's text. Each leaves a name that tells it from any other picture."""
    text = "".join(cell.source or cell.input)
    pictures: dict[str, bytes] = {}
    if cell.cell_type == "code":
        return _PICTURE.sub("picture", text), pictures

    @functools.cache
    def named(encoded: str) -> str:
        name = f"picture-{hashlib.sha256(encoded.encode(errors='replace')).hexdigest()[:12]}"
        with contextlib.suppress(ValueError):
            pictures[name] = base64.b64decode(encoded)
        return name

    def attached(link: re.Match[str]) -> str:
        forms = _lookup(cell.attachments, link[1]) or _lookup(cell.attachments, unquote(link[1]))
        encoded = next(iter(forms.values()), None) if isinstance(forms, dict) else None
        return named(encoded) if isinstance(encoded, str) else link[0]

    return _ATTACHED.sub(attached, _PICTURE.sub(lambda inline: named(inline[1]), text)), pictures


def _keys(cell: _StoredCell) -> tuple[str, ...]:
    ids = (cell.id, _lookup(cell.metadata, "id"))
    return tuple(id for id in ids if isinstance(id, str))


def _is_ignored(cell: _StoredCell) -> bool:
    tags = _lookup(cell.metadata, "tags")
    return (isinstance(tags, list) and "otter_ignore" in tags) or bool(_lookup(cell.metadata, "otter", "ignore"))


def _lookup(metadata: object, *path: str) -> object:
    """Return an entry of nested metadata, or None. Metadata of any shape leaves a notebook readable."""
    for key in path:
        metadata = metadata.get(key) if isinstance(metadata, dict) else None
    return metadata


def _cleaned(text: str) -> str:
    text = text.encode(errors="replace").decode()  # JSON can spell half an emoji.
    # IPython drops blank lines at the top of a cell before it counts lines.
    return re.sub(r"\A(?:[ \t]*\n)+", "", text.replace("\r\n", "\n"))
