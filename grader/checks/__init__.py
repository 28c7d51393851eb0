"""Pure functions from observations to a `Finding`."""

from grader.compare.numbers import Tolerance
from grader.compare.values import not_plain
from grader.compare.written_numbers import numbers_in
from grader.finding import Cause, Finding
from grader.observation import Axes, Series
from grader.source.files import Source, sources

from .check import Check, Evidence, all_of, any_of, wrap
from .code.banned import banned
from .code.main_guard import main_guard
from .crashes import stopped, troubles
from .custom import check
from .documents.manual import manual
from .documents.reports import captions, report, shows_values
from .documents.table import table
from .figures.figure import figure
from .functions.returns import as_numbers, results, returns
from .learning.fits import Fit, fits
from .learning.folds import probe_targets, recover_folds
from .notebooks.completion import completes
from .notebooks.search import Search, overlap
from .notebooks.sections import axes_in, not_found
from .output.layout import layout, same_output
from .output.printed import printed

__all__ = [
    "Axes",
    "Cause",
    "Check",
    "Evidence",
    "Finding",
    "Fit",
    "Search",
    "Series",
    "Source",
    "Tolerance",
    "all_of",
    "any_of",
    "as_numbers",
    "axes_in",
    "banned",
    "captions",
    "check",
    "completes",
    "figure",
    "fits",
    "layout",
    "main_guard",
    "manual",
    "not_found",
    "not_plain",
    "numbers_in",
    "overlap",
    "printed",
    "probe_targets",
    "recover_folds",
    "report",
    "results",
    "returns",
    "same_output",
    "shows_values",
    "sources",
    "stopped",
    "table",
    "troubles",
    "wrap",
]
