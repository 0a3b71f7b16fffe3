//! Plans as snapshots. That Hive agrees with them is shown in the lab.
#![cfg(test)]

use expect_test::{Expect, expect};
use hive_model::{Column, Field, Literal, Predicate, Server, Table, col};
use hive_planner::{Planned, Refusal, Request, parse_predicate, plan, query_columns};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const HIVE: Server = Server::Hive { major: 4 };

fn table() -> Table {
    let schema = "id bigint, n tinyint, ok boolean, x double, price decimal(5,2), name string, code char(3), \
                  born date, at timestamp, tags array<string>, day string";
    let fields = Field::parse_list(schema, 8).unwrap();
    let mut columns: Vec<_> =
        fields.iter().map(|f| Column::new(&f.name, f.hive_type.to_string())).collect();
    columns.last_mut().unwrap().is_partition_key = true;
    let mut table = Table::new("db.t".parse().unwrap(), columns);
    table.is_base_table = true;
    table
}

fn request(columns: &[&str], predicate: Option<Predicate>) -> Request {
    let mut request = Request::default();
    request.columns = Some(columns.iter().map(|name| name.to_string()).collect());
    request.predicate = predicate;
    request
}

/// One line for each filter: what is pushed and whether it is checked again, or the error.
fn check(filters: &[&str], expected: Expect) {
    let line = |filter: &&str| match parse_predicate(filter)
        .and_then(|filter| plan(&table(), HIVE, &request(&["id"], Some(filter))))
    {
        Ok(scan) => {
            let pushed = scan.sql.reveal().split_once(" WHERE ").map_or("-", |(_, pushed)| pushed);
            format!("{pushed}{}\n", if scan.residual.is_some() { " + local" } else { "" })
        }
        Err(error) => format!("error: {error}\n"),
    };
    expected.assert_eq(&filters.iter().map(line).collect::<String>());
}

#[test]
fn exact_filters_are_pushed_whole() {
    check(
        &[
            "ID == 5 and `Name` != \"x\"",
            "not (id in (2, 1, 2) or 3 < n)",
            "day between '2026-01-01' and '2026-02-01'",
            "price = -1.5 and born < date '2026-01-31' and not ok",
            "code = 'a  ' and name is not null",
            "n <=> null or n is distinct from 3",
        ],
        expect![[r#"
            `id` = 5L AND `name` <> 'x'
            `id` NOT IN (1L, 2L) AND `n` <= 3
            (concat(`day`, '') >= '2026-01-01' OR `day` IS NULL) AND concat(`day`, '') <= '2026-02-01'
            `price` = CAST('-1.50' AS DECIMAL(5,2)) AND `born` < DATE '2026-01-31' AND `ok` <> true
            rtrim(`code`) = 'a' AND array(`name`)[0] IS NOT NULL
            (array(`n`)[0] IS NULL OR `n` <> 3 OR array(`n`)[0] IS NULL)
        "#]],
    );
}

#[test]
fn a_value_that_the_column_cannot_hold_is_compared_exactly() {
    check(
        &[
            "n < 1.5",
            "n >= -1.5",
            "n = 1.5",
            "n <> 1000",
            "n > 1000",
            "price > 1.005",
            "born >= '2026-01-31 12:00'",
        ],
        expect![[r#"
            `n` <= 1
            `n` > -2
            1 = 0
            array(`n`)[0] IS NOT NULL
            1 = 0
            `price` > CAST('1.00' AS DECIMAL(5,2))
            `born` > DATE '2026-01-31'
        "#]],
    );
}

#[test]
fn null_keeps_no_row_under_any_negation() {
    check(
        &["n = null", "not n = null", "n in (1, null)", "n not in (1, null)"],
        expect![[r#"
        1 = 0
        1 = 0
        `n` IN (1)
        1 = 0
    "#]],
    );
}

#[test]
fn doubtful_filters_are_widened_or_kept_local() {
    check(
        &[
            "x > 0",
            "x <> 1",
            "at = '2026-01-31T09:30:00.5'",
            "name > 'é'",
            "name like 'a%b\\_'",
            "born = '1000-01-01'",
            "n = 1 or x <> 1",
        ],
        expect![[r#"
            (`x` >= CAST('-1e-37' AS DOUBLE) OR CAST(`x` AS STRING) = 'NaN') + local
            - + local
            (`at` >= TIMESTAMP '2026-01-31 09:29:58' AND `at` <= TIMESTAMP '2026-01-31 09:30:02') + local
            - + local
            (instr(`name`, 'a') = 1 AND instr(`name`, 'b_') > 0) + local
            - + local
            - + local
        "#]],
    );
}

#[test]
fn text_stays_text() {
    check(
        &[r"name = 'it''s \'${env:HOME}\' \\ -- ; \u00e9\n'"],
        expect![[r#"
        `name` = 'it\u0027s \u0027\u0024{env:HOME}\u0027 \u005c -\u002d \u003b é\u000a'
    "#]],
    );
}

#[test]
fn functions_and_two_columns_are_widened_and_checked_again() {
    check(
        &[
            "1=1 AND n = 1",
            "lower(name) = 'oslo'",
            "day >= date_sub('2026-01-31', 7)",
            "date_add(born, 1) > '2026-01-31'",
            "id < n",
            "x < n",
        ],
        expect![[r#"
            `n` = 1
            (lower(concat(`name`, '')) = 'oslo' OR concat(`name`, '') RLIKE '[^ -~]') + local
            (substr(concat(`day`, ''), 1, 10) >= '2026-01-24' OR NOT (concat(`day`, '') RLIKE '^[0-9]{4}-[0-9]{2}-[0-9]{2}')) + local
            `born` >= DATE '2026-01-31' + local
            (`id` < `n`) + local
            - + local
        "#]],
    );
}

#[test]
fn intervals_are_folded_and_a_column_may_follow_its_tables_name() {
    check(
        &[
            "t.n = 1 AND `T`.`n` < 2",
            "born = DATE '2024-03-31' - interval 1 month",
            "born >= interval '1' year + DATE '2024-02-29' - (interval 7 days)",
            "day < DATE '2026-01-31' - interval '7' day",
            "born <=> DATE '2026-01-31'",
            "t.nmae = 1",
            "other.n = 1",
            "born + interval 1 day > at",
            "born > DATE '2026-01-31' - interval 1 week",
            "born > '2026-01-31' - interval 1 day",
            "born > DATE '2026-01-31' - interval 2000000000 years",
        ],
        expect![[r#"
            `n` = 1 AND `n` < 2
            `born` = DATE '2024-02-29'
            `born` >= DATE '2025-02-21'
            (substr(concat(`day`, ''), 1, 10) <= '2026-01-23' OR NOT (concat(`day`, '') RLIKE '^[0-9]{4}-[0-9]{2}-[0-9]{2}')) + local
            `born` = DATE '2026-01-31' AND array(`born`)[0] IS NOT NULL
            error: column `nmae` not found in `db.t`; did you mean `name`?
            error: column `other.n` not found in `db.t`
            error: in a filter, an INTERVAL cannot be added to a column; add it to the constant, or use date_add
            error: a filter cannot have an INTERVAL other than a whole number of years, months, days, hours, minutes or seconds. It compares columns and constants with = <> < <= > >= <=> IN BETWEEN LIKE, IS NULL, AND, OR and NOT, and knows lower, upper, current_date, date_add, date_sub and to_date; write a query for anything else
            error: in a filter, an INTERVAL can be added only to current_date, a DATE or a TIMESTAMP
            error: in a filter, an INTERVAL needs a DATE '2026-01-31' or a TIMESTAMP '2026-01-31 09:30:00' that exists, and a result in the years 0 to 9999
        "#]],
    );
}

#[test]
fn only_a_filter_that_the_first_release_cannot_read_needs_format_2() {
    for (filter, format) in [
        ("born = DATE '2026-01-31' AND 1=1", 1),
        ("day = DATE '2026-01-31'", 2),
        ("t.day > DATE '2026-01-31' - interval 1 hour", 2),
        ("NOT upper(name) LIKE 'A%'", 2),
        ("date_sub(at, 3) <= born", 2),
    ] {
        let request = request(&["id"], Some(parse_predicate(filter).unwrap()));
        let bytes = Planned::Hs2(plan(&table(), HIVE, &request).unwrap()).to_bytes();
        assert!(bytes.starts_with(format!(r#"{{"format":{format},"#).as_bytes()), "{filter}");
        assert_eq!(Planned::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    }
}

#[test]
fn mistakes_are_named_without_their_literals() {
    check(
        &[
            "nmae = 'secret'",
            "born = 'secret'",
            "name = 5",
            "tags = 'secret'",
            "id = 'secret' 'x'",
            "name = 'secret",
            "id >",
            "1=1 AND length(concat(name, 'secret')) = 1",
            "id + 5 = 6",
            "cast('secret' AS int) = id",
            "id = name",
            "born < name",
            "lower(id) = 'secret'",
            "born = date_sub(current_date, n)",
            "born = date_add('secret', 1)",
        ],
        expect![[r#"
            error: column `nmae` not found in `db.t`; did you mean `name`?
            error: column `born` is date; compare it with a date that exists, such as '2026-01-31'
            error: column `name` is string; compare it with text in quotes
            error: column `tags` is array<string>; only IS NULL and IS NOT NULL apply to it
            error: the filter has a syntax error at line: 1, column: 15
            error: the filter has a syntax error at line: 1, column: 8
            error: the filter has a syntax error at its end
            error: a filter cannot have the function `length`. It compares columns and constants with = <> < <= > >= <=> IN BETWEEN LIKE, IS NULL, AND, OR and NOT, and knows lower, upper, current_date, date_add, date_sub and to_date; write a query for anything else
            error: a filter cannot have the operator `+` in a value. It compares columns and constants with = <> < <= > >= <=> IN BETWEEN LIKE, IS NULL, AND, OR and NOT, and knows lower, upper, current_date, date_add, date_sub and to_date; write a query for anything else
            error: a filter cannot have CAST. It compares columns and constants with = <> < <= > >= <=> IN BETWEEN LIKE, IS NULL, AND, OR and NOT, and knows lower, upper, current_date, date_add, date_sub and to_date; write a query for anything else
            error: column `id` is bigint and column `name` is string; a filter cannot compare these types exactly, so write a query
            error: column `born` is date and column `name` is string; put the text in to_date(...)
            error: column `id` is bigint; lower and upper take text
            error: in a filter, `date_sub` takes a date and a constant whole number of days
            error: a constant in `date_add` must be a date that exists, such as '2026-01-31'
        "#]],
    );
}

#[test]
fn a_limit_waits_for_the_local_filter() {
    let mut request = request(&["tags", "id"], Some(col("n").eq(1).and(col("x").ne(0.5))));
    request.limit = Some(10);
    let planned = Planned::Hs2(plan(&table(), HIVE, &request).unwrap());
    expect![[r#"
        route: hs2
        not direct: it is a view
        table: db.t
        columns: tags, id
        pushed filter: `n` = 1
        local filter on: x
        local limit: 10
        sql: SELECT `tags`, `id`, `x`, size(`tags`) AS `_n3` FROM `db`.`t` WHERE `n` = 1"#]]
    .assert_eq(&planned.explain(&[Refusal::new("it is a view")]).to_string());
}

#[test]
fn an_unknown_server_gets_no_text_and_gives_no_nested_text() {
    let scan = plan(&table(), Server::Other, &request(&["id"], Some(col("name").eq("a")))).unwrap();
    assert_eq!(scan.sql.reveal(), "SELECT `id`, `name` FROM `db`.`t`");
    assert!(plan(&table(), Server::Other, &request(&["tags"], None)).is_err());
}

#[test]
fn repeated_names_become_distinct() {
    let fields = Field::parse_list("id int, id int, id_1 int, id int", 1).unwrap();
    let fields = query_columns(fields, None).unwrap();
    assert_eq!(
        fields.iter().map(|field| &field.name).collect::<Vec<_>>(),
        ["id", "id_2", "id_1", "id_3"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_written_literal_reads_back(text in r#"['"\\$\{\};%_u0-9\n\x00😀 -]{0,12}"#) {
        let scan = plan(&table(), HIVE, &request(&["id"], Some(col("name").eq(&text)))).unwrap();
        let condition = scan.sql.reveal().split_once(" WHERE ").unwrap().1;
        prop_assert!(!condition.contains('$') && condition.matches('\'').count() == 2);
        let expected = Predicate::Compare("`name`".into(), hive_model::Comparison::Eq, Literal::Text(text));
        prop_assert_eq!(parse_predicate(condition), Ok(expected));
    }
}
