//! A Bash line as one text, for rules such as `Bash(curl * | sh)` that span several commands.
//!
//! [`spellings`] gives the texts that such a rule is tried on. Whether it is tried at all is
//! decided in `rules::commands`.

use super::line::{Line, Simple};
use super::wrappers::Viewer;

/// The texts of the whole line: without redirects and comments, with one space round each
/// operator, and with or without what stands before the first program.
pub fn spellings(line: &Line) -> Vec<String> {
    let commands: Vec<&Simple> = (line.commands.iter())
        .filter(|command| !command.syntax.in_substitution)
        .collect();
    let Some((first, rest)) = commands.split_first().filter(|(_, rest)| !rest.is_empty()) else {
        return Vec::new();
    };
    let is_nested = (commands.iter()).any(|c| c.syntax.in_subshell || c.syntax.in_compound);
    if is_nested || line.text.starts_with('!') {
        return vec![line.text.clone()];
    }
    let mut tail = String::new();
    for command in rest {
        tail += &spaced(command.syntax.follows);
        tail += &command.with_assignments();
    }
    tail += trailing_operator(&line.text);

    let mut heads = vec![first.with_assignments()];
    heads.extend(
        first
            .layers(Viewer::Allow)
            .map(|words| written_from(first, words)),
    );
    let behind_xargs = (heads.last()).and_then(|head| head.strip_prefix("xargs "));
    heads.extend(behind_xargs.map(str::to_owned));
    heads.dedup();
    heads.into_iter().map(|head| head + &tail).collect()
}

fn spaced(operator: &str) -> String {
    match operator {
        ";" => "; ".into(),
        "\n" => "\n".into(),
        operator => format!(" {operator} "),
    }
}

fn trailing_operator(text: &str) -> &'static str {
    match text.chars().next_back() {
        _ if text.ends_with("\\;") => "",
        Some(';') => ";",
        Some('&') => " &",
        _ => "",
    }
}

/// The last `words` of a command as written, but with the program's name unquoted.
fn written_from(command: &Simple, words: &[String]) -> String {
    let all = &command.syntax.words;
    let args = all.iter().skip(all.len().saturating_sub(words.len()) + 1);
    let mut text = words.first().cloned().unwrap_or_default();
    for arg in args {
        text.push(' ');
        text += &arg.raw;
    }
    text
}
