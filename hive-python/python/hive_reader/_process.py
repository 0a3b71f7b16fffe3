"""What a read needs of the interpreter around its exit, a fork and a signal."""

import atexit
import os
import signal
import sys
from functools import cache

from . import _native

os.register_at_fork(after_in_child=_native.after_fork)


def close_first_at_exit() -> None:
    """DuckDB's own exit function waits for its scans, and the last to register runs first."""
    _register("duckdb" in sys.modules)


@cache
def _register(_after_duckdb: bool) -> None:
    atexit.register(_native.at_exit)


def raise_on_interrupt(error: BaseException) -> None:
    """Makes the next SIGINT, and that one only, raise `error`. It works on the main thread alone."""
    previous = signal.getsignal(signal.SIGINT)
    if previous is None:
        raise ValueError("SIGINT has a handler that Python could not put back")

    def raise_once(*_: object) -> None:
        signal.signal(signal.SIGINT, previous)
        raise error

    signal.signal(signal.SIGINT, raise_once)
