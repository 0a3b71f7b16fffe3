"""The command for aarch64 Linux under qemu, and for Windows under Wine, against the lab.

`cargo xtask platforms` builds the programs first.
"""

import os
import signal
import subprocess
from pathlib import Path

import pyarrow.dataset
import pyarrow.ipc
import pyarrow.parquet as pq
import pytest
from lab import eventually

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hive-reader"
BUILDS = Path(os.environ.get("HIVE_READER_CACHE") or _CACHE) / "target-platforms"
ARM = BUILDS / "aarch64-unknown-linux-gnu/debug/hive-reader"
WINDOWS = BUILDS / "x86_64-pc-windows-gnu/debug/hive-reader.exe"


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WINEPREFIX", str(tmp_path_factory.mktemp("wine")))
        patch.setenv("WINEDEBUG", "-all")
        # Wine would otherwise offer to download .NET and a browser.
        patch.setenv("WINEDLLOVERRIDES", "mscoree,mshtml=")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wine", "wineboot", "--init"], check=True, **quiet)
        yield ["wine", WINDOWS]
        # This waits for the server of this prefix, which ends by itself once it is idle.
        subprocess.run(["wineserver", "--wait"], check=True, **quiet)


@pytest.fixture(params=["aarch64", "windows"])
def command(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "windows":
        return request.getfixturevalue("wine")
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", ARM]


def run(command, url, *arguments, code=0):
    environment = {**os.environ, "HIVE_URL": url}
    done = subprocess.run([*command, *arguments], capture_output=True, env=environment, check=False)
    assert done.returncode == code, done.stderr
    return (done.stderr if code else done.stdout).decode()


@pytest.mark.parametrize("profile", ["none", "ldap", "https-ldap"])
def test_it_signs_in_and_reads(command, sign_in, profile):
    rows = run(command, sign_in(profile), "read", "numbers", "--where", "id = 7")
    assert rows == "id,name\n7,row 7\n"


def test_it_checks_the_certificate_and_the_password(command, lab, sign_in):
    url = sign_in("ldap")
    wrong = url.replace(lab.facts["ldap_password"], "wrong")
    assert "rejected" in run(command, wrong, "databases", code=4)
    untrusted = ";".join(part for part in url.split(";") if "truststore" not in part.lower())
    assert "certificate" in run(command, untrusted, "databases", code=3)


def test_every_type_has_the_values_that_it_has_here(command, lab, hive):
    expected = hive.table(lab.every_type()).to_arrow()
    for _ in ["a new file", "in place of an old one"]:
        run(command, lab.url, "read", "every_type", "-o", "rows é.arrow")
        # NaN is not equal to itself, but its text is.
        assert str(pyarrow.ipc.open_stream("rows é.arrow").read_all()) == str(expected)
    assert os.listdir() == ["rows é.arrow"]


def test_an_export_has_each_partition_and_resumes(command, lab, tmp_path_factory):
    values, source = ["a<b|c", "dot.", "space ", "é"], tmp_path_factory.mktemp("source")
    lab.run(
        "DROP TABLE IF EXISTS odd", "CREATE EXTERNAL TABLE odd (id int) PARTITIONED BY (k string)"
    )
    for number, value in enumerate(values):
        (source / str(number)).mkdir()
        (source / str(number) / "data").write_text(f"{number}\n")
        lab.run(f"ALTER TABLE odd ADD PARTITION (k='{value}') LOCATION 'file:{source}/{number}'")
    run(command, lab.url, "export", "odd", "out")
    os.remove(next(Path("out").glob("k=dot*/data.parquet")))
    run(command, lab.url, "export", "odd", "out", "--resume")
    rows = pyarrow.dataset.dataset("out", partitioning="hive").to_table().sort_by("id")
    assert rows["k"].to_pylist() == values


# Wine 8.0 takes the C runtime's SIG_GET for a handler's address, and crashes on Ctrl-C.
@pytest.mark.parametrize("command", ["aarch64"], indirect=True)
def test_ctrl_c_closes_the_session_and_leaves_no_file(command, lab):
    proxy = lab.proxy("stall", after=0)
    process = subprocess.Popen([*command, "--url", proxy.url, "read", "numbers", "-o", "x.parquet"])
    eventually("rows are asked for", lambda: proxy["fetches"] > 0)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130
    proxy.assert_cleans_up()
    assert os.listdir() == []


# Wine 8.0 cannot unwrap a token as Windows does, which the binary transport needs.
def test_windows_signs_in_through_sspi(wine, sign_in, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(wine, sign_in("http-kerberos"), "read", "numbers", "-o", "rows.parquet")
    assert pq.read_table("rows.parquet")["id"].to_pylist() == list(range(20_000))


def test_windows_names_what_it_cannot_do(wine, lab, sign_in, monkeypatch, tmp_path):
    url = sign_in("kerberos")
    assert "keytab is not read on Windows" in run(wine, url, "databases", "--keytab", "k", code=2)
    monkeypatch.setenv("KRB5CCNAME", str(tmp_path / "none"))
    assert "Windows gave no Kerberos ticket" in run(wine, url, "databases", code=4)
    assert (
        run(wine, lab.url, "read", "numbers", "--limit", "1", "--format", "csv", "-o", "NUL") == ""
    )


def test_the_lean_build_names_the_feature_that_glue_needs(command):
    assert "a build with the `glue` feature" in run(command, "glue://", "databases", code=8)


def test_windows_keeps_partitions_apart_that_differ_in_letter_case(
    wine, lab, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    lab.run("CREATE EXTERNAL TABLE cased (id int) PARTITIONED BY (k string, j int)")
    for number, value in enumerate("Aa"):
        (tmp_path / str(number)).mkdir()
        (tmp_path / str(number) / "data").write_text("1\n")
        place = f"LOCATION 'file:{tmp_path}/{number}'"
        lab.run(f"ALTER TABLE cased ADD PARTITION (k='{value}', j={number}) {place}")
    assert "only in letter case" in run(wine, lab.url, "export", "cased", "out", code=11)
    assert len(list(Path("out").glob("k=*/j=*"))) == 1
