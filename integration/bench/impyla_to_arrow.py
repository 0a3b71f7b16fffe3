"""The benchmark's peer: reads a table with Impyla and writes an Arrow stream.

Usage: impyla_to_arrow.py PORT TABLE OUTPUT
"""

import sys
from typing import Any

import pyarrow as pa
from impala.dbapi import connect

FETCH_ROWS = 10_000
TYPES = {"BIGINT": pa.int64(), "INT": pa.int32(), "STRING": pa.string(), "DATE": pa.date32()}


def field(description: tuple[Any, ...]) -> pa.Field:
    name, kind, _, _, precision, scale, _ = description
    arrow_type = pa.decimal128(precision, scale) if kind == "DECIMAL" else TYPES[kind]
    return pa.field(name.split(".")[-1], arrow_type)


def main(port: str, table: str, output: str) -> None:
    with connect("127.0.0.1", int(port), auth_mechanism="PLAIN", user="bench") as connection:
        # hive-reader turns this off by itself; the peer gets the same help.
        cursor = connection.cursor(configuration={"hive.fetch.task.caching": "false"})
        cursor.set_arraysize(FETCH_ROWS)
        cursor.execute(f"SELECT * FROM {table}")
        schema = pa.schema(field(column) for column in cursor.description)
        with pa.ipc.new_stream(output, schema) as writer:
            while rows := cursor.fetchmany(FETCH_ROWS):
                writer.write(pa.record_batch(list(zip(*rows, strict=True)), schema=schema))
        cursor.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
