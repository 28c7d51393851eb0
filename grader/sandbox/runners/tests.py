"""Run test suites against the work, which is in another process."""

from typing import Any


def run(request: dict[str, Any]) -> None:
    from ..suites.tests import own_process  # Only a process for tests has loaded pytest.

    own_process.run(request)


def grants(request: dict[str, Any]) -> list[tuple[str, str]]:
    """The tests may use the work's folder. The work may not use theirs."""
    return [("own", request["shared_folder"])]
