"""Read what a matplotlib figure shows, as plain data and without drawing it.

`panels` reads each pair of axes, with `axis` for the scales, `series` and `endless_lines` for lines, points, bars and
areas, and `ink` for whether they can be seen. The rest work only if the rubric watches `DETAILS`: `details` reads
images, boxes and pies, `large_grids` sums up a large image, `legend` names series, and `tags` notes what a finished
figure no longer tells.
"""

from .details import forget
from .ink import NOTHING
from .panels import read
from .series import marked, packed
from .tags import DETAILS, record_details

__all__ = ["DETAILS", "NOTHING", "forget", "marked", "packed", "read", "record_details"]
