"""A Glue on loopback: moto, behind a front that checks each request and can be scripted.

moto accepts any signature and ignores most limits. So the front signs each request again with
botocore, and checks it against AWS's model of the API.
"""

import json
import logging
import re
import threading

import boto3
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.validate import ParamValidator
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug import Request, Response
from werkzeug.serving import make_server

REGION, ACCOUNT = "eu-west-1", "123456789012"
KEY, SECRET, TOKEN = "reader-key", "reader-secret", "reader-session-token"
_HIVE = "org.apache.hadoop.hive."
FORMATS = {
    "parquet": (
        _HIVE + "ql.io.parquet.MapredParquetInputFormat",
        _HIVE + "ql.io.parquet.serde.ParquetHiveSerDe",
    ),
    "orc": (_HIVE + "ql.io.orc.OrcInputFormat", _HIVE + "ql.io.orc.OrcSerde"),
    "json": ("org.apache.hadoop.mapred.TextInputFormat", "org.apache.hive.hcatalog.data.JsonSerDe"),
    "text": ("org.apache.hadoop.mapred.TextInputFormat", _HIVE + "serde2.lazy.LazySimpleSerDe"),
}


class Glue:
    """`admin` is a boto3 client. `calls` has the action and body of everybody else's requests.

    `script` may answer such a request in moto's place, with a dict or a `Response`.
    """

    def __init__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._moto = create_backend_app("glue").test_client()
        self._server = make_server("127.0.0.1", 0, Request.application(self._answer), threaded=True)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.port}"
        keys = {"aws_access_key_id": "admin", "aws_secret_access_key": "admin"}
        self.admin = boto3.client("glue", REGION, endpoint_url=self.url, **keys)
        self.model = self.admin.meta.service_model
        self.reset()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()

    def reset(self):
        self.calls, self.mistakes, self.script = [], [], lambda action, body: None

    def environment(self, home):
        """AWS's variables for a client of this Glue, which asks no instance for anything."""
        return {
            "AWS_ENDPOINT_URL_GLUE": self.url,
            "AWS_ENDPOINT_URL_S3": self.url,
            "AWS_ENDPOINT_URL_STS": self.url,
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_SESSION_TOKEN": TOKEN,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": str(home / "config"),
            "AWS_SHARED_CREDENTIALS_FILE": str(home / "credentials"),
        }

    def bodies(self, action):
        return [body for called, body in self.calls if called == action]

    def create_table(self, name, storage, keys="", **more):
        database, name = name.split(".")
        table = {"Name": name, "StorageDescriptor": storage, "PartitionKeys": columns(keys), **more}
        self.admin.create_table(DatabaseName=database, TableInput=table)

    def add_partitions(self, name, storages):
        """`storages` maps each partition's values to its storage descriptor."""
        database, name = name.split(".")
        every = [{"Values": values, "StorageDescriptor": it} for values, it in storages.items()]
        for start in range(0, len(every), 100):
            self.admin.batch_create_partition(
                DatabaseName=database, TableName=name, PartitionInputList=every[start : start + 100]
            )

    def _answer(self, request):
        data, answer = request.get_data(), None
        if "Credential=admin/" not in request.headers["Authorization"]:
            action, body = request.headers["X-Amz-Target"].split(".")[1], json.loads(data)
            self.calls.append((action, body))
            self.mistakes += _model_mistakes(self.model.operation_model(action), body)
            self.mistakes += _signature_mistakes(request)
            answer = self.script(action, body)
        if isinstance(answer, dict):
            return Response(json.dumps(answer))
        return answer or self._moto.post("/", data=data, headers=list(request.headers))


def failure(code, status=400, message="the server's own words"):
    return Response(json.dumps({"__type": code, "Message": message}), status)


def columns(text):
    pairs = (column.split(" ", 1) for column in text.split(", ") if column)
    return [{"Name": name, "Type": kind} for name, kind in pairs]


def storage(location, declared, form="parquet", serde_parameters=None):
    input_format, serde = FORMATS[form]
    return {
        "Location": str(location) if ":" in str(location) else f"file:{location}",
        "Columns": columns(declared),
        "InputFormat": input_format,
        "SerdeInfo": {"SerializationLibrary": serde, "Parameters": serde_parameters or {}},
    }


def _model_mistakes(operation, body):
    report = ParamValidator().validate(body, operation.input_shape)
    mistakes = [report.generate_report()] if report.has_errors() else []
    # botocore leaves the upper limits and the lists of values to the server.
    for name, value in body.items():
        shape = operation.input_shape.members[name]
        size = value if isinstance(value, int) else len(value)
        is_listed = not isinstance(value, list) or set(value) <= set(shape.member.enum or value)
        if size > shape.metadata.get("max", size) or not is_listed:
            mistakes.append(f"{operation.name} has a {name} that the model forbids")
    return mistakes


def _signature_mistakes(request):
    header = request.headers["Authorization"]
    found = re.search(r"=([^/]+)/\d+/([^/]+)/.*SignedHeaders=([^,]+), Signature=(\w+)", header)
    key, region, names, signature = found.groups()
    if key != KEY:
        return []
    headers = {name: request.headers[name] for name in names.split(";")}
    again = AWSRequest("POST", request.url, headers, request.get_data())
    again.context["timestamp"] = request.headers["X-Amz-Date"]
    signer = SigV4Auth(Credentials(KEY, SECRET), "glue", region)
    due = signer.signature(signer.string_to_sign(again, signer.canonical_request(again)), again)
    is_right = signature == due and headers.get("x-amz-security-token") == TOKEN
    return [] if is_right else ["the signature is not botocore's"]
