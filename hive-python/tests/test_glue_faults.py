"""Replies of Glue that moto never gives: failures, odd pages and Lake Formation's."""

import threading
import time

import hive_reader
import pytest
from glue import TOKEN, columns, failure, storage
from hive_reader.ray import MetastoreCatalog
from werkzeug import Response

pytest_plugins = ["glue_fixtures"]

STORAGE = storage("/unread", "id bigint, name string")
TABLE = {"Name": "t", "StorageDescriptor": STORAGE, "PartitionKeys": columns("date string")}


@pytest.fixture
def lake(glue):
    return hive_reader.connect("glue://")


def in_turn(*replies):
    replies = list(replies)
    return lambda action, body: replies.pop(0)


def page(token, *values):
    return {"Partitions": [{"Values": [value]} for value in values], "NextToken": token}


def test_throttling_is_retried_after_growing_pauses(glue, lake):
    times = []
    replies = in_turn(
        failure("com.amazonaws.glue#ThrottlingException"),
        Response("{}", 400, {"X-Amzn-ErrorType": "ThrottlingException:http://internal"}),
        Response("<html>", 503),
        {"DatabaseList": [{"Name": "b"}], "NextToken": "next"},
        failure("OperationTimeoutException"),
        {"DatabaseList": [{"Name": "a"}]},
    )
    glue.script = lambda *call: times.append(time.monotonic()) or replies(*call)
    assert lake.databases() == ["a", "b"]
    assert [body.get("NextToken") for _, body in glue.calls] == [None] * 4 + ["next"] * 2
    assert all(times[n + 1] - times[n] >= 0.1 * 2**n for n in range(3))


def test_every_failure_in_the_model_has_a_kind(glue, lake, monkeypatch):
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "2")
    retried = ["InternalService", "OperationTimeout", "ResourceNotReady", "Throttling"]
    kinds = dict.fromkeys([*retried, "FederationSourceRetryable"], hive_reader.ConnectionError)
    kinds |= dict.fromkeys(
        ["InvalidInput", "InvalidState", "FederationSource"], hive_reader.QueryError
    )
    kinds |= dict.fromkeys(["AccessDenied", "GlueEncryption"], hive_reader.ForbiddenError)
    kinds |= dict.fromkeys(["ExpiredToken", "InvalidSignature"], hive_reader.AuthenticationError)
    kinds |= {"EntityNotFound": hive_reader.NotFoundError}
    actions = ["GetDatabases", "GetDatabase", "GetTables", "GetTable", "GetPartitions"]
    shapes = [shape for it in actions for shape in glue.model.operation_model(it).error_shapes]
    assert {shape.name.removesuffix("Exception") for shape in shapes} <= set(kinds)
    for code, kind in kinds.items():
        glue.calls.clear()
        glue.script = lambda *_, code=code: failure(f"{code}Exception", message=TOKEN)
        with pytest.raises(kind) as raised:
            lake.databases()
        assert len(glue.calls) == (2 if kind is hive_reader.ConnectionError else 1)
        assert TOKEN not in str(raised.value)
        is_about_signing = kind is hive_reader.AuthenticationError
        assert raised.value.server_message == (None if is_about_signing else TOKEN)


def test_pages_are_followed_to_the_end_and_never_cut_short(glue, lake):
    glue.script = in_turn({"Table": TABLE}, page("1", "b"), page("2"), page("", "b", "a"))
    assert lake.partitions("t") == [{"date": "a"}, {"date": "b"}]
    for last, kind in [
        (page("1", "b"), hive_reader.ProtocolError),
        ({"Partitions": [{"Values": ["a", "b"]}]}, hive_reader.ProtocolError),
        (Response('{"Partitions": ['), hive_reader.ProtocolError),
        (failure("AccessDeniedException"), hive_reader.ForbiddenError),
    ]:
        glue.script = in_turn({"Table": TABLE}, page("1", "a"), last)
        with pytest.raises(kind):
            lake.partitions("t")


def test_a_filter_that_glue_cannot_parse_is_applied_here(glue, tmp_path):
    partitions = []
    for day in "ab":
        (tmp_path / day).mkdir()
        (tmp_path / day / "data").write_text("1\n")
        partitions.append(
            {"Values": [day], "StorageDescriptor": storage(tmp_path / day, "id int", "text")}
        )
    table = {**TABLE, "StorageDescriptor": storage(tmp_path, "id int", "text")}
    glue.script = in_turn(
        {"Table": table}, failure("InvalidInputException"), {"Partitions": partitions}
    )
    lake = hive_reader.connect("glue://", local_files=True)
    rows = lake.table("t", route="direct", filter="`date` = 'b'").to_arrow()
    assert rows.to_pylist() == [{"id": 1, "date": "b"}]
    assert [body.get("Expression") for body in glue.bodies("GetPartitions")] == ["date = 'b'", None]


def test_lake_formation_must_say_that_it_hides_nothing(glue, tmp_path):
    lake = hive_reader.connect("glue://", local_files=True)
    table = {**TABLE, "CatalogId": "1", "IsRegisteredWithLakeFormation": True}
    table["StorageDescriptor"] = {**STORAGE, "Location": f"file:{tmp_path}"}
    whole = {"Table": table, "AuthorizedColumns": ["id", "name"]}

    def explain(*replies):
        glue.script = in_turn(*replies)
        return lake.explain("t", route="direct")

    assert "direct" in explain({"Table": table}, {**whole, "RowFilter": "TRUE"}, page(None))
    for reply in [
        {**whole, "AuthorizedColumns": ["id"]},
        {"Table": table},
        {**whole, "RowFilter": "id > 1"},
        {**whole, "CellFilters": [{"ColumnName": "id", "RowFilterExpression": "id > 1"}]},
        failure("PermissionTypeMismatchException"),
        failure("AccessDeniedException"),
    ]:
        with pytest.raises(hive_reader.UnsupportedError, match="Lake Formation"):
            explain({"Table": table}, reply)
    glue.script = in_turn({"Table": table}, failure("PermissionTypeMismatchException"))
    with pytest.raises(hive_reader.UnsupportedError, match="Lake Formation"):
        MetastoreCatalog("glue://").resolve("t", reader="iceberg")
    with pytest.raises(hive_reader.UnsupportedError, match="row-level security"):
        explain({"Table": {**TABLE, "RLSProperties": {"DefaultRLSPolicy": "own"}}})
    target = {"CatalogId": "2", "DatabaseName": "d", "Name": "u"}
    with pytest.raises(hive_reader.UnsupportedError, match="`d.u`, with metastore=glue://2"):
        explain({"Table": {"Name": "t", "TargetTable": target}})


def test_every_wait_has_an_end(glue):
    released = threading.Event()
    glue.script = lambda *_: released.wait() and {}
    for limit in ["timeout", "reply_timeout"]:
        with pytest.raises(hive_reader.TimeoutError):
            hive_reader.connect("glue://", **{limit: "300ms"}).databases()
    released.set()
    glue.script = lambda *_: failure("ThrottlingException")
    with pytest.raises(hive_reader.TimeoutError):
        hive_reader.connect("glue://", timeout="500ms").databases()
    glue.script = lambda *_: {"DatabaseList": [{"Name": "x" * 200}] * 10_000}
    with pytest.raises(hive_reader.ProtocolError, match="max_reply_size"):
        hive_reader.connect("glue://", max_reply_size="1MiB").databases()


def test_a_redirect_is_not_followed(glue, lake):
    glue.script = lambda *_: Response("", 307, {"Location": glue.url + "/other"})
    with pytest.raises(hive_reader.QueryError, match="HTTP 307"):
        lake.databases()
    assert len(glue.calls) == 1


def test_the_region_and_the_endpoint_come_from_aws_settings(glue, monkeypatch, tmp_path):
    monkeypatch.delenv("AWS_REGION")
    with pytest.raises(hive_reader.InvalidInputError, match="set AWS_REGION"):
        hive_reader.connect("glue://").databases()
    with pytest.raises(hive_reader.InvalidInputError, match="glue://CATALOG_ID"):
        hive_reader.connect(metastore="glue://eu-west-1")
    with pytest.raises(hive_reader.InvalidInputError, match="at most 255"):
        hive_reader.connect("glue://?region=eu-west-1").tables("x" * 256)

    monkeypatch.delenv("AWS_ENDPOINT_URL_GLUE")
    (tmp_path / "config").write_text(
        f"[profile sales]\nregion = eu-west-1\nendpoint_url = {glue.url}\n"
        "aws_access_key_id = sales\naws_secret_access_key = sales\n"
    )
    assert "default" in hive_reader.connect("glue://?profile=sales").databases()
    monkeypatch.setenv("AWS_ENDPOINT_URL", glue.url)
    assert "default" in hive_reader.connect("glue://?region=eu-west-1").databases()
