//! Checks a step's outcome, and the world after it, against its `expect`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::GlobBuilder;
use serde_json::Value;

use super::launcher::Launcher;
use crate::host::Scene;
use crate::outcome::{HookRun, StepOutcome, Verdict};
use crate::scenario::{Expect, FileCheck, Placeholders, TextCheck};
use crate::text::{self, quote};
use crate::{files, json};

/// The most of a file that `files` looks at.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// A key that does not hold, in words.
pub struct Mismatch {
    pub expected: String,
    pub got: String,
    /// It is about the world after the step, and not about what was said.
    pub is_about_files: bool,
}

fn mismatch(expected: impl Into<String>, got: impl Into<String>) -> Mismatch {
    Mismatch {
        expected: expected.into(),
        got: got.into(),
        is_about_files: false,
    }
}

/// A wrong verdict is reported alone, since all else follows from it.
pub fn check(
    launcher: &Launcher<'_>,
    scene: &Scene,
    expect: &Expect,
    step: &StepOutcome,
) -> Result<Vec<Mismatch>> {
    if let Some(verdicts) = &expect.verdict
        && !verdicts.0.contains(&step.verdict)
    {
        return Ok(vec![mismatch(verdicts.to_string(), step.describe())]);
    }
    let mut wrong = check_step(expect, step, &scene.names);
    let (said, files) = (wrong.len(), expect.files.iter());
    wrong.extend(files.filter_map(|(name, check)| check_files(scene, name, check)));
    if let Some(script) = &expect.check
        && let Some(trouble) = launcher.shell(scene, script)?
    {
        let expected = format!("the check {} to succeed", quote(script));
        wrong.push(mismatch(expected, format!("it {trouble}")));
    }
    for mismatch in &mut wrong[said..] {
        mismatch.is_about_files = true;
    }
    Ok(wrong)
}

fn check_step(expect: &Expect, step: &StepOutcome, names: &Placeholders) -> Vec<Mismatch> {
    let mut wrong = Vec::new();
    if let Some(layer) = expect.by.filter(|layer| step.by != Some(*layer)) {
        wrong.push(mismatch(format!("a decision by {layer}"), step.describe()));
    }
    if let Some(count) = expect.hooks.filter(|count| *count != step.hooks.len()) {
        let expected = format!("{} launched", text::count(count, "handler"));
        wrong.push(mismatch(expected, commands(&step.hooks)));
    }

    let mut hooks: Vec<&HookRun> = step.hooks.iter().collect();
    let mut reason = step.reason.clone();
    if let Some(part) = &expect.hook {
        hooks.retain(|hook| hook.command.contains(&names.fill(part)));
        let got = match hooks.first() {
            Some(hook) => format!(
                "it ran and gave {}; the verdict is {}",
                hook.verdict,
                step.describe()
            ),
            None => commands(&step.hooks),
        };
        hooks.retain(|hook| gives_verdict(hook.verdict, step.verdict, expect));
        if hooks.is_empty() {
            let expected = format!("the verdict from a handler with {}", quote(part));
            wrong.push(mismatch(expected, got));
        }
        let reasons: Vec<&str> = hooks.iter().map(|hook| hook.reason.as_str()).collect();
        reason = reasons.join("\n");
    }
    wrong.extend(check_output(expect, &hooks, names));
    for (key, check, text) in [
        ("reason", &expect.reason, &reason),
        ("model_sees", &expect.model_sees, &step.model_sees),
        ("user_sees", &expect.user_sees, &step.user_sees),
    ] {
        if let Some(check) = check.as_ref().filter(|check| !check.holds(text, names)) {
            wrong.push(mismatch(format!("{key} {check}"), quote(text)));
        }
    }
    if let Some(input) = &expect.input {
        let input = Value::from(names.fill_object(input));
        if step.input.as_ref() != Some(&input) {
            let got = (step.input.as_ref()).map_or("no tool input".into(), Value::to_string);
            wrong.push(mismatch(format!("input {input}"), got));
        }
    }
    wrong
}

/// Whether a handler's `own` verdict is the step's, or one that `expect` takes for the same.
fn gives_verdict(own: Verdict, step: Verdict, expect: &Expect) -> bool {
    let is_accepted = (expect.verdict.as_ref()).is_some_and(|all| all.0.contains(&own));
    own == step || (step.passes() && own.passes() && is_accepted)
}

fn commands(hooks: &[HookRun]) -> String {
    let commands: Vec<String> = hooks.iter().map(|hook| quote(&hook.command)).collect();
    match commands.len() {
        0 => "no handler ran".into(),
        count => format!(
            "{} ran: {}",
            text::count(count, "handler"),
            commands.join(", ")
        ),
    }
}

/// One handler must meet all of `exit`, `stdout`, `stderr` and `json`; every handler, each `not`.
fn check_output(expect: &Expect, hooks: &[&HookRun], names: &Placeholders) -> Option<Mismatch> {
    let json = (expect.json.as_ref()).map(|json| Value::from(names.fill_object(json)));
    let wanted = [
        expect.exit.map(|code| format!("exit {code}")),
        (expect.stdout.as_ref()).map(|check| format!("stdout {check}")),
        (expect.stderr.as_ref()).map(|check| format!("stderr {check}")),
        json.as_ref().map(|json| format!("JSON with {json}")),
    ];
    let wanted: Vec<String> = wanted.into_iter().flatten().collect();
    let one_meets_all = hooks.iter().any(|hook| {
        expect.exit.is_none_or(|code| hook.exit == Some(code))
            && json.as_ref().is_none_or(|part| prints_json(hook, part))
            && stream_checks(expect, hook).all(|(check, text)| check.holds(text, names))
    });
    let all_meet_nots = (hooks.iter().flat_map(|hook| stream_checks(expect, hook)))
        .all(|(check, text)| !matches!(check, TextCheck::Not { .. }) || check.holds(text, names));
    if wanted.is_empty() || (one_meets_all && all_meet_nots) {
        return None;
    }
    let got: Vec<String> = hooks.iter().copied().map(describe).collect();
    Some(match got.is_empty() {
        true => mismatch(wanted.join(", "), "no handler ran"),
        false => mismatch(wanted.join(", "), got.join("\n")),
    })
}

fn prints_json(hook: &HookRun, part: &Value) -> bool {
    (hook.json.as_ref()).is_some_and(|whole| json::is_subset(part, whole))
}

/// Each single check on `stdout` and `stderr`, with the text that it is about.
fn stream_checks<'a>(
    expect: &'a Expect,
    hook: &'a HookRun,
) -> impl Iterator<Item = (&'a TextCheck, &'a str)> {
    let streams = [
        (&expect.stdout, &hook.stdout),
        (&expect.stderr, &hook.stderr),
    ];
    streams.into_iter().flat_map(|(check, text)| {
        let parts = check.iter().flat_map(TextCheck::parts);
        parts.map(move |part| (part, text.as_str()))
    })
}

fn describe(hook: &HookRun) -> String {
    let exit = (hook.exit).map_or("no exit code".into(), |code| format!("exit {code}"));
    format!(
        "{}: {exit}, stdout {}, stderr {}",
        text::shorten(&hook.command, 80),
        quote(&hook.stdout),
        quote(&hook.stderr)
    )
}

/// A name with `*` in it is a pattern, unless a file has that very name.
fn check_files(scene: &Scene, name: &str, check: &FileCheck) -> Option<Mismatch> {
    let path = scene.locate(name, &scene.checkout);
    if !name.contains('*') || path.symlink_metadata().is_ok() {
        return check_file(scene, name, &path, check);
    }
    let found = matching(&path);
    let mut wrong = found.iter().filter_map(|file| {
        let Mismatch { expected, got, .. } = check_file(scene, name, file, check)?;
        let file = file.strip_prefix(&scene.checkout).unwrap_or(file);
        Some(mismatch(expected, format!("{}: {got}", file.display())))
    });
    match check {
        FileCheck::Absent { absent: true } => wrong.next(),
        _ if found.is_empty() => {
            let expected = check_file(scene, name, &path, check)?.expected;
            Some(mismatch(expected, "no file matches"))
        }
        // As for streams: one must meet the whole check, and every one each `not`.
        FileCheck::Text(text) if wrong.clone().count() < found.len() => {
            let nots = text
                .parts()
                .into_iter()
                .filter(|part| matches!(part, TextCheck::Not { .. }));
            let nots = FileCheck::Text(TextCheck::All(nots.cloned().collect()));
            found
                .iter()
                .find_map(|file| check_file(scene, &file.to_string_lossy(), file, &nots))
        }
        _ => wrong.next(),
    }
}

/// The files that a pattern takes. Only `*` and `**` are special in it, and `.git` is not searched.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let text = pattern.to_string_lossy();
    let escaped: Vec<String> = text.split('*').map(globset::escape).collect();
    let glob = GlobBuilder::new(&escaped.join("*"))
        .literal_separator(true)
        .build();
    let top = pattern
        .ancestors()
        .find(|folder| !folder.to_string_lossy().contains('*'));
    let (Ok(glob), Some(top)) = (glob, top) else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    let walk = walkdir::WalkDir::new(top).sort_by_file_name().into_iter();
    (walk
        .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git")
        .flatten())
    .filter(|entry| !entry.file_type().is_dir() && glob.is_match(entry.path()))
    .map(walkdir::DirEntry::into_path)
    .collect()
}

fn check_file(scene: &Scene, name: &str, path: &Path, check: &FileCheck) -> Option<Mismatch> {
    let exists = path.symlink_metadata().is_ok();
    let check = match check {
        FileCheck::Absent { absent } if *absent != exists => return None,
        FileCheck::Absent { absent: true } => {
            return Some(mismatch(format!("no file {name}"), "it exists"));
        }
        FileCheck::Absent { absent: false } => {
            return Some(mismatch(format!("a file {name}"), "it does not exist"));
        }
        FileCheck::Text(check) => check,
    };
    let got = match files::read_limited(path, MAX_FILE_BYTES) {
        Ok(bytes) => match String::from_utf8_lossy(&bytes) {
            text if check.holds(&text, &scene.names) => return None,
            text => quote(&text),
        },
        Err(_) if !exists => "it does not exist".into(),
        Err(error) => format!("it cannot be read: {error}"),
    };
    Some(mismatch(format!("{name} {check}"), got))
}
