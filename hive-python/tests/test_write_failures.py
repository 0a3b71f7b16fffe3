"""What a write leaves in its table and its staging folder when it fails, is stopped or is killed."""

import signal
import stat
import time

import hive_reader
import pyarrow as pa
import pytest
from lab import eventually, python

ACID = "STORED AS orc TBLPROPERTIES ('transactional'='true')"
ROWS = {"id": [1, 2, 3]}
WAITING = """
    import pyarrow, time

    def batches():
        yield pyarrow.table({"id": [1]})
        print("staging", flush=True)
        time.sleep(100)

    hive_reader.connect(sys.argv[1]).write("kept", batches(), staging=sys.argv[2])
"""


@pytest.mark.parametrize(("fault", "call"), [("cut", 0), ("drop", 0), ("half", 1)])
def test_the_final_statement_is_never_sent_twice(quick, fault, call, tmp_path):
    table = quick.create("cut_off", f"(id int) {ACID}")
    proxy = quick.proxy(table, fault, call)
    with pytest.raises(hive_reader.ConnectionError, match="unknown whether") as caught:
        hive_reader.connect(proxy.url).write(table, ROWS, staging=tmp_path)
    assert caught.value.table_state == "unknown"
    assert caught.value.sent
    assert len(proxy.inserts_into(table)) == (fault != "cut")
    assert len(quick.rows(table)) in (0, 3)
    assert list(tmp_path.iterdir()) == []


def test_a_job_that_fails_leaves_a_transactional_table_unchanged(quick, tmp_path):
    table = quick.create("required", f"(id int NOT NULL) {ACID}")
    with pytest.raises(hive_reader.QueryError, match="NOT NULL or CHECK") as caught:
        quick.hive.write(table, {"id": [1, None]}, staging=tmp_path)
    assert caught.value.table_state == "unchanged"
    assert quick.rows(table) == []
    assert list(tmp_path.iterdir()) == []


def test_a_source_that_fails_publishes_nothing(quick, tmp_path):
    def batches():
        yield pa.table(ROWS)
        raise OSError("the disk is gone")

    table = quick.create("half", "(id int)")
    with pytest.raises(OSError, match="disk is gone") as caught:
        quick.hive.write(table, batches(), staging=tmp_path)
    assert caught.value.table_state == "unchanged"
    assert quick.rows(table) == []
    assert list(tmp_path.iterdir()) == []


def test_a_stray_file_among_the_staged_ones_is_noticed(quick, tmp_path):
    table = quick.create("counted", "(id int)")
    native = quick.hive._hive
    writer = native.writer(hive_reader._write.request(table, "append", None, tmp_path))
    writer.start(pa.table(ROWS).schema, None)
    task = native.task_writer(writer.assignment())
    task.write(pa.table(ROWS))
    writer.add(task.finish())
    [file] = tmp_path.rglob("*.parquet")
    file.with_name("copy").hardlink_to(file)
    with pytest.raises(hive_reader.StorageError, match="finds 6 of the 3 staged rows"):
        writer.finish(None)
    assert quick.rows(table) == []


def test_a_later_write_clears_only_what_a_dead_one_left(quick, tmp_path):
    table = quick.create("kept", "(id int)")

    def stop(how):
        writing = python(WAITING, quick.url, str(tmp_path))
        assert writing.stdout.readline() == "staging\n"
        [folder] = tmp_path.iterdir()
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        writing.send_signal(how)
        return folder, writing.communicate()[1]

    _, errors = stop(signal.SIGINT)
    assert errors.endswith("KeyboardInterrupt\nthe table is unchanged\n")
    assert list(tmp_path.iterdir()) == []
    left, _ = stop(signal.SIGKILL)
    others = [tmp_path / "hive-reader-notes", tmp_path / f"hive-reader-1-{'a' * 32}"]
    for folder in others:
        folder.mkdir()
        (folder / "mine.txt").write_text("mine")
    quick.hive.write(table, ROWS, staging=tmp_path)
    assert left.exists()
    eventually("the folder has expired", lambda: left.stat().st_mtime + 2 < time.time())
    hive_reader.connect(quick.url, staging=tmp_path, staging_expiry="1s").write(table, ROWS)
    assert sorted(tmp_path.iterdir()) == sorted(others)
    assert len(quick.rows(table)) == 6


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_user_without_insert_is_refused_and_leaves_nothing(sign_in, is_staged, tmp_path):
    table = f"guarded_{is_staged}".lower()
    # Hive lets only a folder's owner put a table on it, so the user is the one who runs the tests.
    user = tmp_path.owner()
    owner = hive_reader.connect(sign_in("governed"), user="keeper")
    owner.execute(f"CREATE TABLE {table} (id int)")
    owner.execute(f"GRANT SELECT ON TABLE {table} TO USER `{user}`")
    hive = hive_reader.connect(
        sign_in("governed"), user=user, staging=tmp_path if is_staged else None
    )
    with pytest.raises(hive_reader.ForbiddenError, match="INSERT.*the table is unchanged"):
        hive.write(table, ROWS)
    assert hive.table(table).to_arrow().num_rows == 0
    assert [name for name in hive.tables() if name.startswith("hive_reader_")] == []
    assert list(tmp_path.iterdir()) == []
    owner.execute(f"GRANT INSERT ON TABLE {table} TO USER `{user}`")
    assert hive.write(table, ROWS) == 3
