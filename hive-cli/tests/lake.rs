//! Table formats on MinIO and HDFS, and commits on Hive 3.1. `cargo xtask test --full` runs this with
//! loopback only.
#![cfg(test)]

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, RecordBatchIterator};
use hive_reader::{Hive, NewIcebergTable, Route};
use integration::formats::{FILTERS, Lake};
use integration::lab::{Format, HIVE_3_1, HIVE_4_0, Hdfs, Lab, Lifetime, Minio};
use integration::proxy::{Gate, Step};
use integration::rows;

fn append(hive: &Hive, table: &str, id: i64) -> Result<(), hive_reader::Error> {
    let rows =
        RecordBatch::try_from_iter([("id", Arc::new(Int64Array::from(vec![id])) as ArrayRef)])?;
    hive.iceberg()
        .append(table, RecordBatchIterator::new([Ok(rows.clone())], rows.schema()))
        .map(drop)
}

fn with_table(lab: &Lab, table: &str) -> Result<Hive> {
    let hive = on(&format!("127.0.0.1:{}", lab.metastore_port))?;
    hive.iceberg().create(&NewIcebergTable::new(table, hive.arrow_schema("id bigint")?))?;
    Ok(hive)
}

fn on(metastore: &str) -> Result<Hive> {
    let builder = Hive::builder().option("metastore", metastore).option("local_files", true);
    Ok(builder.option("show_server_message", true).build()?)
}

#[test]
fn each_format_in_each_store() -> Result<()> {
    let jars = HIVE_4_0.jars()?;
    let (minio, hdfs) = (Minio::start()?, Hdfs::start(&jars)?);
    let settings = minio.hadoop_settings();
    let settings: Vec<_> = settings.iter().map(|(key, value)| (*key, value.as_str())).collect();
    let options = ["-Dcom.amazonaws.sdk.disableEc2Metadata=true".into()];
    let lab =
        Lab::start_from(jars.with(&Minio::install()?.1), Lifetime::Tethered, &settings, &options)?;
    for (format, properties) in [
        (Format::Iceberg, "'write.delete.mode'='merge-on-read'"),
        (Format::Delta, "'delta.enableDeletionVectors'='true', 'delta.checkpointInterval'='3'"),
        (Format::Hudi, "type='mor', primaryKey='id', preCombineField='small'"),
    ] {
        let mut lake =
            Lake::new(&lab, format, lab.spark(format, &settings, Some(Minio::jars_for_spark()?))?);
        lake.options.extend(
            minio
                .environment()
                .map(|(key, value)| ("storage_option".into(), format!("{key}={value}"))),
        );
        for (store, root) in
            [("s3", "s3a://lake".into()), ("hdfs", format!("hdfs://localhost:{}/lake", hdfs.port))]
        {
            let table = &format!("{}_{store}", format.provider());
            lake.root = root;
            if (format, store) == (Format::Hudi, "hdfs") {
                lake.create(table, "id int", "", "")?;
                lake.refuses(table, "cannot read hdfs: locations")?;
                continue;
            }
            lake.everyday_table(table, properties)?;
            if format == Format::Iceberg {
                let (iceberg, copy) = (lake.hive(&[])?.iceberg(), format!("{table}_copy"));
                let definition = NewIcebergTable::new(&copy, lake.scan(table)?.plan()?.schema());
                iceberg.create(
                    &definition.partition_by(["region"]).location(&format!("{}/{copy}", lake.root)),
                )?;
                iceberg.append(&copy, lake.scan(table)?.read()?)?;
                lake.check_at(table, &copy, &|scan| scan, 50, &[])?;
                lake.check(&copy, 50, FILTERS)?;

                // Over 10 MB, which S3 takes in parts.
                let large = Int64Array::from_iter_values(
                    (0..3_000_000i64)
                        .map(|id| id.wrapping_mul(id).wrapping_mul(0x2545_f491_4f6c_dd1d)),
                );
                let large = RecordBatch::try_from_iter([("id", Arc::new(large) as ArrayRef)])?;
                iceberg
                    .append(&copy, RecordBatchIterator::new([Ok(large.clone())], large.schema()))?;
                assert_eq!(
                    lake.sql(&format!("SELECT count(*) FROM {copy} WHERE id % 2 <> 7"))?,
                    ["3000050"]
                );
            }
        }
    }
    Ok(())
}

/// This version would take a stale swap, so the lock alone keeps the writers apart.
#[test]
fn eight_appenders_on_hive_3() -> Result<()> {
    let lab = Lab::start(&HIVE_3_1, Lifetime::Tethered, &[])?;
    with_table(&lab, "t")?;
    let hive = &on(&Gate::one_at_a_time(lab.metastore_port)?.uri)?;
    thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || {
                (0..4).for_each(|turn| append(hive, "t", 10 + writer * 4 + turn).unwrap())
            });
        }
    });
    let expected: Vec<_> = (10..42).map(|id: i32| id.to_string()).collect();
    assert_eq!(rows::sorted(hive.table("t")?.route(Route::Direct).read())?, expected);
    Ok(())
}

#[test]
fn a_lock_outlives_its_timeout_only_while_its_writer_lives() -> Result<()> {
    let settings = [
        ("hive.txn.timeout", "6s"),
        ("metastore.txn.timeout", "6s"),
        ("metastore.housekeeping.threads.on", "true"),
        ("metastore.acid.housekeeper.interval", "1s"),
    ];
    let lab = Lab::start(&HIVE_4_0, Lifetime::Tethered, &settings)?;
    let hive = with_table(&lab, "t")?;
    let is_alter = |method: &str| method.starts_with("alter_table");
    let slow = Gate::new(lab.metastore_port, move |method, earlier| {
        if method == "get_table_req"
            && earlier.last().is_some_and(|call| call == "lock" || call == "set_ugi")
            && earlier.iter().any(|call| call == "lock")
        {
            thread::sleep(Duration::from_secs(5));
        }
        Step::Pass
    })?;
    append(&on(&slow.uri)?, "t", 1)?;
    let calls = slow.calls();
    let count = |wanted: &str| calls.iter().filter(|call| *call == wanted).count();
    assert!(
        count("heartbeat") > 6 && count("lock") == 1 && calls.iter().any(|call| is_alter(call)),
        "{calls:?}"
    );

    // To the metastore this writer is dead from when it has the lock.
    let dead = Gate::new(lab.metastore_port, |_, earlier| {
        if earlier.iter().any(|call| call == "lock") { Step::LoseRequest } else { Step::Pass }
    })?;
    assert!(append(&on(&dead.uri)?, "t", 2).is_err());
    append(&hive, "t", 3)?;
    assert_eq!(rows::sorted(hive.table("t")?.route(Route::Direct).read())?, ["1", "3"]);
    Ok(())
}

#[test]
fn without_locks_a_stale_swap_is_rejected_and_retried() -> Result<()> {
    let lab = Lab::start_from(
        HIVE_4_0.jars()?.with_comparable_properties()?,
        Lifetime::Tethered,
        &[],
        &[],
    )?;
    let rival = on(&format!("127.0.0.1:{}", lab.metastore_port))?;
    let table = NewIcebergTable::new("t", rival.arrow_schema("id bigint")?);
    rival.iceberg().create(&table.property("engine.hive.lock-enabled", "false"))?;
    let is_alter = |method: &str| method.starts_with("alter_table");
    let gate = Gate::new(lab.metastore_port, move |method, earlier| {
        if is_alter(method) && !earlier.iter().any(|call| is_alter(call)) {
            append(&rival, "t", 1).unwrap();
        }
        Step::Pass
    })?;
    let hive = on(&gate.uri)?;
    append(&hive, "t", 2)?;
    let calls = gate.calls();
    assert!(
        calls.iter().filter(|call| is_alter(call)).count() == 2 && !calls.contains(&"lock".into()),
        "{calls:?}"
    );
    assert_eq!(rows::sorted(hive.table("t")?.route(Route::Direct).read())?, ["1", "2"]);
    Ok(())
}
