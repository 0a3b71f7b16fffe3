//! Cuts a column into its scalar leaves, with the levels by which Parquet keeps their nesting.

use std::collections::HashSet;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt32Array, new_null_array};
use arrow_schema::DataType;
use hive_model::{Field, HiveType};

use super::format::{Format, Place};
use super::values::{Unfit, Values};
use crate::Error;
use crate::new_columns::type_name;

/// The values of one scalar inside a column, for one slice of the data.
pub(crate) struct Leaf {
    pub(crate) hive_type: HiveType,
    pub(crate) values: Values,
    /// The row of each value, counted from the slice's start.
    pub(crate) rows: Vec<u32>,
    pub(crate) definition_levels: Vec<i16>,
    pub(crate) repetition_levels: Vec<i16>,
}

/// Shreds one column, and checks its values on the way.
pub(crate) struct Shredder<'a> {
    /// The rules of the files that the values go to. A partition key goes to none.
    pub(crate) format: Option<&'a Format>,
    /// How many rows came before this slice.
    pub(crate) first_row: u64,
    pub(crate) leaves: Vec<Leaf>,
}

/// One position in a leaf's levels, while the path to that leaf is being walked.
#[derive(Clone, Copy)]
struct Slot {
    row: u32,
    /// The position in the current array, or `None` if an ancestor is NULL or empty.
    index: Option<u32>,
    definition: i16,
    repetition: i16,
    /// Whether this is the only member of its array or struct.
    is_alone: bool,
    /// Whether it is all that an array holds.
    is_alone_in_array: bool,
}

impl Shredder<'_> {
    pub(crate) fn shred(
        &mut self,
        kind: &HiveType,
        array: &ArrayRef,
        place: &Place,
    ) -> Result<(), Error> {
        let slot = |row| Slot {
            row,
            index: Some(row),
            definition: 0,
            repetition: 0,
            is_alone: false,
            is_alone_in_array: false,
        };
        self.visit(kind, array, (0..array.len() as u32).map(slot).collect(), place)
    }

    fn visit(
        &mut self,
        kind: &HiveType,
        array: &ArrayRef,
        mut slots: Vec<Slot>,
        place: &Place,
    ) -> Result<(), Error> {
        let array = &decoded(array)?;
        let nulls = array.logical_nulls();
        for slot in &mut slots {
            let Some(index) = slot.index else { continue };
            if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(index as usize)) {
                // A map's key is the one field that Parquet requires, so it has no level of its own.
                slot.definition += i16::from(!place.is_map_key);
                continue;
            }
            let key = place.is_map_key.then_some("a map's key is NULL");
            if let Some(problem) = key.or_else(|| self.format?.refuses_null(slot.is_alone)) {
                return Err(self.refusal(place, slot.row, problem));
            }
            slot.index = None;
        }
        // A column of nothing but NULLs may have any type, as in a frame that pandas has merged.
        let is_all_null = slots.iter().all(|slot| slot.index.is_none());
        let nothing = new_null_array(&DataType::Null, 0);
        let mismatch = || {
            let (path, given) = (&place.path, type_name(array.data_type()));
            let hint = match (kind, array.data_type()) {
                (HiveType::Timestamp | HiveType::Date, DataType::Timestamp(..)) => {
                    "; convert it to the zone that the table means, and drop the zone"
                }
                _ => "",
            };
            Error::mismatch(format!(
                "column `{path}` is {given} in the data, and {kind} in the table{hint}"
            ))
        };
        match kind {
            HiveType::Struct(members) => {
                let given = match array.as_struct_opt() {
                    _ if is_all_null => vec![None; members.len()],
                    Some(given) => pair_members(given, members, &place.path)?,
                    None => return Err(mismatch()),
                };
                for slot in &mut slots {
                    slot.is_alone = members.len() == 1;
                    slot.is_alone_in_array &= slot.is_alone;
                }
                let absent = new_null_array(&DataType::Null, array.len());
                members.iter().zip(given).try_for_each(|(member, given)| {
                    let place = place.of_member(&member.name);
                    self.visit(&member.hive_type, given.unwrap_or(&absent), slots.clone(), &place)
                })
            }
            HiveType::Array(element) if is_all_null => {
                self.visit(element, &nothing, slots, &place.of_element())
            }
            HiveType::Array(element) => {
                let (elements, range) = as_list(array).ok_or_else(mismatch)?;
                let slots = self.expand(kind, &slots, range, place)?;
                self.visit(element, &elements, slots, &place.of_element())
            }
            HiveType::Map(key, value) if is_all_null => {
                self.visit(key, &nothing, slots.clone(), &place.of_key())?;
                self.visit(value, &nothing, slots, &place.of_value())
            }
            HiveType::Map(key, value) => {
                // Polars has no map, and keeps one as a list of structs of a key and a value.
                let (entries, range) = as_list(array).ok_or_else(mismatch)?;
                let slots = self.expand(kind, &slots, range, place)?;
                let (keys, values) = match entries.as_struct_opt().map(|pairs| pairs.flatten().1) {
                    Some(pair) if pair.len() == 2 => (pair[0].clone(), pair[1].clone()),
                    _ if entries.is_empty() => (nothing.clone(), nothing),
                    _ => return Err(mismatch()),
                };
                self.visit(key, &keys, slots.clone(), &place.of_key())?;
                self.check_distinct_keys(place)?;
                self.visit(value, &values, slots, &place.of_value())
            }
            _ => {
                let present = || slots.iter().filter(|slot| slot.index.is_some());
                let rows: Vec<_> = present().map(|slot| slot.row).collect();
                let values = match is_all_null {
                    true => Ok(Values::Boolean(Vec::new())),
                    false => Values::convert(&select(array, &slots)?, kind),
                };
                let checked = values.and_then(|mut values| {
                    let Some(format) = self.format else { return Ok(values) };
                    let alone = present().map(|slot| slot.is_alone_in_array);
                    format.check(&mut values, kind, place, alone).map(|()| values)
                });
                let values = checked.map_err(|unfit| match unfit {
                    Unfit::Value(index, problem) => self.refusal(place, rows[index], &problem),
                    Unfit::Types => mismatch(),
                })?;
                self.leaves.push(Leaf {
                    hive_type: kind.clone(),
                    values,
                    rows,
                    definition_levels: slots.iter().map(|slot| slot.definition).collect(),
                    repetition_levels: slots.iter().map(|slot| slot.repetition).collect(),
                });
                Ok(())
            }
        }
    }

    /// Gives each element of each array or map a slot.
    fn expand(
        &self,
        kind: &HiveType,
        slots: &[Slot],
        range: impl Fn(usize) -> Range<usize>,
        place: &Place,
    ) -> Result<Vec<Slot>, Error> {
        let mut inner = Vec::with_capacity(slots.len());
        for slot in slots {
            let range = slot.index.map_or(0..0, |index| range(index as usize));
            if range.is_empty() {
                let format = self.format.filter(|_| slot.index.is_some());
                if let Some(problem) =
                    format.and_then(|it| it.refuses_empty(slot.is_alone_in_array))
                {
                    return Err(self.refusal(place, slot.row, problem));
                }
                inner.push(Slot { index: None, ..*slot });
            }
            if u32::try_from(range.end).is_err() {
                return Err(self.refusal(place, slot.row, "the batch has over 2^32 elements"));
            }
            let is_alone = range.len() == 1 && matches!(kind, HiveType::Array(_));
            inner.extend(range.clone().map(|index| Slot {
                row: slot.row,
                index: Some(index as u32),
                definition: slot.definition + 1,
                repetition: if index == range.start {
                    slot.repetition
                } else {
                    place.repetition + 1
                },
                is_alone,
                is_alone_in_array: is_alone,
            }));
        }
        Ok(inner)
    }

    /// Hive would keep only one entry for each key. The latest leaf holds the keys of `map`.
    fn check_distinct_keys(&self, map: &Place) -> Result<(), Error> {
        let Some(keys) = self.leaves.last().filter(|keys| !keys.rows.is_empty()) else {
            return Ok(());
        };
        let present = keys.definition_levels.iter().max();
        let levels = keys.definition_levels.iter().zip(&keys.repetition_levels);
        let mut seen = HashSet::new();
        for (index, (_, repetition)) in
            levels.filter(|(level, _)| Some(*level) == present).enumerate()
        {
            if *repetition <= map.repetition {
                seen = HashSet::new();
            }
            if !seen.insert(keys.values.text(index, &keys.hive_type)) {
                return Err(self.refusal(map, keys.rows[index], "the map has one key twice"));
            }
        }
        Ok(())
    }

    fn refusal(&self, place: &Place, row: u32, problem: &str) -> Error {
        Error::value(&place.path, self.first_row + u64::from(row), problem)
    }
}

/// Finds each of the table's members in the data, by name in any letter case.
fn pair_members<'a>(
    given: &'a arrow_array::StructArray,
    members: &[Field],
    path: &str,
) -> Result<Vec<Option<&'a ArrayRef>>, Error> {
    let mut paired = vec![None; members.len()];
    for (field, column) in given.fields().iter().zip(given.columns()) {
        let name = field.name().to_lowercase();
        let at = members.iter().position(|member| member.name.to_lowercase() == name);
        if at.is_none_or(|at| paired[at].replace(column).is_some()) {
            return Err(Error::mismatch(format!(
                "column `{path}` has a member `{}` that the table lacks, or has it twice",
                name.escape_debug()
            )));
        }
    }
    Ok(paired)
}

type Ranges<'a> = Box<dyn Fn(usize) -> Range<usize> + 'a>;

/// The elements of any of Arrow's lists, or a map's entries, and the range that each row covers.
fn as_list(array: &ArrayRef) -> Option<(ArrayRef, Ranges<'_>)> {
    fn between<T: Copy + Into<i64>>(offsets: &[T]) -> Ranges<'_> {
        Box::new(|row| offsets[row].into() as usize..offsets[row + 1].into() as usize)
    }
    fn sized<'a, T: Copy + Into<i64>>(offsets: &'a [T], sizes: &'a [T]) -> Ranges<'a> {
        Box::new(|row| {
            offsets[row].into() as usize..(offsets[row].into() + sizes[row].into()) as usize
        })
    }
    Some(match array.data_type() {
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            (list.values().clone(), between(list.value_offsets()))
        }
        DataType::LargeList(_) => {
            let list = array.as_list::<i64>();
            (list.values().clone(), between(list.value_offsets()))
        }
        DataType::ListView(_) => {
            let list = array.as_list_view::<i32>();
            (list.values().clone(), sized(list.value_offsets(), list.value_sizes()))
        }
        DataType::LargeListView(_) => {
            let list = array.as_list_view::<i64>();
            (list.values().clone(), sized(list.value_offsets(), list.value_sizes()))
        }
        DataType::FixedSizeList(_, size) => {
            let size = *size as usize;
            let elements = array.as_fixed_size_list().values().clone();
            (elements, Box::new(move |row| row * size..(row + 1) * size))
        }
        DataType::Map(..) => {
            let map = array.as_map();
            (std::sync::Arc::new(map.entries().clone()), between(map.value_offsets()))
        }
        _ => return None,
    })
}

/// Spells out a dictionary or runs, which are only ways of storing their values.
fn decoded(array: &ArrayRef) -> Result<ArrayRef, Error> {
    let values = match array.data_type() {
        DataType::Dictionary(_, values) => values,
        DataType::RunEndEncoded(_, values) => values.data_type(),
        _ => return Ok(array.clone()),
    };
    decoded(&arrow_cast::cast(array, values).map_err(Error::internal)?)
}

/// The values that the slots point at. Others belong to no row, and must not fail the write.
fn select(array: &ArrayRef, slots: &[Slot]) -> Result<ArrayRef, Error> {
    let indices: Vec<_> = slots.iter().filter_map(|slot| slot.index).collect();
    if indices.iter().copied().eq(0..array.len() as u32) {
        return Ok(array.clone());
    }
    arrow_select::take::take(array, &UInt32Array::from(indices), None).map_err(Error::internal)
}
