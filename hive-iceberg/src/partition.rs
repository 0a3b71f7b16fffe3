//! Which partition each row belongs to, and that partition's folder.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Int64Type};
use arrow_array::{ArrayRef, RecordBatch, StructArray};
use arrow_schema::DataType;
use hive_model::text::SECONDS_PER_DAY;
use iceberg::Result;
use iceberg::arrow::{
    PROJECTED_PARTITION_VALUE_COLUMN, PartitionValueCalculator, RecordBatchPartitionSplitter,
};
use iceberg::spec::{PartitionKey, PartitionSpecRef, SchemaRef, Transform};
use url::form_urlencoded::Serializer;

use crate::Error;
use crate::conform::per_second;

/// File systems take 255 bytes in a name. A folder's name means nothing to Iceberg.
const MAX_FOLDER_BYTES: usize = 120;

pub(crate) struct Splitter {
    /// For the partition fields as they are, and with each `day` left as its source.
    calculators: [PartitionValueCalculator; 2],
    spec: PartitionSpecRef,
    splitter: RecordBatchPartitionSplitter,
}

impl Splitter {
    pub(crate) fn new(schema: SchemaRef, spec: PartitionSpecRef) -> Result<Splitter> {
        let mut undone = serde_json::to_value(&spec)?;
        for field in undone["fields"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter(|field| field["transform"] == "day")
        {
            field["transform"] = "identity".into();
        }
        let calculators = [
            PartitionValueCalculator::try_new(&spec, &schema)?,
            PartitionValueCalculator::try_new(&serde_json::from_value(undone)?, &schema)?,
        ];
        let splitter =
            RecordBatchPartitionSplitter::try_new_with_precomputed_values(schema, spec.clone())?;
        Ok(Splitter { calculators, spec, splitter })
    }

    /// The crate puts the last second of a day before 1970 into the next day, so days are ours.
    pub(crate) fn split(&self, batch: &RecordBatch) -> Result<Vec<(PartitionKey, RecordBatch)>> {
        let (values, sources) =
            (self.calculators[0].calculate(batch)?, self.calculators[1].calculate(batch)?);
        let (fields, mut values, nulls) = values.as_struct().clone().into_parts();
        for ((key, value), source) in
            self.spec.fields().iter().zip(&mut values).zip(sources.as_struct().columns())
        {
            // The crate panics as it names such a partition in the snapshot's summary.
            if let (Transform::Identity, DataType::Timestamp(unit, Some(_))) =
                (key.transform, source.data_type())
            {
                let ticks = arrow_cast::cast(source, &DataType::Int64)?;
                if ticks
                    .as_primitive::<Int64Type>()
                    .iter()
                    .flatten()
                    .any(|ticks| ticks % per_second(unit) < 0)
                {
                    let fault = "a partition's timestamp is before 1970 and has a fraction";
                    let kind = iceberg::ErrorKind::DataInvalid;
                    return Err(Error::Value(key.name.clone(), fault).into_standard(kind, kind));
                }
            }
            if let (Transform::Day, DataType::Timestamp(unit, _)) =
                (key.transform, source.data_type())
            {
                let day = SECONDS_PER_DAY * per_second(unit);
                let ticks = arrow_cast::cast(source, &DataType::Int64)?;
                *value = Arc::new(
                    ticks
                        .as_primitive::<Int64Type>()
                        .unary::<_, Date32Type>(|ticks| ticks.div_euclid(day) as i32),
                );
            }
        }
        let values: ArrayRef = Arc::new(StructArray::try_new(fields, values, nulls)?);
        let columns = batch
            .columns()
            .iter()
            .enumerate()
            .map(|(index, column)| (index.to_string(), column.clone()));
        let keyed = RecordBatch::try_from_iter(
            columns.chain([(PROJECTED_PARTITION_VALUE_COLUMN.into(), values)]),
        )?;
        let unkeyed = |(key, rows): (PartitionKey, RecordBatch)| {
            Ok((
                key,
                RecordBatch::try_new(
                    batch.schema(),
                    rows.columns()[..batch.num_columns()].to_vec(),
                )?,
            ))
        };
        self.splitter.split(&keyed)?.into_iter().map(unkeyed).collect()
    }
}

/// Each ends in a slash.
pub(crate) fn folders(key: &PartitionKey) -> String {
    let folder = |(name, value): &(String, String)| {
        let name = Serializer::new(String::new()).append_pair(name, value).finish();
        format!("{name:.MAX_FOLDER_BYTES$}/")
    };
    hive_direct::iceberg_partition(key.spec(), key.schema(), key.data())
        .values
        .iter()
        .map(folder)
        .collect()
}
