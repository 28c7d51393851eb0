"""The table of platforms. To add one, write a module with its `Platform`, and add a row here."""

from grader.platforms.platform import Platform

from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .folder import PlainFolder
from .gradescope import Gradescope
from .moodle import Moodle
from .repositories import Repositories

# The first that recognises a download or a gradebook has it, so those whose signs may fit by chance come last.
PLATFORMS: tuple[Platform, ...] = (
    Gradescope(),
    Moodle(),
    Brightspace(),
    Blackboard(),
    Canvas(),
    Repositories(),
    PlainFolder(),
)

NO_PLATFORM = Platform()
"""That of a table which the instructor typed."""

_BY_NAME = {platform.name: platform for platform in PLATFORMS}


def platform_named(name: str) -> Platform:
    """Return the platform of a `Person` or a `Class`."""
    return _BY_NAME.get(name, NO_PLATFORM)
