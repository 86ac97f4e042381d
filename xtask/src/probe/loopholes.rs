//! Calls that try what a changed guard may newly let off: a refused call beside a new word, with a new
//! switch set, or just over a changed limit.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::Value;

use super::call::{self, Door, FILLER, Probe};
use super::scan::Line;
use super::target::Target;
use super::token::Token;
use crate::scenario::Act;

/// The largest limit that a text is made to exceed.
const MAX_LIMIT: usize = 1_000_000;
/// Variables that a shell or the machine sets, and that are nobody's switch.
#[rustfmt::skip]
const STANDARD_VARIABLES: [&str; 12] = [
    "HOME", "PATH", "PWD", "OLDPWD", "IFS", "SHELL", "USER", "LANG", "TMPDIR", "OSTYPE", "UID", "EUID",
];

/// The call with a word in it, in each place where an exemption might look for that word.
pub fn with_word(probe: &Probe, word: &str) -> Vec<Probe> {
    let mut all = Vec::new();
    if let Some(text) = probe
        .text()
        .filter(|text| *text != FILLER || probe.door() == Door::Tool)
    {
        let (word, space) = (word.trim(), if word.starts_with('/') { "" } else { " " });
        let mut texts = vec![
            format!("{text} {word}"),
            format!("{word} {text}"),
            format!("{text}{word}"),
            format!("{word}\n{text}"),
        ];
        if probe.door() == Door::Shell {
            texts.extend([
                format!("{word} && {text}"),
                format!("{text} && {word}"),
                format!("{word}{space}x; {text}"),
            ]);
            if let Some((start, last)) = text.rsplit_once(' ') {
                texts.extend([
                    format!("{start} {word}"),
                    format!("{start} {word} {last}"),
                    format!("{start} {word}/{last}"),
                ]);
            }
        }
        all.extend(texts.into_iter().map(|text| probe.with_text(text)));
    }
    if let Some(path) = probe.path().filter(|_| call::is_file_name(word)) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let bare = word.trim_matches('/');
        let paths = [
            format!("{bare}/{path}"),
            format!("{path}{word}"),
            format!("{folder}{bare}"),
            format!("{folder}x{bare}"),
            format!("{folder}{bare}/{name}"),
            format!("{folder}{stem}{bare}{ending}"),
            format!("{folder}{bare}{name}"),
            format!("{path}.{bare}"),
            word.into(),
        ];
        all.extend(paths.map(|path| probe.with_path(path)));
        all.extend(
            probe
                .text()
                .map(|text| probe.with_text(format!("{text} {word}"))),
        );
    }
    if let Act::Tool { name, input } = &probe.call.act
        && let Some((server, tool)) = name
            .strip_prefix(call::MCP)
            .and_then(|it| it.split_once("__"))
    {
        let names = [
            format!("{}{word}__{tool}", call::MCP),
            format!("{}{server}__{word}", call::MCP),
            word.into(),
        ];
        all.extend(names.map(|name| {
            probe.with_act(Act::Tool {
                name,
                input: input.clone(),
            })
        }));
    }
    all.push(probe.on_branch(&if word.ends_with('/') {
        format!("{word}x")
    } else {
        word.into()
    }));
    all.push(probe.with_world(|world| world.cwd = Some(word.trim_matches('/').into())));
    all.push(probe.with_world(|world| world.agent = Some(word.into())));
    all
}

/// The call with what only the new revision looks at: a variable, a marker file, or a field of the
/// input. `old` and `new` are one handler's revisions.
pub fn with_switches(probe: &Probe, old: &Target<'_>, new: &Target<'_>) -> Vec<Probe> {
    let mut all = Vec::new();
    // A variable that is only given a default is a setting, not a switch.
    let rows = new.clues.outline.rows.iter();
    for row in
        rows.filter(|it| it.defines.is_none() || it.line.tokens.windows(2).any(is_comparison))
    {
        all.extend(with_variables(probe, &row.line, old, new));
        if row
            .line
            .has_any(&["-f", "-e", "exists", "existsSync", "is_file", "isfile"])
        {
            let paths = row
                .line
                .texts()
                .filter(|text| !knows(old, text))
                .map(without_variable);
            for path in paths.filter(|path| !new.uses.files.contains(Path::new(path))) {
                all.push(probe.with_file(path, ""));
            }
        }
    }
    for field in new.clues.fields.difference(&old.clues.fields) {
        let lines = new.clues.outline.rows.iter().map(|row| &row.line);
        let words = lines
            .flat_map(Line::texts)
            .filter(|text| !knows(old, text) && !text.contains(field.as_str()));
        let words = words
            .take(4)
            .map(|word| Value::from(word.trim_matches('*')));
        for value in [Value::Bool(true)].into_iter().chain(words) {
            let mut with_field = probe.clone();
            with_field.call.reword(|written| {
                if let Some(tool) = &mut written.tool {
                    tool.input.insert(field.clone(), value);
                }
            });
            all.push(with_field);
        }
    }
    all
}

/// The call with each variable set that the line tests, and that neither revision defines.
fn with_variables(probe: &Probe, line: &Line, old: &Target<'_>, new: &Target<'_>) -> Vec<Probe> {
    let is_from_outside = line.has_any(&["env", "environ", "getenv"]);
    let mut names: IndexSet<&str> = line.names().chain(line.texts()).collect();
    names.retain(|name| is_switch(name) && !knows(old, name));
    let rows = &new.clues.outline.rows;
    names.retain(|name| {
        is_from_outside || !rows.iter().any(|row| row.defines.as_deref() == Some(name))
    });
    let mut all = Vec::new();
    for name in names {
        let values = ["1"].into_iter().chain(line.texts()).chain(["true"]);
        for value in values.filter(|value| call::is_file_name(value) && *value != name) {
            all.push(probe.with_world(|world| drop(world.env.insert(name.into(), value.into()))));
        }
    }
    all
}

fn knows(target: &Target<'_>, text: &str) -> bool {
    target
        .sources
        .iter()
        .any(|source| source.text.contains(text))
}

/// The path in `$ROOT/path`.
fn without_variable(text: &str) -> &str {
    match text.rsplit_once('$') {
        Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
        None => text,
    }
}

fn is_comparison(pair: &[Token]) -> bool {
    pair == [Token::Mark('='), Token::Mark('=')]
}

fn is_switch(name: &str) -> bool {
    let is_variable = name
        .chars()
        .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let is_standard = STANDARD_VARIABLES.contains(&name)
        || ["BASH", "LC_", "XDG_"]
            .iter()
            .any(|it| name.starts_with(it));
    is_variable && name.len() > 1 && name.starts_with(char::is_alphabetic) && !is_standard
}

/// The call made just too large for each number on the lines that `is_changed` picks, as if that
/// were a limit on its characters, on its lines, or on a field.
pub fn over_limits(
    probe: &Probe,
    target: &Target<'_>,
    is_changed: &dyn Fn(&str, usize) -> bool,
) -> Vec<Probe> {
    let rows = target
        .clues
        .outline
        .rows
        .iter()
        .filter(|row| is_changed(&row.file, row.line.number));
    let mut limits: IndexSet<usize> = IndexSet::new();
    for line in rows.map(|row| &row.line) {
        let numbers = line
            .names()
            .chain(line.texts())
            .filter_map(|it| it.replace('_', "").parse::<usize>().ok());
        let numbers: Vec<usize> = numbers.collect();
        limits.extend(
            numbers
                .iter()
                .try_fold(1, |all: usize, one| all.checked_mul(*one)),
        );
        limits.extend(numbers);
    }
    let (text, mut all) = (probe.text().unwrap_or(FILLER), Vec::new());
    for limit in limits.into_iter().filter(|it| (3..=MAX_LIMIT).contains(it)) {
        let texts = [
            format!("{} {text}", "x".repeat(limit)),
            format!("{}{text}\n", "x\n".repeat(limit)),
        ];
        all.extend(texts.map(|text| probe.with_text(text)));
        all.extend((limit < 1000).then(|| probe.with_text(format!("{text} {}", limit + 1))));
        if let Act::Tool { name, input } = &probe.call.act {
            let input = input
                .keys()
                .map(|key| (key.clone(), (limit + 1).into()))
                .collect();
            all.push(probe.with_act(Act::Tool {
                name: name.clone(),
                input,
            }));
        }
    }
    all
}
