//! Checks which files belong to a table: partitions of every kind, unusual locations, and stray
//! files in a folder.

use std::fs;

use anyhow::Result;

use super::Expect::{Refusal, Rows};
use super::by_hive::FORMATS;
use super::{Suite, Tables, data_file};

pub(super) const TABLES: Tables = &[text_keys, typed_keys, places, mislabelled, altered, folders];
pub(super) const CORE: Tables = &[text_keys];

impl Suite {
    /// Copies a file of `id int` with the rows 1, 2 and 3 into `folder`, and returns the folder's
    /// path.
    fn place(&self, format: &str, folder: &str) -> Result<String> {
        let seed = format!("seed_{format}");
        if !self.folder(&seed).exists() {
            self.declare(&seed, "id int", &format!("STORED AS {format}"), &seed)?;
            self.run(&format!("INSERT INTO {seed} VALUES (1), (2), (3)"))?;
        }
        fs::create_dir_all(self.folder(folder))?;
        fs::copy(data_file(&self.folder(&seed))?, self.folder(folder).join("data"))?;
        Ok(self.folder(folder).display().to_string())
    }

    fn add_partition(&self, table: &str, spec: &str, location: &str) -> Result<()> {
        self.run(&format!("ALTER TABLE {table} ADD PARTITION ({spec}) LOCATION '{location}'"))
    }
}

fn text_keys(suite: &mut Suite) -> Result<()> {
    for format in FORMATS {
        let table = format!("text_keys_{format}");
        suite.declare(
            &table,
            "id int",
            &format!("PARTITIONED BY (k string) STORED AS {format}"),
            &table,
        )?;
        suite.run(&format!(
            r"INSERT INTO {table} PARTITION (k) SELECT posexplode(array('plain', 'Plain', 'a/b', 'a=b', '100%', '%41',
              'a b ', 'a+b', 'a:b#1', 'it\'s', 'é日本', 'a,b', '*', '', NULL))"
        ))?;
        let filters = [
            "k = 'a/b'",
            "k IN ('%41', 'a b ')",
            "k LIKE 'a_b%'",
            "k IS NULL",
            "k > 'a' AND id < 9",
            "k = 'plain' OR id = 3",
        ];
        suite.check(&table, Rows(15), &filters);
    }
    Ok(())
}

fn typed_keys(suite: &mut Suite) -> Result<()> {
    const KEYS: &str = "n int, big bigint, flag boolean, day date, price decimal(5,2), x double, code char(3), v varchar(4), t timestamp";
    for format in FORMATS {
        let table = format!("typed_keys_{format}");
        suite.declare(
            &table,
            "id int",
            &format!("PARTITIONED BY ({KEYS}) STORED AS {format}"),
            &table,
        )?;
        suite.run(&format!(
            "INSERT INTO {table} PARTITION (n, big, flag, day, price, x, code, v, t) VALUES \
             (1, -7, 9223372036854775807, true, '2026-01-31', 1.5, 0.25, 'a', 'é', '2026-01-31 09:30:00.5'), \
             (2, 0, 0, false, '1500-01-01', -999.99, 1E10, 'abc', 'abcd', '1969-12-31 23:59:59'), \
             (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)"
        ))?;
        let filters = [
            "n IS NULL",
            "flag = true",
            "day >= '2026-01-01'",
            "price = 1.50",
            "code = 'a'",
            "x > 1",
            "t < '1970-01-01'",
        ];
        suite.check(&table, Rows(3), &filters);
    }
    // Other tools write partition values in these forms.
    for (table, month, expect) in
        [("padded_keys", "01", Rows(3)), ("odd_keys", "1.5", Refusal("not a plain int"))]
    {
        let location = suite.place("parquet", &format!("{table}/month={month}"))?;
        suite.declare(table, "id int", "PARTITIONED BY (month int) STORED AS parquet", table)?;
        suite.run(&format!(
            "SET hive.typecheck.on.insert=false; ALTER TABLE {table} ADD PARTITION (month='{month}') LOCATION '{location}'"
        ))?;
        suite.check(table, expect, &[]);
    }
    for (number, key) in ["int", "bigint", "decimal(5,2)", "date", "timestamp"].iter().enumerate() {
        let table = format!("worded_keys_{number}");
        let location = suite.place("parquet", &format!("{table}/k=nan"))?;
        suite.declare(
            &table,
            "id int",
            &format!("PARTITIONED BY (k {key}) STORED AS parquet"),
            &table,
        )?;
        suite.run(&format!(
            "SET hive.typecheck.on.insert=false; ALTER TABLE {table} ADD PARTITION (k='nan') LOCATION '{location}'"
        ))?;
        suite.check(&table, Rows(3), &["k IS NULL", "k IS NOT NULL"]);
    }
    Ok(())
}

fn places(suite: &mut Suite) -> Result<()> {
    for format in FORMATS {
        let table = format!("places_{format}");
        suite.declare(
            &table,
            "id int",
            &format!("PARTITIONED BY (k int) STORED AS {format}"),
            &table,
        )?;
        suite.place(format, &format!("{table}/k=9"))?;
        for (key, folder) in [(1, format!("{table}/k=1")), (2, format!("far away/{format}/k=7"))] {
            suite.add_partition(&table, &format!("k={key}"), &suite.place(format, &folder)?)?;
        }
        suite.add_partition(&table, "k=4", &suite.place(format, &format!("{table}/gone"))?)?;
        fs::remove_dir_all(suite.folder(&format!("{table}/gone")))?;
        suite.check(&table, Rows(6), &["k = 2", "k = 9"]);

        fs::remove_dir_all(suite.folder(&format!("far away/{format}")))?;
        suite.check(&table, Refusal("does not exist here"), &["k = 1"]);
        suite.add_partition(&table, "k=3", &suite.place(format, &format!("{table}/k=1"))?)?;
        suite.check(&table, Refusal("share files"), &["k = 3"]);
    }
    Ok(())
}

fn mislabelled(suite: &mut Suite) -> Result<()> {
    suite.place("parquet", "mislabelled")?;
    suite.view("mislabelled", "id int", "orc", "mislabelled", Refusal("not ORC"))?;
    suite.view("mislabelled_avro", "id int", "avro", "mislabelled", Refusal("not Avro"))?;
    suite.view("unknown_format", "id int", "rcfile", "mislabelled", Refusal("RCFileInputFormat"))
}

/// Alters tables without `CASCADE`, so that existing partitions keep their old columns.
fn altered(suite: &mut Suite) -> Result<()> {
    for format in FORMATS {
        let table = format!("altered_{format}");
        suite.declare(
            &table,
            "id int",
            &format!("PARTITIONED BY (k int) STORED AS {format}"),
            &table,
        )?;
        suite.add_partition(&table, "k=1", &suite.place(format, &format!("{table}/k=1"))?)?;
        suite.run(&format!("ALTER TABLE {table} ADD COLUMNS (name string)"))?;
        suite.run(&format!("INSERT INTO {table} PARTITION (k=2) VALUES (4, 'new')"))?;
        suite.check(&table, Rows(4), &["name IS NULL", "name = 'new'"]);

        let unless_orc = |rows| if format == "orc" { Rows(rows) } else { Refusal("CASCADE") };
        suite.run(&format!("INSERT INTO {table} PARTITION (k=1) VALUES (5, 'hidden')"))?;
        suite.check(&table, unless_orc(5), &["k = 2"]);
        suite.run(&format!("ALTER TABLE {table} CHANGE id id bigint"))?;
        suite.check(&table, unless_orc(5), &[]);
    }
    Ok(())
}

fn folders(suite: &mut Suite) -> Result<()> {
    for format in FORMATS {
        let with = |suite: &Suite, name: &str, inner: &[&str]| -> Result<String> {
            let table = format!("{name}_{format}");
            inner
                .iter()
                .try_for_each(|inner| suite.place(format, &format!("{table}/{inner}")).map(drop))?;
            Ok(table)
        };
        let table = with(suite, "littered", &["", "_temporary", ".hive-staging"])?;
        // Hive 3 itself fails on an empty Parquet file.
        let empty = if format == "orc" || suite.is_hive_4 { "empty" } else { "_empty" };
        for (name, contents) in [("_SUCCESS", "x"), (".other.crc", "x"), (empty, "")] {
            fs::write(suite.folder(&table).join(name), contents)?;
        }
        fs::copy(suite.folder(&table).join("data"), suite.folder(&table).join("copy.txt#1"))?;
        suite.view(&table, "id int", format, &table, Rows(6))?;

        let table = with(suite, "nested", &["", "HIVE_UNION_SUBDIR_1", "a/b"])?;
        let on_tez = if suite.is_hive_4 { Rows(9) } else { Refusal("subfolder") };
        suite.view(&table, "id int", format, &table, on_tez)?;
        suite.options =
            vec![("hiveconf.mapreduce.input.fileinputformat.input.dir.recursive", "true")];
        suite.check(&table, Rows(9), &[]);
        suite.options.clear();

        let table = with(suite, "under_hidden", &[".hidden/inner"])?;
        suite.view(&table, "id int", format, &format!("{table}/.hidden/inner"), Rows(3))?;
        let table = with(suite, "hidden", &["_own"])?;
        suite.view(&table, "id int", format, &format!("{table}/_own"), Refusal("hidden"))?;
        let table = with(suite, "pattern", &["a*"])?;
        suite.view(&table, "id int", format, &format!("{table}/a*"), Refusal("pattern"))?;
        let table = with(suite, "like_acid", &["delta_0000001_0000001"])?;
        suite.view(&table, "id int", format, &table, Refusal("transactional"))?;
        let table = with(suite, "like_delta", &["", "_delta_log"])?;
        suite.view(&table, "id int", format, &table, Refusal("Delta"))?;
        suite.view(
            &format!("empty_{format}"),
            "id int",
            format,
            &format!("empty_{format}"),
            Rows(0),
        )?;
    }
    Ok(())
}
