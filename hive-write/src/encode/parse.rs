//! Reads text as a value of another type, if that value prints as the same thing again.

use std::fmt::LowerExp;
use std::str::FromStr;

use hive_model::{HiveType, text};

use super::values::{ByteStrings, NANOS_PER_DAY, NANOS_PER_SECOND, Unfit, Values, inexact};

pub(crate) fn values(texts: &ByteStrings, wanted: &HiveType) -> Result<Values, Unfit> {
    fn each<T>(
        texts: &ByteStrings,
        wanted: &HiveType,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<T>, Unfit> {
        let one = |(index, bytes)| {
            str::from_utf8(bytes).ok().and_then(&parse).ok_or_else(|| inexact(index, wanted))
        };
        texts.iter().enumerate().map(one).collect()
    }
    Ok(match wanted {
        HiveType::Boolean => {
            Values::Boolean(each(texts, wanted, |text| text.to_lowercase().parse().ok())?)
        }
        HiveType::TinyInt | HiveType::SmallInt | HiveType::Int => {
            Values::Int(each(texts, wanted, |text| decimal(text, 0)?.try_into().ok())?)
        }
        HiveType::BigInt => {
            Values::Long(each(texts, wanted, |text| decimal(text, 0)?.try_into().ok())?)
        }
        HiveType::Float => Values::Float(each(texts, wanted, float)?),
        HiveType::Double => Values::Double(each(texts, wanted, float)?),
        HiveType::Decimal { scale, .. } => {
            Values::Wide(each(texts, wanted, |text| decimal(text, *scale))?)
        }
        HiveType::Date => Values::Int(each(texts, wanted, |text| {
            let nanos = timestamp(text).filter(|nanos| nanos % NANOS_PER_DAY == 0)?;
            (nanos / NANOS_PER_DAY).try_into().ok()
        })?),
        HiveType::Timestamp => Values::Wide(each(texts, wanted, timestamp)?),
        _ => return Err(Unfit::Types),
    })
}

/// A leading zero is refused, because it marks a code such as `007`, which the number would lose.
fn decimal(text: &str, scale: u8) -> Option<i128> {
    let scaled = text::decimal(text.as_bytes(), scale).filter(|_| !has_leading_zero(text))?;
    scaled.exact.then_some(scaled.floor)
}

fn float<T: FromStr + LowerExp>(text: &str) -> Option<T> {
    let digits = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['+', '-', '.'], "").trim_matches('0').to_string()
    };
    let number: T = text.parse().ok()?;
    let is_same = digits(&format!("{number:e}")).replace("inf", "Infinity") == digits(text);
    (is_same && !has_leading_zero(text)).then_some(number)
}

pub(crate) fn timestamp(text: &str) -> Option<i128> {
    if let Some(day) = text::date(text.as_bytes()) {
        return Some(i128::from(day) * NANOS_PER_DAY);
    }
    let (seconds, nanos) = text::timestamp(text.replacen('T', " ", 1).as_bytes())?;
    Some(i128::from(seconds) * NANOS_PER_SECOND + i128::from(nanos))
}

fn has_leading_zero(text: &str) -> bool {
    matches!(text.trim_start_matches(['+', '-']).as_bytes(), [b'0', b'0'..=b'9', ..])
}

#[test]
fn text_is_a_number_only_if_nothing_of_it_is_lost() {
    let integers =
        ["7", "-7", "7.0", "0", "007", "7.5", " 7", "", "x"].map(|text| decimal(text, 0));
    assert_eq!(integers, [Some(7), Some(-7), Some(7), Some(0), None, None, None, None, None]);
    let floats =
        ["0.1", "100", "-Infinity", "0.123456789", "1e39", "1e-50", "inf"].map(float::<f32>);
    assert_eq!(floats, [Some(0.1), Some(100.0), Some(f32::NEG_INFINITY), None, None, None, None]);
}
