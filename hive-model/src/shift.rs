//! Moves a constant date or timestamp, as Hive's `date_add` and intervals do.

use crate::text::{self, SECONDS_PER_DAY, format_date};

/// An amount that is added to a date or a timestamp.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shift {
    /// `date_add`, which gives a date.
    Days(i32),
    /// An interval of months or years. It keeps the type, and stops at the end of a shorter month.
    Months(i32),
    /// An interval of days or of a smaller unit. It gives a timestamp, even from a date.
    Seconds(i64),
}

impl Shift {
    /// Moves `yyyy-MM-dd`, which ` HH:mm:ss[.fffffffff]` may follow. It returns `None` for any other
    /// text, and for a result outside the years 0 to 9999.
    pub fn apply(self, time: &str) -> Option<String> {
        let (date, clock) = time.split_at_checked(10)?;
        let day = text::date(date.as_bytes())?;
        let (second, nanos) = match clock {
            "" => (0, 0),
            _ => text::time_of_day(clock.strip_prefix(' ')?.as_bytes())?,
        };
        let (day, clock) = match self {
            Shift::Days(days) => (day.checked_add(days)?, String::new()),
            Shift::Months(months) => (add_months(date, months)?, clock.into()),
            Shift::Seconds(seconds) => {
                let total =
                    seconds.checked_add(i64::from(day) * SECONDS_PER_DAY + i64::from(second))?;
                let second = total.rem_euclid(SECONDS_PER_DAY);
                let (hour, minute, second) = (second / 3600, second / 60 % 60, second % 60);
                let fraction = if nanos == 0 { String::new() } else { format!(".{nanos:09}") };
                let clock = format!(" {hour:02}:{minute:02}:{second:02}{fraction}");
                (total.div_euclid(SECONDS_PER_DAY).try_into().ok()?, clock)
            }
        };
        let date = format_date(day);
        (date.len() == 10 && !date.starts_with('-')).then(|| date + &clock)
    }
}

impl std::fmt::Debug for Shift {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("<redacted>")
    }
}

fn add_months(date: &str, months: i32) -> Option<i32> {
    let mut parts = date.split('-').map(|part| part.parse::<i32>().ok());
    let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
    let months = months.checked_add(year * 12 + month - 1)?;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12) + 1);
    (1..=day).rev().find_map(|day| text::date(format!("{year:04}-{month:02}-{day:02}").as_bytes()))
}
