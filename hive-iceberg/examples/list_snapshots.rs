//! Lists an Iceberg table's snapshots: `cargo run --example list_snapshots -- HOST PORT db.table`.

use hive_client::{Auth, Endpoint, Interrupt, MetastoreConfig, Profile};
use hive_direct::{Storage, StorageOptions};
use hive_iceberg::HiveCatalog;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [host, port, table] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give the metastore's host and port, and a table".into());
    };
    let config =
        MetastoreConfig::new(vec![Endpoint::new(host, port.parse()?)], Profile::new(Auth::NoSasl));
    let mut options = StorageOptions::default();
    options.local_files = true;
    let catalog = HiveCatalog::new(config, &Interrupt::new(), Storage::new(options, || false));
    for entry in catalog.load(&table.parse()?)?.metadata().history() {
        println!("{} at {} ms", entry.snapshot_id, entry.timestamp_ms);
    }
    Ok(())
}
