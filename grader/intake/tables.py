"""Read a table with a header, as Excel and the learning platforms save it, and fill in some of its cells."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.refusal import Refusal

from .grids import Grid, NewNumbers, read_grids

_HEADER_WITHIN = 50
_TOTAL = re.compile(r"(?:grand|sub|class)?(?:totals?|averages?|median|count)(?:\d*students)?[\d.]*")
_PLAIN_DIGITS = str.maketrans("０１２３４５６７８９．−", "0123456789.-")  # noqa: RUF001
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,12}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?0?[0-9])?")


@dataclass(frozen=True)
class TableRow:
    """A row below a table's header."""

    number: int
    """As a spreadsheet shows it."""
    cells: Sequence[str]

    def __getitem__(self, column: int | None) -> str:
        """Return the cell, or "" if the table has no such column or the row ends before it."""
        if column is None or column >= len(self.cells):
            return ""
        return self.cells[column]

    @property
    def may_be_total(self) -> bool:
        """Whether the row starts with a word such as "Total", and has no other words."""
        first = next((cell for cell in self.cells if cell), "")
        words = "".join(cell for cell in self.cells if any(map(str.isalpha, cell)))
        return words.startswith(first) and bool(_TOTAL.fullmatch(heading(words)))


@dataclass(frozen=True)
class Table:
    """A header and the rows below it."""

    path: Path
    header: tuple[str, ...]
    rows: tuple[TableRow, ...]
    """Without empty rows, rules, repeats of the header, and totals that cannot be data."""
    grid: Grid

    def column(self, *names: str) -> int | None:
        """Return the place of the first of these headings that the table has."""
        for name in names:
            found = self._places.get(heading(name), [])
            if len(found) > 1:
                raise Refusal(f"{self.path} has {len(found)} columns named `{self.header[found[0]]}`. Keep one.")
            if found:
                return found[0]
        return None

    def columns(self, *names: str) -> list[int]:
        """Return the places of all columns that have one of these headings."""
        return sorted({place for name in names for place in self._places.get(heading(name), [])})

    def has(self, *names: str) -> bool:
        """Whether the table has one of these headings."""
        return bool(self.columns(*names))

    def has_like(self, pattern: str) -> bool:
        """Whether the regular expression is found in a heading, in either case."""
        return any(re.search(pattern, text, re.I) for text in self.header)

    def where(self, row: TableRow) -> str:
        """Name a row for a message."""
        return f"{self.path}, row {row.number}"

    def number(self, row: TableRow, column: int | None) -> float | None:
        """Read a cell as a number, or as None if it is blank. Anything else is refused."""
        text = row[column].translate(_PLAIN_DIGITS)
        if column is None or not text:
            return None
        seen = f"{self.where(row)}: `{text[:40]}` under `{self.header[column]}`"
        if not _NUMBER.fullmatch(text):
            raise Refusal(f"{seen} is not a number. Write it as 7 or 7.5.")
        thousands = "." if self._decimal_mark == "," else ","
        if re.fullmatch(rf"[+-]?[1-9][0-9]{{0,2}}[{thousands}][0-9]{{3}}", text):
            raise Refusal(f"{seen} may be a fraction or thousands. Write it with two decimals, or with none.")
        return float(text.replace(",", "."))

    def filled(self, numbers: NewNumbers) -> bytes:
        """Return the file with these numbers in it, and all else as it was."""
        return self.grid.filled(numbers, self._decimal_mark)

    @functools.cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, text in enumerate(self.header):
            places.setdefault(heading(text), []).append(place)
        return places

    @functools.cached_property
    def _decimal_mark(self) -> str:
        """The decimal mark that the file shows. A cell such as 1,000 shows nothing, except between semicolons."""
        cells = {cell for row in self.rows for cell in row.cells}
        digits = "[0-9]+" if self.grid.separator == ";" else "(?:[0-9]{1,2}|[0-9]{4,})"
        return "," if any(map(re.compile(rf"-?[0-9]+,{digits}").fullmatch, cells)) else "."


def heading(text: str) -> str:
    """Reduce a heading to what people do not vary: no case, spaces or punctuation."""
    return re.sub(r"(?<![0-9])\.|\.(?![0-9])|[^\w.]|_", "", text.casefold())


def read_table(path: Path, needs: Sequence[Sequence[str]], what: str) -> Table:
    """Read the table whose header, near the top of the file, has one heading from each group in `needs`.

    The first group names the column that says whom a row is about. `what` is for messages, such as "a mark sheet".
    """
    wanted = [{heading(name) for name in group} for group in needs]
    grids = read_grids(path)
    tables = [table for grid in grids if (table := _table_in(path, grid, wanted))]
    if not tables:
        first = next((" | ".join(cells) for cells in grids[0].cells if any(cells)), None)
        seen = f"It starts with `{first[:120]}`" if first else "It is empty"
        columns = ", and one named ".join(" or ".join(f"`{name}`" for name in group[:4]) for group in needs)
        raise Refusal(
            f"{path} is not {what}. {seen}, and no row near the top has a column named {columns}. "
            "The headings must be in English."
        )
    tabs = [table.grid.tab for table in tables if table.grid.tab and table.rows]
    if len(tabs) > 1:
        raise Refusal(f"In {path}, the sheets `{tabs[0]}` and `{tabs[1]}` could each be {what}. Keep one.")
    table = max(tables, key=lambda table: (bool(table.rows), sum(map(bool, table.header)), not _overlong_row(table)))
    if table.grid.fault:
        raise Refusal(f"{path}, {table.grid.fault}")
    if row := _overlong_row(table):
        raise Refusal(
            f"{table.where(row)} has more cells than the header's {len(table.header)}. "
            f"Put quotes around a cell that holds `{table.grid.separator}`, or give the last column a heading."
        )
    return table


def _table_in(path: Path, grid: Grid, wanted: Sequence[set[str]]) -> Table | None:
    """Find the header in a grid, and take the rows below it."""
    filled = [TableRow(number, cells) for number, cells in enumerate(grid.cells, 1) if any(cells)]
    headings = [{heading(cell) for cell in row.cells} for row in filled[:_HEADER_WITHIN]]
    places = [place for place, found in enumerate(headings) if all(group & found for group in wanted)]
    if not places:
        return None
    # A title such as "Name: HW 5" has fewer of the headings than the header has.
    place = max(places, key=lambda place: len(headings[place] & set().union(*wanted)))
    header = filled[place].cells
    needed = [[column for column, text in enumerate(header) if heading(text) in group] for group in wanted]
    rows = [row for row in filled[place + 1 :] if row.cells != header and not _is_decoration(row, needed)]
    return Table(path, tuple(header), tuple(rows), grid)


def _is_decoration(row: TableRow, needed: Sequence[Sequence[int]]) -> bool:
    """Whether a row is a rule or a total. One that could be data is neither: a question may be called "median"."""
    if not any(map(str.isalnum, "".join(row.cells))):
        return True
    if not row.may_be_total:
        return False
    is_complete = all(any(row[column] for column in group) for group in needed)
    word_is_data = any(row[column][:1].isalpha() for group in needed[1:] for column in group)
    return not is_complete and not word_is_data


def _overlong_row(table: Table) -> TableRow | None:
    """Find a row with more cells than the header, whose cells may stand under the wrong headings."""
    return next((row for row in table.rows if any(row.cells[len(table.header) :])), None)
