//! Tests `hive-reader write` with its rows staged in MinIO and in HDFS.

use crate::{STORES, cli, run};

#[test]
fn rows_are_staged_in_each_store_and_nothing_stays_there() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rows.parquet").display().to_string();
    let rows = "SELECT 7 AS id, 'é' AS name, TIMESTAMP '2026-01-31 12:00:00.5' AS t";
    assert_eq!(cli(&["query", rows, "-o", &file]).0, 0);
    run(
        "CREATE TABLE staged_rows (name string, t timestamp) PARTITIONED BY (id int) STORED AS orc",
    );
    let hdfs = format!("hdfs://localhost:{}/staging", STORES.hdfs.port);
    for (number, staging) in ["s3a://lake/staging", &hdfs, "hdfs://lab/pair/"].iter().enumerate() {
        let said = cli(&["write", "staged_rows", &file, &file, "--staging", staging]);
        assert_eq!(said, (0, "wrote 2 rows\n".into()), "{staging}");
        // Hive lists the files of a table over the folder, at any depth.
        run(&format!("CREATE EXTERNAL TABLE left_{number} (line string) LOCATION '{staging}'"));
        let (_, size) = cli(&["query", &format!("SHOW TABLE EXTENDED LIKE left_{number}")]);
        assert!(size.contains("totalNumberFiles:0"), "{staging}: {size}");
    }
    let (_, written) = cli(&["read", "staged_rows", "--no-header"]);
    assert_eq!(written, "é,2026-01-31T12:00:00.500,7\n".repeat(6));
}
