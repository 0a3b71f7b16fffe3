//! Lists every table: `cargo run -p hive-client --example list_tables HOST PORT`.

use hive_client::{Config, Session};
use hs2_auth::{Auth, Endpoint, Interrupt, Profile};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, host, port] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: list_tables HOST PORT".into());
    };
    let auth = Auth::Plain { user: "anonymous".into(), password: None };
    let config = Config::new(Endpoint::new(host, port.parse()?), Profile::new(auth));
    let mut session = Session::open(&config, &Interrupt::new())?;
    for database in session.databases()? {
        for table in session.tables(&database)? {
            println!("{database}.{table}");
        }
    }
    Ok(())
}
