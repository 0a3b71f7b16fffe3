//! Names the part of a filter that is not supported. The part's own text is never shown, because it
//! may hold a literal.

use sqlparser::ast::{Expr, InTarget};

use crate::error::Error;

pub(super) fn unsupported(part: &str) -> Error {
    Error::Request(format!(
        "a filter cannot have {part}. It compares columns and constants with = <> < <= > >= <=> IN \
         BETWEEN LIKE, IS NULL, AND, OR and NOT, and knows lower, upper, current_date, date_add, \
         date_sub and to_date; write a query for anything else"
    ))
}

/// The error for an expression whose outermost part is not supported.
pub(super) fn refuse(expression: &Expr) -> Error {
    let function = |name: &str| format!("the function `{name}`");
    unsupported(&match expression {
        Expr::Function(call) => function(&call.name.to_string()),
        Expr::Substring { shorthand, .. } => {
            function(if *shorthand { "substr" } else { "substring" })
        }
        Expr::Trim { .. } => function("trim"),
        Expr::Floor { .. } => function("floor"),
        Expr::Ceil { .. } => function("ceil"),
        Expr::Extract { .. } => function("extract"),
        Expr::Position { .. } => function("position"),
        Expr::BinaryOp { op, .. } => format!("the operator `{op}` in a value"),
        Expr::UnaryOp { op, .. } => format!("the operator `{op}` before anything but a number"),
        Expr::Cast { .. } => "CAST".into(),
        Expr::Case { .. } => "CASE".into(),
        Expr::Interval(_) => "an INTERVAL that is not added to a date".into(),
        Expr::RLike { regexp: true, .. } => "REGEXP".into(),
        Expr::RLike { .. } => "RLIKE".into(),
        Expr::ILike { .. } => "ILIKE".into(),
        Expr::Like { any: true, .. } => "LIKE ANY".into(),
        Expr::Like { escape_char: Some(_), .. } => "ESCAPE".into(),
        Expr::In { target: InTarget::List(_), .. }
        | Expr::Like { .. }
        | Expr::Between { .. }
        | Expr::IsNull(_)
        | Expr::IsNotNull(_) => "a condition in place of a value".into(),
        Expr::In { .. } => "IN without a list of values".into(),
        Expr::Subquery(_) | Expr::Exists { .. } => "a subquery".into(),
        Expr::CompoundFieldAccess { .. } => "a subscript".into(),
        Expr::Tuple(_) => "a row of values in parentheses".into(),
        Expr::TypedString(_) => "a typed constant other than a DATE or a TIMESTAMP".into(),
        _ => "an expression of this kind".into(),
    })
}
