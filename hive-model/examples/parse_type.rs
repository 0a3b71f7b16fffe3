//! Prints the columns of a schema: `cargo run -p hive-model --example parse_type 'a array<int>'`.

use hive_model::{DEFAULT_MAX_NESTING, Field, ParseError};

fn main() -> Result<(), ParseError> {
    let schema = std::env::args().nth(1).unwrap_or("id INT, tags MAP<STRING, NUMERIC>".into());
    for field in Field::parse_list(&schema, DEFAULT_MAX_NESTING)? {
        println!("{}: {}", field.name, field.hive_type);
    }
    Ok(())
}
