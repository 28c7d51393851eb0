"""Run a `Submission` and bring back an `Observation`: plain data about what it did."""

from grader.source.outline import Section

from .executor import Executor, Observing, why_unconfinable
from .runs.code import Code
from .runs.run import Calls, Data, Limits, Module, Notebook, Report, Run, Script, Scripts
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
