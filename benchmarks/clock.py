"""The clock for work that may start other processes, as owlready2's parser and a large classification do."""

import os
import time


def get_cpu_seconds() -> float:
    """Return the CPU time of this process and of its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
