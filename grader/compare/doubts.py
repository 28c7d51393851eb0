"""The differences that a silent rubric leaves to a person, and the option that settles each."""

from enum import StrEnum

from grader.finding import Finding


class Doubt(StrEnum):
    """Why a difference is neither surely right nor surely wrong."""

    TINY_VALUES = "tiny values"
    ROUNDED_TO_ZERO = "rounded to zero"
    WHOLE_UNITS = "whole units"
    SINGLE_PRECISION = "single precision"
    ROW_ORDER = "row order"
    TIED_ROWS = "tied rows"
    ROW_LABELS = "row labels"
    LABELS_AS_COLUMNS = "labels as columns"
    FORM_OF_LABELS = "form of labels"
    ROW_AS_SERIES = "row as series"
    ITEM_ORDER = "item order"
    QUOTES = "quotes"
    NOTATION = "notation"
    DRAWING = "drawing"
    VERSION = "version"
    FIELD_ORDER = "field order"
    DISTINCT_ORDER = "order of distinct values"
    UNROUNDED = "unrounded"
    LETTER_CASE = "letter case"
    AMONG_WORDS = "among words"
    BARE_NUMBER = "bare number"

    def finding(self, message: str) -> Finding:
        """Return the finding that asks a person. `message` says what was seen and what was wanted."""
        reason, option = _WORDING[self]
        return Finding(
            None,
            message,
            advice=f"{reason[0].upper()}{reason[1:]}, so a person will look.",
            gist=f"{reason}, so a person will look",
            option=option,
        )


# For each doubt: what the student is told, and how the instructor settles it for the whole class.
_WORDING = {
    Doubt.TINY_VALUES: (
        "the numbers are so near 0 that the difference may be rounding error",
        "the answer is near 0. Give `tolerance=Tolerance(absolute=0)` if its size matters, "
        "or `Tolerance(absolute=1e-8)` if it means 0",
    ),
    Doubt.ROUNDED_TO_ZERO: (
        "the small entries may be rounded to 0, or may be wrong",
        "small entries are 0 beside a large one. Give `tolerance=Tolerance(digits=4)` to accept that as a rounding, "
        "or `Tolerance(digits=17)` to accept no rounding",
    ),
    Doubt.WHOLE_UNITS: (
        "a large number agrees to six digits but is off by a whole unit or more",
        "a large number is off by under a millionth, but by whole units. Give `tolerance=Tolerance(relative=1e-6)` "
        "if that is near enough, or `Tolerance(relative=1e-12)` if units count, as in a timestamp",
    ),
    Doubt.SINGLE_PRECISION: (
        "the difference may be the rounding error of `float32`",
        "a printed number differs as one in `float32` would. Give `tolerance=Tolerance(relative=1e-4)` if that is "
        "near enough, or `Tolerance(relative=1e-6)` if not",
    ),
    Doubt.UNROUNDED: (
        "the answer is right once it is rounded, which the task may ask for",
        "the solution's answer seems rounded and the student's is not. Give `tolerance=Tolerance(absolute=0)` if "
        "rounding counts. If not, take it out of the solution, or give `Tolerance(absolute=0.0051)` for two decimals",
    ),
    Doubt.FIELD_ORDER: (
        "the fields are right but stand in another order",
        "only the order of a named tuple's fields differs. Give `any_order=True` if it is free, or `any_order=False` "
        "if it counts",
    ),
    Doubt.DISTINCT_ORDER: (
        "only the order of the values differs",
        "only the order of a column's distinct values differs. Give `any_order=True` if it is free, or "
        "`any_order=False` if it counts",
    ),
    Doubt.ROW_ORDER: (
        "only the order of the rows differs",
        "only the order of rows differs. Give `any_order=True` if it is free, or `any_order=False` if it counts",
    ),
    Doubt.TIED_ROWS: (
        "only rows that tie are in another order",
        "only the order of tied rows differs. Choose inputs without ties, or give `any_order=True`",
    ),
    Doubt.ROW_LABELS: (
        "only the numbers beside the rows differ",
        "only the integer labels of rows differ. In the solution, name the index with `rename_axis` if they count, "
        "or call `reset_index(drop=True)` if not",
    ),
    Doubt.LABELS_AS_COLUMNS: (
        "one table has as a column what the other has as the labels of its rows",
        "labels stand in a column, or the reverse. Give `same_types=True` if that is wrong, or add an `Alternative`",
    ),
    Doubt.FORM_OF_LABELS: (
        "the cells are right but their labels are written in another way",
        "only the form of the labels differs, such as dates for months. Give `same_types=True` if that is wrong, "
        "or add an `Alternative`",
    ),
    Doubt.ROW_AS_SERIES: (
        "one answer is a frame of one row and the other is that row as a series",
        "a series stands for a frame of one row, or the reverse. Give `same_types=True` if that is wrong, or add an "
        "`Alternative`",
    ),
    Doubt.NOTATION: (
        "the value is right but is written in another way",
        "a share is printed as a percentage, or a date with its midnight. Add an `Alternative` if that is right",
    ),
    Doubt.QUOTES: (
        "only the quotation marks differ",
        "single quotation marks stand for double ones. If JSON is asked for, read `seen.stdout` in your own check",
    ),
    Doubt.ITEM_ORDER: (
        "only the order of the items in brackets differs",
        "a dict, a set or a named tuple is printed in another order. Check it with `returns`, or ask for a line for "
        "each item",
    ),
    Doubt.VERSION: (
        "the numbers are equal as amounts, but not as numbers of versions or sections",
        "a number such as 1.1 stands for 1.10, after a word such as `version`. If it is text, check it with `returns`",
    ),
    Doubt.LETTER_CASE: (
        "only capital and small letters differ",
        "only the case of printed letters differs. Add an `Alternative` if that is right, or use `same_output` if not",
    ),
    Doubt.AMONG_WORDS: (
        "the expected answer stands among other words",
        "the printed answer stands among other words. Add an `Alternative` if they are right, or use `same_output` "
        "if the wording counts",
    ),
    Doubt.BARE_NUMBER: (
        "the number is right but lacks its unit or its words",
        "a number is printed without the solution's unit or words. Print it bare in the solution if they are free, "
        "or use `same_output` if they count",
    ),
    Doubt.DRAWING: (
        "only the spaces in a picture differ",
        "only the spaces in a picture of characters differ. If they count, compare `seen.stdout` in your own check",
    ),
}
