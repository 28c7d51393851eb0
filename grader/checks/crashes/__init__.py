"""Say how a run ended early, what that means, and whether it is the student's doing.

`endings` has the findings for a run, a cell and a call. It takes its words from `limits`, and for an error from the
language in which that was raised. `doubts` knows what may have spoiled a run that went on.
"""

from .doubts import doubt
from .endings import explain_cell, explain_exit, explain_step, stopped, troubles, unreached

__all__ = ["doubt", "explain_cell", "explain_exit", "explain_step", "stopped", "troubles", "unreached"]
