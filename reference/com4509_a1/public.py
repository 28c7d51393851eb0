"""The questions, and the checks that give nothing away."""

import math
import re

from grader import (
    SEEDERS,
    Finding,
    Late,
    Limits,
    Notebook,
    Observation,
    Question,
    Rubric,
    answer_section,
    check,
    completes,
    manual,
    not_found,
)

from .air_quality import air_quality

# The handout's first cell downloads the data, which is already here, and unpacks it.
NO_DOWNLOADS = """
import contextlib, sys, types, urllib.request, zipfile
with contextlib.suppress(OSError, KeyError):
    zipfile.ZipFile("AirQualityUCI.zip").extract("AirQualityUCI.csv")
pods = sys.modules["pods"] = types.ModuleType("pods")
pods.util = sys.modules["pods.util"] = types.ModuleType("pods.util")
pods.access = pods.util
pods.util.download_url = lambda *args, **options: None
urllib.request.urlretrieve = lambda url, filename="AirQualityUCI.zip", *args, **options: (filename, None)
"""
# The handout's own headings, under which its text goes on.
HANDOUT_HEADINGS = [
    r"question \d\s*(?::|$)",
    r"optimi[sz]ing the objective function",
    r"using ridge regression to predict",
    r"preprocessing the data\W*$",
    r"training and validation stages",
]

sections = {f"Q{number}": answer_section(number) for number in range(1, 8)}
sections["Q8"] = answer_section(8, seconds=60)

notebook = Notebook(
    "*UCard*.ipynb",
    sections,
    breaks="|".join(HANDOUT_HEADINGS),
    provided=NO_DOWNLOADS,
    watch=SEEDERS,
    limits=Limits(cpu=15, memory=2048),
)


def card_seed(seen: Observation) -> int | None:
    """Return the last five digits of the card number in the notebook's name, if it has one."""
    numbers = re.findall(r"\d{5,}", seen.entry)
    if not numbers:
        return None
    return int(max(numbers, key=len)[-5:])


def seeds_until(seen: Observation, section: str) -> list[int]:
    """List the whole numbers that random generators were given by the end of a section."""
    last = max((cell.number for cell in seen.cells_in(section)), default=math.inf)
    return [number for call in seen.calls if call.cell <= last for number in call.integers]


def seed_is_given(seen: Observation) -> Finding:
    """Q3: some generator is seeded with the card's digits."""
    seed = card_seed(seen)
    if seed is None:
        return Finding(None, "The file's name holds no UCard number, so a person will check the seed.")
    given = seeds_until(seen, "Q3")
    if seed in given:
        return Finding(1)
    what = f"The split is not seeded with {seed}, the last five digits of the card number in the file's name."
    if given and seen.cells_in("Q3"):
        return Finding(0, what, cause="seed")
    return not_found(what, seen, notebook, "Q3", sure=True)


rubric = Rubric(
    "COM4509 Assignment 1: Ridge regression",
    Question("Q1", 2, "The objective in matrix form", manual("Q1", notebook, code=True)),
    Question("Q2", 2, "Its gradient and minimum", manual("Q2", notebook, code=True)),
    Question("Q3", 1, "The split", check(notebook)(seed_is_given)),
    Question("Q4", 3, "Missing values", completes("Q4", notebook)),
    Question("Q5", 2, "Normalising", completes("Q5", notebook), manual("Q5", notebook).worth(0.5)),
    Question("Q6", 3, "Choosing α", completes("Q6", notebook), manual("Q6", notebook).worth(0.5)),
    Question("Q7", 2, "The test error", completes("Q7", notebook), manual("Q7", notebook).worth(0.5)),
    Question("Q8", 5, "Minibatch descent", completes("Q8", notebook), manual("Q8", notebook).worth(1.5)),
    data=[air_quality],
    late=Late(5, of="earned", days="working", cutoff=7),
    archive="COM4509-6509_Assignment_1_UCard_{number}.ipynb",
)
