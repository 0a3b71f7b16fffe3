//! Prints Arrow's types for Hive's: `cargo run -p hive-arrow --example arrow_schema 'a array<int>'`.

use hive_model::{DEFAULT_MAX_NESTING, Field};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::env::args().nth(1).unwrap_or("total decimal(12,2), tags array<string>".into());
    let columns = Field::parse_list(&text, DEFAULT_MAX_NESTING)?;
    for field in hive_arrow::schema(&columns, hive_arrow::Options::default())?.fields() {
        println!("{}: {}", field.name(), field.data_type());
    }
    Ok(())
}
