//! The profile of `LazySimpleSerDe`.

use hive_model::{HiveType, Properties};

use super::SerdeRecord;
use crate::direct::refusal::Refusal;
use crate::direct::spec::ScanSpec;

const FIELD_DELIMITER: &str = "field.delim";
const FORMAT: &str = "serialization.format";
const COLLECTION_DELIMITER: &str = "collection.delim";
/// Hive 2 knows only this spelling, and later releases only the right one.
const OLD_COLLECTION_DELIMITER: &str = "colelction.delim";
const KEY_DELIMITER: &str = "mapkey.delim";
const ESCAPE: &str = "escape.delim";
const NULL_MARKER: &str = "serialization.null.format";
const TAKES_REST: &str = "serialization.last.column.takes.rest";
const MORE_LEVELS: &str = "hive.serialization.extend.nesting.levels";
const ALL_LEVELS: &str = "hive.serialization.extend.additional.nesting.levels";
const TIMESTAMP_FORMATS: &str = "timestamp.formats";
const EXTENDED_BOOLEANS: &str = "hive.lazysimple.extended_boolean_literal";

/// The properties that the profile depends on. A split stores these and no others.
pub(super) const PROPERTIES: &[&str] = &[
    FIELD_DELIMITER,
    FORMAT,
    COLLECTION_DELIMITER,
    OLD_COLLECTION_DELIMITER,
    KEY_DELIMITER,
    ESCAPE,
    NULL_MARKER,
    TAKES_REST,
    MORE_LEVELS,
    ALL_LEVELS,
    TIMESTAMP_FORMATS,
    EXTENDED_BOOLEANS,
];
/// The session's settings that the profile depends on.
pub(super) const SETTINGS: &[&str] = &[EXTENDED_BOOLEANS];

/// How a partition's rows are read.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct DelimitedProfile {
    /// The separator of each level of nesting. The first is between columns, and a map takes two.
    pub separators: Vec<u8>,
    /// The byte that keeps the next one from being a separator.
    pub escape: Option<u8>,
    /// The text of a NULL, at any level.
    pub null_marker: Vec<u8>,
    /// Whether the last column, and the last member of each struct, takes any extra fields.
    pub last_takes_rest: bool,
    /// The number of columns that the partition has.
    pub column_count: usize,
    /// Whether `1`, `t`, `0` and `f` are booleans.
    pub has_extended_booleans: bool,
}

impl DelimitedProfile {
    /// The profile that a table's properties give, for any columns and under default settings.
    pub fn from_properties(properties: &Properties, is_hive_2: bool) -> DelimitedProfile {
        let property = |key: &str| properties.get(key).map(String::as_str);
        let is_on = |key| property(key).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let collection = if is_hive_2 { OLD_COLLECTION_DELIMITER } else { COLLECTION_DELIMITER };
        let mut separators = vec![
            byte(property(FIELD_DELIMITER).or(property(FORMAT)), 1),
            byte(property(collection), 2),
            byte(property(KEY_DELIMITER), 3),
        ];
        separators.extend([4..=8, 11..=11, 14..=26, 28..=31, 128..=255].into_iter().flatten());
        if !is_on(ALL_LEVELS) {
            separators.truncate(if is_on(MORE_LEVELS) { 24 } else { 8 });
        }
        DelimitedProfile {
            separators,
            // No line holds an LF, so an LF escapes nothing.
            escape: (property(ESCAPE).map(|escape| byte(Some(escape), b'\\')))
                .filter(|escape| *escape != b'\n'),
            null_marker: property(NULL_MARKER).unwrap_or(r"\N").into(),
            last_takes_rest: is_on(TAKES_REST),
            column_count: 0,
            has_extended_booleans: false,
        }
    }

    pub(super) fn new(record: &SerdeRecord, spec: &ScanSpec) -> Result<DelimitedProfile, Refusal> {
        let property = |key: &str| record.properties.get(key).map(String::as_str);
        let profile = Self::from_properties(&record.properties, spec.rules().is_hive_2());
        let is_true = |value: &str| value.trim().eq_ignore_ascii_case("true");
        let has_extended_booleans = spec.rules().setting(EXTENDED_BOOLEANS).is_some_and(is_true);
        // A table's own value applies only in a job, so Hive would read such a table in two ways.
        let differs_on_booleans =
            property(EXTENDED_BOOLEANS).is_some_and(|own| is_true(own) != has_extended_booleans);
        let is_boolean = |kind: &HiveType| *kind == HiveType::Boolean;
        for field in spec.fetched().iter().filter(|field| spec.position(field).is_some()) {
            let reason = if levels(&field.hive_type) >= profile.separators.len() {
                format!("is nested more deeply than Hive reads without {ALL_LEVELS}")
            } else if field.hive_type.has_timestamps() && property(TIMESTAMP_FORMATS).is_some() {
                format!("is parsed by {TIMESTAMP_FORMATS}, whose patterns are not read")
            } else if differs_on_booleans
                && (is_boolean(&field.hive_type) || field.hive_type.contains(&is_boolean))
            {
                format!(
                    "depends on {EXTENDED_BOOLEANS}, on which the table and the session differ; \
                     align them with hiveconf"
                )
            } else {
                continue;
            };
            return Err(Refusal::new(format!("column `{}` {reason}", field.name)));
        }
        Ok(DelimitedProfile {
            column_count: record.columns.len(),
            has_extended_booleans,
            ..profile
        })
    }
}

/// A delimiter is the number of a signed byte, or else the low byte of its first UTF-16 unit.
fn byte(text: Option<&str>, default: u8) -> u8 {
    let text = text.unwrap_or_default();
    let first_unit = || text.encode_utf16().next().map_or(default, |unit| unit as u8);
    text.parse::<i8>().map_or_else(|_| first_unit(), |number| number as u8)
}

/// The number of separators that a value of this type needs.
fn levels(hive_type: &HiveType) -> usize {
    let own = if let HiveType::Map(..) = hive_type { 2 } else { 1 };
    hive_type.children().into_iter().map(levels).max().map_or(0, |inner| own + inner)
}
