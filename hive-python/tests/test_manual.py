"""Runs the manual's Python examples, with the lab in place of the example host."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "docs/python.md", "docs/ray.md", "docs/migrating.md", "docs/metastore.md"]
PAGES += ["docs/formats.md", "docs/adbc.md", "docs/lazy.md", "docs/export.md"]
PAGES += ["docs/sqlalchemy.md", "docs/writing.md"]


@pytest.fixture(scope="module")
def sales(lab):
    lab.run(
        "CREATE DATABASE sales",
        "CREATE TABLE sales.orders (id bigint, region string, total decimal(9,2), "
        "tags array<string>) PARTITIONED BY (day date)",
        "INSERT INTO sales.orders PARTITION (day='2026-01-31') "
        "SELECT id, if(id < 4, 'north', 'east'), id * 50, array('a', 'b') FROM numbers WHERE id < 6",
    )


@pytest.mark.usefixtures("sales", "context")
@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run_in_order(lab, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port = re.search(r":(\d+)/", lab.url)[1]
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    names = {}
    for example in examples:
        example = example.replace("hs2.example.com", "127.0.0.1").replace("10000", port)
        example = example.replace("thrift://hms.example.com:9083", lab.facts["metastore"])
        example = example.replace("metastore=metastore", "metastore=metastore, local_files=True")
        example = example.replace("/shared/tmp", str(tmp_path))
        exec(compile(example, page, "exec"), names)  # noqa: S102
        if page == "docs/formats.md" and "sink" in names:
            assert names["sink"].appended.rows == 6
        if page == "docs/migrating.md":
            assert sorted(names.pop("rows")) == [(4, "east"), (5, "east")]
