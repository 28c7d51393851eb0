"""Pure functions from observations to a `Finding`."""

from grader.compare.kinds import as_numbers, not_plain
from grader.compare.numbers import Tolerance
from grader.compare.written_numbers import numbers_in
from grader.finding import Cause, Finding, quoted
from grader.observation import Axes, Series
from grader.sandbox.seeds import GRADERS_SEED
from grader.source.files import Source, sources

from .charging import charged_once
from .check import Check, Evidence, all_of, any_of, wrap
from .code.banned import banned
from .code.ends_cleanly import ends_cleanly
from .code.main_guard import main_guard
from .code.matlab_source import matlab_source
from .crashes import stopped, troubles
from .custom import check
from .documents.manual import manual
from .documents.reports import captions, report, shows_values
from .documents.table import table
from .figures.figure import figure
from .figures.histograms import histograms_in
from .figures.markers import Line, lines_showing
from .functions.each_call import Answer, answers, each_call
from .functions.estimates import estimates
from .functions.results import results
from .functions.returns import returns
from .learning.descent import Descent, Descents, descents
from .learning.fits import Fit, fits
from .learning.folds import probe_targets, recover_folds
from .learning.libraries import CROSS_VALIDATORS, CURVE_FITTERS, MODEL_LIBRARIES
from .learning.model_score import model_score
from .learning.seeds import SEEDERS, splits_from_seed
from .learning.tuning import Tuning
from .notebooks.completion import completes
from .notebooks.headings import answer_section, numbered_section
from .notebooks.rows import overlap
from .notebooks.search import Search
from .notebooks.sections import axes_in, not_found
from .output.layout import layout
from .output.printed import printed
from .output.same_output import same_output
from .suites.passes import passes
from .variables.self_checks import variable_digest, variable_shape
from .variables.value import variable
from .ways import Way, close, fault, first_way

__all__ = [
    "CROSS_VALIDATORS",
    "CURVE_FITTERS",
    "GRADERS_SEED",
    "MODEL_LIBRARIES",
    "SEEDERS",
    "Answer",
    "Axes",
    "Cause",
    "Check",
    "Descent",
    "Descents",
    "Evidence",
    "Finding",
    "Fit",
    "Line",
    "Search",
    "Series",
    "Source",
    "Tolerance",
    "Tuning",
    "Way",
    "all_of",
    "answer_section",
    "answers",
    "any_of",
    "as_numbers",
    "axes_in",
    "banned",
    "captions",
    "charged_once",
    "check",
    "close",
    "completes",
    "descents",
    "each_call",
    "ends_cleanly",
    "estimates",
    "fault",
    "figure",
    "first_way",
    "fits",
    "histograms_in",
    "layout",
    "lines_showing",
    "main_guard",
    "manual",
    "matlab_source",
    "model_score",
    "not_found",
    "not_plain",
    "numbered_section",
    "numbers_in",
    "overlap",
    "passes",
    "printed",
    "probe_targets",
    "quoted",
    "recover_folds",
    "report",
    "results",
    "returns",
    "same_output",
    "shows_values",
    "sources",
    "splits_from_seed",
    "stopped",
    "table",
    "troubles",
    "variable",
    "variable_digest",
    "variable_shape",
    "wrap",
]
