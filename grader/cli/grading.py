"""The command that grades a class."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import Assignment

app = typer.Typer()


@app.command()
def grade(
    assignment: Assignment,
    submissions: Annotated[
        Path,
        typer.Argument(
            exists=True,
            metavar="SUBMISSIONS",
            help="A learning platform's download, or a folder with one subfolder, archive or file for each student.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(file_okay=False, metavar="DIR", help="Default: graded/ASSIGNMENT.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, metavar="DIR", help="Real data files, under their handout names."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Students at a time. Default: one more than there are cores.")
    ] = None,
    requirements: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, metavar="FILE", help="Run student code on these library versions."),
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Run student code on the workers of this Dask scheduler: tls://head:8786."
        ),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, metavar="FILE", help="Who is in the class.")
    ] = None,
    deadline: Annotated[
        str | None, typer.Option(metavar="TIME", help="Apply the late policy from then, such as '2025-03-07 23:59'.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The deadline's, such as America/Toronto.")
    ] = None,
    extensions: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, metavar="FILE", help="Students' own deadlines.")
    ] = None,
    holidays: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, metavar="FILE", help="Days that are not working days.")
    ] = None,
    forget: Annotated[
        bool,
        typer.Option("--forget", help="Drop --data, --requirements and the five options above, which DIR keeps."),
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Grade this student's new work, and leave the rest of DIR as it is."),
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Let student code do all that you can. Only for code that you trust.")
    ] = False,
) -> None:
    """Grade a class, and write results, feedback pages, a spreadsheet and a class page."""
    from grader.commands.executors import RunOptions
    from grader.commands.grade import grade

    given = {
        "data": data,
        "requirements": requirements,
        "roster": roster,
        "deadline": deadline,
        "timezone": timezone,
        "extensions": extensions,
        "holidays": holidays,
    }
    options = {
        name: str(each.resolve() if isinstance(each, Path) else each)
        for name, each in given.items()
        if each is not None
    }
    running = RunOptions(jobs=jobs, unconfined=unconfined, cluster=cluster)
    status = grade(assignment, submissions, out, running=running, options=options, forget=forget, only=only or ())
    raise typer.Exit(status)
