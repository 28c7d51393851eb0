"""Commands for writing an assignment."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import OneOrAll

app = typer.Typer()


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits, dashes and underscores.")],
    functions: Annotated[bool, typer.Option("--functions", help="Students write functions, not a script.")] = False,
    notebook: Annotated[bool, typer.Option("--notebook", help="Students write a notebook, not a script.")] = False,
    pandas: Annotated[bool, typer.Option("--pandas", help="Students set variables in a notebook, from data.")] = False,
    tests: Annotated[bool, typer.Option("--tests", help="Students write a module, graded by pytest tests.")] = False,
) -> None:
    """Write a small working assignment, with a sample class, into the current folder."""
    from grader.commands.new import new

    options = {"functions": functions, "notebook": notebook, "pandas": pandas, "tests": tests}
    kinds = [kind for kind, is_given in options.items() if is_given]
    if len(kinds) > 1:
        raise typer.BadParameter(f"Choose one of --{kinds[0]} and --{kinds[1]}.")
    raise typer.Exit(new(name, kinds[0] if kinds else "script"))


@app.command("import")
def import_(
    source: Annotated[
        Path,
        typer.Argument(
            exists=True,
            metavar="SOURCE",
            help="An nbgrader source notebook or its folder, an otter master notebook, or a folder with tests.",
        ),
    ],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The name of the new assignment.")],
) -> None:
    """Write an assignment into the current folder from one for nbgrader, otter, pytest or unittest."""
    from grader.commands.import_ import import_

    raise typer.Exit(import_(source, name))


@app.command()
def golden(assignment: OneOrAll = None) -> None:
    """Run the reference solution, and write its goldens and the sample class."""
    from grader.commands.golden import golden

    raise typer.Exit(golden(assignment))


@app.command()
def verify(assignment: OneOrAll = None) -> None:
    """Prove a rubric on its reference, goldens, starter, known mistakes and valid variants."""
    from grader.commands.verify import verify

    raise typer.Exit(verify(assignment))


@app.command()
def data(
    assignment: OneOrAll = None,
    out: Annotated[Path, typer.Option(file_okay=False, metavar="DIR", help="The folder to give to --data.")] = Path(
        "data"
    ),
) -> None:
    """Download the real data sets from their publishers."""
    from grader.commands.data import data

    raise typer.Exit(data(assignment, out))
