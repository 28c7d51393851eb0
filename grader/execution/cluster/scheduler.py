"""The connection to a Dask scheduler. No call through it can wait for ever on a machine that has gone."""

import asyncio
import concurrent.futures
import contextlib
import logging
import time
import warnings
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from grader.execution.supervision import MachineFault
from grader.refusal import Refusal

_TICK_SECONDS = 0.2
_CLOSING_SECONDS = 2


class Unanswered(Exception):
    """The caller stopped waiting."""


class WorkersDied(Exception):
    """Dask gave a task up, since each worker that had it died."""

    def __init__(self, count: int) -> None:
        super().__init__(f"{count} workers died while they had it")
        self.count = count


def within(seconds: float) -> Callable[[], bool]:
    """Return a function that is true for so long."""
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() < deadline


class Scheduler:
    """A client of a scheduler. A method that takes `wanted` raises `Unanswered` as soon as that is false."""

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
        self.given_address = address
        self.patience = float(dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))
        """How many seconds to wait for the scheduler, or for a worker to join."""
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

    @property
    def is_connected(self) -> bool:
        return bool(self._client.status == "running")

    def workers(self) -> dict[str, dict[str, Any]]:
        """Return what the scheduler knows of each worker, by its address."""
        identity = self._wait(lambda: self._client.scheduler.identity(n_workers=-1), within(self.patience))
        return dict(identity["workers"])

    def tasks_on(self, workers: Sequence[str]) -> set[str]:
        """Return the keys of the tasks that these workers have been given and not finished."""
        if not workers:
            return set()
        # Of all workers, since the scheduler fails on the address of one that has just left.
        by_worker = self._wait(self._client.processing, within(self.patience))
        return {key for worker in workers for key in by_worker.get(worker, ())}

    def call(self, worker: str, wanted: Callable[[], bool], function: Callable[..., Any], *arguments: object) -> Any:
        """Call a function on one worker, at once."""
        return self._wait(lambda: self._client.run(function, *arguments, workers=[worker]), wanted)[worker]

    def task(
        self,
        key: str,
        workers: Sequence[str],
        wanted: Callable[[], bool],
        function: Callable[..., Any],
        *arguments: object,
    ) -> Any:
        """Call a function as a task, on whichever of the workers Dask chooses."""
        from distributed import KilledWorker

        try:
            return self._wait(lambda: self._client.submit(function, *arguments, key=key, workers=workers), wanted)
        except KilledWorker as killed:
            raise WorkersDied(killed.allowed_failures + 1) from killed

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CLOSING_SECONDS)

    def _wait(self, start: Callable[[], Awaitable[Any]], wanted: Callable[[], bool]) -> Any:
        """Start something on the client's event loop, and wait in this thread for its result."""

        async def outcome() -> Any:
            return await start()

        def check() -> None:
            if not self.is_connected:  # Dask would try to connect again, for as long as its patience lasts.
                raise Unanswered("the connection closed")
            if not wanted():
                raise Unanswered("no answer came")

        check()
        future = asyncio.run_coroutine_threadsafe(outcome(), self._client.loop.asyncio_loop)
        try:
            while not concurrent.futures.wait([future], _TICK_SECONDS).done:
                check()
        except Unanswered:
            with contextlib.suppress(RuntimeError):  # The connection's loop may have closed.
                future.cancel()
            raise
        return future.result()
