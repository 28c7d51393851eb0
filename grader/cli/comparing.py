"""The command that compares submissions with each other."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import Assignment

app = typer.Typer()


@app.command()
def similar(
    assignment: Assignment,
    submissions: Annotated[Path, typer.Argument(exists=True, metavar="SUBMISSIONS", help="What `grade` takes.")],
    out: Annotated[
        Path | None, typer.Option(file_okay=False, metavar="DIR", help="Default: graded/ASSIGNMENT.")
    ] = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(
            exists=True, metavar="SUBMISSIONS", help="A past class, to compare with this one. May be repeated."
        ),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, metavar="FILE", help="Names and groups. Default: as last graded."),
    ] = None,
) -> None:
    """Show which submissions are unusually alike. It runs none of them, and changes no mark."""
    from grader.commands.similar import similar

    raise typer.Exit(similar(assignment, submissions, out, earlier or (), roster))
