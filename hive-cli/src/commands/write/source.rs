//! The files that `write` is given, with the columns that they keep outside their own rows.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use arrow_schema::Schema;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::failure::Failure;
use crate::input;

const NULL_KEY: &str = "__HIVE_DEFAULT_PARTITION__";
/// What pandas calls an index that has no name of its own.
const UNNAMED_INDEX: &str = "__index_level_";

/// One file, and the partition keys that the folders above it give.
pub(super) struct Source {
    pub(super) path: PathBuf,
    keys: Vec<(String, String)>,
}

/// Replaces each folder by the files below it, less those that Hive would take for hidden.
pub(super) fn sources<'a>(
    paths: impl Iterator<Item = &'a PathBuf>,
) -> Result<Vec<Source>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        collect(path, Vec::new(), &mut found)?;
        if found.len() == before {
            return Err(input::unreadable(path, &"the folder has no files"));
        }
    }
    Ok(found)
}

fn collect(
    path: &Path,
    keys: Vec<(String, String)>,
    found: &mut Vec<Source>,
) -> Result<(), Failure> {
    if !path.is_dir() {
        found.push(Source { path: path.into(), keys });
        return Ok(());
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| input::unreadable(path, &error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == "_delta_log" || name == ".hoodie" || name == "metadata" {
            return Err(input::unreadable(
                path,
                &"it is a table format's folder, not all of whose files count",
            ));
        }
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let own = name.split_once('=').filter(|_| entry.path().is_dir());
        let own = own.map(|(key, value)| (decoded(key), decoded(value)));
        if own.is_some() || !name.starts_with(['_', '.']) {
            collect(&entry.path(), keys.iter().cloned().chain(own).collect(), found)?;
        }
    }
    Ok(())
}

impl Source {
    /// The file's batches. An empty one comes first, so that there is always a schema.
    pub(super) fn batches(
        &self,
    ) -> Result<impl Iterator<Item = Result<RecordBatch, Failure>>, Failure> {
        let reader = input::open(&self.path)?;
        let (schema, mut first_row) = (reader.schema(), 0);
        let mut range_index = range_index(&schema);
        // A table that was filtered in pyarrow still has the range of all its earlier rows.
        if let Some((_, _, _, length)) = range_index {
            let rows: usize = input::open(&self.path)?.flatten().map(|it| it.num_rows()).sum();
            range_index = range_index.filter(|_| rows as i64 == length);
        }
        Ok([Ok(RecordBatch::new_empty(schema))].into_iter().chain(reader).map(move |batch| {
            // Arrow's own message is dropped because it could quote a value.
            let batch = batch.map_err(|_| input::unreadable(&self.path, &"it is damaged"))?;
            let rows = first_row..first_row + batch.num_rows() as i64;
            first_row = rows.end;
            let is_absent = |name: &str| {
                batch.schema_ref().fields().iter().all(|it| !it.name().eq_ignore_ascii_case(name))
            };
            let mut added: Vec<(&str, ArrayRef)> = Vec::new();
            if let Some((name, start, step, _)) =
                range_index.as_ref().filter(|(name, ..)| is_absent(name))
            {
                let values = rows.map(|row| start.saturating_add(row.saturating_mul(*step)));
                added.push((name, Arc::new(Int64Array::from_iter_values(values))));
            }
            for (key, value) in self.keys.iter().filter(|(key, _)| is_absent(key)) {
                let value = Some(value).filter(|value| *value != NULL_KEY);
                added.push((
                    key,
                    Arc::new(StringArray::from_iter(std::iter::repeat_n(value, batch.num_rows()))),
                ));
            }
            let own =
                batch.schema_ref().fields().iter().cloned().zip(batch.columns().iter().cloned());
            let added = added.into_iter().map(|(name, values)| {
                (Arc::new(arrow_schema::Field::new(name, values.data_type().clone(), true)), values)
            });
            let (fields, columns): (Vec<_>, Vec<_>) = own
                .filter(|(field, _)| !field.name().starts_with(UNNAMED_INDEX))
                .chain(added)
                .unzip();
            RecordBatch::try_new(Schema::new(fields).into(), columns)
                .map_err(|error| input::unreadable(&self.path, &error))
        }))
    }
}

/// pandas saves an index that is a range only as its name, start and step. The length comes last.
fn range_index(schema: &Schema) -> Option<(String, i64, i64, i64)> {
    let pandas: Value = serde_json::from_str(schema.metadata().get("pandas")?).ok()?;
    let index = pandas["index_columns"].get(0).filter(|index| index["kind"] == "range")?;
    let [start, stop, step] = ["start", "stop", "step"].map(|key| index[key].as_i64());
    let (start, step) = (start?, step?);
    let length = stop?.checked_sub(start)?.checked_add(step - step.signum())?.checked_div(step)?;
    Some((index["name"].as_str()?.into(), start, step, length))
}
