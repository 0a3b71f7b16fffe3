//! `GetInfo`: what the server and the driver are.

use std::collections::HashSet;
use std::sync::Arc;

use adbc_core::constants::ADBC_VERSION_1_1_0;
use adbc_core::error::{Result, Status};
use adbc_core::options::InfoCode;
use adbc_core::schemas::GET_INFO_SCHEMA;
use arrow_array::{
    ArrayRef, BooleanArray, Int64Array, StringArray, UInt32Array, UnionArray, new_empty_array,
};
use arrow_schema::DataType;

use crate::error;

/// The members of the standard union.
const TEXT: i8 = 0;
const FLAG: i8 = 1;
const NUMBER: i8 = 2;

pub(crate) fn columns(
    (name, version): (String, String),
    wanted: Option<HashSet<InfoCode>>,
) -> Result<Vec<ArrayRef>> {
    let DataType::Union(members, _) = GET_INFO_SCHEMA.field(1).data_type() else {
        return Err(error::new(Status::Internal, "the standard schema has changed"));
    };
    let mut values: Vec<ArrayRef> = vec![
        Arc::new(StringArray::from(vec![
            &*name,
            &*version,
            "hive-reader",
            env!("CARGO_PKG_VERSION"),
            "58",
        ])),
        Arc::new(BooleanArray::from(vec![true, false])),
        Arc::new(Int64Array::from(vec![i64::from(ADBC_VERSION_1_1_0)])),
    ];
    values.extend(
        members.iter().skip(values.len()).map(|(_, unused)| new_empty_array(unused.data_type())),
    );
    // Each with its place among those values.
    let mut rows = vec![
        (InfoCode::VendorName, TEXT, 0),
        (InfoCode::VendorVersion, TEXT, 1),
        (InfoCode::VendorSql, FLAG, 0),
        (InfoCode::VendorSubstrait, FLAG, 1),
        (InfoCode::DriverName, TEXT, 2),
        (InfoCode::DriverVersion, TEXT, 3),
        (InfoCode::DriverArrowVersion, TEXT, 4),
        (InfoCode::DriverAdbcVersion, NUMBER, 0),
    ];
    rows.retain(|(code, ..)| wanted.as_ref().is_none_or(|wanted| wanted.contains(code)));
    let codes = UInt32Array::from_iter_values(rows.iter().map(|(code, ..)| code.into()));
    let (tags, places) =
        (rows.iter().map(|row| row.1).collect(), rows.iter().map(|row| row.2).collect());
    Ok(vec![
        Arc::new(codes),
        Arc::new(UnionArray::try_new(members.clone(), tags, Some(places), values)?),
    ])
}
