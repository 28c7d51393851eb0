"""Read the instructor's export from a platform, and choose the column that takes the marks."""

from collections.abc import Sequence
from pathlib import Path

from grader.intake.tables import heading
from grader.refusal import Refusal

from .platform import GradeColumn
from .rosters import Roster, read_roster
from .supported import PLATFORMS
from .wording import one_of, some, some_quoted


def read_gradebook(path: Path) -> Roster:
    """Read a table that a platform exported, and will take back."""
    gradebook = read_roster(path, "a gradebook")
    if not gradebook.platform.has_gradebook:
        platforms = one_of(sorted(platform.title for platform in PLATFORMS if platform.has_gradebook))
        raise Refusal(
            f"{path} is not a gradebook from {platforms}. Its columns are {some(gradebook.table.header)}. "
            "Export the grades from the platform, set to English, and give that file. "
            "For any other gradebook, take the marks from grades.csv."
        )
    if not gradebook.rows:
        raise Refusal(f"{path} lists nobody below its header.")
    return gradebook


def choose_column(gradebook: Roster, wanted: str | None, titles: Sequence[str]) -> GradeColumn:
    """Choose the column that is `wanted`, or else the one with one of the assignment's `titles`, or the only one."""
    table = gradebook.table
    columns = list(gradebook.platform.grade_columns(table))
    if not columns:
        raise Refusal(f"{table.path} has no column for marks. Make the assignment on the platform, and export again.")
    names = {heading(name) for name in ([wanted] if wanted else titles)} - {""}
    fitting = [each for each in columns if names & set(map(heading, (table.header[each.place], each.title, each.id)))]
    if not fitting and not wanted and len(columns) == 1:
        fitting = columns
    if len(fitting) != 1:
        listed = some_quoted([table.header[each.place] for each in fitting or columns], 30)
        seen = f"has no column `{wanted}`" if wanted and not fitting else "has several columns that could be meant"
        raise Refusal(f"{table.path} {seen}. Give --column one of: {listed}.")
    [column] = fitting
    if not column.takes_points:
        raise Refusal(
            f"`{table.header[column.place]}` in {table.path} does not hold points. "
            "Set the platform to show it as a score, and export again."
        )
    return column
