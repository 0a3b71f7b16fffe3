"""The command that the wheel installs."""

import signal
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("hive-reader")


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


def test_it_reads_logs_and_gives_its_exit_code(lab):
    done = run("--url", lab.url, "read", "numbers", "--where", "id = 7", "-v")
    assert (done.returncode, done.stdout) == (0, "id,name\n7,row 7\n")
    assert "opened a session" in done.stderr
    assert run("--url", lab.url, "read", "no_table").returncode == 6
    assert "Usage: hive-reader" in run("--help").stdout


def test_ctrl_c_ends_the_job(lab):
    proxy = lab.proxy()
    sql = lab.ask("slow_query", "wheel_command", 600)
    process = subprocess.Popen([COMMAND, "--url", proxy.url, "query", sql], stderr=subprocess.PIPE)
    lab.await_job("wheel_command")
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"hive-reader: interrupted\n", 130)
    proxy.assert_no_leak()
