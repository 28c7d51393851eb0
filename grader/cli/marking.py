"""Commands for marking by hand."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.refusal import Refusal

app = typer.Typer()

Graded = Annotated[
    Path, typer.Argument(exists=True, file_okay=False, metavar="DIR", help="The folder that `grader grade` wrote.")
]


class Share(Enum):
    """The values of `--share`."""

    QUESTION = "question"
    SECTION = "section"
    EVENLY = "evenly"


Markers = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="Share the work: Ann,Bo. Or give questions or sections: Ann=Q1+Q2,Bo=Q3."),
]
SharedBy = Annotated[
    Share | None, typer.Option(help="How --markers share: by question, by the roster's section, or evenly (default).")
]


@app.command()
def review(
    folder: Graded,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Default: any free one.", show_default=False)
    ] = 0,
    hide_names: Annotated[bool, typer.Option("--hide-names", help="Start with students' names hidden.")] = False,
    markers: Markers = None,
    share: SharedBy = None,
) -> None:
    """Mark written answers, code and reports in a browser, and override automatic marks."""
    from grader.commands.review import review

    _refuse_alone("--share", share, "--markers", markers)
    review(folder, port, hide_names, markers, share.value if share else None)


@app.command()
def marks(
    folder: Graded,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, metavar="FILE", help="Write a mark sheet, as CSV.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Write a row for automatic marks too.")] = False,
    markers: Markers = None,
    share: SharedBy = None,
    sheet: Annotated[
        Path | None, typer.Option("--in", exists=True, dir_okay=False, metavar="FILE", help="Take a sheet's marks.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let a sheet of your own, which has no stamps, replace earlier marks.")
    ] = False,
    history: Annotated[
        Path | None, typer.Option(dir_okay=False, metavar="FILE", help="Write every change to a mark, as CSV.")
    ] = None,
    undo: Annotated[int | None, typer.Option(min=1, metavar="N", help="Undo this action of the history.")] = None,
    restore: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Put all marks back as they were just after this action.")
    ] = None,
) -> None:
    """Mark by hand in a spreadsheet, and read or undo the history of marks."""
    from grader.commands import marks

    if sum(each is not None for each in (out, sheet, history, undo, restore)) != 1:
        raise Refusal(
            "Give one of --out FILE, to write a mark sheet; --in FILE, to take its marks; "
            "--history FILE; --undo N; and --restore N."
        )
    _refuse_alone("--share", share, "--markers", markers)
    _refuse_alone("--markers", markers, "--out", out)
    _refuse_alone("--replace", replace, "--in", sheet)
    if out:
        marks.write_sheets(folder, out, everything, markers, share.value if share else None)
    elif sheet:
        marks.take_sheet(folder, sheet, replace)
    elif history:
        marks.write_history(folder, history)
    elif undo is not None:
        marks.undo(folder, undo)
    elif restore is not None:
        marks.restore(folder, restore)


def _refuse_alone(option: str, value: object, needed: str, needed_value: object) -> None:
    """Refuse an option that would be ignored without another."""
    if value and needed_value is None:
        raise Refusal(f"{option} goes with {needed}.")
