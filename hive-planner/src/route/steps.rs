//! The order in which the direct route's rules apply.
//!
//! Each step names the facts that it needs next, and the caller fetches them. The cheap facts come
//! first, so a table that is refused for its record costs no round trip for settings or partitions.

use std::cell::Cell;

use hive_model::{
    Answer, Column, FileFormat, LockedTable, PartitionAnswer, PartitionRecord, PartitionRequest,
    PartitionScope, Properties, ResolvedTable, Table, TableKind, TableRecord, TransactionSnapshot,
};

use super::decision::Decision;
use super::request::ScanRequest;
use crate::direct::acid::ALLOW_ORIGINALS;
use crate::direct::eligibility::{self, DECODE_PARTITION_NAME, MAX_DESCRIBED_PARTITIONS};
use crate::direct::layout::TableLayout;
use crate::direct::listing::{Listing, PartitionCounts};
use crate::direct::partial_specs::partial_specs;
use crate::direct::pointer::Pointer;
use crate::direct::profile;
use crate::direct::refusal::Refusal;
use crate::direct::release;
use crate::direct::rules::Rules;
use crate::direct::spec::ScanSpec;
use crate::error::Error;

/// A read with a limit first fetches this many partitions...
const FIRST_PARTITIONS: usize = 8;
/// ...and starts again with this many times more, for as long as they have too few rows.
const PARTITION_GROWTH: usize = 8;

/// How far the planning of a direct read has got. A refusal ends it at any step, in
/// [`Decision::fall_back`].
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a read has only one at a time")]
pub enum Step<'r> {
    /// The route is fixed.
    Decided(Decision),
    /// The planner needs some of Hive's settings.
    NeedsSettings(AwaitingSettings<'r>),
    /// The planner needs the records of the partitions that the filter keeps.
    NeedsPartitions(AwaitingPartitions<'r>),
    /// The table is transactional, so the metastore must lock it and give its snapshot and partitions.
    NeedsSnapshot(AwaitingSnapshot<'r>),
    /// The catalog's part is done, and the files of this layout must be listed.
    NeedsFiles(TableLayout, AwaitingFiles<'r>),
}

/// A table whose record has passed.
#[derive(Debug)]
pub struct AwaitingSettings<'r> {
    request: &'r ScanRequest,
    spec: ScanSpec,
    record: TableRecord,
    keys: Vec<&'static str>,
    stage: SettingsStage,
}

#[derive(Debug)]
enum SettingsStage {
    /// The settings for the table's own format. The field is the version of HiveServer2, if one
    /// answered.
    Table(Option<String>),
    /// The further settings for these partitions, some of which have another format.
    Partitions(Found),
}

/// What the catalog has said of a table's partitions and transactions.
#[derive(Debug, Default)]
struct Found {
    kept: Vec<PartitionRecord>,
    /// The number of partitions that the filter keeps, but that a limit has left out.
    left_out: usize,
    total: usize,
    snapshot: Option<TransactionSnapshot>,
}

/// A partitioned table whose record and settings have passed.
#[derive(Debug)]
pub struct AwaitingPartitions<'r> {
    request: &'r ScanRequest,
    spec: ScanSpec,
    record: TableRecord,
    /// The most partitions to fetch.
    wanted: usize,
}

/// A transactional table whose record and settings have passed.
#[derive(Debug)]
pub struct AwaitingSnapshot<'r>(AwaitingPartitions<'r>);

/// A table that has passed every rule on what the catalog knows.
#[derive(Debug)]
pub struct AwaitingFiles<'r> {
    request: &'r ScanRequest,
    /// This is `None` for an Iceberg, Delta or Hudi table, whose columns are in its own metadata.
    spec: Option<ScanSpec>,
    partitions: Option<PartitionCounts>,
    more_partitions: Option<Box<AwaitingPartitions<'r>>>,
}

impl<'r> Step<'r> {
    /// Applies the rules on the request, the server and the table's record.
    pub fn first(request: &'r ScanRequest, resolved: ResolvedTable) -> Result<Step<'r>, Error> {
        let ResolvedTable { columns, record, product, describes_partitions_singly } = resolved;
        let proxy_refusal = eligibility::of_proxy_user(request.has_proxy_user);

        // A table format says itself how its files are read, so Hive's own rules do not apply.
        if let Answer::Given(record) = &record
            && let Some(pointer) = Pointer::of(record)
        {
            return match (pointer, proxy_refusal) {
                (Err(refusal), _) | (_, Some(refusal)) => refuse(request, [refusal]),
                (Ok(pointer), None) => Ok(Step::NeedsFiles(
                    TableLayout::Snapshot { pointer, version: request.version },
                    AwaitingFiles { request, spec: None, partitions: None, more_partitions: None },
                )),
            };
        }
        let table = match columns {
            Answer::Given(mut columns) => {
                if let Answer::Given(record) = &record {
                    profile::apply_serde_types(record, &mut columns);
                }
                Table::new(request.name.clone(), columns)
            }
            Answer::Declined(reason) => return refuse(request, [Refusal::new(reason)]),
        };
        if let Some(refusal) = eligibility::of_version(request.version) {
            return refuse(request, [refusal]);
        }
        // A mistake in the request is an error on any route, so it comes before further refusals.
        let spec = ScanSpec::new(&table, &request.selection, Rules::default())?;
        if let Some(refusal) = product.as_ref().and_then(release::of_product) {
            return refuse(request, [refusal]);
        }
        let record = match record {
            Answer::Given(record) => record,
            Answer::Declined(reason) => return refuse(request, [Refusal::new(reason)]),
        };
        let mut refusals = eligibility::refusals_for_record(&record);
        refusals.extend(spec.fetched().iter().filter_map(eligibility::of_column));
        refusals.extend(eligibility::of_transactions(&record, request.has_metastore));
        refusals.extend(proxy_refusal);
        if !refusals.is_empty() {
            return refuse(request, refusals);
        }
        let parses_names = describes_partitions_singly && !record.partition_keys.is_empty();
        let mut keys = Rules::SETTINGS.to_vec();
        keys.extend(profile::settings_of([&record.storage]));
        keys.extend(parses_names.then_some(DECODE_PARTITION_NAME));
        keys.extend((TableKind::of(&record) == TableKind::InsertOnly).then_some(ALLOW_ORIGINALS));
        keys.extend(product.is_none().then_some(Rules::VERSION));
        let stage = SettingsStage::Table(product.map(|product| product.version));
        Ok(Step::NeedsSettings(AwaitingSettings { request, spec, record, keys, stage }))
    }
}

impl<'r> AwaitingSettings<'r> {
    /// The settings to ask the catalog for.
    pub fn keys(&self) -> Vec<&'static str> {
        self.keys.clone()
    }

    /// Applies the rules on the values of those [keys](AwaitingSettings::keys).
    pub fn resume(self, settings: Answer<Properties>) -> Result<Step<'r>, Error> {
        let AwaitingSettings { request, spec, record, stage, .. } = self;
        let mut settings = match settings {
            Answer::Given(settings) => settings,
            Answer::Declined(reason) => return refuse(request, [Refusal::new(reason)]),
        };
        let server_version = match stage {
            SettingsStage::Table(version) => version,
            SettingsStage::Partitions(found) => {
                let mut rules = spec.rules().clone();
                rules.settings.extend(settings);
                let (spec, wanted) = (spec.with_rules(rules), found.kept.len());
                return AwaitingPartitions { request, spec, record, wanted }.locate(found);
            }
        };
        let decodes_names = settings.remove(DECODE_PARTITION_NAME);
        settings
            .extend(request.server_time_zone.clone().map(|zone| (Rules::TIME_ZONE.into(), zone)));
        let mut rules = match server_version {
            Some(version) => {
                settings.insert(Rules::VERSION.into(), version);
                Rules::of_server(settings)
            }
            None => Rules::from_user_settings(settings),
        };
        let mut refusals = rules.merge_table_settings(&record);
        let spec = spec.with_rules(rules);
        refusals.extend(release::of_table(&record, &spec));
        refusals.extend(decodes_names.as_deref().and_then(eligibility::of_name_decoding));
        if !refusals.is_empty() {
            return refuse(request, refusals);
        }
        // Only footers tell how many rows a partition has, and only before a filter or a delete.
        let may_stop_early = spec.limit().is_some()
            && spec.residual().is_none()
            && !TableKind::of(&record).is_transactional()
            && matches!(
                FileFormat::of(&record.storage),
                Some(FileFormat::Parquet | FileFormat::Orc)
            );
        let wanted = if may_stop_early { FIRST_PARTITIONS } else { usize::MAX };
        let step = AwaitingPartitions { request, spec, record, wanted };
        match step.record.partition_keys.is_empty() {
            _ if TableKind::of(&step.record).is_transactional() => {
                Ok(Step::NeedsSnapshot(AwaitingSnapshot(step)))
            }
            true => step.locate(Found::default()),
            false => Ok(Step::NeedsPartitions(step)),
        }
    }
}

impl<'r> AwaitingPartitions<'r> {
    /// Has `fetch` ask the catalog for the partitions, and applies the rules on their records.
    pub fn resume<E: From<Error>>(
        self,
        fetch: impl FnOnce(PartitionRequest<'_>) -> Result<PartitionAnswer, E>,
    ) -> Result<Step<'r>, E> {
        let (answer, left_out) = self.ask(fetch);
        let refusal = match answer? {
            PartitionAnswer::Given { kept, total } => {
                return Ok(self.accept(Found { kept, left_out, total, snapshot: None })?);
            }
            PartitionAnswer::TooMany => eligibility::too_many_to_describe(),
            PartitionAnswer::CannotDescribe(partition) => eligibility::cannot_describe(&partition),
            PartitionAnswer::Declined(reason) => Refusal::new(reason),
        };
        Ok(refuse(self.request, [refusal])?)
    }

    /// Also returns the number of partitions that were left out for the limit.
    fn ask<T>(&self, fetch: impl FnOnce(PartitionRequest<'_>) -> T) -> (T, usize) {
        let (matched, specs) = (Cell::new(0), partial_specs(&self.spec));
        let scope = match &self.request.selection.known_partitions[..] {
            [] if specs.is_empty() => PartitionScope::All,
            [] => PartitionScope::Matching(&specs),
            known => PartitionScope::Listed(known),
        };
        let answer = fetch(PartitionRequest {
            table: self.spec.table(),
            record: &self.record,
            scope,
            keep: &|partition| {
                self.spec.keeps_partition(&partition.values)
                    && matched.replace(matched.get() + 1) < self.wanted
            },
            max_described: MAX_DESCRIBED_PARTITIONS,
        });
        (answer, matched.get().saturating_sub(self.wanted))
    }

    fn accept(self, found: Found) -> Result<Step<'r>, Error> {
        let mut keys = profile::settings_of(found.kept.iter().map(|kept| &kept.storage));
        let known = profile::settings_of([&self.record.storage]);
        keys.retain(|key| !known.contains(key));
        if keys.is_empty() {
            return self.locate(found);
        }
        let AwaitingPartitions { request, spec, record, .. } = self;
        let stage = SettingsStage::Partitions(found);
        Ok(Step::NeedsSettings(AwaitingSettings { request, spec, record, keys, stage }))
    }

    fn locate(self, Found { kept, left_out, total, snapshot }: Found) -> Result<Step<'r>, Error> {
        let AwaitingPartitions { request, spec, record, wanted } = self;
        let more_partitions = (left_out > 0).then(|| {
            let wanted = wanted.max(1).saturating_mul(PARTITION_GROWTH);
            AwaitingPartitions { request, spec: spec.clone(), record: record.clone(), wanted }
                .into()
        });
        let counts = PartitionCounts { kept: kept.len() + left_out, total };
        let partitions = Some(counts).filter(|_| !record.partition_keys.is_empty());
        let layout = match snapshot {
            Some(snapshot) => TableLayout::transactional(&spec, &record, &kept, snapshot),
            None => TableLayout::directory(&spec, &record, &kept),
        };
        match layout {
            Ok(layout) => Ok(Step::NeedsFiles(
                layout,
                AwaitingFiles { request, spec: Some(spec), partitions, more_partitions },
            )),
            Err(refusals) => refuse(request, refusals),
        }
    }
}

impl<'r> AwaitingSnapshot<'r> {
    /// Has `lock` lock the table and the partitions that the filter keeps, and applies the rules on
    /// their records. The caller holds the locks until the read ends or is refused.
    pub fn resume<E: From<Error>>(
        self,
        lock: impl FnOnce(PartitionRequest<'_>) -> Result<Answer<LockedTable>, E>,
    ) -> Result<Step<'r>, E> {
        Ok(match self.0.ask(lock).0? {
            Answer::Given(LockedTable { snapshot, partitions: kept, total_partitions: total }) => {
                self.0.accept(Found { kept, left_out: 0, total, snapshot: Some(snapshot) })?
            }
            Answer::Declined(reason) => refuse(self.0.request, [Refusal::new(reason)])?,
        })
    }
}

impl<'r> AwaitingFiles<'r> {
    /// If a limit has left some partitions out, gives the step that fetches more of them. The caller
    /// must go on from it unless the decision is a query, or a scan that
    /// [fills its limit](crate::DirectScan::fills_limit).
    pub fn take_more_partitions(&mut self) -> Option<Step<'r>> {
        self.more_partitions.take().map(|step| Step::NeedsPartitions(*step))
    }

    /// Has `list` find the files, and decides. `own_columns` are those in the metadata of an
    /// Iceberg, Delta or Hudi table.
    pub fn finish<E: From<Error>>(
        self,
        own_columns: Option<Vec<Column>>,
        list: impl FnOnce(&ScanSpec) -> Result<Listing, E>,
    ) -> Result<Decision, E> {
        let AwaitingFiles { request, spec, partitions, .. } = self;
        let bind = || bind_to_snapshot(request, own_columns.unwrap_or_default());
        let spec = match spec.map_or_else(bind, Ok) {
            // Hive may have a way of its own to read the type.
            Err(Error::Unsupported(reason)) => {
                return Ok(Decision::fall_back(request, vec![Refusal::new(reason)])?);
            }
            other => other?,
        };
        let mut listing = list(&spec)?;
        listing.metrics.partitions = partitions;
        Ok(match Decision::from_listing(spec, listing) {
            Decision::Hs2(refusals) => Decision::fall_back(request, refusals)?,
            direct => direct,
        })
    }
}

/// A table format's partitioning may differ from file to file, so no column is a key of the scan.
fn bind_to_snapshot(request: &ScanRequest, mut columns: Vec<Column>) -> Result<ScanSpec, Error> {
    columns.iter_mut().for_each(|column| column.is_partition_key = false);
    ScanSpec::new(&Table::new(request.name.clone(), columns), &request.selection, Rules::default())
}

fn refuse(request: &ScanRequest, refusals: impl Into<Vec<Refusal>>) -> Result<Step<'_>, Error> {
    Decision::fall_back(request, refusals.into()).map(Step::Decided)
}
