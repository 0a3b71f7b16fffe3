//! What a direct read must produce, before any file is chosen.

use hive_model::{Column, DEFAULT_PARTITION, Field, Filter, HiveType, Table, Value};

use super::partition::PartitionLocation;
use super::partition_value;
use super::refusal::Refusal;
use super::release;
use super::rules::Rules;
use crate::error::Error;
use crate::filter::prune::{self, Bounds};
use crate::request::{Request, add_missing, columns_tested};

/// A request bound to a table's columns. The reader takes [`fetched`](ScanSpec::fetched) from each
/// file, applies the [`residual`](ScanSpec::residual) filter, keeps the
/// [`output_columns`](ScanSpec::output_columns) and stops at the [`limit`](ScanSpec::limit).
#[derive(Clone, Debug)]
pub struct ScanSpec {
    table: Table,
    request: Request,
    rules: Rules,
    fetched: Vec<Field>,
    output_count: usize,
    filter: Filter,
    residual: Option<Filter>,
}

impl ScanSpec {
    /// Binds `request` to `table`, whose files are to be read under `rules`.
    pub fn new(table: &Table, request: &Request, rules: Rules) -> Result<ScanSpec, Error> {
        let bound = request.bind(table)?;
        let is_key = |field: &Field| keys(table).any(|key| key.name == field.name);
        let mut residual = bound.conjuncts.clone();
        residual.retain(|conjunct| !conjunct.fields().into_iter().all(is_key));
        let (output_count, mut fetched) = (bound.wanted.len(), bound.wanted);
        add_missing(&mut fetched, columns_tested(&residual, &bound.tested));
        Ok(ScanSpec {
            table: table.clone(),
            request: request.clone(),
            rules,
            fetched,
            output_count,
            filter: Filter::And(bound.conjuncts),
            residual: (!residual.is_empty()).then_some(Filter::And(residual)),
        })
    }

    /// The table as it was when the read was planned.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// How Hive would read the files.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The output columns, followed by those that only the residual filter needs.
    pub fn fetched(&self) -> &[Field] {
        &self.fetched
    }

    /// The columns that the caller asked for. They are the first of [`ScanSpec::fetched`].
    pub fn output_columns(&self) -> &[Field] {
        &self.fetched[..self.output_count]
    }

    /// The whole filter.
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// The part of the filter that choosing partitions does not settle.
    pub fn residual(&self) -> Option<&Filter> {
        self.residual.as_ref()
    }

    /// The most rows to deliver.
    pub fn limit(&self) -> Option<u64> {
        self.request.limit
    }

    /// Whether the partition with these keys and values may hold a row that passes the filter. A
    /// value that cannot be parsed keeps the partition, which is then refused.
    pub fn keeps_partition(&self, values: &[(String, String)]) -> bool {
        let values: Vec<_> = values.iter().map(|(_, value)| value.clone()).collect();
        self.may_match_values(&values, &|_| Bounds::ANY)
    }

    /// Whether rows in `partition` whose other columns are within `bounds` may pass the filter.
    pub fn may_match(
        &self,
        partition: &PartitionLocation,
        bounds: &dyn Fn(&Field) -> Bounds,
    ) -> bool {
        self.may_match_values(&partition.values, &|field| {
            partition.constant(field).cloned().map_or_else(|| bounds(field), Bounds::constant)
        })
    }

    /// The index of `field` among the table's columns, or `None` for a partition key.
    pub fn position(&self, field: &Field) -> Option<usize> {
        let mut columns = self.table.columns.iter().filter(|column| !column.is_partition_key);
        columns.position(|column| column.name == field.name)
    }

    /// The value of `key` in every row of `partition`. `None` is NULL, and a char has no padding.
    pub fn constant(
        &self,
        partition: &PartitionLocation,
        key: &Field,
    ) -> Result<Option<Value>, Refusal> {
        let text = self.key_text(&partition.values, key);
        self.parse_key(key, text.ok_or(Refusal::new("a partition lacks a value"))?)
    }

    pub(crate) fn request(&self) -> &Request {
        &self.request
    }

    /// The request is bound before the server is asked for its settings, so the rules come later.
    pub(crate) fn with_rules(self, rules: Rules) -> ScanSpec {
        ScanSpec { rules, ..self }
    }

    /// The table's partition keys, in order.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &Column> {
        keys(&self.table)
    }

    fn parse_key(&self, key: &Field, text: &str) -> Result<Option<Value>, Refusal> {
        if key.hive_type == HiveType::Boolean && text == DEFAULT_PARTITION && !self.rules.has_hive()
        {
            return Err(Refusal::new(format!(
                "partition key `{}` has a NULL, which Hive reads as true; declare the key a string",
                key.name
            )));
        }
        let value = partition_value::parse(key, text)?;
        let refusal =
            value.as_ref().and_then(|it| release::of_partition_value(&self.rules, key, it));
        refusal.map_or(Ok(value), Err)
    }

    fn key_text<'a>(&self, values: &'a [String], field: &Field) -> Option<&'a str> {
        let found = self.keys().zip(values).find(|(key, _)| key.name == field.name);
        found.map(|(_, text)| text.as_str())
    }

    fn may_match_values(&self, values: &[String], bounds: &dyn Fn(&Field) -> Bounds) -> bool {
        prune::may_match(&self.filter, &|field| match self.key_text(values, field) {
            Some(text) => self.parse_key(field, text).map_or(Bounds::ANY, Bounds::constant),
            None => bounds(field),
        })
    }
}

fn keys(table: &Table) -> impl Iterator<Item = &Column> {
    table.columns.iter().filter(|column| column.is_partition_key)
}
