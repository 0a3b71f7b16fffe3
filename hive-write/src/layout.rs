//! Pairs the data's columns with the table's, which decides the columns that are staged.

use std::collections::{BTreeMap, HashSet};

use arrow_schema::Schema;
use hive_model::{HiveType, WriteMode};
use serde::{Deserialize, Serialize};

use crate::encode::FormatRecord;
use crate::new_columns::hive_type_for;
use crate::target::Definition;
use crate::{Error, Request};

/// All that an encoder must know of the table. It is sent to the workers of a parallel write.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Layout {
    /// The columns that are staged, in the table's order.
    pub(crate) columns: Vec<StagedColumn>,
    pub(crate) format: FormatRecord,
    pub(crate) hive_major: u32,
    /// Whether the server's zone is known to be UTC, in which every wall time exists.
    pub(crate) is_in_utc: bool,
    /// Whether digits of a timestamp that the file format cannot hold are dropped.
    pub(crate) truncates_timestamps: bool,
    /// If the data is a statement's parameters, the name that each of its columns stands for.
    pub(crate) parameter_names: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StagedColumn {
    /// The name in the table and in the data.
    pub(crate) name: String,
    /// The name in the staged files, which needs no quoting.
    pub(crate) staged_name: String,
    #[serde(with = "as_text")]
    pub(crate) hive_type: HiveType,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// A column in the table's files.
    Stored,
    /// A partition key.
    Key,
    /// A nested column that the data lacks. Hive has no NULL literal for it, so NULLs are staged.
    Absent,
    /// A parameter inside an expression of the caller's.
    Operand,
}

/// The expression that gives each column which the final statement fills, in the table's order.
pub(crate) type Selection = Vec<(String, String)>;

impl Layout {
    /// Adds the staged columns for data of this schema, and returns what is selected from them.
    pub(crate) fn pair(
        &mut self,
        definition: &Definition,
        request: &Request,
        schema: &Schema,
    ) -> Result<Selection, Error> {
        let (mut computed, mut fixed) = (BTreeMap::new(), Vec::new());
        if let Some(template) = &request.template {
            let bound = template.bind(definition, schema.fields().len())?;
            (self.parameter_names, computed, fixed) =
                (Some(bound.names), bound.computed, bound.fixed);
        }
        let given = self.names(schema)?;
        let mut selection = Selection::new();
        for (index, field) in definition.columns.iter().enumerate() {
            let (name, hive_type) = (field.name.clone(), field.hive_type.clone());
            let is_key = index >= definition.stored_columns().len();
            let is_writable =
                !(is_unwritable(&hive_type) || hive_type.contains(&is_unwritable_inside));
            let lacking = |why| Error::mismatch(format!("the data lacks column `{name}`, {why}"));
            let role = match given.contains(&name) {
                _ if fixed.contains(&name) => continue,
                _ if let Some(sql) = computed.remove(&name) => {
                    selection.push((name, sql));
                    continue;
                }
                true if !is_writable || (is_key && !is_key_type(&hive_type)) => {
                    return Err(Error::unsupported(format!(
                        "column `{name}` has the type {hive_type}, which cannot be written{}",
                        if is_key { " as a partition key" } else { "" }
                    )));
                }
                true if is_key => Role::Key,
                true => Role::Stored,
                false if is_key => return Err(lacking("which is a partition key")),
                false if request.mode != WriteMode::Append => {
                    return Err(lacking("and only an append may leave a column out"));
                }
                false if definition.format.holds_only_strings() => {
                    return Err(lacking("and the table's CSV files cannot hold NULL"));
                }
                false if hive_type.is_nested() && is_writable => Role::Absent,
                // Hive gives a column that the statement leaves out its default, or NULL.
                false => continue,
            };
            let column = StagedColumn { name, staged_name: format!("c{index}"), hive_type, role };
            selection.push((column.name.clone(), column.expression()));
            self.columns.push(column);
        }
        let known: HashSet<_> = definition.columns.iter().map(|column| &column.name).collect();
        for (index, name) in given.iter().enumerate().filter(|(_, name)| !known.contains(name)) {
            if request.template.is_none() {
                let nearest = hive_model::nearest(name, known.iter().map(|name| name.as_str()));
                let hint =
                    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
                return Err(Error::mismatch(format!(
                    "`{}` has no column `{}`{hint}",
                    definition.name,
                    name.escape_debug()
                )));
            }
            let hive_type = hive_type_for(schema.field(index).data_type()).map_err(|problem| {
                Error::unsupported(format!("parameter {} {problem}", index + 1))
            })?;
            let (name, staged_name) = (name.clone(), operand_name(index));
            self.columns.push(StagedColumn { name, staged_name, hive_type, role: Role::Operand });
        }
        Ok(selection)
    }

    /// The names that the data's columns stand for, in lower case.
    pub(crate) fn names(&self, schema: &Schema) -> Result<Vec<String>, Error> {
        let own = || schema.fields().iter().map(|field| field.name().to_lowercase()).collect();
        let names: Vec<String> = self.parameter_names.clone().unwrap_or_else(own);
        for (name, field) in names.iter().zip(schema.fields()) {
            if let Some(extension) = opaque_extension(field) {
                return Err(Error::mismatch(format!(
                    "column `{name}` is of the type {extension}, whose stored form is not its value; \
                     convert it to text or to a date first"
                )));
            }
        }
        let mut seen = HashSet::new();
        match names.iter().find(|name| !seen.insert(*name)) {
            Some(name) => Err(Error::mismatch(format!(
                "the data has column `{}` twice, in one letter case or another",
                name.escape_debug()
            ))),
            None if names.is_empty() => Err(Error::mismatch("the data has no columns")),
            None => Ok(names),
        }
    }

    pub(crate) fn has_timestamps(&self) -> bool {
        self.columns.iter().any(|column| column.hive_type.has_timestamps())
    }
}

impl StagedColumn {
    fn expression(&self) -> String {
        match self.hive_type {
            HiveType::TimestampWithLocalTimeZone => {
                format!("CAST({} AS {})", self.staged_name, self.hive_type)
            }
            _ => self.staged_name.clone(),
        }
    }
}

/// The staged column that holds the parameter at this index, counted from 0.
pub(crate) fn operand_name(index: usize) -> String {
    format!("hive_reader_parameter_{}", index + 1)
}

/// The name of an extension type in or below `field` that stores codes in place of its values.
fn opaque_extension(field: &arrow_schema::Field) -> Option<&str> {
    use arrow_schema::DataType::{FixedSizeList, LargeList, List, Map, Struct};
    let own =
        field.extension_type_name().filter(|name| ["pandas.period", "arrow.opaque"].contains(name));
    own.or_else(|| match field.data_type() {
        List(inner) | LargeList(inner) | FixedSizeList(inner, _) | Map(inner, _) => {
            opaque_extension(inner)
        }
        Struct(members) => members.iter().find_map(|member| opaque_extension(member)),
        _ => None,
    })
}

fn is_unwritable(hive_type: &HiveType) -> bool {
    use HiveType::*;
    matches!(hive_type, Void | Union(_) | Opaque(_) | IntervalYearMonth | IntervalDayTime)
}

/// A zoned timestamp is staged as text, and Hive cannot cast what is inside a nested value.
fn is_unwritable_inside(hive_type: &HiveType) -> bool {
    is_unwritable(hive_type) || *hive_type == HiveType::TimestampWithLocalTimeZone
}

fn is_key_type(hive_type: &HiveType) -> bool {
    !hive_type.is_nested()
        && !matches!(hive_type, HiveType::Binary | HiveType::TimestampWithLocalTimeZone)
}

mod as_text {
    use hive_model::HiveType;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(kind: &HiveType, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(kind)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<HiveType, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}
