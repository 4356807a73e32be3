"""Work that outlasts a click.

Streamlit stops a script whenever its user clicks, so a question or an upload runs in a thread of its own, and
the page only watches it.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from threading import Condition, Thread
from typing import Any, Generic, TypeVar

_Result = TypeVar("_Result")
Report = Callable[[Any], None]
_HEARTBEAT_SECONDS = 1


class Job(Generic[_Result]):
    def __init__(self, work: Callable[[Report], _Result]) -> None:
        """`work` starts at once, and is given a function by which to report its progress."""
        self._news: list[Any] = []
        self._changed = Condition()
        self._outcome: Future[_Result] = Future()
        Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[Report], _Result]) -> None:
        try:
            self._outcome.set_result(work(self._report))
        except Exception as error:
            self._outcome.set_exception(error)
        with self._changed:
            self._changed.notify_all()

    def _report(self, news: Any) -> None:
        with self._changed:
            self._news.append(news)
            self._changed.notify_all()

    @property
    def is_done(self) -> bool:
        return self._outcome.done()

    def wait(self, seconds: float | None = None) -> None:
        wait([self._outcome], seconds)

    def follow(self) -> Iterator[list[Any]]:
        """The news so far, until the work ends. It repeats, as a script can be stopped only as it draws."""
        seen: list[Any] = []
        while not self.is_done:
            yield (seen := self._news.copy())
            with self._changed:
                if len(self._news) == len(seen) and not self.is_done:
                    self._changed.wait(_HEARTBEAT_SECONDS)

    def result(self) -> _Result:
        """Raises whatever the work raised."""
        return self._outcome.result()
