"""Fails unless Arrow streams hold exactly the rows of a folder of Parquet files.

Usage: same_rows.py FOLDER STREAM...
"""

import sys

import pyarrow as pa
import pyarrow.parquet as pq

KEY = [("l_orderkey", "ascending"), ("l_linenumber", "ascending")]


def main(folder: str, *streams: str) -> None:
    source = pq.read_table(folder)
    for path in streams:
        found = pa.ipc.open_stream(path).read_all()
        if not found.sort_by(KEY).equals(source.cast(found.schema).sort_by(KEY)):
            sys.exit(f"{path} differs from the table's files")
    print(f"Every reader returned the {source.num_rows:,} rows of the table's files.")


if __name__ == "__main__":
    main(*sys.argv[1:])
