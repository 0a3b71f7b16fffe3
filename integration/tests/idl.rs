//! Our IDL says what Hive's own does.
#![cfg(test)]

use integration::idl::differences;
use integration::lab::HIVE_4_0;

#[test]
fn the_idl_matches_the_field_tables_in_hives_jars() {
    // Hive leaves this field out of a failed reply in spite of requiring it, so we do not.
    let laxer = ["TGetInfoResp 2: optional TGetInfoValue infoValue"];
    let mut differences = differences(&HIVE_4_0.jars().unwrap()).unwrap();
    // This version lacks `get_table`, which `other_versions.rs` holds against Hive 3.1.
    differences.retain(|line| !line.starts_with("old_get_table_"));
    assert_eq!(differences, laxer);
}
