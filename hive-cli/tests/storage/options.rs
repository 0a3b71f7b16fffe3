//! Tests which store a request goes to, and which options it carries.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use hive_reader::NewTable;
use integration::fixture::hold_ddl;
use integration::proxy::Gate;

use crate::{STORES, cli_with, hive, kept, refused, run};

/// Starts a proxy for MinIO, and returns it with a count of the requests that it has seen.
fn counted() -> Result<(Gate, Arc<AtomicUsize>)> {
    let requests = Arc::new(AtomicUsize::new(0));
    let count = requests.clone();
    let gate = Gate::http(STORES.minio.port, move |_| _ = count.fetch_add(1, Ordering::SeqCst))?;
    Ok((gate, requests))
}

#[test]
fn an_option_overrides_every_variable_for_the_same_setting() -> Result<()> {
    run("CREATE EXTERNAL TABLE optioned (id int) STORED AS parquet LOCATION 's3a://lake/optioned'");
    // The Hudi crate reads the same variables.
    let properties = kept("tables/hudi/.hoodie/hoodie.properties");
    STORES.minio.put("lake/optioned_hudi/.hoodie/hoodie.properties", &properties)?;
    let table = NewTable::datasource("optioned_hudi", "id int", "hudi", "s3a://lake/optioned_hudi");
    let turn = hold_ddl();
    hive().metastore()?.create_table(&table)?;
    drop(turn);

    let (other, requests) = counted()?;
    let names = ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"];
    let variables = names.map(|name| (name, &*other.uri));
    let endpoint = format!("endpoint={}", STORES.minio.endpoint);
    for table in ["optioned", "optioned_hudi"] {
        let read = ["read", table, "--route", "direct", "--columns", "id"];
        let with_option = [&read[..], &["--storage-option", &endpoint]].concat();
        assert_eq!(cli_with(&variables, &with_option), (0, "id\n".into()));
        assert_eq!(requests.load(Ordering::SeqCst), 0, "{table}");
        assert_eq!(cli_with(&variables, &read), (0, "id\n".into()));
        assert!(requests.swap(0, Ordering::SeqCst) > 0, "{table}");
    }
    Ok(())
}

#[test]
fn a_token_that_names_no_store_is_sent_to_none() -> Result<()> {
    run("CREATE EXTERNAL TABLE tokened (id int) STORED AS parquet LOCATION 's3a://lake/tokened'");
    let (store, requests) = counted()?;
    let endpoint = format!("endpoint={}", store.uri);
    let options = ["--storage-option", &endpoint, "--storage-option", "TOKEN=hunter2"];
    let said = refused("tokened", &options, "aws_session_token or azure_storage_token");
    assert!(requests.load(Ordering::SeqCst) == 0 && !said.contains("hunter2"), "{said}");
    Ok(())
}
