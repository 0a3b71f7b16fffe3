"""The benchmark's parts. `cargo xtask bench` runs this, with the lab's facts as its argument."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import fetchall
import pyarrow.parquet as pq
import tables
import tpch
import writes
from lab import CLI, DIRECT, FACTS, FOLDER, HERE, PROBE, URL, Command, Cost, in_turn, measure, read
from pyarrow import fs
from report import Report

OURS = "hive-reader"
TO_POLARS = f"{OURS} to Polars"
LOOK_UP = "l_orderkey = 1000003"
REPORT = Report()
STREAMING = "--hiveconf=hive.fetch.task.caching=false"
"""Every client of HiveServer2 gets this, except in the part that measures the defaults."""
Reader = Callable[[object], Command]
"""Takes the file that the rows go to, and gives the command."""


def race(
    table: str, readers: dict[str, Reader], where: str | None = None, /, **floors: Command
) -> dict[str, Cost]:
    """Each reader's rows are checked in a first run, which also warms the server up."""
    print(table, file=sys.stderr)
    for name, reader in readers.items():
        output = FOLDER / f"{name}.{'tsv' if name == 'JDBC' else 'arrow'}"
        measure(reader(output))
        tables.check(table, output, where)
    return in_turn({**floors, **{name: reader(os.devnull) for name, reader in readers.items()}})


def ours(table: str, *flags: object) -> Reader:
    return lambda output: read(table, output, STREAMING, *flags)


def clients(table: str, limit: str = "") -> dict[str, Reader]:
    sql = f"SELECT * FROM {table} {limit and 'LIMIT'} {limit}"

    def cursor(peer: str) -> Reader:
        script = HERE / "cursor_peer.py"
        return lambda output: [sys.executable, script, peer, FACTS["port"], sql, output]

    def jdbc(output: object) -> Command:
        return [*FACTS["java"], "Jdbc", FACTS["port"], sql, *({output} - {os.devnull})]

    flags = ["--url", URL, *([f"--limit={limit}"] if limit else [])]
    peers = {"Impyla": cursor("Impyla"), "PyHive": cursor("PyHive"), "JDBC": jdbc}
    return {OURS: ours(table, *flags), **peers}


def hs2() -> None:
    for table in "nested", "lineitem", "wide":
        rows = sum(pq.read_metadata(file).num_rows for file in tables.parquet(table).iterdir())
        readers = clients(table)
        if table == "lineitem":
            readers["far"] = ours(table, f"--url=hive://127.0.0.1:{FACTS['far_port']}")
        costs = race(table, readers, floor=[PROBE, "floor", FACTS["port"], table])
        assert costs["floor"].printed == rows
        starts = in_turn({name: each(os.devnull) for name, each in clients(table, "1").items()})
        per_row = {name: (costs[name].cpu - starts[name].cpu) / rows * 1e6 for name in starts}
        # JDBC gives nested values as text, so it does less than the others.
        targets = [10, 0, 0] if table == "nested" else [50, 50, 10]
        for peer, by in zip(["Impyla", "PyHive", "JDBC"], targets, strict=True):
            REPORT.compare(
                f"HS2 CPU a row, `{table}`", per_row[OURS], peer, per_row[peer], "µs", by
            )
        floor = costs["floor"].wall
        REPORT.compare(f"HS2 wall, `{table}`", costs[OURS].wall, "The floor", floor, "s", 1 / 1.1)
        if table == "lineitem":
            far = costs["far"].wall
            REPORT.compare(
                "HS2 wall, 20 ms away", far, "The floor on loopback", floor, "s", 1 / 1.1
            )
            REPORT.seconds |= {f"{name}, HiveServer2": costs[name].wall for name in starts}
    for profile, (url, port, security) in FACTS["secured"].items():
        floors = {"floor": [PROBE, "floor", port, "lineitem", *security]}
        costs = race("lineitem", {OURS: ours("lineitem", "--url", url)}, **floors)
        walls = costs[OURS].wall, costs["floor"].wall
        REPORT.compare(f"HS2 wall, {profile}", walls[0], "The floor", walls[1], "s", 1 / 1.1)


def defaults() -> None:
    """With the server's own settings, and what leaving or changing two of them costs."""
    rows = sum(pq.read_metadata(file).num_rows for file in tables.parquet("lineitem").iterdir())

    def impyla(limit: str = "") -> Reader:
        words = [sys.executable, HERE / "cursor_peer.py", "Impyla", FACTS["port"]]
        return lambda output: [*words, f"SELECT * FROM lineitem {limit}", output, "as-configured"]

    def plain(*flags: object) -> Reader:
        return lambda output: read("lineitem", output, "--url", URL, *flags)

    costs = race("lineitem", {OURS: plain(), "streaming": plain(STREAMING), "Impyla": impyla()})
    starts = in_turn(
        {OURS: plain("--limit=1")(os.devnull), "Impyla": impyla("LIMIT 1")(os.devnull)}
    )
    per_row = {name: (costs[name].cpu - starts[name].cpu) / rows * 1e6 for name in starts}
    work = "HS2 CPU a row, the server's settings"
    REPORT.compare(work, per_row[OURS], "Impyla", per_row["Impyla"], "µs", 50)
    REPORT.compare("HS2 wall", costs[OURS].wall, "Fetch caching off", costs["streaming"].wall, "s")

    tables.orc()
    for kind, table in ("Parquet", "lineitem"), ("ORC", "lineitem_orc"):
        lookup = ["--url", URL, f"--where={LOOK_UP}"]
        indexed = "--hiveconf=hive.optimize.index.filter=true"
        commands = {OURS: read(table, os.devnull, *lookup)}
        commands["indexed"] = read(table, os.devnull, *lookup, indexed)
        in_turn(commands, 1)
        safe, other = (cost.wall for cost in in_turn(commands).values())
        REPORT.compare(f"HS2 wall, one order, {kind}", safe, "Index filter on", other, "s")


def decoding() -> None:
    for table in "lineitem", "wide":
        tables.parquet(table)
        rate = measure([PROBE, "decode", FACTS["port"], table, tables.columns(table)]).printed
        REPORT.rate(f"Decoding, `{table}`", rate, 1)


def scans(
    table: str, kind: str, places: dict[str, object], where: str | None = None
) -> dict[str, float]:
    def scan(reader: str) -> Reader:
        words = [sys.executable, HERE / "scan_peer.py", reader, kind, places[reader]]
        return lambda output: [*words, output, *([where] if where else [])]

    with patch.dict(os.environ, HIVE_METASTORE=FACTS["metastore"]):
        costs = race(table, {reader: scan(reader) for reader in places}, where)
    return {reader: cost.printed for reader, cost in costs.items()}


def beside_the_faster(work: str, took: dict[str, float], slack: float) -> None:
    peer = min(["Polars", "DuckDB"], key=lambda name: took[name])
    REPORT.compare(work, took[TO_POLARS], peer, took[peer], "s", slack and 1 / slack)


def filtered() -> None:
    peers = dict.fromkeys(["DuckDB", "Polars"], tables.parquet("lineitem"))
    for where, slack in (LOOK_UP, 1.5), ("l_partkey = 777", 1.2), ("l_quantity <= 5", 1.2):
        took = scans("lineitem", "parquet", {TO_POLARS: "lineitem", **peers}, where)
        beside_the_faster(f"To Polars, `{where}`", took, slack)


def remote() -> None:
    """DuckDB is left out, since it reads S3 only through an extension that it must download."""
    store = fs.S3FileSystem(endpoint_override=os.environ["AWS_ENDPOINT"])
    for name, folder in ("far", tables.parquet("lineitem")), ("far_10", tables.tenfold()):
        fs.copy_files(str(folder), f"lake/{name}", destination_filesystem=store)
        tables.declare(name, "lineitem", "parquet", f"s3a://lake/{name}")
    with patch.dict(os.environ, AWS_ENDPOINT=FACTS["far_store"]):
        took = scans("lineitem", "parquet", {OURS: "far", "pyarrow": "s3://lake/far"})
        work = "Parquet scan, S3 20 ms away"
        REPORT.compare(work, took[OURS], "pyarrow", took["pyarrow"], "s", 1)
        places: dict[str, object] = {TO_POLARS: "far_10", "Polars": "s3://lake/far_10"}
        for unit, divisor, by in ("s", 1, 2), ("MB", 1e6, 5):
            os.environ["BENCH_PRINTS"] = "bytes" if unit == "MB" else "seconds"
            costs = scans("tenfold/lineitem", "parquet", places, LOOK_UP).values()
            own, theirs = (cost / divisor for cost in costs)
            REPORT.compare("One order of ten times the rows, S3", own, "Polars", theirs, unit, by)


def small() -> None:
    tables.run("CREATE TABLE three_rows (id int, name string) STORED AS parquet")
    tables.run("INSERT INTO three_rows VALUES (1, 'a'), (2, 'b'), (3, 'c')")
    words = [sys.executable, HERE / "small_peer.py", FACTS["port"]]
    commands = {reader: [*words, reader] for reader in ("Impyla", "hs2", "auto")}
    in_turn(commands, 1)
    took = {reader: cost.printed for reader, cost in in_turn(commands, 3).items()}
    for route in "hs2", "auto":
        REPORT.compare(
            f"Three rows, `{route}`", took[route], "Impyla", took["Impyla"], "s", 1 / 1.2
        )


def direct() -> None:
    for table in "lineitem", "wide", "nested":
        peers = dict.fromkeys(["pyarrow", "DuckDB", "Polars"], tables.parquet(table))
        took = scans(table, "parquet", {OURS: table, TO_POLARS: table, **peers})
        for peer in "pyarrow", "DuckDB":
            REPORT.compare(f"Parquet scan, `{table}`", took[OURS], peer, took[peer], "s", 1)
        beside_the_faster(f"To Polars, `{table}`", took, 1.2)
        if table == "lineitem":
            REPORT.seconds |= {f"{name}, Parquet files": time for name, time in took.items()}
            with patch.dict(os.environ, HIVE_URL=URL):
                own = scans(table, "parquet", {OURS: table})[OURS]
            for peer in "pyarrow", "DuckDB":
                REPORT.compare("Parquet scan, with a URL too", own, peer, took[peer], "s", 1)

    peers = dict.fromkeys(["DuckDB", "Polars"], tables.one_row_group(1))
    took = scans("lineitem", "parquet", {TO_POLARS: "one_group_1", **peers})
    beside_the_faster("To Polars, one row group", took, 1.2)

    took = scans("lineitem", "orc", {"pyarrow": tables.orc(), OURS: "lineitem_orc"})
    REPORT.compare("ORC scan", took[OURS], "pyarrow", took["pyarrow"], "s", 1.5)

    parts = [pq.read_table(file) for file in sorted(tables.parquet("lineitem").iterdir())]
    iceberg = tables.connect().iceberg()
    iceberg.create("lineitem_iceberg", parts[0].schema, location=f"file:{FOLDER}/iceberg")
    for part in parts:
        iceberg.append("lineitem_iceberg", part)
    took = scans("lineitem", "iceberg", dict.fromkeys([OURS, "pyiceberg"], "lineitem_iceberg"))
    REPORT.compare("Iceberg scan", took[OURS], "pyiceberg", took["pyiceberg"], "s", 1.5)

    for name, table, by in ("Parquet", "lineitem", 50), ("ORC", "lineitem_orc", 30):
        costs = race("lineitem", {"direct": ours(table, *DIRECT), "hs2": ours(table, "--url", URL)})
        walls = costs["direct"].wall, costs["hs2"].wall
        REPORT.compare(
            f"Direct {name}, whole command", walls[0], "Our HS2 route", walls[1], "s", by
        )


def kinds() -> None:
    """`lineitem` as a transactional table and as delimited text."""
    tables.orc()
    tables.acid()
    peers = dict.fromkeys(["DuckDB", "Polars"], tables.text())
    took = scans("lineitem", "text", {OURS: "lineitem_text", **peers})
    for peer in peers:
        REPORT.compare("Text scan", took[OURS], peer, took[peer], "s", 1 / 1.3)
    took = scans("lineitem", "acid", {OURS: "lineitem_acid", f"{OURS} on ORC": "lineitem_orc"})
    acid, plain = took.values()
    REPORT.compare("ACID scan", acid, "Our read of plain ORC", plain, "s", 1 / 1.3)

    for name, table in ("ACID", "lineitem_acid"), ("text", "lineitem_text"):
        costs = race("lineitem", {"direct": ours(table, *DIRECT), "hs2": ours(table, "--url", URL)})
        walls = costs["direct"].wall, costs["hs2"].wall
        REPORT.compare(
            f"Direct {name}, whole command", walls[0], "Our HS2 route", walls[1], "s", 15
        )

    tables.acid_copies("acid_10", 10)
    link([*tables.text().iterdir()], FOLDER / "text_10", 10)
    tables.declare("text_10", "lineitem", "textfile", FOLDER / "text_10", tables.DELIMITED)
    for name, usual, large in (
        ("ACID", "lineitem_acid", "acid_10"),
        ("text", "lineitem_text", "text_10"),
    ):
        costs = in_turn({table: read(table, os.devnull, *DIRECT) for table in (usual, large)})
        peak, tenfold = costs[usual].megabytes, costs[large].megabytes
        REPORT.growth(f"Peak memory, {name}", peak, tenfold, "MB", 1.2 * peak)


def link(files: list[Path], folder: Path, copies: int) -> None:
    folder.mkdir(parents=True)
    for copy in range(copies):
        for file in files:
            (folder / f"{copy}-{file.name}").hardlink_to(file)


def memory() -> None:
    folders = {"parquet": tables.parquet("lineitem"), "orc": tables.orc()}
    for kind, folder in folders.items():
        table = f"{kind}_10"
        link([*folder.glob("[!.]*")], FOLDER / table, 10)
        tables.declare(table, "lineitem", kind, FOLDER / table)
    for name, usual, large, flags in [
        ("HS2", "lineitem", "parquet_10", ["--url", URL, STREAMING]),
        ("Parquet", "lineitem", "parquet_10", DIRECT),
        ("ORC", "lineitem_orc", "orc_10", DIRECT),
        ("one row group", tables.one_row_group(1).name, tables.one_row_group(10).name, DIRECT),
    ]:
        commands = {table: read(table, os.devnull, *flags) for table in (usual, large)}
        costs = in_turn(commands, 1 if name == "HS2" else FACTS["runs"])
        peak, tenfold = costs[usual].megabytes, costs[large].megabytes
        limit = min(1.2 * peak, 100) if name == "HS2" else 1.2 * peak
        REPORT.growth(f"Peak memory, {name}", peak, tenfold, "MB", limit)


def planning() -> None:
    sample = FOLDER / "sample.parquet"
    pq.write_table(pq.read_table(tables.parquet("lineitem")).slice(0, 100), sample)
    for what, usual in ("files", 1000), ("partitions", 300):
        for count in usual, 10 * usual:
            table = f"{what}_{count}"
            if what == "files":
                link([sample], FOLDER / table, count)
                tables.declare(table, "lineitem", "parquet", FOLDER / table)
                continue
            for key in range(count):
                link([sample], FOLDER / table / f"k={key}", 1)
            tables.declare(table, "lineitem", "parquet", FOLDER / table, "PARTITIONED BY (k int)")
            tables.run(f"MSCK REPAIR TABLE {table}")
        plans = {str(n): [CLI, "explain", f"{what}_{n}", *DIRECT] for n in (usual, 10 * usual)}
        in_turn(plans, 1)
        usual_wall, large = (cost.wall for cost in in_turn(plans).values())
        REPORT.growth(f"Planning {usual:,} {what}", usual_wall, large, "s", 10 * usual_wall)
    plans = {
        str(n): [CLI, "explain", f"partitions_{n}", "--limit=10", *DIRECT] for n in (300, 3000)
    }
    usual_wall, large = (cost.wall for cost in in_turn(plans).values())
    REPORT.growth("Planning 300 partitions, limit 10", usual_wall, large, "s", 10 * usual_wall)


if __name__ == "__main__":
    every = hs2, defaults, decoding, small, direct, filtered, remote, kinds, memory, planning
    parts: dict[str, Callable[[], None]] = {part.__name__: part for part in every}
    parts |= {"dbapi": lambda: fetchall.measure(REPORT), "lazy": lambda: tpch.measure(REPORT)}
    parts["write"] = lambda: writes.measure(REPORT)
    try:
        for name in FACTS["parts"]:
            parts[name]()
    finally:
        print(REPORT.tables())
    if FACTS["chart"] and REPORT.seconds:
        REPORT.draw(FACTS["chart"])
