//! Servers that are set up unlike the shared one.

use hive_reader::{ErrorKind, Hive, Route};
use hs2_proto::generated::TOpenSessionReq;
use integration::fixture::{hive_at, hive_with, lab, numbers, text_table};
use integration::lab::free_port;
use integration::proxy::Proxy;

use crate::{fails, lines, recorder};

const IN_TASKS: &str = "hive.server2.thrift.resultset.serialize.in.tasks";
const FILE_FORMAT: &str = "hive.query.result.fileformat";

fn count() -> String {
    format!("SELECT count(*) FROM {} WHERE id < 7", numbers())
}

#[test]
fn a_nosasl_server_with_defaults_that_lose_rows_and_another_time_zone() {
    let settings =
        [("hive.server2.authentication", "NOSASL"), (IN_TASKS, "true"), (FILE_FORMAT, "TextFile")];
    let server = lab().add_server(&settings, &["-Duser.timezone=America/New_York".into()]).unwrap();
    let hive = hive_at(server.port, &[("auth", "nosasl")]);
    assert_eq!(lines(hive.query(count()).read()), ["7"]);
    assert_eq!(lines(hive.table(numbers()).unwrap().read()).len(), 20_000);

    // That hour does not exist in the server's zone.
    text_table("skipped_hour", "t timestamp, d date", "2024-03-10 02:30:00,2024-03-10\n");
    let scan = hive.table("skipped_hour").unwrap().filter_sql("t = '2024-03-10 02:30:00'").unwrap();
    assert_eq!(lines(scan.read()), ["2024-03-10T02:30:00 | 2024-03-10"]);

    fails(hive_at(server.port, &[]).query("SELECT 1").read(), ErrorKind::Connection, "auth=nosasl");
}

#[test]
fn a_users_setting_that_loses_rows_is_refused() {
    let read = hive_with(&[("hiveconf", &format!("{FILE_FORMAT}=TextFile"))]).query(count()).read();
    fails(read, ErrorKind::Unsupported, FILE_FORMAT);
    let script = hive_with(&[]).script(format!("SET {IN_TASKS}=true; {}", count())).unwrap();
    fails(script.read(), ErrorKind::Unsupported, IN_TASKS);
}

#[test]
fn a_server_that_forbids_the_remedy_is_refused() {
    let server = lab()
        .add_server(&[(FILE_FORMAT, "TextFile"), ("hive.conf.restricted.list", FILE_FORMAT)], &[])
        .unwrap();
    fails(
        hive_at(server.port, &[]).query(count()).read(),
        ErrorKind::Unsupported,
        "does not allow setting it",
    );
}

#[test]
fn a_server_with_authorisation_and_few_allowed_settings() {
    let package = "org.apache.hadoop.hive.ql.security";
    let manager = format!("{package}.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory");
    let authenticator = format!("{package}.SessionStateUserAuthenticator");
    let settings = [
        ("hive.security.authorization.enabled", "true"),
        ("hive.security.authorization.manager", &manager),
        ("hive.security.authenticator.manager", &authenticator),
        ("hive.security.authorization.sqlstd.confwhitelist", r"hive\.fetch\.task\.caching"),
    ];
    let server = lab().add_server(&settings, &[]).unwrap();
    let ana = hive_at(server.port, &[("user", "ana")]);
    let error =
        fails(ana.table(numbers()).unwrap().read(), ErrorKind::Forbidden, "permission denied");
    assert!(
        ["ana", "SELECT", "default.numbers"].iter().all(|word| error.to_string().contains(word)),
        "{error}"
    );

    // Neither the catalog's type names nor unqualified column names can be asked for here.
    let proxy = Proxy::recording(server.port).unwrap();
    let owner = hive_at(proxy.port, &[("user", "ana")]);
    lines(owner.query("CREATE DATABASE anas").read());
    lines(owner.query("CREATE TABLE anas.owned (id int, tags array<array<int>>)").read());
    assert_eq!(lines(owner.table("anas.owned").unwrap().read()), [""; 0]);
    let reader = owner.query("SELECT * FROM anas.owned").read().unwrap();
    assert_eq!(reader.schema().field(0).name(), "id");
    let opened =
        proxy.exchanges().iter().rev().find_map(|call| call.request::<TOpenSessionReq>()).unwrap();
    assert_eq!(
        opened.configuration.unwrap().into_keys().collect::<Vec<_>>(),
        ["hive.fetch.task.caching"]
    );

    // Direct reads are planned here too, though not for a table that the user may not describe.
    let ana = hive_at(server.port, &[("user", "ana"), ("local_files", "true")]);
    lines(
        ana.query("CREATE TABLE anas.files (t timestamp) PARTITIONED BY (k int) STORED AS orc")
            .read(),
    );
    lines(ana.query("ALTER TABLE anas.files ADD PARTITION (k=1)").read());
    let plan = ana.table("anas.files").unwrap().route(Route::Direct).plan().unwrap();
    assert!(plan.explain().contains("partitions: 1 of 1"));
    fails(
        ana.table(numbers()).unwrap().route(Route::Direct).read(),
        ErrorKind::Forbidden,
        "permission denied",
    );
}

#[test]
fn the_preferred_server_is_tried_first_and_the_others_after_it() {
    let proxies = [recorder(), recorder()];
    let [first, second] = proxies.each_ref().map(|proxy| format!("127.0.0.1:{}", proxy.port));
    let dead = format!("127.0.0.1:{}", free_port().unwrap());
    for (preferred, used) in [(&second, [false, true]), (&dead, [true, true])] {
        let url = format!("hive://{first},{second},{dead}?prefer_server={preferred}");
        Hive::from_url(&url).unwrap().databases().unwrap();
        assert_eq!(proxies.each_ref().map(|proxy| !proxy.exchanges().is_empty()), used);
    }
}
