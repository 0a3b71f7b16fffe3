"""The fixture `glue`, for a module that has `pytest_plugins = ["glue_fixtures"]`."""

import os

import pytest
from glue import Glue


@pytest.fixture(scope="session")
def glue_server():
    with Glue() as server:
        server.admin.create_database(DatabaseInput={"Name": "default"})
        yield server


@pytest.fixture
def glue(glue_server, monkeypatch, tmp_path):
    """A Glue with the database `default`, at which AWS's variables point."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in glue_server.environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    glue_server.reset()
    yield glue_server
    assert glue_server.mistakes == []
