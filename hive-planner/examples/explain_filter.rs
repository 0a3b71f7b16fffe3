//! Shows what Hive would be asked, with no server:
//! `cargo run -p hive-planner --example explain_filter "total > 9.5 AND day = '2026-01-31'"`.

use hive_model::{Column, Server, Table};
use hive_planner::{Planned, Request, parse_predicate, plan};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let filter = std::env::args().nth(1).unwrap_or("id IN (1, 2) AND total > 9.5".into());
    let columns = [("id", "bigint"), ("total", "double"), ("day", "date")];
    let table =
        Table::new("orders".parse()?, columns.map(|(name, kind)| Column::new(name, kind)).into());
    let mut request = Request::default();
    request.predicate = Some(parse_predicate(&filter)?);
    let planned = Planned::Hs2(plan(&table, Server::Hive { major: 4 }, &request)?);
    println!("{}", planned.explain(&[]));
    Ok(())
}
