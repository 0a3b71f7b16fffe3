//! Signals and closed pipes end the query on the server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use integration::fixture::{assert_halts, eventually, heartbeat, lab, numbers, slow_query};
use integration::proxy::Proxy;

use crate::cli;

fn spawn(arguments: &[&str]) -> (Proxy, Child) {
    let proxy = Proxy::recording(lab().server.port).unwrap();
    let mut command = cli(arguments);
    command.env("HIVE_URL", format!("hive://127.0.0.1:{}", proxy.port));
    (proxy, command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

fn signal(child: &Child, name: &str) {
    let kill = Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
    assert!(kill.unwrap().success());
}

#[test]
fn ctrl_c_ends_the_job_on_the_server_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv").display().to_string();
    let (proxy, child) = spawn(&["query", &slow_query("ctrl_c", 600), "-o", &path]);
    eventually("the job runs", || heartbeat("ctrl_c").is_some());
    signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(130), &b"hive-reader: interrupted\n"[..])
    );
    assert_eq!(proxy.leaks().unwrap(), [""; 0]);
    assert_halts("ctrl_c");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_signal_is_answered_while_the_pipe_is_full() {
    let (proxy, mut child) = spawn(&["query", &format!("SELECT space(999) FROM {}", numbers())]);
    eventually("rows flow", || {
        proxy.exchanges().iter().filter(|call| call.rows().is_some()).count() >= 3
    });
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert_eq!(proxy.leaks().unwrap(), [""; 0]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for format in ["csv", "arrow", "parquet"] {
        let sql = format!("SELECT concat('\\n', md5(name), space(99)) FROM {}", numbers());
        let (proxy, mut child) = spawn(&["query", &sql, "--format", format]);
        BufReader::new(child.stdout.take().unwrap()).skip_until(b'\n').unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(0), ""),
            "{format}"
        );
        assert_eq!(proxy.leaks().unwrap(), [""; 0]);
    }
}
