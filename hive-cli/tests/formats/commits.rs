//! Tests Iceberg commits with concurrent writers, lost replies and killed processes.

use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::Result;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, RecordBatchIterator};
use hive_client::{Auth, Endpoint, Interrupt, Metastore, MetastoreConfig, Profile};
use hive_reader::{
    Appended, DataFiles, Destination, Error, ErrorKind, Iceberg, NewIcebergTable, Reached,
};
use iceberg::spec::{NestedField, PrimitiveType, Schema};
use iceberg::transaction::{ApplyTransactionAction, Transaction};
use iceberg::{Catalog, NamespaceIdent, TableCreation, TableIdent};
use integration::formats::Lake;
use integration::lab::Format;
use integration::proxy::{Gate, Step};
use integration::rows;

use crate::{METASTORE, cli, cli_fails, command, files, folder, lake};

pub(crate) const ALTER: &str = "alter_table_with_environment_context";

pub(crate) fn client() -> Metastore {
    let endpoints = vec![Endpoint::new("127.0.0.1", METASTORE.port)];
    Metastore::new(MetastoreConfig::new(endpoints, Profile::new(Auth::NoSasl)), &Interrupt::new())
}

fn ids(ids: impl IntoIterator<Item = i64>) -> RecordBatch {
    RecordBatch::try_from_iter([("id", Arc::new(Int64Array::from_iter_values(ids)) as ArrayRef)])
        .unwrap()
}

fn create(lake: &Lake, table: &str, properties: &[(&str, &str)]) -> Iceberg {
    let definition =
        NewIcebergTable::new(table, ids([]).schema()).location(&format!("{}/{table}", lake.root));
    let iceberg = lake.hive(&[]).unwrap().iceberg();
    iceberg
        .create(
            &properties.iter().fold(definition, |table, (key, value)| table.property(key, value)),
        )
        .unwrap();
    iceberg
}

fn append(iceberg: &Iceberg, table: &str, rows: RecordBatch) -> Result<Appended, Error> {
    iceberg.append(table, RecordBatchIterator::new([Ok(rows.clone())], rows.schema()))
}

/// Writes files as a worker does: without a metastore, and passing everything as bytes.
pub(crate) fn write(destination: &Destination, rows: RecordBatch) -> Result<DataFiles> {
    let worker = hive_reader::Hive::builder().option("local_files", true).build_for_splits()?;
    let mut writer = worker.iceberg().writer(&Destination::from_bytes(&destination.to_bytes())?)?;
    writer.write(&rows)?;
    Ok(DataFiles::from_bytes(&writer.finish()?.to_bytes())?)
}

fn stored(lake: &Lake, table: &str) -> Vec<i64> {
    let mut found: Vec<i64> = rows::lines(lake.scan(table).unwrap().read())
        .unwrap()
        .iter()
        .map(|id| id.parse().unwrap())
        .collect();
    found.sort();
    found
}

pub(crate) fn through(
    lake: &Lake,
    script: impl Fn(&str, &[String]) -> Step + Send + Sync + 'static,
) -> (Iceberg, Gate) {
    let gate = Gate::new(METASTORE.port, script).unwrap();
    (lake.hive(&[("metastore", &gate.uri)]).unwrap().iceberg(), gate)
}

pub(crate) fn is_first(method: &str, wanted: &str, earlier: &[String]) -> bool {
    method == wanted && !earlier.iter().any(|call| call == wanted)
}

pub(crate) fn locks(table: &str) -> usize {
    let all = rows::lines(
        integration::fixture::hive_at(crate::lab().server.port, &[]).query("SHOW LOCKS").read(),
    )
    .unwrap();
    all.iter().filter(|line| line.contains(&format!("\"{table}\""))).count()
}

#[test]
fn eight_appenders_one_of_them_spark() -> Result<()> {
    let (lake, table) = (lake(Format::Iceberg), "commit_eight");
    let iceberg = &create(
        lake,
        table,
        &[("commit.retry.num-retries", "50"), ("commit.retry.max-wait-ms", "300")],
    );
    let spark_is_done = &std::sync::atomic::AtomicBool::new(false);
    let mut expected = thread::scope(|scope| {
        let ours = (1..8).map(|writer| {
            scope.spawn(move || {
                let mut written = Vec::new();
                // Each writer continues until Spark is done, and pauses so that Spark can commit
                // too.
                while written.len() < 6 || !spark_is_done.load(std::sync::atomic::Ordering::SeqCst)
                {
                    let rows =
                        [0, 1].map(|offset| writer * 100_000 + written.len() as i64 + offset);
                    append(iceberg, table, ids(rows)).unwrap();
                    written.extend(rows);
                    thread::sleep(std::time::Duration::from_millis(300 * written.len() as u64));
                }
                written
            })
        });
        let ours: Vec<_> = ours.collect();
        let spark = lake.run(
            table,
            &[
                "INSERT INTO {t} VALUES (1)",
                "INSERT INTO {t} VALUES (2)",
                "INSERT INTO {t} VALUES (3)",
            ],
        );
        spark_is_done.store(true, std::sync::atomic::Ordering::SeqCst);
        spark.map(|()| {
            ours.into_iter().flat_map(|each| each.join().unwrap()).chain(1..4).collect::<Vec<_>>()
        })
    })?;
    expected.sort();
    assert_eq!(stored(lake, table), expected);
    assert_eq!(
        lake.sql(&format!("SELECT count(*), count(DISTINCT id) FROM {table}"))?,
        [format!("{0} | {0}", expected.len())]
    );
    assert_eq!(locks(table), 0);
    Ok(())
}

#[test]
fn many_workers_files_are_one_commit_and_it_may_be_repeated() -> Result<()> {
    let (lake, table) = (lake(Format::Iceberg), "commit_workers");
    let iceberg = create(lake, table, &[]);
    let destination = iceberg.prepare(table)?;
    let files = [
        write(&destination, ids([1, 2]))?,
        write(&destination, ids([]))?,
        write(&destination, ids([3]))?,
    ];
    assert!(stored(lake, table).is_empty());
    assert_eq!(iceberg.commit(&destination, &files[1..2])?.snapshot_id, None);
    let first = iceberg.commit(&destination, &files)?;
    assert_eq!((first.rows, first.files), (3, 2));
    append(&iceberg, table, ids([4]))?;
    assert_eq!(iceberg.commit(&destination, &files)?, first);
    assert_eq!(stored(lake, table), [1, 2, 3, 4]);

    let late = write(&destination, ids([5]))?;
    let stale = |files: &[DataFiles], words: &str| {
        let error = iceberg.commit(&destination, files).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Conflict && error.to_string().contains(words),
            "{error}"
        );
    };
    stale(&[files[0].clone(), late.clone()], "some of these files");
    lake.run(table, &["ALTER TABLE {t} ADD PARTITION FIELD bucket(4, id)"])?;
    stale(std::slice::from_ref(&late), "partitioning changed");
    lake.hive(&[])?.metastore()?.drop_table(table)?;
    create(lake, table, &[]);
    stale(std::slice::from_ref(&late), "created anew");
    assert_eq!(
        iceberg.commit(&iceberg.prepare(table)?, &[late]).unwrap_err().kind(),
        ErrorKind::InvalidInput
    );
    let bytes = files[0].to_bytes();
    assert!(
        iceberg
            .commit(&destination, &[DataFiles::from_bytes(&bytes[..bytes.len() - 20])?])
            .is_err()
    );
    assert!(stored(lake, table).is_empty() && locks(table) == 0);
    Ok(())
}

#[test]
fn the_metastore_rejects_a_guarded_swap_that_is_stale() -> Result<()> {
    let (lake, table) = (lake(Format::Iceberg), "commit_guarded");
    let rival = create(lake, table, &[("format-version", "1")]);
    let stale = client().table_to_change(&table.parse()?)?;
    append(&rival, table, ids([1]))?;
    let error = client().swap_table(stale, Some("metadata_location")).unwrap_err();
    assert!(error.to_string().contains("changed by another writer"), "{error}");
    lake.check(table, 1, &[])
}

#[test]
fn the_standard_catalog_rejects_a_stale_commit() -> Result<()> {
    let lake = lake(Format::Iceberg);
    let (rival, table) = (lake.hive(&[])?.iceberg(), "standard.t");
    let (iceberg, _gate) = through(lake, move |method, earlier| {
        if is_first(method, "lock", earlier) {
            append(&rival, table, ids([1])).unwrap();
        }
        Step::Pass
    });
    let (catalog, space) = (iceberg.catalog()?, NamespaceIdent::new("standard".into()));
    let name = |name: &str| TableIdent::new(space.clone(), name.into());
    let creation = || {
        let schema = Schema::builder().with_fields([NestedField::optional(
            1,
            "id",
            PrimitiveType::Long.into(),
        )
        .into()]);
        let no_retries = [("commit.retry.num-retries".into(), "0".into())];
        TableCreation::builder()
            .name("t".into())
            .schema(schema.build().unwrap())
            .properties(no_retries)
            .build()
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        use iceberg::ErrorKind::*;
        assert_eq!(
            catalog.create_table(&space, creation()).await.unwrap_err().kind(),
            NamespaceNotFound
        );
        catalog.create_namespace(&space, [("comment".into(), "é".into())].into()).await?;
        assert_eq!(catalog.get_namespace(&space).await?.properties()["comment"], "é");
        assert!(catalog.list_namespaces(None).await?.contains(&space));
        let created = catalog.create_table(&space, creation()).await?;
        assert_eq!(
            catalog.create_table(&space, creation()).await.unwrap_err().kind(),
            TableAlreadyExists
        );

        let transaction = Transaction::new(&created);
        let empty =
            transaction.fast_append().set_snapshot_properties([("k".into(), "v".into())].into());
        let transaction = empty.apply(transaction)?;
        assert_eq!(
            transaction.clone().commit(&catalog).await.unwrap_err().kind(),
            CatalogCommitConflicts
        );
        let committed = transaction.commit(&catalog).await?;
        assert_eq!((committed.metadata().snapshots().len(), stored(lake, table)), (2, vec![1]));

        let transaction = Transaction::new(&committed);
        let column = iceberg::transaction::AddColumn::optional("more", PrimitiveType::Uuid.into());
        let changed = transaction
            .update_schema()
            .add_column(column)
            .apply(transaction)?
            .commit(&catalog)
            .await?;
        let metastore = lake.hive(&[])?.metastore()?;
        assert_eq!(metastore.table(table)?.storage.columns[1].name, "more");
        let uuid = "123e4567-e89b-12d3-a456-426614174000";
        let texts = Arc::new(arrow_array::StringArray::from(vec![uuid])) as ArrayRef;
        append(&iceberg, table, RecordBatch::try_from_iter([("more", texts)])?)?;
        lake.check(table, 2, &[&format!("more = '{uuid}'")])?;

        catalog.register_table(&name("twin"), changed.metadata_location_result()?.into()).await?;
        metastore.create_table(&hive_reader::NewTable::view("standard.v", "id int", "SELECT 1"))?;
        assert_eq!(catalog.list_tables(&space).await?, [name("t"), name("twin")]);
        assert_eq!(catalog.drop_table(&name("v")).await.unwrap_err().kind(), FeatureUnsupported);
        catalog.drop_table(&name("t")).await?;
        assert!(!catalog.table_exists(&name("t")).await?);
        assert_eq!(catalog.load_table(&name("t")).await.unwrap_err().kind(), TableNotFound);
        assert_eq!(rows::lines(lake.scan("standard.twin")?.read())?, ["1 | NULL"]);
        Ok(())
    })
}

#[test]
fn a_lost_reply_is_resolved_or_reported_as_unknown() -> Result<()> {
    let (lake, table) = (lake(Format::Iceberg), "commit_lost");
    let direct = create(lake, table, &[]);
    let mut expected = Vec::new();
    for method in ["lock", "heartbeat", ALTER, "unlock"] {
        for step in [Step::LoseReply, Step::LoseRequest]
            .into_iter()
            .filter(|step| (method, *step) != (ALTER, Step::LoseRequest))
        {
            let (iceberg, _gate) =
                through(
                    lake,
                    move |call, earlier| {
                        if is_first(call, method, earlier) { step } else { Step::Pass }
                    },
                );
            expected.push(expected.len() as i64);
            append(&iceberg, table, ids(expected.last().copied()))?;
            assert_eq!(
                (stored(lake, table), locks(table)),
                (expected.clone(), 0),
                "{method}, {step:?}"
            );
        }
    }

    // With a lost reply, the swap is made but the table cannot be reloaded. With a lost request, no
    // swap is made.
    for step in [Step::LoseReply, Step::LoseRequest] {
        let (iceberg, _gate) = through(lake, move |call, earlier| match call {
            ALTER => step,
            "get_table_req"
                if step == Step::LoseReply && earlier.iter().any(|call| call == ALTER) =>
            {
                Step::LoseRequest
            }
            _ => Step::Pass,
        });
        expected.push(expected.len() as i64);
        let destination = direct.prepare(table)?;
        let written = [write(&destination, ids(expected.last().copied()))?];
        let before = files(&folder(lake, table), "").len();
        let error = iceberg.commit(&destination, &written).unwrap_err();
        assert!(
            error.reached() == Reached::MaybeExecuted
                && error.to_string().contains("may have been made"),
            "{error}"
        );
        // The three new files are a manifest, a manifest list and the table metadata.
        assert_eq!(files(&folder(lake, table), "").len(), before + 3);
        assert_eq!(
            stored(lake, table).len(),
            expected.len() - usize::from(step == Step::LoseRequest)
        );
        direct.commit(&destination, &written)?;
        assert_eq!((stored(lake, table), locks(table)), (expected.clone(), 0));
    }
    Ok(())
}

#[test]
fn a_writer_that_gives_up_leaves_the_queue_for_the_lock() -> Result<()> {
    let (lake, table) = (lake(Format::Iceberg), "commit_queue");
    let iceberg = create(lake, table, &[]);
    let held = client().lock_table(&table.parse()?)?;
    let error = append(&lake.hive(&[("timeout", "2s")])?.iceberg(), table, ids([1])).unwrap_err();
    assert_eq!(
        (error.kind(), error.reached(), locks(table)),
        (ErrorKind::Timeout, Reached::NotSent, 1)
    );

    // The message names the lock, its holder and a command that releases it.
    let message = error.to_string();
    let host = fs::read_to_string("/proc/sys/kernel/hostname")?;
    let holder = format!("which anonymous holds from {} (hive-reader-", host.trim());
    assert!(message.contains(&holder), "{message}");
    let advice = message.split('`').find_map(|part| part.strip_prefix("hive-reader ")).unwrap();
    let advice: Vec<_> = advice.split(' ').collect();
    create(lake, "commit_queue_other", &[]);
    cli_fails(&["iceberg", "unlock", "commit_queue_other", advice[3]], 6, "not found");
    cli(&advice);
    assert!(client().confirm(&held).is_err());
    append(&iceberg, table, ids([2]))?;
    assert_eq!(stored(lake, table), [2]);
    Ok(())
}

#[test]
fn a_commit_clears_the_mark_that_statistics_are_accurate() -> Result<()> {
    let (lake, table) = (lake(Format::Iceberg), "commit_statistics");
    let (iceberg, key) = (create(lake, table, &[]), "COLUMN_STATS_ACCURATE");
    let mut record = client().table_to_change(&table.parse()?)?;
    let mark = r#"{"BASIC_STATS":"true","COLUMN_STATS":{"id":"true"}}"#;
    record.record.properties.insert(key.into(), mark.into());
    client().swap_table(record, None)?;
    assert!(client().table(&table.parse()?)?.properties.contains_key(key));
    append(&iceberg, table, ids([1]))?;
    assert!(!client().table(&table.parse()?)?.properties.contains_key(key));
    Ok(())
}

#[test]
fn a_commit_that_is_repeated_after_a_compaction_adds_nothing() -> Result<()> {
    let (lake, table) = (lake(Format::Iceberg), "commit_compacted");
    let iceberg = create(lake, table, &[]);
    let destination = iceberg.prepare(table)?;
    let written = [write(&destination, ids([1, 2]))?];
    let first = iceberg.commit(&destination, &written)?;
    lake.run(table, &["INSERT OVERWRITE {t} SELECT * FROM {t}", "INSERT INTO {t} VALUES (3)"])?;
    assert_eq!(iceberg.commit(&destination, &written)?, first);
    assert_eq!(stored(lake, table), [1, 2, 3]);
    Ok(())
}

#[test]
fn an_output_that_fails_does_not_invite_a_second_append() -> Result<()> {
    let (lake, table, scratch) = (lake(Format::Iceberg), "commit_output", tempfile::tempdir()?);
    create(lake, table, &[]);
    let (file, rows) = (scratch.path().join("rows.arrow"), ids([1]));
    let mut writer =
        arrow_ipc::writer::StreamWriter::try_new(fs::File::create(&file)?, &rows.schema())?;
    writer.write(&rows).and_then(|()| writer.finish())?;
    let (file, absent) = (file.to_str().unwrap(), scratch.path().join("absent/summary"));

    cli_fails(&["iceberg", "append", table, file, "-o", absent.to_str().unwrap()], 11, "absent");
    cli_fails(&["iceberg", "create", "unmade", file, "-o", absent.to_str().unwrap()], 11, "absent");
    cli_fails(&["iceberg", "append", table, file, "-o", file], 2, "would replace the input");
    assert!(stored(lake, table).is_empty() && client().table(&"unmade".parse()?).is_err());
    let said = cli(&["iceberg", "append", table, file, "-o", "/dev/full"]);
    assert!(said.contains("the rows were added") && said.contains("1 rows in 1 files"), "{said}");
    assert_eq!(stored(lake, table), [1]);
    Ok(())
}

#[test]
fn a_writer_killed_at_any_step_leaves_a_readable_table() -> Result<()> {
    let (lake, scratch) = (lake(Format::Iceberg), tempfile::tempdir()?);
    let (file, rows) = (scratch.path().join("rows.arrow"), ids([2, 3]));
    let mut writer =
        arrow_ipc::writer::StreamWriter::try_new(fs::File::create(&file)?, &rows.schema())?;
    writer.write(&rows).and_then(|()| writer.finish())?;
    let (mut counts, mut queries) = (Vec::new(), Vec::new());
    // Files are written between calls, so killing the writer at each call covers every state that
    // the table can be left in.
    for fatal in 0.. {
        // Each case gets its own table, because a dead writer's lock stays until it expires.
        let table = format!("commit_killed_{fatal}");
        append(&create(lake, &table, &[]), &table, ids([1]))?;
        let child = Arc::new(Mutex::new(None::<std::process::Child>));
        let victim = child.clone();
        let gate = Gate::new(METASTORE.port, move |method, earlier| {
            let is_due = method != "set_ugi"
                && earlier.iter().filter(|call| *call != "set_ugi").count() == fatal;
            let Some(_) = is_due.then(|| victim.lock().unwrap().as_mut().unwrap().kill().unwrap())
            else {
                return Step::Pass;
            };
            Step::LoseRequest
        })?;
        let mut append = command(&[
            "iceberg",
            "append",
            &table,
            file.to_str().unwrap(),
            "--metastore",
            &gate.uri,
        ]);
        let mut slot = child.lock().unwrap();
        *slot = Some(append.stdout(Stdio::null()).spawn()?);
        drop(slot);
        let status = loop {
            thread::sleep(std::time::Duration::from_millis(20));
            if let Some(status) = child.lock().unwrap().as_mut().unwrap().try_wait()? {
                break status;
            }
        };
        let has_swapped = gate
            .calls()
            .split_last()
            .is_some_and(|(_, done)| done.iter().any(|call| call == ALTER));
        assert_eq!(
            stored(lake, &table),
            [1, 2, 3][..if has_swapped { 3 } else { 1 }],
            "{:?}",
            gate.calls()
        );
        counts.push(if has_swapped { "3" } else { "1" });
        queries.push(format!("(SELECT count(DISTINCT id) FROM {table})"));
        if status.code().is_some() {
            assert!(status.success() && fatal > 6);
            break;
        }
    }
    assert_eq!(lake.sql(&format!("SELECT {}", queries.join(", ")))?, [counts.join(" | ")]);
    Ok(())
}
