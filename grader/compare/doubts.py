"""The differences that a silent rubric leaves to a person, and the option that settles each."""

from enum import StrEnum

from grader.finding import Finding


class Doubt(StrEnum):
    """Why a difference is neither surely right nor surely wrong."""

    TINY_VALUES = "tiny values"
    ROW_ORDER = "row order"
    TIED_ROWS = "tied rows"
    ROW_LABELS = "row labels"
    LABELS_AS_COLUMNS = "labels as columns"
    ITEM_ORDER = "item order"
    DRAWING = "drawing"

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
    Doubt.ITEM_ORDER: (
        "only the order of the items in braces differs",
        "a dict or a set is printed in another order. Check it with `returns`, or ask for a line for each item",
    ),
    Doubt.DRAWING: (
        "only the spaces in a picture differ",
        "only the spaces in a picture of characters differ. If they count, compare `seen.stdout` in your own check",
    ),
}
