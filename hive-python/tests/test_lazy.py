"""Tests `dataset` and `scan_polars`: what is pushed down, and that each run is a new read."""

import pickle
from datetime import date
from decimal import Decimal

import duckdb
import hive_reader
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from consumers import NUMBERS
from hive_reader._lazy._scanner import HiveScanner
from lab import output, python

ID = pc.field("id")


def duckdb_rows(hive, table, sql, route="hs2"):
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        return database.register("t", hive.dataset(table, route=route)).sql(sql).fetchall()


def datafusion_rows(hive, table, sql, route="hs2"):
    import datafusion

    context = datafusion.SessionContext()
    context.register_dataset("t", hive.dataset(table, route=route))
    return [tuple(row.values()) for row in context.sql(sql).to_pylist()]


def polars_rows(hive, table, sql, route="hs2"):
    return pl.SQLContext(t=hive.scan_polars(table, route=route)).execute(sql).collect().rows()


in_each_engine = pytest.mark.parametrize("rows", [duckdb_rows, datafusion_rows, polars_rows])
on_each_route = pytest.mark.parametrize("route", ["hs2", "direct"])


@pytest.fixture
def hive(lab):
    with hive_reader.connect(lab.url, local_files=True) as hive:
        yield hive


@pytest.fixture(scope="module")
def days(lab, tmp_path_factory):
    """Two partitions, of which the older cannot be read on either route."""
    root = tmp_path_factory.mktemp("days")
    for day, name in ("2026-01-30", "data.gz"), ("2026-01-31", "data"):
        (root / f"day={day}").mkdir()
        (root / f"day={day}" / name).write_text("1\n2\n")
    lab.run(
        f"CREATE EXTERNAL TABLE lazy_days (id int) PARTITIONED BY (day date) LOCATION '{root}'",
        "MSCK REPAIR TABLE lazy_days",
    )
    return "lazy_days"


@in_each_engine
def test_only_the_wanted_rows_and_columns_cross_the_wire(lab, rows):
    proxy = lab.proxy()
    sql = "SELECT id FROM t WHERE id >= 3 AND id < 6 ORDER BY id"
    assert rows(hive_reader.connect(proxy.url), "numbers", sql) == [(3,), (4,), (5,)]
    (statement,) = proxy["statements"]
    assert proxy["rows"] == 3 and "name" not in statement
    proxy.assert_cleans_up()


@on_each_route
@in_each_engine
def test_a_partition_that_the_filter_rules_out_is_not_opened(hive, days, rows, route):
    sql = "SELECT id, day FROM t WHERE day > DATE '2026-01-30' AND id % 2 = 0"
    assert rows(hive, days, sql, route) == [(2, date(2026, 1, 31))]
    cause = "compressed text is cut short" if route == "direct" else "(?i)gzip|the server"
    with pytest.raises(Exception, match=cause):
        rows(hive, days, "SELECT sum(id) FROM t", route)


@on_each_route
@in_each_engine
def test_a_self_join_reads_the_table_twice(hive, rows, route):
    sql = "SELECT count(*) FROM t a JOIN t b ON a.name = b.name WHERE a.id < 15000 AND b.id >= 5000"
    assert rows(hive, "numbers", sql, route) == [(10_000,)]


@in_each_engine
def test_an_engine_that_stops_early_leaves_nothing_open(lab, rows):
    proxy = lab.proxy()
    hive = hive_reader.connect(proxy.url, fetch_size=100)
    assert len(rows(hive, "numbers", "SELECT id FROM t LIMIT 2")) == 2
    proxy.assert_cleans_up()


@in_each_engine
def test_a_broken_read_is_an_error_and_never_a_short_result(lab, rows):
    proxy = lab.proxy("cut", after=2)
    with pytest.raises(Exception, match="connection"):
        rows(hive_reader.connect(proxy.url, fetch_size=1000), "numbers", "SELECT sum(id) FROM t")
    assert len(proxy["statements"]) == 1


@on_each_route
@in_each_engine
def test_with_kerberos(sign_in, rows, route):
    hive = hive_reader.connect(sign_in("kerberos"), local_files=True)
    assert rows(hive, "numbers", "SELECT name FROM t WHERE id = 7", route) == [("row 7",)]


def test_nothing_runs_until_rows_are_asked_for(lab):
    proxy = lab.proxy()
    hive = hive_reader.connect(proxy.url)
    dataset, frame = hive.dataset("numbers"), hive.scan_polars("numbers")
    scanner = dataset.scanner(columns=["name"], filter=ID > 1)
    assert scanner.projected_schema.names == ["name"] and len([*dataset.get_fragments()]) == 1
    assert frame.filter(pl.col("id") > 1).collect_schema().names() == ["id", "name"]
    assert proxy["statements"] == []


def test_a_limit_is_pushed_down_only_where_it_counts_the_same_rows(lab):
    proxy = lab.proxy()
    hive = hive_reader.connect(proxy.url)
    dataset, frame, late = hive.dataset("numbers"), hive.scan_polars("numbers"), pl.col("id") >= 8
    assert dataset.head(2, filter=ID >= 8).to_pylist() == NUMBERS[8:10]
    assert frame.head(10).filter(late).collect().to_dicts() == NUMBERS[8:10]
    assert proxy["rows"] == 12
    assert frame.filter(late).head(2).collect().to_dicts() == NUMBERS[8:10]
    assert dataset.head(2, filter=ID + 1 > 8).to_pylist() == NUMBERS[8:10]
    assert dataset.head(0).num_rows == 0


@on_each_route
def test_each_run_sees_the_table_as_it_is_then(lab, hive, tmp_path, route):
    lab.run(f"CREATE EXTERNAL TABLE growing_{route} (id int) LOCATION '{tmp_path}'")
    dataset = hive.dataset(f"growing_{route}", route=route)
    frame = hive.scan_polars(f"growing_{route}", route=route)
    for count in range(3):
        assert (dataset.to_table().num_rows, len(frame.collect())) == (count, count)
        (tmp_path / f"file{count}").write_text("1\n")
    lab.run(f"ALTER TABLE growing_{route} CHANGE id id bigint")
    for run in dataset.to_table, frame.collect:
        with pytest.raises(Exception, match="`id` no longer has the type int"):
            run()


def test_an_exact_filter_is_not_evaluated_again(hive, monkeypatch):
    monkeypatch.delattr(HiveScanner, "_finish")
    dataset = hive.dataset("numbers", route="direct")
    found = dataset.to_table(["name"], ID.isin([1, 2]) & pc.starts_with(pc.field("name"), "row 2"))
    assert found.to_pylist() == [{"name": "row 2"}]


def test_a_dataset_has_pyarrows_methods(hive, tmp_path):
    dataset = hive.dataset("numbers", route="direct").filter(ID < 5)
    assert isinstance(dataset, ds.Dataset) and dataset.schema == hive.table("numbers").schema
    assert dataset.count_rows() == 5 and dataset.count_rows(ID + 1 > 2) == 3
    assert dataset.count_rows(filter=pc.field(0) == 1) == 1
    assert dataset.take([4, 0]).to_pylist() == [NUMBERS[4], NUMBERS[0]]
    assert [len(batch) for batch in dataset.to_batches(batch_size=2)] == [2, 2, 1]
    assert dataset.to_table({"next": ID + 1}, ID > 3).to_pylist() == [{"next": 5}]
    assert dataset.sort_by([("id", "descending")]).head(1).to_pylist() == [NUMBERS[4]]
    assert dataset.join(dataset.filter(ID > 2), "id", join_type="left anti").count_rows() == 3
    assert pa.table(dataset.scanner()).to_pylist() == NUMBERS[:5]
    assert len(pl.scan_pyarrow_dataset(dataset).filter(pl.col("id") > 2).collect()) == 2
    ds.write_dataset(dataset.scanner().to_reader(), tmp_path, format="parquet")
    assert ds.dataset(tmp_path).to_table().to_pylist() == NUMBERS[:5]


def test_misuse_is_an_error_that_says_why(hive):
    for lazy in hive.dataset, hive.scan_polars:
        with pytest.raises(hive_reader.NotFoundError):
            lazy("no_such_table")
    dataset = hive.dataset("numbers")
    with pytest.raises(pa.ArrowInvalid, match="nmae"):
        dataset.scanner(columns=["nmae"])
    with pytest.raises(TypeError, match="Expression"):
        dataset.to_table(filter="id > 1")
    with pytest.raises(TypeError, match="no option `colums`"):
        dataset.to_table(colums=["id"])
    with pytest.raises(TypeError, match="credentials"):
        pickle.dumps(dataset)
    with pytest.raises(OSError, match=r"pass its scanner\(\).to_reader\(\)"):
        ds.Scanner.from_dataset(dataset).to_table()
    hive.close()
    with pytest.raises(hive_reader.InvalidInputError, match="closed"):
        dataset.to_table()


@on_each_route
def test_nanoseconds_need_their_unit_to_be_chosen(lab, hive, route):
    name = lab.text_table("lazy_nanos", "seen timestamp", ["2026-01-31 12:00:00.000000001"])
    for run in (
        hive.dataset(name, route=route).to_table,
        hive.scan_polars(name, route=route).collect,
    ):
        with pytest.raises(Exception, match="timestamp_unit"):
            run()
    hive = hive_reader.connect(lab.url, local_files=True, timestamp_unit="ns")
    exact = hive.table(name).to_arrow()["seen"][0]
    assert hive.dataset(name, route=route).count_rows(pc.field("seen") == exact) == 1
    frame = hive.scan_polars(name, route=route)
    assert (
        len(frame.filter(pl.col("seen") == pl.lit(exact.value).cast(pl.Datetime("ns"))).collect())
        == 1
    )


def test_polars_needs_no_pyarrow(lab):
    program = """
        sys.modules["pyarrow"] = None
        import polars
        frame = hive_reader.connect(sys.argv[1]).scan_polars("numbers")
        print(frame.filter(polars.col("id").is_in([7])).select("name").collect().item())
    """
    assert output(python(program, lab.url)) == "row 7\n"


def test_only_duckdb_2_gets_dictionaries_and_narrow_decimals(lab, hive, tmp_path, monkeypatch):
    for part, has_dictionaries in enumerate([True, True, False]):
        numbers = range(40_000 >> part)
        flags = [f"é{n % 3 + part}" if n % 5 else None for n in numbers]
        prices = [Decimal(n - 900) / 100 if n % 7 else None for n in numbers]
        rows = {"id": numbers, "flag": flags, "price": pa.array(prices, pa.decimal128(15, 2))}
        pq.write_table(pa.table(rows), tmp_path / str(part), use_dictionary=has_dictionaries)
    lab.run(
        "CREATE EXTERNAL TABLE compact (id bigint, flag string, price decimal(15,2)) "
        f"STORED AS parquet LOCATION '{tmp_path}'"
    )
    start, given = HiveScanner._start, set()

    def watched(*arguments, **options):
        result = start(*arguments, **options)
        given.update(str(field.type).split("<")[0] for field in result.schema)
        return result

    monkeypatch.setattr(HiveScanner, "_start", watched)
    for where in "id > 7", "id < 3", "flag > 'é1' AND price > 0", "flag IS NULL":
        sql = f"SELECT flag, sum(price), count(price) FROM {{}} WHERE {where} GROUP BY 1 ORDER BY 1"
        expected = duckdb.sql(sql.format(f"read_parquet('{tmp_path}/*')")).fetchall()
        assert duckdb_rows(hive, "compact", sql.format("t"), "direct") == expected, where
    assert ({"dictionary", "decimal64(15, 2)"} <= given) == (not duckdb.__version__.startswith("1"))
    dataset = hive.dataset("compact", route="direct")
    assert dataset.scanner().to_reader().schema == dataset.schema
