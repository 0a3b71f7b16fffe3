"""Fills a new table `written` from a folder of Parquet, and prints the seconds that this took.

The time is from connecting until the rows are in the table. It includes reading the files, except
for PyHive, whose frame is made first.

Usage: write_peer.py hive-reader|Hive|PyHive PORT CREATE FOLDER STAGING|CHUNK_SIZE
"""

import sys
from pathlib import Path
from time import perf_counter

import hive_reader
import pyarrow.parquet as pq
from pyarrow.types import is_date, is_decimal


def main(writer: str, port: str, create: str, folder: str, argument: str) -> None:
    hive = hive_reader.connect(f"hive://bench@127.0.0.1:{port}")
    hive.execute("DROP TABLE IF EXISTS written")
    hive.execute(create)
    if writer == "PyHive":
        import sqlalchemy

        # PyHive has no literal for a Decimal or a date, so its users give it text.
        table = pq.read_table(folder)
        texts = [it.name for it in table.schema if is_decimal(it.type) or is_date(it.type)]
        frame = table.to_pandas().astype(dict.fromkeys(texts, str))
        engine = sqlalchemy.create_engine(f"hive://bench@127.0.0.1:{port}/default")
    started = perf_counter()
    if writer == "PyHive":
        options = {"if_exists": "append", "index": False, "chunksize": int(argument)}
        frame.to_sql("written", engine, method="multi", **options)
    elif writer == "Hive":
        hive.execute(f"INSERT INTO written SELECT * FROM {Path(folder).name}")
    else:
        files = map(pq.ParquetFile, sorted(Path(folder).iterdir()))
        batches = (batch for file in files for batch in file.iter_batches())
        hive.write("written", batches, staging=argument or None)
    print(f"{perf_counter() - started:.6f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
