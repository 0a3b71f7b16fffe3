"""Hooks that keep reads safe across interpreter exit, forks and signals."""

import atexit
import os
import sys
from functools import cache
from typing import NoReturn

from . import _native

if sys.platform != "win32":
    os.register_at_fork(after_in_child=_native.after_fork)


def close_first_at_exit() -> None:
    """Makes open reads close at exit before DuckDB's exit function, which waits for its scans.

    `atexit` runs the latest registration first, so this registers again once DuckDB is imported.
    """
    _register("duckdb" in sys.modules)


@cache
def _register(_after_duckdb: bool) -> None:
    atexit.register(_native.at_exit)


def raise_in_caller(error: BaseException) -> None:
    """Raises `error` in the frame that called into native code, as soon as that call ends.

    Sending a signal would be too late: the call's own exception would already have passed the
    caller's `except KeyboardInterrupt`. Only a trace function runs early enough to replace that
    exception.
    """

    def raise_once(*_: object) -> NoReturn:
        sys.settrace(None)
        raise error

    sys._getframe(1).f_trace = raise_once
    sys.settrace(lambda *_: None)
