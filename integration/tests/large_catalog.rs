//! A table of 10,000 partitions, which takes minutes to register. `cargo xtask test --full` runs it.
#![cfg(test)]

use std::fs;
use std::time::Instant;

use hive_reader::{Route, col};
use integration::fixture::{hive_with, lab, run};
use integration::rows;

#[test]
fn ten_thousand_partitions_are_planned_and_read() {
    let folder = lab().server.folder.join("files/many");
    run(&[
        &format!(
            "CREATE EXTERNAL TABLE many (id int) PARTITIONED BY (k int) STORED AS parquet LOCATION '{}'",
            folder.display()
        ),
        "INSERT INTO many VALUES (1, 0)",
    ]);
    for key in 1..10_000 {
        fs::create_dir(folder.join(format!("k={key}"))).unwrap();
        fs::hard_link(folder.join("k=0/000000_0"), folder.join(format!("k={key}/data"))).unwrap();
    }
    run(&["MSCK REPAIR TABLE many"]);

    let metastore = format!("thrift://127.0.0.1:{}", lab().metastore_port);
    let scan = hive_with(&[("local_files", "true"), ("metastore", &metastore)])
        .table("many")
        .unwrap()
        .route(Route::Direct);
    for (scan, kept) in [(scan.clone(), 10_000), (scan.filter(col("k").lt(10)), 10)] {
        let started = Instant::now();
        let text = scan.clone().plan().unwrap().explain();
        println!("{kept} of 10000 partitions were planned in {:.1?}", started.elapsed());
        assert!(
            text.contains(&format!("partitions: {kept} of 10000\nfiles: {kept} of {kept}")),
            "{text}"
        );
        let mut lines = rows::sorted(scan.read()).unwrap();
        lines.dedup();
        assert_eq!(lines.len(), kept);
    }
    let error = hive_with(&[("local_files", "true")])
        .table("many")
        .unwrap()
        .route(Route::Direct)
        .plan()
        .unwrap_err();
    assert!(error.to_string().contains("over 200 partitions; name the metastore"), "{error}");
}
