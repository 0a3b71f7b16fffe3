//! What each of Hive's file formats cannot hold, although the column's type allows it.

use hive_model::{ErrorKind, HiveType, Properties, TableRecord};
use hive_planner::DelimitedProfile;
use serde::{Deserialize, Serialize};

use super::values::{Unfit, Values};
use crate::Error;

const PACKAGE: &str = "org.apache.hadoop.hive.";
const TIMESTAMP_FORMATS: &str = "timestamp.formats";
const CSV: &str = "serde2.OpenCSVSerde";
/// Only properties that start with one of these say how rows are written. Others may hold secrets.
const PROPERTIES: [&str; 12] = [
    "field.",
    "collection.",
    "colelction.",
    "mapkey.",
    "escape",
    "serialization.",
    "hive.serialization.",
    "skip.",
    "separatorChar",
    "quoteChar",
    "textinputformat.",
    TIMESTAMP_FORMATS,
];
const DOUBLE_DIGITS: usize = 15;
const LINE_BREAK: &str =
    "the text has a line break, which would split the row in the table's files";

/// The classes and properties that say how a table's files are written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FormatRecord {
    pub(crate) serde: String,
    pub(crate) input_format: String,
    pub(crate) output_format: String,
    properties: Properties,
}

/// The rules of one table's files.
pub(crate) struct Format {
    kind: Kind,
    hive_major: u32,
    /// Whether each row is a line of a text file.
    has_lines: bool,
    /// `MultiDelimitSerDe` neither encodes binary values nor escapes its delimiter.
    is_multi_delimited: bool,
    charset: Option<String>,
    truncates_timestamps: bool,
}

enum Kind {
    Orc,
    Parquet,
    Avro,
    /// `LazySimpleSerDe` or one of its relatives.
    Delimited {
        profile: DelimitedProfile,
        /// What stands between columns. RCFile needs nothing, and `MultiDelimitSerDe` takes a string.
        between_columns: Vec<u8>,
        escapes_line_breaks: bool,
    },
    /// The characters that `OpenCSVSerde` does not read back as it writes them.
    Csv(Vec<char>),
    Json,
    /// RCFile's `LazyBinaryColumnarSerDe`.
    BinaryColumnar,
}

/// Where in a row a value stands.
#[derive(Clone, Default)]
pub(crate) struct Place {
    /// The column's name, followed by those of any members.
    pub(crate) path: String,
    pub(crate) is_first_column: bool,
    pub(crate) is_map_key: bool,
    /// How many arrays and maps are around it.
    pub(crate) repetition: i16,
    /// For each level of separators below the columns', whether one would end the value.
    separators: Vec<bool>,
}

impl FormatRecord {
    pub(crate) fn of(record: &TableRecord) -> FormatRecord {
        FormatRecord::of_storage(&record.storage, &record.properties)
    }

    pub(crate) fn of_storage(
        storage: &hive_model::Storage,
        overrides: &Properties,
    ) -> FormatRecord {
        let mut properties = storage.serde_properties.clone();
        properties.extend(overrides.clone());
        properties.retain(|key, _| PROPERTIES.iter().any(|start| key.starts_with(start)));
        let class = |name: &Option<String>| name.clone().unwrap_or_default();
        FormatRecord {
            serde: class(&storage.serde),
            input_format: class(&storage.input_format),
            output_format: class(&storage.output_format),
            properties,
        }
    }

    pub(crate) fn orc() -> FormatRecord {
        FormatRecord {
            serde: format!("{PACKAGE}ql.io.orc.OrcSerde"),
            input_format: format!("{PACKAGE}ql.io.orc.OrcInputFormat"),
            output_format: format!("{PACKAGE}ql.io.orc.OrcOutputFormat"),
            properties: Properties::new(),
        }
    }

    /// The one binary format from which Hive reads a zoned timestamp back.
    pub(crate) fn rcfile() -> FormatRecord {
        FormatRecord {
            serde: format!("{PACKAGE}serde2.columnar.LazyBinaryColumnarSerDe"),
            input_format: format!("{PACKAGE}ql.io.RCFileInputFormat"),
            output_format: format!("{PACKAGE}ql.io.RCFileOutputFormat"),
            properties: Properties::new(),
        }
    }

    /// The patterns by which timestamps are read, although Hive writes them in its own.
    pub(crate) fn timestamp_formats(&self) -> Option<&str> {
        self.properties.get(TIMESTAMP_FORMATS).map(String::as_str)
    }

    pub(crate) fn is_multi_delimited(&self) -> bool {
        self.serde.ends_with(".MultiDelimitSerDe")
    }

    pub(crate) fn is_orc(&self) -> bool {
        self.serde == FormatRecord::orc().serde
    }

    pub(crate) fn holds_only_strings(&self) -> bool {
        self.serde.ends_with(CSV)
    }

    /// Whether the files keep their columns' names, and are read by them.
    pub(crate) fn has_names(&self) -> bool {
        [".ParquetHiveSerDe", ".AvroSerDe", ".JsonSerDe"]
            .iter()
            .any(|end| self.serde.ends_with(end))
    }

    /// Whether files of the two are read alike. Only text depends on properties.
    pub(crate) fn reads_like(&self, other: &FormatRecord) -> bool {
        (&self.serde, &self.input_format) == (&other.serde, &other.input_format)
            && (self.is_orc() || self.has_names() || self.properties == other.properties)
    }
}

impl Format {
    /// Fails for a format of which it is not known what it would change.
    pub(crate) fn new(
        record: &FormatRecord,
        hive_major: u32,
        truncates_timestamps: bool,
    ) -> Result<Format, Error> {
        let property = |key: &str| record.properties.get(key).map(String::as_str);
        for key in ["skip.header.line.count", "skip.footer.line.count"] {
            if property(key).is_some_and(|count| count.trim() != "0") {
                return Err(Error::new(
                    ErrorKind::Conversion,
                    format!(
                        "the table has {key}, but Hive writes no such lines, so it would skip rows"
                    ),
                ));
            }
        }
        if property("textinputformat.record.delimiter").is_some() {
            return Err(Error::unsupported(
                "the table has textinputformat.record.delimiter, which Hive ignores when it writes",
            ));
        }
        let delimited = |between_columns: Option<&str>| {
            let profile = DelimitedProfile::from_properties(&record.properties, hive_major < 3);
            let escapes_line_breaks = profile.escape.is_some()
                && property("serialization.escape.crlf")
                    .is_some_and(|on| on.eq_ignore_ascii_case("true"));
            let between_columns = between_columns.map_or(vec![profile.separators[0]], Into::into);
            Kind::Delimited { profile, between_columns, escapes_line_breaks }
        };
        let kind = match record.serde.strip_prefix(PACKAGE).unwrap_or(&record.serde) {
            "ql.io.orc.OrcSerde" => Kind::Orc,
            "ql.io.parquet.serde.ParquetHiveSerDe" => Kind::Parquet,
            "serde2.avro.AvroSerDe" => Kind::Avro,
            "serde2.lazy.LazySimpleSerDe" => delimited(None),
            "serde2.columnar.ColumnarSerDe" => delimited(Some("")),
            "serde2.MultiDelimitSerDe" | "contrib.serde2.MultiDelimitSerDe" => {
                delimited(property("field.delim"))
            }
            "serde2.columnar.LazyBinaryColumnarSerDe" => Kind::BinaryColumnar,
            "serde2.JsonSerDe" | "org.apache.hive.hcatalog.data.JsonSerDe" => Kind::Json,
            CSV => Kind::Csv(csv_hazards(&record.properties)),
            _ => {
                return Err(Error::unsupported(format!(
                    "the table's SerDe is {}, of which it is not known what values it changes",
                    record.serde
                )));
            }
        };
        let charset = property("serialization.encoding").map(str::to_uppercase);
        Ok(Format {
            kind,
            hive_major,
            is_multi_delimited: record.is_multi_delimited(),
            has_lines: record.input_format.ends_with("TextInputFormat"),
            charset: charset.filter(|name| !["UTF-8", "UTF8"].contains(&name.as_str())),
            truncates_timestamps,
        })
    }

    /// Whether a timestamp passes through the server's zone on its way into the files.
    pub(crate) fn uses_server_zone(&self) -> bool {
        matches!(self.kind, Kind::Parquet | Kind::Avro | Kind::BinaryColumnar)
    }

    /// Why a NULL cannot be stored, if it cannot.
    pub(super) fn refuses_null(&self, is_alone: bool) -> Option<&'static str> {
        match self.kind {
            Kind::Csv(_) => {
                Some("the value is NULL, which the table's CSV files hold as empty text")
            }
            Kind::Delimited { .. } if is_alone => Some(
                "an array or struct holds only a NULL, which the table's text files cannot tell \
                 from its being NULL",
            ),
            _ => None,
        }
    }

    /// Why an empty array, map, string or binary value cannot be stored, if it cannot.
    pub(super) fn refuses_empty(&self, is_alone_in_array: bool) -> Option<&'static str> {
        match &self.kind {
            Kind::Delimited { profile, .. } if profile.null_marker.is_empty() => {
                Some("the value is empty, which means NULL in the table's files")
            }
            Kind::Delimited { .. } if is_alone_in_array => Some(
                "an array holds only an empty value, which the table's text files cannot tell from \
                 its being empty",
            ),
            _ => None,
        }
    }

    /// Checks the values of one leaf. `alone` says of each whether it is all that an array holds.
    pub(super) fn check(
        &self,
        values: &mut Values,
        kind: &HiveType,
        place: &Place,
        alone: impl Iterator<Item = bool>,
    ) -> Result<(), Unfit> {
        if let (Kind::Avro, Values::Wide(times), true) =
            (&self.kind, &mut *values, kind.has_timestamps())
        {
            if self.truncates_timestamps {
                times.iter_mut().for_each(|nanos| *nanos -= nanos.rem_euclid(1_000_000));
            }
            let problem = "Avro keeps only milliseconds; timestamp_truncate=true drops the rest";
            let found = times.iter().position(|nanos| nanos % 1_000_000 != 0);
            return found.map_or(Ok(()), |index| Err(Unfit::Value(index, problem.into())));
        }
        if !self.may_refuse(kind) {
            return Ok(());
        }
        for (index, is_alone_in_array) in alone.enumerate() {
            let text = values.text(index, kind);
            if let Some(problem) = self.refuses_text(&text, kind, place, is_alone_in_array) {
                return Err(Unfit::Value(index, problem.into()));
            }
        }
        Ok(())
    }

    /// Printing every number would be slow, and is needless unless the table's marks could be part
    /// of one.
    fn may_refuse(&self, kind: &HiveType) -> bool {
        let is_bytes = kind.is_text() || *kind == HiveType::Binary;
        match &self.kind {
            Kind::Delimited { profile, between_columns, .. } => {
                let in_scalar =
                    |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.:/_ ".contains(byte);
                let mut marks =
                    between_columns.iter().chain(&profile.separators).chain(&profile.escape);
                is_bytes || marks.any(in_scalar) || profile.null_marker.iter().all(in_scalar)
            }
            Kind::Csv(_) | Kind::Json => true,
            Kind::BinaryColumnar => matches!(kind, HiveType::Binary | HiveType::Varchar(_)),
            Kind::Orc => {
                self.hive_major < 3 && matches!(kind, HiveType::Varchar(_) | HiveType::Char(_))
            }
            Kind::Parquet | Kind::Avro => false,
        }
    }

    fn refuses_text(
        &self,
        text: &str,
        kind: &HiveType,
        place: &Place,
        is_alone_in_array: bool,
    ) -> Option<&'static str> {
        let has_line_break = self.has_lines && text.contains(['\n', '\r']);
        match &self.kind {
            _ if self.charset.as_ref().is_some_and(|charset| !can_encode(charset, text)) => {
                Some("the text has a character that the table's serialization.encoding lacks")
            }
            _ if self.is_multi_delimited && *kind == HiveType::Binary => {
                Some("MultiDelimitSerDe does not read a binary value as it writes it")
            }
            Kind::Delimited { profile, between_columns, escapes_line_breaks } => {
                let padded;
                let text = match kind {
                    HiveType::Char(length) => {
                        padded = format!("{text:0$}", *length as usize);
                        &padded
                    }
                    _ => text,
                };
                // Hive escapes only text.
                let escape = profile.escape.filter(|_| kind.is_text());
                let is_escaped = escape.is_some() && !self.is_multi_delimited;
                let levels = profile.separators[1..].iter().zip(&place.separators);
                let mut inner = levels.filter(|(_, ends_it)| **ends_it).map(|(byte, _)| byte);
                let bytes = text.as_bytes();
                if text.is_empty() {
                    self.refuses_empty(is_alone_in_array)
                } else if bytes == profile.null_marker
                    && escape.is_none_or(|it| !bytes.contains(&it))
                {
                    Some("the value is the table's mark for NULL")
                } else if has_line_break && !escapes_line_breaks {
                    Some(LINE_BREAK)
                } else if (!is_escaped && joins_delimiter(bytes, between_columns))
                    || (escape.is_none() && inner.any(|byte| bytes.contains(byte)))
                    || (escape.is_none() && profile.escape.is_some_and(|it| bytes.contains(&it)))
                {
                    Some("the value holds one of the table's delimiters, which would break the row")
                } else if self.has_lines && place.is_first_column && text.starts_with('\u{feff}') {
                    Some(
                        "the text starts with a byte order mark, which Hive drops from a text file",
                    )
                } else {
                    None
                }
            }
            Kind::Csv(_) if has_line_break => Some(LINE_BREAK),
            Kind::Csv(hazards) => text.contains(&hazards[..]).then_some(
                "the text has a quote, a backslash or a separator that this table's OpenCSVSerde \
                 does not read as it writes it",
            ),
            Kind::Json => self.refuses_json(text, kind),
            Kind::BinaryColumnar => (text.is_empty() && place.separators.is_empty())
                .then_some("the value is empty, which RCFile holds as NULL"),
            Kind::Orc => matches!(kind, HiveType::Varchar(most) | HiveType::Char(most) if text.len() > *most as usize)
                .then_some("Hive 2 cuts a char or varchar in ORC to its length in bytes, not characters"),
            Kind::Parquet | Kind::Avro => None,
        }
    }

    fn refuses_json(&self, text: &str, kind: &HiveType) -> Option<&'static str> {
        let digits = || text.replace(['-', '.'], "").trim_matches('0').len();
        match (kind, self.hive_major) {
            (HiveType::Decimal { .. }, 4..) if digits() > DOUBLE_DIGITS => {
                Some("Hive 4 reads a decimal from JSON through a double, which keeps 15 digits")
            }
            (HiveType::Float | HiveType::Double, ..4) if text.ends_with(['N', 'y']) => {
                Some("before Hive 4, a NaN or an infinity makes a JSON table unreadable")
            }
            (HiveType::Binary, ..4) => Some("before Hive 4, JSON does not hold binary values"),
            _ => None,
        }
    }
}

impl Place {
    pub(crate) fn of_column(name: &str, is_first_column: bool) -> Place {
        Place { path: name.into(), is_first_column, ..Place::default() }
    }

    pub(super) fn of_member(&self, name: &str) -> Place {
        Place { path: format!("{}.{name}", self.path), ..self.below(&[true], 0) }
    }

    pub(super) fn of_element(&self) -> Place {
        self.below(&[true], 1)
    }

    pub(super) fn of_key(&self) -> Place {
        Place { is_map_key: true, ..self.below(&[true, true], 1) }
    }

    /// An entry is cut only at its first separator, so the value may hold more of them.
    pub(super) fn of_value(&self) -> Place {
        self.below(&[true, false], 1)
    }

    fn below(&self, separators: &[bool], repetitions: i16) -> Place {
        Place {
            separators: [&self.separators, separators].concat(),
            repetition: self.repetition + repetitions,
            is_map_key: false,
            ..self.clone()
        }
    }
}

/// Whether a reader would find `delimiter` before the end of a value that it follows.
fn joins_delimiter(value: &[u8], delimiter: &[u8]) -> bool {
    match delimiter {
        [] => false,
        [byte] => value.contains(byte),
        _ => {
            let joined = [value, &delimiter[..delimiter.len() - 1]].concat();
            joined.windows(delimiter.len()).any(|window| window == delimiter)
        }
    }
}

/// Hive's writer escapes with a double quote by default, and its reader with a backslash.
fn csv_hazards(properties: &Properties) -> Vec<char> {
    let first = |key: &str, default| {
        properties.get(key).and_then(|it| it.chars().next()).unwrap_or(default)
    };
    let (quote, escape) = (first("quoteChar", '"'), first("escapeChar", '"'));
    let mut hazards = match (escape, quote) {
        ('"', '"') => vec!['\\'],
        ('"', _) => vec!['\\', '"', quote],
        _ => Vec::new(),
    };
    if quote == '\0' || escape == '\0' {
        hazards.extend([first("separatorChar", ','), quote, escape]);
    }
    hazards
}

fn can_encode(charset: &str, text: &str) -> bool {
    match charset {
        // The library follows the web's standard, which reads these as windows-1252.
        "US-ASCII" | "ASCII" => text.is_ascii(),
        "ISO-8859-1" | "ISO8859-1" | "ISO8859_1" | "LATIN1" => text.chars().all(|c| c <= '\u{ff}'),
        _ => match encoding_rs::Encoding::for_label(charset.as_bytes()) {
            Some(encoding) if encoding.is_ascii_compatible() => {
                let is_c1 = |c: char| ('\u{80}'..='\u{9f}').contains(&c);
                !encoding.encode(text).2 && !text.contains(is_c1)
            }
            _ => false,
        },
    }
}
