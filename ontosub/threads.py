"""Thread-level parallelism in which each thread uses one core.

No operation synchronizes threads internally, so a busy neighbor process costs little, and results do not depend on
the core count.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from ontosub.progress import Progress

_MAX_THREADS = 4
_POLL_INTERVAL_SECONDS = 0.1


def map_parallel[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `function(item)` for each of `items` in order, with a bounded number of results pending."""
    thread_count = min(os.process_cpu_count() or 1, _MAX_THREADS)
    with ThreadPoolExecutor(thread_count) as pool:
        yield from pool.map(function, items, buffersize=thread_count + 1)


def prefetch[Item](items: Iterator[Item], count: int) -> Generator[Item]:
    """Yield `items`, advancing the iterator on another thread by at most `count` items. None ends the iteration."""
    pool = ThreadPoolExecutor(1)
    try:
        pending = deque(pool.submit(next, items, None) for _ in range(count))
        while (item := pending.popleft().result()) is not None:
            pending.append(pool.submit(next, items, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def run_in_background[Result](task: Callable[[Progress], Result], progress: Progress) -> Iterator[Callable[[], Result]]:
    """Start `task` on another thread, and yield a function that waits for its result. Leaving the block cancels it.

    Only the waiting thread calls `progress`.
    """
    cancelled, finished = Event(), Event()
    latest_report: deque[tuple[str, float]] = deque(maxlen=1)

    def record_progress(stage: str, fraction: float) -> None:
        if cancelled.is_set():
            raise CancelledError
        latest_report.append((stage, fraction))

    def wait_for_result() -> Result:
        while not finished.wait(_POLL_INTERVAL_SECONDS):
            if latest_report:
                progress(*latest_report[-1])
        return future.result()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(task, record_progress)
        future.add_done_callback(lambda _: finished.set())
        try:
            yield wait_for_result
        finally:
            cancelled.set()


@contextmanager
def limit_native_threads() -> Iterator[None]:
    """Limit torch and BLAS to the calling thread."""
    import torch
    from threadpoolctl import threadpool_limits

    previous_count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(previous_count)
