//! What a Parquet schema means to Hive, after `ETypeConverter` and `DataWritableReadSupport`.

use hive_planner::{Calendar, Matching, Rules};
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use crate::convert::{StoredType, TimestampEncoding, TimestampFormat, Zone, ZoneApi};

const ODD_LAYOUT: StoredType = StoredType::Other("an unusual layout of repeated values");

/// What a group stands for, by the specification's rules for the lists and maps of older writers.
pub(super) enum Shape<'a> {
    Struct,
    /// The repeated field is the element, which is never NULL.
    TwoLevelList(&'a TypePtr),
    ThreeLevelList {
        repeated: &'a Type,
        element: &'a TypePtr,
    },
    Map(&'a TypePtr, &'a TypePtr),
    Odd,
}

impl Shape<'_> {
    pub(super) fn of(group: &Type) -> Shape<'_> {
        let repeated = match (annotation(group), group.get_fields()) {
            (ConvertedType::NONE, _) => return Shape::Struct,
            (_, [only]) if is_repeated(only) => only,
            _ => return Shape::Odd,
        };
        let inner = if repeated.is_group() { repeated.get_fields() } else { &[] };
        let is_named_as_element =
            ["array", &format!("{}_tuple", group.name())].contains(&repeated.name());
        match (annotation(group), inner) {
            (ConvertedType::LIST, [element]) if !is_named_as_element => {
                Shape::ThreeLevelList { repeated, element }
            }
            (ConvertedType::LIST, _) => Shape::TwoLevelList(repeated),
            (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, [key, value])
                if !is_repeated(key) && !is_repeated(value) =>
            {
                Shape::Map(key, value)
            }
            _ => Shape::Odd,
        }
    }
}

pub(super) fn columns(
    declared: &SchemaDescriptor,
    footer: &FileMetaData,
    rules: &Rules,
) -> Vec<(String, StoredType)> {
    let matching = if rules.parquet_columns() == Matching::ByPosition {
        Matching::Unknown
    } else {
        Matching::ByName
    };
    Writer { footer, rules }.members(declared.root_schema(), matching)
}

/// The ticks to a second of an INT64 timestamp, and whether it is an instant.
pub(super) fn timestamp_form(field: &Type) -> Option<(i64, bool)> {
    let info = field.get_basic_info();
    match (info.logical_type_ref(), info.converted_type()) {
        (Some(LogicalType::Timestamp { is_adjusted_to_u_t_c: is_instant, unit }), _) => {
            match unit {
                TimeUnit::MILLIS => Some((1_000, *is_instant)),
                TimeUnit::MICROS => Some((1_000_000, *is_instant)),
                TimeUnit::NANOS => Some((1_000_000_000, *is_instant)),
            }
        }
        (None, ConvertedType::TIMESTAMP_MILLIS) => Some((1_000, true)),
        (None, ConvertedType::TIMESTAMP_MICROS) => Some((1_000_000, true)),
        _ => None,
    }
}

/// The annotation, whether the file gives it in the old way or the new.
pub(super) fn annotation(field: &Type) -> ConvertedType {
    let info = field.get_basic_info();
    info.logical_type_ref().map_or(info.converted_type(), |logical| Some(logical.clone()).into())
}

pub(super) fn is_bytes(field: &Type) -> bool {
    use ConvertedType::{BSON, ENUM, JSON, NONE, UTF8};
    field.get_physical_type() == Physical::BYTE_ARRAY
        && matches!(annotation(field), NONE | UTF8 | ENUM | JSON | BSON)
}

pub(super) fn is_repeated(field: &Type) -> bool {
    field.get_basic_info().repetition() == Repetition::REPEATED
}

/// What the footer says of the writer, beside the server's rules.
struct Writer<'a> {
    footer: &'a FileMetaData,
    rules: &'a Rules,
}

impl Writer<'_> {
    fn members(&self, group: &Type, matching: Matching) -> Vec<(String, StoredType)> {
        let member = |field: &TypePtr| (field.name().to_string(), self.single(field, matching));
        group.get_fields().iter().map(member).collect()
    }

    fn single(&self, field: &Type, matching: Matching) -> StoredType {
        if is_repeated(field) { ODD_LAYOUT } else { self.stored(field, matching) }
    }

    /// Hive pairs a struct's members by name only as far down as it rewrites the file's schema:
    /// through structs, and lists of them. Below that it goes by position.
    fn stored(&self, field: &Type, matching: Matching) -> StoredType {
        if field.is_primitive() {
            return self.primitive(field);
        }
        let inside = |element: &Type| {
            let is_struct = element.is_group() && annotation(element) == ConvertedType::NONE;
            if is_struct { matching } else { Matching::Unknown }
        };
        match Shape::of(field) {
            Shape::Struct => StoredType::Struct(self.members(field, matching), matching),
            Shape::TwoLevelList(element) => {
                StoredType::List(Box::new(self.stored(element, inside(element))))
            }
            Shape::ThreeLevelList { repeated, element } => {
                StoredType::List(Box::new(match repeated.name() {
                    "list" | "bag" => self.single(element, inside(element)),
                    _ => ODD_LAYOUT,
                }))
            }
            Shape::Map(key, value) => {
                let part = |field| Box::new(self.stored(field, Matching::Unknown));
                StoredType::Map(part(key), part(value))
            }
            Shape::Odd => ODD_LAYOUT,
        }
    }

    fn primitive(&self, field: &Type) -> StoredType {
        use ConvertedType::*;
        if let Some((per_second, is_instant)) = timestamp_form(field) {
            let zone = if is_instant {
                Zone::of_server(self.rules.time_zone(), ZoneApi::Modern)
            } else {
                Ok(Zone::UTC)
            };
            let format = |zone| TimestampFormat {
                encoding: TimestampEncoding::Int64(zone, per_second),
                calendar: Calendar::Proleptic,
            };
            return StoredType::Timestamp(zone.map(format));
        }
        let (physical, logical) =
            (field.get_physical_type(), field.get_basic_info().logical_type_ref());
        let is_integer = matches!(physical, Physical::INT32 | Physical::INT64);
        match (physical, annotation(field)) {
            _ if logical == Some(&LogicalType::Unknown) => StoredType::Null,
            _ if is_bytes(field) => StoredType::Bytes,
            (Physical::FIXED_LEN_BYTE_ARRAY, NONE)
                if matches!(logical, None | Some(LogicalType::Uuid)) =>
            {
                StoredType::FixedBytes
            }
            (_, NONE) if logical.is_some() => StoredType::Other("a type that Hive lacks"),
            (Physical::BOOLEAN, NONE) => StoredType::Boolean,
            (Physical::FLOAT, NONE) => StoredType::Float { as_double: true },
            (Physical::DOUBLE, NONE) => StoredType::Double,
            (Physical::INT96, NONE) => StoredType::Timestamp(self.int96()),
            (Physical::INT32, DATE) => {
                StoredType::Date(self.rules.parquet_dates(self.flag("writer.date.proleptic")))
            }
            (_, NONE | INT_8 | INT_16 | INT_32 | INT_64 | UINT_8 | UINT_16 | UINT_32 | UINT_64)
                if is_integer =>
            {
                let as_double = physical == Physical::INT64 || !self.rules.has_hive();
                StoredType::Integer { as_double }
            }
            // The library reads a wider decimal as another Arrow type.
            (_, DECIMAL)
                if field.get_precision() <= 38
                    && !matches!(field, Type::PrimitiveType { type_length: 17.., .. }) =>
            {
                let (precision, scale) = (field.get_precision() as u8, field.get_scale() as u8);
                StoredType::Decimal { precision, scale, keeps_scale: !is_integer }
            }
            _ => StoredType::Other("a type that Hive lacks"),
        }
    }

    /// INT96 is stored in UTC. Hive shifts it to the writer's zone or, if the file names none, to
    /// its own.
    fn int96(&self) -> Result<TimestampFormat, String> {
        let writer_zone = self.value("writer.time.zone");
        let stated = self.flag("writer.zone.conversion.legacy").or(writer_zone.map(|_| false));
        let api = if self.rules.legacy_zones(stated) { ZoneApi::Legacy } else { ZoneApi::Modern };
        let is_from_java =
            self.footer.created_by().is_some_and(|name| name.starts_with("parquet-mr"));
        let is_wall_time = !is_from_java && self.rules.spares_other_int96();
        let server_zone = || Zone::of_server(self.rules.time_zone(), api);
        let shifted = |zone| TimestampEncoding::Int96(zone, api);
        let encoding = match writer_zone {
            _ if self.rules.is_hive_2() && is_wall_time => {
                TimestampEncoding::Int96InJvm(server_zone()?)
            }
            // Hive 2 does not know that a file may name its writer's zone.
            _ if self.rules.is_hive_2() => shifted(server_zone()?),
            _ if self.rules.is_early_hive_3() => {
                let is_utc = |zone: Zone| matches!(zone, Zone::Fixed(0));
                let writer = writer_zone.map_or(Ok(Zone::UTC), |name| Zone::named(name, api));
                if !(is_utc(server_zone()?) && is_utc(writer?)) {
                    return Err("builds of Hive 3.1.0 and 3.1.1 differ on Parquet timestamps, \
                                unless both the server and the writer are in UTC"
                        .into());
                }
                shifted(Zone::UTC)
            }
            _ if is_wall_time => shifted(Zone::UTC),
            Some(name) => shifted(Zone::named(name, api)?),
            None => shifted(server_zone()?),
        };
        let calendar = self.rules.int96_days(self.flag("writer.date.proleptic").is_some());
        Ok(TimestampFormat { encoding, calendar })
    }

    fn value(&self, key: &str) -> Option<&str> {
        self.footer.key_value_metadata()?.iter().find(|pair| pair.key == key)?.value.as_deref()
    }

    fn flag(&self, key: &str) -> Option<bool> {
        self.value(key).map(|value| value.eq_ignore_ascii_case("true"))
    }
}
