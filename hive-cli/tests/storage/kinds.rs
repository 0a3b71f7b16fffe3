//! Tests the tables that are not plain Parquet or ORC on remote stores, where listings and ranges
//! of bytes go through other code than on a local disk.

use crate::{ROWS, STORES, cli, create, refused, run};

#[track_caller]
fn verify(table: &str, rows: usize) {
    let metastore = format!("127.0.0.1:{}", STORES.lab.metastore_port);
    let verified = cli(&["verify", table, "--metastore", &metastore, "--split-size", "20kB"]);
    assert_eq!(verified, (0, format!("equal: {rows} rows\n")), "{table}");
}

#[test]
fn text_and_avro_files_are_read_in_ranges() {
    create("ranged_text", "textfile", "s3a://lake");
    run("ALTER TABLE ranged_text SET TBLPROPERTIES ('skip.header.line.count'='1')");
    verify("ranged_text", 4998);
    create("ranged_avro", "avro", "hdfs://lab");
    verify("ranged_avro", 5000);
}

#[test]
fn a_transactional_table_loses_its_deleted_rows() {
    for (database, location) in [("managed_s3", "s3a://lake"), ("managed_hdfs", "hdfs://lab")] {
        run(&format!("CREATE DATABASE {database} MANAGEDLOCATION '{location}/{database}'"));
        run(&format!(
            "CREATE TABLE {database}.t (id int, name string, t timestamp, parts array<double>) \
             PARTITIONED BY (k string) STORED AS orc TBLPROPERTIES ('transactional'='true')"
        ));
        run(&format!("INSERT INTO {database}.t {ROWS}"));
        run(&format!("DELETE FROM {database}.t WHERE id % 5 = 0"));
        verify(&format!("{database}.t"), 4000);
    }
    let metastore = format!("127.0.0.1:{}", STORES.lab.metastore_port);
    let marker = "lake/managed_s3/t/k=plain/base_0000002_$folder$";
    STORES.minio.put(marker, "/dev/null".as_ref()).unwrap();
    refused("managed_s3.t", &["--metastore", &metastore], "only EMR's marker shows");
}
