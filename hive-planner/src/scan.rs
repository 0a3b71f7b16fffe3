//! From a request on a table to one query, and what is left to do with its rows.

use std::fmt::Write;

use hive_model::{Field, Filter, HiveType, Redacted, Server, Table, quote_identifier};

use crate::pushdown::Pushdown;
use crate::request::{Bound, add_missing};
use crate::{Error, Request, check_nested_text, spark};

/// A table read through HiveServer2: run `sql`, apply `residual`, keep the first `wanted` columns,
/// and stop at `limit`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hs2Scan {
    /// The table as it was when the read was planned.
    pub table: Table,
    /// The one data query.
    pub sql: Redacted,
    /// The query's columns: those wanted, then those that only the reader needs.
    pub fetched: Vec<Field>,
    /// How many of them the caller asked for.
    pub wanted: usize,
    /// Pairs of indexes into `fetched`: a column that [a job can blur], and its member count.
    ///
    /// [a job can blur]: HiveType::blurs_in_job
    pub member_counts: Vec<(usize, usize)>,
    /// The part of the filter that Hive does not evaluate exactly.
    pub residual: Option<Filter>,
    /// The most rows to deliver.
    pub limit: Option<u64>,
    pub(crate) pushed: Redacted<Vec<String>>,
    pub(crate) limit_pushed: bool,
    pub(crate) server: Server,
    pub(crate) request: Request,
}

/// Plans a read of `table` through `server`, which described it.
pub fn plan(table: &Table, server: Server, request: &Request) -> Result<Hs2Scan, Error> {
    let Bound { wanted: mut fetched, conjuncts, tested: mut unproven } = request.bind(table)?;
    let wanted = fetched.len();
    let (pushed, residual) = split(conjuncts, &Pushdown { table, server });
    // A view keeps the types that its tables had when it was made. Only the result tells the true
    // ones, so a column whose type shaped the filter must be in it.
    unproven.retain(|field| !table.is_base_table && !field.hive_type.is_nested());
    add_missing(&mut fetched, residual.iter().flat_map(Filter::fields).chain(&unproven));
    if server != Server::Spark {
        check_nested_text(&fetched, server)?;
    }
    let (select, member_counts) = select_list(&mut fetched, server)?;

    let mut sql = format!("SELECT {} FROM {}", select.join(", "), table.name.quoted());
    if !pushed.is_empty() {
        let _ = write!(sql, " WHERE {}", pushed.join(" AND "));
    }
    // Hive's LIMIT is an int.
    let pushed_limit = request.limit.filter(|rows| residual.is_none() && *rows <= i32::MAX as u64);
    if let Some(rows) = pushed_limit {
        let _ = write!(sql, " LIMIT {rows}");
    }
    Ok(Hs2Scan {
        table: table.clone(),
        sql: Redacted::new(sql),
        fetched,
        wanted,
        member_counts,
        residual,
        limit: request.limit,
        pushed: Redacted::new(pushed),
        limit_pushed: pushed_limit.is_some(),
        server,
        request: request.clone(),
    })
}

impl Hs2Scan {
    /// Whether the query tests a struct for NULL, on a server whose optimiser gets that wrong.
    pub fn should_avoid_optimiser(&self) -> bool {
        let is_struct = |at: usize| matches!(self.fetched[at].hive_type, HiveType::Struct(_));
        self.server.assumes_nested_not_null()
            && self.member_counts.iter().any(|(at, _)| is_struct(*at))
    }

    /// Whether a job could blur values that no member count restores.
    pub fn should_avoid_job(&self) -> bool {
        self.fetched.iter().any(|field| field.hive_type.contains(&HiveType::blurs_in_job))
    }
}

/// The conditions for `WHERE`, and the conjuncts that must be checked again.
fn split(conjuncts: Vec<Filter>, pushdown: &Pushdown) -> (Vec<String>, Option<Filter>) {
    let (mut conditions, mut residual) = (Vec::new(), Vec::new());
    for conjunct in conjuncts {
        let pushed = pushdown.push(&conjunct);
        if !pushed.as_ref().is_some_and(|pushed| pushed.exact) {
            residual.push(conjunct);
        }
        conditions.extend(pushed.map(|pushed| pushed.sql));
    }
    (conditions, (!residual.is_empty()).then_some(Filter::And(residual)))
}

/// The query's expressions. Helper columns are added to `fetched`; their names start with `_`,
/// as Hive's own do, and are made unique.
#[allow(clippy::type_complexity)]
fn select_list(
    fetched: &mut Vec<Field>,
    server: Server,
) -> Result<(Vec<String>, Vec<(usize, usize)>), Error> {
    let (mut select, mut helpers, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    for (at, Field { name, hive_type }) in fetched.iter().enumerate() {
        let column = quote_identifier(name).map_err(|error| {
            Error::Unsupported(format!("column `{name}` cannot be put into SQL: {error}"))
        })?;
        if hive_type.blurs_in_job() && server.is_hive() {
            counts.push((at, fetched.len() + helpers.len()));
            helpers.push(match hive_type {
                HiveType::Array(_) => format!("size({column})"),
                _ => format!("if({column} IS NULL, -1, 1)"),
            });
        }
        select.push(match server {
            Server::Spark if hive_type.is_nested() => {
                format!("{} AS {column}", spark::printable(&column, hive_type)?)
            }
            _ => column,
        });
    }
    if select.is_empty() {
        helpers.push("1".into());
    }
    for expression in helpers {
        let mut name = format!("_n{}", fetched.len());
        while fetched.iter().any(|field| field.name == name) {
            name.push('_');
        }
        select.push(format!("{expression} AS `{name}`"));
        fetched.push(Field::new(name, HiveType::Int));
    }
    Ok((select, counts))
}
