"""Read what a matplotlib figure shows, as plain data and without drawing it.

`panels` reads each pair of axes, with `axis` for the scales, `series` for lines, points, bars and areas, and `ink` for
whether they can be seen. `details` reads images, boxes and pies, and `tags` notes what a finished figure no longer
tells. Those two work only if the rubric watches `DETAILS`.
"""

from .details import forget
from .ink import NOTHING
from .panels import read
from .series import marked
from .tags import DETAILS, record_details

__all__ = ["DETAILS", "NOTHING", "forget", "marked", "read", "record_details"]
