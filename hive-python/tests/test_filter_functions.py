"""Tests filters with functions, dates and two columns. Hive evaluates the same text as the judge."""

import json
import os
import random
from datetime import timedelta
from urllib.parse import quote

import hive_reader
import pytest
from hive_reader import _native
from hive_reader._result import Result

ROUTES = ["hs2", "direct"]
HS2_ONE_IN = int(os.environ.get("FILTER_HS2_ONE_IN", "4"))
WORDS = ["Oslo", "OSLO", "oslo ", "straße", "STRASSE", "İ", "ı", "I", "ǆ", "ﬁ", "É", "ɤ", "Ꟛ", ""]
SIGMAS = ["ΟΔΟΣ", "ΟΔΟΣ Α", "ΟΔΟΣ-Α", "ΟΔΟΣ. Α", "Σ", "Α1Σ", "ΑΣ1", "ΑΣ1Α", "Α_Σ", "ΑΣ:Α", "ΑΣ'"]
TEXT_DATES = ["2026-01-31", "2026-1-5", "2026-01-31 10:00:00", " 2026-02-01", "20260131", "soon"]
TEXT_TIMES = [
    *(f"2026-01-31{time}" for time in ["T10:00", "T10:00:00Z", " 10:00", " 1:2:3", " 25:00:00"]),
    *(f"2026-01-31 10:00:00{end}" for end in [".5", "Z", "+02:00", " Europe/Oslo", " junk", "."]),
]
CELLS = {
    "word string": WORDS + SIGMAS,
    "code char(4)": ["oslo", "OS", "os ", "aßß", ""],
    "brief varchar(4)": ["oslo", "OS", "os ", "aßßb", "os"],
    "stamp string": [*TEXT_DATES, *TEXT_TIMES, "2026-02-30", "2026-01-311"],
    "tiny tinyint": ["-1", "0", "1", "7"],
    "big bigint": ["-1", "1", "7", "9007199254740993"],
    "price decimal(9,2)": ["-1", "0.1", "1", "7.01"],
    "rate decimal(20,10)": ["0.1", "1", "7.0100000001"],
    "single float": ["0.1", "1", "-1", "Infinity"],
    "wide double": ["0.1", "1", "7.01", "9007199254740992"],
    "flag boolean": ["true", "false"],
    "due date": ["2026-01-31", "2026-02-01", "1969-12-31"],
    "seen timestamp": ["2026-01-31 00:00:00", "2026-01-31 23:59:59.5", "1969-12-31 23:00:00"],
    "place struct<city:string,n:int>": ["Oslo|1", "oslo|7"],
}
CONDITIONS = [
    "1=1 AND tiny > 0",
    "1 = 0 OR 'a' <> 'a' OR tiny = 7",
    "1.0 = 1 AND 'x' IN ('x', 'y') AND flag",
    *(f"lower(word) = '{word}'" for word in ["oslo", "i̇", "é", "ꟛ", "Oslo"]),
    *(f"upper(word) = '{word}'" for word in ["STRASSE", "I", "FI", "Ǆ", "ɤ"]),
    "lower(word) LIKE '%ς%'",
    "lcase(word) = lower('OSLO')",
    "ucase(lower(word)) IN ('OSLO', 'I')",
    "lower(word) BETWEEN 'i' AND 'é'",
    "lower(word) <=> 'oslo'",
    "lower(word) IS NULL",
    "upper(code) = 'OS'",
    "upper(brief) IN ('OS', 'ASSS')",
    "lower(place.city) = 'oslo'",
    "lower(word) = brief",
    "lower(code) = lower(brief)",
    "code = brief",
    "word < code",
    "tiny = big",
    "tiny <=> big",
    "tiny IN (big, 7)",
    "tiny = tiny",
    "big < price",
    "price >= rate",
    "price = wide",
    "tiny < wide",
    "single = wide",
    "tiny >= single",
    "price BETWEEN -1 AND big",
    "place.n = tiny",
    "due = seen",
    "due < seen",
    "to_date(seen) = due",
    "date_add(seen, 1) >= DATE '2026-02-01'",
    "date_add(seen, 1) = '1970-01-01'",
    "date_sub(due, 1) IN (DATE '2026-01-31', DATE '1969-12-30')",
    "due > date_sub('2026-02-01', 1)",
    "stamp >= DATE '2026-01-31'",
    "date_add(stamp, 1) < due",
    "date_add(stamp, 0) IS NULL",
    "day = current_date",
    "day >= date_sub(current_date(), 1)",
    "day BETWEEN date_sub(current_date, 7) AND date_add(current_date, -1)",
    "due < current_date",
    "seen < date_add(current_date, 1)",
    "day >= current_date - interval 7 days",
    "day = current_date - interval '1' day",
    "day BETWEEN current_date - INTERVAL 2 MONTHS AND current_date - interval 1 hour",
    "day <=> date_sub(interval 1 day + current_date, 1)",
    "due > current_date - interval '20' year",
    "due = DATE '2026-03-31' - interval 2 month",
    "due <= DATE '2026-02-01' - interval (1) second",
    "seen > TIMESTAMP '2026-02-01 00:00:00.25' + interval '-1' second",
    "seen <=> DATE '2026-02-01' - interval 1 day",
    "stamp = DATE '2026-02-01' - interval 1 day",
    "stamp > DATE '2026-01-31' + interval 600 minutes",
    "stamp < TIMESTAMP '2026-01-31 10:00:00'",
    "stamp IN (TIMESTAMP '2026-01-31 01:02:03', TIMESTAMP '2026-01-31 10:00:00')",
    "stamp <=> DATE '2026-01-31'",
    "computed.tiny = 7",
    "`Computed`.place.city = 'Oslo' AND computed.shard > computed.tiny",
    "upper(region) = 'NORTH'",
    "lower(region) LIKE '%default%'",
    "upper(region) = '__HIVE_DEFAULT_PARTITION__'",
    "lower(region) = lower(word)",
    "day < region",
    "shard = tiny AND tiny = 7",
]


@pytest.fixture(scope="module")
def table(lab, tmp_path_factory):
    """A text table, some of whose partitions are named for the server's current date."""
    ((today,),) = rows_of(hive_reader.connect(lab.url).query("SELECT current_date"))
    days = [str(today - timedelta(back)) for back in (0, 1, 30)]
    days += [f"{today} 10", f"{today:%Y%m%d}", "__HIVE_DEFAULT_PARTITION__"]
    regions = ["North", "north", "Oslo", "ÖST", "__HIVE_DEFAULT_PARTITION__", "east"]
    root, dice = tmp_path_factory.mktemp("functions"), random.Random(1)
    for at, (day, region) in enumerate(zip(days, regions)):
        folder = root / f"day={quote(day, ' ')}/region={region}/shard={'007' if at else '1'}"
        folder.mkdir(parents=True)
        cells = [[*each, r"\N"] for each in CELLS.values()]
        rows = [",".join([str(at * 60 + id), *map(dice.choice, cells)]) + "\n" for id in range(60)]
        (folder / "data").write_text("".join(rows), encoding="utf-8")
    lab.run(
        f"CREATE EXTERNAL TABLE computed (id int, {', '.join(CELLS)}) "
        "PARTITIONED BY (day string, region string, shard int) ROW FORMAT DELIMITED "
        f"FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '|' LOCATION '{root}'",
        "MSCK REPAIR TABLE computed",
    )
    return "computed"


def rows_of(result):
    return [tuple(row.values()) for row in result.to_arrow().to_pylist()]


def without_server(lab, **options):
    return hive_reader.connect(metastore=lab.facts["metastore"], local_files=True, **options)


def ids(hive, table, condition, route):
    result = hive.table(table, columns=["id"], filter=condition, route=route)
    return sorted(id for (id,) in rows_of(result))


def test_a_filter_and_its_negation_give_hives_rows_on_both_routes(lab, table):
    hive, files = hive_reader.connect(lab.url), without_server(lab, server_time_zone="UTC")
    tests = ", ".join(f"({each}) AS c{at}" for at, each in enumerate(CONDITIONS))
    judged, wrong = sorted(rows_of(hive.query(f"SELECT id, {tests} FROM {table}"))), []
    assert len(judged) == 360
    for at, condition in enumerate(CONDITIONS, 1):
        for text, wanted in (condition, True), (f"NOT ({condition})", False):
            expected = [row[0] for row in judged if row[at] is wanted]
            if ids(files, table, text, "direct") != expected:
                wrong.append((text, "direct"))
            # A query takes much longer than a direct read.
            if at % HS2_ONE_IN == wanted % HS2_ONE_IN and ids(hive, table, text, "hs2") != expected:
                wrong.append((text, "hs2"))
    assert wrong == []
    empty = [each for at, each in enumerate(CONDITIONS, 1) if not any(row[at] for row in judged)]
    assert empty == ["lower(word) = 'ꟛ'", "lower(word) = 'Oslo'"]


def test_an_interval_prunes_partitions_on_both_routes(lab, table):
    recent, proxy = "computed.day >= current_date - interval 1 day", lab.proxy()
    assert len(ids(hive_reader.connect(proxy.url), table, recent, "hs2")) == 180
    assert proxy["rows"] <= 300
    hive = without_server(lab, server_time_zone="UTC")
    plan = json.loads(hive.explain(table, filter=recent, route="direct", json=True))
    assert plan["partitions"] == {"kept": 3, "total": 6}


def test_the_tables_name_wins_over_a_struct_of_that_name_as_in_hive(lab, tmp_path):
    (tmp_path / "data").write_text("1\x012\x023\n2\x011\x024\n")
    lab.run(f"CREATE EXTERNAL TABLE own (id int, own struct<id:int,n:int>) LOCATION '{tmp_path}'")
    hive = hive_reader.connect(lab.url, local_files=True)
    for route in ROUTES:
        tests = ["own.id = 1", "own.own.id = 1", "own.n = 4"]
        assert [ids(hive, "own", test, route) for test in tests] == [[1], [2], [2]]
    assert rows_of(hive.query("SELECT id FROM own WHERE own.id = 1")) == [(1,)]


def test_the_current_date_prunes_partitions_and_is_settled_in_the_splits(lab, table):
    recent, proxy = "1=1 AND day >= date_sub(current_date, 1)", lab.proxy()
    assert len(ids(hive_reader.connect(proxy.url), table, recent, "hs2")) == 180
    # Hive also sends the two partitions whose names do not start with a date.
    assert proxy["rows"] <= 300
    (statement,) = proxy["statements"]
    assert "current_date" not in statement

    hive = hive_reader.connect(lab.url, local_files=True)
    plan = json.loads(hive.explain(table, filter=recent, route="direct", json=True))
    assert plan["partitions"] == {"kept": 3, "total": 6} and not plan["local_filter_columns"]
    scan = hive._hive.scan(table, ["id"], f"{recent} AND lower(code) = brief", None, "direct")
    ((split, _),) = hive._hive.plan(scan).splits
    ((yesterday,),) = rows_of(hive.query("SELECT date_sub(current_date, 1)"))
    assert json.loads(split)["format"] == 2 and str(yesterday) in split.decode()
    worker = _native.Hive.for_splits(hive._hive.split_options())
    found = sorted(id for (id,) in rows_of(Result(worker.read_split(split), False)))
    assert found == ids(hive, table, f"{recent} AND lower(code) = brief", "hs2") != []


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago", "UTC+14"])
def test_the_current_date_is_that_of_the_sessions_zone(lab, table, zone):
    """The first two zones never share a date. Only Java knows the third."""
    hive = hive_reader.connect(lab.url, hiveconf={"hive.local.time.zone": zone})
    ((today,),) = rows_of(hive.query("SELECT current_date"))
    assert f"DATE '{today}'" in hive.explain(table, filter="due = current_date")


def test_a_metastore_alone_needs_the_servers_zone(lab, table):
    with pytest.raises(hive_reader.InvalidInputError, match="set server_time_zone"):
        ids(without_server(lab), table, "day = current_date", "direct")
    hive = without_server(lab, server_time_zone="UTC")
    assert len(ids(hive, table, "day = current_date", "direct")) == 120


def test_with_kerberos(sign_in, table):
    hive = hive_reader.connect(sign_in("kerberos"), local_files=True)
    for route in ROUTES:
        assert len(ids(hive, table, "day = current_date AND lower(region) = 'north'", route)) == 60
