//! One open file beside the table: where each fetched column comes from.

use std::sync::Arc;

use arrow_array::{ArrayRef, new_null_array};
use arrow_schema::Schema;
use hive_model::{Field, Value};
use hive_planner::{Bounds, DirectScan, FileFormat, Folder, Piece};

use crate::convert::{self, Conversion, Converter};
use crate::file::DataFile;
use crate::orc::OrcFile;
use crate::parquet::ParquetFile;
use crate::storage::Pin;
use crate::{Problem, Storage};

pub(crate) struct Layout<'a> {
    pub(crate) file: Box<dyn DataFile>,
    /// The file's columns that are read, in its own order.
    pub(crate) roots: Vec<usize>,
    sources: Vec<Source>,
    scan: &'a DirectScan,
    folder: Arc<Folder>,
}

enum Source {
    /// A partition key, or NULL for a column that the file lacks.
    Constant(Option<Value>),
    Column(usize, Conversion),
}

impl<'a> Layout<'a> {
    pub(crate) fn open(
        scan: &'a DirectScan,
        piece: &Piece,
        storage: &Storage,
    ) -> Result<Layout<'a>, Problem> {
        let blob =
            storage.open(&piece.path, Pin { size: piece.size, version: piece.version.clone() })?;
        let file: Box<dyn DataFile> = match piece.folder.format {
            FileFormat::Parquet => Box::new(ParquetFile::open(blob, &scan.rules)?),
            FileFormat::Orc => Box::new(OrcFile::open(blob, &scan.rules)?),
        };
        let (columns, matching) = file.columns();
        let source = |field: &Field| {
            let Some(position) = scan.position(field) else {
                let value = scan.constant(&piece.folder, field);
                return value.map(Source::Constant).map_err(|refusal| refusal.to_string());
            };
            Ok(match convert::pair(columns, matching, position, &field.name)? {
                None => Source::Constant(None),
                Some(_) if piece.folder.described.is_some_and(|count| position >= count) => {
                    return Err(
                        "a file has it and its partition does not, so Hive may read NULL; \
                                repeat the ALTER TABLE with CASCADE"
                            .into(),
                    );
                }
                Some(root) => {
                    Source::Column(root, Conversion::new(&columns[root].1, &field.hive_type)?)
                }
            })
        };
        let named = |field: &Field| {
            source(field).map_err(|why| Problem::Refused(format!("column `{}`: {why}", field.name)))
        };
        let sources = scan.fetched.iter().map(named).collect::<Result<Vec<_>, _>>()?;
        let mut roots = Vec::new();
        for source in &sources {
            if let Source::Column(root, _) = source {
                roots.push(*root);
            }
        }
        roots.sort();
        roots.dedup();
        Ok(Layout { file, roots, sources, scan, folder: piece.folder.clone() })
    }

    /// Whether the statistics leave room for a row that passes the filter.
    pub(crate) fn may_match(&self, group: usize) -> bool {
        self.scan.may_match(&self.folder, &|field| {
            let index = self.scan.fetched.iter().position(|fetched| fetched == field);
            match index.map(|index| &self.sources[index]) {
                Some(Source::Constant(value)) => Bounds::constant(value.clone()),
                Some(Source::Column(root, conversion)) if !field.hive_type.is_nested() => {
                    conversion.bounds(self.file.bounds(group, *root))
                }
                _ => Bounds::ANY,
            }
        })
    }

    /// The fetched columns, from one array for each root.
    pub(crate) fn columns(
        &self,
        arrays: &[ArrayRef],
        rows: usize,
        schema: &Schema,
        converter: &Converter,
    ) -> Result<Vec<ArrayRef>, Problem> {
        let column = |((source, field), target): ((&Source, &Field), &arrow_schema::FieldRef)| {
            let target = target.data_type();
            let array = match source {
                Source::Constant(None) => Ok(new_null_array(target, rows)),
                Source::Constant(Some(value)) => {
                    converter.repeat(value, &field.hive_type, target, rows)
                }
                Source::Column(root, conversion) => {
                    let array = self.roots.binary_search(root).ok().and_then(|at| arrays.get(at));
                    let array = array.ok_or(Problem::Undecodable("a column is missing"))?;
                    converter.apply(conversion, array, target)
                }
            };
            array.map_err(|fault| Problem::Value(field.name.clone(), fault.to_string()))
        };
        self.sources.iter().zip(&self.scan.fetched).zip(schema.fields()).map(column).collect()
    }
}
