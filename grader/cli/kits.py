"""Commands that make a student kit, and those that students use in one."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.refusal import Refusal

from .arguments import Assignment

app = typer.Typer()


class Reveal(StrEnum):
    after_published = "after_published"
    after_due_date = "after_due_date"
    hidden = "hidden"


@app.command()
def release(
    assignment: Assignment,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A new or empty folder, or an earlier kit. Default: kits/ASSIGNMENT. "
            "With --gradescope, the zip or its folder. Default: autograders/ASSIGNMENT.zip.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, metavar="DIR", help="Real data files, which students then get."),
    ] = None,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="Write Gradescope's autograder instead. It holds the solution.")
    ] = False,
    visibility: Annotated[
        Reveal | None, typer.Option(help="When Gradescope shows how hidden checks went. Default: after_published.")
    ] = None,
    minutes: Annotated[
        int | None,
        typer.Option(min=1, max=40, metavar="N", help="The timeout that you set on Gradescope. Default: 10."),
    ] = None,
    late: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="Apply the late policy on Gradescope, counting days in this time zone."),
    ] = None,
    holidays: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, metavar="FILE", help="Days that are not working days.")
    ] = None,
) -> None:
    """Write the folder that students get: the starter, the public checks, and a GitHub workflow."""
    if gradescope:
        from grader.commands.autograder import release_autograder

        reveal = (visibility or Reveal.after_published).value
        status = release_autograder(
            assignment, out=out, data=data, visibility=reveal, minutes=minutes or 10, zone=late, holidays=holidays
        )
        raise typer.Exit(status)
    if visibility or minutes or late or holidays:
        raise Refusal("--visibility, --minutes, --late and --holidays need --gradescope.")
    from grader.commands.release import release

    raise typer.Exit(release(assignment, out, data))


@app.command()
def check(
    path: Annotated[
        Path | None,
        typer.Argument(
            exists=True, metavar="[PATH]", help="A kit, or a folder, file or archive of work. Default: here."
        ),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
    json: Annotated[
        Path | None, typer.Option(dir_okay=False, metavar="FILE", help="Also write the findings for programs.")
    ] = None,
) -> None:
    """In a kit, run the public checks. Exit 0 if all pass, 1 if some do not, and 2 if they could not be run."""
    try:
        from grader.commands.check import check

        status = check(path, watch, json)
    except (Refusal, OSError):
        raise
    except Exception as error:  # Python's own status would be 1, which says that the work is wrong.
        advice = "Try `pip install -r requirements.txt`, and otherwise tell your instructor."
        typer.echo(f"The checker itself failed, with {error!a}. {advice}", err=True)
        status = 2
    raise typer.Exit(status)


@app.command()
def pack(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Your parts of the archive's name, such as your id.")
    ] = None,
    incomplete: Annotated[bool, typer.Option("--incomplete", help="Pack even though a file is missing.")] = False,
) -> None:
    """In a kit, write the archive to hand in, or say what is missing."""
    from grader.commands.pack import pack

    raise typer.Exit(pack(words or [], incomplete))
