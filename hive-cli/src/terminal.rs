//! Keeps text from the server from steering the terminal.

use std::borrow::Cow;

/// Control codes, and the marks that reorder or break the text around them.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out every unsafe character, as `\n` or `\u{1b}`.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if is_unsafe(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// The same for a message that may have several lines, such as a stack trace.
pub(crate) fn escape_lines(text: &str) -> String {
    text.replace('\t', "    ").lines().map(escape).collect::<Vec<_>>().join("\n")
}
