"""Score every pair of a class with copydetect's defaults, and write the scores as JSON."""

import itertools
import json
import sys
from pathlib import Path

from copydetect import CopyDetector

if __name__ == "__main__":
    detector = CopyDetector(test_dirs=[sys.argv[1]], extensions=["py"], silent=True)
    detector.run()
    tested = enumerate(Path(file).parent.name for file in detector.test_files)
    references = enumerate(Path(file).parent.name for file in detector.ref_files)
    scores = [
        [one, other, float(detector.similarity_matrix[row, column].max())]
        for (row, one), (column, other) in itertools.product(tested, references)
        if one < other
    ]
    Path(sys.argv[2]).write_text(json.dumps(scores))
