//! The coverage table of `test-hooks --coverage` and `audit`.

use std::fmt::Write;

use super::style::{BOLD, DIM, WARN, paint};
use crate::coverage::Row;
use crate::text;

/// A line for each handler and rule. Empty where there is none.
pub fn table(rows: &[Row]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut out = paint(BOLD, "started  objected  in scenarios") + "\n";
    for row in rows {
        let started = row.started.map_or("-".into(), |count| count.to_string());
        let remark = match (row.is_exercised(), row.loaded) {
            (true, _) => String::new(),
            (false, true) => paint(WARN, "   not exercised"),
            (false, false) => paint(WARN, "   not loaded"),
        };
        let place = paint(
            DIM,
            format_args!("{}:{}", text::one_line(&row.file), row.line),
        );
        let (objected, name) = (row.objected, text::one_line(&row.name));
        _ = writeln!(out, "{started:>7}  {objected:8}  {name}   {place}{remark}");
    }
    out + "\n"
}
