"""Say how a run ended early, what that means, and whether it is the student's doing.

`endings` has the findings for a run, a cell and a call. It takes its words from `python_errors`, `octave_errors` and
`limits`. `grader_faults` knows the errors that come from grading itself, and `doubts` what may have spoiled a run that
went on.
"""

from .doubts import doubt
from .endings import explain_cell, explain_exit, explain_step, stopped, troubles, unreached

__all__ = ["doubt", "explain_cell", "explain_exit", "explain_step", "stopped", "troubles", "unreached"]
