"""An Iceberg overwrite through a Kerberised metastore, whose first commit takes 20 seconds."""

from urllib.parse import parse_qsl

import hive_reader
import pyarrow as pa
import ray
from hive_reader.ray import IcebergDatasink


def test_an_overwrite_signs_in_with_kerberos(sign_in, context):
    uri, _, query = sign_in("metastore-kerberos-conf").partition("?")
    options = {"metastore": uri, "local_files": True, **dict(parse_qsl(query))}
    with hive_reader.connect(**options) as secured:
        secured.iceberg().create("ray_secured", "id bigint")
        secured.iceberg().append("ray_secured", pa.table({"id": [7]}))
        ray.data.range(1).write_datasink(
            IcebergDatasink("ray_secured", mode="overwrite", **options)
        )
        assert secured.table("ray_secured", route="direct").to_arrow().to_pylist() == [{"id": 0}]
