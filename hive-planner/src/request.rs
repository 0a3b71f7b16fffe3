//! The columns and rows that a caller asks for, and how their names are found in a table.

use std::cell::RefCell;

use hive_model::{
    Column, DEFAULT_MAX_NESTING, Field, Filter, HiveType, Predicate, Table, identifier,
    member_path, nearest,
};

use crate::error::Error;
use crate::filter::bind;

/// The columns and rows to read from a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The columns, in order. `None` selects them all.
    pub columns: Option<Vec<String>>,
    /// The filter on the rows.
    pub predicate: Option<Predicate>,
    /// The most rows, counted after the whole filter.
    pub limit: Option<u64>,
    /// The most levels in a column's type.
    pub max_nesting: usize,
    /// The stored values of the only partitions that the predicate keeps, if those are known.
    pub(crate) known_partitions: Vec<Vec<String>>,
}

/// A request whose names and values have been given a table's columns and types.
pub(crate) struct Bound {
    pub(crate) wanted: Vec<Field>,
    /// The filter's parts, all of which must hold.
    pub(crate) conjuncts: Vec<Filter>,
    /// Every column that the predicate names, or names a member of, even where binding left no test on it.
    pub(crate) tested: Vec<Field>,
}

impl Default for Request {
    fn default() -> Request {
        Request {
            columns: None,
            predicate: None,
            limit: None,
            max_nesting: DEFAULT_MAX_NESTING,
            known_partitions: Vec::new(),
        }
    }
}

impl Request {
    /// Keeps only rows that also pass `predicate`.
    pub fn narrow(&mut self, predicate: Predicate) {
        self.predicate = Some(match self.predicate.take() {
            Some(earlier) => earlier.and(predicate),
            None => predicate,
        });
    }

    pub(crate) fn bind(&self, table: &Table) -> Result<Bound, Error> {
        let find = |name: &str| find_column(table, name, self.max_nesting);
        let wanted: Result<Vec<_>, _> = match &self.columns {
            None => table.columns.iter().map(|column| typed(column, self.max_nesting)).collect(),
            Some(names) => names.iter().map(|name| find(name)).collect(),
        };
        let wanted = wanted?;
        if let Some((_, twice)) =
            wanted.iter().enumerate().find(|(at, field)| wanted[..*at].contains(field))
        {
            return Err(Error::Request(format!("column `{}` is selected twice", twice.name)));
        }

        let tested = RefCell::new(Vec::new());
        let record = |name: &str| {
            let (column, field) = find_tested(table, name, self.max_nesting)?;
            tested.borrow_mut().push(column);
            Ok(field)
        };
        let filter = self.predicate.as_ref().map(|predicate| bind::bind(predicate, &record));
        let conjuncts = match filter.transpose()? {
            Some(Filter::And(all)) => all,
            other => other.into_iter().collect(),
        };
        Ok(Bound { wanted, conjuncts, tested: tested.take() })
    }
}

pub(crate) fn add_missing<'a>(fields: &mut Vec<Field>, more: impl IntoIterator<Item = &'a Field>) {
    for field in more {
        if !fields.contains(field) {
            fields.push(field.clone());
        }
    }
}

/// The columns among `tested` that `filters` need, which for a member is its whole struct.
pub(crate) fn columns_tested<'a>(
    filters: impl IntoIterator<Item = &'a Filter>,
    tested: &'a [Field],
) -> impl Iterator<Item = &'a Field> {
    let fields = filters.into_iter().flat_map(Filter::fields);
    fields.filter_map(|field| Some(&tested[member_path(tested, &field.name)?[0]]))
}

/// Finds what a filter names, and gives its column and itself. The table's own name may come first.
/// As in Hive, that meaning wins over a struct that has the table's name.
fn find_tested(table: &Table, given: &str, max_nesting: usize) -> Result<(Field, Field), Error> {
    let find = |name: &str| match find_column(table, name, max_nesting) {
        Ok(column) => Ok((column.clone(), column)),
        Err(error) => find_member(table, name, max_nesting).ok_or(error)?,
    };
    let is_column = |name: &str| find_column(table, name, max_nesting).is_ok();
    let first = dotted_parts(given).next().unwrap_or_default();
    let is_table = identifier(first).is_ok_and(|name| name == table.name.table());
    match given[first.len()..].strip_prefix('.').filter(|_| is_table && !is_column(given)) {
        Some(rest) if !is_column(first) || dotted_parts(rest).next().is_some_and(is_column) => {
            find(rest)
        }
        _ => find(given),
    }
}

/// Splits a name at each dot that is not in backticks.
fn dotted_parts(name: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    name.split(move |c| {
        is_quoted ^= c == '`';
        c == '.' && !is_quoted
    })
}

/// Finds `address.city`, and gives its column and itself. It returns `None` unless the text starts
/// with a column and a dot.
fn find_member(
    table: &Table,
    given: &str,
    max_nesting: usize,
) -> Option<Result<(Field, Field), Error>> {
    let mut parts = dotted_parts(given);
    let column = find_column(table, parts.next()?, max_nesting).ok()?;
    let (mut found, mut path) = (column.clone(), vec![0]);
    for part in parts {
        let (Field { name: outer, hive_type }, name) = (found, identifier(part).ok()?);
        let HiveType::Struct(members) = hive_type else {
            let problem = format!("`{outer}` is {hive_type}, and only a struct has members");
            return Some(Err(Error::Request(problem)));
        };
        let Some(index) = members.iter().position(|member| member.name.to_lowercase() == name)
        else {
            let hint = nearest(&name, members.iter().map(|member| member.name.as_str()));
            let hint = hint.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Some(Err(Error::NotFound(format!(
                "member `{name}` not found in `{outer}`{hint}"
            ))));
        };
        path.push(index);
        found = Field::new(
            format!("{outer}.{}", members[index].name),
            members[index].hive_type.clone(),
        );
    }
    let starts_name = |other: &&Column| {
        found.name.starts_with(&format!("{}.", other.name)) || found.name == other.name
    };
    let is_unique = table.columns.iter().filter(starts_name).count() == 1
        && member_path(std::slice::from_ref(&column), &found.name) == Some(path);
    Some(match is_unique {
        true => Ok((column, found)),
        false => {
            Err(Error::Request(format!("`{}` is ambiguous, as a name holds a dot", found.name)))
        }
    })
}

fn find_column(table: &Table, given: &str, max_nesting: usize) -> Result<Field, Error> {
    let named = |name: &str| table.columns.iter().find(|column| column.name == name);
    let name = identifier(given);
    // Table formats keep their columns' letter case.
    let in_any_case = || {
        let name = name.as_ref().ok()?;
        let mut found = table.columns.iter().filter(|column| column.name.to_lowercase() == *name);
        found.next().filter(|_| found.next().is_none())
    };
    if let Some(column) = named(given).or_else(in_any_case) {
        return typed(column, max_nesting);
    }
    let name = name.map_err(|error| Error::Request(format!("a column has an {error}")))?;
    let hint = nearest(&name, table.columns.iter().map(|column| column.name.as_str()));
    let hint = hint.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    Err(Error::NotFound(format!("column `{name}` not found in `{}`{hint}", table.name)))
}

fn typed(column: &Column, max_nesting: usize) -> Result<Field, Error> {
    column.field(max_nesting).map_err(|error| {
        Error::Unsupported(format!(
            "column `{}` cannot be read: {error}, or leave the column out",
            column.name
        ))
    })
}
