//! Tests tables that Hive wrote, with Hadoop's own connectors, to emulators of Azure's and Google's
//! stores. `cargo xtask emulators` runs this with only loopback available.
#![cfg(test)]

#[path = "storage/faults.rs"]
mod faults;

use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;
use hive_reader::{ErrorKind, Hive, NewTable, Route};
use integration::fixture::hold_ddl;
use integration::lab::{Emulators, HIVE_4_0, Lab, Lifetime, free_port};
use integration::rows;

const ROWS: &str = "SELECT id, concat('row ', id), timestamp'2026-01-31 09:30:00', array(id / 4), \
                    IF(id % 2 = 0, 'a/b %é', 'plain') FROM (SELECT posexplode(split(space(4999), ' ')) AS (id, x)) n";

static LAB: LazyLock<(Emulators, Lab)> = LazyLock::new(|| {
    let emulators = Emulators::start().unwrap();
    let settings = emulators.hadoop_settings();
    let settings: Vec<_> = settings.iter().map(|(key, value)| (&**key, &**value)).collect();
    let jars = HIVE_4_0.jars().unwrap().with(&Emulators::install().unwrap()[2]);
    (emulators, Lab::start_from(jars, Lifetime::Tethered, &settings, &[]).unwrap())
});

#[derive(Clone, Copy, Debug, PartialEq)]
enum Store {
    Azure,
    Google,
}

const STORES: [Store; 2] = [Store::Azure, Store::Google];

impl Store {
    fn root(self) -> String {
        match self {
            Store::Azure => format!("wasb://lake@{}", Emulators::ACCOUNT_HOST),
            Store::Google => "gs://lake".into(),
        }
    }

    fn port(self) -> u16 {
        if self == Store::Azure { Emulators::AZURITE_PORT } else { LAB.0.gcs_port }
    }

    /// The storage options that lead to `port`. The credentials come from Hive's site file.
    fn options(self, port: u16) -> [String; 3] {
        let address = match self {
            Store::Azure => format!("azure_endpoint=http://127.0.0.1:{port}/devstoreaccount1"),
            Store::Google => format!("google_base_url=http://127.0.0.1:{port}"),
        };
        [address, "allow_http=true".into(), format!("site_file={}", hive_site())]
    }

    fn cli(self, arguments: &[&str]) -> (i32, String) {
        self.cli_through(self.port(), arguments)
    }

    fn cli_through(self, port: u16, arguments: &[&str]) -> (i32, String) {
        let options = self.options(port).map(|option| format!("--storage-option={option}"));
        cli(&[arguments, &options.each_ref().map(String::as_str)].concat())
    }

    /// Creates a table of 5,000 rows, and returns its name.
    fn create(self, name: &str, format: &str) -> String {
        let table = format!("{name}_{self:?}").to_lowercase();
        run(&format!(
            "CREATE EXTERNAL TABLE {table} (id int, name string, t timestamp, parts array<double>) \
             PARTITIONED BY (k string) STORED AS {format} LOCATION '{}/{table}'",
            self.root()
        ));
        run(&format!("INSERT INTO {table} {ROWS}"));
        table
    }

    fn hive(self) -> Result<Hive> {
        let builder = Hive::builder().url(&LAB.1.server.url());
        let builder = builder.option("metastore", format!("127.0.0.1:{}", LAB.1.metastore_port));
        let options = self.options(self.port()).into_iter();
        Ok(options.fold(builder, |builder, it| builder.option("storage_option", it)).build()?)
    }

    #[track_caller]
    fn verify(self, table: &str, rows: usize) {
        let verified = self.cli(&["verify", table, "--split-size", "20kB"]);
        assert_eq!(verified, (0, format!("equal: {rows} rows\n")), "{table}");
    }
}

fn hive_site() -> String {
    LAB.1.server.folder.join("hive-site.xml").display().to_string()
}

fn cli(arguments: &[&str]) -> (i32, String) {
    cli_with(&[], arguments)
}

fn cli_with(variables: &[(&str, &str)], arguments: &[&str]) -> (i32, String) {
    let (mut command, lab) = (Command::new(env!("CARGO_BIN_EXE_hive-reader")), &LAB.1);
    command.env_clear().envs(variables.iter().copied());
    command.args(["--url", &lab.server.url(), "--show-server-message"]);
    command.args(["--metastore", &format!("127.0.0.1:{}", lab.metastore_port)]);
    let output = command.args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn run(sql: &str) {
    let _turn = hold_ddl();
    assert_eq!(cli(&["query", sql]), (0, String::new()), "{sql}");
    LAB.0.restore_content_types().unwrap();
}

#[test]
fn each_file_format_reads_as_in_hive() {
    for store in STORES {
        for format in ["parquet", "orc", "textfile", "avro"] {
            store.verify(&store.create(format, format), 5000);
        }
    }
}

#[test]
fn a_transactional_table_loses_its_deleted_rows() {
    for store in STORES {
        let database = format!("managed_{store:?}").to_lowercase();
        run(&format!("CREATE DATABASE {database} MANAGEDLOCATION '{}/{database}'", store.root()));
        run(&format!(
            "CREATE TABLE {database}.t (id int, name string, t timestamp, parts array<double>) \
             PARTITIONED BY (k string) STORED AS orc TBLPROPERTIES ('transactional'='true')"
        ));
        run(&format!("INSERT INTO {database}.t {ROWS}"));
        run(&format!("DELETE FROM {database}.t WHERE id % 5 = 0"));
        store.verify(&format!("{database}.t"), 4000);

        run(&format!(
            "CREATE TABLE {database}.emptied (id int) STORED AS orc \
             TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')"
        ));
        run(&format!("INSERT INTO {database}.emptied VALUES (1)"));
        run(&format!(
            "INSERT OVERWRITE TABLE {database}.emptied SELECT id FROM {database}.t WHERE id < 0"
        ));
        store.verify(&format!("{database}.emptied"), 0);
        // A base that is an empty folder must not pass for an empty file.
        shell(&["-rm", &format!("{}/{database}/emptied/base_*/*", store.root())]).unwrap();
        let (code, said) =
            store.cli(&["read", &format!("{database}.emptied"), "--route", "direct"]);
        assert!(code == 8 && said.contains("a base has no file"), "{store:?}: {said}");
    }
}

#[test]
fn an_empty_folder_is_read_and_a_missing_one_is_refused() {
    for store in STORES {
        let (table, root) = (format!("hollow_{store:?}").to_lowercase(), store.root());
        let read = || store.cli(&["read", &table, "--route", "direct"]);
        run(&format!(
            "CREATE EXTERNAL TABLE {table} (id int) STORED AS orc LOCATION '{root}/{table}'"
        ));
        assert_eq!(read(), (0, "id\n".into()), "{store:?}");
        run(&format!("ALTER TABLE {table} SET LOCATION '{root}/nowhere'"));
        let (code, said) = read();
        assert!(code == 8 && said.contains("the location does not exist here"), "{said}");
    }
}

/// S3's first page ends at this count, and a store that stops there is refused.
#[test]
fn a_folder_of_exactly_a_thousand_files_is_listed_whole() -> Result<()> {
    let tables = STORES.map(|store| (store, format!("thousand_{store:?}").to_lowercase()));
    for (store, table) in &tables {
        run(&format!(
            "CREATE EXTERNAL TABLE {table} (id int) LOCATION '{}/thousand'",
            store.root()
        ));
    }
    // Google's connector marks the folder with an object, which its listing counts.
    for (names, files) in [("[1-999]", 999), ("1000", 1000)] {
        LAB.0.put(&format!("thousand/{names}"), "7")?;
        for (store, table) in &tables {
            let (code, text) = store.cli(&["explain", table, "--route", "direct"]);
            assert!(code == 0 && text.contains(&format!("files: {files} of")), "{store:?}: {text}");
        }
    }
    Ok(())
}

/// Runs Hadoop's own shell, with its connectors.
fn shell(arguments: &[&str]) -> Result<()> {
    let mut java = LAB.1.jars().java(&LAB.1.server.folder);
    java.args(["-XX:TieredStopAtLevel=1", "org.apache.hadoop.fs.FsShell"]);
    let _turn = hold_ddl();
    integration::machine::output(java.args(arguments))?;
    LAB.0.restore_content_types()
}

#[test]
fn a_hudi_table_has_its_logs_merged() -> Result<()> {
    for store in STORES {
        let table = format!("hudi_{store:?}").to_lowercase();
        let location = format!("{}/{table}", store.root());
        run(&format!("CREATE DATABASE for_{table} LOCATION '{}/for_{table}'", store.root()));
        let files =
            concat!("file:", env!("CARGO_MANIFEST_DIR"), "/tests/storage/format-1/tables/hudi");
        shell(&["-cp", "-d", files, &location])?;
        let (hive, turn) = (store.hive()?, hold_ddl());
        hive.metastore()?.create_table(&NewTable::datasource(
            &table,
            "name string",
            "hudi",
            &location,
        ))?;
        drop(turn);
        let names = rows::sorted(hive.table(&table)?.route(Route::Direct).select(["name"]).read())?;
        assert_eq!(names.join(" "), r#""changed" "n1" "n5" "n6" "n7""#, "{store:?}");
    }
    Ok(())
}

/// fake-gcs-server takes no upload through the XML API, so only Azurite is written to.
#[test]
fn an_iceberg_table_is_written_to_azure() -> Result<()> {
    let (store, folder) = (Store::Azure, tempfile::tempdir()?);
    let input = folder.path().join("rows.parquet").display().to_string();
    assert_eq!(store.cli(&["read", &store.create("source", "orc"), "--output", &input]).0, 0);
    let (location, turn) = (format!("{}/appended", store.root()), hold_ddl());
    let (code, said) =
        store.cli(&["iceberg", "create", "appended", &input, "--location", &location]);
    drop(turn);
    assert!(code == 0 && said.starts_with("appended: 5000 rows"), "{said}");
    let read = |table| rows::sorted(store.hive()?.table(table)?.route(Route::Direct).read());
    assert!(read("appended")? == read("source_azure")?);
    Ok(())
}

#[test]
fn storage_that_cannot_be_read_is_refused_and_its_identity_is_named() -> Result<()> {
    for (store, source) in
        STORES.into_iter().zip(["an account key in the site files", "no credentials"])
    {
        let table = store.create("guarded", "orc");
        let (code, said) = store.cli(&["explain", &table, "--route", "direct"]);
        assert!(
            code == 0 && said.contains(&format!("identity: {} with {source}", store.root())),
            "{said}"
        );
        let (code, said) = store.cli_through(free_port()?, &["read", &table, "--route", "direct"]);
        assert!(code == 8 && said.contains("Connection refused"), "{said}");
        let (code, text) = store.cli_through(free_port()?, &["read", &table, "--route", "auto"]);
        assert_eq!((code, text.lines().count()), (0, 5001));
    }
    // Google's address is in the site file too.
    let site = format!("site_file={}", hive_site());
    assert_eq!(cli(&["verify", "guarded_google", "--storage-option", &site]).0, 0);

    let signed = format!("--storage-option=azure_storage_sas_token={}", Emulators::SIGNATURE);
    let (code, said) =
        Store::Azure.cli(&["explain", "guarded_azure", "--route", "direct", &signed]);
    assert!(
        code == 0 && said.contains("with a shared access signature") && !said.contains("sig="),
        "{said}"
    );

    let options =
        Store::Azure.options(Store::Azure.port()).map(|it| format!("--storage-option={it}"));
    let explain =
        ["explain", "guarded_azure", "--route", "direct", &options[0], &options[1], &options[2]];
    let another = [("AZURE_STORAGE_ACCOUNT_NAME", "another"), ("AZURE_STORAGE_SAS_TOKEN", "sig=1")];
    let (code, said) = cli_with(&another, &explain);
    assert!(code == 0 && said.contains("with an account key in the site files"), "{said}");

    let wrong = "--storage-option=azure_storage_account_key=aHVudGVyMg==";
    let (code, said) = Store::Azure.cli(&["read", "guarded_azure", "--route", "direct", wrong]);
    let reason = "AuthorizationFailure; it was asked with an account key in the storage options";
    assert!(code == 8 && said.contains(reason) && !said.contains("aHVudGVyMg"), "{said}");
    Ok(())
}

#[test]
fn a_file_replaced_since_planning_is_an_error() -> Result<()> {
    for store in STORES {
        let (hive, table) = (store.hive()?, store.create("replaced", "orc"));
        let split = hive.table(&table)?.route(Route::Direct).plan()?.into_splits().remove(0);
        run(&format!("INSERT OVERWRITE TABLE {table} {}", ROWS.replace("'row '", "'new '")));
        let error = rows::batches(hive.read_split(split)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Storage && error.to_string().contains("changed"),
            "{error}"
        );
    }
    Ok(())
}

#[test]
fn a_store_that_fails_gives_every_row_or_an_error() {
    for store in STORES {
        let table = &*store.create("flaky", "parquet").leak();
        faults::give_every_row_or_an_error(store.port(), 5001, move |port| {
            store.cli_through(
                port,
                &["read", table, "--route", "direct", "--storage-option=timeout=3s"],
            )
        });
    }
}
