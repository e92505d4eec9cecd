import threading
from itertools import count

import pytest

from ontosub.progress import ignore_progress
from ontosub.threads import map_parallel, prefetch, run_in_background


def test_results_preserve_input_order():
    assert list(map_parallel(abs, range(0, -50, -1))) == list(prefetch(iter(range(50)), 3)) == list(range(50))


def test_closing_prefetch_stops_consuming_its_input():
    counter = count()
    items = prefetch(counter, 3)
    next(items)
    items.close()
    assert next(counter) <= 4


def test_cancellation_stops_the_background_thread():
    def run_forever(progress):
        while True:
            progress("working", 0.5)

    def cancel(stage, fraction):
        raise KeyboardInterrupt(stage)

    thread_count = threading.active_count()
    with pytest.raises(KeyboardInterrupt, match="working"), run_in_background(run_forever, cancel) as result:
        result()
    assert threading.active_count() == thread_count


def test_exception_propagates_to_the_waiting_thread():
    with pytest.raises(ZeroDivisionError), run_in_background(lambda _: 1 / 0, ignore_progress) as result:
        result()
