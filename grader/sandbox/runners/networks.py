"""Record the PyTorch networks of a case, and what it returns when their layers are drawn in the order of use."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any

from .. import codec, record, seeds, streams, timer
from ..recorders.parameters import Parameters, States

# All the replays of a case together may call layers so often. A long training is not done twice.
_MOST_REPLAYED_CALLS = 300
_LARGEST_VALUE = 2**21

_replays = False


def allow_replays() -> None:
    """Let this run make cases twice. The code may notice that, so the grader takes nothing else from such a run."""
    global _replays
    _replays = True


class Networks:
    """Follows one case from its start. It does nothing unless PyTorch is loaded."""

    def __init__(self) -> None:
        self._parameters = Parameters() if "torch.nn" in sys.modules else None
        self._start = seeds.states() if self._parameters else []
        self._replayed_calls = 0

    def noting(self) -> contextlib.AbstractContextManager[None]:
        """Return the context in which to make each of the case's calls."""
        return self._parameters.noting() if self._parameters else contextlib.nullcontext()

    def fields(self, replay: Callable[[], Any], step: str, seconds: float) -> dict[str, Any]:
        """Return these fields of a `Returned`. `replay` makes the case's calls anew, for the last one's value."""
        if not self._parameters or not (parameters := self._parameters.fields()):
            return {}
        fields: dict[str, Any] = {"parameters": parameters}
        if self._replayed_calls + self._parameters.layer_calls > _MOST_REPLAYED_CALLS:
            return fields
        now, stdout = seeds.states(), sys.stdout
        # The call itself has ended well, so no error in its replay may count against it.
        with contextlib.suppress(BaseException), streams.captured():
            if plan := self._parameters.plan_in_order_of_use():
                self._replayed_calls += self._parameters.layer_calls
                fields["needs_replay"] = True
                if _replays:
                    record.emit("Begin", step=step)
                    fields["replay"] = self._replay(replay, plan, seconds)
        seeds.restore(now)
        sys.stdout = stdout
        return fields

    def _replay(self, replay: Callable[[], Any], plan: list[States], seconds: float) -> dict[str, Any]:
        """Return the fields of a `Replay`."""
        seeds.restore(self._start)
        replayed = Parameters(plan)
        with timer.Limit(seconds), replayed.noting():
            value = codec.encode(replay(), drain=True, limit=_LARGEST_VALUE)
        return {"value": value, "parameters": replayed.fields()}
