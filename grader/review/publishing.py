"""Keep the reports up with the marks while people mark."""

import threading
import time
from collections.abc import Callable, Collection

from grader.gradebook import Store
from grader.refusal import Refusal
from grader.reporting import Publisher

_STUDENTS_AT_ONCE = 20
_LONGEST_PAUSE = 2


class LivePublisher:
    """Writes a student's own files before the marker goes on, and the class's just after, in a thread."""

    def __init__(self, store: Store, warn: Callable[[str], None]) -> None:
        self._store = store
        self._warn = warn
        self._publisher = Publisher(store)
        self._behind = threading.Event()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, daemon=True)
        self.warning = ""
        """Why the reports are behind the marks."""

    def __enter__(self) -> "LivePublisher":
        self._behind.set()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._behind.set()
        self._thread.join()
        self._current().catch_up()

    def changed(self, students: Collection[str]) -> None:
        """Publish these students' new marks."""

        def write() -> None:
            publisher = self._current()
            for student in sorted(students)[:_STUDENTS_AT_ONCE]:
                publisher.student(student)

        self._publish(write)
        self._behind.set()

    def _keep_up(self) -> None:
        pause = 0.0
        # In a large class this takes a while, and the marker's next answer comes first.
        while self._behind.wait() and not self._closed.wait(pause):
            self._behind.clear()
            started = time.monotonic()
            self._publish(lambda: self._current().catch_up())
            pause = min(2 * (time.monotonic() - started), _LONGEST_PAUSE)

    def _current(self) -> Publisher:
        """Return a publisher with today's title and templates, which a regrade may have changed."""
        now, known = self._store.assignment, self._publisher.course
        if (now.title, now.templates) != (known.title, known.templates):
            self._publisher = Publisher(self._store)
        return self._publisher

    def _publish(self, write: Callable[[], object]) -> None:
        try:
            write()
            self.warning = ""
        except (Refusal, OSError) as error:  # Such as grades.csv being open in Excel.
            warning = f"The marks are saved, but the reports are behind. {error}"
            if warning != self.warning:
                self._warn(warning)
            self.warning = warning
