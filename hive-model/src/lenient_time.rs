//! Reads the date or the timestamp that text starts with, as Hive 4's casts do.

use crate::text::{self, NANOS_PER_SECOND, SECONDS_PER_DAY};

/// Gives days since 1970, and the text after the date. Leading zeros may be missing, and anything but
/// a digit may follow.
pub(crate) fn date(text: &str) -> Option<(i32, &str)> {
    let mut parts = text.trim_matches(|c| c <= ' ').splitn(3, '-');
    let (year, month, rest) = (parts.next()?, parts.next()?, parts.next()?);
    let (day, rest) = split_digits(rest);
    let fits = |(part, most): &(&str, usize)| (1..=*most).contains(&part.len());
    [(year, 4), (month, 2), (day, 2)].iter().all(fits).then_some(())?;
    Some((text::date(format!("{year:0>4}-{month:0>2}-{day:0>2}").as_bytes())?, rest))
}

/// Gives nanoseconds since 1970. Where no time of day that Hive knows follows the date, it is midnight.
pub(crate) fn timestamp(text: &str) -> Option<i128> {
    let (day, rest) = date(text)?;
    let is_padded = text.trim_matches(|c| c <= ' ').len() - rest.len() == "yyyy-MM-dd".len();
    let time = match rest.split_at_checked(1) {
        Some((" ", clock)) => sql_time(clock),
        Some(("T" | "t", clock)) if is_padded => text::time_of_day(clock.as_bytes())
            .or_else(|| text::time_of_day(format!("{clock}:00").as_bytes())),
        _ => None,
    };
    let (second, nanos) = time.unwrap_or_default();
    let seconds = i64::from(day) * SECONDS_PER_DAY + i64::from(second);
    Some(i128::from(seconds) * i128::from(NANOS_PER_SECOND) + i128::from(nanos))
}

/// Reads `H:m:s[.fffffffff]`. A time zone may follow, and Hive ignores it.
fn sql_time(text: &str) -> Option<(u32, u32)> {
    let (hour, rest) = split_digits(text);
    let (minute, rest) = split_digits(rest.strip_prefix(':')?);
    let (second, rest) = split_digits(rest.strip_prefix(':')?);
    let length = rest.strip_prefix('.').map_or(0, |rest| 1 + split_digits(rest).0.len());
    let (fraction, zone) = rest.split_at(length);
    let zone = zone.strip_prefix(' ').unwrap_or(zone);
    let is_zone = zone.is_empty()
        || text::utc_offset(zone.as_bytes()).is_some()
        || zone.starts_with(|c: char| c.is_ascii_uppercase())
            && (zone.contains('/') || zone.len() > 2 && zone == zone.to_ascii_uppercase());
    (is_zone && ![hour, minute, second].contains(&"")).then_some(())?;
    text::time_of_day(format!("{hour:0>2}:{minute:0>2}:{second:0>2}{fraction}").as_bytes())
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
