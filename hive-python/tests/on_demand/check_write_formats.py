"""Generated frames of every type come back equal from each format, release and way of staging."""

import contextlib
import os

import hive_reader
import pytest
from frames import NESTED, SCALARS, TEXTS, declaration, generate, generate_flat, round_trip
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
        return started[release]

    return connect


@pytest.mark.parametrize(("release", "name"), CASES)
def test_a_value_comes_back_equal_or_is_refused(servers, release, name, tmp_path):
    hive, kinds = servers(release).hive, [*SCALARS, "nanoseconds", *NESTED]
    if name == "avro":
        kinds.remove(("bigint", "string"))
    columns = generate(SEED, kinds)
    # The second write has only the values that the first one took, which saves much time.
    ways = [(columns, tmp_path), (columns, None), (generate_flat(SEED), tmp_path)]
    for way, (columns, staging) in enumerate(ways if release == "4.0" else ways[:2]):
        table = f"{name}_{way}"
        hive.execute(f"CREATE TABLE {table} ({declaration(columns)}) {FORMATS[name]}")
        refused, changed = round_trip(hive, table, columns, staging=staging)
        assert changed == []
        # Refusing most values would pass the check above, and help nobody.
        assert len(refused) < (30 if name in ("orc", "acid", "parquet") else 300)


@pytest.mark.parametrize("release", SERVERS)
@pytest.mark.parametrize("properties", ["'a'='b'", "'escapeChar'='\\\\'", "'quoteChar'='|'"])
def test_text_comes_back_equal_from_csv_or_is_refused(servers, release, properties, tmp_path):
    hive, columns = servers(release).hive, generate(SEED, ["string"] * 3)
    columns["id"] = "string", SCALARS["string"][0], [f"{n:03}" for n in columns["id"][2]]
    hive.execute("DROP TABLE IF EXISTS csv")
    serde = f"{SERDE}OpenCSVSerde' WITH SERDEPROPERTIES ({properties})"
    hive.execute(f"CREATE TABLE csv ({declaration(columns)}) {serde}")
    refused, changed = round_trip(hive, "csv", columns, stand_in="x", staging=tmp_path)
    assert changed == []
    assert len(refused) < 3 * len(TEXTS) / 2


@pytest.mark.parametrize("release", SERVERS)
@pytest.mark.parametrize("kind", ["external", "acid"])
def test_each_mode_on_each_release(servers, release, kind, tmp_path):
    quick, options = servers(release), {"staging": tmp_path / "staging"}
    # Unlike the lab, most servers gather statistics, and before Hive 4 are strict about partitions.
    settings = {"hive.stats.autogather": "true", "hive.stats.column.autogather": "true"}
    settings["hive.exec.dynamic.partition.mode"] = "strict"
    hive, table = (
        hive_reader.connect(quick.url, hiveconf=settings, show_server_message=True),
        f"modes_{kind}",
    )
    columns = f"TABLE {table} (id int, note string) PARTITIONED BY (k int, day date)"
    is_acid = kind == "acid"
    hive.execute(f"CREATE {columns} {FORMATS['acid']}" if is_acid else f"CREATE EXTERNAL {columns}")
    if is_acid and release == "2.3":
        refusal = pytest.raises(hive_reader.Error, match="the table is unchanged")
    else:
        refusal = contextlib.nullcontext()

    def write(mode, ids, **options):
        frame = {"id": ids, "k": [id % 1000 for id in ids], "day": ["2026-01-31"] * len(ids)}
        hive.write(
            table,
            frame | ({} if mode == "append" else {"note": [None] * len(ids)}),
            mode,
            **options,
        )
        return sorted(row[0] for row in quick.rows(table))

    assert write("append", [1, 2, 3]) == [1, 2, 3]
    with refusal:
        assert write("overwrite_partitions", [1001], **options) == [2, 3, 1001]
        assert write("overwrite", [1002, 4], **options) == [4, 1002]
        assert write("append", [1], **options) == [1, 4, 1002]
        assert write("overwrite", [], allow_empty=True) == []


@pytest.mark.parametrize("release", SERVERS)
def test_a_partition_in_a_folder_of_its_own_keeps_its_rows(servers, release, tmp_path):
    quick = servers(release)
    (tmp_path / "data").write_text("1\n")
    quick.hive.execute("CREATE EXTERNAL TABLE elsewhere (id int) PARTITIONED BY (k string)")
    quick.hive.execute(f"ALTER TABLE elsewhere ADD PARTITION (k='a') LOCATION '{tmp_path}'")
    quick.hive.write("elsewhere", {"id": [2], "k": ["a"]})
    assert quick.rows("elsewhere") == [(1, "a"), (2, "a")]


def test_more_partitions_than_hives_default_allows_are_written_and_overwritten(servers, tmp_path):
    quick = servers("4.0")
    quick.hive.execute("CREATE EXTERNAL TABLE many (id int) PARTITIONED BY (k int)")
    quick.hive.write("many", {"id": range(130), "k": range(130)}, staging=tmp_path)
    assert len(quick.rows("many")) == 130
    quick.hive.write("many", {"id": [0], "k": [0]}, "overwrite", staging=tmp_path)
    quick.hive.write("many", {"id": [-1], "k": [99]}, staging=tmp_path)
    assert quick.rows("many") == [(-1, 99), (0, 0)]
