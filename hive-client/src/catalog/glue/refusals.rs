//! The tables in Glue whose files do not stand for the rows that the user is to see.

use hive_model::{Column, ErrorKind, FileFormat, TableKind, TableRecord};
use serde_json::json;

use super::client::Client;
use super::{subject, table_request, wire};
use crate::Error;

pub(super) const HEADER_LINES: &str = "skip.header.line.count";
const FILTERED: &str = "Lake Formation filters its rows or columns for this identity, and a read \
                        of its files would bypass that";

pub(super) fn of_table(
    stored: &wire::Table,
    record: &TableRecord,
    client: &mut Client,
) -> Result<Option<String>, Error> {
    // A crawler does this where the files hold the key too.
    let is_also_stored =
        |key: &&Column| record.storage.columns.iter().any(|it| it.name == key.name);
    let reason = if let (Some(target), None) = (&stored.target_table, &stored.storage_descriptor) {
        format!("it is a resource link; read its target, {target}")
    } else if record.table_type == "GOVERNED" || TableKind::of(record).is_transactional() {
        "the table is transactional, and Glue can neither lock it nor give its snapshot".into()
    } else if let Some(key) = record.partition_keys.iter().find(is_also_stored) {
        format!("`{}` is both a column and a partition key; remove the column in Glue", key.name)
    } else if let Some(reason) = of_projection(record) {
        reason.into()
    } else if has_hidden_header(stored, record) {
        format!(
            "only its storage descriptor has {HEADER_LINES}, which Hive does not look at; put that \
             in the table's own parameters"
        )
    } else if FileFormat::of(&record.storage) == Some(FileFormat::Delimited)
        && record.property("areColumnsQuoted") == Some("true")
    {
        "it has areColumnsQuoted, but its SerDe knows no quotes; give it OpenCSVSerde".into()
    } else if stored.rls_properties.as_ref().is_some_and(|rls| rls.default_rls_policy.is_some()) {
        "it has a policy of row-level security, and a read of its files would bypass that".into()
    } else if stored.is_registered_with_lake_formation == Some(true) {
        return of_lake_formation(stored, record, client);
    } else {
        return Ok(None);
    };
    Ok(Some(reason))
}

fn has_hidden_header(stored: &wire::Table, record: &TableRecord) -> bool {
    let count = stored.storage_descriptor.as_ref().and_then(|it| it.parameter(HEADER_LINES));
    count.is_some_and(|count| count.trim() != "0")
        && FileFormat::of(&record.storage).is_some_and(|format| format.is_text())
        && record.property(HEADER_LINES).is_none()
        && !record.storage.serde_properties.contains_key(HEADER_LINES)
}

pub(super) fn of_projection(record: &TableRecord) -> Option<&'static str> {
    let value = record.property("projection.enabled")?;
    (value.trim().eq_ignore_ascii_case("true") && !record.partition_keys.is_empty())
        .then_some("it uses Athena's partition projection, so Glue does not list its partitions")
}

/// A table that is registered with Lake Formation is read only if that says that nothing is hidden.
fn of_lake_formation(
    stored: &wire::Table,
    record: &TableRecord,
    client: &mut Client,
) -> Result<Option<String>, Error> {
    let mut request = table_request(&record.name, "Name");
    stored.catalog_id.iter().for_each(|id| request["CatalogId"] = id.as_str().into());
    // This is the lowest level, so Lake Formation fails the call if it has a filter on rows.
    request["SupportedPermissionTypes"] = json!(["COLUMN_PERMISSION"]);
    let reply = client.call("GetUnfilteredTableMetadata", request, &subject(&record.name));
    match reply.map(|reply: wire::UnfilteredReply| reply.hides_nothing()) {
        Ok(hides_nothing) => Ok((!hides_nothing).then(|| FILTERED.into())),
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(Some(FILTERED.into())),
        Err(error) if matches!(error.kind(), ErrorKind::Forbidden | ErrorKind::Query) => {
            Ok(Some(format!(
                "it is registered with Lake Formation, which would not say whether it filters the \
                 table: {error}"
            )))
        }
        Err(error) => Err(error),
    }
}
