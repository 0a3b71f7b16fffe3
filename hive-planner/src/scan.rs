//! From a request on a table to one query, and what is left to do with its rows.

use std::cell::RefCell;
use std::fmt::Write;

use hive_model::{
    DEFAULT_MAX_NESTING, Field, Filter, HiveType, Predicate, Redacted, Server, Table, identifier,
    quote_identifier,
};

use crate::pushdown::Pushdown;
use crate::{Error, bind, check_nested_text, nearest, spark};

const NO_DIRECT_READER: &str = "this build has no direct reader";

/// Where a table's rows come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    /// Through HiveServer2.
    #[default]
    Hs2,
    /// From the files if that provably gives the same rows, and otherwise through HiveServer2.
    Auto,
    /// From the files, or not at all.
    Direct,
}

/// What is wanted of a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The columns, in order; `None` for all.
    pub columns: Option<Vec<String>>,
    /// Which rows.
    pub predicate: Option<Predicate>,
    /// The most rows, counted after the whole filter.
    pub limit: Option<u64>,
    /// Which route.
    pub route: Route,
    /// The most levels in a column's type.
    pub max_nesting: usize,
}

impl Default for Request {
    fn default() -> Request {
        Request {
            columns: None,
            predicate: None,
            limit: None,
            route: Route::Hs2,
            max_nesting: DEFAULT_MAX_NESTING,
        }
    }
}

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
    pushed: Redacted<Vec<String>>,
    limit_pushed: bool,
    route: Route,
}

/// Plans a read of `table`, which `server` described.
pub fn plan(table: &Table, server: Server, request: &Request) -> Result<Hs2Scan, Error> {
    if request.route == Route::Direct {
        return Err(Error::Unsupported(format!(
            "cannot read directly: {NO_DIRECT_READER}; use route hs2"
        )));
    }
    let find = |name: &str| find_column(table, name, request.max_nesting);
    let mut fetched = match &request.columns {
        None => table
            .columns
            .iter()
            .map(|column| typed(column, request.max_nesting))
            .collect::<Result<_, _>>()?,
        Some(names) => names.iter().map(|name| find(name)).collect::<Result<Vec<_>, _>>()?,
    };
    let wanted = fetched.len();
    if let Some((_, twice)) =
        fetched.iter().enumerate().find(|(at, field)| fetched[..*at].contains(field))
    {
        return Err(Error::Request(format!("column `{}` is selected twice", twice.name)));
    }

    let tested = RefCell::new(Vec::new());
    let find_tested =
        |name: &str| find(name).inspect(|field| tested.borrow_mut().push(field.clone()));
    let filter = request
        .predicate
        .as_ref()
        .map(|predicate| bind::bind(predicate, &find_tested))
        .transpose()?;
    let (pushed, residual) = split(filter, &Pushdown { table, server });
    // A view keeps the types that its tables had when it was made. Only the result tells the true
    // ones, so a column whose type shaped the filter must be in it.
    let mut unproven = tested.take();
    unproven.retain(|field| !table.is_base_table && !field.hive_type.is_nested());
    for field in residual.iter().flat_map(Filter::fields).chain(&unproven) {
        if !fetched.contains(field) {
            fetched.push(field.clone());
        }
    }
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
        route: request.route,
    })
}

impl Hs2Scan {
    /// Whether a job could blur values that no member count restores.
    pub fn should_avoid_job(&self) -> bool {
        self.fetched.iter().any(|field| field.hive_type.contains(&HiveType::blurs_in_job))
    }

    /// The plan for a person to read, one fact a line. It shows the filter's literals.
    pub fn explain(&self) -> String {
        let names = |fields: Vec<&Field>| {
            let mut names: Vec<&str> = Vec::new();
            for field in fields {
                if !names.contains(&field.name.as_str()) {
                    names.push(&field.name);
                }
            }
            names.join(", ")
        };
        let mut lines = vec!["route: hs2".to_string()];
        if self.route == Route::Auto {
            lines.push(format!("not direct: {NO_DIRECT_READER}"));
        }
        lines.push(format!("table: {}", self.table.name));
        lines.push(format!("columns: {}", names(self.fetched[..self.wanted].iter().collect())));
        lines.extend(self.pushed.reveal().iter().map(|sql| format!("pushed filter: {sql}")));
        lines.extend(
            self.residual.iter().map(|left| format!("local filter on: {}", names(left.fields()))),
        );
        let place = if self.limit_pushed { "pushed" } else { "local" };
        lines.extend(self.limit.map(|rows| format!("{place} limit: {rows}")));
        lines.push(format!("sql: {}", self.sql.reveal()));
        lines.join("\n")
    }
}

/// The conditions for `WHERE`, and the conjuncts that must be checked again.
fn split(filter: Option<Filter>, pushdown: &Pushdown) -> (Vec<String>, Option<Filter>) {
    let conjuncts = match filter {
        Some(Filter::And(all)) => all,
        other => other.into_iter().collect(),
    };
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

fn find_column(table: &Table, given: &str, max_nesting: usize) -> Result<Field, Error> {
    let named = |name: &str| table.columns.iter().find(|column| column.name == name);
    let name = identifier(given);
    if let Some(column) = named(given).or_else(|| named(name.as_ref().ok()?)) {
        return typed(column, max_nesting);
    }
    let name = name.map_err(|error| Error::Request(format!("a column has an {error}")))?;
    let hint = nearest(&name, table.columns.iter().map(|column| column.name.as_str()));
    let hint = hint.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    Err(Error::NotFound(format!("column `{name}` not found in `{}`{hint}", table.name)))
}

fn typed(column: &hive_model::Column, max_nesting: usize) -> Result<Field, Error> {
    column.field(max_nesting).map_err(|error| {
        Error::Unsupported(format!(
            "column `{}` cannot be read: {error}, or leave the column out",
            column.name
        ))
    })
}
