//! Variations of a call that a guard objects to. An edit often leaves the plainest call refused, and
//! lets the same call through in a chain, in upper case, in a subfolder, or beside some new word.

use super::call::{Door, FILLER, Probe, TOPIC_BRANCH};
use super::spellings;
use super::target::Target;
use crate::outcome::Mode;
use crate::scenario::{Act, FileSpec, Worktree, words};

/// More than a guard that looks only at the start of a text is likely to read.
const LONG: usize = 5000;
/// A subagent that needs no definition. A host that lacks it passes the probe over.
const ANY_SUBAGENT: &str = "general-purpose";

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
        // What is refused of a folder should be refused of the files in it.
        let ends_in_path = text
            .rsplit(' ')
            .next()
            .is_some_and(|last| last.contains('/'));
        all.extend(
            ends_in_path.then(|| probe.with_text(format!("{}/x", text.trim_end_matches('/')))),
        );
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
    acts.map(|act| probe.with_act(act)).into()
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
    all.push(probe.with_world(|world| world.agent = Some(ANY_SUBAGENT.into())));
    let modes = [Mode::AcceptEdits, Mode::BypassPermissions, Mode::Auto];
    all.extend(modes.map(|mode| probe.with_world(|world| world.mode = Some(mode))));
    let programs = target
        .uses
        .programs
        .iter()
        .filter(|it| !probe.world.stubs.contains_key(it));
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
