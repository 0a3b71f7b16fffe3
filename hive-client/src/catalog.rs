//! Questions about databases, tables and settings. None of them runs a data query.

use hive_model::{ListedTable, Partition, Properties, Redacted, Table, TableName};
use hs2_proto::generated::{TGetSchemasReq, TGetTablesReq};

use crate::{Cause, Error, Operation, ServerError, Session, describe};

/// The setting under which a session lists tables by Hive's own types, and not all as `TABLE`.
pub const HIVE_TABLE_TYPES: (&str, &str) = ("hive.server2.table.type.mapping", "HIVE");

/// A small result's rows, with NULL and cells that are not text as empty strings.
type TextRows = Vec<Vec<String>>;

impl Session {
    /// The names of the databases, sorted.
    pub fn databases(&mut self) -> Result<Vec<String>, Error> {
        let reply = self.call(&TGetSchemasReq::new(self.handle.clone(), None))?;
        let rows = text_rows(Operation::begin(self, &reply.status, reply.operation_handle)?)?;
        Ok(sorted(rows.into_iter().filter_map(|row| row.into_iter().next())))
    }

    /// The names of a database's tables and views, sorted. `database` is in lower case.
    pub fn tables(&mut self, database: &str) -> Result<Vec<String>, Error> {
        let tables =
            sorted(self.find_tables(database, "%".into())?.into_iter().map(|(name, _)| name));
        // A missing database looks like an empty one.
        if tables.is_empty() && !self.databases()?.iter().any(|name| name == database) {
            let summary = format!("database `{database}` not found");
            return Err(ServerError::stated(Cause::NotFound, &summary).into());
        }
        Ok(tables)
    }

    /// At least the tables and views that match two `LIKE` patterns, sorted. The server would take
    /// some characters for a regular expression's, so any of them matches here.
    pub fn search_tables(
        &mut self,
        databases: &str,
        tables: &str,
    ) -> Result<Vec<ListedTable>, Error> {
        let widen = |pattern: &str| {
            let plain = |c: char| {
                if c.is_ascii_alphanumeric() {
                    c.to_ascii_lowercase()
                } else if "%\\".contains(c) {
                    '%'
                } else {
                    '_'
                }
            };
            pattern.chars().map(plain).collect()
        };
        let mut found = self.list_tables(widen(databases), widen(tables))?;
        found.sort();
        Ok(found)
    }

    /// Whether Hive calls this an external table, which is never transactional. Prefer
    /// [`HIVE_TABLE_TYPES`] in the session: the answer takes a `DESCRIBE` if that is refused, and
    /// is `false` if it was not asked for.
    pub fn is_external(&mut self, name: &TableName) -> Result<bool, Error> {
        let types = if self.refused().contains(&HIVE_TABLE_TYPES.0) {
            let rows =
                self.execute(&format!("DESCRIBE FORMATTED {}", name.quoted())).and_then(text_rows);
            rows.map(|rows| {
                rows.into_iter()
                    .filter(|row| row.len() == 3)
                    .map(|row| (row[0].clone(), row[1].clone()))
                    .collect()
            })
        } else {
            self.find_tables(&self.database_of(name), literal_pattern(name.table()))
        };
        let says_so = |(label, kind): &(String, String)| {
            [name.table(), "Table Type:"].contains(&label.trim()) && kind.trim() == "EXTERNAL_TABLE"
        };
        match types {
            Ok(types) => Ok(types.iter().any(says_so)),
            Err(Error::Server(_) | Error::Protocol(hs2_proto::Error::Refused(_))) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Whether the catalog lists this as a table, and not as a view.
    pub fn is_base_table(&mut self, name: &TableName) -> Result<bool, Error> {
        let says_so =
            |(table, kind): &(String, String)| table == name.table() && kind.ends_with("TABLE");
        match self.find_tables(&self.database_of(name), literal_pattern(name.table())) {
            Ok(found) => Ok(found.iter().any(says_so)),
            Err(Error::Server(_) | Error::Protocol(hs2_proto::Error::Refused(_))) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// A table's or view's columns.
    pub fn describe(&mut self, name: &TableName) -> Result<Table, Error> {
        let rows = text_rows(self.execute(&format!("DESCRIBE {}", name.quoted()))?)?;
        Ok(Table::new(name.clone(), describe::columns(&rows)?))
    }

    /// A table's or view's properties. One whose value has a tab or a line break comes cut short.
    pub fn table_properties(&mut self, name: &TableName) -> Result<Properties, Error> {
        let rows = text_rows(self.execute(&format!("SHOW TBLPROPERTIES {}", name.quoted()))?)?;
        let pair =
            |row: &Vec<String>| Some((row.first()?.trim().into(), row.get(1)?.trim().into()));
        Ok(rows.iter().filter_map(pair).collect())
    }

    /// A table's partitions, in the server's order.
    pub fn partitions(&mut self, name: &TableName) -> Result<Vec<Partition>, Error> {
        let rows = text_rows(self.execute(&format!("SHOW PARTITIONS {}", name.quoted()))?)?;
        let partition = |row: &Vec<String>| match &row[..] {
            [name] => Partition::from_name(name).ok(),
            _ => None,
        };
        let partitions = rows.iter().map(partition).collect::<Option<_>>();
        partitions.ok_or(Error::Unsupported("SHOW PARTITIONS did not answer as Hive does".into()))
    }

    /// A setting's value in this session, if it has one.
    pub fn setting(&mut self, key: &'static str) -> Result<Option<Redacted>, Error> {
        let rows = text_rows(self.execute(&format!("SET {key}"))?)?;
        let value = |cell: &String| Some(cell.strip_prefix(key)?.strip_prefix('=')?.to_string());
        Ok(rows.iter().flatten().find_map(value).map(Redacted::new))
    }

    /// Runs a statement to its end and ignores any result.
    pub fn run(&mut self, sql: &str) -> Result<(), Error> {
        self.execute(sql)?.wait(|_, _| Ok(())).map(drop)
    }

    /// No `USE` is taken into account.
    fn database_of(&self, name: &TableName) -> String {
        name.database().or(self.config.database.as_deref()).unwrap_or("default").into()
    }

    /// Names and types.
    fn find_tables(
        &mut self,
        database: &str,
        pattern: String,
    ) -> Result<Vec<(String, String)>, Error> {
        let found = self.list_tables(literal_pattern(database), pattern)?.into_iter();
        Ok(found
            .filter(|table| table.database == database)
            .map(|table| (table.name, table.kind))
            .collect())
    }

    fn list_tables(
        &mut self,
        databases: String,
        tables: String,
    ) -> Result<Vec<ListedTable>, Error> {
        let reply = self.call(&TGetTablesReq::new(self.handle.clone(), databases, tables, None))?;
        let rows = text_rows(Operation::begin(self, &reply.status, reply.operation_handle)?)?;
        let listed = |row: &Vec<String>| match &row[..] {
            [_, database, name, kind, ..] => {
                Some(ListedTable::new(database.to_lowercase(), name, kind))
            }
            _ => None,
        };
        Ok(rows.iter().filter_map(listed).collect())
    }
}

/// A pattern for one name. `*` and `|` have no escape, so the answer must be filtered as well.
fn literal_pattern(name: &str) -> String {
    name.replace('_', "\\_").replace('%', "\\%")
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

pub(crate) fn text_rows(operation: Operation) -> Result<TextRows, Error> {
    let limit = operation.session.config.limits.reply_bytes;
    let mut cursor = operation.wait(|_, _| Ok(()))?;
    let (mut rows, mut bytes) = (TextRows::new(), 0);
    while let Some((batch, next)) = cursor.request(10_000)?.receive()? {
        // All of it is kept, so all of it counts against the limit.
        bytes += batch.byte_size() + batch.rows() * batch.columns().len() * size_of::<String>();
        if bytes > limit {
            return Err(hs2_proto::Error::TooLarge(limit).into());
        }
        let first = rows.len();
        rows.resize(first + batch.rows(), vec![String::new(); batch.columns().len()]);
        for (index, column) in batch.columns().enumerate() {
            for (row, cell) in rows[first..].iter_mut().zip(column.cells()) {
                row[index] = String::from_utf8_lossy(cell.unwrap_or_default()).into_owned();
            }
        }
        cursor = next;
    }
    Ok(rows)
}
