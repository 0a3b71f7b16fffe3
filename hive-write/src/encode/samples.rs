//! Picks the dates and times that Hive might move, so that they can be tried before they count.
//!
//! Whether Hive moves one depends on its release, the file format, and the rules that its JVM has for
//! its zone. A client cannot know the last. Each such fault covers whole days, or a span that reaches
//! the start or the end of an hour. So the first and the last value of each hour stand for the rest.

use std::collections::BTreeMap;

use hive_model::{Field, HiveType};

use super::shred::Leaf;
use super::values::{NANOS_PER_DAY, NANOS_PER_SECOND, Values, timestamp_text};

const NANOS_PER_HOUR: i128 = 3600 * NANOS_PER_SECOND;
/// From 1900-01-02 to 9999-12-29, every release and format keeps a date.
const SAFE_DAYS: std::ops::Range<i128> = -25_566..2_932_895;
/// A fraction of a second before 1970 has been stored wrongly in several ways.
const SAFE_TIMES: std::ops::Range<i128> = NANOS_PER_DAY..SAFE_DAYS.end * NANOS_PER_DAY;
/// The samples are written out whenever they cover this many hours, so that memory stays bounded.
const MAX_HOURS: usize = 50_000;

/// The kinds of value that are sampled. Each has a column in the samples' files.
pub(crate) const KINDS: [(&str, HiveType); 2] =
    [("a_date", HiveType::Date), ("a_time", HiveType::Timestamp)];

#[derive(Clone, Copy)]
struct Sample {
    nanos: i128,
    column: usize,
    row: u64,
}

#[derive(Default)]
pub(crate) struct Samples {
    /// The least and the greatest value, by the kind and the hour.
    hours: BTreeMap<(Kind, i64), [Sample; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Date,
    Time,
    /// A zoned timestamp, which Hive makes from the sample's text.
    Instant,
}

/// The columns of the samples' files. `expected` is the value as text.
pub(crate) fn sample_columns() -> Vec<Field> {
    let own = [
        ("column_index", HiveType::Int),
        ("row_index", HiveType::BigInt),
        ("expected", HiveType::String),
    ];
    own.into_iter().chain(KINDS).map(|(name, kind)| Field::new(name, kind)).collect()
}

impl Samples {
    /// `is_at_risk` says that any wall time may change, as in a zone that skips some.
    pub(super) fn take_from(
        &mut self,
        leaf: &Leaf,
        column: usize,
        first_row: u64,
        is_at_risk: bool,
    ) {
        let mut add = |kind, index: usize, nanos: i128| {
            let sample = Sample { nanos, column, row: first_row + u64::from(leaf.rows[index]) };
            let hour = nanos.div_euclid(NANOS_PER_HOUR) as i64;
            let [least, greatest] = self.hours.entry((kind, hour)).or_insert([sample; 2]);
            if nanos < least.nanos {
                *least = sample;
            } else if nanos > greatest.nanos {
                *greatest = sample;
            }
        };
        match (&leaf.hive_type, &leaf.values) {
            (HiveType::Date, Values::Int(days)) => {
                let days = days.iter().map(|day| i128::from(*day)).enumerate();
                days.filter(|(_, day)| !SAFE_DAYS.contains(day))
                    .for_each(|(index, day)| add(Kind::Date, index, day * NANOS_PER_DAY));
            }
            (HiveType::Timestamp, Values::Wide(times)) => {
                let times = times.iter().enumerate();
                times
                    .filter(|(_, nanos)| is_at_risk || !SAFE_TIMES.contains(*nanos))
                    .for_each(|(index, nanos)| add(Kind::Time, index, *nanos));
            }
            (HiveType::TimestampWithLocalTimeZone, Values::Wide(times)) => {
                times
                    .iter()
                    .enumerate()
                    .for_each(|(index, nanos)| add(Kind::Instant, index, *nanos));
            }
            _ => {}
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.hours.len() >= MAX_HOURS
    }

    /// Empties this into leaves for [`sample_columns`], or returns `None` if it has no samples.
    pub(super) fn drain(&mut self) -> Option<Vec<Leaf>> {
        let mut all = Vec::new();
        for ((kind, _), [least, greatest]) in std::mem::take(&mut self.hours) {
            all.push((kind, least));
            all.extend((greatest.nanos != least.nanos).then_some((kind, greatest)));
        }
        let leaf = |hive_type, only: Option<Kind>, values| Leaf {
            hive_type,
            values,
            rows: Vec::new(),
            definition_levels: all
                .iter()
                .map(|(kind, _)| only.is_none_or(|it| it == *kind).into())
                .collect(),
            repetition_levels: vec![0; all.len()],
        };
        let of =
            |wanted| all.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, it)| it.nanos);
        let text = |(kind, sample): &(Kind, Sample)| match kind {
            Kind::Date => timestamp_text(sample.nanos).replace(" 00:00:00", ""),
            Kind::Time => timestamp_text(sample.nanos),
            Kind::Instant => timestamp_text(sample.nanos) + " UTC",
        };
        let days = of(Kind::Date).map(|nanos| (nanos / NANOS_PER_DAY) as i32);
        (!all.is_empty()).then(|| {
            vec![
                leaf(
                    HiveType::Int,
                    None,
                    Values::Int(all.iter().map(|(_, it)| it.column as i32).collect()),
                ),
                leaf(
                    HiveType::BigInt,
                    None,
                    Values::Long(all.iter().map(|(_, it)| it.row as i64).collect()),
                ),
                leaf(HiveType::String, None, Values::Bytes(all.iter().map(text).collect())),
                leaf(HiveType::Date, Some(Kind::Date), Values::Int(days.collect())),
                leaf(HiveType::Timestamp, Some(Kind::Time), Values::Wide(of(Kind::Time).collect())),
            ]
        })
    }
}
