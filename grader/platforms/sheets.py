"""Tables as Excel and the platforms save them: find the header, read the cells, and fill some in."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.refusal import Refusal

from .grids import Grid, grids_of

_HEADER_WITHIN = 50
_SUMMARY = re.compile(r"(?:grand|sub|class)?(?:totals?|averages?|median|count)(?:\d*students)?[\d.]*")
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,12}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?0?[0-9])?")


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it."""
    cells: Sequence[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    """Those below the header that are neither empty nor a total."""
    grid: Grid

    def column(self, *names: str) -> int | None:
        """Where the first of these headings stands."""
        for name in names:
            found = [place for place, text in enumerate(self.header) if heading(text) == heading(name)]
            if len(found) > 1:
                raise Refusal(f"{self.path} has {len(found)} columns named `{self.header[found[0]]}`. Keep one.")
            if found:
                return found[0]
        return None

    def where(self, row: Row) -> str:
        return f"{self.path}, row {row.number}"

    def number(self, row: Row, column: int | None) -> float | None:
        """None for a blank."""
        if column is None or not (text := row[column].replace("−", "-")):
            return None
        seen = f"{self.where(row)}: `{text[:40]}` under `{self.header[column]}`"
        if not _NUMBER.fullmatch(text):
            raise Refusal(f"{seen} is not a number. Write it as 7 or 7.5.")
        thousands = "." if self._decimal_mark == "," else ","
        if re.fullmatch(rf"[+-]?[1-9][0-9]{{0,2}}[{thousands}][0-9]{{3}}", text):
            raise Refusal(f"{seen} may be a fraction or thousands. Write it with two decimals, or with none.")
        return float(text.replace(",", "."))

    def filled(self, numbers: Mapping[tuple[int, int], float]) -> bytes:
        """The file with these numbers at (row number, column), and all else as it was."""
        return self.grid.filled(numbers, self._decimal_mark)

    @functools.cached_property
    def _decimal_mark(self) -> str:
        """The one that the file shows. A cell such as 1,000 shows nothing, except between semicolons."""
        cells = {cell for row in self.rows for cell in row.cells}
        digits = "[0-9]+" if self.grid.separator == ";" else "(?:[0-9]{1,2}|[0-9]{4,})"
        return "," if any(map(re.compile(rf"-?[0-9]+,{digits}").fullmatch, cells)) else "."


def heading(text: str) -> str:
    """A heading without what people vary: case, spaces and punctuation."""
    return re.sub(r"(?<![0-9])\.|\.(?![0-9])|[^\w.]|_", "", text.casefold())


def read_sheet(path: Path, needs: Sequence[Sequence[str]], what: str) -> Sheet:
    """The header is a row near the top that has one heading from each group in `needs`."""
    wanted = [{heading(name) for name in group} for group in needs]
    grids = grids_of(path)
    sheets = [sheet for grid in grids if (sheet := _below_header(path, grid, wanted))]
    if not sheets:
        first = next((" | ".join(cells) for cells in grids[0].cells if any(cells)), None)
        seen = f"It starts with `{first[:120]}`" if first else "It is empty"
        columns = ", and one named ".join(" or ".join(f"`{name}`" for name in group[:4]) for group in needs)
        raise Refusal(f"{path} is not {what}. {seen}, and no row near the top has a column named {columns}.")
    if len(tabs := [sheet.grid.tab for sheet in sheets if sheet.grid.tab and sheet.rows]) > 1:
        raise Refusal(f"In {path}, the sheets `{tabs[0]}` and `{tabs[1]}` could each be {what}. Keep one.")
    sheet = max(sheets, key=lambda sheet: (bool(sheet.rows), sum(map(bool, sheet.header)), not _too_long(sheet)))
    if sheet.grid.fault:
        raise Refusal(f"{path}, {sheet.grid.fault}")
    if row := _too_long(sheet):
        raise Refusal(
            f"{sheet.where(row)} has more cells than the header's {len(sheet.header)}. "
            f"Put quotes around a cell that holds `{sheet.grid.separator}`, or give the last column a heading."
        )
    return sheet


def _below_header(path: Path, grid: Grid, wanted: Sequence[set[str]]) -> Sheet | None:
    filled = [Row(number, cells) for number, cells in enumerate(grid.cells, 1) if any(cells)]
    headings = [{heading(cell) for cell in row.cells} for row in filled[:_HEADER_WITHIN]]
    places = [place for place, found in enumerate(headings) if all(group & found for group in wanted)]
    if not places:
        return None
    # A title such as "Name: HW 5" has fewer of the headings than the header has.
    place = max(places, key=lambda place: len(headings[place] & set().union(*wanted)))
    header = filled[place].cells
    rows = (row for row in filled[place + 1 :] if row.cells != header and not _is_summary(row))
    return Sheet(path, tuple(header), tuple(rows), grid)


def _is_summary(row: Row) -> bool:
    """A total, or the line above one. It has no other words, as the row of someone called Count has."""
    words = "".join(cell for cell in row.cells if any(map(str.isalpha, cell)))
    return bool(_SUMMARY.fullmatch(heading(words))) or not any(map(str.isalnum, "".join(row.cells)))


def _too_long(sheet: Sheet) -> Row | None:
    """Such a row's cells may stand under the wrong headings."""
    return next((row for row in sheet.rows if any(row.cells[len(sheet.header) :])), None)
