//! Reads a table into Arrow and counts its rows: `cargo run --example count_rows URL TABLE`.

use hive_reader::Hive;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, url, table] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: count_rows URL TABLE".into());
    };
    let mut rows = 0;
    for batch in Hive::from_url(url)?.table(table)?.read()? {
        rows += batch?.num_rows();
    }
    println!("{rows}");
    Ok(())
}
