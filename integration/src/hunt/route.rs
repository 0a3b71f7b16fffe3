//! The different ways in which the hunt has the product read a table.

use anyhow::Result;
use arrow_array::RecordBatch;
use fastrand::Rng;
use hive_reader::arrow_schema::SchemaRef;
use hive_reader::{Error, ErrorKind, Hive, Scan, Split};

use super::request::Request;
use super::value::Row;
use super::warehouse::{Loaded, Warehouse};
use super::{arrays, filter};
use crate::rows;

/// Hive 4's values for the settings that affect how it reads files.
const SERVER_SETTINGS: &[&str] = &[
    "parquet.column.index.access=false",
    "orc.force.positional.evolution=true",
    "hive.parquet.date.proleptic.gregorian.default=false",
    "orc.proleptic.gregorian.default=false",
];

/// A route, with the catalog that it plans through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// The route `hs2`.
    Hs2,
    /// The route `hs2` with `hive.cbo.enable=false`, which halves Hive's time to compile a query.
    Hs2WithoutOptimiser,
    /// The route `direct`, planned through the metastore alone.
    Direct,
    /// Like `Direct`, but cut into small splits, which are serialised and then read.
    Splits,
    /// The route `auto`, given only HiveServer2's URL.
    Auto,
    /// The route `auto`, given HiveServer2's URL and the metastore.
    AutoWithMetastore,
}

/// The product's result for one request.
#[derive(Debug)]
pub enum Answer {
    /// The read completed.
    Rows {
        /// The reader's schema.
        schema: SchemaRef,
        /// The rows, in the order in which they arrived.
        rows: Vec<Row>,
        /// Whether statistics ruled out a row group or stripe. Only [`Route::Splits`] can tell.
        has_pruned: bool,
    },
    /// The read failed before it returned a reader.
    NotPlanned(ErrorKind, String),
    /// The reader failed part of the way through.
    Interrupted(ErrorKind, String),
}

impl Route {
    pub(super) const ALL: [Route; 6] = [
        Route::Hs2,
        Route::Hs2WithoutOptimiser,
        Route::Direct,
        Route::Splits,
        Route::Auto,
        Route::AutoWithMetastore,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Route::Hs2 => "hs2",
            Route::Hs2WithoutOptimiser => "hs2, optimiser off",
            Route::Direct => "direct, metastore alone",
            Route::Splits => "direct, in splits",
            Route::Auto => "auto, URL alone",
            Route::AutoWithMetastore => "auto, URL and metastore",
        }
    }

    /// Picks the routes for one filter: one through HiveServer2, the direct route, and sometimes a
    /// third. Costly routes are picked less often; `auto`, for example, takes many statements to
    /// plan.
    pub(super) fn random_set(rng: &mut Rng) -> Vec<Route> {
        let served = if rng.u8(..3) == 0 { Route::Hs2 } else { Route::Hs2WithoutOptimiser };
        let further = match rng.u8(..60) {
            0 => Some(Route::Auto),
            1 => Some(Route::AutoWithMetastore),
            2..=9 => Some(Route::Splits),
            _ => None,
        };
        [served, Route::Direct].into_iter().chain(further).collect()
    }

    /// Returns true if this route always reads through HiveServer2.
    pub(super) fn is_served(self) -> bool {
        matches!(self, Route::Hs2 | Route::Hs2WithoutOptimiser)
    }

    /// Returns true if this route always reads the files.
    pub(super) fn is_direct(self) -> bool {
        matches!(self, Route::Direct | Route::Splits)
    }

    pub(super) fn read(
        self,
        warehouse: &Warehouse,
        loaded: &Loaded,
        request: &Request,
    ) -> Result<Answer> {
        let hive = self.connect(warehouse, loaded)?;
        let started = self.scan(&hive, loaded, request).and_then(|scan| {
            if self == Route::Splits {
                let plan = scan.plan()?;
                let (schema, has_pruned) = (plan.schema(), has_pruned(&plan.explain_json()));
                Ok((schema, has_pruned, read_splits(&hive, plan.into_splits())))
            } else {
                let reader = scan.read()?;
                Ok((reader.schema(), false, rows::batches(Ok(reader))))
            }
        });
        Ok(match started {
            Ok((schema, has_pruned, Ok(batches))) => {
                Answer::Rows { schema, rows: arrays::rows(&batches)?, has_pruned }
            }
            Ok((_, _, Err(error))) => Answer::Interrupted(error.kind(), error.to_string()),
            Err(error) => Answer::NotPlanned(error.kind(), error.to_string()),
        })
    }

    fn connect(self, warehouse: &Warehouse, loaded: &Loaded) -> Result<Hive, Error> {
        let builder = warehouse.builder(&loaded.table);
        match self {
            Route::Hs2 | Route::Auto => builder.url(&warehouse.url()),
            Route::Hs2WithoutOptimiser => {
                builder.url(&warehouse.url()).option("hiveconf", "hive.cbo.enable=false")
            }
            Route::AutoWithMetastore => {
                builder.url(&warehouse.url()).option("metastore", warehouse.metastore())
            }
            Route::Direct | Route::Splits => {
                let builder = builder.url(&warehouse.metastore()).option("server_time_zone", "UTC");
                // Text and Avro files are cut at any byte, so their splits cannot all be the least.
                let size = match loaded.table.format.is_columnar() {
                    true => 1,
                    false => 50 + 4 * loaded.rows.len(),
                };
                let builder = if self == Route::Splits {
                    builder.option("split_size", size)
                } else {
                    builder
                };
                let known = SERVER_SETTINGS.iter().filter(|_| loaded.table.knows_server_settings);
                known.fold(builder, |builder, setting| builder.option("hiveconf", setting))
            }
        }
        .build()
    }

    fn scan(self, hive: &Hive, loaded: &Loaded, request: &Request) -> Result<Scan, Error> {
        let mut scan = hive.table(&loaded.name)?.route(match self {
            Route::Hs2 | Route::Hs2WithoutOptimiser => hive_reader::Route::Hs2,
            Route::Direct | Route::Splits => hive_reader::Route::Direct,
            Route::Auto | Route::AutoWithMetastore => hive_reader::Route::Auto,
        });
        if let Some(ids) = &request.select {
            scan = scan.select(ids.iter().map(|id| filter::name(&loaded.schema, *id)));
        }
        if let Some(limit) = request.limit {
            scan = scan.limit(limit as u64);
        }
        match &request.filter {
            Some(filter) => match filter.predicate(&loaded.schema).filter(|_| !request.is_text) {
                Some(predicate) => Ok(scan.filter(predicate)),
                None => scan.filter_sql(&filter.sql(&loaded.schema)),
            },
            None => Ok(scan),
        }
    }
}

fn read_splits(hive: &Hive, splits: Vec<Split>) -> Result<Vec<RecordBatch>, Error> {
    let mut batches = Vec::new();
    for split in splits {
        batches.extend(rows::batches(hive.read_split(Split::from_bytes(&split.to_bytes())?))?);
    }
    Ok(batches)
}

fn has_pruned(explanation: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(explanation)
        .is_ok_and(|plan| plan["groups"]["kept"].as_u64() < plan["groups"]["total"].as_u64())
}
