"""After a write is cut off or killed, a transactional table has all of its rows or none."""

import os
import random
import time
from collections import Counter

import hive_reader
from lab import python

RUNS = int(os.environ.get("FAULT_RUNS", "200"))
SEED = int(os.environ.get("FAULT_SEED", "1"))
ROWS = 300
WRITE = f"""
    import pyarrow
    url, staging, run = sys.argv[1:]
    rows = pyarrow.table({{"id": range({ROWS}), "run": [int(run)] * {ROWS}}})
    print("ready", flush=True)
    hive_reader.connect(url).write("campaign", rows, staging=staging or None)
"""


def test_a_table_has_all_the_rows_or_none_as_the_error_said(quick, tmp_path):
    definition = "(id int, run int) STORED AS orc TBLPROPERTIES ('transactional'='true')"
    table, chance, said = quick.create("campaign", definition), random.Random(SEED), {}
    cut, killed = tmp_path / "cut", tmp_path / "killed"

    def write(run, proxy, staging):
        try:
            rows = {"id": [*range(ROWS)], "run": [run] * ROWS}
            hive_reader.connect(proxy.url).write(table, rows, staging=staging)
        except hive_reader.Error as error:
            return error.table_state
        return "written"

    # Writes without a fault show how many calls there are to break, and how long they take.
    calls, seconds = {}, {}
    for run, staging in enumerate([None, cut] * 2, -4):
        proxy, started = quick.proxy(table), time.monotonic()
        said[run] = write(run, proxy, staging)
        calls[staging], seconds[staging] = proxy["calls"], time.monotonic() - started
    for run in range(RUNS):
        staging, fault = chance.choice([None, cut]), chance.choice(["cut", "drop", "half"])
        if run % 3 == 0:
            proxy = quick.proxy(table)
            writing = python(WRITE, proxy.url, str(killed) if staging else "", str(run))
            assert writing.stdout.readline() == "ready\n"
            time.sleep(chance.uniform(0, 1.2 * seconds[staging]))
            writing.kill()
            writing.communicate()
            said[run] = "written" if writing.returncode == 0 else "killed"
        else:
            near_the_end = run % 3 == 1
            fault, call = (
                (fault, chance.randrange(4))
                if near_the_end
                else (f"any {fault}", chance.randrange(calls[staging]))
            )
            proxy = quick.proxy(table, fault, call)
            said[run] = write(run, proxy, staging)
        assert len(proxy.inserts_into(table)) <= 1
        assert list(cut.iterdir()) == []

    # An exclusive lock waits for every write that is still running.
    quick.hive.execute(f"ALTER TABLE {table} SET TBLPROPERTIES ('settled'='true')")
    found = quick.rows(table)
    assert len(set(found)) == len(found)
    counts = Counter(run for _, run in found)
    allowed = {"written": [ROWS], "unchanged": [0], "unknown": [0, ROWS], "killed": [0, ROWS]}
    assert [run for run, state in said.items() if counts[run] not in allowed[state]] == []
    outcomes = Counter((state, counts[run]) for run, state in said.items())
    print(outcomes)
    assert {("unchanged", 0), ("unknown", 0), ("unknown", ROWS), ("killed", 0)} <= set(outcomes)
    time.sleep(2)
    hive_reader.connect(quick.url, staging=killed, staging_expiry="1s").write(table, {"id": [0]})
    assert list(killed.iterdir()) == []
