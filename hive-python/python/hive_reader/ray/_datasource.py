"""The datasource that Ray optimises, and the task that it runs."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pyarrow
from ray.data import DataContext, Datasource, ReadTask
from ray.data.block import BlockAccessor, BlockMetadata
from ray.data.expressions import Expr

from .. import _relay
from .._errors import NotFoundError, SchemaMismatchError
from . import _pushdown, _replay
from ._credentials import Credentials


@dataclass(frozen=True, repr=False)
class Plan:
    """What the driver learned from metadata."""

    work: _relay.Work
    schema: pyarrow.Schema
    padded: frozenset[str] = frozenset()
    """The `char` columns."""
    column_size: float | None = None
    """An estimate of an average column's bytes."""


# The ignores are for checking with and without Ray installed.
class HiveDatasource(Datasource):  # type: ignore[misc, unused-ignore]
    """Ray copies, pickles and questions it many times, so it does no I/O with Hive."""

    def __init__(self, plan: Plan, credentials: Credentials) -> None:
        super().__init__()  # type: ignore[no-untyped-call, unused-ignore]
        self._plan = plan
        self._credentials = credentials
        self._projection_map: dict[str, str] | None = None
        self._predicate_expr: Expr | None = None

    @property
    def supports_distributed_reads(self) -> bool:
        return not self._credentials.stay_on_driver_node

    def supports_projection_pushdown(self) -> bool:
        return isinstance(self._plan.work, _relay.Table)

    def apply_projection(self, projection_map: dict[str, str] | None) -> HiveDatasource:
        # Ray drops its own selection, so the order is ours to keep and a mistake ours to report.
        if projection_map is None:
            return self
        for name in projection_map.keys() - set(self._columns()):
            raise NotFoundError(f"the Dataset has no column `{name}`, only {self._columns()}")
        narrower = copy.copy(self)
        narrower._projection_map = {name: name for name in projection_map}
        return narrower

    def supports_predicate_pushdown(self) -> bool:
        # Ray's filter comes after our limit, and Hive's would come before it.
        return isinstance(self._plan.work, _relay.Table) and self._plan.work.limit is None

    def apply_predicate(self, predicate_expr: Expr) -> HiveDatasource:
        # Given `self` back, Ray keeps the filter. Given anything else, it drops all of it.
        tested = _pushdown.columns_in(predicate_expr)
        if tested is None or not tested <= set(self._columns()):
            return self
        narrower, earlier = copy.copy(self), self._predicate_expr
        narrower._predicate_expr = predicate_expr if earlier is None else earlier & predicate_expr
        return narrower

    def estimate_inmemory_data_size(self) -> int | None:
        size = self._plan.column_size
        # Ray would take 0 as a fact.
        return None if size is None else max(1, round(size * len(self._columns())))

    def get_read_tasks(
        self,
        parallelism: int,
        per_task_row_limit: int | None = None,
        data_context: DataContext | None = None,
    ) -> list[ReadTask]:
        # Ray passes its context only when it is about to execute.
        if data_context is not None:
            _replay.check_settings(data_context)
            _replay.check_ledger()
        work, predicate, columns = self._plan.work, self._predicate_expr, self._columns()
        fetched = columns
        if isinstance(work, _relay.Table):
            if predicate is not None:
                fetched = columns + sorted((_pushdown.columns_in(predicate) or set()) - {*columns})
                pushed = _pushdown.widen(predicate, self._plan.schema, self._plan.padded)
                work = replace(work, pushed=pushed)
            elif per_task_row_limit is not None:
                limits = [each for each in (work.limit, per_task_row_limit) if each is not None]
                work = replace(work, limit=min(limits))
            work = replace(work, columns=fetched)
        task = _Task(
            self._credentials, _replay.Ticket(), work, self._schema(fetched), predicate, columns
        )
        # A row count here would be returned by `count()`, and Hive's statistics may be stale.
        metadata = BlockMetadata(
            num_rows=None,
            size_bytes=self.estimate_inmemory_data_size(),
            input_files=None,
            exec_stats=None,
        )
        return [ReadTask(task.read, metadata, self._schema(columns), per_task_row_limit)]

    def _columns(self) -> list[str]:
        chosen = self._projection_map
        return list(self._plan.schema.names if chosen is None else chosen)

    def _schema(self, columns: list[str]) -> pyarrow.Schema:
        return pyarrow.schema([self._plan.schema.field(name) for name in columns])


@dataclass(frozen=True, repr=False)
class _Task:
    credentials: Credentials
    ticket: _replay.Ticket
    work: _relay.Work
    fetched: pyarrow.Schema
    predicate: Expr | None
    columns: list[str]

    def read(self) -> Iterator[pyarrow.Table]:
        self.ticket.spend()
        with self.credentials.explaining_errors():
            for block in _relay.read(self.credentials.on_worker(), self.work):
                if block.schema != self.fetched:
                    raise SchemaMismatchError(
                        "the table's columns changed after read_hive planned it; call that again"
                    )
                # Hive's filter only narrows the rows. Ray's own code decides, as without pushdown.
                if self.predicate is not None:
                    block = _accessor(block).filter(self.predicate)
                # With no columns this adds the placeholder by which Ray counts rows.
                yield _accessor(block).select(self.columns)


def _accessor(block: pyarrow.Table) -> Any:
    return BlockAccessor.for_block(block)
