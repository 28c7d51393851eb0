"""The command that returns marks and feedback to a learning platform."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def export(
    folder: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, metavar="DIR", help="The folder that `grade` wrote.")
    ],
    gradebook: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            dir_okay=False,
            metavar="[GRADEBOOK]",
            help="The grades as you exported them from the platform. Without it, only feedback is written.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default: the only one, or the one named like the assignment."),
    ] = None,
    out: Annotated[Path | None, typer.Option(file_okay=False, metavar="FOLDER", help="Default: DIR/upload.")] = None,
    out_of: Annotated[
        float | None, typer.Option(min=0.01, max=1e6, metavar="N", help="Scale the marks, so that full marks are N.")
    ] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT=ID", help="This student's row is the one with this username, email or id."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Change grades that the gradebook already has.")] = False,
    ignore_lateness: Annotated[
        bool,
        typer.Option(
            "--ignore-lateness", help="Export with no penalty where a time is unknown, or no deadline was given."
        ),
    ] = False,
    allow_stand_in: Annotated[
        bool, typer.Option("--allow-stand-in", help="Export marks that were made on a stand-in for the real data.")
    ] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Export those who are ready, and list the others.")
    ] = False,
) -> None:
    """Fill one column of your gradebook, and pack the feedback, if the platform takes it back."""
    from grader.commands.export import ExportOptions, export

    options = ExportOptions(
        column=column,
        out_of=out_of,
        matches=match or (),
        replace=replace,
        ignore_lateness=ignore_lateness,
        allow_stand_in=allow_stand_in,
        partial=partial,
    )
    export(folder, gradebook, out, options)
