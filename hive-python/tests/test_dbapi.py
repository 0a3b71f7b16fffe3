"""The ADBC driver, through the stock driver manager and through `hive_reader.dbapi`."""

import gc
import math
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from importlib.metadata import version
from uuid import UUID

import pandas
import polars
import pyarrow as pa
import pytest
from adbc_driver_manager import AdbcStatusCode as Status
from adbc_driver_manager import dbapi as stock
from hive_reader import dbapi
from lab import eventually, output, python

HOSTILE = ["it's", 'a"b', "back\\slash\\", "${x}", "${env:HOME}", "'; -- ?", "%s\n\t\0é😀", ""]


def through_manager(url, **options):
    return stock.connect(
        driver=dbapi.driver_path(), db_kwargs={"uri": url, **options}, autocommit=True
    )


def rows(connection, sql, parameters=None):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else None


def status_of(call, *arguments, **options):
    with pytest.raises(dbapi.Error) as caught:
        call(*arguments, **options)
    return caught.value.status_code


@pytest.fixture
def connection(lab):
    with dbapi.connect(lab.url) as connection:
        yield connection


@pytest.mark.parametrize("connect", [through_manager, dbapi.connect])
@pytest.mark.parametrize("profile", ["none", "kerberos-conf"])
def test_frames_cursors_and_hostile_text(sign_in, profile, connect):
    expected = [(id, f"row {id}") for id in range(20_000)]
    with connect(sign_in(profile), **{"hivevar.x": "substituted"}) as connection:
        frame = polars.read_database("SELECT * FROM numbers", connection)
        assert frame.rows() == expected and frame.schema["id"] == polars.Int32
        frame = pandas.read_sql(
            "SELECT * FROM numbers WHERE name LIKE 'row%' AND (1 * 1) = 1", connection
        )
        assert list(frame.itertuples(index=False, name=None)) == expected
        with connection.cursor() as cursor:
            cursor.execute("SELECT * FROM numbers LIMIT ?;", [300])
            assert [column[0] for column in cursor.description] == ["id", "name"]
            assert [cursor.fetchone(), *cursor.fetchmany(20), *cursor.fetchall()] == expected[:300]
        marks = ", ".join("?" * len(HOSTILE))
        assert rows(connection, f"SELECT '${{x}}', {marks}", HOSTILE) == [("substituted", *HOSTILE)]


def test_parameters_keep_their_types(connection):
    values = [None, True, -(2**31), 2**40, -(2**63), 10**30, 0.1, -math.inf, Decimal("-0.010")]
    values += [b"\0\xff'", b"", date(1, 1, 1), datetime(9999, 12, 31, 23, 59, 59, 999_999)]
    values += [datetime(1969, 12, 31, 1, 2, 3, 4, timezone(timedelta(hours=-8)))]
    assert rows(connection, f"SELECT {','.join('?' * len(values))}", values) == [tuple(values)]
    assert rows(connection, "SELECT 1-?, substr('abc', ?), '?' -- ?", [-1, 2]) == [(2, "bc", "?")]

    kinds = [pa.int8(), pa.int16(), pa.int64(), pa.float32(), pa.decimal128(9, 2), pa.date32()]
    for value in 1, None:
        row = pa.record_batch([pa.array([value], kind) for kind in kinds], names=list("abcdef"))
        with connection.cursor() as cursor:
            cursor.execute("SELECT ? a, ? b, ? c, ? d, ? e, ? f", row)
            assert cursor.fetch_arrow_table() == pa.table(row)


def test_bad_parameters_send_nothing(lab):
    proxy = lab.proxy()
    with dbapi.connect(proxy.url) as connection:
        for sql, parameters, words in [
            ("SELECT ?, ?", [1], "needs parameter 2, and there are 1"),
            ("SELECT ?", [1, 2], "marks for 1 parameters outside quotes, and there are 2"),
            ("SELECT %s", [1], "pyformat"),
            ("SELECT %(a)s", {"a": 1}, "pyformat"),
            ("SELECT :a, :b", {"a": 1}, "no parameter named `b`"),
            ("SELECT ?", {1}, "list or a tuple"),
            ("SELECT ?", [10**38], "38 digits"),
            ("SELECT ?", [Decimal("NaN")], "not finite"),
            ("SELECT ?", ["\ud800"], "not valid Unicode"),
            ("SELECT ?", [timedelta(1)], "timedelta has no literal"),
            ("SELECT ?", [[1]], "only after IN"),
            ("SELECT 1 IN ?", [[]], "list of values is empty"),
            ("SELECT ?", [object()], "type object has no literal"),
            ("SELECT ?", "a", "list or a tuple"),
            ("SELECT ?", {"a": 1}, "pyformat"),
            ("SELECT ?", pa.table([[1, 2]], ["a"]), "one row"),
            ("SELECT ?", pa.table([pa.array([2**30], pa.date32())], ["a"]), "years 1 to 9999"),
        ]:
            with pytest.raises(dbapi.Error, match=words):
                rows(connection, sql, parameters)
    assert proxy["statements"] == []
    proxy.assert_no_leak()


def test_pyformat_gives_what_impyla_and_pyhive_give(lab):
    sql = "SELECT id, %(text)s FROM numbers WHERE id IN %(ids)s AND id %% 2 = 1 AND name LIKE 'r%%'"
    with dbapi.connect(lab.url, paramstyle="pyformat") as connection:
        found = rows(connection, sql, {"text": "it's %s", "ids": [1, 2, 3], "unused": 0})
        assert found == [(1, "it's %s"), (3, "it's %s")]
        assert rows(connection, "SELECT %s, '%s', %s", ("${x}", None)) == [("${x}", "%s", None)]
        assert rows(connection, "SELECT 7 % 4, '%%'") == [(3, "%%")]
        for sql, parameters in (
            ("SELECT %s", ()),
            ("SELECT '%s'", [1]),
            ("SELECT %(a)s", {"b": 1}),
            ("SELECT '%(a)s'", {"a": 1}),
        ):
            assert status_of(rows, connection, sql, parameters) == Status.INVALID_ARGUMENT


UID = UUID(int=7)
COMPARED = [
    ("SELECT id FROM compared WHERE f = %s", 0.1, [(1,)]),
    ("SELECT id FROM compared WHERE f IN %s", (0.1, -1e-30), [(1,)]),
    ("SELECT id FROM compared WHERE d > %s", date(2016, 5, 7), [(1,)]),
    ("SELECT id FROM compared WHERE d < %s", datetime(2016, 5, 7, 11), [(1,)]),
    ("SELECT p * %s FROM compared", 1.1, [(Decimal("2.750"),)]),
    ("SELECT id FROM compared WHERE u = %s", UID, [(1,)]),
    ("SELECT 1-%s, %s", (-0.5, pandas.NaT), [(Decimal("1.5"), None)]),
]


def test_pyformat_writes_bare_numbers_and_quoted_dates(lab, connection):
    columns = "id int, f float, d string, p decimal(5,2), u string"
    lab.text_table("compared", columns, [f"1,0.1,2016-05-07 10:00:00,2.50,{UID}"])
    with dbapi.connect(lab.url, paramstyle="pyformat") as formatted:
        for sql, value, expected in COMPARED:
            assert rows(formatted, sql, value if sql.count("%s") > 1 else [value]) == expected, sql
    assert rows(connection, "SELECT id FROM compared WHERE u = ?", [UID]) == [(1,)]


def test_rollback_does_not_pretend(connection):
    with pytest.raises(dbapi.NotSupportedError, match="cannot roll one back"):
        connection.rollback()
    # pandas 3 wraps the driver's error, and pandas 2 passes it on.
    is_wrapped = not version("pandas").startswith("2.")
    error = pandas.errors.DatabaseError if is_wrapped else dbapi.ProgrammingError
    with pytest.raises(error, match="`no_table` not found"):
        pandas.read_sql("SELECT * FROM no_table", connection)


@pytest.mark.parametrize("connect", [through_manager, dbapi.connect])
def test_statements_are_split_as_the_command_splits_them(lab, connect):
    with connect(lab.url) as connection:
        for sql in "SELECT 1; -- done", "SELECT 1;;", "SET my.key=a;\nUSE default; SELECT 1":
            assert rows(connection, sql) == [(1,)]
        assert rows(connection, "SET my.key;") == [("my.key=a",)]
        assert rows(connection, "SET my.key=b; SELECT '${hiveconf:my.key}', ?", [2]) == [("b", 2)]
        with pytest.raises(dbapi.ProgrammingError, match="a second statement"):
            rows(connection, "SELECT 1; SELECT 2")
        with pytest.raises(dbapi.Error):
            rows(connection, "SET hive.query.result.fileformat=TextFile; USE absent; SELECT 1")
        with pytest.raises(dbapi.NotSupportedError, match="silently return no rows"):
            rows(connection, "SELECT 1")


def test_a_cursors_configuration_stays_text(connection):
    for value in "it's", "a; SELECT 1", "/data/*":
        with connection.cursor(configuration={"my.key": value}) as cursor:
            assert cursor.execute("SET my.key").fetchall() == [(f"my.key={value}",)]
    for configuration in {"my.key": "a--b"}, {"a=b; c": 1}:
        assert status_of(connection.cursor, configuration=configuration) == Status.INVALID_ARGUMENT


FINE, LAST = "2026-01-31 09:30:00.123456789", "9999-12-31 23:59:59.999999999"


def test_tuples_end_at_microseconds_whichever_row_is_finer(lab):
    plain = ["2026-01-31 09:30:00"] * 300
    times = [f"{a},{b}" for a, b in zip([FINE, *plain, LAST], [plain[0], *plain, FINE])]
    table = lab.text_table("late_times", "a timestamp, b timestamp", times)
    cut = datetime(2026, 1, 31, 9, 30, 0, 123_456)
    with dbapi.connect(lab.url, fetch_size=20) as connection, connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {table}")
        assert cursor.description[0][1] == pa.timestamp("us")
        found = [cursor.fetchone(), *cursor.fetchall()]
        assert (found[0][0], found[-1], len(found)) == (cut, (datetime.max, cut), 302)
        assert type(found[0][0]) is datetime
        cursor.executemany(f"SELECT *, ? FROM {table}", [[1]])


def test_a_cursors_arrow_fetches_lose_no_digit(lab):
    proxy, sql = lab.proxy(), f"SELECT timestamp'{FINE}' AS t"
    with dbapi.connect(proxy.url) as connection, connection.cursor() as cursor:
        for fetch in [
            lambda: cursor.execute(sql).fetch_arrow_table(),
            lambda: cursor.execute(sql).fetch_record_batch().read_all(),
            lambda: cursor.execute(sql).fetch_polars().to_arrow(),
            lambda: pa.table(cursor.execute(sql).fetch_arrow()),
            lambda: pa.table(connection.cursor().execute(sql).fetch_arrow()),
            lambda: polars.read_database(sql, connection).to_arrow(),
            lambda: pa.table(pandas.read_sql(sql, connection)),
        ]:
            assert fetch()["t"][0].value == pandas.Timestamp(FINE).value
        assert cursor.execute(sql).description[0][1] == pa.timestamp("us")
        with pytest.raises(dbapi.Error, match="timestamp_unit"):
            cursor.fetch_arrow_table()
        cursor.execute(sql)
    proxy.assert_no_leak()


def test_a_tables_schema_is_what_its_read_gives(lab):
    table = lab.text_table("fine_time", "t timestamp", [FINE])
    with through_manager(lab.url) as connection, connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {table}")
        assert cursor.fetch_arrow_table()["t"].type == pa.timestamp("ns")
        assert connection.adbc_get_table_schema(table).field("t").type == pa.timestamp("us")
        with pytest.raises((dbapi.Error, OSError), match="timestamp_unit"):
            rows(connection, f"SELECT * FROM {table.upper()}")


def test_a_session_keeps_its_state_and_takes_updates(lab, connection):
    with connection.cursor(configuration={"my.key": "a b"}) as cursor:
        for sql in [
            "CREATE DATABASE kept",
            "USE kept",
            "CREATE TEMPORARY TABLE scratch (id int, note string) STORED AS parquet",
            "CREATE EXTERNAL TABLE parts (id int) PARTITIONED BY (k int, day date, s string)",
        ]:
            assert cursor.execute(sql).description is None
        cursor.executemany("INSERT INTO scratch VALUES (?, ?)", [(1, "it's ${x}\\"), (2, None)])
        assert cursor.rowcount == 2
        sql = "INSERT INTO parts PARTITION (k=?, day=?, s=?) VALUES (?)"
        cursor.execute(sql, [2**4, date(2026, 1, 31), "a b", 1])
    connection.commit()
    assert sorted(rows(connection, "SELECT * FROM scratch")) == [(1, "it's ${x}\\"), (2, None)]
    assert rows(connection, "SELECT * FROM parts") == [(1, 16, date(2026, 1, 31), "a b")]
    assert rows(connection, "SET my.key") == [("my.key=a b",)]
    assert connection.adbc_current_db_schema == "kept"
    assert connection.adbc_get_table_schema("scratch").names == ["id", "note"]
    connection.adbc_current_db_schema = "default"
    assert rows(connection, "SELECT id FROM numbers LIMIT 1") == [(0,)]


def test_a_setting_that_loses_rows_stops_queries_until_it_is_mended(connection):
    rows(connection, "-- first\nSET hive.query.result.fileformat=TextFile")
    with pytest.raises(dbapi.NotSupportedError, match="silently return no rows"):
        rows(connection, "SELECT count(*) FROM numbers")
    rows(connection, "SET hive.query.result.fileformat=SequenceFile")
    assert rows(connection, "SELECT 1") == [(1,)]


def test_cursors_interleave_and_may_be_left_unread(lab):
    proxy = lab.proxy()
    with dbapi.connect(proxy.url, fetch_size=100) as connection:
        rows(connection, "SET my.key=kept")
        outer, unread = connection.cursor(), connection.cursor()
        unread.execute("SELECT id FROM numbers").fetchone()
        outer.execute("SELECT id FROM numbers")
        assert outer.fetchone() == (0,)
        assert rows(connection, "SET my.key") == [("my.key=kept",)]
        assert outer.fetchall() == [(id,) for id in range(1, 20_000)]
    assert proxy["sessions"] == 1
    proxy.assert_no_leak()


@pytest.mark.parametrize("whose", ["cursor", "connection"])
def test_a_cancel_ends_the_job_and_not_the_session(lab, sign_in, whose):
    # Like any server with default settings, this one closes a session when its connection closes.
    url = sign_in("nosasl")
    beat = "SELECT reflect('java.lang.System', 'getProperty', ?)"
    with dbapi.connect(url) as connection, closing(connection.cursor()) as cursor:
        cursor.execute("SET my.key=kept")
        with dbapi.connect(url) as watcher, ThreadPoolExecutor() as pool:
            running = pool.submit(cursor.execute, lab.ask("slow_query", whose, 600))
            eventually("the job runs", lambda: rows(watcher, beat, [f"beat.{whose}"]) != [(None,)])
            cursor.cancel() if whose == "cursor" else connection.adbc_cancel()
            assert status_of(running.result) == Status.CANCELLED

        def stands_still():
            before = rows(connection, beat, [f"beat.{whose}"])
            time.sleep(1)
            return rows(connection, beat, [f"beat.{whose}"]) == before

        eventually("the job halts", stands_still)
        assert cursor.execute("SET my.key").fetchall() == [("my.key=kept",)]


def test_a_failure_among_the_rows_is_never_taken_for_the_end(lab):
    proxy = lab.proxy("cut", after=1)
    with dbapi.connect(proxy.url) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT id FROM numbers")
        for _ in range(2):
            with pytest.raises(dbapi.OperationalError, match="incomplete after 16 rows"):
                cursor.fetchall()
    assert len(proxy["statements"]) == 1
    proxy.assert_no_leak()


def test_the_catalog(lab, connection):
    lab.run(
        "CREATE DATABASE shop_1",
        "CREATE DATABASE shopx1",
        "CREATE EXTERNAL TABLE shop_1.sale (total decimal(9,2) COMMENT 'net', tags array<string>) "
        "PARTITIONED BY (till int)",
        "CREATE VIEW shop_1.seen AS SELECT total FROM shop_1.sale",
    )

    def databases(**filters):
        [catalog] = connection.adbc_get_objects(**filters).read_all().to_pylist()
        return {
            each["db_schema_name"]: each["db_schema_tables"]
            for each in catalog["catalog_db_schemas"]
        }

    assert databases(depth="db_schemas", db_schema_filter="SHOP_1") == {
        "shop_1": None,
        "shopx1": None,
    }
    views = {"depth": "tables", "db_schema_filter": "shop%", "table_types_filter": ["VIEW"]}
    # An older driver manager never passes this filter to the driver.
    if tuple(map(int, version("adbc-driver-manager").split(".")[:2])) < (1, 13):
        assert status_of(databases, **views) == Status.NOT_IMPLEMENTED
    else:
        found = databases(**views)
        kinds = [(each["table_name"], each["table_type"]) for each in found["shop_1"]]
        assert (kinds, found["shopx1"]) == ([("seen", "VIEW")], [])
    found = databases(
        db_schema_filter="shop\\_1", table_name_filter="sa_e", column_name_filter="t%l"
    )
    [[table]] = found.values()
    keys = "column_name ordinal_position remarks xdbc_data_type xdbc_type_name xdbc_decimal_digits"
    assert [[column[key] for key in keys.split()] for column in table["table_columns"]] == [
        ["total", 1, "net", 3, "decimal(9,2)", 2],
        ["till", 3, None, 4, "int", None],
    ]
    assert len(connection.adbc_get_objects(catalog_filter="other").read_all()) == 0
    assert table["table_type"] in connection.adbc_get_table_types()
    assert connection.adbc_get_table_schema("sale", db_schema_filter="shop_1") == pa.schema(
        {"total": pa.decimal128(9, 2), "tags": pa.list_(pa.string()), "till": pa.int32()}
    )
    info = connection.adbc_get_info()
    assert (info["vendor_name"], info["vendor_version"]) == ("Apache Hive", "4.0.1")
    assert (info["driver_name"], info["driver_adbc_version"]) == ("hive-reader", 1_001_000)


def test_nested_columns_are_text_unless_declared(connection):
    assert rows(connection, "SELECT array(1, 2) AS a") == [("[1,2]",)]
    with connection.cursor(adbc_stmt_kwargs={"adbc.hive.schema": "a array<int>"}) as cursor:
        assert cursor.execute("SELECT array(1, 2) AS a").fetchall() == [([1, 2],)]


def test_each_failure_has_its_standard_status(lab, sign_in, connection):
    raw = connection.adbc_connection
    assert status_of(raw.set_autocommit, False) == Status.NOT_IMPLEMENTED
    assert status_of(raw.commit) == status_of(raw.rollback) == Status.INVALID_STATE
    assert status_of(connection.adbc_get_table_schema, "no_table") == Status.NOT_FOUND
    assert status_of(rows, connection, "SELECT FROM") == Status.INVALID_ARGUMENT
    with connection.cursor() as cursor:
        rows_to_add = pa.table({"a": [1]})
        assert status_of(cursor.adbc_ingest, "numbers", rows_to_add) == Status.ALREADY_EXISTS
    with pytest.raises(dbapi.ProgrammingError, match="`no_table` not found") as caught:
        rows(connection, "SELECT 'secret' FROM no_table")
    assert caught.value.sqlstate == "42S02" and "secret" not in str(caught.value)
    assert isinstance(caught.value, dbapi.OperationalError) and not caught.value.is_disconnect
    assert b"no_table" in dict(caught.value.details)["hive.server_message"]
    with pytest.raises(dbapi.ProgrammingError, match="did you mean `fetch_size`"):
        through_manager(lab.url, fech_size="1")

    url, user = sign_in("ldap").partition(";")[0], lab.facts["ldap_user"]
    options = {"username": user, "adbc.hive.ca_file": lab.ask("ca_file")}
    assert status_of(through_manager, url, password="wrong", **options) == Status.UNAUTHENTICATED
    with through_manager(url, password=lab.facts["ldap_password"], **options) as signed_in:
        assert signed_in.adbc_database.get_option("username") == user
        assert status_of(signed_in.adbc_database.get_option, "password") == Status.NOT_FOUND


def test_no_row_is_left_out_or_left_over(connection):
    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM numbers").fetchone()
        for fetch in cursor.fetch_df, cursor.fetch_arrow_table, cursor.fetch_record_batch:
            assert status_of(fetch) == Status.INVALID_ARGUMENT
        assert status_of(cursor.execute, "SELECT ?", [object()]) == Status.INVALID_ARGUMENT
        assert status_of(cursor.fetchall) == Status.INVALID_STATE
        with pytest.raises(dbapi.ProgrammingError, match="after 2 sets"):
            cursor.executemany("SELECT substr('a', ?)", [(1,), (2,), (b"3",)])
        cursor.execute("SELECT id, date_add('9999-12-31', id - 100) AS late FROM numbers")
        for _ in range(2):
            with pytest.raises(dbapi.DataError, match="column `late`"):
                cursor.fetchall()
        cursor.execute(
            "SELECT nullif(9007199254740993, 9007199254740992 + id) FROM numbers LIMIT 2"
        )
        assert cursor.fetch_df().iloc[0, 0] == 9007199254740993


def test_a_fork_can_neither_use_the_session_nor_close_it(lab):
    program = """
        import os
        from hive_reader import dbapi
        connection = dbapi.connect(sys.argv[1])
        cursor = connection.cursor().execute("SELECT id FROM numbers")
        if os.fork() == 0:
            for call in cursor.fetchall, lambda: connection.cursor().execute("SELECT 1"):
                try:
                    call()
                except dbapi.Error as error:
                    print("fork" in str(error), flush=True)
            connection.close()
            os._exit(0)
        os.wait()
        print(len(cursor.fetchall()), cursor.execute("SELECT 1").fetchall())
    """
    assert output(python(program, lab.url)).split("\n") == ["True", "True", "20000 [(1,)]", ""]


def test_ctrl_c_and_a_close_from_another_thread_end_the_job(lab, connection):
    program = """
        from hive_reader import dbapi
        try:
            dbapi.connect(sys.argv[1]).cursor().execute(sys.argv[2])
        except KeyboardInterrupt:
            print("interrupted")
    """
    process = python(program, lab.url, lab.ask("slow_query", "dbapi_ctrl_c", 600))
    lab.await_job("dbapi_ctrl_c")
    process.send_signal(signal.SIGINT)
    assert output(process) == "interrupted\n"
    lab.assert_halts("dbapi_ctrl_c")

    with ThreadPoolExecutor() as pool:
        running = pool.submit(connection.cursor().execute, lab.ask("slow_query", "closed", 600))
        lab.await_job("closed")
        connection.close()
        assert status_of(running.result) == Status.CANCELLED
    lab.assert_halts("closed")


def test_a_lost_session_is_not_replaced(lab):
    proxy = lab.proxy()
    with dbapi.connect(proxy.url) as connection:
        # Looking for a leak closes what it finds.
        assert lab.ask("leaks", proxy.url.split(":")[2].partition("?")[0]) == ["session"]
        with pytest.raises(dbapi.OperationalError, match="no longer knows the session") as caught:
            rows(connection, "SELECT 1")
        assert caught.value.is_disconnect
        with pytest.raises(dbapi.OperationalError) as caught:
            connection.ping()
        assert caught.value.is_disconnect and not connection.cursor().ping()
    assert proxy["sessions"] == 1


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_connection_that_is_collected_with_an_open_cursor_closes_quietly(lab, monkeypatch):
    unraisable = []
    monkeypatch.setattr(sys, "unraisablehook", unraisable.append)
    connection = dbapi.connect(lab.url)
    cycle = [connection, connection.cursor().execute("SELECT 1")]
    cycle.append(cycle)
    del connection, cycle
    gc.collect()
    assert [failure.exc_value for failure in unraisable] == []
