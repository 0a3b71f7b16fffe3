"""Exports, from Python and from the command, read back by Hive, DuckDB and pyarrow."""

import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import hive_reader
import polars
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
import pytest
from lab import eventually

COMMAND = Path(sys.executable).with_name("hive-reader")
PLACES = ["north", "../../up", "a/b=c%41", "it's ${x}", "é 日本", "NULL", "007"]


def export(url, *arguments):
    command = [COMMAND, "export", "--local-files", "--url", url, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def rows(table):
    return sorted(map(repr, table.to_pylist()))


def ids(folder):
    return sorted(pyarrow.dataset.dataset(folder, partitioning="hive").to_table()["id"].to_pylist())


def add_partitions(lab, table, partitions, first=""):
    """Adds partitions of text files. Each is its values as SQL, with its lines."""
    clauses = []
    for number, (values, lines) in enumerate(partitions):
        folder = Path(lab.facts["folder"], "files", table, str(number))
        folder.mkdir(parents=True)
        (folder / "data").write_text("".join(f"{line}\n" for line in lines))
        clauses.append(f"PARTITION ({values}) LOCATION '{folder}'")
    lab.run(f"{first} ALTER TABLE {table} ADD {' '.join(clauses)}")


@pytest.fixture(scope="module")
def places(lab):
    lab.run("CREATE EXTERNAL TABLE places (id int) PARTITIONED BY (place string, day date)")
    escaped = ["".join(f"\\u{ord(c):04x}" for c in place) for place in PLACES]
    partitions = [
        (f"place='{place}', day='2026-01-0{at % 2 + 1}'", [2 * at, 2 * at + 1])
        for at, place in enumerate(escaped)
    ]
    add_partitions(lab, "places", partitions)
    return "places"


@pytest.fixture
def quarters(lab):
    return lab.quarters("export_quarters")


def test_odd_partition_values_stay_inside_and_read_back_equal(lab, hive, places, tmp_path):
    folder = tmp_path / "a" / "b" / "out"
    done = hive.export(places, folder, jobs=3)
    assert (done.rows, done.written, done.skipped, done.empty) == (14, 7, 0, 0)
    assert {path.parents[2] for path in tmp_path.rglob("*.parquet")} == {folder}
    assert not (folder / "_staging").exists()

    expected = rows(hive.table(places).to_arrow())
    keys = pa.schema([("place", pa.string()), ("day", pa.date32())])
    partitioning = pyarrow.dataset.partitioning(keys, flavor="hive")
    assert rows(pyarrow.dataset.dataset(folder, partitioning=partitioning).to_table()) == expected
    files = f"read_parquet('{folder}/**/*.parquet', hive_partitioning = true)"
    assert rows(pa.table(duckdb.sql(f"SELECT id, place, day FROM {files}"))) == expected
    lab.run(
        "CREATE EXTERNAL TABLE places_again (id int) PARTITIONED BY (place string, day date) "
        f"STORED AS parquet LOCATION '{folder}'",
        "SET hive.msck.path.validation=ignore; MSCK REPAIR TABLE places_again",
    )
    assert rows(hive.table("places_again").to_arrow()) == expected


def test_a_key_that_readers_would_skip_is_refused_before_anything_is_written(lab, hive, tmp_path):
    lab.run("CREATE EXTERNAL TABLE hidden_key (id int) PARTITIONED BY (`_k` int)")
    add_partitions(lab, "hidden_key", [("`_k`=1", [1])])
    with pytest.raises(hive_reader.UnsupportedError, match="partition key `_k` starts with `_`"):
        hive.export("hidden_key", tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_every_type_that_parquet_holds_reads_back_equal(lab, hive, tmp_path):
    table = lab.every_type()
    with pytest.raises(hive_reader.UnsupportedError, match="holds a union"):
        hive.export(table, tmp_path)
    columns = [column for column in hive.describe(table) if "union" not in column.type]
    names = [column.name for column in columns]
    assert hive.export(table, tmp_path, columns=names).written == 1

    expected = rows(hive.table(table, columns=names).to_arrow())
    assert rows(pyarrow.parquet.read_table(tmp_path)) == expected
    # Hive's own Parquet tables cannot have a column with a time zone.
    columns = [column for column in columns if "time zone" not in column.type]
    expected = rows(hive.table(table, columns=[column.name for column in columns]).to_arrow())
    declared = ", ".join(f"`{column.name}` {column.type}" for column in columns)
    lab.run(
        f"CREATE EXTERNAL TABLE types_again ({declared}) STORED AS parquet LOCATION '{tmp_path}'"
    )
    assert rows(hive.table("types_again").to_arrow()) == expected


def test_partitions_with_equal_values_give_each_row_once(lab, hive, tmp_path):
    lab.run("CREATE EXTERNAL TABLE spellings (id int) PARTITIONED BY (k int)")
    partitions = [("k='7'", [1]), ("k='007'", [2]), ("k='latest'", [3])]
    add_partitions(lab, "spellings", partitions, first="SET hive.typecheck.on.insert=false;")
    assert hive.export("spellings", tmp_path / "all").written == 2
    assert ids(tmp_path / "all" / "k=7") == [1, 2]
    assert ids(tmp_path / "all" / "k=__HIVE_DEFAULT_PARTITION__") == [3]

    files = hive_reader.connect(metastore=lab.facts["metastore"], local_files=True)
    assert files.export("spellings", tmp_path / "one", filter="k = 7", route="direct").written == 1
    assert ids(tmp_path / "one" / "k=7") == [1, 2]


def test_a_direct_export_finds_partitions_whose_values_look_like_patterns(lab, tmp_path):
    lab.run("CREATE EXTERNAL TABLE patterns (id int) PARTITIONED BY (k string, t timestamp)")
    values = ["a.c", "abc", "a(", "a_c", "a%c", "a+", "A.C"]
    partitions = [(f"k='{k}', t='2026-01-31 09:30:00.5'", [at]) for at, k in enumerate(values)]
    add_partitions(lab, "patterns", partitions)
    for number, where in enumerate([{"metastore": lab.facts["metastore"]}, {"url": lab.url}]):
        folder = tmp_path / str(number)
        hive_reader.connect(**where, local_files=True).export("patterns", folder, route="direct")
        found = pyarrow.dataset.dataset(folder, partitioning="hive").to_table().sort_by("id")
        assert found["k"].to_pylist() == values


@pytest.mark.parametrize("route", ["hs2", "direct"])
def test_resume_adds_only_the_missing_partitions(lab, quarters, route, tmp_path):
    proxy = lab.proxy()
    first = export(proxy.url, quarters, tmp_path, "--route", route, "--where", "q = 1")
    assert (first.stdout, first.returncode) == ("wrote 5000 rows in 1 partition\n", 0)
    second = export(proxy.url, quarters, tmp_path, "--route", route, "--resume", "--jobs", "2")
    assert (
        second.stdout == "wrote 15000 rows in 3 partitions; skipped 1 partition finished earlier\n"
    )
    assert ids(tmp_path) == list(range(20000))
    assert len(proxy["statements"]) == {"hs2": 4, "direct": 0}[route]
    proxy.assert_cleans_up()


def test_resume_writes_a_damaged_file_again(hive, quarters, tmp_path):
    hive.export(quarters, tmp_path, filter="q < 2")
    (tmp_path / "q=1" / "data.parquet").write_bytes(b"")
    assert hive.export(quarters, tmp_path, filter="q < 2", resume=True) == (5000, 1, 1, 0)
    assert sorted(polars.read_parquet(tmp_path)["id"]) == list(range(10000))


def test_a_folder_that_holds_something_else_is_left_alone(lab, hive, quarters, places, tmp_path):
    hive.export(quarters, tmp_path, filter="q = 0 AND id < 5")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    cases = [
        ({"name": places, "filter": None}, "an export of `default.export_quarters`"),
        ({"columns": ["id"]}, "differs at column `name`"),
        ({"filter": "q = 0 AND id < 6"}, "another filter"),
        ({"resume": False}, "holds an earlier export"),
        ({"folder": tmp_path / "q=0"}, "not an export"),
    ]
    same = {"name": quarters, "folder": tmp_path, "filter": "q = 0 AND id < 5", "resume": True}
    for changes, words in cases:
        with pytest.raises(hive_reader.ConflictError, match=words):
            hive.export(**{**same, **changes})
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_files_never_differ_in_their_timestamp_unit(lab, hive, tmp_path):
    lab.run("CREATE EXTERNAL TABLE moments (t timestamp) PARTITIONED BY (k int)")
    times = ["2026-01-31 09:30:00", "2026-01-31 09:30:00.123456789"]
    add_partitions(lab, "moments", [(f"k={k}", [time]) for k, time in enumerate(times)])
    with pytest.raises(hive_reader.ConversionError, match="timestamp_unit"):
        hive.export("moments", tmp_path / "us")
    in_nanoseconds = hive_reader.connect(lab.url, timestamp_unit="ns")
    with pytest.raises(hive_reader.SchemaMismatchError, match="column `t`"):
        in_nanoseconds.export("moments", tmp_path / "us", resume=True)
    assert in_nanoseconds.export("moments", tmp_path / "ns").rows == 2


def test_a_limit_counts_all_partitions_and_no_match_is_said(lab, hive, places, tmp_path):
    for condition in ["place = 'nowhere'", "place = 'north' AND id = 99"]:
        done = export(lab.url, places, tmp_path, "--where", condition)
        assert (done.returncode, done.stdout.split(":")[0]) == (0, "no rows matched")
    assert (
        hive.export(places, tmp_path, limit=3, jobs=4, resume=True).rows == len(ids(tmp_path)) == 3
    )


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_export_shows_no_part_of_a_partition(lab, quarters, stop, tmp_path):
    proxy = lab.proxy("stall", after=1)
    process = subprocess.Popen([COMMAND, "export", "--url", proxy.url, quarters, tmp_path])
    eventually("the fetch stalls", lambda: proxy["fetches"] == 2)
    rival = export(lab.url, quarters, tmp_path, "--resume")
    assert (rival.returncode, "another export" in rival.stderr) == (12, True)
    process.send_signal(stop)
    assert process.wait() == {signal.SIGINT: 130, signal.SIGKILL: -9}[stop]
    assert [*tmp_path.rglob("*.parquet"), *tmp_path.rglob("q=*")] == []
    if stop == signal.SIGINT:
        proxy.assert_no_leak()
    assert export(lab.url, quarters, tmp_path, "--resume", "--route", "direct").returncode == 0
    assert ids(tmp_path) == list(range(20000))


def test_with_kerberos(quarters, sign_in, tmp_path):
    with hive_reader.connect(sign_in("kerberos")) as hive:
        assert hive.export(quarters, tmp_path, jobs=2).rows == 20000
    assert ids(tmp_path) == list(range(20000))
