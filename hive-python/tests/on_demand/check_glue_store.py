"""Tables in Glue whose files are in MinIO, laid out as EMR leaves them."""

import io

import boto3
import hive_reader
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
import pytest
from glue import REGION, storage

pytest_plugins = ["glue_fixtures"]

WRITERS = {
    "parquet": pq.write_table,
    "orc": pyarrow.orc.write_table,
    "text": lambda rows, file: file.write(f"{rows['id'][0]}\n".encode()),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_markers_of_folders_are_not_rows(lab, glue, kind, monkeypatch):
    minio, name = lab.ask("minio"), f"emr_{kind}"
    url = f"http://127.0.0.1:{minio['port']}"
    keys = {"aws_access_key_id": minio["key"], "aws_secret_access_key": minio["secret"]}
    s3 = boto3.client("s3", REGION, endpoint_url=url, **keys)
    for day in [1, 2]:
        data = io.BytesIO()
        WRITERS[kind](pa.table({"id": [day]}), data)
        files = {
            "/sub/part-0": data.getvalue(),
            "_$folder$": b"",
            "/sub_$folder$": b"",
            "/_SUCCESS": b"",
        }
        for path, body in files.items():
            s3.put_object(Bucket="lake", Key=f"{name}/day={day}{path}", Body=body)
    root = f"s3://lake/{name}/"
    glue.create_table(f"default.{name}", storage(root, "id bigint", kind), "day string")
    days = {(day,): storage(f"{root}day={day}/", "id bigint", kind) for day in "123"}
    glue.add_partitions(f"default.{name}", days)

    for variable, value in {**keys, "aws_endpoint_url_s3": url, "aws_allow_http": "true"}.items():
        monkeypatch.setenv(variable.upper(), value)
    monkeypatch.delenv("AWS_SESSION_TOKEN")
    lake = hive_reader.connect(metastore="glue://")
    rows = lake.table(name, route="direct").to_arrow().sort_by("id").to_pylist()
    assert rows == [{"id": 1, "day": "1"}, {"id": 2, "day": "2"}]
