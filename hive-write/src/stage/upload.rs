//! Sends Parquet files through HiveServer2, for a user who can reach no storage.
//!
//! `VALUES` would be slow to compile, and cannot say an empty array or, in Hive 2, any nested value.
//! So each file travels as one Base64 literal into a temporary table whose output format writes a
//! string's bytes as they are. That table is then altered to Parquet, with the files' columns.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use hive_model::Field;

use super::TemporaryTables;
use crate::encode::{Part, Sizes};
use crate::{Error, Link, WriteHandle, WritePhase, sql};

/// Each file costs a job, and Hive copies a statement many times while it compiles it.
pub(super) const SIZES: Sizes = Sizes { row_group: 2 << 20, file: 4 << 20 };
const MAX_MIB: u64 = 128;
/// Only one very large row makes a file this large. HiveServer2 takes messages of 100 MB.
const MAX_FILE_MIB: usize = 16;

/// ISO 8859-1 has one character for each byte, so that any bytes pass through a string unchanged.
const RAW_BYTES: &str = "(bytes string) \
    ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' \
    WITH SERDEPROPERTIES ('serialization.encoding'='ISO-8859-1') \
    STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat' \
    OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveBinaryOutputFormat'";

#[derive(Default)]
pub(crate) struct Upload {
    files: Vec<(Part, Bytes)>,
}

impl Upload {
    pub(super) fn put(&mut self, part: Part, file: Bytes) -> Result<(), Error> {
        if file.len() > MAX_FILE_MIB << 20 {
            return Err(too_large(format!(
                "some rows are too long for one statement of {MAX_FILE_MIB} MiB"
            )));
        }
        self.files.push((part, file));
        Ok(())
    }

    pub(super) fn send(
        &mut self,
        part: Part,
        columns: &[Field],
        tables: &mut TemporaryTables,
        link: &mut Link,
        handle: &WriteHandle,
    ) -> Result<String, Error> {
        let table = tables.create(link, "TABLE", RAW_BYTES)?;
        let files: Vec<_> = self.files.extract_if(.., |(of, _)| *of == part).collect();
        for (sent, (_, file)) in files.iter().enumerate() {
            handle.enter(WritePhase::Uploading, Some(sent as f64 / files.len() as f64));
            // `explode` keeps the optimiser from folding the bytes into a literal, which it would
            // then unescape.
            link.run(&format!(
                "INSERT INTO TABLE {table} SELECT decode(unbase64(file), 'ISO-8859-1') \
                 FROM (SELECT explode(array('{}')) AS file) upload",
                BASE64_STANDARD.encode(file)
            ))?;
        }
        link.run(&format!("ALTER TABLE {table} REPLACE COLUMNS ({})", sql::columns(columns)?))?;
        link.run(&format!("ALTER TABLE {table} SET FILEFORMAT PARQUET"))?;
        Ok(table)
    }
}

pub(super) fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_MIB << 20 {
        return Err(too_large(format!(
            "the data is over {MAX_MIB} MiB, which is the most that goes through HiveServer2"
        )));
    }
    Ok(())
}

fn too_large(problem: String) -> Error {
    Error::unsupported(format!("{problem}; set staging to a folder that Hive can read"))
}
