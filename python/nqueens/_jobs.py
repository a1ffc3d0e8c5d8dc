"""Follows the native jobs, and stops each when its caller is interrupted or Python exits."""

import atexit
import os
import threading
import warnings
from contextlib import closing

from ._native import Estimate, Job
from ._progress import Listener

# The exit waits this long for a thread to close its bar. One that is stuck in `progress` never will.
_GRACE_SECONDS = 1.0

# Each job's event is set when its caller has left `run`.
_running: dict[Job, threading.Event] = {}
_exiting_thread: int | None = None


def run(job: Job, listener: Listener) -> int | Estimate:
    """Any exception waits until the work has stopped and is saved."""
    has_left = threading.Event()
    try:
        _running[job] = has_left
        if _exiting_thread not in (None, threading.get_ident()):
            job.stop()
        with closing(listener):
            _follow(job, listener)
        return job.answer()
    finally:
        _running.pop(job, None)
        has_left.set()


def _follow(job: Job, listener: Listener) -> None:
    try:
        for news in job:
            if isinstance(news, str):
                # Above this are `run`, the public function, and then its caller.
                warnings.warn(news, RuntimeWarning, stacklevel=4)
            elif news is not None:
                listener.tell(*news)
    finally:
        job.stop()


@atexit.register
def _stop_all() -> None:
    """Saves what other threads have counted, and ends their use of OpenCL before it is unloaded."""
    global _exiting_thread
    _exiting_thread = threading.get_ident()
    running = _running.copy()
    for job in running:
        job.stop()
    for has_left in running.values():
        has_left.wait(_GRACE_SECONDS)


if hasattr(os, "register_at_fork"):
    # A child has none of the jobs' threads, so its exit would wait for them for ever.
    os.register_at_fork(after_in_child=_running.clear)
