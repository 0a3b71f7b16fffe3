//! Parses a line as Jackson, Hive's JSON library, does.
//!
//! `serde_json` differs in ways that would change rows. It does not keep a number's text, and it
//! rejects the lone surrogates and overlong UTF-8 that Jackson accepts.

use std::borrow::Cow;
use std::collections::HashMap;

use super::strings;

/// The most levels of arrays and objects in a line, which is also the limit in Hive 4.
const MAX_DEPTH: usize = 1000;
/// Up to this many keys, comparing every pair is quicker than hashing.
const FEW_KEYS: usize = 32;

/// Why a line is not JSON. Hive fails on such a line too.
pub(super) type Malformed = &'static str;

/// A JSON value. A number keeps its text.
pub(super) enum Json<'a> {
    Null,
    Boolean(bool),
    Integer(&'a str),
    /// A number with a fraction or an exponent.
    Real(&'a str),
    Text(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

/// What becomes of a key that an object has twice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RepeatedKeys {
    Kept,
    /// The last value takes the place of the first, as in Jackson's tree.
    Merged,
}

/// Parses the first value of `line`. It also returns what follows, which Hive never looks at.
pub(super) fn parse(
    line: &[u8],
    repeated_keys: RepeatedKeys,
) -> Result<(Json<'_>, &[u8]), Malformed> {
    let text = simdutf8::basic::from_utf8(line).ok();
    let mut parser = Parser { line, text, at: 0, repeated_keys };
    Ok((parser.value(0)?, &line[parser.at..]))
}

struct Parser<'a> {
    line: &'a [u8],
    /// The same line, if all of it is UTF-8.
    text: Option<&'a str>,
    at: usize,
    repeated_keys: RepeatedKeys,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Result<Json<'a>, Malformed> {
        match self.peek()? {
            b'{' | b'[' if depth == MAX_DEPTH => {
                Err("a line of JSON is nested over 1,000 levels deep")
            }
            b'{' => self.object(depth + 1),
            b'[' => self.array(depth + 1),
            _ => self.scalar(),
        }
    }

    fn scalar(&mut self) -> Result<Json<'a>, Malformed> {
        match self.peek()? {
            b'"' => self.string().map(Json::Text),
            b'-' | b'0'..=b'9' => self.number(),
            b't' => self.word("true", Json::Boolean(true)),
            b'f' => self.word("false", Json::Boolean(false)),
            _ => self.word("null", Json::Null),
        }
    }

    fn object(&mut self, depth: usize) -> Result<Json<'a>, Malformed> {
        let mut entries = Vec::with_capacity(if depth == 1 { FEW_KEYS } else { 0 });
        while self.has_member(b'}', entries.is_empty())? {
            let key = self.key()?;
            entries.push((key, self.value(depth)?));
        }
        if self.repeated_keys == RepeatedKeys::Merged {
            merge_repeated(&mut entries);
        }
        Ok(Json::Object(entries))
    }

    fn array(&mut self, depth: usize) -> Result<Json<'a>, Malformed> {
        let mut elements = Vec::new();
        while self.has_member(b']', elements.is_empty())? {
            elements.push(self.value(depth)?);
        }
        Ok(Json::Array(elements))
    }

    /// Passes the opening bracket or the comma before a member, or else the closing bracket.
    fn has_member(&mut self, close: u8, is_first: bool) -> Result<bool, Malformed> {
        self.at += usize::from(is_first);
        match self.peek()? {
            next if next == close => {
                self.at += 1;
                return Ok(false);
            }
            _ if is_first => {}
            b',' => self.at += 1,
            _ => return Err("a line of JSON lacks a comma or a closing bracket"),
        }
        Ok(true)
    }

    fn key(&mut self) -> Result<Cow<'a, str>, Malformed> {
        if self.peek()? != b'"' {
            return Err("a line of JSON lacks a key in double quotes");
        }
        let key = self.string()?;
        if self.peek()? != b':' {
            return Err("a line of JSON lacks a colon");
        }
        self.at += 1;
        Ok(key)
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Malformed> {
        let start = self.at + 1;
        let is_special = |byte: &u8| matches!(byte, b'"' | b'\\' | ..0x20);
        if let Some(length) = self.line[start..].iter().position(is_special)
            && self.line[start + length] == b'"'
            && let Some(plain) = self.slice(start, start + length)
        {
            self.at = start + length + 1;
            return Ok(Cow::Borrowed(plain));
        }
        let (text, rest) = strings::decode(&self.line[start..])?;
        self.at = self.line.len() - rest.len();
        Ok(Cow::Owned(text))
    }

    fn number(&mut self) -> Result<Json<'a>, Malformed> {
        const BAD: Malformed = "a line of JSON has a malformed number";
        let start = self.at;
        self.eat(b"-");
        let is_zero_first = self.line.get(self.at) == Some(&b'0');
        let whole = self.digits();
        let fraction = self.eat(b".").then(|| self.digits());
        let exponent = self.eat(b"eE").then(|| {
            self.eat(b"+-");
            self.digits()
        });
        if [Some(whole), fraction, exponent].contains(&Some(0)) || (is_zero_first && whole > 1) {
            return Err(BAD);
        }
        let text = self.slice(start, self.at).ok_or(BAD)?;
        Ok(if fraction.or(exponent).is_some() { Json::Real(text) } else { Json::Integer(text) })
    }

    fn word(&mut self, word: &str, value: Json<'a>) -> Result<Json<'a>, Malformed> {
        let rest = self.line[self.at..].strip_prefix(word.as_bytes());
        let continues = |next: &u8| next.is_ascii_alphanumeric() || matches!(next, b'_' | 0x7f..);
        if rest.is_none_or(|rest| rest.first().is_some_and(continues)) {
            return Err("a line has something other than a JSON value, such as a bare NaN");
        }
        self.at += word.len();
        Ok(value)
    }

    /// Passes white space, and returns the byte after it.
    fn peek(&mut self) -> Result<u8, Malformed> {
        while self.eat(b" \t\r\n") {}
        self.line
            .get(self.at)
            .copied()
            .ok_or("a line of JSON ends too soon; each object must be on one line")
    }

    #[inline]
    fn eat(&mut self, any_of: &[u8]) -> bool {
        let is_found =
            self.line.get(self.at).is_some_and(|next| any_of.iter().any(|it| it == next));
        self.at += usize::from(is_found);
        is_found
    }

    fn digits(&mut self) -> usize {
        let count = self.line[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        count
    }

    fn slice(&self, start: usize, end: usize) -> Option<&'a str> {
        match self.text {
            Some(text) => text.get(start..end),
            None => str::from_utf8(&self.line[start..end]).ok(),
        }
    }
}

/// Leaves each key once, in its first place and with its last value, as `LinkedHashMap` does.
/// Returns whether any key was repeated.
pub(super) fn merge_repeated<K: Eq + std::hash::Hash, V>(entries: &mut Vec<(K, V)>) -> bool {
    let is_repeat = |at: usize| entries[..at].iter().any(|(key, _)| *key == entries[at].0);
    if entries.len() <= FEW_KEYS && !(1..entries.len()).any(is_repeat) {
        return false;
    }
    let mut places = HashMap::with_capacity(entries.len());
    let place_of = |(key, _)| {
        let next = places.len();
        *places.entry(key).or_insert(next)
    };
    let targets: Vec<_> = entries.iter().map(|(key, value)| (key, value)).map(place_of).collect();
    let distinct = places.len();
    for (at, target) in targets.iter().enumerate() {
        entries.swap(at, *target);
    }
    entries.truncate(distinct);
    distinct < targets.len()
}
