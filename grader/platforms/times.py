"""Dates and times as people and spreadsheets write them. Nothing that is missing or ambiguous is guessed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from grader.refusal import Refusal

YEARS = range(1990, 2200)
_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")
_FORM = "Write it as 2025-03-07 23:59."


@dataclass(frozen=True)
class Calendar:
    """Reads the dates of one file, where 25/03/2025 shows what 07/03/2025 means."""

    day_first: bool | None = None

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Calendar":
        dates = [(int(found[1]), int(found[3])) for text in texts if (found := _NUMERIC.search(text))]
        orders = {first > 12 for first, second in dates if max(first, second) > 12}
        return cls(orders.pop() if len(orders) == 1 else None)

    def read(self, text: str, where: str, clock: time | None = None) -> datetime:
        """A day without a time is taken at `clock`; with no `clock` it is refused."""
        from dateutil import parser

        seen = f"{where}: `{text[:60]}`"
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
            raise Refusal(f"{seen} looks like a spreadsheet's own number for a date. Format the cell as a date.")
        plain = _NUMERIC.sub(lambda found: self._year_first(found, seen), " ".join(text[:200].split()))
        plain = re.sub(r"\b(?:UTC|GMT) ?(?=[+-])", "", plain, flags=re.I)  # dateutil would turn the sign round.
        plain, midnights = re.subn(r"(?<![\d:])24:00(?::00)?", "00:00", plain)
        try:
            # Whatever the text leaves out shows as a difference between the two.
            first, second = (
                parser.parse(plain, default=default, tzinfos=lambda name, offset: _zone(name, offset, seen))
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 8, 1))
            )
            first.utcoffset()
        except (ValueError, OverflowError):
            raise Refusal(f"{seen} is not a date. {_FORM}") from None
        if first.date() != second.date() or first.year not in YEARS:
            raise Refusal(f"{seen} needs a day, a month and a year. {_FORM}")
        if first.hour == second.hour:
            return first + timedelta(days=midnights)
        if clock is None:
            raise Refusal(f"{seen} has no time of day. {_FORM}")
        return datetime.combine(first.date(), clock)

    def _year_first(self, found: re.Match[str], seen: str) -> str:
        first, second, year = int(found[1]), int(found[3]), found[4].rjust(3, "0").rjust(4, "2")
        if first > 12 or second > 12 or first == second:
            day_first = first > 12
        elif found[2] == "." or self.day_first is not None:  # Nobody who writes dots puts the month first.
            day_first = found[2] == "." or bool(self.day_first)
        else:
            raise Refusal(f"{seen} may be {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}. {_FORM}")
        return f"{year}-{second:02}-{first:02}" if day_first else f"{year}-{first:02}-{second:02}"


def _zone(name: str | None, offset: int | None, seen: str) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    if name:
        raise Refusal(f"{seen} has the zone `{name}`, and such names are not unique. Leave it out and use --timezone.")
    return None


def written(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %Y %H:%M %Z}".strip()
