"""The Python side of `integration/src/bin/lab-service.rs`."""

import json
import os
import subprocess
import sys
import textwrap
import threading
import time

import hive_reader


class Lab:
    def __init__(self, environment):
        self._service = subprocess.Popen(
            [environment["LAB_SERVICE"]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
        )
        self._turn = threading.Lock()
        self._tables = set()
        self.facts = self.ask("facts")
        self.url = self.ask("cell", "none")["url"]
        self.ask("numbers")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._service.communicate()

    def ask(self, *words):
        with self._turn:
            print(json.dumps([str(word) for word in words]), file=self._service.stdin, flush=True)
            answer = json.loads(self._service.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def run(self, *statements):
        for sql in statements:
            hive_reader.connect(self.url, show_server_message=True).query(sql).close()

    def text_table(self, name, columns, rows):
        """Makes an external table, once. `rows` are lines with commas between fields."""
        if name not in self._tables:
            folder = os.path.join(self.facts["folder"], "files", name)
            os.makedirs(folder)
            with open(os.path.join(folder, "data"), "w", encoding="utf-8") as file:
                file.writelines(f"{row}\n" for row in rows)
            self.run(
                f"CREATE EXTERNAL TABLE {name} ({columns}) ROW FORMAT DELIMITED "
                f"FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '|' LOCATION '{folder}'"
            )
            self._tables.add(name)
        return name

    def quarters(self, name, root=None):
        """Makes `numbers` as Parquet, once, with small row groups and `q` as a partition key."""
        if name not in self._tables:
            self.run(
                f"CREATE EXTERNAL TABLE {name} (id int, name string) PARTITIONED BY (q int) "
                f"STORED AS parquet LOCATION '{root or self.facts['folder']}/files/{name}' "
                "TBLPROPERTIES ('parquet.block.size'='16384')",
                f"INSERT INTO {name} SELECT id, name, id DIV 5000 FROM numbers",
            )
            self._tables.add(name)
        return name

    def every_type(self):
        if "every_type" not in self._tables:
            self.run(*self.ask("every_type", "every_type"))
            self._tables.add("every_type")
        return "every_type"

    def proxy(self, fault="none", after=0, transport="binary"):
        """Starts a proxy that injects `fault`, "cut" or "stall", after that many fetches."""
        return Proxy(self, self.ask("proxy", transport, fault, after), transport)

    def await_job(self, name):
        eventually("the job runs", lambda: self.ask("heartbeat", name) is not None)

    def assert_halts(self, name):
        def stands_still():
            before = self.ask("heartbeat", name)
            time.sleep(1)
            return before is not None and self.ask("heartbeat", name) == before

        eventually("the job halts", stands_still)


class QuickHive:
    """A warehouse of its own, for tests that run many jobs."""

    def __init__(self, lab, release, zone):
        started = lab.ask("quick_hive", release, zone)
        self._lab, self.port, self.folder = lab, started["port"], started["folder"]
        self.url = f"hive://127.0.0.1:{self.port}"
        self.hive = hive_reader.connect(self.url, show_server_message=True)

    def create(self, name, definition):
        self.hive.execute(f"DROP TABLE IF EXISTS {name}")
        self.hive.execute(f"CREATE TABLE {name} {definition}")
        return name

    def rows(self, table):
        found = self.hive.table(table).to_arrow().to_pylist()
        return sorted((tuple(row.values()) for row in found), key=repr)

    def proxy(self, table, fault="none", call=0):
        """Starts a proxy with a fault at that call, counted from the first INSERT into `table`."""
        port = self._lab.ask("write_proxy", self.port, table, fault, call)
        return Proxy(self._lab, port, "binary")


class Proxy:
    """A proxy for a server that keeps a session open when its connection is lost."""

    def __init__(self, lab, port, transport):
        self._lab, self._port = lab, port
        self.url = f"hive://127.0.0.1:{port}?transport_mode={transport}"

    def __getitem__(self, count):
        return self._lab.ask("seen", self._port)[count]

    def inserts_into(self, table):
        return [sql for sql in self["statements"] if "INSERT " in sql and f"`{table}`" in sql]

    def assert_no_leak(self):
        assert self["sessions"] > 0
        assert self._lab.ask("leaks", self._port) == []

    def assert_cleans_up(self):
        eventually("every session is closed", lambda: self["closed"] >= self["sessions"])
        self.assert_no_leak()


def eventually(what, condition):
    give_up = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < give_up, f"gave up waiting until {what}"
        time.sleep(0.05)


def python(program, *arguments, **options):
    """Starts a program in an interpreter of its own, with `sys` and `hive_reader` imported."""
    # A background process inherits an ignored SIGINT, and Python would leave it ignored.
    prelude = "import signal, sys, hive_reader\n"
    prelude += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    program = prelude + textwrap.dedent(program)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.Popen([sys.executable, "-c", program, *arguments], **options)


def output(process):
    printed, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return printed
