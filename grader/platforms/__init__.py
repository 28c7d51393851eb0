"""Learning platforms: their downloads, rosters, deadlines and gradebooks.

All that is particular to a platform is in its module in `supported/`. The other modules ask a `Platform`.
"""

from .attempts import Wanted
from .classes import read_class
from .people import Class, HandIn, Person, Student

__all__ = ["Class", "HandIn", "Person", "Student", "Wanted", "read_class"]
