//! Writes values as HiveQL literals.

use std::fmt::Write;

use hive_model::text::{SECONDS_PER_DAY, format_date};

/// A string literal. Anything that could end the literal, start a comment or be substituted
/// (`${...}` is, even inside quotes) is written as `\uXXXX`, which Hive undoes after all those.
pub fn string(text: &str) -> String {
    let mut sql = String::from("'");
    for c in text.chars() {
        if c.is_control() || "'\"\\$;`".contains(c) || (c == '-' && sql.ends_with('-')) {
            let _ = write!(sql, "\\u{:04x}", u32::from(c));
        } else {
            sql.push(c);
        }
    }
    sql + "'"
}

pub(crate) fn bigint(value: i128) -> String {
    // The sign is an operator, and the digits of the least bigint do not fit one.
    if value == i64::MIN.into() {
        format!("CAST('{value}' AS BIGINT)")
    } else {
        format!("{value}L")
    }
}

pub(crate) fn decimal(unscaled: i128, precision: u8, scale: u8) -> String {
    format!("CAST('{}' AS DECIMAL({precision},{scale}))", decimal_digits(unscaled, scale))
}

/// A decimal's digits, with its sign and point.
pub fn decimal_digits(unscaled: i128, scale: u8) -> String {
    let mut digits = format!("{:0width$}", unscaled.unsigned_abs(), width = usize::from(scale) + 1);
    if scale > 0 {
        digits.insert(digits.len() - usize::from(scale), '.');
    }
    let sign = if unscaled < 0 { "-" } else { "" };
    format!("{sign}{digits}")
}

pub(crate) fn double(finite: f64) -> String {
    format!("CAST('{finite:e}' AS DOUBLE)")
}

pub(crate) fn date(days: i32) -> String {
    format!("DATE '{}'", format_date(days))
}

pub(crate) fn timestamp(seconds: i64) -> String {
    format!("TIMESTAMP '{}'", wall_time(seconds))
}

/// Seconds since 1970 as `yyyy-MM-dd HH:mm:ss`.
pub fn wall_time(seconds: i64) -> String {
    let date = format_date(seconds.div_euclid(SECONDS_PER_DAY) as i32);
    let time = seconds.rem_euclid(SECONDS_PER_DAY);
    format!("{date} {:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60)
}
