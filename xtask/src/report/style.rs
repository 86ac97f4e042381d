//! The look of terminal output. Colours are always written; the stream strips them where unwanted.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};

use crate::text;

/// What fails the run.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// What has held.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
/// What is worth knowing, and fails nothing.
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
/// A heading or a name.
pub const BOLD: Style = Style::new().bold();
/// A place or another aside.
pub const DIM: Style = Style::new().dimmed();

const LABEL_WIDTH: usize = 10;

/// Styled text, with its own control characters made harmless.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", text::printable(&text.to_string()))
}

/// Adds a labelled row. Further lines of the value line up under its first, behind a bar, so that
/// no line of a hook's can start a line of the report.
pub fn row(out: &mut String, label: &str, value: impl Display) {
    let value = value.to_string();
    let value =
        text::printable(value.trim_end()).replace('\n', &format!("\n  {:>LABEL_WIDTH$}", "| "));
    _ = writeln!(out, "  {DIM}{label:LABEL_WIDTH$}{DIM:#}{value}");
}

/// Adds a coloured diff of two texts.
pub fn diff(out: &mut String, old: &str, new: &str) {
    let diff = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(old, new);
    for change in diff
        .grouped_ops(6)
        .iter()
        .flatten()
        .flat_map(|op| diff.iter_changes(op))
    {
        let style = match change.tag() {
            ChangeTag::Delete => AnsiColor::Red.on_default(),
            ChangeTag::Insert => AnsiColor::Green.on_default(),
            ChangeTag::Equal => DIM,
        };
        _ = writeln!(
            out,
            "    {}",
            paint(
                style,
                format_args!("{}{}", change.tag(), change.value().trim_end())
            )
        );
    }
}

/// The text without its colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
