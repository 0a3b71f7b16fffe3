//! Just enough of HiveQL's lexical rules to find where statements begin and end.

use std::ops::Range;

/// The place where a quote or a comment opens and never closes.
pub(crate) struct Unclosed {
    pub(crate) at: usize,
    pub(crate) what: &'static str,
}

/// The byte ranges of each statement's tokens, without comments, blanks and semicolons.
pub(crate) fn statements(text: &str) -> Result<Vec<Vec<Range<usize>>>, Unclosed> {
    let mut statements = Vec::new();
    let mut tokens: Vec<Range<usize>> = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        // A setting's value is not SQL: `/data/*` opens no comment.
        let in_setting =
            tokens.first().is_some_and(|word| text[word.clone()].eq_ignore_ascii_case("set"));
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (length, is_token) = match first {
            '-' if rest.starts_with("--") => (rest.find(['\n', '\r']).unwrap_or(rest.len()), false),
            '/' if rest.starts_with("/*")
                && !(in_setting && text[..at].ends_with(|c: char| !c.is_whitespace())) =>
            {
                (rest[2..].find("*/").ok_or(Unclosed { at, what: "comment" })? + 4, false)
            }
            '\'' | '"' | '`' => {
                (quoted(rest.as_bytes()).ok_or(Unclosed { at, what: "quote" })?, true)
            }
            ';' => {
                statements.push(std::mem::take(&mut tokens));
                (1, false)
            }
            _ if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), true),
            // Joined files have a byte order mark in the middle, and DOS ends one with Ctrl-Z.
            _ => (first.len_utf8(), !first.is_whitespace() && !"\u{feff}\u{1a}".contains(first)),
        };
        if is_token {
            tokens.push(at..at + length);
        }
        at += length;
    }
    statements.push(tokens);
    statements.retain(|tokens| !tokens.is_empty());
    Ok(statements)
}

/// After any blanks and comments.
pub(crate) fn first_word(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.as_bytes() {
            [b'-', b'-', ..] => text.split_once(['\n', '\r']).map_or("", |(_, rest)| rest),
            [b'/', b'*', ..] => text[2..].split_once("*/").map_or("", |(_, rest)| rest),
            _ => return text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default(),
        };
    }
}

fn quoted(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match *text.get(at)? {
            b'\\' if text[0] != b'`' => at += 2,
            byte if byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}
