//! A sink that takes compact types gets the same rows as any other.

use std::sync::{Arc, Mutex};

use ::parquet::file::properties::WriterProperties;
use arrow_array::{ArrayRef, BinaryArray, Decimal128Array, Int32Array, RecordBatch, StringArray};
use hive_direct::{Order, Sink};

use crate::{Table, lines, parquet, storage};

const COLUMNS: &str = "k int, flag string, note string, brief varchar(1), raw string, \
    small decimal(5,2), price decimal(18,2), wide decimal(30,2), checked decimal(4,2)";

#[derive(Default)]
struct Compact(Mutex<Vec<RecordBatch>>);

impl Sink for Compact {
    fn deliver(&self, batch: RecordBatch) -> bool {
        self.0.lock().unwrap().push(batch);
        true
    }

    fn takes_compact_types(&self) -> bool {
        true
    }
}

/// Each file's dictionaries differ from those of a file with another `seed`.
fn file(seed: i32, rows: i32, has_dictionaries: bool) -> Vec<u8> {
    let numbers = || (seed..seed + rows).map(|n| Some(n).filter(|n| n % 7 != 0));
    let text = |write: &dyn Fn(i32) -> String| -> ArrayRef {
        Arc::new(StringArray::from_iter(numbers().map(|n| n.map(write))))
    };
    let decimals = |precision| -> ArrayRef {
        let values = numbers().map(|n| Some(i128::from(n? % 900 - 400)));
        Arc::new(Decimal128Array::from_iter(values).with_precision_and_scale(precision, 2).unwrap())
    };
    let columns = [
        ("k", Arc::new(Int32Array::from_iter(numbers())) as ArrayRef),
        ("flag", text(&|n| format!("é{}", n % 3 + seed))),
        ("note", text(&|n| format!("a note that no other row has: {n}"))),
        ("brief", text(&|n| format!("{}x", n % 2))),
        ("raw", Arc::new(BinaryArray::from_iter(numbers().map(|n| Some([0xff, n? as u8 % 2]))))),
        ("small", decimals(5)),
        ("price", decimals(if has_dictionaries { 15 } else { 25 })),
        ("wide", decimals(15)),
        ("checked", decimals(5)),
    ];
    parquet::written(&columns, WriterProperties::builder().set_dictionary_enabled(has_dictionaries))
}

fn read(table: &Table) -> Vec<RecordBatch> {
    let sink = Compact::default();
    hive_direct::read_into(&table.plan().unwrap(), &storage(), table.options, Order::Fixed, &sink)
        .unwrap();
    sink.0.into_inner().unwrap()
}

#[test]
fn the_first_file_chooses_the_types_and_every_row_is_as_it_was() {
    let files = [file(0, 20_000, true), file(1, 30, true), file(2, 30, true), file(3, 2000, false)];
    let mut table = Table::new("parquet", COLUMNS, &files);
    let schema = read(&table)[0].schema();
    let types: Vec<_> = schema.fields().iter().map(|it| it.data_type().to_string()).collect();
    assert_eq!(
        types.join("; "),
        "Int32; Dictionary(UInt32, Utf8); Utf8; Utf8; Dictionary(UInt32, Utf8); Decimal64(5, 2); \
         Decimal64(18, 2); Decimal128(30, 2); Decimal128(4, 2)"
    );
    // The last filter tests so many columns that it is applied after they are decoded.
    let many = "flag > note AND raw <> '' AND small < k";
    for filter in ["1=1", "k > 5", "k = 8", "flag = 'é2'", "price < 0", many] {
        table.filter(filter);
        let found: Vec<_> = read(&table).iter().flat_map(lines).collect();
        assert!(!found.is_empty() && found == table.lines(), "{filter}");
    }
    assert_eq!(read(table.limit(3)).iter().flat_map(lines).collect::<Vec<_>>(), table.lines());
}
