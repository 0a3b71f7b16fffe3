"""The datasource that Ray optimises."""

from __future__ import annotations

import copy
from dataclasses import dataclass, replace

import pyarrow
from ray.data import DataContext, Datasource, ReadTask
from ray.data.block import BlockMetadata
from ray.data.expressions import Expr

from .. import _native, _relay
from .._errors import NotFoundError
from . import _pushdown, _replay
from ._credentials import Credentials
from ._tasks import FilesTask, QueryTask, Shape


@dataclass(frozen=True, repr=False)
class Plan:
    """What the driver learned from metadata."""

    work: _relay.Work
    schema: pyarrow.Schema
    padded: frozenset[str] = frozenset()
    """The `char` columns."""
    column_size: float | None = None
    """An estimate of an average column's bytes."""
    splits: list[bytes] | None = None
    """The pinned files, if the route is direct."""


# The ignores are for checking with and without Ray installed.
class HiveDatasource(Datasource):  # type: ignore[misc, unused-ignore]
    """Ray copies, pickles and questions it many times, so it does no I/O with Hive."""

    def __init__(self, plan: Plan, credentials: Credentials, most_tasks: int | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call, unused-ignore]
        self._plan = plan
        self._credentials = credentials
        self._most_tasks = most_tasks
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
        plan, predicate, columns = self._plan, self._predicate_expr, self._columns()
        # Ray passes its context only when it is about to execute.
        if data_context is not None:
            _replay.check_settings(data_context, may_retry=plan.splits is not None)
            _replay.check_ledger()
        work, fetched, pushed = plan.work, columns, None
        if predicate is not None:
            fetched = columns + sorted((_pushdown.columns_in(predicate) or set()) - {*columns})
            pushed = _pushdown.widen(predicate, plan.schema, plan.padded)
        shape = Shape(self._schema(fetched), predicate, columns)

        def for_ray(task: QueryTask | FilesTask, size: int | None) -> ReadTask:
            # A row count here would be returned by `count()`, and Hive's statistics may be stale.
            metadata = BlockMetadata(
                num_rows=None, size_bytes=size, input_files=None, exec_stats=None
            )
            return ReadTask(task.read, metadata, self._schema(columns), per_task_row_limit)

        size = self.estimate_inmemory_data_size()
        if plan.splits is not None:
            narrowed = (_native.narrow_split(split, fetched, pushed) for split in plan.splits)
            kept = [split for split, _ in filter(None, narrowed)]
            count = max(1, min(self._most_tasks or len(kept), len(kept)))
            size = size and max(1, size * len(kept) // max(1, len(plan.splits)) // count)
            shares = (
                kept[n * len(kept) // count : (n + 1) * len(kept) // count] for n in range(count)
            )
            return [
                for_ray(FilesTask(self._credentials, _replay.Ticket(), shape, share), size)
                for share in shares
            ]
        if isinstance(work, _relay.Table):
            work = replace(work, columns=fetched, pushed=pushed)
            if predicate is None and per_task_row_limit is not None:
                limits = [each for each in (work.limit, per_task_row_limit) if each is not None]
                work = replace(work, limit=min(limits))
        return [for_ray(QueryTask(self._credentials, _replay.Ticket(), shape, work), size)]

    def _columns(self) -> list[str]:
        chosen = self._projection_map
        return list(self._plan.schema.names if chosen is None else chosen)

    def _schema(self, columns: list[str]) -> pyarrow.Schema:
        return pyarrow.schema([self._plan.schema.field(name) for name in columns])
