"""Dates and times as people and spreadsheets write them. Nothing that is missing or ambiguous is guessed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from grader.refusal import Refusal

YEARS = range(1990, 2200)
_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")
_DOTTED_TIME = re.compile(r"(?<=[ T])(\d\d?)\.(\d\d)(?=$| ?[AP]\.?M| ?[+Z])", re.I)
# dateutil would take the end of 14:00-15:00 for a zone, and the 5 of "14:00 5" for nothing.
_STRAY_DIGITS = re.compile(r":\d\d ?[+-](?:1[5-9]|2\d):?\d\d$|:\d\d(?: ?[AP]M)? \d{1,3}$", re.I)
_FORM = "Write it as 2025-03-07 23:59."


@dataclass(frozen=True)
class DateReader:
    """Reads the dates of one file, where 25/03/2025 shows what 07/03/2025 means."""

    day_first: bool | None = None

    @classmethod
    def of(cls, texts: Iterable[str]) -> "DateReader":
        """Make a reader that has learnt the order of day and month from these texts, if they agree on one."""
        dates = [(int(found[1]), int(found[3])) for text in texts if (found := _NUMERIC.search(text))]
        orders = {first > 12 for first, second in dates if max(first, second) > 12}
        return cls(orders.pop() if len(orders) == 1 else None)

    def read(self, text: str, where: str, clock: time | None = None) -> datetime:
        """Read a date and a time. A day without a time is taken at `clock`, and refused if there is no `clock`."""
        from dateutil import parser

        seen = f"{where}: `{text[:60]}`"
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
            raise Refusal(f"{seen} looks like a spreadsheet's own number for a date. Format the cell as a date.")
        plain = _NUMERIC.sub(lambda found: self._year_first(found, seen), " ".join(text[:200].split()))
        plain = re.sub(r"\b(?:UTC|GMT) ?(?=[+-])", "", plain, flags=re.I)  # dateutil would turn the sign round.
        plain = _DOTTED_TIME.sub(r"\1:\2", plain)
        if _STRAY_DIGITS.search(plain):
            raise Refusal(f"{seen} is not a date. {_FORM}")
        plain, midnights = re.subn(r"(?<![\d:])24:00(?::00)?", "00:00", plain)
        try:
            # Whatever the text leaves out shows as a difference between the two.
            first, second = (
                parser.parse(plain, default=default, tzinfos=lambda name, offset: _zone(name, offset, seen))
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 8, 1))
            )
            first.utcoffset()
        except (ValueError, OverflowError):
            kind = "a date in English" if re.search(r"[^\W\d_]{3}", text) else "a date"
            raise Refusal(f"{seen} is not {kind}. {_FORM}") from None
        if first.date() != second.date() or first.year not in YEARS:
            raise Refusal(f"{seen} needs a day, a month and a year. {_FORM}")
        if first.hour == second.hour:
            return first + timedelta(days=midnights)
        if clock is None:
            raise Refusal(f"{seen} has no time of day. {_FORM}")
        return datetime.combine(first.date(), clock)

    def _year_first(self, found: re.Match[str], seen: str) -> str:
        """Rewrite a date such as 25/03/2025 as 2025-03-25."""
        first, second, year = int(found[1]), int(found[3]), found[4].rjust(3, "0").rjust(4, "2")
        if first > 12 or second > 12 or first == second:
            day_first = first > 12
        elif found[2] == ".":  # Nobody who writes dots puts the month first.
            day_first = True
        elif self.day_first is not None:
            day_first = self.day_first
        else:
            raise Refusal(f"{seen} may be {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}. {_FORM}")
        return f"{year}-{second:02}-{first:02}" if day_first else f"{year}-{first:02}-{second:02}"


def _zone(name: str | None, offset: int | None, seen: str) -> tzinfo | None:
    """Accept a zone that is an offset, and refuse one that is an abbreviation."""
    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    if name:
        raise Refusal(f"{seen} has the zone `{name}`, and such names are not unique. Leave it out and use --timezone.")
    return None


def written(moment: datetime) -> str:
    """Write a time as messages do: "Fri 7 Mar 2025 23:59 EST"."""
    return f"{moment:%a} {moment.day} {moment:%b %Y %H:%M %Z}".strip()
