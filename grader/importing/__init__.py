"""Turn an assignment that was written for another tool into the files of one of ours.

Each tool has a reader, which fills a `Draft`. No reader runs the code that it reads.
"""

from pathlib import Path

from grader.refusal import Refusal

from . import nbgrader, otter, suite
from .draft import Draft
from .notebooks import SourceNotebook, read_notebook

__all__ = ["Draft", "read_source"]


def read_source(source: Path) -> Draft:
    """Read an nbgrader source notebook or folder, an otter master notebook, or a folder with a solution and tests."""
    if source.is_file() and source.suffix.lower() != ".ipynb":
        raise Refusal(
            f"{source} is no notebook. Give an .ipynb file, or the folder that holds a solution and its tests."
        )
    paths = [source] if source.is_file() else sorted(source.glob("[!.]*.ipynb"))
    notebooks = [read_notebook(path) for path in paths]
    masters = [notebook for notebook in notebooks if otter.is_master(notebook)]
    if len(masters) > 1:
        raise Refusal(f"{source} holds several otter master notebooks. Give one, such as {masters[0].path}.")
    if masters:
        return otter.read(masters[0])
    if graded := [notebook for notebook in notebooks if nbgrader.is_graded(notebook)]:
        return nbgrader.read(graded, source)
    if source.is_file():
        raise Refusal(_why_not(notebooks[0]))
    return suite.read(source)


def _why_not(notebook: SourceNotebook) -> str:
    if any("otter.Notebook(" in cell.source for cell in notebook.cells):
        return f"{notebook.path} is what `otter assign` wrote. Give the master notebook from which it was made."
    return f"{notebook.path} has no cell that nbgrader grades, and no `# BEGIN QUESTION` cell of otter's."
