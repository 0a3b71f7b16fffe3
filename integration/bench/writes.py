"""The part `write`: `hive.write` beside Hive's own INSERT, and beside PyHive's `to_sql`."""

import sys

import hive_reader
import pyarrow.parquet as pq
import tables
from lab import FACTS, FOLDER, HERE, URL, Command, in_turn
from lab import measure as run_once
from report import Report

SMALL_ROWS = 100_000
CHUNK_SIZES = [1_000, 5_000, 20_000]
TARGET = "written"
SUMS = "count(*), sum(l_extendedprice), sum(hash(l_comment)), sum(hash(l_shipdate))"


def measure(report: Report) -> None:
    """Every run fills a new ORC table. Hive's sums over it are compared with those of the source."""
    print("write", file=sys.stderr)
    source = tables.parquet("lineitem")
    small = FOLDER / "lineitem_small"
    small.mkdir()
    pq.write_table(pq.read_table(source).slice(0, SMALL_ROWS), small / "0.parquet")
    tables.declare("lineitem_small", "lineitem", "parquet", small)
    create = f"CREATE TABLE {TARGET} ({tables.columns('lineitem')}) STORED AS orc"

    def writer(name: str, folder: object, argument: object = "") -> Command:
        return [
            sys.executable,
            HERE / "write_peer.py",
            name,
            FACTS["port"],
            create,
            folder,
            argument,
        ]

    def checked(command: Command, table: str) -> float:
        seconds = run_once(command).printed
        assert _sums(TARGET) == _sums(table), command[2]
        return seconds

    staged = {
        "ours": writer("hive-reader", source, FOLDER / "staging"),
        "Hive": writer("Hive", source),
    }
    for command in staged.values():
        checked(command, "lineitem")
    costs = in_turn(staged)
    work = "Writing `lineitem` with `staging`"
    report.compare(
        work, costs["ours"].printed, "Hive's INSERT", costs["Hive"].printed, "s", 1 / 1.3
    )

    checked(writer("hive-reader", small), "lineitem_small")
    ours = in_turn({"ours": writer("hive-reader", small)})["ours"].printed
    # PyHive takes minutes, so each chunk size runs once.
    theirs = {
        size: checked(writer("PyHive", small, size), "lineitem_small") for size in CHUNK_SIZES
    }
    print(f"  PyHive, by chunk size: {theirs}", file=sys.stderr)
    work = f"Writing {SMALL_ROWS:,} rows with only a URL"
    report.compare(work, ours, "PyHive", min(theirs.values()), "s", 1)

    tenfold = FOLDER / "lineitem_tenfold"
    tenfold.mkdir()
    for copy in range(10):
        for file in source.iterdir():
            (tenfold / f"{copy}-{file.name}").hardlink_to(file)
    large = run_once(writer("hive-reader", tenfold, FOLDER / "staging"))
    usual = costs["ours"]
    report.growth(
        "Peak memory, writing", usual.megabytes, large.megabytes, "MB", 1.2 * usual.megabytes
    )
    report.growth("Writing `lineitem`", usual.printed, large.printed, "s", 10 * usual.printed)


def _sums(table: str) -> object:
    return hive_reader.connect(URL).query(f"SELECT {SUMS} FROM {table}").to_arrow().to_pylist()
