//! Kinds of table, names, the catalog, and tables that change.

use hive_reader::{ErrorKind, Route};
use hs2_proto::generated::TOpenSessionReq;
use integration::fixture::{hive, hive_at, hive_with, lab, numbers, run, text_table};
use integration::proxy::{Action, Proxy};

use crate::{assert_no_leak, fails, lines, recorder, sorted};

#[test]
fn a_view_is_read_with_its_own_types() {
    run(&[&format!(
        "CREATE VIEW few AS SELECT id, array(name, 'x') AS names FROM {} WHERE id < 2",
        numbers()
    )]);
    assert_eq!(
        sorted(hive().table("few").unwrap().read()),
        [r#"0 | ["row 0", "x"]"#, r#"1 | ["row 1", "x"]"#]
    );
}

#[test]
fn a_partitioned_table_is_read_and_listed() {
    run(&[
        "CREATE DATABASE Shop",
        "CREATE TABLE shop.visits (id int COMMENT 'a \"b\"') PARTITIONED BY (day string, n int) STORED AS PARQUET",
        "INSERT INTO shop.visits VALUES (1, 'a/b=c%', 7), (2, NULL, NULL)",
    ]);
    let expected = [r#"1 | "a/b=c%" | 7"#, r#"2 | "__HIVE_DEFAULT_PARTITION__" | NULL"#];
    for name in ["shop.visits", "SHOP.Visits", "`Shop`.`VISITS`"] {
        assert_eq!(sorted(hive().table(name).unwrap().read()), expected);
    }
    let in_shop = hive_with(&[("database", "SHOP")]);
    assert_eq!(
        sorted(in_shop.table("visits").unwrap().select(["`N`", "Id"]).read()),
        ["7 | 1", "NULL | 2"]
    );

    assert!(hive().databases().unwrap().contains(&"shop".into()));
    assert_eq!(in_shop.tables(None).unwrap(), ["visits"]);
    let columns = in_shop.describe("visits").unwrap().columns;
    let columns: Vec<_> = columns
        .iter()
        .map(|c| (&*c.name, &*c.type_name, c.is_partition_key, c.comment.as_deref()))
        .collect();
    assert_eq!(
        columns,
        [
            ("id", "int", false, Some("a \"b\"")),
            ("day", "string", true, None),
            ("n", "int", true, None)
        ]
    );
    let mut days: Vec<_> =
        in_shop.partitions("visits").unwrap().into_iter().map(|p| p.values[0].1.clone()).collect();
    days.sort();
    assert_eq!(days, ["__HIVE_DEFAULT_PARTITION__", "a/b=c%"]);
}

#[test]
fn column_names_may_be_keywords_or_hold_odd_characters() {
    text_table("odd_names", "`select` int, `a b` int, `x``y` int, `größe` int", "1,2,3,4\n");
    let scan = hive().table("odd_names").unwrap().filter_sql("`a b` = 2 AND `select` = 1").unwrap();
    let reader = scan.read().unwrap();
    let names: Vec<_> = reader.schema().fields().iter().map(|field| field.name().clone()).collect();
    assert_eq!(names, ["select", "a b", "x`y", "größe"]);
    assert_eq!(lines(Ok(reader)), ["1 | 2 | 3 | 4"]);
}

/// The rows, and whether the session that read them had fetch caching turned off.
fn read_and_see_caching(table: &str) -> (Vec<String>, bool) {
    let proxy = recorder();
    let rows = sorted(hive_at(proxy.port, &[]).table(table).unwrap().limit(1).read());
    let opened =
        proxy.exchanges().iter().rev().find_map(|call| call.request::<TOpenSessionReq>()).unwrap();
    assert_no_leak(&proxy);
    (rows, opened.configuration.unwrap().contains_key("hive.fetch.task.caching"))
}

#[test]
fn an_acid_table_loses_its_deleted_rows_and_keeps_the_servers_fetch_cache() {
    run(&[
        "CREATE TABLE acid (id int) STORED AS ORC TBLPROPERTIES ('transactional'='true')",
        "INSERT INTO acid VALUES (1), (2)",
        "DELETE FROM acid WHERE id = 1",
    ]);
    assert_eq!(lines(hive().table("acid").unwrap().read()), ["2"]);
    assert_eq!(read_and_see_caching("acid"), (vec!["2".into()], false));
    assert!(read_and_see_caching(numbers()).1);
}

#[test]
fn rows_flow_before_the_server_has_read_an_external_table() {
    // The last row cannot be computed, so rows arrive only if the server has not got there yet.
    let sql = format!("SELECT id, assert_true(id < 19999) FROM {}", numbers());
    assert!(hive().query(&sql).read().unwrap().next().unwrap().is_ok());
    let caching = hive_with(&[("hiveconf.hive.fetch.task.caching", "true")]);
    assert!(caching.query(&sql).read().map_or(true, |mut reader| reader.next().unwrap().is_err()));
    let error = fails(hive().query(&sql).read(), ErrorKind::Query, "the result is incomplete");
    assert!(error.query_id().is_some());
}

#[test]
fn planning_runs_no_data_query_and_a_split_runs_one() {
    let proxy = recorder();
    let hive = hive_at(proxy.port, &[]);
    let plan =
        hive.table(numbers()).unwrap().select(["name"]).limit(1).route(Route::Auto).plan().unwrap();
    assert!(plan.explain().starts_with("route: hs2\n"));
    assert_eq!(proxy.data_statements(), [""; 0]);
    let schema = plan.schema();
    let [split] = plan.into_splits().try_into().unwrap();
    let reader = hive.read_split(split).unwrap();
    assert_eq!(reader.schema(), schema);
    assert_eq!(lines(Ok(reader)), [r#""row 0""#]);
    assert_eq!(proxy.data_statements(), ["SELECT `name` FROM `numbers` LIMIT 1"]);
    fails(
        hive.table(numbers()).unwrap().route(Route::Direct).read(),
        ErrorKind::Unsupported,
        "not Parquet or ORC",
    );
}

#[test]
fn a_table_altered_after_planning_fails() {
    text_table("altered", "a int, b array<int>", "1,2\n");
    let [split] =
        hive().table("altered").unwrap().plan().unwrap().into_splits().try_into().unwrap();
    run(&["ALTER TABLE altered CHANGE b b array<string>"]);
    fails(hive().read_split(split), ErrorKind::SchemaMismatch, "plan it again");

    // Now at the last moment, when only the result's own metadata can tell.
    let proxy = Proxy::scripted(lab().server.port, |call, _| {
        if call.data_statement().is_some() {
            run(&["ALTER TABLE altered CHANGE a a bigint"]);
        }
        Action::Forward
    })
    .unwrap();
    let read = hive_at(proxy.port, &[]).table("altered").unwrap().read();
    fails(read, ErrorKind::SchemaMismatch, "column `a` is bigint, not int");
    assert_no_leak(&proxy);
}

#[test]
fn a_view_or_serde_that_belies_describe_is_refused_with_a_way_out() {
    text_table("widened", "id int, n int", "1,1\n2,5000000000\n");
    run(&[
        "CREATE VIEW stale AS SELECT * FROM widened",
        "ALTER TABLE widened CHANGE n n bigint",
        "CREATE TABLE open_csv (id int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    ]);
    let scan = hive().table("stale").unwrap().select(["id"]).filter_sql("n > 3000000000").unwrap();
    fails(scan.read(), ErrorKind::SchemaMismatch, "column `n` is bigint, not int");
    fails(
        hive().table("open_csv").unwrap().read(),
        ErrorKind::SchemaMismatch,
        "read that with a query",
    );
    assert_eq!(lines(hive().query("SELECT id FROM stale WHERE n > 3000000000").read()), ["2"]);
}

#[test]
fn odd_partition_keys_are_filtered_as_they_read() {
    let root = lab().server.folder.join("odd_keys");
    for (id, folder) in
        ["d=2020-1-1/b=__HIVE_DEFAULT_PARTITION__", "d=2020-01-02/b=false", "d=20200103/b=true"]
            .iter()
            .enumerate()
    {
        std::fs::create_dir_all(root.join(folder)).unwrap();
        std::fs::write(root.join(folder).join("data"), format!("{id}\n")).unwrap();
    }
    run(&[
        &format!(
            "CREATE EXTERNAL TABLE odd_keys (id int) PARTITIONED BY (d date, b boolean) LOCATION '{}'",
            root.display()
        ),
        "MSCK REPAIR TABLE odd_keys",
        "CREATE VIEW odd_view AS SELECT * FROM odd_keys",
    ]);
    for table in ["odd_keys", "odd_view"] {
        let scan = || hive().table(table).unwrap();
        assert_eq!(
            sorted(scan().read()),
            ["0 | 2020-01-01 | true", "1 | 2020-01-02 | false", "2 | NULL | true"]
        );
        for (condition, ids) in [
            ("d = '2020-01-01'", "0"),
            ("d < '2020-01-02'", "0"),
            ("d IS NULL", "2"),
            ("b", "0 2"),
            ("NOT b", "1"),
            ("b IS NULL", ""),
            ("b IS NOT NULL", "0 1 2"),
        ] {
            let found = sorted(scan().select(["id"]).filter_sql(condition).unwrap().read());
            assert_eq!(found.join(" "), ids, "{table}: {condition}");
        }
    }
}

#[test]
fn settings_and_variables_reach_the_session() {
    let hive = hive_with(&[("hiveconf.tez.queue.name", "reports"), ("hivevar.n", "7")]);
    assert_eq!(
        lines(hive.query("SELECT ${n}, '${hiveconf:tez.queue.name}'").read()),
        [r#"7 | "reports""#]
    );
}

#[test]
fn an_init_file_prepares_each_session_and_may_do_nothing_else() {
    run(&["CREATE DATABASE initial", "CREATE VIEW initial.seven AS SELECT 7 AS n"]);
    let file = tempfile::NamedTempFile::new().unwrap();
    let build = |contents: &str| {
        std::fs::write(&file, contents).unwrap();
        hive_reader::Hive::from_url(&format!(
            "{};initFile={}",
            lab().server.url(),
            file.path().display()
        ))
    };
    let hive =
        build("# Ana's\nUSE initial;\nCREATE TEMPORARY MACRO twice(n int) n * 2;\n").unwrap();
    assert_eq!(lines(hive.query("SELECT twice(n) FROM seven").read()), ["14"]);
    assert_eq!(lines(hive.table("seven").unwrap().read()), ["7"]);
    assert!(
        build("USE initial;\nDROP VIEW seven")
            .unwrap_err()
            .to_string()
            .contains("line 2: only SET")
    );
    let lossy = build("SET hive.query.result.fileformat=TextFile").unwrap();
    fails(lossy.query("SELECT 1").read(), ErrorKind::Unsupported, "hive.query.result.fileformat");
}

#[test]
fn raw_sql_is_sent_as_written() {
    let (proxy, sql) = (recorder(), "  select /* it's */ 'a;b' -- it's\n, 2 ");
    assert_eq!(lines(hive_at(proxy.port, &[]).query(sql).read()), [r#""a;b" | 2"#]);
    assert_eq!(proxy.data_statements(), [sql]);
    assert_eq!(
        proxy.exchanges().iter().filter(|call| call.method == "ExecuteStatement").count(),
        1
    );
}

#[test]
fn statistics_are_added_up_for_a_thousand_partitions_and_no_more() {
    let days: String = (0..1000).map(|day| format!("PARTITION (day={day}) ")).collect();
    run(&[
        "CREATE EXTERNAL TABLE measured (id int) PARTITIONED BY (day int)",
        &format!("ALTER TABLE measured ADD {days}"),
        "ALTER TABLE measured PARTITION (day=1) UPDATE STATISTICS SET ('numRows'='7', 'rawDataSize'='90')",
    ]);
    let measured = || hive().statistics("measured").map(|found| (found.rows, found.bytes)).unwrap();
    assert_eq!(measured(), (Some(7), Some(90)));
    run(&["ALTER TABLE measured ADD PARTITION (day=1000)"]);
    assert_eq!(measured(), (None, None));
}
