"""What a run did, as plain data. Checks import this, and not the machinery that makes runs."""

from .events import (
    Call,
    Crash,
    Drift,
    Ending,
    Exited,
    Place,
    Plain,
    Print,
    Redirected,
    Refused,
    Stack,
    Stop,
    UsedRandom,
    Warned,
)
from .figures import Axes, Axis, Box, Figure, Grid, Series, Slice, drawing_type, picture_type
from .loops import Looped
from .observation import UNTIMED, Observation
from .steps import Begin, Cell, Step
from .suites import COLLECTING, Tested
from .timing import TimeOut, Timing
from .values import Origin, Parameter, Returned, Stored, Use, Variable, decoded

__all__ = [
    "COLLECTING",
    "UNTIMED",
    "Axes",
    "Axis",
    "Begin",
    "Box",
    "Call",
    "Cell",
    "Crash",
    "Drift",
    "Ending",
    "Exited",
    "Figure",
    "Grid",
    "Looped",
    "Observation",
    "Origin",
    "Parameter",
    "Place",
    "Plain",
    "Print",
    "Redirected",
    "Refused",
    "Returned",
    "Series",
    "Slice",
    "Stack",
    "Step",
    "Stop",
    "Stored",
    "Tested",
    "TimeOut",
    "Timing",
    "Use",
    "UsedRandom",
    "Variable",
    "Warned",
    "decoded",
    "drawing_type",
    "picture_type",
]
