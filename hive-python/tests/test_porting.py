"""What programs that were written for PyHive and Impyla expect of `hive_reader.dbapi`."""

import math
import re
import sqlite3
import subprocess
import warnings
from contextlib import closing, contextmanager
from datetime import date, datetime, timezone
from decimal import Decimal

import hive_reader
import numpy
import pandas
import pyarrow as pa
import pytest
from hive_reader import dbapi
from impala import dbapi as impyla
from lab import eventually, output, python
from pyhive import hive as pyhive
from TCLIService.ttypes import TOperationState

COLUMNS = (
    "b boolean, t tinyint, i int, l bigint, f float, d double, p decimal(38,4), s string, "
    "v varchar(9), day date, moment timestamp, tags array<int>"
)


@pytest.fixture(scope="module")
def assorted(lab):
    """A table whose values both repeat and differ, across several batches."""

    def line(n):
        text = ["", "é😀", "a" * 15, "a" * 16, f"row {n}", "a\0"][n % 6]
        day = date.fromordinal(1 + n * 7919 % 3_652_059)
        number = f"{(-1) ** n * (n % 977) * 10 ** (n % 31)}.{n % 100:02}"
        cells = [n % 2 == 0, n % 128, -n, n * 2**40, n % 1000 / 10, n / 7, number, text, n % 9, day]
        cells += [f"{day} 23:59:{n % 60:02}.{n:06}", f"{n}|1"]
        return ",".join(r"\N" if (n + at) % 13 == 0 else str(it) for at, it in enumerate(cells))

    return lab.text_table("assorted", COLUMNS, map(line, range(3000)))


@pytest.fixture(scope="module")
def connection(lab):
    with dbapi.connect(lab.url, paramstyle="pyformat") as connection:
        yield connection


@pytest.fixture
def cursor(connection):
    with connection.cursor() as cursor:
        yield cursor


def port(lab):
    return int(re.search(r":(\d+)/", lab.url)[1])


@contextmanager
def impylas_cursor(lab):
    peer = impyla.connect("127.0.0.1", port(lab), auth_mechanism="PLAIN")
    with peer, peer.cursor() as cursor:
        yield cursor


def test_rows_and_descriptions_are_impylas(lab, assorted, cursor):
    sql = f"SELECT * FROM {assorted}"
    with impylas_cursor(lab) as theirs:
        theirs.execute(sql)
        # Impyla leaves nested values as bytes, where PyHive gives text.
        expected = [(*row[:-1], row[-1] and row[-1].decode()) for row in theirs.fetchall()]
        described = [column[1:6] for column in theirs.description]
    assert cursor.execute(sql).rowcount == -1
    assert [column[1:6] for column in cursor.description] == described
    found = [cursor.fetchone(), *cursor.fetchmany(300), next(cursor)]
    assert cursor.rownumber == cursor.rowcount == 302
    found += cursor.fetchall()
    assert repr(found) == repr(expected) and cursor.rowcount == 3000
    assert (cursor.fetchone(), cursor.fetchmany(5), cursor.fetchall()) == (None, [], [])
    assert list(cursor.execute(sql)) == expected


def test_the_rarer_types(cursor):
    cursor.execute(
        "SELECT CAST(0.1 AS float), NULL, unhex('00ff'), interval '-1-2' year to month, "
        "interval '-1 2:3:4.5' day to second, "
        "CAST('1969-12-31 23:59:59.5 UTC' AS timestamp with local time zone)"
    )
    moment = datetime(1969, 12, 31, 23, 59, 59, 500_000, timezone.utc)
    assert cursor.fetchall() == [(0.1, None, b"\0\xff", "-1-2", "-1 02:03:04.500000000", moment)]
    code = cursor.description[0][1]
    assert code == "FLOAT" == str(code) and code == "FLOAT_TYPE" and code != "DOUBLE"
    assert code == pa.float32() and pa.types.is_floating(code)
    assert code == dbapi.NUMBER and code != dbapi.STRING


def test_a_host_and_a_port_are_taken_as_the_old_clients_take_them(lab):
    host, port = re.search(r"([\w.]+):(\d+)", lab.url).groups()
    for connection in dbapi.connect(host, int(port)), dbapi.connect(host=host, port=port):
        with connection:
            assert connection.cursor().execute("SELECT 1").fetchall() == [(1,)]
    for arguments, keywords, words in [
        ((host, port, "sales"), {}, "database='sales'"),
        ((lab.url, port), {}, "a URL has its own"),
        ((lab.url,), {"host": host}, "not both"),
        ((), {"host": f"{host}:{port}"}, "no port or scheme"),
        ((host, f"{port}/;auth=nosasl"), {}, "whole number"),
    ]:
        with pytest.raises(dbapi.ProgrammingError, match=words):
            dbapi.connect(*arguments, **keywords)


def test_a_list_follows_in(hive):
    sql = "SELECT 2 IN ?, 'b' not in (?), 3 IN (?, 3), (1, 'x') IN ?"
    parameters = [(1, 2), ["it's", "b"], numpy.array([7]), [(1, "y"), (1, "x")]]
    (row,) = hive.query(sql, parameters).to_arrow().to_pylist()
    assert list(row.values()) == [True, False, True, True]
    assert hive.query("SELECT 2 IN :ids", {"ids": {1, 2}}).to_arrow()[0].to_pylist() == [True]
    with pytest.raises(hive_reader.InvalidInputError, match=r"write `\?` for `%s`"):
        hive.query("SELECT 2 IN %s", [(1, 2)])


def test_every_kind_of_mark(cursor):
    for sql, parameters, row in [
        ("%d, %.1f, %s, %d", (1.9, 0.26, "%d", None), (1, Decimal("0.3"), "%d", None)),
        ("1-%(x)d, %(x)s, ':x', 7 %% 4", {"x": -2}, (3, -2, ":x", 3)),
        ("?, '%%', ?", ["?", 2], ("?", "%%", 2)),
        (":2, :1, :2", ["a", "b"], ("b", "a", "b")),
        (":int, CAST(NULL AS struct<a:int>), 7 % 4", {"int": ":int"}, (":int", None, 3)),
        ("2 IN %s, 2 IN %s", [range(3), numpy.array([5])], (True, False)),
    ]:
        assert cursor.execute(f"SELECT {sql}", parameters).fetchall() == [row], sql
    cursor.execute("SELECT ?, 7 %s FROM (SELECT 4 s) t", [1], {"paramstyle": "qmark"})
    assert cursor.fetchall() == [(1, 3)]
    for value in "1; DROP TABLE t", math.inf:
        with pytest.raises(dbapi.ProgrammingError, match="takes a finite number"):
            cursor.execute("SELECT %d", [value])


@pytest.mark.parametrize("paramstyle", ["qmark", "pyformat"])
def test_a_frames_rows_are_parameters(lab, paramstyle):
    frame = pandas.DataFrame(
        {
            "id": numpy.array([1, 2], "int8"),
            "count": pandas.array([7, None], "Int64"),
            "ratio": [0.5, None],
            "name": ["it's", None],
            "moment": pandas.to_datetime(["2026-01-31 09:30:00", None]),
            "flag": pandas.array([True, None], "boolean"),
        }
    )
    table = f"from_frame_{paramstyle}"
    columns = "id int, n bigint, ratio double, name string, moment timestamp, flag boolean"
    with dbapi.connect(lab.url, paramstyle=paramstyle) as connection:
        cursor = connection.cursor().execute(f"CREATE TEMPORARY TABLE {table} ({columns})")
        marks = ", ".join(["?" if paramstyle == "qmark" else "%s"] * 6)
        cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", frame.itertuples(index=False))
        assert cursor.rowcount == 2
        assert sorted(cursor.execute(f"SELECT * FROM {table}")) == [
            (1, 7, 0.5, "it's", datetime(2026, 1, 31, 9, 30), True),
            (2, None, None, None, None, None),
        ]
        assert cursor.execute(f"SELECT {marks}", frame.iloc[1]).fetchone() == (2, *[None] * 5)
        assert cursor.execute("SELECT :name", frame.iloc[0]).fetchone() == ("it's",)
        scalars = [numpy.bool_(True), numpy.uint64(2**63), numpy.float32(0.5), numpy.str_("a")]
        scalars += [numpy.datetime64("NaT", "ns"), numpy.nan]
        assert cursor.execute(f"SELECT {marks}", scalars).fetchone() == (
            (True, 2**63, 0.5, "a", None, None)
        )
        assert math.isnan(cursor.execute("SELECT ?", [math.nan]).fetchone()[0])


def test_only_a_result_can_be_fetched(cursor):
    for prepare in [
        lambda: None,
        lambda: cursor.execute("USE default"),
        lambda: cursor.executemany("never sent", []),
        lambda: pytest.raises(dbapi.OperationalError, cursor.execute, "SELECT FROM"),
        lambda: cursor.execute("SELECT 1").close_operation(),
    ]:
        prepare()
        assert (cursor.description, cursor.rowcount, cursor.has_result_set) == (None, -1, False)
        for fetch in cursor.fetchone, cursor.fetchmany, cursor.fetchall:
            with pytest.raises(dbapi.ProgrammingError, match="no rows to fetch"):
                fetch()
    cursor.executemany("SELECT %(x)d", [{"x": 1}, {"x": 2}])
    assert cursor.fetchall() == [(2,)]


@pytest.mark.parametrize("profile", ["none", "kerberos"])
def test_a_statement_is_polled_and_logged(sign_in, profile, caplog):
    caplog.set_level("DEBUG")
    with dbapi.connect(sign_in(profile)) as connection, connection.cursor() as cursor:
        assert connection.ping() and cursor.ping()
        cursor.execute("SELECT id FROM numbers WHERE name = ?", ["row 7"], **{"async": True})
        while cursor.poll().operationState != TOperationState.FINISHED_STATE:
            assert not cursor.execution_failed()
        assert any("row 7" in line for line in cursor.fetch_logs()) and cursor.fetch_logs() == []
        assert cursor.fetchall() == [(7,)] and "row 7" not in caplog.text

        with pytest.raises(dbapi.OperationalError, match="not found"):
            cursor.execute_async("SELECT * FROM no_table")
        cursor.execute_async(
            "CREATE TABLE numbers (id int)" if profile == "none" else "USE default"
        )
        while cursor.is_executing():
            pass
        assert cursor.execution_failed() == (profile == "none")


def test_a_running_job_is_polled_and_cancelled(lab):
    # Only the lab's plain server can run a job.
    with dbapi.connect(lab.url) as connection, connection.cursor() as cursor:
        cursor.execute_async(lab.ask("slow_query", "polled", 600))
        assert cursor.is_executing() and cursor.status() == "RUNNING_STATE"
        eventually("the log shows the job", lambda: "Executing command" in cursor.get_log())
        cursor.cancel_operation()
        assert cursor.poll().operationState == TOperationState.CANCELED_STATE
        with pytest.raises(dbapi.OperationalError, match="cancelled"):
            cursor.fetchall()
        assert cursor.execute("SELECT 1").fetchall() == [(1,)]


def test_a_statements_configuration_is_its_own(connection, cursor):
    sql = "SELECT CAST('2026-01-31 00:00:00' AS timestamp with local time zone)"
    cursor.execute(sql, configuration={"hive.local.time.zone": "Asia/Tokyo"})
    assert cursor.fetchone()[0].hour == 15
    assert cursor.execute(sql).fetchone()[0].hour == 0
    with pytest.raises(dbapi.NotSupportedError, match="silently lose rows"):
        cursor.execute(sql, configuration={"hive.query.result.fileformat": "TextFile"})


def test_impylas_kinds_of_cursor(connection, sign_in):
    with connection.cursor(dictify=True, convert_strings_to_unicode=False) as cursor:
        assert cursor.execute("SELECT 1 AS id, 'é' AS name").fetchall() == [
            {"id": 1, "name": "é".encode()}
        ]
    with pytest.raises(dbapi.NotSupportedError, match="cast the columns"):
        connection.cursor(convert_types=False)
    who = "SELECT logged_in_user()"
    with dbapi.connect(sign_in("nosasl"), user="ana") as trusting:
        assert trusting.cursor(user="bo").execute(who).fetchall() == [("bo",)]
        assert trusting.cursor().execute(who).fetchall() == [("ana",)]
    assert connection.cursor(user="bo").execute(who).fetchall() != [("bo",)]


def test_the_catalog_calls_give_what_impylas_give(lab, assorted, cursor):
    with impylas_cursor(lab) as theirs:
        for call, arguments, width in ("get_databases", [], 2), ("get_tables", ["def.*"], 4):
            listed = []
            for each in theirs, cursor:
                getattr(each, call)(*arguments)
                listed.append(sorted(row[:width] for row in each.fetchall()))
            assert listed[0] == listed[1] != []
        for call, arguments in [
            ("get_table_schema", [assorted]),
            ("table_exists", [assorted.upper()]),
            ("table_exists", ["assorte_", "default"]),
            ("database_exists", ["default"]),
            ("database_exists", ["absent"]),
        ]:
            assert getattr(cursor, call)(*arguments) == getattr(theirs, call)(*arguments)
    with pytest.raises(dbapi.OperationalError, match="not found"):
        cursor.get_table_schema("no_table")


def test_pandas_gives_a_ported_program_the_frames_that_it_had(lab, assorted, connection):
    sql = f"SELECT i AS i, l AS l, p AS p, s AS s, f AS f FROM {assorted} WHERE i > %(least)s"
    options = {"params": {"least": -100}, "index_col": "i"}
    with warnings.catch_warnings(), closing(pyhive.connect("127.0.0.1", port(lab))) as peer:
        warnings.simplefilter("ignore")
        expected = pandas.read_sql(sql, peer, **options)
        chunks = list(pandas.read_sql(sql, peer, chunksize=40, **options))
    pandas.testing.assert_frame_equal(pandas.read_sql(sql, connection, **options), expected)
    found = list(pandas.read_sql(sql, connection, chunksize=40, **options))
    assert len(found) == len(chunks) == 3 and all(map(pandas.DataFrame.equals, found, chunks))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("profile", ["none", "kerberos"])
def test_pandas_takes_parameters_chunks_and_names(sign_in, profile):
    with dbapi.connect(sign_in(profile)) as connection:
        sql = "SELECT id, 1234567890123456789.01 AS p FROM numbers WHERE id < ?"
        frame = pandas.read_sql(sql, connection, params=[1], dtype_backend="pyarrow")
        assert frame.to_dict("records") == [{"id": 0, "p": Decimal("1234567890123456789.01")}]
        chunks = list(pandas.read_sql(sql, connection, params=(1000,), chunksize=300))
        assert list(map(len, chunks)) == [300, 300, 300, 100]
        assert list(pandas.concat(chunks)["id"]) == list(range(1000))
        [empty] = pandas.read_sql_query(sql, connection, params=[0], chunksize=5)
        assert list(empty.columns) == ["id", "p"]
        assert pandas.read_sql("numbers", connection).shape == (20_000, 2)
        named = pandas.read_sql_table("default.numbers", connection, columns=["name"], chunksize=7)
        assert next(named).shape == (7, 1)
    with closing(sqlite3.connect(":memory:")) as other:
        assert pandas.read_sql("SELECT ? AS a", other, params=[1]).iloc[0, 0] == 1


def test_a_frame_with_nested_columns_survives_parquet(hive, assorted, tmp_path):
    frame = hive.table(assorted, columns=["i", "p", "tags"], limit=50).to_pandas()
    assert frame["tags"].dtype == pandas.ArrowDtype(frame["tags"].dtype.pyarrow_dtype)
    sql, schema = (
        "SELECT map('a', 1) m, named_struct('x', 1) s",
        "m map<string,int>, s struct<x:int>",
    )
    others = hive.query(sql, schema=schema).to_pandas()
    for written in frame, pandas.concat([frame[frame["i"] < -9], frame]).copy(), others:
        written.to_parquet(tmp_path / "frame.parquet", index=False)
        assert pandas.read_parquet(tmp_path / "frame.parquet").shape == written.shape
        exact = pandas.read_parquet(tmp_path / "frame.parquet", dtype_backend="pyarrow")
        assert exact.to_dict("records") == written.to_dict("records")


def test_open_cursors_at_exit_print_nothing(lab):
    proxy = lab.proxy()
    program = """
        from hive_reader import dbapi
        connection = dbapi.connect(sys.argv[1])
        unread = connection.cursor().execute("SELECT * FROM numbers")
        print(connection.cursor().execute("SELECT 1").fetchone())
    """
    process = python(program, proxy.url, stderr=subprocess.STDOUT)
    assert output(process) == "(1,)\n"
    proxy.assert_no_leak()


@pytest.mark.parametrize("profile", ["none", "kerberos"])
def test_query_takes_parameters_and_execute_counts_rows(sign_in, profile):
    table = f"counted_{profile}"
    with hive_reader.connect(sign_in(profile)) as hive:
        values = ["it's ${x}", None, Decimal("1E+2"), date(1, 1, 1), b"\xff"]
        [row] = hive.query("SELECT ?, ?, ?, ?, ?;", values).to_arrow().to_pylist()
        assert list(row.values()) == values
        assert hive.query("SELECT :a AS a", {"a": 1}).to_arrow().to_pylist() == [{"a": 1}]
        with pytest.raises(hive_reader.InvalidInputError, match="needs parameter 2"):
            hive.execute("SELECT ?, ?", [1])
        ddl = "(id int) PARTITIONED BY (day date) STORED AS orc TBLPROPERTIES ('transactional'='true')"
        assert hive.execute(f"CREATE TABLE {table} {ddl}") is None
        assert hive.execute(f"ALTER TABLE {table} ADD PARTITION (day = ?)", [date.max]) is None
        assert hive.partitions(table) == [{"day": "9999-12-31"}]
        with pytest.raises(hive_reader.QueryError):
            hive.execute("SELECT assert_true(id < 19999) FROM numbers")
        if profile == "none":
            sql = f"INSERT INTO {table} PARTITION (day = ?) VALUES (1), (2), (3)"
            assert hive.execute(sql, [date.max]) == 3
            assert hive.execute(f"DELETE FROM {table} WHERE id = ?", [9]) == 0
            # Hive empties the table without a job, and so counts nothing.
            assert hive.execute(f"DELETE FROM {table}") is None


def test_parameters_need_no_pyarrow(lab):
    program = """
        sys.modules["pyarrow"] = None
        print(hive_reader.connect(sys.argv[1]).query("SELECT ? AS a", [1]).columns)
    """
    assert output(python(program, lab.url)) == "['a']\n"
