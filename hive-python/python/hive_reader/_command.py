"""The `hive-reader` command, which the native module holds."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would only note Ctrl-C until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["hive-reader", *sys.argv[1:]])
