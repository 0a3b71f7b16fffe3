//! SQL files as people save them.
#![cfg(test)]

use hive_planner::Script;

fn statements(bytes: &[u8]) -> Vec<String> {
    let script = Script::parse(bytes).unwrap();
    script
        .preamble
        .iter()
        .chain([&script.main])
        .map(|statement| statement.sql.reveal().clone())
        .collect()
}

#[test]
fn every_usual_encoding_gives_the_same_statements() {
    let text = "-- it's a; comment\r\nSet p=/data/*; USE `a;b` ;;\r\n/* ; */ SELECT 'é;\\'' -- x\r\nFROM t; -- end";
    let expected = ["Set p=/data/*", "USE `a;b`", "SELECT 'é;\\'' -- x\r\nFROM t"];
    for text in [text.to_string(), format!("\u{feff}{text}")] {
        assert_eq!(statements(text.as_bytes()), expected);
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(
                statements(&text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()),
                expected
            );
        }
    }
}

#[test]
fn what_cannot_be_one_read_is_refused_by_line() {
    let error = |bytes: &[u8]| Script::parse(bytes).unwrap_err().to_string();
    assert!(
        error(b"SELECT 1;\n\nDROP TABLE t")
            .starts_with("line 3: a second statement follows the one on line 1")
    );
    assert_eq!(error(b"\nSELECT 'a"), "line 2: a quote is not closed");
    assert_eq!(error(b"-- nothing\n;"), "the SQL holds no statement");
    assert_eq!(
        error(b"\nSELECT 'caf\xe9'"),
        "line 2: the SQL is not UTF-8 or UTF-16; save it as UTF-8"
    );
}

#[test]
fn a_sole_table_is_named_only_when_certain() {
    let table = |sql: &str| {
        Script::parse(sql.as_bytes()).unwrap().sole_table().map(|name| name.to_string())
    };
    assert_eq!(table("select a, 'from' FROM `DB`.T x WHERE a IN (1, '${v}')").unwrap(), "db.t");
    assert_eq!(table("USE a; USE b; SELECT * FROM t").unwrap(), "b.t");
    for sql in [
        "SELECT 1",
        "SELECT * FROM a, b",
        "SELECT * FROM a JOIN b",
        "SELECT * FROM t${suffix}",
        "USE ${db}; SELECT * FROM t",
        "WITH t AS (SELECT * FROM u) SELECT * FROM t",
        "INSERT INTO u SELECT * FROM t",
    ] {
        assert_eq!(table(sql), None, "{sql}");
    }
}
