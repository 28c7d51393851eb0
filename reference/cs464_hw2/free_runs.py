"""Run work that lacks the starter's functions: its scripts or its notebook, on the data and on altered data."""

import functools

import numpy as np

from grader import Data, Evidence, Limits, Notebook, Observation, Run, Scripts, Source, axes_in

from . import tables
from .printouts import Printout
from .tables import CARS, MPG, PATIENTS, TRAINING_PATIENTS
from .work import all_sources, data_named, notebooks, python_files

# A script that takes longer is stopped, and what came before counts.
LIMITS = Limits(cpu=10)
SCRIPTS = Scripts(limits=LIMITS)
# No reader takes these bytes, so part 2 fails at once and the parts after it are reached.
WITHOUT_PART_2 = [Data(name, b"\xff\xfe\xfd") for name in ("ovariancancer.csv", "ovariancancer_labels.csv")]
PART_OF_FILE = {CARS: 1, PATIENTS: 3}

_read_table = functools.lru_cache(maxsize=8)(tables.from_csv)


def table_in_use(evidence: Evidence, file: str) -> np.ndarray:
    """Read a data file as the student's code finds it."""
    return _read_table(evidence.inputs[file])


def run_on(evidence: Evidence, file: str) -> Run:
    """Return what works on this data file: the scripts, unless only a notebook names it."""

    def names_the_file(source: Source) -> bool:
        return source.tree is not None and any(part == PART_OF_FILE[file] for _, part in data_named(source.tree))

    def choose() -> Run:
        scripts = python_files(evidence)
        if any(names_the_file(script) for script in scripts):
            return SCRIPTS
        for run, source in notebooks(evidence):
            if names_the_file(source):
                return run
        if scripts:
            return SCRIPTS
        first_notebook, _ = notebooks(evidence)[0]
        return first_notebook

    return evidence.submission.remembered(("run for", file), choose)


def seen_on(evidence: Evidence, file: str) -> Observation:
    """Observe what works on this data file. Work that has a part 2 is run without it, since that takes hours."""
    run = run_on(evidence, file)
    trees = [source.tree for source in all_sources(evidence) if source.tree]
    has_part_2 = any(part == 2 for tree in trees for _, part in data_named(tree))
    return evidence.seen(_past_part_2(run) if has_part_2 else run)


def seen_on_altered(evidence: Evidence, file: str) -> tuple[Observation, np.ndarray]:
    """Observe it again on altered data, and return that file's altered table too."""
    run = _on_altered_data(run_on(evidence, file), evidence.inputs[CARS], evidence.inputs[PATIENTS])
    altered = next(data for data in run.data if data.name == file)
    return evidence.seen(run), _read_table(altered.read())


def printout_of(evidence: Evidence, seen: Observation) -> Printout:
    """Read the numbers that a run printed, or wrote into its figures, once."""
    text = "\n".join([seen.stdout, *(text for axes in axes_in(seen) for text in (axes.title, *axes.texts))])
    return evidence.submission.remembered(("printout", text), lambda: Printout(text))


@functools.lru_cache(maxsize=8)
def _on_altered_data(run: Run, cars_file: bytes, patients_file: bytes) -> Run:
    """Make a hidden run with other MPGs and other test patients. Sizes stay, since scripts have them typed in."""
    generator = np.random.RandomState(1464)
    cars, patients = _read_table(cars_file).copy(), _read_table(patients_file).copy()
    cars[:, MPG] = (1.3 * cars[:, MPG] + generator.uniform(0, 6, len(cars))).round(1)
    test_size = len(patients) - TRAINING_PATIENTS
    patients[TRAINING_PATIENTS:] = generator.permutation(patients[:TRAINING_PATIENTS])[:test_size]
    data = [Data(CARS, tables.as_csv(cars)), Data(PATIENTS, tables.as_csv(patients))]
    return _on(run, data, name="altered")


@functools.lru_cache(maxsize=8)
def _past_part_2(run: Run) -> Run:
    return _on(run, [], name="past-part-2")


def _on(run: Run, data: list[Data], name: str) -> Run:
    """Make a hidden run of parts 1 and 3 on this data."""
    if isinstance(run, Notebook):
        return run.on(*data, *WITHOUT_PART_2)
    return Scripts(data=[*data, *WITHOUT_PART_2], hidden=True, limits=LIMITS, name=name, past_errors=True)
