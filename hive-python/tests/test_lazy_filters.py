"""Tests that generated filters give the rows that each engine gives on the table in memory."""

import functools
import math
import operator
import os
import random
from datetime import date, datetime

import duckdb
import hive_reader
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset
import pytest
from hive_reader._lazy._source import Source
from mixed import COLUMNS, mixed_table

CASES = {"direct": 80, "hs2": 12}
COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def any_filter(dice, names, depth=0):
    """Returns a tuple of an operator and its operands."""
    shape = dice.random()
    if shape < 0.2:
        return "not", any_filter(dice, names, depth + 1)
    if shape < 0.45 and depth < 2:
        parts = [any_filter(dice, names, depth + 1) for _ in range(2)]
        return dice.choice(["and", "or"]), *parts
    name = dice.choice(names)
    value = dice.choice(COLUMNS[name][2])
    alike = [each for each in COLUMNS[name][2] if type(each) is type(value)]
    values = dice.sample(alike, min(4, len(alike))) + dice.choice([[], [], [None]])
    tests = [(symbol, name, value) for symbol in COMPARISONS] + [("in", name, values)] * 3
    tests += [("null", name, None), ("starts", name, value)][: 1 + isinstance(value, str)]
    return dice.choice(tests)


def as_expression(tree, column, is_in, starts_with):
    kind, *operands = tree
    if kind in ("not", "and", "or"):
        parts = [as_expression(part, column, is_in, starts_with) for part in operands]
        return {"not": operator.inv, "and": operator.and_, "or": operator.or_}[kind](*parts)
    tests = {"in": is_in, "starts": starts_with, "null": lambda it, _: it.is_null(), **COMPARISONS}
    return tests[kind](column(operands[0]), operands[1])


def as_sql(tree):
    kind, name, *rest = tree
    if kind == "not":
        return f"NOT ({as_sql(name)})"
    if kind in ("and", "or"):
        return f"({as_sql(name)}) {kind} ({as_sql(rest[0])})"
    if kind == "in":
        return f"{name} IN ({', '.join(map(literal, rest[0]))})"
    if kind == "starts":
        return f"{name} LIKE {literal(rest[0] + '%')}"
    return f"{name} IS NULL" if kind == "null" else f"{name} {kind} {literal(rest[0])}"


def literal(value):
    if isinstance(value, bytes):
        return f"encode('{value.decode(errors='ignore')}')"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, datetime):
        return f"{'TIMESTAMPTZ' if value.tzinfo else 'TIMESTAMP'} '{value}'"
    if isinstance(value, date):
        return f"DATE '{value}'"
    if isinstance(value, float) and not math.isfinite(value):
        return f"'{value}'::double"
    return "NULL" if value is None else str(value)


def in_pyarrow(rows):
    dataset = pyarrow.dataset.dataset(rows) if isinstance(rows, pa.Table) else rows

    def run(tree):
        expression = as_expression(tree, pc.field, pc.Expression.isin, pc.starts_with)
        return dataset.to_table(columns=["id"], filter=expression)["id"].to_pylist()

    return run


def in_duckdb(rows):
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    database.register("t", rows)
    query = "SELECT id FROM t WHERE "
    return lambda tree: [id for (id,) in database.sql(query + as_sql(tree)).fetchall()]


def in_datafusion(rows):
    import datafusion

    context = datafusion.SessionContext()
    if isinstance(rows, pa.Table):
        context.register_record_batches("t", [rows.to_batches()])
    else:
        context.register_dataset("t", rows)

    def run(tree):
        batches = context.sql(f"SELECT id FROM t WHERE {as_sql(tree)}").collect()
        return [id for batch in batches for id in batch["id"].to_pylist()]

    return run


def in_polars(rows):
    def run(tree):
        expression = as_expression(
            tree, pl.col, pl.Expr.is_in, lambda column, text: column.str.starts_with(text)
        )
        return rows.lazy().filter(expression).select("id").collect()["id"].to_list()

    return run


@pytest.mark.parametrize("route", CASES)
@pytest.mark.parametrize("engine", [in_pyarrow, in_duckdb, in_datafusion, in_polars])
def test_generated_filters_keep_the_engines_own_rows(lab, monkeypatch, engine, route):
    # The direct route does not read zoned timestamps.
    left_out = ["instant"] if route == "direct" else []
    name = mixed_table(lab, "mixed" + "_direct" * len(left_out), left_out)
    hive = hive_reader.connect(lab.url)
    # The metastore alone plans a read much sooner than HiveServer2 does.
    files = hive_reader.connect(metastore=lab.facts["metastore"], local_files=True)
    source = files if route == "direct" else hive
    if engine is in_polars:
        whole, lazy = hive.table(name).to_polars(), source.scan_polars(name, route=route)
    else:
        whole, lazy = hive.table(name).to_arrow(), source.dataset(name, route=route)
    in_memory, pushed_down = engine(whole), engine(lazy)

    filters, start = [], Source.start

    @functools.wraps(start)
    def recording(source, columns, filter, limit, **options):
        filters.append(filter)
        return start(source, columns, filter, limit, **options)

    monkeypatch.setattr(Source, "start", recording)
    dice = random.Random(f"{os.environ.get('FILTER_SEED', '5')} {engine.__name__} {route}")
    names, compared = [each for each in COLUMNS if each not in left_out], 0
    for _ in range(cases := int(os.environ.get("FILTER_CASES", CASES[route]))):
        tree = any_filter(dice, names)
        try:
            expected = sorted(in_memory(tree))
        except Exception:  # noqa: BLE001, S112
            # The engine itself rejects the filter, with an exception that has no common class.
            continue
        assert sorted(pushed_down(tree)) == expected, tree
        compared += 1
    assert compared > cases * 0.7
    assert sum(each is not None for each in filters) > cases * 0.25
