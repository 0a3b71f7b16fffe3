"""`Connection.write`: its modes, the values that it takes and refuses, and its sources of rows."""

import os
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID

import duckdb
import hive_reader
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest
from frames import NESTED, SCALARS, declaration, generate, generate_flat, round_trip
from lab import output, python

ACID = "STORED AS orc TBLPROPERTIES ('transactional'='true')"
INSERT_ONLY = "STORED AS parquet TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')"
COMMAND = "from hive_reader._command import main; sys.exit(main())"


@pytest.mark.parametrize(("stored_as", "is_staged"), [("orc", True), ("textfile", False)])
def test_every_type_comes_back_equal_or_is_refused(quick, stored_as, is_staged, tmp_path):
    columns = generate(7, [*SCALARS, "nanoseconds", *NESTED])
    table = quick.create("every", f"({declaration(columns)}) STORED AS {stored_as}")
    refused, changed = round_trip(
        quick.hive, table, columns, staging=tmp_path if is_staged else None
    )
    assert changed == []
    assert ("varchar(3)", "abcd") in refused
    assert (("string", "line\nbreak") in refused) == (stored_as == "textfile")
    assert list(tmp_path.iterdir()) == []


def test_flat_columns_come_back_equal_from_hives_vectorized_reader(quick):
    columns = generate_flat(7)
    table = quick.create(
        "flat", f"({declaration(columns)}) CLUSTERED BY (id) INTO 2 BUCKETS {ACID}"
    )
    refused, changed = round_trip(quick.hive, table, columns)
    assert (refused, changed) == ([("varchar(3)", "abcd"), ("char(3)", "abcd")], [])


@pytest.mark.parametrize(
    "kind", ["STORED AS textfile", f"CLUSTERED BY (id) INTO 2 BUCKETS {ACID}", INSERT_ONLY]
)
def test_each_mode_keeps_the_rows_that_it_should(quick, kind, tmp_path):
    table = quick.create("modes", f"(id int) PARTITIONED BY (day date, place string) {kind}")

    def write(mode, *rows, **options):
        ids, days, places = zip(*rows) if rows else ([], [], [])
        frame = {
            "Place": list(places),
            "ID": list(ids),
            "day": [date(2026, 1, day) for day in days],
        }
        assert quick.hive.write(table, frame, mode, staging=tmp_path, **options) == len(rows)
        return [(id, day.day, place) for id, day, place in quick.rows(table)]

    write("append", (1, 1, "a/b"), (2, 2, "${x}'é"))
    assert len(write("append", (3, 1, "a/b"), (4, 3, "c"))) == 4
    assert write("overwrite_partitions", (5, 1, "a/b")) == [
        (2, 2, "${x}'é"),
        (4, 3, "c"),
        (5, 1, "a/b"),
    ]
    assert write("overwrite", (6, 3, "c"), (7, 4, "d")) == [(6, 3, "c"), (7, 4, "d")]
    assert len(quick.hive.partitions(table)) == 2
    with pytest.raises(hive_reader.InvalidInputError, match="allow_empty; the table is unchanged"):
        write("overwrite")
    assert write("overwrite", allow_empty=True) == []


def test_create_takes_its_columns_from_the_data(quick):
    frame = pl.DataFrame(
        {"Day": [date(2026, 1, 31)], "n": pl.Series([2**64 - 1], dtype=pl.UInt64), "tags": [["a"]]}
    )
    frame = frame.with_columns(
        kind=pl.lit("x", dtype=pl.Categorical), at=datetime(2026, 1, 1, tzinfo=UTC)
    )
    assert quick.hive.write("made", frame.lazy(), "create", partition_by="day") == 1
    assert [(column.name, column.type) for column in quick.hive.describe("made")] == [
        ("n", "decimal(20,0)"),
        ("tags", "array<string>"),
        ("kind", "string"),
        ("at", "timestamp with local time zone"),
        ("day", "date"),
    ]
    assert quick.rows("made") == [
        (2**64 - 1, ["a"], "x", datetime(2026, 1, 1, tzinfo=UTC), date(2026, 1, 31))
    ]
    with pytest.raises(hive_reader.ConflictError, match="exists already"):
        quick.hive.write("made", frame, "create")
    with pytest.raises(
        hive_reader.ConversionError, match="column `k`, row 1: the partition key is empty"
    ):
        quick.hive.write("never_made", {"a": [1], "k": [""]}, "create", partition_by=["k"])
    assert "never_made" not in quick.hive.tables()


@pytest.fixture(scope="module")
def narrow(quick):
    columns = "t tinyint, i int, f float, d decimal(4,2), v varchar(2), day date, `at` timestamp, m map<string,int>, s struct<a:tinyint>, b binary"
    return quick.create("narrow", f"({columns}) STORED AS parquet")


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [
        ("t", 127, 128),
        ("i", 1.0, 1.5),
        ("i", 1.0, float("nan")),
        ("i", "7", "007"),
        ("i", "7", "secret"),
        ("f", 0.5, 0.1),
        ("f", 2**24, 2**24 + 1),
        ("d", Decimal("1.230"), Decimal("1.234")),
        ("d", 99, 100),
        ("d", 0.1, 0.125),
        ("v", "ab", "secret"),
        ("day", "2026-02-28", "2026-02-30"),
        ("day", datetime(2026, 1, 1), datetime(2026, 1, 1, 1)),
        ("at", datetime(2021, 3, 14, 3, 30), datetime(2021, 3, 14, 2, 30)),
        ("m", [{"key": "a", "value": 1}], [{"key": "a", "value": 1}] * 2),
        ("s.a", {"a": 1}, {"a": 128}),
    ],
)
def test_a_value_that_would_change_fails_with_its_place(quick, narrow, column, good, bad):
    name, proxy = column.partition(".")[0], quick.proxy(narrow)
    batches = [pa.table({name: [good] * 9000}), pa.table({name: [good, None, bad, bad]})]
    with pytest.raises(
        hive_reader.ConversionError, match=f"^column `{column}`, row 9003: "
    ) as caught:
        hive_reader.connect(proxy.url).write(narrow, batches)
    assert caught.value.table_state == "unchanged"
    assert "secret" not in str(caught.value)
    assert proxy.inserts_into(narrow) == []


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ({"dayy": [1]}, {}, "no column `dayy`; did you mean `day`"),
        ({"i": [1], "I": [2]}, {}, "column `i` twice"),
        ({"i": [b"1"]}, {}, "`i` is Binary in the data, and int in the table"),
        ({"at": [datetime.now(UTC)]}, {}, "drop the zone"),
        ({"s": [{"b": 1}]}, {}, "member `b`"),
        ({"i": [1]}, {"mode": "overwrite"}, "lacks column `t`"),
        ({"i": [1]}, {"mode": "overwrite_partitions"}, "has no partition keys"),
        ({"i": [1]}, {"mode": "replace"}, "mode must be"),
        ({"i": [1]}, {"partition_by": "i"}, "partition_by differs"),
        ([pa.table({"i": [1]}), pa.table({"t": [1]})], {}, "only some of the batches"),
        ({"b": pa.repeat(bytes(2**20), 129)}, {}, "over 128 MiB.*set staging"),
    ],
)
def test_a_request_that_cannot_be_met_names_the_cause(quick, narrow, data, options, words):
    proxy = quick.proxy(narrow)
    with pytest.raises(hive_reader.Error, match=words):
        hive_reader.connect(proxy.url).write(narrow, data, **options)
    assert proxy["statements"] == []


def test_any_source_of_rows_is_taken_and_a_missing_column_gets_its_default(quick, tmp_path):
    table = quick.create("sources", f"(id int, note string DEFAULT 'none', tags array<int>) {ACID}")
    pq.write_table(pa.table({"id": [4]}), tmp_path / "rows.parquet")
    sources = [
        pd.DataFrame({"x": [0], "id": [1]}).set_index("id")[[]],
        duckdb.sql("SELECT 2 AS id"),
        quick.hive.query("SELECT 3 AS id"),
        pa.record_batch({"id": pa.array([9, 5]).dictionary_encode()}).slice(1),
    ]
    assert quick.hive.write(table, iter(sources)) == 4
    assert quick.hive.write(table, pyarrow.dataset.dataset(tmp_path)) == 1
    assert quick.hive.write(table, {"id": []}) == 0
    assert quick.rows(table) == [(id, "none", None) for id in range(1, 6)]


def test_a_table_that_would_lose_rows_is_refused(quick):
    hive = quick.hive
    table = quick.create("altered", "(a int) PARTITIONED BY (k int) STORED AS parquet")
    hive.execute(f"ALTER TABLE {table} ADD PARTITION (k=1)")
    hive.execute(f"ALTER TABLE {table} ADD COLUMNS (b int)")
    with pytest.raises(
        hive_reader.SchemaMismatchError, match="before column `b` was added.*CASCADE"
    ):
        hive.write(table, {"a": [1], "b": [2], "k": [1]})
    hive.execute(f"ALTER TABLE {table} SET FILEFORMAT orc")
    with pytest.raises(hive_reader.UnsupportedError, match="another file format"):
        hive.write(table, {"a": [1], "k": [1]})
    quoted = quick.create("quoted", "(a int) PARTITIONED BY (k string) STORED AS parquet")
    for _ in range(2):
        hive.write(quoted, {"a": [1], "k": ["it's"]})
    hive.execute(f"ALTER TABLE {quoted} ADD COLUMNS (b int)")
    with pytest.raises(hive_reader.UnsupportedError, match="cannot describe a partition"):
        hive.write(quoted, {"a": [1], "b": [2], "k": ["it's"]})
    quick.create("headed", "(a int) TBLPROPERTIES ('skip.header.line.count'='1')")
    with pytest.raises(hive_reader.Error, match="skip.header.line.count"):
        hive.write("headed", {"a": [1]})
    hive.execute("CREATE VIEW seen AS SELECT 1 AS a")
    with pytest.raises(hive_reader.UnsupportedError, match="is a view"):
        hive.write("seen", {"a": [1]})


def test_the_command_writes_files(quick, tmp_path):
    first, second = tmp_path / "a.parquet", tmp_path / "b.arrow"
    pq.write_table(pa.table({"id": [1], "k": ["a"]}), first)
    pl.DataFrame({"k": ["b"], "id": [2]}).write_ipc(second)

    def run(*words):
        return python(COMMAND, "write", "from_files", *map(str, words), "--url", quick.url)

    staging = tmp_path / "staging"
    assert (
        output(run(first, second, "--mode=create", "--partition-by=k", "--staging", staging))
        == "wrote 2 rows\n"
    )
    assert quick.rows("from_files") == [(1, "a"), (2, "b")]
    assert os.listdir(staging) == []
    failed = run(first, __file__)
    assert "neither Parquet nor Arrow; the table is unchanged" in failed.communicate()[1]
    assert failed.returncode == 2


def test_an_iceberg_table_is_written_by_a_commit(lab):
    hive = hive_reader.connect(lab.url, metastore=lab.facts["metastore"], local_files=True)
    hive.iceberg().create("written_berg", "id int, k string", partition_by=["k"])

    def write(mode, ids, keys):
        assert hive.write("written_berg", {"id": ids, "k": keys}, mode) == len(ids)
        return sorted(hive.table("written_berg", route="direct").to_arrow()["id"].to_pylist())

    assert write("append", [1, 2], ["a", "b"]) == [1, 2]
    assert write("overwrite_partitions", [3], ["a"]) == [2, 3]
    assert write("overwrite", [4], ["c"]) == [4]
    with pytest.raises(hive_reader.ConversionError, match="row 2: .*`id`.*the table is unchanged"):
        write("append", [1, 2**40], ["a", "b"])
    with pytest.raises(hive_reader.InvalidInputError, match="allow_empty"):
        write("overwrite", [], [])
    with pytest.raises(hive_reader.UnsupportedError, match="set the option metastore"):
        hive_reader.connect(lab.url).write("written_berg", {"id": [1]})


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (pd.Series([date(2020, 1, 1), datetime(2020, 1, 1, 12)]), "`v`, row 2"),
        (pd.Series([[date(2020, 1, 1), datetime(2020, 1, 1, 12)]]), "`v`, row 1"),
        (pd.Series([datetime(2020, 1, 1), datetime(2020, 1, 1, tzinfo=UTC)]), "`v`, row 2"),
        (pd.Series([date(2020, 1, 1), 5]), "`v`, row 2"),
        (pd.Series([2**70, 1]), "`v`: its Python objects"),
        (pd.period_range("2020-01", periods=2, freq="M"), "`v` is of the type pandas.period"),
        (pl.Series(["a"], dtype=pl.Object), "`v` is Object"),
    ],
)
def test_objects_that_arrow_would_change_are_refused(quick, values, words):
    frame = (pl.DataFrame if isinstance(values, pl.Series) else pd.DataFrame)({"v": values})
    with pytest.raises(hive_reader.Error, match=f"{words}.*the table is unchanged"):
        quick.hive.write("objects", frame, "create")


def test_objects_are_taken_as_their_column_means_them(quick):
    columns = "(id int, m map<string,int>, u string, t timestamp) PARTITIONED BY (k boolean)"
    table, moment = quick.create("meant", f"{columns} STORED AS orc"), pd.Timestamp(10**18 + 1)
    frame = pd.DataFrame({"id": [1, 2], "m": [{"a": None}, {}], "u": [UUID(int=1), None], "k": 1})
    frame["t"] = pd.Series([moment, None], dtype=object)
    quick.hive.write(table, frame.set_index("id", drop=False))
    assert quick.rows(table) == [
        (1, [("a", None)], str(UUID(int=1)), moment, True),
        (2, [], None, None, True),
    ]
    with pytest.raises(hive_reader.ConversionError, match="`k`, row 1: .* NULL"):
        quick.hive.write(table, {"k": [None]})
    swapped = "TBLPROPERTIES ('timestamp.formats'='yyyy-dd-MM HH:mm:ss')"
    with pytest.raises(hive_reader.ConversionError, match="`t`, row 1"):
        quick.hive.write(quick.create("swapped", f"(t timestamp) {swapped}"), {"t": ["2020-01-02"]})


def test_the_command_takes_folders_and_the_indexes_of_pandas(quick, tmp_path):
    table, frame = (
        quick.create("saved", "(id int, s string, k string)"),
        pd.DataFrame({"s": [*"abc"]}),
    )
    (tmp_path / "k=%C3%A9%2F").mkdir()
    (tmp_path / "_SUCCESS").touch()
    frame.set_axis(pd.RangeIndex(10, 5, -2, name="id")).to_parquet(tmp_path / "k=%C3%A9%2F" / "a")
    frame.assign(id=0).iloc[[2, 0, 1]].to_parquet(tmp_path / "k=%C3%A9%2F" / "b")
    assert output(python(COMMAND, "write", table, str(tmp_path), "--url", quick.url))
    expected = [*zip([0, 0, 0, 10, 6, 8], "abcacb")]
    assert quick.rows(table) == [(id, s, "é/") for id, s in expected]
