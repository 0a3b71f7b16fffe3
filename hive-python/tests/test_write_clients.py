"""Writing through ADBC, a cursor, pandas, Polars, SQLAlchemy and Ray."""

import os
from datetime import date, datetime
from decimal import Decimal

import hive_reader
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import ray
import sqlalchemy as sa
from adbc_driver_manager import dbapi as adbc
from hive_reader import dbapi
from hive_reader.ray import write_hive


def test_each_mode_of_ingestion(quick):
    def ingest(mode, *ids):
        assert cursor.adbc_ingest("ingested", pa.table({"id": list(ids)}), mode) == len(ids)
        return [id for (id,) in quick.rows("ingested")]

    with dbapi.connect(quick.url) as connection, connection.cursor() as cursor:
        assert ingest("create_append", 1) == [1]
        assert ingest("create_append", 2) == [1, 2]
        assert ingest("append", 3) == [1, 2, 3]
        with pytest.raises(dbapi.DataError, match="row 2.*the table is unchanged") as caught:
            ingest("append", 1.0, 1.5)
        assert caught.value.table_state == "unchanged"
        with pytest.raises(dbapi.NotSupportedError):
            cursor.adbc_ingest(
                "ingested", pa.table({"id": pa.array([1], pa.time32("s"))}), "replace"
            )
        assert ingest("replace", "x") == ["x"]
        assert not any(name.startswith("hive_reader_") for (name,) in cursor.execute("SHOW TABLES"))


def test_pandas_and_polars_write_through_a_connection(quick):
    frame = pd.DataFrame({"n": [1, None], "at": pd.to_datetime([10**18 + 1, None])})
    with dbapi.connect(quick.url) as connection:
        assert frame.to_sql("framed", connection, index_label="id") == 2
        with pytest.raises(ValueError, match="already exists"):
            frame.to_sql("framed", connection)
        more = pl.DataFrame({"id": [7]})
        assert more.write_database("framed", connection, if_table_exists="append") == 1
    found = quick.hive.table("framed").to_arrow().sort_by("id")
    assert found["n"].to_pylist() == [1.0, None, None]
    assert found["at"].cast(pa.int64()).to_pylist() == [10**18 + 1, None, None]


@pytest.mark.parametrize(
    ("paramstyle", "sql", "sets"),
    [
        ("qmark", "VALUES (?, ?, ?, 'k')", [(1, 0.1, "A"), ("2", None, "B")]),
        (
            "qmark",
            "PARTITION (k='k') (s, id, f) VALUES (upper(?), ?, ?)",
            [("a", 1, 0.1), ("b", 2.0, None)],
        ),
        (
            "pyformat",
            "PARTITION (k=%(k)s) SELECT %(id)s, %(f)s, %(s)s",
            [
                {"id": 1, "f": Decimal("0.1"), "s": "A", "k": "k"},
                {"id": 2, "f": None, "s": "B", "k": "k"},
            ],
        ),
    ],
)
def test_executemany_of_an_insert_is_one_statement(quick, paramstyle, sql, sets):
    table = quick.create(
        "many", "(id int, f float, s string) PARTITIONED BY (k string) STORED AS orc"
    )
    proxy = quick.proxy(table)
    with (
        dbapi.connect(proxy.url, paramstyle=paramstyle) as connection,
        connection.cursor() as cursor,
    ):
        cursor.executemany(f"INSERT INTO {table} {sql}", sets)
        assert cursor.rowcount == 2
    assert len(proxy.inserts_into(table)) == 1
    assert quick.rows(table) == [(1, pytest.approx(0.1), "A", "k"), (2, None, "B", "k")]


def test_the_driver_alone_writes_many_rows_at_once_or_none(quick):
    table = quick.create("bound", "(id tinyint, day date) STORED AS orc")
    proxy, sql = quick.proxy(table), f"INSERT INTO {table} VALUES (?, ?)"
    connection = adbc.connect(
        driver=dbapi.driver_path(), db_kwargs={"uri": proxy.url}, autocommit=True
    )
    with connection, connection.cursor() as cursor:
        with pytest.raises(adbc.DataError, match="column `id`, row 2"):
            cursor.executemany(sql, [(1, None), (300, None)])
        cursor.executemany(sql, [(1, "2026-01-31"), (2, None)])
    assert len(proxy.inserts_into(table)) == 1
    assert quick.rows(table) == [(1, date(2026, 1, 31)), (2, None)]


def test_the_dialect_writes_a_frame_with_one_statement(quick):
    table = quick.create(
        "alchemy", "(id int, `at` timestamp, m map<string,array<int>>) STORED AS orc"
    )
    proxy = quick.proxy(table)
    engine = sa.create_engine(proxy.url.replace("hive://", "hive+reader://"))
    frame = pd.DataFrame({"id": range(3000), "at": datetime(2026, 1, 31, 1, 2, 3, 4)})
    assert frame.to_sql(table, engine, if_exists="append", index=False) == 3000
    reflected = sa.Table(table, sa.MetaData(), autoload_with=engine)
    with engine.begin() as connection:
        rows = [{"id": -1, "m": {"a": [1, None], "b": []}}, {"id": -2, "m": None}]
        assert connection.execute(reflected.insert(), rows).rowcount == 2
    engine.dispose()
    assert len(proxy.inserts_into(table)) == 2
    found = quick.rows(table)
    assert len(found) == 3002
    assert found[:3] == [
        (-1, None, [("a", [1, None]), ("b", [])]),
        (-2, None, None),
        (0, datetime(2026, 1, 31, 1, 2, 3, 4), None),
    ]


@pytest.mark.parametrize(("rows", "method"), [(1, None), (2, "multi")])
def test_the_dialect_refuses_a_time_that_the_server_would_move(quick, rows, method):
    table = quick.create("skipped", "(t timestamp) STORED AS parquet")
    engine = sa.create_engine(quick.url.replace("hive://", "hive+reader://"))
    options = {"if_exists": "append", "index": False, "method": method}
    pd.DataFrame({"t": [datetime(2021, 3, 14, 3, 30)] * rows}).to_sql(table, engine, **options)
    with pytest.raises(Exception, match="column `t`, row 1"):
        pd.DataFrame({"t": [datetime(2021, 3, 14, 2, 30)] * rows}).to_sql(table, engine, **options)
    engine.dispose()
    assert quick.rows(table) == [(datetime(2021, 3, 14, 3, 30),)] * rows


@pytest.mark.usefixtures("context")
def test_ray_publishes_once_and_a_retried_tasks_first_files_never_count(
    quick, tmp_path, monkeypatch
):
    died, staging = tmp_path / "died", tmp_path / "staging"
    write = hive_reader.ray._write._HiveDatasink.write

    class Dying(hive_reader.ray._write._HiveDatasink):
        def write(self, blocks, ctx):
            receipt = write(self, blocks, ctx)
            if not died.exists():
                died.write_text(str(len(list(staging.rglob("*.parquet")))))
                os._exit(1)
            return receipt

    monkeypatch.setattr(hive_reader.ray._write, "_HiveDatasink", Dying)
    proxy = quick.proxy("from_ray")
    rows = ray.data.range(1000).map_batches(lambda batch: {"n": batch["id"], "k": batch["id"] % 3})
    options = {"url": proxy.url, "staging": staging}
    assert write_hive(rows, "from_ray", mode="create", partition_by="k", **options) == 1000
    assert int(died.read_text()) > 0
    assert len(proxy.inserts_into("from_ray")) == 1
    assert sorted(quick.rows("from_ray")) == [(n, n % 3) for n in range(1000)]
    assert os.listdir(staging) == []
    with pytest.raises(hive_reader.InvalidInputError, match="allow_empty"):
        write_hive(rows.filter(lambda row: False), "from_ray", mode="overwrite", **options)
    with pytest.raises(hive_reader.ConversionError, match="column `n`"):
        write_hive(ray.data.from_items([{"n": 0.5, "k": 1}]), "from_ray", **options)
    assert os.listdir(staging) == []


@pytest.mark.usefixtures("context")
def test_ray_commits_to_an_iceberg_table(lab):
    options = {"metastore": lab.facts["metastore"], "local_files": True}
    hive = hive_reader.connect(**options)
    hive.iceberg().create("ray_berg", "id bigint")
    for _ in range(2):
        assert write_hive(ray.data.range(10), "ray_berg", mode="overwrite", **options) == 10
    assert hive.table("ray_berg", route="direct").to_arrow().num_rows == 10
