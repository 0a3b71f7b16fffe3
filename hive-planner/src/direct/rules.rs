//! The server's settings that decide which rows and values a file stands for.

use hive_model::{Properties, Storage, TableRecord};

use super::refusal::Refusal;

const ENGINE: &str = "hive.execution.engine";
const RECURSIVE: &str = "mapreduce.input.fileinputformat.input.dir.recursive";
const EVOLUTION: &str = "hive.exec.schema.evolution";
const ORC_POSITIONAL: &str = "orc.force.positional.evolution";
const ORC_POSITIONAL_LEVEL: &str = "orc.force.positional.evolution.level";
const ORC_PROLEPTIC: &str = "orc.proleptic.gregorian.default";
const PARQUET_POSITIONAL: &str = "parquet.column.index.access";
const PARQUET_PROLEPTIC: &str = "hive.parquet.date.proleptic.gregorian.default";
const SKIP_CONVERSION: &str = "hive.parquet.timestamp.skip.conversion";
const LEGACY_ZONES: &str = "hive.parquet.timestamp.legacy.conversion.enabled";

/// Every session of Hive 4 has these settings, so a table's own value for one never applies alone.
/// Each comes with its default, if the rules below rely on that.
const IN_EVERY_SESSION: [(&str, Option<&str>); 6] = [
    (ENGINE, None),
    (EVOLUTION, Some("true")),
    (ORC_POSITIONAL, Some("true")),
    (PARQUET_PROLEPTIC, Some("false")),
    (SKIP_CONVERSION, Some("true")),
    (LEGACY_ZONES, Some("true")),
];

/// How Hive reads files. With no HiveServer2 to ask, whatever varies among versions is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    pub(crate) from_server: bool,
    pub(crate) settings: Properties,
}

/// How a file's columns, or a struct's members, are paired with the table's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// By name, in any letter case.
    ByName,
    /// By name, unless a column may have been renamed, which only a position would find.
    LikelyByName,
    /// By name. Whether Hive ignores letter case here depends on its build.
    ByExactName,
    /// By position.
    ByPosition,
    /// Hive may do either, so both must agree.
    Unknown,
}

/// What a day before 15 October 1582 means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calendar {
    /// It is a date in the proleptic Gregorian calendar, as in Arrow.
    Proleptic,
    /// It is a Julian date, whose year, month and day are kept.
    Hybrid,
    /// It may be in either calendar.
    Unknown,
}

impl Rules {
    /// The setting that holds the time zone of the server's JVM.
    pub const TIME_ZONE: &str = "system:user.timezone";

    /// The key under which the version of Hive is kept among the settings, if it is known.
    pub const VERSION: &str = "system:hive.version";

    /// The settings to ask the server for.
    pub const SETTINGS: &[&str] = &[
        Rules::TIME_ZONE,
        ENGINE,
        RECURSIVE,
        EVOLUTION,
        ORC_POSITIONAL,
        ORC_POSITIONAL_LEVEL,
        ORC_PROLEPTIC,
        PARQUET_POSITIONAL,
        PARQUET_PROLEPTIC,
        SKIP_CONVERSION,
        LEGACY_ZONES,
    ];

    /// The rules for a session's values of [`Rules::SETTINGS`]. A key that it lacks is left out.
    pub fn of_server(settings: Properties) -> Rules {
        Rules { from_server: true, settings }
    }

    /// The rules for the user's own values of [`Rules::SETTINGS`], where there is no server.
    pub fn from_user_settings(settings: Properties) -> Rules {
        Rules { from_server: false, settings }
    }

    /// Whether there is a Hive whose rows are to be matched, faults included. With Glue alone there
    /// is none, so a row that only a fault of Hive's would give is an error.
    pub fn has_hive(&self) -> bool {
        self.from_server || self.settings.contains_key(Rules::VERSION)
    }

    /// The major, minor and patch version of the Hive whose rows are to be matched.
    pub fn version(&self) -> Option<[u32; 3]> {
        let mut numbers = self.settings.get(Rules::VERSION)?.split(['.', '-']).map(str::parse);
        let mut next = || numbers.next()?.ok();
        Some([next()?, next().unwrap_or(0), next().unwrap_or(0)])
    }

    /// Whether this is Hive 2, whose dates and timestamps are instants in the JVM's time zone and
    /// in the hybrid calendar.
    pub fn is_hive_2(&self) -> bool {
        self.version().is_some_and(|[major, ..]| major < 3)
    }

    /// Whether this is Hive 3 before 3.1.2. Apache's builds of it shift no timestamp to its writer's
    /// zone, but vendors' builds with the same number do.
    pub fn is_early_hive_3(&self) -> bool {
        self.version().is_some_and(|version| ([3, 0, 0]..[3, 1, 2]).contains(&version))
    }

    /// The session's value for a setting that was asked for.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str)
    }

    /// The time zone of the server's JVM.
    pub fn time_zone(&self) -> Option<&str> {
        self.settings.get(Rules::TIME_ZONE).map(String::as_str).filter(|zone| !zone.is_empty())
    }

    /// Whether Hive is known to read the files in a subdirectory of a table or partition.
    pub fn reads_subfolder(&self, name: &str) -> bool {
        let is_tez = self.settings.get(ENGINE).is_some_and(|engine| engine.trim() == "tez");
        is_tez
            || self.is_on(RECURSIVE) == Some(true)
            || (!self.from_server && name.starts_with("HIVE_UNION_SUBDIR_"))
    }

    /// How a Parquet file's columns are matched.
    pub fn parquet_columns(&self) -> Matching {
        match self.is_on(PARQUET_POSITIONAL) {
            Some(true) => Matching::ByPosition,
            None if !self.from_server => Matching::LikelyByName,
            _ => Matching::ByName,
        }
    }

    /// How an ORC file's columns are matched, unless they are all named like `_col0`.
    pub fn orc_columns(&self) -> Matching {
        match self.is_on(ORC_POSITIONAL) {
            _ if !self.evolves_orc() => Matching::Unknown,
            // Apache's builds of these releases do not pass the setting on to the reader.
            Some(true) if self.is_early_hive_3() => Matching::Unknown,
            Some(true) => Matching::ByPosition,
            None if !self.from_server => Matching::Unknown,
            _ => Matching::ByExactName,
        }
    }

    /// How the members of a struct in an ORC file are matched.
    pub fn orc_members(&self) -> Matching {
        let is_usual = self.settings.get(ORC_POSITIONAL_LEVEL).is_none_or(|level| level == "1");
        if is_usual && self.evolves_orc() { Matching::ByExactName } else { Matching::Unknown }
    }

    /// The calendar of a Parquet date, given whether the file says that it is proleptic.
    pub fn parquet_dates(&self, stated: Option<bool>) -> Calendar {
        self.calendar(stated.or(self.is_on(PARQUET_PROLEPTIC)))
    }

    /// The calendar of an INT96 timestamp, given whether the Hive that wrote it knew of calendars.
    pub fn int96_days(&self, is_hybrid_for_sure: bool) -> Calendar {
        self.calendar(
            (is_hybrid_for_sure || self.is_on(PARQUET_PROLEPTIC).is_some()).then_some(false),
        )
    }

    /// The calendar of an ORC date or timestamp, given whether the file says that it is proleptic.
    pub fn orc_dates(&self, stated: Option<bool>) -> Calendar {
        self.calendar(stated.or(self.is_on(ORC_PROLEPTIC)))
    }

    /// Whether INT96 timestamps from writers other than parquet-mr are taken as wall times.
    pub fn spares_other_int96(&self) -> bool {
        self.is_on(SKIP_CONVERSION).unwrap_or(true)
    }

    /// Whether INT96 is shifted by `java.util.TimeZone`, given what the file implies.
    pub fn legacy_zones(&self, implied: Option<bool>) -> bool {
        match self.is_on(LEGACY_ZONES) {
            _ if self.is_hive_2() => true,
            None if self.from_server => false,
            setting => implied.or(setting).unwrap_or(true),
        }
    }

    /// Adds the table's own settings where the session has none, and refuses those that conflict.
    /// A table's value overrides the session's only when Hive runs a job, so a conflict means that
    /// Hive itself reads the table in two ways.
    pub(crate) fn merge_table_settings(&mut self, table: &TableRecord) -> Vec<Refusal> {
        let mut refusals = Vec::new();
        for (key, value) in table.properties.iter().chain(&table.storage.serde_properties) {
            if !Rules::SETTINGS[1..].contains(&key.as_str()) {
                continue;
            }
            let is_unknown = !self.from_server && !self.settings.contains_key(key);
            let default = IN_EVERY_SESSION.iter().find(|(name, _)| is_unknown && name == key);
            let may_be_overruled = default.is_some_and(|(_, default)| {
                default.is_none_or(|default| !default.eq_ignore_ascii_case(value))
            });
            match key.as_str() {
                // If these two stay unknown, only the files that depend on them are refused.
                ENGINE | ORC_POSITIONAL if may_be_overruled => continue,
                _ if may_be_overruled => {}
                _ => drop(self.settings.entry(key.clone()).or_insert(value.clone())),
            }
            refusals.extend(self.conflict(key, value));
        }
        refusals
    }

    /// Refuses a partition that sets one of these settings to anything but the session's value.
    pub(crate) fn partition_conflict(&self, partition: &Storage) -> Option<Refusal> {
        let mut own = partition.serde_properties.iter();
        own.find_map(|(key, value)| {
            self.conflict(key, value).filter(|_| Rules::SETTINGS.contains(&key.as_str()))
        })
    }

    pub(crate) fn evolves_orc(&self) -> bool {
        self.is_on(EVOLUTION) != Some(false)
    }

    fn conflict(&self, key: &str, value: &str) -> Option<Refusal> {
        let agrees = self.settings.get(key).is_some_and(|ours| ours.eq_ignore_ascii_case(value));
        (!agrees).then(|| {
            Refusal::new(format!(
                "the table and the session differ on {key}; align them with hiveconf"
            ))
        })
    }

    fn calendar(&self, is_proleptic: Option<bool>) -> Calendar {
        match is_proleptic {
            _ if self.is_hive_2() => Calendar::Hybrid,
            // A later Hive without this setting converts nothing.
            _ if self.from_server && !self.settings.contains_key(PARQUET_PROLEPTIC) => {
                Calendar::Proleptic
            }
            Some(true) => Calendar::Proleptic,
            None if !self.from_server => Calendar::Unknown,
            _ => Calendar::Hybrid,
        }
    }

    fn is_on(&self, key: &str) -> Option<bool> {
        self.settings.get(key).map(|value| value.trim().eq_ignore_ascii_case("true"))
    }
}
