//! Shrinks a failing case for as long as it still fails.

use super::filter::{Filter, Operand, Test};
use super::request::Request;
use super::table::{Column, Table};
use super::types::Type;
use super::value::Value;

/// How many tables may be written while shrinking one failure. Each takes up to a few seconds.
const MAX_TABLES: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Case {
    pub(super) table: Table,
    pub(super) request: Request,
}

/// Each step lists cases that are smaller in one respect, with the largest reduction first.
const STEPS: &[fn(&Case) -> Vec<Case>] = &[
    simpler_requests,
    fewer_alterations,
    fewer_columns,
    fewer_rows,
    fewer_settings,
    plainer_names,
    simpler_types,
];

pub(super) fn shrink(mut case: Case, mut still_fails: impl FnMut(&Case) -> bool) -> Case {
    let (mut passed, mut tables) = (Vec::new(), 0);
    loop {
        let before = case.clone();
        for step in STEPS {
            // After a successful reduction the step continues from the same index, because the
            // earlier candidates would mostly pass again.
            let mut at = 0;
            while let Some(smaller) = step(&case).into_iter().nth(at) {
                let is_new_table = smaller.table != case.table;
                let is_worth_trying = smaller != case
                    && smaller.request.suits(&smaller.table.schema())
                    && !passed.contains(&smaller)
                    && !(is_new_table && tables == MAX_TABLES);
                tables += usize::from(is_worth_trying && is_new_table);
                if is_worth_trying && still_fails(&smaller) {
                    case = smaller;
                } else {
                    passed.push(smaller);
                    at += 1;
                }
            }
        }
        if case == before {
            return case;
        }
    }
}

impl Case {
    fn with(&self, edit: impl FnOnce(&mut Table)) -> Case {
        let mut case = self.clone();
        edit(&mut case.table);
        case
    }
}

fn simpler_requests(case: &Case) -> Vec<Case> {
    let request = &case.request;
    let mut all = vec![
        Request { limit: None, ..request.clone() },
        Request { is_text: true, ..request.clone() },
    ];
    if let Some(filter) = &request.filter {
        let filters = [None].into_iter().chain(simpler_filters(filter).into_iter().map(Some));
        all.extend(filters.map(|filter| Request { filter, ..request.clone() }));
    }
    let every_id = || case.table.schema().iter().map(|column| column.id).collect();
    let ids = request.select.clone().unwrap_or_else(every_id);
    // Selecting only a column that the filter needs anyway lets all the others be removed.
    let tested = request.filter.iter().flat_map(Filter::column_ids).next();
    let mut selections: Vec<_> = tested.iter().map(|id| vec![*id]).collect();
    if ids.len() > 1 {
        selections.extend(ids.iter().map(|id| vec![*id]).chain(less_one(&ids)));
    }
    all.extend(selections.into_iter().map(|ids| Request { select: Some(ids), ..request.clone() }));
    all.into_iter().map(|request| Case { table: case.table.clone(), request }).collect()
}

fn simpler_filters(filter: &Filter) -> Vec<Filter> {
    let of_pair = |left: &Filter, right: &Filter, join: fn(Filter, Filter) -> Filter| {
        let mut all = vec![left.clone(), right.clone()];
        all.extend(simpler_filters(left).into_iter().map(|left| join(left, right.clone())));
        all.extend(simpler_filters(right).into_iter().map(|right| join(left.clone(), right)));
        all
    };
    match filter {
        Filter::Test(Operand { id, case: Some(_) }, test) => {
            vec![Filter::Test(Operand { id: *id, case: None }, test.clone())]
        }
        Filter::Test(operand, Test::In(values)) if values.len() > 1 => {
            less_one(values).map(|values| Filter::Test(*operand, Test::In(values))).collect()
        }
        Filter::Constant(_) | Filter::Numbers(..) | Filter::Test(..) | Filter::Columns(..) => {
            Vec::new()
        }
        Filter::Not(inner) => {
            let smaller = simpler_filters(inner);
            let negated = smaller.iter().cloned().map(Filter::negated);
            [*inner.clone()].into_iter().chain(smaller.clone()).chain(negated).collect()
        }
        Filter::And(left, right) => of_pair(left, right, Filter::and),
        Filter::Or(left, right) => of_pair(left, right, Filter::or),
    }
}

fn fewer_alterations(case: &Case) -> Vec<Case> {
    let lists = [Vec::new()].into_iter().chain(less_one(&case.table.alterations));
    lists.map(|list| case.with(|table| table.alterations = list)).collect()
}

fn fewer_columns(case: &Case) -> Vec<Case> {
    let Case { table, request } = case;
    let tested = request.filter.iter().flat_map(Filter::column_ids);
    let named: Vec<_> = tested.chain(request.select.iter().flatten().copied()).collect();
    let ids = table.columns.iter().chain(&table.keys).map(|column| column.id);
    let unnamed: Vec<_> = ids.filter(|id| !named.contains(id)).collect();
    let sets = [unnamed.clone()].into_iter().chain(unnamed.iter().map(|id| vec![*id]));
    sets.map(|ids| case.with(|table| ids.iter().for_each(|id| remove_column(table, *id)))).collect()
}

/// Removes a column or key, except the last data column, which Hive requires.
fn remove_column(table: &mut Table, id: usize) {
    let has_id = |column: &Column| column.id == id;
    if let Some(at) = table.keys.iter().position(has_id) {
        table.keys.remove(at);
        table.files.iter_mut().for_each(|file| drop(file.partition.remove(at)));
    } else if let Some(at) =
        table.columns.iter().position(has_id).filter(|_| table.columns.len() > 1)
    {
        table.columns.remove(at);
        table.files.iter_mut().flat_map(|file| &mut file.rows).for_each(|row| drop(row.remove(at)));
    }
}

fn fewer_rows(case: &Case) -> Vec<Case> {
    let files = &case.table.files;
    if files.len() > 1 {
        let lists = files.iter().map(|file| vec![file.clone()]).chain(less_one(files));
        let fewer_files = lists.map(|list| case.with(|table| table.files = list));
        return fewer_files.chain(shorter_files(case)).collect();
    }
    shorter_files(case)
}

/// Lists cases with half of a file's rows removed, then a quarter, and so on towards single rows.
fn shorter_files(case: &Case) -> Vec<Case> {
    let mut all = Vec::new();
    for (at, file) in case.table.files.iter().enumerate() {
        let count = file.rows.len();
        let sizes = std::iter::successors(Some(count.div_ceil(2)), |size| {
            (*size > 1).then(|| size.div_ceil(2))
        });
        for size in sizes.filter(|size| *size > 0).take(4) {
            for start in (0..count).step_by(size) {
                all.push(case.with(|table| {
                    drop(table.files[at].rows.drain(start..count.min(start + size)))
                }));
            }
        }
    }
    all
}

fn fewer_settings(case: &Case) -> Vec<Case> {
    let settings = [Vec::new()].into_iter().chain(less_one(&case.table.writer_settings));
    let mut all = vec![case.with(|table| table.read_options.clear())];
    all.extend(settings.map(|settings| case.with(|table| table.writer_settings = settings)));
    all
}

fn plainer_names(case: &Case) -> Vec<Case> {
    let rename = |at: usize| {
        case.with(|table| {
            if let Some(column) = table.columns.iter_mut().chain(&mut table.keys).nth(at) {
                column.name = format!("column{}", column.id);
            }
        })
    };
    let columns = case.table.columns.len() + case.table.keys.len();
    [case.with(|table| table.name_suffix = "")]
        .into_iter()
        .chain((0..columns).map(rename))
        .collect()
}

/// Lists cases in which a nested column is replaced by one of its inner types. Each cell keeps its
/// first value of that type.
fn simpler_types(case: &Case) -> Vec<Case> {
    let inner_value = |value: &Value, part: usize| match value {
        Value::Array(all) | Value::Struct(all) => all.get(part).cloned(),
        Value::Map(all) => all.first().map(|(key, value)| [key, value][part].clone()),
        _ => None,
    };
    let mut all = Vec::new();
    for (at, column) in case.table.columns.iter().enumerate() {
        let inner_types = match &column.kind {
            Type::Array(element) => vec![&**element],
            Type::Map(key, value) => vec![&**key, &**value],
            Type::Struct(members) => members.iter().map(|(_, kind)| kind).collect(),
            _ => Vec::new(),
        };
        all.extend(inner_types.into_iter().enumerate().map(|(part, kind)| {
            case.with(|table| {
                table.columns[at].kind = kind.clone();
                for row in table.files.iter_mut().flat_map(|file| &mut file.rows) {
                    row[at] = inner_value(&row[at], part).unwrap_or(Value::Null);
                }
            })
        }));
    }
    all
}

/// Yields the list without its first item, then without its second, and so on.
fn less_one<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).map(|at| [&items[..at], &items[at + 1..]].concat())
}
