"""Reads a table of Glue's from MinIO, under a profile whose role's keys expire during the read."""

import http.client
import io
import os
import re
import threading
import time
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import boto3
import hive_reader
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from glue import REGION, Glue, storage
from hive_reader.ray import read_hive
from ray import cloudpickle

ROLE = "arn:aws:iam::123456789012:role/reader"
FILES, ROWS = 200, 10
LIFETIME, SECONDS_A_READ = 10, 0.08


class Front(ThreadingHTTPServer):
    """S3 and STS, which MinIO answers for. It serves S3 only to a role's keys that are still valid.

    MinIO's own keys last for 15 minutes at least, so the front shortens their lives.
    """

    request_queue_size = 256

    def __init__(self, minio):
        super().__init__(("127.0.0.1", 0), Handler)
        self.minio, self.url = minio, f"http://127.0.0.1:{self.server_port}"
        self.expiries, self.secrets, self.turn = {}, [minio["secret"]], threading.Lock()
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.refused, self.reads, self.is_reading, self.is_revoked = [], [], False, False

    def assert_keys_expired_in_mid_read(self):
        (first_key, _), (last_key, last_time) = self.reads[0], self.reads[-1]
        assert self.expiries[first_key] < last_time and last_key != first_key
        assert self.refused == []
        # The keys are shared by many requests, and not fetched for each.
        assert len({key for key, _ in self.reads}) < len(self.reads) / 10


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        front, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if front.is_revoked:
            return self.fail(
                "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>"
            )
        status, headers, reply = self.forward(body)
        text, expiry = reply.decode(), int(time.time()) + LIFETIME
        front.expiries[re.search("<AccessKeyId>(.*?)<", text)[1]] = expiry
        front.secrets += re.findall("<(?:SecretAccessKey|SessionToken)>(.*?)<", text)
        when = datetime.fromtimestamp(expiry, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        text = re.sub("<Expiration>.*?<", f"<Expiration>{when}<", text)
        text = text.replace("<Arn></Arn>", f"<Arn>{ROLE}</Arn>")
        return self.answer(status, {**headers, "Content-Length": len(text)}, text.encode())

    def do_GET(self):
        front, key = self.server, re.search("Credential=(.*?)/", self.headers["Authorization"])[1]
        if front.expiries.get(key, 0) < time.time():
            front.refused.append(key)
            return self.fail("<Error><Code>ExpiredToken</Code></Error>")
        if front.is_reading:
            front.reads.append((key, time.time()))
            with front.turn:
                time.sleep(SECONDS_A_READ)
        return self.answer(*self.forward(None))

    def do_HEAD(self):
        self.do_GET()

    def forward(self, body):
        minio = http.client.HTTPConnection("127.0.0.1", self.server.minio["port"])
        minio.request(self.command, self.path, body, dict(self.headers))
        with minio.getresponse() as reply:
            return reply.status, dict(reply.headers), reply.read()

    def fail(self, text):
        self.answer(403, {"Content-Length": len(text)}, text.encode())

    def answer(self, status, headers, body):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def aws(lab, tmp_path_factory):
    """Registers the table `events`, and leaves only a profile's name in the environment."""
    minio, home = lab.ask("minio"), tmp_path_factory.mktemp("aws")
    front = Front(minio)
    with Glue() as glue, pytest.MonkeyPatch.context() as patch:
        keys = {"aws_access_key_id": minio["key"], "aws_secret_access_key": minio["secret"]}
        s3 = boto3.client("s3", REGION, endpoint_url=f"http://127.0.0.1:{minio['port']}", **keys)
        for file in range(FILES):
            data = io.BytesIO()
            pq.write_table(pa.table({"id": range(file * ROWS, (file + 1) * ROWS)}), data)
            s3.put_object(Bucket="lake", Key=f"events/{file}", Body=data.getvalue())
        glue.admin.create_database(DatabaseInput={"Name": "default"})
        glue.create_table("default.events", storage("s3://lake/events", "id bigint"))

        (home / "credentials").write_text(
            "[ana]\n" + "".join(f"{k} = {v}\n" for k, v in keys.items())
        )
        (home / "config").write_text(
            f"[profile reader]\nrole_arn = {ROLE}\nsource_profile = ana\nregion = {REGION}\n"
            f"endpoint_url = {front.url}\nservices = lab\n"
            f"[services lab]\nglue =\n  endpoint_url = {glue.url}\n"
        )
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        patch.setenv("AWS_PROFILE", "reader")
        patch.setenv("AWS_ALLOW_HTTP", "true")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_CONFIG_FILE", str(home / "config"))
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(home / "credentials"))
        yield front
    front.shutdown()


@pytest.fixture
def front(aws):
    aws.reset()
    return aws


def test_a_read_outlives_its_first_keys(front):
    hive = hive_reader.connect(metastore="glue://")
    explained = str(hive.explain("events", route="direct"))
    assert f"identity: s3://lake with the profile `reader` (the role {ROLE})" in explained
    reader = hive.table("events", route="direct")
    front.is_reading = True
    assert sorted(reader.to_arrow()["id"].to_pylist()) == list(range(FILES * ROWS))
    front.assert_keys_expired_in_mid_read()


def test_a_role_that_is_revoked_in_mid_read_is_an_error(front):
    reader = hive_reader.connect(metastore="glue://").table("events", route="direct")
    front.is_reading = front.is_revoked = True
    with pytest.raises(hive_reader.StorageError, match=r"`reader`.*answered AccessDenied"):
        reader.to_arrow()


def test_a_forked_child_fetches_keys_of_its_own(front):
    hive = hive_reader.connect(metastore="glue://")
    assert hive.table("events", route="direct", limit=1).to_arrow().num_rows == 1
    issued = len(front.expiries)
    if (child := os.fork()) == 0:
        rows = 0
        try:
            rows = hive.table("events", route="direct", limit=3).to_arrow().num_rows
        finally:
            os._exit(rows)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3
    assert len(front.expiries) > issued


def test_a_ray_task_refreshes_its_own_keys_and_holds_no_secret(front, request):
    # Ray's workers take the environment in which it starts.
    logs = request.getfixturevalue("ray_logs")
    request.getfixturevalue("context")
    dataset = read_hive("events", metastore="glue://", route="direct", override_num_blocks=1)
    source = dataset._logical_plan.dag.datasource
    tasks = source.get_read_tasks(1)
    assert source.supports_distributed_reads and len(tasks) == 1
    front.is_reading = True
    assert sorted(row["id"] for row in dataset.take_all()) == list(range(FILES * ROWS))
    front.assert_keys_expired_in_mid_read()

    files = [path.read_bytes() for path in logs.rglob("*") if path.is_file()]
    seen = b"".join([cloudpickle.dumps(source), cloudpickle.dumps(tasks), *files])
    assert not any(secret.encode() in seen for secret in front.secrets)
