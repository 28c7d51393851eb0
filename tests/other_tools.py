"""Notebooks for nbgrader and otter, and those tools themselves, in an environment of their own."""

import copy
import json
import os
import subprocess
import sys

VERSIONS = ("nbgrader==0.9.6", "otter-grader==7.0.0")


def install(folder):
    """Return a function that runs one of the tools' programs. The grader's own environment never gets them."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", folder, *VERSIONS], check=True)
    environment = {**os.environ, "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def run(*command, cwd):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def code(source, output=None, **metadata):
    outputs = []
    if output is not None:
        outputs = [
            {"output_type": "execute_result", "execution_count": 1, "metadata": {}, "data": {"text/plain": output}}
        ]
    count = 1 if outputs else None
    return {"cell_type": "code", "source": source, "metadata": metadata, "outputs": outputs, "execution_count": count}


def text(source, **metadata):
    return {"cell_type": "markdown", "source": source, "metadata": metadata}


def raw(source):
    return {"cell_type": "raw", "source": source, "metadata": {}}


def role(id, points=None, solution=False, task=False):
    """nbgrader's metadata. A cell with neither points nor a solution is read-only."""
    marks = {"grade_id": id, "grade": points is not None and not task, "solution": solution, "task": task}
    marks |= {"locked": not solution, "schema_version": 3}
    return marks if points is None else {**marks, "points": points}


def question(settings, solution, *tests, prompt="Do it."):
    """The cells of one of otter's questions."""
    cells = [
        raw(f"# BEGIN QUESTION\n{settings}"),
        text(prompt),
        raw("# BEGIN SOLUTION"),
        solution,
        raw("# END SOLUTION"),
    ]
    if tests:
        cells += [raw("# BEGIN TESTS"), *tests, raw("# END TESTS")]
    return [*cells, raw("# END QUESTION")]


def notebook(*cells):
    listed = [{"id": f"c{number}", **cell} for number, cell in enumerate(cells)]
    metadata = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
    return json.dumps({"cells": listed, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def filled_in(handout, changes):
    """Return a handout in which each cell that holds a key has that text. A number counts among those that hold it.

    None deletes the cell.
    """
    stored = json.loads(handout)
    cells = copy.deepcopy(stored["cells"])
    for key, source in changes.items():
        wanted, count = key if isinstance(key, tuple) else (key, 0)
        holding = [number for number, cell in enumerate(stored["cells"]) if wanted in "".join(cell["source"])]
        cells[holding[count]]["source"] = source
    return json.dumps({**stored, "cells": [cell for cell in cells if cell["source"] is not None]})


def without_metadata(work):
    stored = json.loads(work)
    cells = [{key: value for key, value in cell.items() if key != "id"} | {"metadata": {}} for cell in stored["cells"]]
    return json.dumps({**stored, "cells": cells, "nbformat_minor": 4})
