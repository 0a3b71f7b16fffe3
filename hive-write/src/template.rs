//! Reads an `INSERT` of one row, so that many rows of its parameters can be written at once.

use std::collections::BTreeMap;
use std::fmt;

use hive_model::sql::{self, Script};
use hive_model::{TableName, identifier};

use crate::Error;
use crate::layout::operand_name;
use crate::target::Definition;

/// `INSERT INTO t [PARTITION (...)] [(columns)] VALUES (...)`, or the same with a `SELECT` that has
/// no `FROM`. Its values may be `?` marks, or any expressions around them.
#[derive(Clone)]
pub struct InsertTemplate {
    table: TableName,
    /// The keys of the `PARTITION` clause, each with its value if it has one.
    keys: Vec<(String, Option<Expression>)>,
    /// That clause as it was written, if it has no mark and can therefore be kept.
    partition_clause: Option<String>,
    columns: Option<Vec<String>>,
    values: Vec<Expression>,
    mark_count: usize,
}

#[derive(Clone)]
enum Expression {
    /// Only the mark with this index, so that its values can be checked against their column.
    Mark(usize),
    Default,
    /// The caller's SQL, with a staged column in place of each mark.
    Sql(String),
}

/// A template, matched with its table.
pub(crate) struct Bound {
    /// The column that each parameter is stored in, or a name that no column has.
    pub(crate) names: Vec<String>,
    /// The SQL that gives each of the other columns.
    pub(crate) computed: BTreeMap<String, String>,
    /// The keys to which the `PARTITION` clause gives a value.
    pub(crate) fixed: Vec<String>,
}

/// A token's text, with the blanks and comments before it.
#[derive(Clone)]
struct Token<'a> {
    before: &'a str,
    text: &'a str,
    /// How many marks come before it.
    marks: usize,
}

impl InsertTemplate {
    /// Returns `None` for any other statement.
    pub fn parse(text: &str) -> Option<InsertTemplate> {
        let script = Script::parse_query(text).ok().filter(|script| script.preamble.is_empty())?;
        let text = script.main.sql.reveal();
        let (mut tokens, mut end, mut marks) = (Vec::new(), 0, 0);
        for range in sql::tokens(text).ok()? {
            tokens.push(Token {
                before: &text[end..range.start],
                text: &text[range.clone()],
                marks,
            });
            (end, marks) = (range.end, marks + usize::from(&text[range] == "?"));
        }
        let mut rest = &tokens[..];
        (skip(&mut rest, "insert") && skip(&mut rest, "into")).then_some(())?;
        skip(&mut rest, "table");
        let length = if rest.get(1)?.text == "." { 3 } else { 1 };
        let table = rest.split_off(..length)?.iter().map(|token| token.text).collect::<String>();

        let (mut keys, mut partition_clause) = (Vec::new(), None);
        if skip(&mut rest, "partition") {
            let inside = parenthesised(&mut rest)?;
            if inside.iter().all(|token| token.text != "?") {
                partition_clause = Some(format!("PARTITION ({})", joined(inside)));
            }
            for item in items(inside) {
                keys.push(match item {
                    [key] => (identifier(key.text).ok()?, None),
                    [key, equals, value @ ..] if equals.text == "=" => {
                        (identifier(key.text).ok()?, Some(expression(value)?))
                    }
                    _ => return None,
                });
            }
        }
        let name = |item: &[Token]| identifier(item.first().filter(|_| item.len() == 1)?.text).ok();
        let columns = match parenthesised(&mut rest) {
            Some(inside) => Some(items(inside).into_iter().map(name).collect::<Option<_>>()?),
            None => None,
        };
        let is_clause = |token: &Token| {
            ["from", "where", "union", "limit", "distinct", "select", "group", "order"]
                .iter()
                .any(|word| token.text.eq_ignore_ascii_case(word))
        };
        let row = match skip(&mut rest, "values") {
            true => parenthesised(&mut rest).filter(|_| rest.is_empty())?,
            false => (skip(&mut rest, "select") && !rest.iter().any(is_clause)).then_some(rest)?,
        };
        let values = items(row).into_iter().map(expression).collect::<Option<_>>()?;
        let table = table.parse().ok()?;
        (marks > 0).then_some(InsertTemplate {
            table,
            keys,
            partition_clause,
            columns,
            values,
            mark_count: marks,
        })
    }

    /// The table that the statement fills.
    pub fn table(&self) -> &TableName {
        &self.table
    }

    /// Whether the mark with this index is a whole value, and not a part of an expression.
    pub fn stores(&self, mark: usize) -> bool {
        let mut all =
            self.values.iter().chain(self.keys.iter().filter_map(|(_, value)| value.as_ref()));
        all.any(|value| matches!(value, Expression::Mark(index) if *index == mark))
    }

    pub(crate) fn partition_clause(&self) -> Option<&str> {
        self.partition_clause.as_deref()
    }

    pub(crate) fn bind(&self, definition: &Definition, parameters: usize) -> Result<Bound, Error> {
        if parameters != self.mark_count {
            return Err(Error::invalid(format!(
                "the statement has {} `?` marks, and there are {parameters} parameters",
                self.mark_count
            )));
        }
        let valued = || self.keys.iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        let all = definition.columns.iter().map(|column| &column.name);
        let columns: Vec<&String> = match &self.columns {
            Some(listed) => listed.iter().collect(),
            None => all.clone().filter(|name| valued().all(|(key, _)| key != *name)).collect(),
        };
        if columns.len() != self.values.len() {
            let (wanted, given) = (columns.len(), self.values.len());
            return Err(Error::invalid(format!(
                "the statement has {given} values for {wanted} columns"
            )));
        }
        let names = (1..=parameters).map(|number| format!("parameter {number}")).collect();
        let mut bound = Bound { names, computed: BTreeMap::new(), fixed: Vec::new() };
        for (index, (name, value)) in
            valued().chain(columns.into_iter().zip(&self.values)).enumerate()
        {
            if all.clone().all(|known| known != name) {
                let problem = format!("`{}` has no column `{name}`", definition.name);
                return Err(Error::new(hive_model::ErrorKind::NotFound, problem));
            }
            match value {
                _ if self.partition_clause.is_some() && index < valued().count() => {
                    bound.fixed.push(name.clone())
                }
                Expression::Mark(mark) => bound.names[*mark] = name.clone(),
                Expression::Sql(sql) => _ = bound.computed.insert(name.clone(), sql.clone()),
                Expression::Default => {}
            }
        }
        Ok(bound)
    }
}

/// Omits the statement, whose literals must stay out of logs.
impl fmt::Debug for InsertTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InsertTemplate").field("table", &self.table).finish_non_exhaustive()
    }
}

fn skip(rest: &mut &[Token], word: &str) -> bool {
    rest.first().is_some_and(|token| token.text.eq_ignore_ascii_case(word))
        && rest.split_off_first().is_some()
}

/// Takes a group in parentheses from the start of `rest`, and returns what is inside it.
fn parenthesised<'a>(rest: &mut &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    rest.first().filter(|token| token.text == "(")?;
    let end = depths(rest).position(|depth| depth == 0)?;
    Some(&rest.split_off(..=end)?[1..end])
}

/// Splits tokens at the commas that are in no parentheses.
fn items<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let mut depths = depths(tokens);
    tokens.split(|token| depths.next() == Some(0) && token.text == ",").collect()
}

/// The depth in parentheses after each token.
fn depths(tokens: &[Token]) -> impl Iterator<Item = i32> {
    tokens.iter().scan(0, |depth, token| {
        *depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        Some(*depth)
    })
}

fn expression(tokens: &[Token]) -> Option<Expression> {
    Some(match tokens {
        [] => return None,
        [only] if only.text == "?" => Expression::Mark(only.marks),
        [only] if only.text.eq_ignore_ascii_case("default") => Expression::Default,
        _ => Expression::Sql(joined(tokens)),
    })
}

fn joined(tokens: &[Token]) -> String {
    let piece = |token: &Token| {
        let blank = if token.before.is_empty() { "" } else { " " };
        match token.text {
            "?" => format!(" {} ", operand_name(token.marks)),
            text => format!("{blank}{text}"),
        }
    };
    tokens.iter().map(piece).collect()
}

#[test]
fn only_an_insert_of_one_row_is_a_template() {
    let template = InsertTemplate::parse(
        "insert into Db.`t` partition (day='a,?', r) (a, `B`, r) values (?, concat(?, /* ? */ 1.5e-3), ?);",
    );
    let template = template.unwrap();
    assert_eq!(template.table().to_string(), "db.t");
    assert_eq!(template.partition_clause(), Some("PARTITION (day='a,?', r)"));
    assert_eq!([0, 1, 2].map(|mark| template.stores(mark)), [true, false, true]);
    assert!(
        matches!(&template.values[1], Expression::Sql(sql) if sql == " concat( hive_reader_parameter_2 , 1.5e-3)")
    );
    assert!(InsertTemplate::parse("INSERT INTO TABLE t PARTITION (k=?) SELECT ?, 1").is_some());
    for other in [
        "INSERT INTO t VALUES (?), (?)",
        "INSERT INTO t VALUES (1)",
        "INSERT INTO t VALUES (?",
        "INSERT INTO t SELECT ? FROM u",
        "INSERT OVERWRITE TABLE t VALUES (?)",
        "SET a=b; INSERT INTO t VALUES (?)",
        "UPDATE t SET a = ?",
    ] {
        assert!(InsertTemplate::parse(other).is_none(), "{other}");
    }
}
