//! Tests overwrites of Iceberg tables that Spark wrote, with Spark as the reader and the rival.

use std::fs;
use std::sync::Arc;

use anyhow::Result;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use hive_reader::WriteMode::{self, Append, Overwrite, OverwritePartitions};
use hive_reader::{Appended, DataFiles, Destination, Error, ErrorKind, Iceberg, Reached};
use integration::formats::Lake;
use integration::lab::Format;
use integration::proxy::Step;
use integration::rows;

use crate::commits::{ALTER, is_first, locks, through, write};
use crate::{files, folder, lake};

const COLUMNS: &str = "id bigint, k string";
const MERGE_ON_READ: &str = "'write.delete.mode'='merge-on-read'";

/// A write whose files are ready to be committed.
struct Staged(Destination, [DataFiles; 1]);

impl Staged {
    /// Each row is an `id` and a `k`. An empty `k` stands for NULL.
    fn rows(table: &str, rows: &[(i64, &str)]) -> Result<Staged> {
        let ids = Int64Array::from_iter_values(rows.iter().map(|row| row.0));
        let keys = rows.iter().map(|row| Some(row.1).filter(|key| !key.is_empty()));
        let columns =
            [("id", Arc::new(ids) as ArrayRef), ("k", Arc::new(StringArray::from_iter(keys)))];
        let destination = iceberg().prepare(table)?;
        let written = write(&destination, RecordBatch::try_from_iter(columns)?)?;
        Ok(Staged(destination, [written]))
    }

    /// Stages the table's own rows that pass `filter`.
    fn own(table: &str, filter: &str) -> Result<Staged> {
        let destination = iceberg().prepare(table)?;
        let mut writer = iceberg().writer(&destination)?;
        for batch in rows::batches(spark().scan(table)?.filter_sql(filter)?.read())? {
            writer.write(&batch)?;
        }
        Ok(Staged(destination, [writer.finish()?]))
    }

    fn commit(&self, mode: WriteMode) -> Result<Appended, Error> {
        iceberg().commit_as(&self.0, &self.1, mode)
    }

    /// Checks that the commit fails, and leaves the table's metadata folder as it was.
    #[track_caller]
    fn fails(&self, table: &str, mode: WriteMode, kind: ErrorKind, words: &str) {
        let metadata = || files(&folder(spark(), table).join("metadata"), "");
        let (before, error) = (metadata(), self.commit(mode).unwrap_err());
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
        assert_ne!(error.reached(), Reached::MaybeExecuted);
        assert_eq!(metadata(), before);
    }
}

fn spark() -> &'static Lake {
    lake(Format::Iceberg)
}

fn iceberg() -> Iceberg {
    spark().hive(&[]).unwrap().iceberg()
}

fn delete_by_equality(ids: &str) -> String {
    format!("SELECT java_method('EqualityDeletes', 'commit', 'default.{{t}}', 'id', '{ids}')")
}

/// Checks the table's ids, as Spark reads them and as we do.
#[track_caller]
fn assert_ids(table: &str, expected: &[i64]) {
    let ours = rows::lines(spark().scan(table).unwrap().select(["id"]).read()).unwrap();
    for lines in [spark().sql(&format!("SELECT id FROM {table}")).unwrap(), ours] {
        let mut ids: Vec<i64> = lines.iter().map(|id| id.parse().unwrap()).collect();
        ids.sort();
        assert_eq!(ids, expected, "{table}");
    }
}

/// The operation and the summary of the current snapshot, less what tells of its writer and sizes.
fn summary(table: &str) -> Result<Vec<String>> {
    spark().sql(&format!(
        "SELECT operation, key, value FROM (SELECT * FROM default.{table}.snapshots ORDER BY \
         committed_at DESC LIMIT 1) LATERAL VIEW explode(summary) s WHERE key RLIKE \
         '^(added|deleted|removed|total|changed|replace)-' AND key NOT LIKE '%size' ORDER BY key"
    ))
}

/// Checks the totals that the metastore has from the summary against Spark's list of the files.
fn check_totals(table: &str) -> Result<()> {
    let record = spark().hive(&[])?.metastore()?.table(table)?;
    let stated = ["numFiles", "numRows", "totalSize"].map(|key| record.properties[key].clone());
    let counted = spark().sql(&format!(
        "SELECT count_if(content = 0), coalesce(sum(IF(content = 0, record_count, 0)), 0), \
         coalesce(sum(coalesce(content_size_in_bytes, file_size_in_bytes)), 0) \
         FROM default.{table}.files"
    ))?;
    assert_eq!(counted, [stated.join(" | ")]);
    Ok(())
}

#[test]
fn partitions_and_tables_are_replaced_in_every_format_version() -> Result<()> {
    for version in 1..=3 {
        let (lake, table) = (spark(), &format!("over_v{version}"));
        let deletes = if version == 1 { "'a'='b'" } else { MERGE_ON_READ };
        lake.create(table, COLUMNS, "k", &format!("'format-version'='{version}', {deletes}"))?;
        lake.run(table, &[
            "INSERT INTO {t} SELECT id, element_at(array('a', 'b', NULL), CAST(id / 3 AS int) + 1) \
             FROM range(0, 9, 1, 1)",
            "DELETE FROM {t} WHERE id IN (1, 4, 7)",
        ])?;
        let lineage = if version == 3 { "_row_id, _last_updated_sequence_number" } else { "_file" };
        let kept =
            || lake.sql(&format!("SELECT id, {lineage} FROM {table} WHERE k = 'b' ORDER BY 1"));
        let before = kept()?;

        let staged = Staged::rows(table, &[(10, "a"), (11, "a"), (12, ""), (13, "c")])?;
        let done = staged.commit(OverwritePartitions)?;
        assert_eq!((done.rows, done.files), (4, 3));
        assert_ids(table, &[3, 5, 10, 11, 12, 13]);
        assert_eq!(kept()?, before);
        check_totals(table)?;

        // Spark makes the same change from the same snapshot, and must describe it as we did.
        let ours = summary(table)?;
        let parent = lake.sql(&format!(
            "SELECT parent_id FROM default.{table}.snapshots WHERE snapshot_id = {}",
            done.snapshot_id.unwrap()
        ))?;
        lake.run(
            table,
            &[
                &format!("CALL system.rollback_to_snapshot('default.{{t}}', {})", parent[0]),
                "SET spark.sql.sources.partitionOverwriteMode=dynamic; INSERT OVERWRITE {t} \
             VALUES (10, 'a'), (11, 'a'), (12, NULL), (13, 'c')",
            ],
        )?;
        assert_eq!(ours, summary(table)?);

        Staged::rows(table, &[(20, "b"), (21, "d")])?.commit(Overwrite)?;
        lake.run(table, &["INSERT INTO {t} VALUES (22, 'd')"])?;
        Staged::rows(table, &[(23, "b")])?.commit(Append)?;
        assert_ids(table, &[20, 21, 22, 23]);
        check_totals(table)?;
        if version == 3 {
            assert_eq!(lake.sql(&format!("SELECT count(DISTINCT _row_id) FROM {table}"))?, ["4"]);
        }
    }
    Ok(())
}

#[test]
fn a_commit_by_spark_conflicts_only_if_it_changes_what_is_replaced() -> Result<()> {
    let (lake, table, words) = (spark(), "over_rivals", "another writer changed the rows");
    lake.create(table, COLUMNS, "k", MERGE_ON_READ)?;
    let staged = Staged::rows(table, &[(10, "a")])?;
    lake.run(table, &["INSERT INTO {t} VALUES (1, 'a'), (2, 'a'), (3, 'b'), (4, 'b')"])?;
    staged.fails(table, OverwritePartitions, ErrorKind::Conflict, words);
    for rival in ["DELETE FROM {t} WHERE id = 1", "DELETE FROM {t} WHERE k = 'a'"] {
        let staged = Staged::rows(table, &[(10, "a")])?;
        lake.run(table, &[rival])?;
        staged.fails(table, OverwritePartitions, ErrorKind::Conflict, words);
    }

    let (staged, whole) = (Staged::rows(table, &[(10, "a")])?, Staged::rows(table, &[(11, "a")])?);
    lake.run(
        table,
        &[
            "INSERT INTO {t} VALUES (5, 'a0'), (6, NULL)",
            "DELETE FROM {t} WHERE id = 3",
            "CALL system.rewrite_manifests('default.{t}')",
        ],
    )?;
    whole.fails(table, Overwrite, ErrorKind::Conflict, words);
    staged.commit(OverwritePartitions)?;
    assert_ids(table, &[4, 5, 6, 10]);

    let staged = Staged::rows(table, &[(12, "a")])?;
    lake.run(
        table,
        &[
            "INSERT INTO {t} VALUES (7, 'b')",
            "CALL system.expire_snapshots('default.{t}', timestamp'2999-01-01')",
        ],
    )?;
    staged.fails(table, OverwritePartitions, ErrorKind::Conflict, "snapshots were expired");
    // The files are still good for a write that begins now.
    Staged(iceberg().prepare(table)?, staged.1).commit(OverwritePartitions)?;
    assert_ids(table, &[4, 5, 6, 7, 12]);
    assert_eq!(locks(table), 0);
    Ok(())
}

#[test]
fn an_overwrite_that_is_overtaken_during_its_commit_checks_again() -> Result<()> {
    let (lake, table) = (spark(), "over_overtaken");
    lake.create(table, COLUMNS, "k", "'engine.hive.lock-enabled'='false'")?;
    Staged::rows(table, &[(1, "a")])?.commit(Append)?;
    for (id, rival, outcome) in [(2, "b", Ok(())), (3, "a", Err(ErrorKind::Conflict))] {
        let staged = Staged::rows(table, &[(id * 10, "a")])?;
        let rival = Staged::rows(table, &[(id, rival)])?;
        let (overtaken, _gate) = through(lake, move |method, earlier| {
            if is_first(method, ALTER, earlier) {
                rival.commit(Append).unwrap();
            }
            Step::Pass
        });
        let found = overtaken.commit_as(&staged.0, &staged.1, OverwritePartitions);
        assert_eq!(found.map(drop).map_err(|error| error.kind()), outcome);
    }
    assert_ids(table, &[2, 3, 20]);
    Ok(())
}

#[test]
fn a_repeated_overwrite_replaces_nothing_more() -> Result<()> {
    let (lake, table) = (spark(), "over_repeated");
    lake.create(table, COLUMNS, "", "")?;
    let ids = || rows::sorted(lake.scan(table).unwrap().select(["id"]).read()).unwrap();
    let appended = Staged::rows(table, &[(1, "a")])?;
    appended.commit(Append)?;
    appended.fails(table, Overwrite, ErrorKind::Conflict, "in the mode `append`");
    appended.fails(table, OverwritePartitions, ErrorKind::InvalidInput, "the mode `overwrite`");

    for (rows, left) in [(&[][..], &["9"][..]), (&[(2, "a")], &["2", "9"])] {
        for step in [Step::LoseReply, Step::LoseRequest] {
            // The table cannot be reloaded after the swap, so the outcome stays unknown.
            let (cut, _gate) = through(lake, move |call, earlier| match call {
                ALTER => step,
                "get_table_req" if earlier.iter().any(|call| call == ALTER) => Step::LoseRequest,
                _ => Step::Pass,
            });
            let staged = Staged::rows(table, rows)?;
            let error = cut.commit_as(&staged.0, &staged.1, Overwrite).unwrap_err();
            assert_eq!(error.reached(), Reached::MaybeExecuted, "{error}");
            assert_eq!(
                ids().len() == rows.len() && !ids().contains(&"9".into()),
                step == Step::LoseReply
            );
            let settled = staged.commit(Overwrite)?;
            Staged::rows(table, &[(9, "a")])?.commit(Append)?;
            assert_eq!(staged.commit(Overwrite)?, settled);
            assert_eq!(ids(), left);
        }
    }
    assert_ids(table, &[2, 9]);

    let stored = String::from_utf8(iceberg().prepare(table)?.to_bytes())?;
    let stored =
        stored.split(r#","base""#).next().unwrap().replace(r#""format":2"#, r#""format":1"#);
    let released = Destination::from_bytes(format!("{stored}}}").as_bytes())?;
    let staged = Staged(released, Staged::rows(table, &[(3, "a")])?.1);
    staged.fails(table, Overwrite, ErrorKind::InvalidInput, "prepare it again");
    staged.commit(Append)?;
    assert_eq!(ids(), ["2", "3", "9"]);

    let staged = Staged::rows(table, &[(4, "a")])?;
    for manifest in files(&folder(lake, table), "-m0.avro") {
        fs::write(&manifest, fs::read(&manifest)?.split_last().unwrap().1)?;
    }
    staged.fails(table, Overwrite, ErrorKind::Storage, "does not have the length");
    Ok(())
}

#[test]
fn files_of_earlier_partitionings_are_replaced_exactly_or_refused() -> Result<()> {
    let (lake, table) = (spark(), "over_evolved");
    lake.create(table, "id bigint", "", MERGE_ON_READ)?;
    lake.run(
        table,
        &[
            "INSERT INTO {t} VALUES (0)",
            "ALTER TABLE {t} ADD COLUMN k string",
            "INSERT INTO {t} SELECT id, 'a' FROM range(1, 4, 1, 1)",
            "INSERT INTO {t} SELECT id, IF(id < 6, 'm', 'p') FROM range(4, 8, 1, 1)",
            "DELETE FROM {t} WHERE id IN (1, 4)",
            &delete_by_equality("2;5;10"),
            // Spark's copy of a manifest has the latest schema, even for a file that lacks `k`.
            "CALL system.rewrite_manifests('default.{t}')",
            "ALTER TABLE {t} ADD PARTITION FIELD k",
        ],
    )?;
    let mixed = Staged::rows(table, &[(12, "m")])?;
    mixed.fails(
        table,
        OverwritePartitions,
        ErrorKind::Unsupported,
        "earlier partitioning (spec 0)",
    );

    // The equality delete must spare the new row 10, and still hide row 5.
    Staged::rows(table, &[(10, "a"), (11, "")])?.commit(OverwritePartitions)?;
    assert_ids(table, &[6, 7, 10, 11]);
    let staged = Staged::rows(table, &[(13, "a")])?;
    lake.run(table, &[&delete_by_equality("6")])?;
    staged.fails(table, OverwritePartitions, ErrorKind::Conflict, "another writer");

    Staged::rows(table, &[(2, "a"), (6, "m")])?.commit(Overwrite)?;
    assert_ids(table, &[2, 6]);
    assert_eq!(lake.sql(&format!("SELECT count(*) FROM default.{table}.delete_files"))?, ["0"]);
    Ok(())
}

#[test]
fn a_deletion_vector_goes_with_its_file_from_an_earlier_partitioning() -> Result<()> {
    let (lake, table) = (spark(), "over_vectors");
    lake.create(table, COLUMNS, "", &format!("'format-version'='3', {MERGE_ON_READ}"))?;
    lake.run(
        table,
        &[
            "INSERT INTO {t} SELECT id, 'a' FROM range(0, 2, 1, 1)",
            "INSERT INTO {t} SELECT id, 'b' FROM range(2, 4, 1, 1)",
            "DELETE FROM {t} WHERE id IN (0, 2)",
            "ALTER TABLE {t} ADD PARTITION FIELD k",
        ],
    )?;
    Staged::rows(table, &[(10, "a")])?.commit(OverwritePartitions)?;
    assert_ids(table, &[3, 10]);
    assert_eq!(lake.sql(&format!("SELECT count(*) FROM default.{table}.delete_files"))?, ["1"]);
    Ok(())
}

#[test]
fn partitions_are_matched_through_transforms_and_promoted_types() -> Result<()> {
    let (lake, table) = (spark(), "over_transforms");
    let columns =
        "id bigint, n int, price decimal(5,2), ratio float, moment timestamp, code binary";
    let fields = "n, truncate(100, price), ratio, months(moment), bucket(4, n), code";
    lake.create(table, columns, fields, "'format-version'='1'")?;
    // Rows 0 and 1 share every partition value, as do rows 2 and 3, and rows 4 and 5.
    let insert = "INSERT INTO {t} SELECT id, g, -g - id / 100 - 0.01, IF(g = 1, float('NaN'), g), \
                  timestamp_micros((g - 1) * 86400000000 - 500000 - id), unhex('00ff') \
                  FROM (SELECT id, CAST(id / 2 AS int) AS g FROM range(0, 6, 1, 1))";
    lake.run(
        table,
        &[
            insert,
            "ALTER TABLE {t} ALTER COLUMN n TYPE bigint",
            "ALTER TABLE {t} ALTER COLUMN ratio TYPE double",
            "ALTER TABLE {t} ALTER COLUMN price TYPE decimal(20,2)",
        ],
    )?;
    Staged::own(table, "id = 2")?.commit(OverwritePartitions)?;
    assert_ids(table, &[0, 1, 2, 4, 5]);

    // In version 1 the dropped fields stay in the spec, as void ones.
    lake.run(
        table,
        &[
            "ALTER TABLE {t} REPLACE PARTITION FIELD months(moment) WITH days(moment)",
            "ALTER TABLE {t} DROP PARTITION FIELD bucket(4, n)",
        ],
    )?;
    Staged::own(table, "id = 0")?.commit(OverwritePartitions)?;
    lake.run(table, &["ALTER TABLE {t} SET TBLPROPERTIES ('format-version'='2')"])?;
    Staged::own(table, "id = 5")?.commit(OverwritePartitions)?;
    lake.check(table, 3, &["n = 1", "price < -1.5", "moment < '1969-12-31 00:00:00Z'"])?;
    assert_ids(table, &[0, 2, 5]);
    check_totals(table)
}
