"""The connection to a Dask scheduler. No call through it can wait for ever on a machine that has gone."""

import asyncio
import concurrent.futures
import contextlib
import logging
import time
import warnings
from collections.abc import Awaitable, Callable
from typing import Any

from grader.execution.supervision import MachineFault
from grader.refusal import Refusal

_TICK = 0.2
_CLOSING_SECONDS = 2


class Unanswered(Exception):
    """The caller stopped waiting."""


class Scheduler:
    def __init__(self, address: str) -> None:
        try:
            import dask.config
            import dask.utils
            import distributed
        except ImportError as error:
            raise Refusal(
                f"--cluster needs Dask, which is an optional extra ({error}). "
                'In the grader\'s source folder, run: pip install ".[cluster]"'
            ) from None
        # What matters of Dask's reports on lost connections and other versions is said in our own words.
        for library in ("distributed", "distributed.client", "tornado", "asyncio"):
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module="distributed")
        self.patience = float(dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))
        # Dask's finaliser stalls, and prints a traceback, for a client that never connected. `close` does its work.
        connect: Any = type("Client", (distributed.Client,), {"__del__": lambda _: None})
        try:
            self._client = connect(address, timeout=self.patience, set_as_default=False, name="grader")
        except Exception as error:  # A bad address, a closed port and a wrong certificate each raise their own kind.
            cause = f"{error} ({error.__cause__})" if error.__cause__ else str(error) or type(error).__name__
            raise MachineFault(
                f"No Dask scheduler answered at {address}: {cause}\nGive the address that `dask scheduler` prints, "
                "such as tls://head:8786, and for TLS the certificates that docs/cluster.md describes."
            ) from None
        self.address: str = self._client.scheduler.address

    def workers(self) -> dict[str, dict[str, Any]]:
        """What the scheduler knows of each, by address."""
        identity = self._wait(lambda: self._client.scheduler.identity(n_workers=-1), self.within(self.patience))
        return dict(identity["workers"])

    @property
    def is_connected(self) -> bool:
        return bool(self._client.status == "running")

    def call(self, worker: str, wanted: Callable[[], bool], function: Callable[..., Any], *arguments: object) -> Any:
        """Call a function on a worker at once, for as long as the answer is `wanted`."""
        return self._wait(lambda: self._client.run(function, *arguments, workers=[worker]), wanted)[worker]

    def task(self, worker: str, wanted: Callable[[], bool], function: Callable[..., Any], *arguments: object) -> Any:
        """The same, in turn with the worker's other tasks."""
        return self._wait(lambda: self._client.submit(function, *arguments, workers=[worker], pure=False), wanted)

    @staticmethod
    def within(seconds: float) -> Callable[[], bool]:
        deadline = time.monotonic() + seconds
        return lambda: time.monotonic() < deadline

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CLOSING_SECONDS)

    def _wait(self, start: Callable[[], Awaitable[Any]], wanted: Callable[[], bool]) -> Any:
        async def outcome() -> Any:
            return await start()

        if not wanted():
            raise Unanswered("no answer came")
        future = asyncio.run_coroutine_threadsafe(outcome(), self._client.loop.asyncio_loop)
        while not concurrent.futures.wait([future], _TICK).done:
            if not wanted():
                with contextlib.suppress(RuntimeError):  # The connection's loop may have closed.
                    future.cancel()
                raise Unanswered("no answer came")
        return future.result()
