//! Expands `${name}` in filters and in site files. Hive and Hadoop use the same rules for it.

/// Hive's own limit on how deeply variables may refer to other variables.
const MAX_DEPTH: usize = 40;
/// The limit on expansion, because values that each hold several variables grow exponentially.
const MAX_ADDED_BYTES: usize = 16 << 20;

/// Replaces each `${name}` that `value_of` knows, innermost first, and leaves the others as text.
pub fn expand_variables(
    text: &str,
    mut value_of: impl FnMut(&str) -> Option<String>,
) -> Result<String, &'static str> {
    let (mut text, mut added) = (text.to_string(), 0);
    for _ in 0..MAX_DEPTH {
        let mut pieces = text.split("${");
        let (mut expanded, mut changed) = (pieces.next().unwrap_or_default().to_string(), false);
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((value_of(name)?, rest))) {
                Some((value, rest)) => {
                    added += value.len();
                    if added > MAX_ADDED_BYTES {
                        return Err("variables expand to over 16 MiB");
                    }
                    expanded.extend([&*value, rest]);
                    changed = true;
                }
                None => expanded.extend(["${", piece]),
            }
        }
        if !changed {
            return Ok(expanded);
        }
        text = expanded;
    }
    Err("a variable refers to itself")
}
