//! Makes a write's temporary tables, and drops them.

use hive_model::{ErrorKind, TableName, quote_column};
use uuid::Uuid;

use crate::{Error, Link};

pub(crate) struct TemporaryTables {
    /// The databases to try, as prefixes of a name. The empty one is the session's.
    databases: Vec<String>,
    created: Vec<String>,
}

impl TemporaryTables {
    pub(crate) fn beside(target: &TableName) -> TemporaryTables {
        // Under SQL standard authorisation only a database's owner may create a table in it, and
        // everybody owns `default`.
        let own = target.database().map(|database| format!("{}.", quote_column(database)));
        let databases = own.into_iter().chain([String::new(), "`default`.".into()]).collect();
        TemporaryTables { databases, created: Vec::new() }
    }

    /// Runs `CREATE TEMPORARY {kind} name {rest}`, and returns the name as SQL.
    pub(crate) fn create(
        &mut self,
        link: &mut Link,
        kind: &str,
        rest: &str,
    ) -> Result<String, Error> {
        let mut first_refusal = None;
        for database in &self.databases {
            let name = format!("{database}hive_reader_{}", Uuid::new_v4().simple());
            // It is listed first, since the statement may succeed although its reply is lost.
            self.created.push(name.clone());
            match link.run(&format!("CREATE TEMPORARY {kind} {name} {rest}")) {
                Err(error) if error.kind() == ErrorKind::Forbidden => {
                    self.created.pop();
                    first_refusal.get_or_insert(error);
                }
                other => return other.map(|()| name),
            }
        }
        let refusal = first_refusal.unwrap_or_else(|| Error::internal("there is no database"));
        Err(refusal.noting(
            "a write needs the right to create a temporary table, in the table's database or in `default`",
        ))
    }

    /// Leaves the tables until their session ends.
    pub(crate) fn forget(&mut self) {
        self.created.clear();
    }

    /// Drops the tables from a session that lasts. Hive drops the others with their session.
    pub(crate) fn drop_all(&mut self, link: &Link) {
        for name in self.created.drain(..).filter(|_| !link.is_own()) {
            if let Err(error) = link.run_to_tidy(&format!("DROP TABLE IF EXISTS {name}")) {
                return log::warn!(
                    "{name} stays until its session ends, after an error of the kind {:?}",
                    error.kind()
                );
            }
        }
    }
}
