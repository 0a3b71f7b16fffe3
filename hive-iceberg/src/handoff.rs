//! What goes to a write's workers and what comes back. Neither holds a credential.
//!
//! Users may keep these bytes. The types here change only by a new format. A destination has
//! format 2, which added its `base`, and a list of data files has format 1.

use std::collections::BTreeMap;
use std::fmt;

use iceberg::spec::{
    DataFile, FormatVersion, PartitionSpec, Schema, StructType, read_data_files_from_avro,
    write_data_files_to_avro,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

pub(crate) const DESTINATION_FORMAT: u64 = 2;
const FILES_FORMAT: u64 = 1;

/// What a worker must know of a table to write files for it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Destination {
    pub(crate) format: u64,
    pub(crate) table: String,
    pub(crate) layout: Layout,
    /// The table's sequence number when the append began. No manifest this old can list its files.
    pub(crate) sequence_number: i64,
    pub(crate) data_folder: String,
    /// The table's properties for writers.
    pub(crate) properties: BTreeMap<String, String>,
    /// The schema and the partition spec are stored in the JSON of Iceberg's specification.
    pub(crate) schema: Schema,
    pub(crate) spec: PartitionSpec,
    /// Format 1 lacks this, so such a destination serves only for an append.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) base: Option<Base>,
}

/// Where a write began, which an overwrite's check for conflicts starts from.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Base {
    /// This is `None` if the table had no snapshot.
    pub(crate) snapshot_id: Option<i64>,
    /// A random id, by which an overwrite that has no files recognises its own snapshot.
    pub(crate) write_id: String,
}

/// What files must agree on with the destination that they are committed to.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layout {
    pub(crate) table_uuid: String,
    pub(crate) schema_id: i32,
    pub(crate) spec_id: i32,
}

/// The paths and column bounds of files that have been written but not yet committed.
#[derive(Clone)]
pub struct DataFiles {
    header: Header,
    /// The files' entries, encoded as in a manifest.
    avro: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    format: u64,
    layout: Layout,
    sequence_number: i64,
    files: usize,
}

impl Destination {
    /// Serializes it for another process, of this release or a later one.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Serializing these types cannot fail. If it did, every reader would refuse the empty
        // result.
        serde_json::to_vec(self).unwrap_or_default()
    }

    /// The reverse of [`to_bytes`](Destination::to_bytes). Whoever wrote the bytes chooses where
    /// files are written with your credentials.
    pub fn from_bytes(bytes: &[u8]) -> Result<Destination, Error> {
        parse(bytes, "a destination", DESTINATION_FORMAT)
    }

    fn partition_type(&self) -> Result<StructType, Error> {
        self.spec.partition_type(&self.schema).map_err(Error::of_definition)
    }
}

impl DataFiles {
    pub(crate) fn new(destination: &Destination, files: Vec<DataFile>) -> Result<DataFiles, Error> {
        let Destination { layout, sequence_number, .. } = destination.clone();
        let (header, mut avro) = (
            Header { format: FILES_FORMAT, layout, sequence_number, files: files.len() },
            Vec::new(),
        );
        write_data_files_to_avro(
            &mut avro,
            files,
            &destination.partition_type()?,
            FormatVersion::V2,
        )
        .map_err(Error::during("describe the files"))?;
        Ok(DataFiles { header, avro })
    }

    /// Serializes it for the process that commits, as a line of JSON followed by Avro.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&serde_json::to_vec(&self.header).unwrap_or_default()[..], b"\n", &self.avro].concat()
    }

    /// The reverse of [`to_bytes`](DataFiles::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<DataFiles, Error> {
        let mut parts = bytes.splitn(2, |byte| *byte == b'\n');
        let header = parse(parts.next().unwrap_or_default(), "a list of data files", FILES_FORMAT)?;
        Ok(DataFiles { header, avro: parts.next().unwrap_or_default().into() })
    }

    /// Deletes the files. Call it only if it is certain that no commit has added them.
    pub fn discard(&self, destination: &Destination, storage: &hive_direct::Storage) {
        let files = self.open(destination).unwrap_or_default();
        crate::blocking::discard(
            storage,
            files.iter().map(|file| file.file_path().into()).collect(),
        );
    }

    pub(crate) fn sequence_number(&self) -> i64 {
        self.header.sequence_number
    }

    pub(crate) fn open(&self, destination: &Destination) -> Result<Vec<DataFile>, Error> {
        let Header { layout, files: count, .. } = &self.header;
        if *layout != destination.layout {
            return Err(Error::Invalid("the files were written for another destination".into()));
        }
        if *count == 0 {
            return Ok(Vec::new());
        }
        let (schema, kinds) = (&destination.schema, destination.partition_type()?);
        let files = read_data_files_from_avro(
            &mut &self.avro[..],
            schema,
            layout.spec_id,
            &kinds,
            FormatVersion::V2,
        );
        files
            .ok()
            .filter(|files| files.len() == *count)
            .ok_or_else(|| damaged("a list of data files"))
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8], what: &str, latest: u64) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    match serde_json::from_slice(bytes).map_err(|_| damaged(what))? {
        Versioned { format } if (1..=latest).contains(&format) => {
            serde_json::from_slice(bytes).map_err(|_| damaged(what))
        }
        Versioned { format } => Err(Error::Unsupported(format!(
            "{what} has format {format}, and this release reads up to format {latest}; upgrade it"
        ))),
    }
}

fn damaged(what: &str) -> Error {
    Error::Invalid(format!("the bytes are not {what}, or are damaged"))
}

impl fmt::Debug for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Destination").field("table", &self.table).finish_non_exhaustive()
    }
}

impl fmt::Debug for DataFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DataFiles").field("files", &self.header.files).finish_non_exhaustive()
    }
}

#[test]
fn bytes_of_every_format_still_read() {
    let layout = r#""layout":{"table_uuid":"01a2ae72-c68d-73c7-a9ff-30fc18d518cd","schema_id":0,"spec_id":0},"sequence_number":3"#;
    let stored = format!(
        r#"{{"format":1,"table":"`d`.`t`",{layout},"data_folder":"s3://b/t/data","properties":{{}},"schema":{{"schema-id":0,"type":"struct","fields":[{{"id":1,"name":"id","required":false,"type":"long"}}]}},"spec":{{"spec-id":0,"fields":[]}}}}"#
    );
    let destination = Destination::from_bytes(stored.as_bytes()).unwrap();
    assert_eq!(destination.to_bytes(), stored.as_bytes());
    let files =
        DataFiles::from_bytes(format!("{{\"format\":1,{layout},\"files\":0}}\n").as_bytes());
    assert!(files.unwrap().open(&destination).unwrap().is_empty());
    let later = Destination::from_bytes(br#"{"format":3}"#).unwrap_err();
    assert!(later.to_string().contains("upgrade"), "{later}");

    let base = r#"[]},"base":{"snapshot_id":7,"write_id":"w"}}"#;
    let stored = stored.replace(r#""format":1"#, r#""format":2"#).replace("[]}}", base);
    let destination = Destination::from_bytes(stored.as_bytes()).unwrap();
    assert_eq!(destination.to_bytes(), stored.as_bytes());
    assert_eq!(destination.base.unwrap().snapshot_id, Some(7));
}
