"""The metastore's calls from Python. The matrix tests the client itself."""

import hive_reader
import pyarrow as pa
import pyarrow.parquet
import pytest


def test_files_are_registered_read_and_dropped(lab, tmp_path):
    rows = pa.table({"id": [1, 2], "tags": [["a", "b"], None]})
    pyarrow.parquet.write_table(rows, tmp_path / "rows.parquet")
    hive = hive_reader.connect(lab.url, metastore=lab.facts["metastore"], user="ana")
    metastore = hive.metastore()
    metastore.create_database("lake", comment="Ours", properties={"team": "data"})
    database = metastore.database("lake")
    assert (database.comment, database.owner, database.properties) == (
        "Ours",
        "ana",
        {"team": "data"},
    )

    notes = {"comment": "Rows", "column_comments": {"id": "Key"}, "properties": {"key": "MARKER"}}
    metastore.create_table(
        "lake.kept", rows.schema, f"file:{tmp_path}", provider="parquet", **notes
    )
    metastore.create_view("lake.ids", "id bigint", "SELECT id FROM lake.kept")
    assert hive.table("lake.kept").to_arrow() == rows
    assert hive.table("lake.ids").to_arrow() == rows.select(["id"])
    assert metastore.tables("lake") == ["ids", "kept"] and "lake" in metastore.databases()
    assert metastore.describe("lake.kept") == hive.describe("lake.kept")
    table = metastore.table("lake.kept")
    assert (table.provider, table.location) == ("parquet", f"file:{tmp_path}")
    assert table.properties["comment"] == "Rows" and table.storage.columns[0].comment == "Key"
    assert table.properties["key"] == "MARKER" and "MARKER" not in repr(table)
    with pytest.raises(hive_reader.ConflictError, match="exists already"):
        metastore.create_table("lake.kept", "id int", "/elsewhere", stored_as="orc")

    for name in "lake.kept", "lake.ids":
        metastore.drop_table(name)
    metastore.drop_database("lake")
    assert "lake" not in hive.databases() and (tmp_path / "rows.parquet").exists()


def test_a_metastore_alone_answers_for_the_catalog(lab, monkeypatch, tmp_path):
    monkeypatch.setenv("HIVE_METASTORE", lab.facts["metastore"])
    hive = hive_reader.connect()
    location = f"file:{tmp_path}"
    hive.metastore().create_table(
        "days", "id int, day int", location, stored_as="orc", partition_by=["day"]
    )
    lab.run("ALTER TABLE days ADD PARTITION (day=7)")
    assert hive.partitions("days") == [{"day": "7"}]
    (partition,) = hive.metastore().partitions("days")
    assert (partition.values, partition.storage.location) == ({"day": "7"}, f"{location}/day=7")
    with pytest.raises(hive_reader.UnsupportedError, match="needs HiveServer2"):
        hive.table("days")
