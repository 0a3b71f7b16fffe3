//! One open file beside the table: where each fetched column comes from.

use std::sync::Arc;

use arrow_array::{ArrayRef, new_null_array};
use arrow_schema::{DataType, Schema};
use hive_model::{Field, Value};
use hive_planner::{Bounds, DirectScan, FileFormat, Folder, Piece};

use crate::convert::{self, Conversion, Converter};
use crate::file::DataFile;
use crate::orc::OrcFile;
use crate::parquet::ParquetFile;
use crate::snapshot::{Changes, Pinned};
use crate::storage::Pin;
use crate::{Problem, Storage};

pub(crate) struct Layout<'a> {
    pub(crate) file: Box<dyn DataFile>,
    /// The file's columns that are read, in its own order.
    pub(crate) roots: Vec<usize>,
    pub(crate) changes: Changes,
    /// For each list of columns that equality deletes compare.
    pub(crate) keys: Vec<Vec<(Field, Source)>>,
    sources: Vec<Source>,
    scan: &'a DirectScan,
    folder: Arc<Folder>,
}

pub(crate) enum Source {
    /// A partition key, or what stands for a column that the file lacks.
    Constant(Option<Value>),
    Column(usize, Conversion),
}

impl<'a> Layout<'a> {
    pub(crate) fn open(
        scan: &'a DirectScan,
        pinned: Option<&Pinned>,
        piece: &Piece,
        storage: &Storage,
    ) -> Result<Layout<'a>, Problem> {
        let blob =
            storage.open(&piece.path, Pin { size: piece.size, version: piece.version.clone() })?;
        let changes = Changes::of(piece)?;
        let (mut sources, mut keys) = (Vec::new(), Vec::new());
        let file: Box<dyn DataFile> = match (pinned, piece.folder.format) {
            (Some(pinned), _) => {
                let file = ParquetFile::open(blob, &scan.rules)?;
                (sources, keys) = pinned.sources(&scan.fetched, &file, &piece.folder, &changes)?;
                Box::new(file)
            }
            (None, FileFormat::Parquet) => Box::new(ParquetFile::open(blob, &scan.rules)?),
            (None, FileFormat::Orc) => Box::new(OrcFile::open(blob, &scan.rules)?),
        };
        for field in scan.fetched.iter().filter(|_| pinned.is_none()) {
            sources
                .push(as_hive_does(scan, field, &*file, &piece.folder).map_err(refusing(field))?);
        }
        let all = sources.iter().chain(keys.iter().flatten().map(|(_, source)| source));
        let mut roots: Vec<usize> = all.filter_map(Source::root).collect();
        roots.sort();
        roots.dedup();
        Ok(Layout { file, roots, changes, keys, sources, scan, folder: piece.folder.clone() })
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

    /// The roots that are given as text, unchanged.
    pub(crate) fn texts(&self) -> Vec<usize> {
        let is_text = |source: &&Source| {
            matches!(source, Source::Column(_, Conversion::Text { length: None, .. }))
        };
        self.sources.iter().filter(is_text).filter_map(Source::root).collect()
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
            source.column(
                field,
                target.data_type(),
                &Rows { roots: &self.roots, arrays, rows },
                converter,
            )
        };
        self.sources.iter().zip(&self.scan.fetched).zip(schema.fields()).map(column).collect()
    }
}

/// Some rows as they are stored: one array for each of the sorted `roots`.
pub(crate) struct Rows<'a> {
    pub(crate) roots: &'a [usize],
    pub(crate) arrays: &'a [ArrayRef],
    pub(crate) rows: usize,
}

impl Source {
    pub(crate) fn root(&self) -> Option<usize> {
        if let Source::Column(root, _) = self { Some(*root) } else { None }
    }

    pub(crate) fn column(
        &self,
        field: &Field,
        target: &DataType,
        &Rows { roots, arrays, rows }: &Rows,
        converter: &Converter,
    ) -> Result<ArrayRef, Problem> {
        let array = match self {
            Source::Constant(None) => Ok(new_null_array(target, rows)),
            Source::Constant(Some(value)) => {
                converter.repeat(value, &field.hive_type, target, rows)
            }
            Source::Column(root, conversion) => {
                let array = roots.binary_search(root).ok().and_then(|at| arrays.get(at));
                let array = array.ok_or(Problem::Undecodable("a column is missing"))?;
                converter.apply(conversion, array, target)
            }
        };
        let array = array.map(|array| hive_arrow::in_form(array, converter.options));
        array.map_err(|fault| Problem::Value(field.name.clone(), fault.to_string()))
    }
}

pub(crate) fn refusing(field: &Field) -> impl Fn(String) -> Problem {
    |why| Problem::Refused(format!("column `{}`: {why}", field.name))
}

fn as_hive_does(
    scan: &DirectScan,
    field: &Field,
    file: &dyn DataFile,
    folder: &Folder,
) -> Result<Source, String> {
    let (columns, matching) = file.columns();
    let Some(position) = scan.position(field) else {
        let value = scan.constant(folder, field);
        return value.map(Source::Constant).map_err(|refusal| refusal.to_string());
    };
    Ok(match convert::pair(columns, matching, position, &field.name)? {
        None => Source::Constant(None),
        Some(_) if folder.described.is_some_and(|count| position >= count) => {
            return Err("a file has it and its partition does not, so Hive may read NULL; \
                        repeat the ALTER TABLE with CASCADE"
                .into());
        }
        Some(root) => Source::Column(root, Conversion::new(&columns[root].1, &field.hive_type)?),
    })
}
