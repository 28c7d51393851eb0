"""Run a `Submission` and bring back an `Observation`: plain data about what it did."""

from grader.source.outline import Section

from .executor import Executor, Observing, why_unconfinable
from .limits import Limits
from .runs.calls import Calls
from .runs.code import Code
from .runs.data import Data
from .runs.module import Module
from .runs.notebook import Notebook
from .runs.report import Report
from .runs.run import Run
from .runs.script import Script
from .runs.scripts import Scripts
from .supervision import MachineFault

__all__ = [
    "Calls",
    "Code",
    "Data",
    "Executor",
    "Limits",
    "MachineFault",
    "Module",
    "Notebook",
    "Observing",
    "Report",
    "Run",
    "Script",
    "Scripts",
    "Section",
    "why_unconfinable",
]
