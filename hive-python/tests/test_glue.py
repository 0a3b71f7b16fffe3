"""Tables in Glue, which moto plays. `test_glue_faults.py` has the scripted replies."""

import gzip
import json
from datetime import datetime
from subprocess import STDOUT
from zlib import crc32

import deltalake
import hive_reader
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
import pytest
from glue import ACCOUNT, SECRET, TOKEN, failure, storage
from hive_reader import UnsupportedError
from lab import output, python

pytest_plugins = ["glue_fixtures"]

ROWS = pa.table({"id": [1, 2], "name": ["a", None]})
COLUMNS = "id bigint, name string"


@pytest.fixture
def lake(glue):
    with hive_reader.connect(metastore="glue://", local_files=True) as lake:
        yield lake


def read(lake, table, **more):
    return lake.table(table, route="direct", **more).to_arrow().sort_by("id").to_pylist()


def write(folder, rows=ROWS, **options):
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(rows, folder / "part-0", **options)
    return folder


def copy_from_hive(hive, glue, name, kind):
    """Registers a table of the lab's metastore in Glue, as Hive on EMR would have."""
    record = hive.metastore().table(name)
    declared = ", ".join(f"{it.name} {it.type}" for it in record.storage.columns)
    keys = ", ".join(f"{it.name} {it.type}" for it in hive.describe(name) if it.is_partition_key)

    def described(own):
        return storage(own.storage.location, declared, kind, own.storage.serde_properties)

    glue.create_table(f"default.{name}", described(record), keys, Parameters=record.properties)
    partitions = hive.metastore().partitions(name)
    glue.add_partitions(
        f"default.{name}", {tuple(it.values.values()): described(it) for it in partitions}
    )


@pytest.mark.parametrize("kind", ["parquet", "orc", "text"])
def test_the_rows_are_hives(lab, glue, lake, tmp_path, kind):
    name = f"glue_{kind}"
    stored = {"text": "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"}.get(
        kind, f"STORED AS {kind}"
    )
    lab.run(
        f"CREATE EXTERNAL TABLE {name} ({COLUMNS}) PARTITIONED BY (land string, n int) {stored} "
        f"LOCATION 'file:{tmp_path}'"
    )
    added = ""
    for number, (land, n) in enumerate([("fr", 1), ("de", 2), ("a/b", 1), ("FR", 1)]):
        file = write(tmp_path / str(number)) / "part-0"
        added += f" PARTITION (land='{land}', n={n}) LOCATION 'file:{file.parent}'"
        if kind == "orc":
            pyarrow.orc.write_table(ROWS, file)
        if kind == "text":
            file.write_text("1,a\n2,\\N\n")
    lab.run(f"ALTER TABLE {name} ADD {added}")
    hive = hive_reader.connect(lab.url, metastore=lab.facts["metastore"])
    copy_from_hive(hive, glue, name, kind)
    both = hive_reader.connect(lab.url, metastore="glue://", local_files=True)

    def rows(connection, route, condition):
        found = connection.table(name, route=route, filter=condition).to_arrow()
        return found.schema, sorted(found.to_pylist(), key=str)

    for condition, expression, count in [
        (None, None, 8),
        ("land = 'fr' AND n = 1", "land = 'fr'", 2),
        ("land IN ('fr', 'de') AND id = 2", "land IN ('de', 'fr')", 2),
        ("land = 'a/b' OR n > 1", None, 4),
    ]:
        expected = rows(hive, "hs2", condition)
        assert len(expected[1]) == count
        for connection in [lake, both]:
            glue.calls.clear()
            assert rows(connection, "direct", condition) == expected
            assert glue.bodies("GetPartitions")[-1].get("Expression") == expression
    assert sorted(lake.partitions(name), key=str) == sorted(hive.partitions(name), key=str)
    assert lake.describe(name) == hive.describe(name)


def test_what_glue_refuses_is_left_to_hiveserver2(lab, glue, sign_in):
    name = lab.text_table("glue_guarded", COLUMNS, ["1,a"])
    hive = hive_reader.connect(sign_in("kerberos"), metastore="glue://", local_files=True)
    assert "Glue gave no record" in hive.explain(name, route="auto")
    glue.create_table(f"default.{name}", storage("/none", COLUMNS), TableType="GOVERNED")
    assert "Glue can neither lock it" in hive.explain(name, route="auto")
    assert hive.table(name, route="auto").to_arrow().to_pylist() == [{"id": 1, "name": "a"}]


def test_it_lists_and_describes_and_changes_nothing(glue, tmp_path):
    glue.admin.create_database(DatabaseInput={"Name": "my-shop", "Description": "Sales"})
    glue.create_table("my-shop.orders", storage(write(tmp_path), COLUMNS), Description="Orders")
    url = f"glue://{ACCOUNT}?region=eu-west-1&database=my-shop&local_files=true"
    lake = hive_reader.connect(url)
    assert {"default", "my-shop"} <= set(lake.databases())
    assert lake.tables() == lake.metastore().tables("my-shop") == ["orders"]
    assert read(lake, "Orders") == ROWS.to_pylist()
    assert lake.metastore().database("my-shop").comment == "Sales"
    assert lake.metastore().table("orders").properties == {"comment": "Orders"}
    assert {body["CatalogId"] for _, body in glue.calls} == {ACCOUNT}
    with pytest.raises(hive_reader.NotFoundError, match="did you mean `orders`"):
        read(lake, "order")
    with pytest.raises(hive_reader.NotFoundError, match="database `none`"):
        lake.tables("none")
    with pytest.raises(hive_reader.QueryError, match="not partitioned"):
        lake.partitions("orders")
    with pytest.raises(UnsupportedError, match="route=direct"):
        lake.table("orders")

    glue.calls.clear()
    for change in [
        lambda: lake.metastore().drop_table("orders"),
        lambda: lake.metastore().create_database("new"),
        lambda: lake.metastore().create_table("new", COLUMNS, f"file:{tmp_path}", stored_as="orc"),
        lambda: lake.iceberg().create("new", COLUMNS),
        lambda: lake.iceberg().append("orders", ROWS),
    ]:
        with pytest.raises(UnsupportedError, match="Glue is only read"):
            change()
    assert glue.calls == []


def test_records_as_athena_spark_and_the_api_leave_them(glue, lake, tmp_path):
    noon = datetime.fromisoformat("2026-07-01T12:00:00")
    rows = pa.table({"id": [1], "at": [noon]})
    write(tmp_path / "day=1/nested", rows, use_deprecated_int96_timestamps=True)
    glue.create_table("default.bare", storage(tmp_path, "ID bigint, at TIMESTAMP"), "Day string")
    glue.add_partitions("default.bare", {("1",): {"Location": f"file:{tmp_path}/day=1"}})
    assert read(lake, "bare") == [{"id": 1, "at": noon, "day": "1"}]

    (tmp_path / "text").mkdir()
    (tmp_path / "text/data").write_text("id,tags\n1,a|b\n")
    delimiters = {"field.delim": ",", "colelction.delim": "|"}
    text = storage(tmp_path / "text", "id int, tags array<string>", "text", delimiters)
    glue.create_table("default.crawled", text, Parameters={"skip.header.line.count": "1"})
    assert read(lake, "crawled") == [{"id": 1, "tags": ["a", "b"]}]


def test_a_crawlers_partitions_are_read_by_their_columns_names(glue, lake, tmp_path):
    found = {
        "moved": ("name string, id bigint", {"name": ["a"], "id": [1]}),
        "narrow": ("id int", {"id": pa.array([2], pa.int32())}),
        "later": ("id bigint, note string", {"id": [3], "note": ["c"]}),
    }
    table = storage(tmp_path, "id bigint, note string, name string")
    glue.create_table("default.drifted", table, "k string")
    glue.add_partitions(
        "default.drifted",
        {
            (k,): storage(write(tmp_path / k, pa.table(rows)), declared)
            for k, (declared, rows) in found.items()
        },
    )
    assert read(lake, "drifted") == [
        {"id": 1, "note": None, "name": "a", "k": "moved"},
        {"id": 2, "note": None, "name": None, "k": "narrow"},
        {"id": 3, "note": "c", "name": None, "k": "later"},
    ]
    renamed = storage(write(tmp_path / "renamed"), "id bigint, old string")
    glue.add_partitions("default.drifted", {("renamed",): renamed})
    with pytest.raises(UnsupportedError, match="`note` is string in the table but `old`"):
        read(lake, "drifted")

    by_position = {"parquet.column.index.access": "true"}
    renamed = storage(tmp_path / "renamed", "id bigint, new string", "parquet", by_position)
    glue.create_table("default.by_position", renamed)
    assert read(lake, "by_position")[0] == {"id": 1, "new": "a"}


def test_text_takes_its_tables_types_and_never_another_columns_name(glue, lake, tmp_path):
    def text(name, declared):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "data").write_text("1,007\n")
        return storage(tmp_path / name, declared, "text", {"field.delim": ","})

    glue.create_table("default.retyped", text(".", COLUMNS), "k string")
    declared = {"a": "id int, name bigint", "b": "name string, id bigint", "c": "id double"}
    glue.add_partitions("default.retyped", {(k,): text(k, it) for k, it in declared.items()})
    assert read(lake, "retyped", filter="k = 'a'") == [{"id": 1, "name": "007", "k": "a"}]
    for k, words in [("b", "`name` has another position"), ("c", "but `id` double")]:
        with pytest.raises(UnsupportedError, match=words):
            read(lake, "retyped", filter=f"k = '{k}'")

    header = {"skip.header.line.count": "1"}
    glue.create_table("default.mixed", text(".", COLUMNS), "k string", Parameters=header)
    glue.add_partitions("default.mixed", {("a",): text("a", "col0 bigint, col1 string")})
    with pytest.raises(UnsupportedError, match="differ on skip.header.line.count"):
        read(lake, "mixed")


def test_json_is_read_by_name_and_never_cut_short(glue, lake, tmp_path):
    def lines(name, declared, text=None):
        (tmp_path / name).mkdir(exist_ok=True)
        if text:
            (tmp_path / name / "data").write_text(text)
        return storage(tmp_path / name, declared, "json")

    glue.create_table("default.events", lines(".", "id int, who struct<a:double,b:int>"), "k int")
    partitions = {
        ("1",): lines("1", "who struct<a:int>, id int", '{"who": {"a": 2}, "id": 1}'),
        ("2",): lines("2", "id bigint", '{"id": 4294967297}'),
        ("3",): lines("3", "id int", '{"id": 1}{"id": 2}'),
    }
    glue.add_partitions("default.events", partitions)
    assert read(lake, "events", filter="k = 1") == [{"id": 1, "who": {"a": 2, "b": None}, "k": 1}]
    for k, words in [(2, "but `id` bigint"), (3, "several objects")]:
        with pytest.raises(hive_reader.Error, match=words):
            read(lake, "events", filter=f"k = {k}")


def test_what_only_hive_would_trip_over_is_read(glue, lake, tmp_path):
    rows = pa.table({"id": [1], "name": ["a"], "x": pa.array([2**24 + 1], pa.int32())})
    declared = "id long, name VARCHAR, x double"
    glue.create_table("default.loose", storage(tmp_path, declared), "_k string")
    glue.add_partitions(
        "default.loose", {("[a]?",): storage(write(tmp_path / "_k=[a]?", rows), declared)}
    )
    assert read(lake, "loose") == [{"id": 1, "name": "a", "x": 2**24 + 1, "_k": "[a]?"}]


def test_what_would_give_rows_of_junk_or_none_is_named(glue, lake, tmp_path):
    (tmp_path / "data").write_bytes(gzip.compress(b"1,a\n"))
    text = storage(tmp_path, COLUMNS, "text", {"field.delim": ","})
    glue.create_table("default.packed", text, Parameters={"compressionType": "gzip"})
    in_ranges = hive_reader.connect("glue://", local_files=True, split_size=8)
    for connection in [lake, in_ranges]:
        with pytest.raises(hive_reader.Error, match="gzip, and its name does not end in .gz"):
            read(connection, "packed")

    glue.create_table("default.headed", {**text, "Parameters": {"skip.header.line.count": "1"}})
    with pytest.raises(UnsupportedError, match="only its storage descriptor has skip.header"):
        read(lake, "headed")

    glue.create_table("default.quoted", text, Parameters={"areColumnsQuoted": "true"})
    with pytest.raises(UnsupportedError, match="give it OpenCSVSerde"):
        read(lake, "quoted")

    glue.create_table("default.encoded", storage(tmp_path, COLUMNS), "k string")
    for k, folder, location in [("a", "k=a b", "k=a%20b"), ("b", "k=10%3A00", "k=10:00")]:
        write(tmp_path / folder)
        misnamed = storage(f"file:{tmp_path / location}", COLUMNS)
        glue.add_partitions("default.encoded", {(k,): misnamed})
        with pytest.raises(UnsupportedError, match="percent-encoded"):
            read(lake, "encoded", filter=f"k = '{k}'")

    glue.create_table("default.flagged", storage(tmp_path, COLUMNS), "k boolean")
    null = {("__HIVE_DEFAULT_PARTITION__",): storage(tmp_path / "k=a b", COLUMNS)}
    glue.add_partitions("default.flagged", null)
    with pytest.raises(UnsupportedError, match="has a NULL, which Hive reads as true"):
        read(lake, "flagged")
    with pytest.raises(UnsupportedError, match="k=__HIVE_DEFAULT_PARTITION__"):
        read(hive_reader.connect("glue://", show_server_message=True), "flagged")


def test_an_export_lists_the_partitions_once(glue, lake, tmp_path):
    glue.create_table("default.daily", storage(tmp_path, COLUMNS), "day date")
    days = ["2026-01-30", "2026-01-31", "nan"]
    glue.add_partitions(
        "default.daily", {(day,): storage(write(tmp_path / day), COLUMNS) for day in days}
    )
    assert lake.export("daily", tmp_path / "out", route="direct").rows == 6
    assert len(glue.bodies("GetPartitions")) == 1
    denied = failure("AccessDeniedException")
    glue.script = lambda action, _: denied if action == "GetPartition" else None
    assert lake.export("daily", tmp_path / "again", route="direct").rows == 6


def test_iceberg_delta_and_hudi_are_read_by_their_own_metadata(lab, glue, lake, tmp_path):
    writer = hive_reader.connect(metastore=lab.facts["metastore"], local_files=True)
    writer.iceberg().create("glue_iceberg", COLUMNS, location=f"file:{tmp_path}/iceberg")
    writer.iceberg().append("glue_iceberg", ROWS)
    pointer = writer.metastore().table("glue_iceberg").properties["metadata_location"]
    parameters = {"table_type": "ICEBERG", "metadata_location": pointer}
    glue.create_table(
        "default.ice", {"Location": f"file:{tmp_path}/iceberg"}, Parameters=parameters
    )

    deltalake.write_deltalake(tmp_path / "delta", pa.concat_tables([ROWS, ROWS]))
    deltalake.write_deltalake(tmp_path / "delta", ROWS, mode="overwrite")
    dummy = f"file:{tmp_path}/delta-__PLACEHOLDER__"
    dummy = storage(dummy, "col array<string>", "text", {"path": f"file:{tmp_path}/delta"})
    glue.create_table("default.delta", dummy, Parameters={"spark.sql.sources.provider": "delta"})

    hudi = storage(write_hudi(tmp_path / "hudi"), COLUMNS)
    hudi["InputFormat"] = "org.apache.hudi.hadoop.HoodieParquetInputFormat"
    glue.create_table("default.hudi", hudi)

    for name in ["ice", "delta", "hudi"]:
        assert read(lake, name, columns=["id", "name"]) == ROWS.to_pylist()
        assert [column.name for column in lake.describe(name)] == ["id", "name"]


def write_hudi(folder):
    """A copy-on-write table whose one file was rewritten, so that its folder has each row twice."""
    (folder / ".hoodie").mkdir(parents=True)
    settings = {"name": "t", "type": "COPY_ON_WRITE", "version": 6, "checksum": crc32(b".t")}
    lines = [f"hoodie.table.{key}={value}" for key, value in settings.items()]
    lines += ["hoodie.timeline.layout.version=1", "hoodie.populate.meta.fields=false"]
    (folder / ".hoodie/hoodie.properties").write_text("\n".join([*lines, ""]))
    fields = [
        {"name": "id", "type": ["null", "long"]},
        {"name": "name", "type": ["null", "string"]},
    ]
    schema = json.dumps({"type": "record", "name": "t", "fields": fields})
    for instant in ["20260101000000000", "20260102000000000"]:
        name = f"a-0_0-0-0_{instant}.parquet"
        pq.write_table(ROWS, folder / name)
        size = (folder / name).stat().st_size
        written = {"fileId": "a-0", "path": name, "partitionPath": "", "fileSizeInBytes": size}
        commit = {"partitionToWriteStats": {"": [written]}, "extraMetadata": {"schema": schema}}
        (folder / f".hoodie/{instant}.commit").write_text(json.dumps(commit))
    return folder


@pytest.mark.parametrize(
    ("name", "record", "words"),
    [
        ("projected", {"Parameters": {"projection.enabled": "TRUE"}}, "partition projection"),
        ("acid", {"Parameters": {"transactional": "true"}}, "is transactional"),
        ("governed", {"TableType": "GOVERNED"}, "is transactional"),
        ("athena_view", {"TableType": "VIRTUAL_VIEW"}, "is a view"),
    ],
)
def test_a_table_whose_files_are_not_its_rows_is_refused(glue, lake, tmp_path, name, record, words):
    glue.create_table(f"default.{name}", storage(tmp_path, COLUMNS), "day string", **record)
    assert [column.name for column in lake.describe(name)] == ["id", "name", "day"]
    with pytest.raises(UnsupportedError, match=words):
        read(lake, name)
    if name == "projected":
        # An export of no partitions would pass for that of an empty table.
        with pytest.raises(UnsupportedError, match=words):
            lake.export(name, tmp_path / "out", route="direct")


def test_doctor_names_the_place_and_the_identity(glue):
    program = "from hive_reader._command import main; sys.exit(main())"
    printed = output(python(program, "doctor", "--metastore", "glue://", "-v", stderr=STDOUT))
    assert f"Glue in eu-west-1, at {glue.url}, asked with keys in the AWS_*" in printed
    assert not any(secret in printed for secret in [SECRET, TOKEN])


def test_a_key_that_is_also_a_column_is_refused(glue, lake, tmp_path):
    glue.create_table("default.doubled", storage(tmp_path, COLUMNS), "name string")
    with pytest.raises(UnsupportedError, match="`name` is both a column and a partition key"):
        read(lake, "doubled")
