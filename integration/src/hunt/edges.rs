//! Generates random values of a type, most of which are edge cases.

use chrono::NaiveDateTime;
use fastrand::Rng;

use super::pick;
use super::types::Type;
use super::value::{NANOS_PER_DAY, NANOS_PER_SECOND, Value};

const FLOATS: &[f64] = &[
    0.0,
    -0.0,
    0.1,
    -1.5,
    1.0,
    16_777_217.0,
    9_007_199_254_740_992.0,
    1e-7,
    1e21,
    f64::NAN,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN,
    f32::MAX as f64,
    f32::MIN_POSITIVE as f64,
    1.4e-45,
    5e-324,
];
/// U+FF5E and the emoji sort one way in UTF-8 and the other in UTF-16.
const TEXTS: &[&str] = &[
    "", " ", "a", "a ", " a", "A", "ab", "b", "z", "007", "7", "NULL", "null", "\\N", "it's", "\"",
    "\\", "a\\b", "a;b", "a,b", "--", "${x}", "%", "a_b", "50%", "a\nb", "a\tb", "\r", "\0",
    "\u{1}", "\u{7f}", "é", "日本", "\u{ff5e}", "😀", "\u{fffd}", "\u{2028}", "[\"a\"]", "{a:1}",
    "É", "aß",
];
const BYTES: &[&[u8]] =
    &[b"", b"\0", b"a", b"ab", b"\x7f", b"\x80", b"\xff", b"\xff\xff", b"\xc3\xa9", b"a\0"];
/// Hive escapes some of these in a folder's name. The rest resemble other types or NULL markers.
const TEXT_KEYS: &[&str] = &[
    "a",
    "A",
    "b",
    "a b",
    "a ",
    " a",
    "a/b",
    "a=b",
    "100%",
    "%41",
    "a+b",
    "a:b#1",
    "it's",
    "\"",
    "a\\b",
    "a,b",
    "a;b",
    "*",
    "${x}",
    "é日本",
    "😀",
    "NULL",
    "null",
    "007",
    "7",
    "2026-01-31",
];
/// Values for a string partition key that may later be changed to a numeric type.
const NUMERIC_KEYS: &[&str] = &["007", "7", "07", "10", "9", "0", "-1", "-0", "+5", "1.5", "300"];
const DATE_KEYS: &[&str] = &["2026-01-31", "2026-1-31", "2026-02-01", "2026-10-01", "20260131"];

const MODERN_TIMES: &[&str] = &[
    "1970-01-01T00:00:00",
    "1970-01-01T00:00:00.000001",
    "2000-02-29T12:00:00.5",
    "2015-01-01T00:00:00",
    "2014-12-31T23:59:59.999999",
    "2024-03-10T02:30:00",
    "2026-01-31T09:30:00.123",
    "2026-01-31T09:30:00.123456",
    "2038-01-19T03:14:08",
    "2262-04-11T00:00:00",
];
const TIMES_BEFORE_1970: &[&str] = &[
    "1969-12-31T23:59:59.999999",
    "1969-12-31T23:59:59",
    "1969-12-31T23:59:58.5",
    "1944-07-01T00:00:00.000001",
    "1900-01-01T00:00:00",
    "1899-12-31T23:59:59.999",
    "1677-09-22T00:00:00",
];
const FAR_TIMES: &[&str] = &[
    "0001-01-03T00:00:00",
    "1000-01-01T12:00:00.5",
    "1582-10-04T01:00:00",
    "1582-10-15T00:00:00",
    "9999-12-31T23:59:59.999999",
];

/// The range of dates and timestamps in a table. No Arrow unit can hold both distant years and
/// nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Times {
    Modern,
    FarYears,
    Nanoseconds,
}

/// Returns a value that is not NULL, although a nested one may contain NULLs.
pub(super) fn value(rng: &mut Rng, kind: &Type, times: Times) -> Value {
    let member = |rng: &mut Rng, kind| match rng.u8(..5) {
        0 => Value::Null,
        _ => value(rng, kind, times),
    };
    match kind {
        Type::Boolean => Value::Boolean(rng.bool()),
        Type::Integer(bits) => number(rng, -(1 << (bits - 1)), (1 << (bits - 1)) - 1, 0),
        Type::Unsigned(bits) => number(rng, 0, (1 << bits) - 1, 0),
        Type::Float => Value::float(f64::from(*pick(rng, FLOATS) as f32)),
        Type::Double => Value::float(*pick(rng, FLOATS)),
        &Type::Decimal { precision, scale } => {
            let greatest = 10i128.pow(precision.into()) - 1;
            number(rng, -greatest, greatest, scale)
        }
        Type::String => Value::Text(text(rng)),
        Type::Varchar(length) | Type::Char(length) => {
            Value::Text(text(rng).chars().take(*length).collect())
        }
        Type::Binary => Value::Bytes(pick(rng, BYTES).to_vec()),
        Type::Date => Value::Date(time(rng, times).div_euclid(NANOS_PER_DAY) as i32),
        Type::Timestamp => Value::Timestamp(time(rng, times)),
        Type::Array(element) => {
            Value::Array((0..rng.u8(..=3)).map(|_| member(rng, element)).collect())
        }
        Type::Map(key, kind) => {
            let mut entries: Vec<(Value, Value)> = Vec::new();
            for _ in 0..rng.u8(..=3) {
                let new = value(rng, key, times);
                // Keys that differ only in trailing spaces are skipped, because padding a char
                // would make them equal.
                if entries.iter().all(|(old, _)| old.text().trim_end() != new.text().trim_end()) {
                    entries.push((new, member(rng, kind)));
                }
            }
            Value::Map(entries)
        }
        Type::Struct(members) => {
            Value::Struct(members.iter().map(|(_, kind)| member(rng, kind)).collect())
        }
    }
}

/// Returns the candidate values for one partition key, as text.
pub(super) fn partition_values(rng: &mut Rng, kind: &Type, times: Times) -> Vec<String> {
    let texts = match kind {
        Type::String => *pick(rng, &[TEXT_KEYS, TEXT_KEYS, NUMERIC_KEYS, NUMERIC_KEYS, DATE_KEYS]),
        Type::Varchar(_) | Type::Char(_) => &["a", "A", "b", "é", "%", "7"],
        Type::Integer(_) if rng.bool() => &["007", "01", "2", "10", "-1"],
        _ => return (0..4).map(|_| value(rng, kind, times).text()).collect(),
    };
    texts.iter().map(ToString::to_string).collect()
}

fn number(rng: &mut Rng, least: i128, greatest: i128, scale: u8) -> Value {
    let digits = match rng.u8(..8) {
        0 => *pick(rng, &[least, least + 1]),
        1 => *pick(rng, &[greatest, greatest - 1]),
        // These values lie where the top bit of a byte flips, or where a double runs out of
        // precision.
        2 | 3 => pick(rng, &[1, -1]) * (1 << pick(rng, &[7, 8, 15, 31, 53, 63])) - rng.i128(0..=1),
        4 => rng.i128(least..=greatest),
        _ => rng.i128(-3..=9),
    };
    Value::Number(digits.clamp(least, greatest), scale)
}

fn text(rng: &mut Rng) -> String {
    match rng.u8(..12) {
        // Long text exercises truncated statistics. Parquet writers cut them at 64 or 4,096 bytes,
        // and ORC's at 1,024.
        0 => pick(rng, &["a", "é"]).repeat(*pick(rng, &[70, 70, 1100])) + *pick(rng, TEXTS),
        1 | 2 => [*pick(rng, TEXTS), *pick(rng, TEXTS)].concat(),
        _ => pick(rng, TEXTS).to_string(),
    }
}

fn time(rng: &mut Rng, times: Times) -> i128 {
    let pool = match times {
        Times::Modern => MODERN_TIMES,
        Times::FarYears => *pick(rng, &[MODERN_TIMES, TIMES_BEFORE_1970, FAR_TIMES]),
        Times::Nanoseconds => *pick(rng, &[MODERN_TIMES, TIMES_BEFORE_1970]),
    };
    #[allow(clippy::expect_used, reason = "the texts are constants")]
    let time = pick(rng, pool).parse::<NaiveDateTime>().expect("a valid time").and_utc();
    let finer = if times == Times::Nanoseconds { *pick(rng, &[0, 1, 999]) } else { 0 };
    i128::from(time.timestamp()) * NANOS_PER_SECOND
        + i128::from(time.timestamp_subsec_nanos())
        + finer
}
