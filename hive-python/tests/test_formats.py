"""Iceberg and Delta tables from Python and Ray, beside pyiceberg and deltalake."""

import pickle
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import deltalake
import hive_reader
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import ray
from consumers import NUMBERS
from hive_metastore.ThriftHiveMetastore import Client
from hive_metastore.ttypes import GetTableRequest
from hive_reader.ray import IcebergDatasink, MetastoreCatalog, read_hive
from pyiceberg.catalog.hive import HiveCatalog
from ray.data.expressions import col

SCHEMA = pa.schema(
    {
        "Id": pa.int64(),
        "price": pa.decimal128(20, 4),
        "moment": pa.timestamp("us", "UTC"),
        "wall": pa.timestamp("us"),
        "day": pa.date32(),
        "who": pa.struct({"tags": pa.list_(pa.string()), "age": pa.int32()}),
        "by_key": pa.map_(pa.string(), pa.float64()),
        "region": pa.string(),
    }
)


def everyday(*ids):
    return [
        {
            "Id": n,
            "price": Decimal("-1234567890123456.7891") + n,
            "moment": datetime(1969, 12, 31, 23, 59, 59, n, UTC),
            "wall": datetime(9999, 12, 31, 23, 59, 59, n),
            "day": date(2026, 1, 1 + n),
            "who": {"tags": ["é", None], "age": n} if n % 2 else None,
            "by_key": [("k", n / 3)],
            "region": ["a/b %", None, "north"][n % 3],
        }
        for n in ids
    ]


def ordered(table, key="Id"):
    return table.sort_by(key).to_pylist()


@pytest.fixture
def options(lab):
    return {"metastore": lab.facts["metastore"], "local_files": True}


@pytest.fixture
def lake(options):
    with hive_reader.connect(**options) as lake:
        yield lake


def read(lake, table, **more):
    return lake.table(table, route="direct", **more).to_arrow()


@pytest.fixture
def catalog(lab, monkeypatch):
    """pyiceberg's catalog on the lab's metastore."""

    # pyiceberg makes a call that Hive 4.0.1 has dropped.
    def get_table(client, dbname, tbl_name):
        return client.get_table_req(GetTableRequest(dbname, tbl_name)).table

    monkeypatch.setattr(Client, "get_table", get_table)
    return HiveCatalog("lab", uri=lab.facts["metastore"])


def test_pyiceberg_reads_our_commits_and_we_read_its(lake, catalog):
    lake.iceberg().create(
        "py_shared",
        SCHEMA,
        partition_by=["region", "day(moment)"],
        comment="Orders",
        column_comments={"price": "in euros"},
        properties={"team": "sales"},
    )
    first = lake.iceberg().append("py_shared", pa.Table.from_pylist(everyday(0, 1, 2), SCHEMA))
    assert (first.rows, first.files) == (3, 3)
    then = datetime.now(UTC)

    theirs = catalog.load_table("default.py_shared")
    assert ordered(theirs.scan().to_arrow()) == everyday(0, 1, 2)
    assert ordered(theirs.scan(row_filter="price > -1234567890123455.0000").to_arrow()) == everyday(
        2
    )
    assert theirs.properties == {"comment": "Orders", "team": "sales"}
    assert theirs.schema().find_field("price").doc == "in euros"
    assert theirs.current_snapshot().snapshot_id == first.snapshot_id

    theirs.append(pa.Table.from_pylist(everyday(3, 4), SCHEMA))
    theirs.delete("Id = 1")
    theirs.transaction().set_properties(foreign="kept").commit_transaction()
    lake.iceberg().append(
        "py_shared", pl.from_arrow(pa.Table.from_pylist(everyday(5), SCHEMA).drop_columns("by_key"))
    )
    expected = [*everyday(0, 2, 3, 4), {**everyday(5)[0], "by_key": None}]
    assert ordered(read(lake, "py_shared")) == expected
    assert ordered(theirs.refresh().scan().to_arrow()) == expected
    assert theirs.properties["foreign"] == "kept"

    assert ordered(read(lake, "py_shared", snapshot=first.snapshot_id)) == everyday(0, 1, 2)
    assert read(lake, "py_shared", as_of=then, columns=["id"], filter="ID > 1").to_pylist() == [
        {"Id": 2}
    ]
    with pytest.raises(hive_reader.InvalidInputError, match="needs its offset"):
        read(lake, "py_shared", as_of=then.replace(tzinfo=None))
    assert {"region": "north", "moment_day": "1969-12-31"} in lake.partitions("py_shared")
    assert [each.name for each in lake.describe("py_shared") if each.is_partition_key] == ["region"]


def test_frames_and_results_are_appended_whole_or_not_at_all(lab, lake, hive, tmp_path):
    iceberg = lake.iceberg()
    iceberg.create("py_sources", "id int, name string", location=f"file:{tmp_path}")
    with pytest.raises(hive_reader.ConflictError):
        iceberg.create("py_sources", "id int")
    frame = pd.DataFrame({"id": [-3, None, -1], "name": pd.Categorical(["a", "b", "c"])})
    assert iceberg.append("py_sources", frame[frame["name"] != "b"]).rows == 2
    assert iceberg.append("py_sources", hive.table("numbers")).rows == len(NUMBERS)
    assert iceberg.append("py_sources", hive.table("numbers", limit=0)).snapshot_id is None

    files = sorted(tmp_path.rglob("*"))
    with pytest.raises(hive_reader.SchemaMismatchError, match="no column `other`"):
        iceberg.append("py_sources", pa.table({"other": pa.array([], pa.int32())}))
    with pytest.raises(TypeError, match="not list"):
        iceberg.append("py_sources", [1])
    cut = hive_reader.connect(lab.proxy("cut", after=2).url)
    with pytest.raises(hive_reader.ConnectionError, match="incomplete"):
        iceberg.append("py_sources", cut.table("numbers"))
    assert sorted(tmp_path.rglob("*")) == files
    added = [{"id": -3, "name": "a"}, {"id": -1, "name": "c"}]
    assert ordered(read(lake, "py_sources"), "id") == added + NUMBERS


def test_rays_tasks_write_files_and_the_driver_commits_once(lab, lake, options, context):
    source = read_hive(lab.quarters("q_to_iceberg"), route="direct", split_size="100KiB", **options)
    lake.iceberg().create("ray_sink", source.schema().base_schema, partition_by="q")
    sink = IcebergDatasink("ray_sink", **options)
    assert lab.facts["metastore"].encode() not in pickle.dumps(sink)
    source.write_datasink(sink)
    assert sink.appended.rows == len(NUMBERS)
    assert sink.appended.files >= 4
    assert lake.metastore().table("ray_sink").properties["snapshot-count"] == "1"

    def fail_late(batch):
        assert batch["id"].max() < 19_000
        return batch

    with pytest.raises(ray.exceptions.RayTaskError):
        source.map_batches(fail_late).write_datasink(IcebergDatasink("ray_sink", **options))
    lenient = ray.data.range(3)
    lenient.context.max_errored_blocks = 1
    with pytest.raises(hive_reader.UnsupportedError, match="max_errored_blocks"):
        lenient.write_datasink(sink)

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(vars(context), "_checkpoint_config", object())
        with pytest.raises(hive_reader.UnsupportedError, match="checkpoint_config"):
            IcebergDatasink("ray_sink", **options)

    pinned = read_hive("ray_sink", route="auto", split_size=1, **options)
    lake.iceberg().append("ray_sink", pa.table({"id": [-1], "q": [1]}))
    # Only the second quarter's files are left to open.
    folder = Path(lake.metastore().table("ray_sink").location.removeprefix("file:"))
    (folder / "data/q=0").rename(folder / "data/away")
    rows = pinned.filter(expr=col("q") == 1).take_all()
    assert sorted(row["id"] for row in rows) == list(range(5000, 10_000))


def test_rays_sink_overwrites_and_pyiceberg_is_the_rival(lake, options, context, catalog):
    def rows(*ids):
        return pa.Table.from_pylist(everyday(*ids), SCHEMA)

    def sink(mode, **more):
        return IcebergDatasink("ray_replaced", mode=mode, **more, **options)

    def check(*ids):
        assert ordered(theirs.refresh().scan().to_arrow()) == everyday(*ids)
        assert ordered(read(lake, "ray_replaced")) == everyday(*ids)

    # An id's remainder by 3 decides its region, and a remainder of 1 gives NULL.
    lake.iceberg().create("ray_replaced", SCHEMA, partition_by=["region", "day(moment)"])
    theirs = catalog.load_table("default.ray_replaced")
    theirs.append(rows(0, 1, 2))
    partitions, whole = sink("overwrite_partitions"), sink("overwrite")
    theirs.append(rows(5))
    ray.data.from_arrow([rows(3), rows(4, 6)]).write_datasink(partitions)
    with pytest.raises(hive_reader.ConflictError, match="another writer"):
        ray.data.from_arrow(rows(7)).write_datasink(whole)
    check(2, 3, 4, 5, 6)
    assert len(theirs.snapshots()) == 3
    assert theirs.current_snapshot().snapshot_id == partitions.appended.snapshot_id

    nothing = ray.data.from_arrow(rows(7)).filter(expr=col("Id") < 0)
    with pytest.raises(hive_reader.InvalidInputError, match="allow_empty"):
        nothing.write_datasink(sink("overwrite"))
    nothing.write_datasink(sink("overwrite_partitions", allow_empty=True))
    check(2, 3, 4, 5, 6)
    ray.data.from_arrow(rows(8, 9)).write_datasink(sink("overwrite"))
    check(8, 9)
    nothing.write_datasink(sink("overwrite", allow_empty=True))
    check()
    theirs.append(rows(1))
    check(1)

    with pytest.raises(hive_reader.InvalidInputError, match="must be one of"):
        sink("create")
    lake.iceberg().create("ray_flat", "id int")
    with pytest.raises(hive_reader.InvalidInputError, match="is not partitioned"):
        IcebergDatasink("ray_flat", mode="overwrite_partitions", **options)


def test_rays_own_readers_resolve_names(lab, lake, options, context, tmp_path):
    rows = pa.table({"id": [1, 2], "k": ["a b", "c%"]})
    lake.iceberg().create("ray_named", rows.schema)
    first = lake.iceberg().append("ray_named", rows).snapshot_id
    lake.iceberg().append("ray_named", rows)
    deltalake.write_deltalake(tmp_path, rows, partition_by=["k"])
    lake.metastore().create_table("ray_delta", rows.schema, f"file:{tmp_path}", provider="delta")

    catalog = MetastoreCatalog(**options)
    for dataset in [
        ray.data.read_iceberg(table_identifier="ray_named", catalog=catalog, snapshot_id=first),
        ray.data.read_delta("ray_delta", catalog=catalog),
        read_hive("ray_named", route="direct", snapshot=first, **options),
        read_hive("ray_delta", route="auto", url=lab.url, local_files=True),
    ]:
        assert sorted(dataset.take_all(), key=lambda row: row["id"]) == rows.to_pylist()

    for name, reader, words in [
        ("numbers", "parquet", "use read_hive"),
        ("ray_named", "delta", "is no Delta table"),
        ("ray_delta", "iceberg", "is no Iceberg table"),
    ]:
        with pytest.raises(hive_reader.UnsupportedError, match=words):
            catalog.resolve(name, reader=reader)
    with pytest.raises(hive_reader.UnsupportedError, match="local_files"):
        MetastoreCatalog(metastore=options["metastore"]).resolve("ray_delta", reader="delta")
    with pytest.raises(hive_reader.UnsupportedError, match="is a Delta table"):
        read_hive("ray_delta", url=lab.url)


def test_an_append_changes_no_value(lake, tmp_path):
    iceberg = lake.iceberg()
    frame = pd.DataFrame({"f": [0.0, 1.0], "n": [-1, 7]}, index=[5, 9])
    iceberg.create(
        "py_exact",
        pa.table(frame).schema,
        partition_by=["f", "truncate(10, n)"],
        location=f"file:{tmp_path}/table",
    )
    for changed, words in ({"f": -0.0}, "would be read as 0.0"), ({"n": -(2**63)}, "range"):
        with pytest.raises(hive_reader.Error, match=words):
            iceberg.append("py_exact", frame.assign(**changed))
    iceberg.append("py_exact", frame)
    found = lake.table("py_exact", route="direct").to_arrow().sort_by("f")
    assert found.to_pydict() == {"f": [0.0, 1.0], "n": [-1, 7], "__index_level_0__": [5, 9]}


def test_a_slice_of_nested_columns_is_appended_as_it_is(lake, tmp_path):
    def row(n):
        inner = None if n % 4 == 0 else {"n": n, "tags": [f"t{n}"] * (n % 3)}
        return {
            "id": n,
            "outer": None if n % 5 == 0 else {"inner": inner, "flag": n % 2 == 0},
            "items": [{"n": n + at} for at in range(n % 3)],
        }

    whole = pa.Table.from_pylist([row(n) for n in range(40)])
    # An IPC file aligns buffers to 8 bytes, where Rust's decimals need 16.
    padded = pa.allocate_buffer(8 + 40 * 16)
    memoryview(padded).cast("B")[8:] = b"".join(n.to_bytes(16, "little") for n in range(40))
    prices = padded.slice(8)
    whole = whole.append_column(
        "price", pa.Array.from_buffers(pa.decimal128(9, 2), 40, [None, prices])
    )
    part = whole.slice(11, 17)

    iceberg = lake.iceberg()
    iceberg.create("py_slice", whole.schema, location=f"file:{tmp_path}/table")
    iceberg.append("py_slice", part)
    found = lake.table("py_slice", route="direct").to_arrow().sort_by("id")
    assert found.to_pylist() == part.to_pylist()
