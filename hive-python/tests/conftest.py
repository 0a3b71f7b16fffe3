"""The tests use the installed wheel and a real Hive. `cargo xtask python` provides both."""

import os
import shutil
import tempfile
from pathlib import Path

import hive_reader
import pytest
from lab import Lab, QuickHive

for name in [name for name in os.environ if name.startswith(("HIVE_", "KRB5", "RAY_"))]:
    if name != "HIVE_READER_CACHE":
        del os.environ[name]
LAB_ENVIRONMENT = dict(os.environ)
# Ray reads these on import. Without them it asks the network for its address, and reports usage.
os.environ.update(
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0", RAY_DATA_USAGE_DISABLED="1"
)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    assert "site-packages" in hive_reader.__file__
    with Lab({**LAB_ENVIRONMENT, "TMPDIR": str(tmp_path_factory.mktemp("lab"))}) as lab:
        yield lab


@pytest.fixture
def hive(lab):
    with hive_reader.connect(lab.url) as hive:
        yield hive


@pytest.fixture(scope="session")
def quick(lab):
    """A Hive that runs a small job in a fraction of a second, in a zone that skips hours."""
    return QuickHive(lab, "4.0", "America/New_York")


@pytest.fixture
def sign_in(lab, monkeypatch):
    """Returns a function that sets up a profile's environment and returns its URL."""

    def sign_in(profile):
        cell = lab.ask("cell", profile)
        for name, value in cell["environment"]:
            monkeypatch.setenv(name, value)
        return cell["url"]

    return sign_in


@pytest.fixture(scope="session")
def ray_logs(lab):
    """Starts Ray with no Kerberos ticket for its workers, and yields the folder of its logs."""
    import ray

    # Ray's folder is in /tmp because the paths of its sockets must be short.
    home = Path(tempfile.mkdtemp(prefix="ray", dir="/tmp"))
    # Unless this file exists, Ray probes cloud metadata addresses whatever the other switches say.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        for name, value in lab.ask("cell", "kerberos")["environment"]:
            patch.setenv(name, value)
        patch.setenv("KRB5CCNAME", str(home / "no-ticket"))
        ray.init(
            address="local",
            num_cpus=3,
            resources={"TPU": 0, "near-hive": 1},
            object_store_memory=400 << 20,
            include_dashboard=False,
            _temp_dir=str(home / "r"),
        )
    yield home / "r"
    ray.shutdown()
    shutil.rmtree(home, ignore_errors=True)


@pytest.fixture
def context(ray_logs):
    """Provides a copy of Ray Data's settings for this test alone."""
    from ray.data import DataContext

    with DataContext.current(DataContext.get_current().copy()):
        context = DataContext.get_current()
        context.enable_progress_bars = False
        yield context
