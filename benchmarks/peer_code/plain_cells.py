"""Only run the code cells of the notebook in the current folder, as one plain Python program."""

import json
import sys
import types
from pathlib import Path


def run_cells() -> None:
    # One sample fetches the data with `pods`. The data is here already, so that does nothing, as under the grader.
    pods = sys.modules["pods"] = types.ModuleType("pods")
    vars(pods)["util"] = types.SimpleNamespace(download_url=lambda url: None)
    variables: dict[str, object] = {"__name__": "__main__"}
    for cell in json.loads(next(Path.cwd().glob("*.ipynb")).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), variables)


if __name__ == "__main__":
    run_cells()
