"""Planning 10,000 partitions in Glue takes work in proportion to their number."""

import json
import time

import hive_reader
import pyarrow as pa
import pyarrow.parquet as pq
from glue import storage

pytest_plugins = ["glue_fixtures"]


def test_ten_times_the_partitions_take_ten_times_the_work(glue, tmp_path):
    pq.write_table(pa.table({"id": [1]}), tmp_path / "data")
    lake, seconds = hive_reader.connect("glue://", local_files=True), {}
    for count in [1000, 10_000]:
        name, storages = f"wide_{count}", {}
        for day in range(count):
            folder = tmp_path / name / f"day={day}"
            folder.mkdir(parents=True)
            (folder / "data").hardlink_to(tmp_path / "data")
            storages[(str(day),)] = storage(folder, "id bigint")
        glue.reset()
        glue.create_table(f"default.{name}", storage(tmp_path / name, "id bigint"), "day string")
        glue.add_partitions(f"default.{name}", storages)
        assert lake.table(name, route="direct").to_arrow().num_rows == count
        assert len(glue.bodies("GetPartitions")) == count // 1000

        # moto builds every partition for each page, so its pages are replayed for the clock.
        pages = {
            body.get("NextToken"): glue.admin.get_partitions(**body)
            for body in glue.bodies("GetPartitions")
        }
        pages = {token: json.loads(json.dumps(page, default=str)) for token, page in pages.items()}
        glue.script = lambda action, body, pages=pages: (
            pages[body.get("NextToken")] if action == "GetPartitions" else None
        )
        started = time.process_time()
        lake.explain(name, route="direct")
        seconds[count] = time.process_time() - started
    print(seconds)
    assert seconds[10_000] < 20 * seconds[1000]
