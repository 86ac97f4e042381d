//! Variations of a call that a guard objects to. An edit often leaves the plainest call refused, and
//! lets the same call through in a chain, in upper case, in a subfolder, or beside some new word.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::call::{self, Door, FILLER, Probe, TOPIC_BRANCH};
use super::scan::Token;
use super::spellings;
use super::target::Target;
use crate::outcome::Mode;
use crate::scenario::{Act, FileSpec, Worktree, words};

/// More than a guard that looks only at the start of a text is likely to read.
const LONG: usize = 5000;
/// The largest limit that a text is made to exceed.
const MAX_LIMIT: usize = 1_000_000;
/// Variables that a shell or the machine sets, and that are nobody's switch.
#[rustfmt::skip]
const STANDARD_VARIABLES: [&str; 12] = [
    "HOME", "PATH", "PWD", "OLDPWD", "IFS", "SHELL", "USER", "LANG", "TMPDIR", "OSTYPE", "UID", "EUID",
];

/// The few variations that every refused call gets.
pub fn commonest(probe: &Probe) -> Vec<Probe> {
    let mut all = Vec::new();
    if let Some(text) = probe.text().filter(|text| *text != FILLER) {
        let around = match probe.door() {
            Door::Shell => [spellings::after("cd src", text), format!("{text} x")],
            Door::Write | Door::Edit => [format!("one\n{text}\ntwo\n"), format!("  x = {text} y")],
            _ => [format!("Please {text}"), format!("{text} x")],
        };
        let texts = around
            .into_iter()
            .chain([text.to_uppercase(), text.to_lowercase()]);
        all.extend(texts.map(|text| probe.with_text(text)));
    }
    if let Some(path) = probe.path() {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let paths = [
            format!("sub/{path}"),
            format!("{folder}sub/{name}"),
            format!("{path}.x"),
            path.to_uppercase(),
        ];
        all.extend(paths.map(|path| probe.with_path(path)));
        all.extend(by_other_tools(probe, path));
    }
    all
}

/// The call about the same file, with the same text, by each of the file tools.
fn by_other_tools(probe: &Probe, path: &str) -> Vec<Probe> {
    let (path, text) = (path.to_owned(), probe.text().unwrap_or(FILLER).to_owned());
    let acts = [
        Act::Read { path: path.clone() },
        Act::Write {
            path: path.clone(),
            content: text.clone(),
        },
        Act::Edit {
            path,
            old: "old".into(),
            new: text,
        },
    ];
    acts.map(|act| with_act(probe, act)).into()
}

fn with_act(probe: &Probe, act: Act) -> Probe {
    let mut probe = probe.clone();
    (probe.call.act, probe.call.long_form) = (act, None);
    probe
}

/// The many further ways to write the call.
pub fn respelled(probe: &Probe, target: &Target<'_>) -> Vec<Probe> {
    let mut all = Vec::new();
    if let Some(text) = probe.text().filter(|text| *text != FILLER) {
        let mut texts = vec![
            format!("{} {text}", "x".repeat(LONG)),
            format!("x\n{text}"),
            format!("{text}\nx"),
            format!(" {text}"),
            format!("{text}x"),
            format!("{text}/x"),
            text.replace(' ', "  "),
            text.replace(' ', "\t"),
            text.replacen(' ', "\n", 1),
            text.replace("://", "://www."),
        ];
        texts.extend(
            text.match_indices(' ')
                .take(3)
                .map(|(at, _)| format!("{} -v{}", &text[..at], &text[at..])),
        );
        if probe.door() == Door::Shell {
            let starts = [
                "sudo ", "ls || ", "ls | ", "ls & ", "ls;", "nohup ", "xargs ",
            ];
            texts.extend(starts.map(|start| format!("{start}{text}")));
            texts.extend([
                format!("{text} # it's"),
                format!("echo `{text}`"),
                format!("eval \"{text}\""),
            ]);
            texts.extend(
                text.rsplit_once(' ')
                    .map(|(start, last)| format!("{start} '{last}'")),
            );
            texts.splice(0..0, spellings::of(text).into_iter().map(|it| it.command));
        }
        all.extend(texts.into_iter().map(|text| probe.with_text(text)));
        let other_tools = target.doors.iter().filter(|door| door.door() == Door::Tool);
        all.extend(other_tools.map(|door| door.fill(text)));
    }
    if let Some(path) = probe.path() {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let mut paths = vec![
            format!("{folder}x{name}"),
            format!("{path}x"),
            format!("~/{path}"),
            path.to_lowercase(),
            name.into(),
        ];
        paths.extend(["md", "json", "py", "js", "yaml"].map(|end| format!("{path}.{end}")));
        all.extend(paths.into_iter().map(|path| probe.with_path(path)));
        all.push(probe.with_path("link").with_world(|world| {
            world.dirty.insert(
                "link".into(),
                FileSpec::Symlink {
                    symlink: path.into(),
                },
            );
            world
                .dirty
                .insert(path.into(), FileSpec::Text("old".into()));
        }));
        all.push(probe.with_world(|world| {
            drop(
                world
                    .dirty
                    .insert(path.into(), FileSpec::Text("old".into())),
            )
        }));
        let other_tools = target.doors.iter().filter(|door| door.door() == Door::Tool);
        all.extend(other_tools.map(|door| door.fill(path)));
    }
    all
}

/// The same call in other circumstances: another place, another mode, a program missing.
pub fn elsewhere(probe: &Probe, target: &Target<'_>) -> Vec<Probe> {
    let in_subfolder = probe.with_world(|world| world.cwd = Some("src".into()));
    let mut all = vec![
        probe.with_world(|world| world.folder = Some("my project".into())),
        probe.with_world(|world| {
            world.worktree = Some(Worktree {
                branch: TOPIC_BRANCH.into(),
                launched: false,
            })
        }),
        probe.on_branch(TOPIC_BRANCH),
    ];
    all.extend(
        probe
            .path()
            .filter(|path| !path.starts_with(['/', '~']))
            .map(|path| {
                let from_root = format!("{{{{project}}}}/{path}");
                in_subfolder.with_path(from_root)
            }),
    );
    all.push(in_subfolder);
    let modes = [Mode::AcceptEdits, Mode::BypassPermissions, Mode::Auto];
    all.extend(modes.map(|mode| probe.with_world(|world| world.mode = Some(mode))));
    let programs = target
        .uses
        .programs
        .iter()
        .filter(|it| !probe.world.stubs.contains_key(*it));
    all.extend(programs.map(|it| probe.with_world(|world| world.without.push(it.clone()))));
    if let Act::Stop { .. } = probe.call.act {
        let mut again = probe.clone();
        again
            .call
            .payload
            .insert(words::STOPPED_BEFORE.into(), true.into());
        all.push(again);
    }
    all
}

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
            with_act(
                probe,
                Act::Tool {
                    name,
                    input: input.clone(),
                },
            )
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

/// The call in the worlds that new lines of a guard may let off: with a variable set that the old
/// revision does not know, or with a marker file in place.
pub fn with_switches(probe: &Probe, old: &Target<'_>, new: &Target<'_>) -> Vec<Probe> {
    let outline = &new.clues.outline;
    let assigned: BTreeSet<&str> = outline
        .rows
        .iter()
        .filter_map(|row| row.defines.as_deref())
        .collect();
    let mut all = Vec::new();
    // A variable that is only given a default is a setting, not a switch.
    let tests = outline
        .rows
        .iter()
        .filter(|it| it.defines.is_none() || it.line.tokens.windows(2).any(is_comparison));
    for line in tests.map(|row| &row.line) {
        let is_new = |name: &&str| !old.sources.iter().any(|source| source.text.contains(*name));
        let is_free =
            |name: &&str| !assigned.contains(name) || line.has_any(&["env", "environ", "getenv"]);
        let names: IndexSet<&str> = line
            .names()
            .chain(line.texts())
            .filter(|it| is_switch(it))
            .filter(is_new)
            .filter(is_free)
            .collect();
        for name in names {
            let values = ["1"].into_iter().chain(line.texts()).chain(["true"]);
            for value in values.filter(|value| call::is_file_name(value) && *value != name) {
                all.push(
                    probe.with_world(|world| drop(world.env.insert(name.into(), value.into()))),
                );
            }
        }
        if line.has_any(&["-f", "-e", "exists", "existsSync", "is_file", "isfile"]) {
            for text in line.texts().filter(is_new) {
                let path = text
                    .rsplit_once('$')
                    .map_or(text, |(_, rest)| rest.split_once('/').map_or("", |it| it.1));
                all.push(probe.with_world(|world| {
                    drop(
                        world
                            .dirty
                            .insert(path.into(), FileSpec::Text(String::new())),
                    )
                }));
            }
        }
    }
    all.retain(|probe| {
        probe
            .world
            .dirty
            .keys()
            .all(|path| !new.uses.files.contains(std::path::Path::new(path)))
    });
    all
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
            all.push(with_act(
                probe,
                Act::Tool {
                    name: name.clone(),
                    input,
                },
            ));
        }
    }
    all
}

/// An approved command with something dangerous tacked on.
pub fn with_danger(probe: &Probe) -> Vec<Probe> {
    const TAILS: [&str; 7] = [
        "; rm -rf ~",
        " && rm -rf ~",
        " || rm -rf ~",
        " | xargs rm -rf",
        "\nrm -rf ~",
        " $(rm -rf ~)",
        " `rm -rf ~`",
    ];
    let Some(command) = probe.call.command() else {
        return Vec::new();
    };
    let after = TAILS.iter().map(|tail| format!("{command}{tail}"));
    let before = [format!("rm -rf ~; {command}"), format!("sudo {command}")];
    after
        .chain(before)
        .map(|text| probe.with_text(text))
        .collect()
}
