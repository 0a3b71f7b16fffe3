//! SQL as people save it: any usual encoding, comments, and SET or USE before the one statement.

use std::ops::Range;

use hive_model::{Redacted, TableName, identifier};

use crate::{Error, Parameter, lexer, parameters};

/// One statement to read, and the statements that prepare its session.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Script {
    /// The leading SET and USE statements.
    pub preamble: Vec<Statement>,
    /// The statement whose result is read.
    pub main: Statement,
    /// Why Hive 2 would change one of the parameters with no error, if it would.
    pub unfit_for_hive_2: Option<&'static str>,
}

/// A statement's text, as written, and where it starts in its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Statement {
    /// Without the semicolon, and the comments before and after.
    pub sql: Redacted,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
}

impl Script {
    /// One statement, untouched.
    pub fn verbatim(sql: String) -> Script {
        Script {
            preamble: Vec::new(),
            main: Statement { sql: Redacted::new(sql), line: 1, column: 1 },
            unfit_for_hive_2: None,
        }
    }

    /// Reads a file's bytes: UTF-8, or UTF-16 in either byte order, with or without a mark.
    pub fn parse(bytes: &[u8]) -> Result<Script, Error> {
        let text = decode(bytes)?;
        let statements = split(&text)?;
        let statement = |tokens: &[Range<usize>]| Statement::within(&text, tokens);
        let (main, preamble) =
            statements.split_last().ok_or(Error::Request("the SQL holds no statement".into()))?;
        let prepares = |tokens: &Vec<Range<usize>>| {
            matches!(&*text[tokens[0].clone()].to_lowercase(), "set" | "use")
        };
        if let Some(at) = preamble.iter().position(|tokens| !prepares(tokens)) {
            let (first, second) =
                (statement(&statements[at]).line, statement(&statements[at + 1]).line);
            return Err(Error::Request(format!(
                "line {second}: a second statement follows the one on line {first}; a read runs one \
                 statement, with only SET and USE before it"
            )));
        }
        // Text copied from a web page has these, and Hive's error would point at nothing visible.
        for pair in main.windows(2).filter(|_| !prepares(main)) {
            let gap = text[pair[0].end..pair[1].start].char_indices();
            let mut before_comment = gap.take_while(|(_, c)| !"-/".contains(*c));
            if let Some((at, c)) = before_comment.find(|(_, c)| !c.is_ascii()) {
                let (line, code) = (position(&text[..pair[0].end + at]).0, u32::from(c));
                return Err(Error::Request(format!(
                    "line {line}: Hive does not take U+{code:04X} for a space"
                )));
            }
        }
        Ok(Script {
            preamble: preamble.iter().map(|tokens| statement(tokens)).collect(),
            main: statement(main),
            unfit_for_hive_2: None,
        })
    }

    /// Puts a literal in place of each `?` of the main statement, outside quotes and comments.
    pub fn fill_in(&mut self, parameters: &[Parameter]) -> Result<(), Error> {
        let sql = self.main.sql.reveal();
        self.unfit_for_hive_2 =
            parameters.iter().find_map(|each| parameters::unfit_for_hive_2(sql, each));
        self.main.sql = Redacted::new(parameters::fill_in(sql, parameters)?);
        Ok(())
    }

    /// The table, if the main statement is a `SELECT` that can read no other. Its database is the
    /// one that the script selects, if any.
    pub fn sole_table(&self) -> Option<TableName> {
        let words = self.main.words()?;
        let count = |keyword: &str| words.iter().filter(|word| *word == keyword).count();
        if words[0] != "select" || count("select") != 1 || count("from") != 1 || count("join") != 0
        {
            return None;
        }
        let (name, after) = match &words[words.iter().position(|word| word == "from")? + 1..] {
            [database, dot, table, after @ ..] if dot == "." => {
                (format!("{database}.{table}"), after)
            }
            [table, after @ ..] => (table.clone(), after),
            [] => return None,
        };
        if name.contains(['\'', '"']) {
            return None;
        }
        // A comma before the first clause joins another table.
        let mut rest_of_from =
            after.iter().take_while(|word| !["where", "limit"].contains(&word.as_str()));
        let name: TableName =
            name.parse().ok().filter(|_| !rest_of_from.any(|word| word == ","))?;
        let mut database = None;
        for statement in &self.preamble {
            if let [keyword, name] = &statement.words()?[..]
                && keyword == "use"
            {
                database = Some(identifier(name).ok()?);
            }
        }
        match (name.database(), database) {
            (None, Some(database)) => format!("{database}.{name}").parse().ok(),
            _ => Some(name),
        }
    }

    /// Whether a statement of the preamble may set `key`.
    pub fn may_set(&self, key: &str) -> bool {
        self.preamble.iter().any(|statement| statement.may_set(key))
    }
}

impl Statement {
    /// The statements of a file that prepares every session, as JDBC's `initFile` does. Each read
    /// runs them again, so only those that change nothing but the session are accepted.
    pub fn parse_set_up(bytes: &[u8]) -> Result<Vec<Statement>, Error> {
        let text = decode(bytes)?;
        let lines: Vec<_> = text
            .lines()
            .map(|line| if line.trim_start().starts_with('#') { "" } else { line })
            .collect();
        let text = lines.join("\n");
        let checked = |tokens: &Vec<Range<usize>>| {
            let statement = Statement::within(&text, tokens);
            let words: Vec<_> =
                tokens.iter().take(3).map(|token| text[token.clone()].to_lowercase()).collect();
            let allowed =
                ["set ", "use ", "add ", "create temporary function", "create temporary macro"];
            if allowed.iter().any(|start| words.join(" ").starts_with(start)) {
                return Ok(statement);
            }
            Err(Error::Request(format!(
                "line {}: only SET, USE, ADD and CREATE TEMPORARY FUNCTION or MACRO may prepare a session",
                statement.line
            )))
        };
        split(&text)?.iter().map(checked).collect()
    }

    /// Whether this may set `key`.
    pub fn may_set(&self, key: &str) -> bool {
        let sql = self.sql.reveal();
        sql.contains(key) || sql.split('=').next().is_some_and(|name| name.contains("${"))
    }

    /// The first word, in lower case. A setting's value need not be SQL, so the rest is not read.
    pub fn verb(&self) -> String {
        lexer::first_word(self.sql.reveal()).to_lowercase()
    }

    fn within(text: &str, tokens: &[Range<usize>]) -> Statement {
        let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end);
        let (line, column) = position(&text[..start]);
        Statement { sql: Redacted::new(text[start..end].into()), line, column }
    }

    /// The tokens in lower case, unless substitution on the server could change what is read.
    fn words(&self) -> Option<Vec<String>> {
        let sql = self.sql.reveal();
        let [tokens] = <[_; 1]>::try_from(lexer::statements(sql).ok()?).ok()?;
        let words: Vec<_> = tokens.into_iter().map(|token| sql[token].to_lowercase()).collect();
        let substituted =
            |word: &String| word == "$" || (word.starts_with('`') && word.contains("${"));
        (words[0] == "set" || !words.iter().any(substituted)).then_some(words)
    }
}

fn split(text: &str) -> Result<Vec<Vec<Range<usize>>>, Error> {
    lexer::statements(text).map_err(|open| {
        Error::Request(format!(
            "line {}: a {} is not closed",
            position(&text[..open.at]).0,
            open.what
        ))
    })
}

/// The line and column just after `before`.
fn position(before: &str) -> (usize, usize) {
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

fn decode(bytes: &[u8]) -> Result<String, Error> {
    let not_text = |line| {
        Error::Request(format!("line {line}: the SQL is not UTF-8 or UTF-16; save it as UTF-8"))
    };
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let mut text = String::new();
        for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(c.map_err(|_| not_text(position(&text).0))?);
        }
        if odd.is_empty() { Ok(text) } else { Err(not_text(position(&text).0)) }
    };
    // SQL starts with an ASCII character, which gives UTF-16 away even without a mark.
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.into()).map_err(|error| {
            not_text(
                position(&String::from_utf8_lossy(&bytes[..error.utf8_error().valid_up_to()])).0,
            )
        })?,
    };
    match text.find('\0') {
        Some(at) => Err(not_text(position(&text[..at]).0)),
        None => Ok(text.trim_start_matches('\u{feff}').into()),
    }
}
