"""Run free-form work on a narrow table of spectra, with its gradient ascent shortened, so that part 2 takes seconds."""

import functools
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np

from grader import Data, Descents, Evidence, Limits, Notebook, Run, Script, Scripts, Source, Way, descents

from . import tables
from .work import data_named, notebooks, python_files

SPECTRA, LABELS = "ovariancancer.csv", "ovariancancer_labels.csv"
SHIFTS = [1.5, -0.5, 0.9, 0.1, 0.6, -0.2, 1.1, 0.3]
"""How far each feature's mean differs between the classes."""
LENGTHS = range(2, len(SHIFTS) + 2)
LIMITS = Limits(cpu=10)

Array = np.ndarray


def _sigmoid(scores: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-scores)))


def _ascents(predict: Callable[[Array], Array], sign: int = 1) -> list[Callable[..., Array]]:
    """Return the gradients that an ascent goes against: averaged over the rows, and summed."""
    return [
        lambda X, y, w: sign * X.T @ (predict(X @ w) - y) / len(y),
        lambda X, y, w: sign * X.T @ (predict(X @ w) - y),
    ]


GRADIENTS = [
    *(Way(each) for each in _ascents(_sigmoid)),
    *(Way(each, "The weights move against the gradient.", advice="Ascent adds it.") for each in _ascents(_sigmoid, -1)),
    *(
        Way(each, "The gradient is that of linear regression.", advice="Put the scores through the sigmoid first.")
        for each in _ascents(lambda scores: scores)
    ),
    *(
        Way(each, "The gradient uses predicted classes.", advice="It needs the probabilities, before any rounding.")
        for rounded in (lambda scores: 1.0 * (scores > 0), lambda scores: 1.0 * (scores >= 0))
        for each in _ascents(rounded)
    ),
]


@functools.lru_cache(maxsize=2)
def people(labels_file: bytes) -> tuple[Array, Array]:
    """Return the narrow table, after a column of ones, and the labels in use, whose positions code may have typed in.

    The features share much of their noise, so that longer training gives other accuracies.
    """
    y = tables.from_csv(labels_file).ravel()
    normal = np.random.RandomState(2464).normal
    noise = normal(size=(len(y), 1)) + 0.6 * normal(size=(len(y), len(SHIFTS)))
    return np.column_stack([np.ones(len(y)), (0.1 + noise + np.outer(y - 0.5, SHIFTS)).round(8)]), y


def _names_the_spectra(source: Source) -> bool:
    return source.tree is not None and any(part == 2 for _, part in data_named(source.tree))


def _run(evidence: Evidence) -> Run | None:
    """Return what works on the spectra: the one script that names them, or else all scripts, or else a notebook."""
    X, _ = people(evidence.inputs[LABELS])
    data = Data(SPECTRA, tables.as_csv(X[:, 1:]))
    scripts = python_files(evidence)
    naming = [PurePosixPath(script.path) for script in scripts if _names_the_spectra(script)]
    imported = {part for script in scripts for name in script.imports for part in name.split(".")}
    if len(naming) == 1 and naming[0].stem not in imported and len(naming[0].parts) == 1:
        return Script(naming[0].name, data=[data], hidden=True, limits=LIMITS)
    if naming:
        return Scripts(data=[data], hidden=True, limits=LIMITS)
    found: list[Notebook] = [run for run, source in notebooks(evidence) if _names_the_spectra(source)]
    return found[0].on(data) if found else None


def shortened(evidence: Evidence) -> Descents | None:
    """Return the ascents on the narrow table, or None if no code names the spectra."""
    run = evidence.submission.remembered("run on narrow spectra", lambda: _run(evidence))
    return None if run is None else descents(evidence, run, GRADIENTS, lengths=LENGTHS)
