//! The payload fields that a shell script reads with jq.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::source::pattern;

use crate::shell::{Command, RedirectKind, Word};

/// Options of jq that take two words.
const WITH_PAIR: [&str; 4] = ["--arg", "--argjson", "--rawfile", "--slurpfile"];

/// A value that is all of stdin.
static WHOLE_STDIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^"?(?:\$\(|`)\s*(?:cat(?: -| /dev/stdin)?|< ?/dev/stdin|jq (?:-c )?'?\.'?)\s*(?:[)`]|2>|\|\|)"#,
    )
});
/// A path from the top of jq's input.
static PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[\s(\[,:/+])\.([A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)*)"#));
/// A string in a filter that interpolates nothing.
static STRING: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\[^(])*""#));

/// Where a command takes its input from.
pub enum Input<'a> {
    Stdin,
    Variable(&'a str),
    Other,
}

/// One run of jq.
pub struct Run<'a> {
    pub filter: &'a str,
    pub input: Input<'a>,
}

/// The runs of jq among the commands.
pub fn runs(commands: &[Command]) -> Vec<Run<'_>> {
    let indices = 0..commands.len();
    indices.filter_map(|at| run(commands, at)).collect()
}

/// The command at `at`, if it is jq with a filter.
pub fn run(commands: &[Command], at: usize) -> Option<Run<'_>> {
    let (program, arguments) = commands[at].words.split_first()?;
    if program.text.rsplit('/').next() != Some("jq") {
        return None;
    }
    let (mut operands, mut has_input) = (Vec::new(), true);
    let mut words = arguments.iter().map(|word| word.text.as_str());
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            _ if WITH_PAIR.contains(&word) => drop(words.nth(1)),
            Some("-null-input" | "-raw-input" | "-slurp" | "-version") => has_input = false,
            Some(flags) if !flags.starts_with('-') => has_input &= !flags.contains(['n', 'R', 's']),
            Some(_) => {}
            None => operands.push(word),
        }
    }
    let input = match has_input && operands.len() == 1 {
        true => input_of(commands, at),
        false => Input::Other,
    };
    Some(Run {
        filter: operands.first()?,
        input,
    })
}

/// Where the command at `at` reads, if it names no file.
pub fn input_of(commands: &[Command], at: usize) -> Input<'_> {
    let command = &commands[at];
    for redirect in &command.redirects {
        match redirect.kind {
            RedirectKind::HereString => return variable_in(&redirect.target),
            RedirectKind::Read | RedirectKind::HereDoc => return Input::Other,
            _ => {}
        }
    }
    let Some(before) = at.checked_sub(1).filter(|_| command.after_pipe) else {
        return Input::Stdin;
    };
    match commands[before].words.as_slice() {
        [program] if program.text == "cat" => input_of(commands, before),
        [program, .., last] if matches!(program.text.as_str(), "echo" | "printf") => {
            variable_in(last)
        }
        _ => Input::Other,
    }
}

fn variable_in(word: &Word) -> Input<'_> {
    match word.variables.as_slice() {
        [name] if word.text.starts_with('$') => Input::Variable(name),
        _ => Input::Other,
    }
}

/// The variables that hold the payload, and never anything else.
fn payload_variables(commands: &[Command]) -> BTreeSet<&str> {
    let assignments = commands.iter().flat_map(|command| &command.assignments);
    let (whole, other): (Vec<_>, Vec<_>) =
        assignments.partition(|(_, value)| WHOLE_STDIN.is_match(&value.raw));
    let mut names: BTreeSet<&str> = whole.iter().map(|(name, _)| name.as_str()).collect();
    for (at, command) in commands.iter().enumerate() {
        if let [program, .., name] = command.words.as_slice()
            && program.text == "read"
            && !command.in_compound
            && matches!(input_of(commands, at), Input::Stdin)
        {
            names.insert(&name.text);
        }
    }
    for (name, value) in other {
        if !matches!(value.text.as_str(), "" | "{}") {
            names.remove(name.as_str());
        }
    }
    names
}

/// The dotted paths that jq reads from the payload.
pub fn fields(commands: &[Command]) -> Vec<String> {
    let payloads = payload_variables(commands);
    // Once stdin is in a variable, a bare jq is in a function or a loop that is fed something else.
    let on_payload = runs(commands).into_iter().filter(|run| match run.input {
        Input::Stdin => payloads.is_empty(),
        Input::Variable(name) => payloads.contains(name),
        Input::Other => false,
    });
    on_payload.flat_map(|run| paths_in(run.filter)).collect()
}

/// After a pipe, and inside `map` and its like, paths start somewhere else.
fn paths_in(filter: &str) -> Vec<String> {
    let filter = STRING.replace_all(filter, "\"\"");
    let top = filter.split('|').next().unwrap_or_default();
    if ["map(", "any(", "all(", "_by(", "entries("]
        .iter()
        .any(|call| top.contains(call))
    {
        return Vec::new();
    }
    let paths = PATH.captures_iter(top);
    paths.map(|found| found[1].replace('?', "")).collect()
}
