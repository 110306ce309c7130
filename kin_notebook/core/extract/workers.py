"""Running a parser off the event loop: in a thread, or in a process whose hang or crash costs one page."""

import asyncio
import atexit
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, Generic, Self, TypeVar

from kin_notebook.core.extract.document import Payload
from kin_notebook.core.extract.formats import format_of
from kin_notebook.core.imports import import_quickly

Result = TypeVar("Result")

_THREAD_BYTES = 2_000_000  # a thread can't be stopped, so it gets only what ends quickly
_MAX_WORKERS = 16
_IDLE_SECONDS = 300
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc would hand each page's memory back to the system, only to ask for it again.
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
}
_HTML_READER, _PDF_READER = "kin_notebook.core.extract.html.reader", "kin_notebook.core.extract.pdf.reader"

_warmed: set[bool] = set()


class ParserError(Exception):
    """The parser hung, crashed or raised."""


async def parse(
    reader: Callable[..., Result], payload: Payload, *arguments: object, seconds: float, on_every_core: bool = False
) -> Result:
    with _failures_named(seconds):
        if (on_every_core or _is_risky(payload)) and _may_start_processes():
            with _Job(reader, (payload, *arguments), seconds) as job:
                return await asyncio.get_running_loop().run_in_executor(_dispatchers(), job.run)
        return await asyncio.to_thread(reader, payload, *arguments)


def parse_now(reader: Callable[..., Result], payload: Payload, *arguments: object, seconds: float) -> Result:
    """For a caller with nothing else to do: handing a page between threads takes a tenth as long as reading it."""
    with _failures_named(seconds):
        if _is_risky(payload) and _may_start_processes():
            with _Job(reader, (payload, *arguments), seconds) as job:
                return job.run()
        return reader(payload, *arguments)


def _is_risky(payload: Payload) -> bool:
    return len(payload.body) > _THREAD_BYTES or format_of(payload) in ("pdf", "xlsx")


@contextmanager
def _failures_named(seconds: float) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise ParserError(f"the parser was stopped after {seconds:g} s; the timeout setting governs that") from None
    except BrokenExecutor:
        raise ParserError("the parser crashed on this file") from None
    except Exception as error:
        raise ParserError(f"the parser failed on this file ({type(error).__name__})") from error


def warm_up(url: str) -> None:
    """Loads the parser that this URL will likely need while the request is on its way. Only the first time."""
    is_pdf = url.partition("?")[0].lower().endswith(".pdf")
    if is_pdf not in _warmed:
        _warmed.add(is_pdf)
        if not is_pdf:
            asyncio.get_running_loop().run_in_executor(None, import_quickly, _HTML_READER)
        elif _may_start_processes():
            _dispatchers().submit(_start_worker)


def _start_worker() -> None:
    worker, _ = _submit(_load, (_PDF_READER,))
    _idle_workers.append(worker)  # at once: the first job waits its turn there, and starts no second process


def _load(module: str) -> None:
    import_quickly(module)  # a module can't be sent back


class _Job(Generic[Result]):
    """Each worker is a pool of one, since a pool that loses a process fails everything that it was given."""

    def __init__(self, reader: Callable[..., Result], arguments: tuple[object, ...], seconds: float) -> None:
        self._reader, self._arguments, self._seconds = reader, arguments, seconds
        self._lock = threading.Lock()
        self._worker: Any = None
        self._abandoned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """A worker that is still held has hung, died or been given up on."""
        with self._lock:
            self._abandoned = True
            if self._worker:
                self._worker.shutdown(wait=False, kill_workers=True)

    def run(self) -> Result:
        with self._lock:
            if self._abandoned:
                raise CancelledError
            self._worker, future = _submit(self._reader, self._arguments)
        result: Result = future.result(self._seconds)
        with self._lock:
            if not self._abandoned:
                _idle_workers.append(self._worker)
                self._worker = None
        return result


_idle_workers: list[Any] = []  # last in, first out, so that single fetches keep one worker warm
atexit.register(_idle_workers.clear)  # loky complains of a pool that is collected any later


def _submit(reader: Callable[..., Any], arguments: tuple[object, ...]) -> tuple[Any, Any]:
    from loky import ProcessPoolExecutor

    while True:
        try:
            worker = _idle_workers.pop()
        except IndexError:
            worker = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, env=_WORKER_ENVIRONMENT)
            return worker, worker.submit(reader, *arguments)
        try:
            return worker, worker.submit(reader, *arguments)
        except BrokenExecutor:
            continue  # it was killed while idle


@cache
def _dispatchers() -> ThreadPoolExecutor:
    from loky import cpu_count

    return ThreadPoolExecutor(min(cpu_count(), _MAX_WORKERS), "kin-parse")


def _may_start_processes() -> bool:
    """A daemon process, such as a Dask worker, may not; its own supervisor deals with a crash."""
    import multiprocessing

    return not multiprocessing.current_process().daemon
