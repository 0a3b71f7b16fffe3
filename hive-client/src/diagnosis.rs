//! Lifts what is safe to show out of a server's message.
//!
//! Hive quotes literals and rows in its messages, and those can imitate any sentence. So each rule
//! must match at the very start of the message proper, and captures only the characters of names.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The kind of mistake behind a server's error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A database, table, column or function does not exist.
    NotFound,
    /// The user lacks a privilege, or the server's rules forbid a setting or a query.
    Forbidden,
    /// What was to be created exists, or what was to be dropped is in use.
    Conflict,
    /// The server ended the query at a time limit.
    TimedOut,
    /// The server is the passive one of a pair.
    Passive,
    /// The server no longer has the session.
    SessionLost,
    /// Anything else, bad SQL included.
    Other,
}

#[derive(Debug)]
pub(crate) struct Diagnosis {
    pub(crate) cause: Cause,
    pub(crate) summary: String,
    /// The line from 1 and the column from 0, as Hive counts them.
    pub(crate) position: Option<(usize, usize)>,
}

/// Hive's wrappers, the exception, and the position.
const PREAMBLE: &str = r"^(?:Error while \w+ statement: |Failed to open new session: |Unable to get the next row set with exception: |FAILED: |Execution Error, return code -?\d+ from [\w.]+ |[\w.]+(?:Exception|Error):? )*?(?:(\w+Exception):? )?(?:\[Error (\d+)\]: )?(?:(?:[Ll]ine )?(\d{1,9}):(-?\d{1,9}) )?";

/// A pattern for the start of the message, its cause, and the summary.
const RULES: &[(&str, Cause, &str)] = &[
    (r"Table not found '?([\w.]+)'?(?:$|\s)", Cause::NotFound, "table `$name` not found"),
    (r"Database does not exist: (\w+)", Cause::NotFound, "database `$name` not found"),
    (r"Database (\w+) does not exist", Cause::NotFound, "database `$name` not found"),
    (
        r"Invalid (?:table alias or )?column reference '([^'\x22\n]{1,256})'(?:$|:| )",
        Cause::NotFound,
        "column `$name` not found",
    ),
    (r"Invalid function '?([\w.]+)", Cause::NotFound, "function `$name` not found"),
    (r"Ambiguous column reference '?(\w+)", Cause::Other, "column `$name` is ambiguous"),
    (r"Expression not in GROUP BY key", Cause::Other, "an expression is not in GROUP BY"),
    (r"(?:Wrong arguments|Argument type mismatch)", Cause::Other, "a function got wrong arguments"),
    (r"Table ([\w.]+) is not a partitioned", Cause::Other, "table `$name` is not partitioned"),
    (r"Table is not a partitioned table", Cause::Other, "the table is not partitioned"),
    // Spark names the class of each error twice.
    (
        r"Error running query: \[TABLE_OR_VIEW_NOT_FOUND\] \S+ \S+ The table or view ((?:`\w+`\.?)+) cannot",
        Cause::NotFound,
        "table $name not found",
    ),
    (
        r"Error running query: \[UNRESOLVED_COLUMN\S+ \S+ \S+ A column or function parameter with name ((?:`[^`\n]{1,256}`\.?)+) cannot",
        Cause::NotFound,
        "column $name not found",
    ),
    (
        r"Error running query: \[SCHEMA_NOT_FOUND\] \S+ \S+ The schema (`\w+`) cannot",
        Cause::NotFound,
        "database $name not found",
    ),
    (
        r"Error running query: \[UNRESOLVED_ROUTINE\] \S+ \S+ Cannot resolve function (`\w+`)",
        Cause::NotFound,
        "function $name not found",
    ),
    (
        r"Error running query: \[PARSE_SYNTAX_ERROR\][^\n]*\n[^\n]*\((line \d+, pos \d+)\)\n",
        Cause::Other,
        "syntax error at $name of the statement",
    ),
    (r"Error running query: \[([A-Z_.]+)\]", Cause::Other, "the server failed with $name"),
    // SQL-standard authorisation, Ranger, and the legacy mode.
    (
        r"Permission denied: (Principal \[[^\]]*\] does not have following privileges for operation \w+ [\w\[\]=,. ]+)",
        Cause::Forbidden,
        "permission denied: $name",
    ),
    (
        r"Permission denied: (user \[[^\]]*\] does not have \[\w+\] privilege on \[[\w/,*. ]*\])",
        Cause::Forbidden,
        "permission denied: $name",
    ),
    (
        r"Authorization failed:(No privilege '\w+' found for \w+ \{[\w:, ]*\})",
        Cause::Forbidden,
        "permission denied: $name",
    ),
    (
        r"Permission denied: (user=[\w.@-]+, access=\w+)",
        Cause::Forbidden,
        "permission denied on files: $name",
    ),
    (r"Permission denied", Cause::Forbidden, "permission denied"),
    (
        r"Failed to validate proxy privilege of ([\w.@/-]+ for [\w.@/-]+)",
        Cause::Forbidden,
        "the server denies the proxy privilege of $name",
    ),
    (
        r"Proxy user substitution is not allowed",
        Cause::Forbidden,
        "the server allows no proxy user",
    ),
    (
        r"Error (?:renewing|canceling|extracting user from) delegation token",
        Cause::Other,
        "the server does not know the delegation token, or will not change it for this user",
    ),
    (
        r"Cannot open sessions on an inactive",
        Cause::Passive,
        "the server is the passive one of a pair",
    ),
    (
        r"Cannot modify ([\w.-]+) at runtime",
        Cause::Forbidden,
        "the server does not allow setting $name",
    ),
    (
        r"hive configuration ([\w.-]+) does not exist",
        Cause::Other,
        "the server has no setting $name",
    ),
    (r"'SET ([\w.-]+)=", Cause::Other, "the server does not accept that value for $name"),
    (
        r"([A-Za-z -]+ are disabled for safety reasons)\. If you know what you are doing, please set (?<rule>[\w.]+)",
        Cause::Forbidden,
        "$name (the server's rule $rule)",
    ),
    (
        r"Number of partitions scanned \(=\d+\) on table '(\w+)' exceeds limit",
        Cause::Forbidden,
        "the query scans more partitions of `$name` than the server allows",
    ),
    (
        r"Execution Error, return code -?\d+ from [\w.]*?(\w+Task)\b",
        Cause::Other,
        "the query failed in its $name",
    ),
    (
        r"Invalid SessionHandle",
        Cause::SessionLost,
        "the server no longer knows the session; it sat idle too long, lost its connection, or the server restarted",
    ),
    (
        r"Invalid OperationHandle",
        Cause::Other,
        "the server no longer knows the query; it was killed, sat idle too long, or the server restarted",
    ),
];

static PATTERNS: LazyLock<Vec<(Regex, Cause, &str)>> = LazyLock::new(|| {
    let compile = |(rule, cause, summary): &(&str, Cause, &'static str)| {
        Some((Regex::new(&format!("{PREAMBLE}{rule}")).ok()?, *cause, *summary))
    };
    RULES.iter().filter_map(compile).collect()
});

/// The wrappers taken greedily, for a message that no rule knows.
static FALLBACK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let wrappers = r"^(?:Error while \w+ statement: |Failed to open new session: |Unable to get the next row set with exception: |FAILED: )*";
    let exception = r"(?:[\w.]*?(\w+(?:Exception|Error))\b:? ?)*";
    Regex::new(&format!(
        r"{wrappers}{exception}(\[Error \d+\]: )?(?:(?:[Ll]ine )?(\d{{1,9}}):(-?\d{{1,9}}) )?"
    ))
    .ok()
});

impl Diagnosis {
    pub(crate) fn of(message: &str) -> Diagnosis {
        let start = &message[..message.floor_char_boundary(4096)];
        let position = |found: &regex_lite::Captures| {
            let number = |group| found.get(group)?.as_str().parse().ok();
            Some((number(3).filter(|line| *line > 0)?, number(4)?))
        };
        for (pattern, cause, summary) in PATTERNS.iter() {
            if let Some(found) = pattern.captures(start) {
                let mut text = String::new();
                found.expand(&summary.replace("$name", "${5}"), &mut text);
                return Diagnosis { cause: *cause, summary: text, position: position(&found) };
            }
        }
        let found = FALLBACK.as_ref().and_then(|pattern| pattern.captures(start));
        let summary = match found.as_ref().and_then(|found| found.get(1)).map(|name| name.as_str())
        {
            Some("ParseException") => "syntax error".into(),
            Some("SemanticException") => "the server could not compile the statement".into(),
            Some(exception) => format!("the server failed with {exception}"),
            None => "the server reported an error".into(),
        };
        Diagnosis { cause: Cause::Other, summary, position: found.as_ref().and_then(position) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(message: &str) -> String {
        let found = Diagnosis::of(&format!("Error while compiling statement: FAILED: {message}"));
        format!("{:?} {}", found.position, found.summary)
    }

    #[test]
    fn every_rule_compiles() {
        assert_eq!(PATTERNS.len(), RULES.len());
        assert!(FALLBACK.is_some());
    }

    #[test]
    fn a_literal_that_imitates_a_message_stays_hidden() {
        assert_eq!(
            summary(
                "ParseException line 2:7 cannot recognize input near 'Table not found 'hidden''"
            ),
            "Some((2, 7)) syntax error"
        );
        assert_eq!(
            summary(
                "SemanticException [Error 10002]: Line 1:9 Invalid column reference ''hidden''"
            ),
            "Some((1, 9)) the server could not compile the statement"
        );
        assert_eq!(
            summary(
                "java.io.IOException: java.lang.NumberFormatException: For input string: \"hidden\""
            ),
            "None the server failed with NumberFormatException"
        );
    }
}
