"""Generated frames of every type come back equal from each format, release and way of staging."""

import os

import pytest
from frames import NESTED, SCALARS, TEXTS, declaration, generate, round_trip
from lab import QuickHive

SEED = int(os.environ.get("WRITE_SEED", "1"))
# São Paulo skipped an hour that began at midnight, and New York one that began at two.
SERVERS = {"4.0": "America/New_York", "3.1": "America/Sao_Paulo", "2.3": "America/New_York"}
SERDE = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2."
DELIMITED = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' {} COLLECTION ITEMS TERMINATED BY '|'"
FORMATS = {
    "orc": "STORED AS orc",
    "parquet": "STORED AS parquet",
    "avro": "STORED AS avro",
    "text": "STORED AS textfile",
    "commas": DELIMITED.format("") + " MAP KEYS TERMINATED BY ':' NULL DEFINED AS ''",
    "escaped": DELIMITED.format("ESCAPED BY '\\\\'")
    + " TBLPROPERTIES ('serialization.escape.crlf'='true')",
    "latin": "STORED AS textfile TBLPROPERTIES ('serialization.encoding'='ISO-8859-1')",
    "sequence": "STORED AS sequencefile",
    "rcfile": "STORED AS rcfile",
    "columnar": f"{SERDE}columnar.ColumnarSerDe' STORED AS rcfile",
    "json": f"{SERDE}JsonSerDe' STORED AS textfile",
    "multi": f"{SERDE}MultiDelimitSerDe' WITH SERDEPROPERTIES ('field.delim'='|a')",
    "acid": "CLUSTERED BY (id) INTO 2 BUCKETS STORED AS orc TBLPROPERTIES ('transactional'='true')",
}
ABSENT = {("2.3", "json"), ("2.3", "multi"), ("3.1", "multi")}
CASES = [(hive, name) for hive in SERVERS for name in FORMATS if (hive, name) not in ABSENT]


@pytest.fixture(scope="module")
def servers(lab):
    started = {}

    def connect(release):
        if release not in started:
            started[release] = QuickHive(lab, release, SERVERS[release])
        return started[release].hive

    return connect


@pytest.mark.parametrize(("release", "name"), CASES)
def test_a_value_comes_back_equal_or_is_refused(servers, release, name, tmp_path):
    hive, kinds = servers(release), [*SCALARS, "nanoseconds", *NESTED]
    if name == "avro":
        kinds.remove(("bigint", "string"))
    columns = generate(SEED, kinds)
    for way, staging in enumerate([tmp_path, None]):
        table = f"{name}_{way}"
        hive.execute(f"CREATE TABLE {table} ({declaration(columns)}) {FORMATS[name]}")
        refused, changed = round_trip(hive, table, columns, staging=staging)
        print(release, name, [each for each in refused if "<" not in each[0]], len(refused))
        assert changed == []
        # Refusing most values would pass the check above, and help nobody.
        assert len(refused) < (30 if name in ("orc", "acid", "parquet") else 250)


@pytest.mark.parametrize("release", SERVERS)
@pytest.mark.parametrize("properties", ["'a'='b'", "'escapeChar'='\\\\'", "'quoteChar'='|'"])
def test_text_comes_back_equal_from_csv_or_is_refused(servers, release, properties, tmp_path):
    hive, columns = servers(release), generate(SEED, ["string"] * 3)
    columns["id"] = "string", SCALARS["string"][0], [f"{n:03}" for n in columns["id"][2]]
    hive.execute("DROP TABLE IF EXISTS csv")
    serde = f"{SERDE}OpenCSVSerde' WITH SERDEPROPERTIES ({properties})"
    hive.execute(f"CREATE TABLE csv ({declaration(columns)}) {serde}")
    refused, changed = round_trip(hive, "csv", columns, stand_in="x", staging=tmp_path)
    assert changed == []
    assert len(refused) < 3 * len(TEXTS) / 2
