"""Runs a read in a separate process, the relay, which can cancel it if the caller is killed.

Ray ends a task by killing its worker, so no clean-up runs in the worker. Over HTTP, or behind a
gateway, the server would then keep running the query. The relay notices that its socket to the
worker has closed, and cancels the query.
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any, Union

import pyarrow

from . import _native
from ._config import Config
from ._errors import Error, InternalError
from ._result import Result

# Ray also kills a worker's children and its process group. The relay escapes the first by forking,
# and the second by starting in a new session.
_PROGRAM = """\
import os, sys
if os.fork() == 0:
    sys.path[:] = sys.argv[2:]
    from hive_reader._relay import serve
    serve(int(sys.argv[1]))
"""


@dataclass(frozen=True, repr=False)
class Query:
    sql: str
    columns: str

    def start(self, hive: _native.Hive) -> _native.Rows:
        return hive.query(self.sql, self.columns, None)


@dataclass(frozen=True, repr=False)
class Table:
    name: str
    columns: list[str] | None
    filter: str | None
    limit: int | None
    route: str
    pushed: tuple[object, ...] | None = None

    def scan(self, hive: _native.Hive) -> _native.Scan:
        scan = hive.scan(self.name, self.columns, self.filter, self.limit, self.route)
        return scan if self.pushed is None else scan.narrowed(self.pushed)

    def start(self, hive: _native.Hive) -> _native.Rows:
        return hive.read(self.scan(hive), None)


Work = Union[Query, Table]


def read(config: Config, work: Work) -> Iterator[pyarrow.Table]:
    """Starts a relay and yields its tables. The first is empty, and only carries the schema.

    Closing the iterator cancels the read.
    """
    if sys.platform == "win32":
        # Windows cannot fork, so a worker there reads by itself.
        yield from _read_here(config, work)
        return
    ours, theirs = Pipe()
    with ours:
        with theirs:
            subprocess.run(
                [sys.executable, "-c", _PROGRAM, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                check=True,
            )
        try:
            ours.send((config, work))
            schema = _receive(ours)
            yield pyarrow.Table.from_batches([], schema)
            while (message := _receive(ours)) is not None:
                yield pyarrow.Table.from_batches([pyarrow.ipc.read_record_batch(message, schema)])
        except (EOFError, OSError):
            raise _unexpected("ended before the last row") from None


def _read_here(config: Config, work: Work) -> Iterator[pyarrow.Table]:
    with Result(work.start(config.open()), progress=False) as result:
        yield pyarrow.Table.from_batches([], result.schema)
        for batch in result:
            yield pyarrow.Table.from_batches([batch])


def _unexpected(what: str) -> InternalError:
    error = InternalError(f"the process that reads from Hive {what}")
    error.sent = True
    return error


def _receive(channel: Connection) -> Any:
    # This polls because Ray cancels gently by setting an exception, which cannot wake a blocked
    # call.
    while not channel.poll(0.1):
        pass
    message = channel.recv()
    if isinstance(message, Error):
        raise message
    return message


def serve(descriptor: int) -> None:
    """Runs in the relay. Sends the schema, the batches, and finally `None` or an error."""
    channel = Connection(descriptor)
    with suppress(EOFError, OSError):
        config, work = channel.recv()
        try:
            _send_rows(channel, config.open(), work)
        except Error as error:
            channel.send(error)
        except Exception as error:  # noqa: BLE001
            # Only the exception's type is sent, because its text may hold a row value.
            channel.send(_unexpected(f"failed with {type(error).__name__}"))
        else:
            channel.send(None)


def _send_rows(channel: Connection, hive: _native.Hive, work: Work) -> None:
    def close_when_caller_exits() -> None:
        # The caller sends nothing more, so this read returns only when the caller's end closes.
        with suppress(OSError):
            os.read(channel.fileno(), 1)
        hive.close()

    threading.Thread(target=close_when_caller_exits, daemon=True).start()
    with Result(work.start(hive), progress=False) as result:
        channel.send(result.schema)
        for batch in result:
            # Batches are sent as IPC, because pickling one with no columns would lose its row
            # count.
            channel.send(batch.serialize())
