"""Score every pair of a class with compare50's default ranking, and write the scores as JSON."""

import json
import sys
from pathlib import Path

from compare50 import _api, _data, passes

if __name__ == "__main__":
    _api.Executor = _api.FauxExecutor
    preprocessor = _data.Preprocessor(passes.structure.preprocessors)
    folders = sorted(Path(sys.argv[1]).iterdir())
    submissions = {_data.Submission(folder, ["hw5.py"], preprocessor=preprocessor) for folder in folders}
    with _api.progress_bar(disable=True):
        scores = _api.rank(submissions, set(), set(), passes.structure, n=len(folders) ** 2)
    Path(sys.argv[2]).write_text(
        json.dumps([[each.sub_a.path.name, each.sub_b.path.name, each.score] for each in scores])
    )
