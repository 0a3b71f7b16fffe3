//! Drives one write, from the table's description to the removal of what was staged.

use std::fmt;

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use hive_model::{ErrorKind, TableState, WriteMode};

use crate::encode::{Encoder, Part, sample_columns, staged_columns};
use crate::layout::{Layout, Role, Selection};
use crate::partitions::{Stale, Survey};
use crate::publish::{Failure, Publication};
use crate::stage::{Stage, TemporaryTables};
use crate::target::{Definition, hive_major};
use crate::{
    Error, IfExists, Link, Request, Staging, Target, WriteHandle, WritePhase, sql, verify,
};

/// A write that is taking its rows. Nothing reaches the table before [`Writer::finish`], and
/// dropping the writer removes what it has staged.
pub struct Writer {
    request: Request,
    /// The table as it was when the write began. A write that creates one has none, or replaces it.
    existing: Option<Target>,
    definition: Definition,
    selection: Selection,
    encoder: Encoder,
    tables: TemporaryTables,
    handle: WriteHandle,
    has_failed: bool,
    // The session ends before the files are removed, so that no statement is still reading them.
    link: Link,
    stage: Stage,
}

impl Writer {
    /// Checks that data of this schema suits the request. `existing` is the table, if there is one.
    pub fn start(
        mut request: Request,
        existing: Option<Target>,
        schema: &Schema,
        staging: Staging,
        mut link: Link,
        handle: WriteHandle,
    ) -> Result<Writer, Error> {
        let options = link.options().read().clone();
        if existing.is_some()
            && (request.mode, request.if_exists) == (WriteMode::Create, IfExists::Append)
        {
            request.mode = WriteMode::Append;
        }
        let definition = match &existing {
            Some(target) if request.mode != WriteMode::Create => {
                target.definition(options.max_nesting)?
            }
            Some(target) if request.if_exists == IfExists::Fail => {
                let problem = format!("`{}` exists already", target.record.name);
                return Err(Error::new(ErrorKind::Conflict, problem));
            }
            _ => Definition::for_new_table(&request, schema)?,
        };
        check_keys(&request, &definition)?;
        let mut layout = Layout {
            columns: Vec::new(),
            format: definition.format.clone(),
            hive_major: hive_major(&mut link.lend()?)?,
            is_in_utc: false,
            truncates_timestamps: options.timestamp_truncate,
            parameter_names: None,
        };
        let selection = layout.pair(&definition, &request, schema)?;
        if layout.has_timestamps() {
            // A secured server hides this, and its zone is then taken to be any.
            let zone = link.lend()?.setting("system:user.timezone").ok().flatten();
            layout.is_in_utc =
                zone.is_some_and(|zone| ["UTC", "Etc/UTC", "GMT"].contains(&zone.reveal().trim()));
        }
        let stage = Stage::open(staging, &link)?;
        handle.enter(WritePhase::Staging, None);
        Ok(Writer {
            encoder: Encoder::new(layout, stage.sizes())?,
            tables: TemporaryTables::beside(&definition.name),
            has_failed: false,
            request,
            existing,
            definition,
            selection,
            handle,
            link,
            stage,
        })
    }

    /// Checks and stages a batch. After an error the write cannot be finished.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        self.guarded(|writer| {
            for slice in writer.encoder.slices(batch) {
                writer.handle.interrupt().check().map_err(hive_client::Error::from)?;
                writer.encoder.write(&slice, &mut |part, file| writer.stage.put(part, file))?;
                writer.stage.check_size(&writer.encoder.tally)?;
                writer.handle.add_rows(slice.num_rows() as u64);
            }
            Ok(())
        })
    }

    /// What each [`TaskWriter`](crate::TaskWriter) must know. It holds no credential.
    #[cfg(feature = "staging")]
    pub fn assignment(&self) -> Result<Vec<u8>, Error> {
        let (layout, location) =
            (self.encoder.layout().clone(), folder_of(&self.stage)?.location().into());
        crate::task::to_bytes(&crate::task::Assignment { layout, location })
    }

    /// Adds the rows of a task that has finished. Give it one receipt for each task.
    #[cfg(feature = "staging")]
    pub fn add(&mut self, receipt: &[u8]) -> Result<(), Error> {
        self.guarded(|writer| {
            let crate::task::Receipt { tally, files } = crate::task::from_bytes(receipt)?;
            let folder = folder_of(&writer.stage)?;
            files.iter().try_for_each(|(part, name)| folder.reveal(*part, name))?;
            writer.handle.add_rows(tally.rows);
            let total = &mut writer.encoder.tally;
            total.rows += tally.rows;
            total.has_samples |= tally.has_samples;
            total.partitions.extend(tally.partitions);
            crate::encode::check_count(&total.partitions)
        })
    }

    /// Publishes the rows, and returns how many there were.
    pub fn finish(mut self) -> Result<u64, Error> {
        self.guarded(|writer| {
            writer.encoder.finish(&mut |part, file| writer.stage.put(part, file))
        })?;
        let (rows, mode) = (self.encoder.tally.rows, self.request.mode);
        self.request.check_row_count(rows)?;
        if rows == 0 && matches!(mode, WriteMode::Append | WriteMode::OverwritePartitions) {
            return Ok(0);
        }
        self.link.refresh();
        let source = self.expose_rows()?;
        if self.encoder.tally.has_samples {
            let samples = self.expose(Part::Samples)?;
            verify::try_samples(&mut self.link, &mut self.tables, &samples, self.encoder.layout())?;
        }
        match mode {
            WriteMode::Create => self.create_and_publish(&source),
            _ => self.survey().and_then(|stale| self.publish(&source, &stale)),
        }?;
        Ok(rows)
    }

    fn guarded(
        &mut self,
        step: impl FnOnce(&mut Writer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.has_failed {
            return Err(Error::invalid("the write has already failed"));
        }
        step(self).inspect_err(|_| self.has_failed = true)
    }

    fn expose(&mut self, part: Part) -> Result<String, Error> {
        let columns = if part == Part::Rows {
            staged_columns(self.encoder.layout())
        } else {
            sample_columns()
        };
        let table =
            self.stage.expose(part, &columns, &mut self.tables, &mut self.link, &self.handle)?;
        self.handle.enter(WritePhase::Checking, None);
        Ok(table)
    }

    /// Puts the rows under a temporary table in which Hive finds every one of them.
    fn expose_rows(&mut self) -> Result<String, Error> {
        let attempt = |writer: &mut Writer| {
            let (table, rows) = (writer.expose(Part::Rows)?, writer.encoder.tally.rows);
            if rows > 0 {
                verify::check_count(&mut writer.link, &table, writer.encoder.layout(), rows)?;
            }
            Ok::<_, Error>(table)
        };
        let may_be_shut_out = |error: &Error| {
            matches!(error.kind(), ErrorKind::Query | ErrorKind::Forbidden | ErrorKind::Storage)
        };
        match attempt(self) {
            Err(error) if may_be_shut_out(&error) && self.stage.admit_server()? => attempt(self),
            other => other,
        }
    }

    /// Checks that the table is still as the values were checked for, and looks at its partitions.
    fn survey(&mut self) -> Result<Vec<Stale>, Error> {
        let (definition, layout) = (&self.definition, self.encoder.layout());
        let target = Target::describe(&mut self.link, &definition.name)?;
        let now = target.definition(self.link.options().read().max_nesting)?;
        if (&now.columns, now.key_count, &now.format)
            != (&definition.columns, definition.key_count, &definition.format)
        {
            let problem =
                format!("`{}` was altered while the rows were being staged", definition.name);
            return Err(Error::new(ErrorKind::Conflict, problem));
        }
        // A key that the caller's own SQL gives has no value that could be compared.
        let staged_keys = layout.columns.iter().filter(|column| column.role == Role::Key).count();
        if definition.key_count == 0 || staged_keys < definition.key_count {
            return Ok(Vec::new());
        }
        let survey = Survey { target: &target, definition, layout, mode: self.request.mode };
        survey.run(&mut self.link.lend()?, &self.encoder.tally.partitions)
    }

    fn publish(&mut self, source: &str, stale: &[Stale]) -> Result<(), Error> {
        let (definition, tally) = (&self.definition, &self.encoder.tally);
        let publication = Publication {
            definition,
            selection: &self.selection,
            source,
            settings: &self.request.settings,
            partition_clause: self.request.template.as_ref().and_then(|it| it.partition_clause()),
            // A dropped external table may have left files where a new table's rows go.
            overwrites: self.request.mode.overwrites()
                || (self.request.mode == WriteMode::Create
                    && (definition.key_count > 0 || self.existing.is_some())),
            avoids_vectors: tally.has_samples || self.encoder.layout().hive_major < 4,
            has_rows: tally.rows > 0,
            partition_count: tally.partitions.len(),
            stale,
        };
        // Files that vanished under a running statement could make it publish only some of the rows.
        if let Err(Failure { error, may_run }) = publication.run(&mut self.link, &self.handle) {
            if may_run {
                self.tables.forget();
            }
            return Err(may_run
                .then(|| self.stage.keep())
                .flatten()
                .into_iter()
                .fold(error, Error::noting));
        }
        let changed = |error: Error, note| error.noting(note).leaving(TableState::Changed);
        publication.remove_stale(&mut self.link).map_err(|error| {
            changed(error, "the rows were written, but some of the table's other partitions remain")
        })?;
        // Before Hive 4, Tez leaves the old files when it overwrites with nothing (HIVE-18702).
        let may_keep_rows =
            tally.rows == 0 && publication.overwrites && self.encoder.layout().hive_major < 4;
        if may_keep_rows && definition.key_count == 0 {
            self.check_empty(
                "this server kept the old rows, as Hive 3 on Tez does; use TRUNCATE TABLE",
            )
            .map_err(|error| error.leaving(TableState::Unknown))?;
        }
        Ok(())
    }

    fn create_and_publish(&mut self, source: &str) -> Result<(), Error> {
        let (definition, name) = (&self.definition, self.definition.name.quoted());
        let mut create =
            format!("CREATE TABLE {name} ({})", sql::columns(definition.stored_columns())?);
        if definition.key_count > 0 {
            create += &format!(" PARTITIONED BY ({})", sql::columns(definition.keys())?);
        }
        let stored_as = sql::stored_as(&definition.format);
        let drop = format!("DROP TABLE {name}");
        let is_replaced = self.existing.is_some();
        // The same statement is first tried on a temporary table, so that a name or a type that Hive
        // refuses cannot cost the old table.
        if is_replaced {
            let trial = format!("({}) {stored_as}", sql::columns(&definition.columns)?);
            self.tables.create(&mut self.link, "TABLE", &trial)?;
            self.change(&drop)?;
        }
        let after_drop = |error: Error| match is_replaced {
            true if error.state == TableState::Unchanged => {
                error.noting("the old table was dropped").leaving(TableState::Changed)
            }
            _ => error,
        };
        self.change(&format!("{create} {stored_as}")).map_err(after_drop)?;
        let created =
            |error: Error| error.noting("the table was created").leaving(TableState::Changed);
        if self.definition.key_count == 0 && !is_replaced {
            self.check_empty("the new table's folder holds rows that a dropped table has left")
                .map_err(created)?;
        }
        match self.publish(source, &[]) {
            Err(error) if error.state == TableState::Unchanged => {
                match self.link.run_to_tidy(&drop) {
                    Ok(()) => Err(after_drop(error)),
                    Err(_) => Err(created(error.noting("no row was written"))),
                }
            }
            other => other,
        }
    }

    /// Runs DDL on the table. Unless the server has refused it, a failure leaves its effect unknown.
    fn change(&mut self, sql: &str) -> Result<(), Error> {
        self.link.lend()?.run(sql).map_err(|error| {
            let state = if error.server_error().is_some() {
                TableState::Unchanged
            } else {
                TableState::Unknown
            };
            Error::from(error).leaving(state)
        })
    }

    fn check_empty(&mut self, problem: &str) -> Result<(), Error> {
        let rows = self
            .link
            .lend()?
            .strings(&format!("SELECT 'row' FROM {} LIMIT 1", self.definition.name.quoted()))?;
        if rows.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Conflict, problem)) }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.tables.drop_all(&self.link);
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("table", &self.definition.name).finish_non_exhaustive()
    }
}

fn check_keys(request: &Request, definition: &Definition) -> Result<(), Error> {
    let (name, keys) = (&definition.name, definition.keys().iter().map(|key| key.name.clone()));
    if request.mode == WriteMode::OverwritePartitions && definition.key_count == 0 {
        return Err(Error::invalid(format!(
            "`{name}` has no partition keys; use the mode overwrite"
        )));
    }
    let asked = request.partition_by.iter().map(|key| key.to_lowercase());
    if !request.partition_by.is_empty() && !asked.eq(keys.clone()) {
        let keys = keys.collect::<Vec<_>>().join(", ");
        return Err(Error::mismatch(format!(
            "partition_by differs from the keys of `{name}`, which are ({keys})"
        )));
    }
    Ok(())
}

#[cfg(feature = "staging")]
fn folder_of(stage: &Stage) -> Result<&crate::stage::Folder, Error> {
    match stage {
        Stage::Folder(folder) => Ok(folder),
        Stage::Upload(_) => Err(Error::invalid("a write by many tasks needs staging")),
    }
}
