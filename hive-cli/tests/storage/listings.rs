//! Tests object store listings that are empty, show part of a table, or stop after one page.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use hive_reader::{NewTable, Route};
use integration::fixture::hold_ddl;
use integration::proxy::Gate;
use integration::rows;

use crate::{STORES, cli, hive, kept, refused, run};

/// Returns a Parquet file of four rows, whose first column is `id`.
fn data_file() -> PathBuf {
    kept("tables/parquet/day=2026-01-31/000000_0")
}

fn create(table: &str, location: &str) {
    run(&format!("CREATE EXTERNAL TABLE {table} (id int) STORED AS parquet LOCATION '{location}'"));
}

/// Reads a table directly through `store`, and returns the exit code and the number of rows.
fn read_through(store: &Gate, table: &str, more: &[&str]) -> (i32, usize) {
    let endpoint = format!("endpoint={}", store.uri);
    let read = ["read", table, "--route", "direct", "--storage-option", &endpoint];
    let (code, text) = cli(&[&read[..], more].concat());
    (code, text.lines().count() - 1)
}

#[test]
fn a_missing_location_is_refused_and_an_empty_folder_is_read() -> Result<()> {
    let read = || cli(&["read", "hollow", "--route", "direct"]);
    // Hadoop marks the new folder with an object.
    create("hollow", "s3a://lake/hollow");
    assert_eq!(read(), (0, "id\n".into()));
    STORES.minio.delete("lake/hollow/")?;
    refused("hollow", &[], "the location does not exist here");
    STORES.minio.put("lake/hollow_$folder$", Path::new("/dev/null"))?;
    assert_eq!(read(), (0, "id\n".into()));

    // A partition's folder may be missing only while its table's is there.
    run("CREATE EXTERNAL TABLE hollow_parts (id int) PARTITIONED BY (k int) STORED AS parquet \
         LOCATION 's3a://lake/hollow_parts'");
    run("ALTER TABLE hollow_parts ADD PARTITION (k=1) PARTITION (k=2)");
    STORES.minio.delete("lake/hollow_parts/k=1/")?;
    assert!(rows::lines(hive().table("hollow_parts")?.route(Route::Direct).read())?.is_empty());
    ["lake/hollow_parts/k=2/", "lake/hollow_parts/"]
        .iter()
        .try_for_each(|it| STORES.minio.delete(it))?;
    refused("hollow_parts", &[], "the location does not exist here");
    Ok(())
}

#[test]
fn files_that_arrive_during_planning_are_not_missed() -> Result<()> {
    create("arriving", "s3a://lake/arriving");
    STORES.minio.put("lake/arriving/0", &data_file())?;
    // Each of the first few reads of that file's footer adds another file to the table.
    let store = |arrivals: std::ops::Range<usize>| {
        let next = AtomicUsize::new(arrivals.start);
        Gate::http(STORES.minio.port, move |request| {
            if request.starts_with("GET /lake/arriving/0 ")
                && let name = next.fetch_add(1, Ordering::SeqCst)
                && arrivals.contains(&name)
            {
                STORES.minio.put(&format!("lake/arriving/{name}"), &data_file()).unwrap();
            }
        })
    };
    assert_eq!(read_through(&store(1..3)?, "arriving", &[]), (0, 12));
    let endless = format!("endpoint={}", store(3..100)?.uri);
    refused("arriving", &["--storage-option", &endless], "files keep changing");
    Ok(())
}

#[test]
fn a_listing_that_stops_at_its_first_page_is_refused() -> Result<()> {
    // This bucket is public, because the proxy's edits invalidate a request's signature.
    let policy = tempfile::NamedTempFile::new()?;
    fs::write(
        &policy,
        r#"{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":"*",
            "Action":["s3:GetObject","s3:ListBucket"],"Resource":["arn:aws:s3:::open","arn:aws:s3:::open/*"]}]}"#,
    )?;
    STORES.minio.put("open", Path::new("/dev/null"))?;
    STORES.minio.put("open?policy=", policy.path())?;
    STORES.minio.put("open/paged/[1001-2000]", &data_file())?;
    create("paged", "s3a://open/paged");

    let (port, unsigned) = (STORES.minio.port, ["--storage-option", "skip_signature=true"]);
    let current = Gate::http(port, |_| ())?;
    let old = Gate::http(port, |request| *request = request.replace("list-type=2&", ""))?;
    let old = [unsigned[0], unsigned[1], "--storage-option", &format!("endpoint={}", old.uri)];
    assert_eq!(read_through(&current, "paged", &unsigned), (0, 4000));
    STORES.minio.put("open/paged/2001", &data_file())?;
    assert_eq!(read_through(&current, "paged", &unsigned), (0, 4004));
    refused("paged", &old, "must support ListObjectsV2");

    // The Hudi crate's listings are checked too.
    let properties = kept("tables/hudi/.hoodie/hoodie.properties");
    STORES.minio.put("open/paged/.hoodie/hoodie.properties", &properties)?;
    STORES.minio.put("open/paged/.hoodie/timeline/[1001-2001]", Path::new("/dev/null"))?;
    let table = NewTable::datasource("paged_hudi", "id int", "hudi", "s3a://open/paged");
    let turn = hold_ddl();
    hive().metastore()?.create_table(&table)?;
    drop(turn);
    refused("paged_hudi", &old, "must support ListObjectsV2");
    Ok(())
}
