//! Tests table formats on MinIO and HDFS, commits on Hive 3.1 and on PostgreSQL, and large appends.
//! `cargo xtask test --full` runs this with only loopback available.
#![cfg(test)]

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, RecordBatchIterator, StringArray};
use hive_reader::{Hive, NewIcebergTable, Route};
use integration::formats::{FILTERS, Lake};
use integration::lab::{Format, HIVE_3_1, HIVE_4_0, Hdfs, Lab, Lifetime, Minio, Postgres};
use integration::proxy::{Gate, Step};
use integration::rows;
use parquet::arrow::ArrowWriter;

static POSTGRES: LazyLock<Postgres> = LazyLock::new(|| Postgres::start().unwrap());

fn on_postgres() -> Result<Hive> {
    on(&format!("127.0.0.1:{}", POSTGRES.metastore.port))
}

fn ids_in(hive: &Hive, table: &str) -> Result<Vec<String>> {
    rows::sorted(hive.table(table)?.route(Route::Direct).read())
}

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
    // Behind a gate that admits one call at a time, a connection's first call can wait a long time.
    let builder = builder.option("metastore_connect_timeout", "120s");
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

                // This file is over 10 MB, so it is uploaded to S3 in parts.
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

/// Hive 3.1 would accept a stale swap, so only the lock keeps the writers apart.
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
    assert_eq!(ids_in(hive, "t")?, expected);

    // For that reason, a table that turns locks off is still locked.
    let table = NewIcebergTable::new("unlocked", hive.arrow_schema("id bigint")?);
    hive.iceberg().create(&table.property("engine.hive.lock-enabled", "false"))?;
    let gate = Gate::new(lab.metastore_port, |_, _| Step::Pass)?;
    append(&on(&gate.uri)?, "unlocked", 1)?;
    assert!(gate.calls().contains(&"lock".into()), "{:?}", gate.calls());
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

    // The gate drops every call after `lock`, so to the metastore this writer dies holding the
    // lock.
    let dead = Gate::new(lab.metastore_port, |_, earlier| {
        if earlier.iter().any(|call| call == "lock") { Step::LoseRequest } else { Step::Pass }
    })?;
    assert!(append(&on(&dead.uri)?, "t", 2).is_err());
    append(&hive, "t", 3)?;
    assert_eq!(ids_in(&hive, "t")?, ["1", "3"]);

    // Derby cannot check a swap, so nothing but the lock keeps its writers apart.
    let table = NewIcebergTable::new("unlocked", hive.arrow_schema("id bigint")?);
    hive.iceberg().create(&table.property("engine.hive.lock-enabled", "false"))?;
    let error = append(&hive, "unlocked", 1).unwrap_err();
    assert!(error.to_string().contains("remove engine.hive.lock-enabled=false"), "{error}");
    assert!(ids_in(&hive, "unlocked")?.is_empty());
    Ok(())
}

#[test]
fn concurrent_appenders_on_postgres_lose_nothing() -> Result<()> {
    let hive = &on_postgres()?;
    for (table, is_locked) in [("with_locks", "true"), ("without_locks", "false")] {
        let definition = NewIcebergTable::new(table, hive.arrow_schema("id bigint")?);
        hive.iceberg().create(&definition.property("engine.hive.lock-enabled", is_locked))?;
        thread::scope(|scope| {
            for writer in 0..8 {
                scope.spawn(move || {
                    (0..4).for_each(|turn| append(hive, table, 10 + writer * 4 + turn).unwrap())
                });
            }
        });
        let expected: Vec<_> = (10..42).map(|id: i32| id.to_string()).collect();
        assert_eq!(ids_in(hive, table)?, expected, "{table}");
    }
    Ok(())
}

/// The other writer takes no lock, as with Hadoop's `iceberg.engine.hive.lock-enabled=false`.
#[test]
fn a_swap_that_a_writer_without_locks_overtakes_is_retried() -> Result<()> {
    use hive_client::{Auth, Endpoint, Interrupt, Metastore, MetastoreConfig, Profile};
    const LOCKING: &str = "engine.hive.lock-enabled";
    for (table, is_locked) in [("overtaken_locked", true), ("overtaken_unlocked", false)] {
        let (rival, port) = (on_postgres()?, POSTGRES.metastore.port);
        let definition = NewIcebergTable::new(table, rival.arrow_schema("id bigint")?);
        rival.iceberg().create(&definition.property(LOCKING, &is_locked.to_string()))?;
        let is_alter = |method: &str| method.starts_with("alter_table");
        let gate = Gate::new(port, move |method, earlier| {
            if is_alter(method) && !earlier.iter().any(|call| is_alter(call)) {
                let endpoints = vec![Endpoint::new("127.0.0.1", port)];
                let config = MetastoreConfig::new(endpoints, Profile::new(Auth::NoSasl));
                let mut client = Metastore::new(config, &Interrupt::new());
                let mut stored = client.table_to_change(&table.parse().unwrap()).unwrap();
                stored.record.properties.insert(LOCKING.into(), "false".into());
                client.swap_table(stored, None).unwrap();
                append(&rival, table, 1).unwrap();
            }
            Step::Pass
        })?;
        let hive = on(&gate.uri)?;
        append(&hive, table, 2)?;
        assert_eq!(ids_in(&hive, table)?, ["1", "2"]);
        let calls = gate.calls();
        assert_eq!(calls.iter().filter(|call| is_alter(call)).count(), 2, "{calls:?}");
        assert_eq!(calls.contains(&"lock".into()), is_locked, "{calls:?}");
    }
    Ok(())
}

#[test]
fn a_stale_observer_is_not_read_and_new_files_follow_the_umask() -> Result<()> {
    let (hdfs, settings) = Hdfs::with_stale_observer(&HIVE_4_0.jars()?)?;
    let (site, scratch) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let properties = settings.into_iter().chain([
        ("fs.permissions.umask-mode", "077".into()),
        ("fs.defaultFS", "hdfs://observed".into()),
    ]);
    let property =
        |(name, value)| format!("<property><name>{name}</name><value>{value}</value></property>");
    let xml: String = properties.map(property).collect();
    fs::write(site.path().join("core-site.xml"), format!("<configuration>{xml}</configuration>"))?;
    let input = scratch.path().join("rows.parquet");
    write_parquet(&input, [vec![("id", Arc::new(Int64Array::from(vec![7])) as ArrayRef)]])?;
    let cli = |arguments: &[&str]| {
        integration::machine::output(command(arguments).env("HADOOP_CONF_DIR", site.path()))
    };

    hdfs.shell(&["-mkdir", "/plain", "/shared"])?;
    hdfs.shell(&["-chmod", "750", "/plain"])?;
    hdfs.shell(&["-setfacl", "-m", "default:group:analysts:r-x", "/shared"])?;
    for (table, service, file_mode) in
        [("plain", "observed", "-rw------- "), ("shared", "", "-rw-r--r--+")]
    {
        // Only the data is in HDFS, so that the metastore need not know the name service.
        let data = format!("write.data.path=hdfs://{service}/{table}/data");
        cli(&["iceberg", "create", table, input.to_str().unwrap(), "--property", &data])?;
        assert_eq!(cli(&["read", table, "--route", "direct"])?, "id\n7\n");
        let listing = hdfs.shell(&["-ls", "-R", &format!("/{table}")])?;
        let entries: Vec<_> = listing.lines().filter(|line| line.starts_with(['d', '-'])).collect();
        assert!(entries.len() == 2 && entries[1].starts_with(file_mode), "{listing}");
        assert!(table == "shared" || entries[0].starts_with("drwxr-x--- "), "{listing}");
    }
    Ok(())
}

#[test]
fn thousands_of_partitions_and_long_strings_are_appended_in_bounded_memory() -> Result<()> {
    let (hive, scratch) = (on_postgres()?, tempfile::tempdir()?);
    let input = scratch.path().join("rows.parquet");
    let count = |table: &str, filter: &str| -> Result<usize> {
        let scan = hive.table(table)?.route(Route::Direct).filter_sql(filter)?.select(["id"]);
        Ok(rows::lines(scan.read())?.len())
    };
    let numbers = |values: &mut dyn Iterator<Item = i64>| {
        Arc::new(Int64Array::from_iter_values(values)) as ArrayRef
    };

    let names: Vec<_> = (0..15).map(|index| format!("c{index}")).collect();
    let mut columns = vec![
        ("id", numbers(&mut (0..50_000))),
        ("k", numbers(&mut (0..50_000).map(|id| id % 5000))),
    ];
    let texts = StringArray::from_iter_values((0..50_000).map(|id| format!("value {id}")));
    columns.extend(names.iter().map(|name| (&**name, Arc::new(texts.clone()) as ArrayRef)));
    write_parquet(&input, [columns])?;
    let (said, peak) = measured(&[
        "iceberg",
        "create",
        "scattered",
        input.to_str().unwrap(),
        "--partition-by",
        "k",
    ])?;
    assert!(
        said.starts_with("appended: 50000 rows in 5000 files") && peak < 500,
        "{said}{peak} MB"
    );
    assert_eq!((count("scattered", "k = 7")?, count("scattered", "id >= 0")?), (10, 50_000));

    // This is 2.7 GB of text, which a dictionary makes small. Each partition is written in many
    // rounds.
    let long = StringArray::from(vec!["x".repeat(300_000); 30]);
    let batch = |first: i64| {
        let ids = first * 30..first * 30 + 30;
        vec![
            ("id", numbers(&mut ids.clone())),
            ("k", numbers(&mut ids.map(|id| id % 3))),
            ("text", Arc::new(long.clone()) as ArrayRef),
        ]
    };
    write_parquet(&input, (0..300).map(batch))?;
    let (said, peak) =
        measured(&["iceberg", "create", "long", input.to_str().unwrap(), "--partition-by", "k"])?;
    assert!(said.starts_with("appended: 9000 rows in 3 files") && peak < 500, "{said}{peak} MB");
    let one = hive.table("long")?.route(Route::Direct).filter_sql("id = 8999")?;
    assert!(rows::lines(one.read())? == [format!("8999 | 2 | {:?}", long.value(0))]);
    assert_eq!(count("long", "k = 1")?, 3000);
    Ok(())
}

fn write_parquet<'a>(
    path: &Path,
    batches: impl IntoIterator<Item = Vec<(&'a str, ArrayRef)>>,
) -> Result<()> {
    let mut batches =
        batches.into_iter().map(|columns| RecordBatch::try_from_iter(columns).unwrap()).peekable();
    let mut writer =
        ArrowWriter::try_new(File::create(path)?, batches.peek().unwrap().schema(), None)?;
    batches.try_for_each(|batch| writer.write(&batch))?;
    Ok(writer.close().map(drop)?)
}

/// Returns the command, set up to use the metastore on PostgreSQL.
fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hive-reader"));
    command.env_clear().env("HIVE_METASTORE", format!("127.0.0.1:{}", POSTGRES.metastore.port));
    command.args(["--local-files", "--show-server-message"]).args(arguments);
    command
}

/// Runs the command, and returns its output and its peak resident memory in megabytes.
fn measured(arguments: &[&str]) -> Result<(String, u64)> {
    let (mut child, mut peak) = (command(arguments).stdout(Stdio::piped()).spawn()?, 0);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = line.map_or(Ok(peak), |kilobytes| kilobytes.trim().parse::<u64>())?;
        thread::sleep(Duration::from_millis(10));
    }
    let (said, peak) =
        (String::from_utf8(child.wait_with_output()?.stdout)?, peak * 1024 / 1_000_000);
    println!("{peak} MB, {said}");
    Ok((said, peak))
}
