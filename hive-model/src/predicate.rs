//! A row filter as a user writes it, before it is bound to a table's columns.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Not;

use crate::text::format_date;
use crate::{Function, Shift};

/// Names a column in a [`Predicate`], in any letter case, with or without backticks.
///
/// ```
/// use hive_model::col;
///
/// let recent = col("day").ge("2026-01-01").and(!col("region").is_in(["north", "east"]));
/// assert!(!format!("{recent:?}").contains("north"));
/// ```
pub fn col(name: impl Into<String>) -> ColumnRef {
    ColumnRef(name.into())
}

/// A column from which to build a [`Predicate`]. Values are converted to the column's type when the
/// read is planned, so give dates, timestamps and exact decimals as text.
#[derive(Clone, Debug)]
pub struct ColumnRef(String);

/// A condition on rows, with SQL's three-valued logic: a comparison with NULL keeps no row, and
/// neither does its negation.
#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// The comparison holds between the column and the value.
    Compare(String, Comparison, Literal),
    /// The column equals one of the values.
    In(String, Vec<Literal>),
    /// The column matches a pattern, in which `%` is any sequence of characters and `_` is any one
    /// character.
    Like(String, Literal),
    /// The column is NULL.
    IsNull(String),
    /// The predicate holds when these functions, innermost first, are applied to each column that it
    /// compares with a value or tests for NULL.
    Computed(Vec<Function>, Box<Predicate>),
    /// The comparison holds between two columns. Each comes with its functions, innermost first.
    Columns(Comparison, [(String, Vec<Function>); 2]),
    /// All of the predicates hold. An empty list is true.
    And(Vec<Predicate>),
    /// At least one of the predicates holds. An empty list is false.
    Or(Vec<Predicate>),
    /// The predicate is false.
    Not(Box<Predicate>),
}

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the usual six")]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// A value in a [`Predicate`]. `Debug` hides it.
#[derive(Clone, PartialEq)]
pub enum Literal {
    /// NULL.
    Null,
    /// A boolean.
    Bool(bool),
    /// A number, kept as text so that no digit is lost before the column's type is known.
    Number(String),
    /// Text, which may also represent a value of another type, such as a date.
    Text(String),
    /// The text of a `DATE` or `TIMESTAMP` literal. It is a date if it has no time of day.
    Time(String),
    /// The server's current date, moved by each of these in turn. [`Predicate::settle`] replaces it
    /// when the read is planned.
    FromToday(Vec<Shift>),
    /// Bytes.
    Binary(Vec<u8>),
}

macro_rules! comparisons {
    ($($method:ident $variant:ident $symbol:literal,)*) => {$(
        #[doc = concat!("`column ", $symbol, " value`.")]
        pub fn $method(self, value: impl Into<Literal>) -> Predicate {
            Predicate::Compare(self.0, Comparison::$variant, value.into())
        }
    )*};
}

impl ColumnRef {
    comparisons!(eq Eq "=", ne Ne "<>", lt Lt "<", le Le "<=", gt Gt ">", ge Ge ">=",);

    /// `column BETWEEN low AND high`, both ends included.
    pub fn between(self, low: impl Into<Literal>, high: impl Into<Literal>) -> Predicate {
        self.clone().ge(low).and(self.le(high))
    }

    /// `column IN (values)`.
    pub fn is_in(self, values: impl IntoIterator<Item = impl Into<Literal>>) -> Predicate {
        Predicate::In(self.0, values.into_iter().map(Into::into).collect())
    }

    /// `column LIKE pattern`. A backslash escapes the `%` or `_` that follows it.
    pub fn like(self, pattern: impl Into<String>) -> Predicate {
        Predicate::Like(self.0, Literal::Text(pattern.into()))
    }

    /// `column IS NULL`.
    pub fn is_null(self) -> Predicate {
        Predicate::IsNull(self.0)
    }

    /// `column IS NOT NULL`.
    pub fn is_not_null(self) -> Predicate {
        !self.is_null()
    }
}

impl Predicate {
    /// `self AND other`.
    pub fn and(self, other: Predicate) -> Predicate {
        let mut all = if let Predicate::And(all) = self { all } else { vec![self] };
        all.push(other);
        Predicate::And(all)
    }

    /// `self OR other`.
    pub fn or(self, other: Predicate) -> Predicate {
        let mut any = if let Predicate::Or(any) = self { any } else { vec![self] };
        any.push(other);
        Predicate::Or(any)
    }

    /// Whether the predicate depends on the current date.
    pub fn needs_today(&self) -> bool {
        let is_relative = |literal: &Literal| matches!(literal, Literal::FromToday(_));
        let mut pending = vec![self];
        while let Some(predicate) = pending.pop() {
            match predicate {
                Predicate::Compare(_, _, literal) if is_relative(literal) => return true,
                Predicate::In(_, literals) if literals.iter().any(is_relative) => return true,
                Predicate::And(parts) | Predicate::Or(parts) => pending.extend(parts),
                Predicate::Not(inner) | Predicate::Computed(_, inner) => pending.push(inner),
                _ => {}
            }
        }
        false
    }

    /// Replaces each date that is relative to `today`, which is in days since 1970.
    pub fn settle(&mut self, today: i32) {
        let settle = |literal: &mut Literal| {
            if let Literal::FromToday(shifts) = literal {
                let time =
                    shifts.iter().try_fold(format_date(today), |time, shift| shift.apply(&time));
                // Binding refuses the empty text as a date that does not exist.
                *literal = Literal::Time(time.unwrap_or_default());
            }
        };
        let mut pending = vec![self];
        while let Some(predicate) = pending.pop() {
            match predicate {
                Predicate::Compare(_, _, literal) => settle(literal),
                Predicate::In(_, literals) => literals.iter_mut().for_each(settle),
                Predicate::And(parts) | Predicate::Or(parts) => pending.extend(parts),
                Predicate::Not(inner) | Predicate::Computed(_, inner) => pending.push(inner),
                Predicate::Like(..) | Predicate::IsNull(_) | Predicate::Columns(..) => {}
            }
        }
    }
}

impl Not for Predicate {
    type Output = Predicate;

    fn not(self) -> Predicate {
        match self {
            Predicate::Not(inner) => *inner,
            other => Predicate::Not(Box::new(other)),
        }
    }
}

impl Comparison {
    /// Whether the comparison holds for two values that compare as `order`.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Comparison::Eq => order.is_eq(),
            Comparison::Ne => order.is_ne(),
            Comparison::Lt => order.is_lt(),
            Comparison::Le => order.is_le(),
            Comparison::Gt => order.is_gt(),
            Comparison::Ge => order.is_ge(),
        }
    }

    /// Returns the comparison that holds for two values exactly when this one does not.
    pub fn negated(self) -> Comparison {
        match self {
            Comparison::Eq => Comparison::Ne,
            Comparison::Ne => Comparison::Eq,
            Comparison::Lt => Comparison::Ge,
            Comparison::Le => Comparison::Gt,
            Comparison::Gt => Comparison::Le,
            Comparison::Ge => Comparison::Lt,
        }
    }

    /// The operator's symbol in SQL.
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Eq => "=",
            Comparison::Ne => "<>",
            Comparison::Lt => "<",
            Comparison::Le => "<=",
            Comparison::Gt => ">",
            Comparison::Ge => ">=",
        }
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<redacted>")
    }
}

macro_rules! literals {
    ($($($source:ty),* => $convert:expr;)*) => {$($(
        impl From<$source> for Literal {
            fn from(value: $source) -> Literal {
                $convert(value)
            }
        }
    )*)*};
}

literals! {
    bool => Literal::Bool;
    i8, i16, i32, i64, i128, u8, u16, u32, u64, usize => |n| Literal::Number(format!("{n}"));
    f32, f64 => |n| Literal::Number(format!("{n:e}"));
    &str, &String, String => |text| Literal::Text(ToString::to_string(&text));
    &[u8], Vec<u8> => |bytes| Literal::Binary(<[u8]>::to_vec(AsRef::as_ref(&bytes)));
}

impl<T: Into<Literal>> From<Option<T>> for Literal {
    fn from(value: Option<T>) -> Literal {
        value.map_or(Literal::Null, Into::into)
    }
}
