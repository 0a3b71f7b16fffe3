//! Why a read cannot be planned. No message holds a literal.

/// Why a read cannot be planned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The filter, the columns or the SQL text are at fault.
    #[error("{0}")]
    Request(String),
    /// A column does not exist.
    #[error("{0}")]
    NotFound(String),
    /// The request is sound, but cannot be answered exactly.
    #[error("{0}")]
    Unsupported(String),
    /// The result does not have the columns that were planned or declared.
    #[error("{0}")]
    Mismatch(String),
}

/// The candidate that `word` is probably a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness =
        |name: &'a str| (strsim::normalized_damerau_levenshtein(&word, &name.to_lowercase()), name);
    let best = candidates.into_iter().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness >= 0.5).map(|(_, name)| name)
}
