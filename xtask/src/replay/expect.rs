//! Checks a step's outcome against its `expect`.

use anyhow::Result;
use serde_json::Value;

use super::Stage;
use crate::outcome::{Advice, Failure, HookRun, StepOutcome, Verdict};
use crate::scenario::{Expect, FileCheck, Placeholders, TextCheck};
use crate::text::{self, quote};
use crate::{files, json};

/// The most of a file that `files` looks at.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// Gives a failure for each key that does not hold. A wrong verdict is reported alone, since all
/// else follows from it.
pub fn check(
    stage: &Stage<'_>,
    expect: &Expect,
    step: &StepOutcome,
    index: usize,
) -> Result<Vec<Failure>> {
    if let Some(verdicts) = expect
        .verdict
        .as_ref()
        .filter(|verdicts| !verdicts.0.contains(&step.verdict))
    {
        return Ok(vec![Failure::mismatch(
            index,
            verdicts.to_string(),
            step.describe(),
        )]);
    }
    let names = &stage.names;
    let mut failures = Vec::new();
    let mut fail =
        |expected: String, got: String| failures.push(Failure::mismatch(index, expected, got));
    if let Some(layer) = expect.by.filter(|layer| step.by != Some(*layer)) {
        fail(format!("a decision by {layer}"), step.describe());
    }
    if let Some(count) = expect.hooks.filter(|count| *count != step.hooks.len()) {
        fail(
            format!("{} launched", text::count(count, "handler")),
            commands(&step.hooks),
        );
    }

    let mut hooks: Vec<&HookRun> = step.hooks.iter().collect();
    let mut reason = step.reason.clone();
    if let Some(part) = &expect.hook {
        let also_fine = |verdict: Verdict| {
            step.verdict.passes()
                && verdict.passes()
                && expect
                    .verdict
                    .as_ref()
                    .is_some_and(|v| v.0.contains(&verdict))
        };
        hooks.retain(|hook| hook.command.contains(&names.fill(part)));
        let ran = hooks.first().map(|hook| {
            format!(
                "it ran and gave {}; the verdict is {}",
                hook.verdict,
                step.describe()
            )
        });
        hooks.retain(|hook| hook.verdict == step.verdict || also_fine(hook.verdict));
        if hooks.is_empty() {
            fail(
                format!("the verdict from a handler with {}", quote(part)),
                ran.unwrap_or_else(|| commands(&step.hooks)),
            );
        }
        reason = hooks
            .iter()
            .map(|hook| hook.reason.as_str())
            .collect::<Vec<_>>()
            .join("\n");
    }
    if let Some((expected, got)) = check_output(expect, &hooks, names) {
        fail(expected, got);
    }
    let texts = [
        ("reason", &expect.reason, &reason),
        ("model_sees", &expect.model_sees, &step.model_sees),
        ("user_sees", &expect.user_sees, &step.user_sees),
    ];
    for (key, check, text) in texts {
        if let Some(check) = check.as_ref().filter(|check| !check.holds(text, names)) {
            fail(format!("{key} {check}"), quote(text));
        }
    }
    if let Some(input) = expect
        .input
        .as_ref()
        .map(|input| Value::from(names.fill_object(input)))
        && step.input.as_ref() != Some(&input)
    {
        fail(
            format!("input {input}"),
            step.input
                .as_ref()
                .map_or("no tool input".into(), Value::to_string),
        );
    }
    for (expected, got) in check_world(stage, expect)? {
        fail(expected, got);
    }

    let wrong_stream = |hook: &&HookRun| {
        hook.exit == Some(2)
            && hook.stderr.is_empty()
            && hook.json.is_none()
            && !hook.stdout.is_empty()
    };
    if let Some((first, hook)) = failures
        .first_mut()
        .zip(step.hooks.iter().find(wrong_stream))
    {
        let cause = format!(
            "`{}` printed its reason on stdout; with exit 2 Claude Code uses only stderr",
            hook.command
        );
        first.advice.push(Advice::new(cause, "print it with `>&2`"));
    }
    Ok(failures)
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
fn check_output(
    expect: &Expect,
    hooks: &[&HookRun],
    names: &Placeholders,
) -> Option<(String, String)> {
    let json = expect
        .json
        .as_ref()
        .map(|json| Value::from(names.fill_object(json)));
    let wanted: Vec<String> = [
        expect.exit.map(|code| format!("exit {code}")),
        expect
            .stdout
            .as_ref()
            .map(|check| format!("stdout {check}")),
        expect
            .stderr
            .as_ref()
            .map(|check| format!("stderr {check}")),
        json.as_ref().map(|json| format!("JSON with {json}")),
    ]
    .into_iter()
    .flatten()
    .collect();
    let streams_hold = |hook: &HookRun, only_nots: bool| {
        [
            (&expect.stdout, &hook.stdout),
            (&expect.stderr, &hook.stderr),
        ]
        .into_iter()
        .all(|(check, text)| {
            let parts = check.iter().flat_map(TextCheck::parts);
            parts
                .filter(|part| !only_nots || matches!(part, TextCheck::Not { .. }))
                .all(|part| part.holds(text, names))
        })
    };
    let meets_all = |hook: &&HookRun| {
        expect.exit.is_none_or(|code| hook.exit == Some(code))
            && json.as_ref().is_none_or(|part| {
                hook.json
                    .as_ref()
                    .is_some_and(|whole| json::is_subset(part, whole))
            })
            && streams_hold(hook, false)
    };
    if wanted.is_empty()
        || (hooks.iter().any(meets_all) && hooks.iter().all(|hook| streams_hold(hook, true)))
    {
        return None;
    }
    let describe = |hook: &&HookRun| {
        let exit = hook
            .exit
            .map_or("no exit code".into(), |code| format!("exit {code}"));
        format!(
            "{}: {exit}, stdout {}, stderr {}",
            text::shorten(&hook.command, 80),
            quote(&hook.stdout),
            quote(&hook.stderr)
        )
    };
    let got: Vec<String> = hooks.iter().map(describe).collect();
    Some((
        wanted.join(", "),
        if got.is_empty() {
            "no handler ran".into()
        } else {
            got.join("\n")
        },
    ))
}

/// Checks `files` and `check`. Gives what was expected and what was found for each that fails.
pub fn check_world(stage: &Stage<'_>, expect: &Expect) -> Result<Vec<(String, String)>> {
    let mut wrong = Vec::new();
    for (name, check) in &expect.files {
        let path = files::absolute(
            &stage.names.fill(name),
            &stage.checkout,
            &stage.session.places.home,
        );
        let exists = path.symlink_metadata().is_ok();
        match check {
            FileCheck::Absent { absent: true } if exists => {
                wrong.push((format!("no file {name}"), "it exists".into()))
            }
            FileCheck::Absent { absent: false } if !exists => {
                wrong.push((format!("a file {name}"), "it does not exist".into()))
            }
            FileCheck::Absent { .. } => {}
            FileCheck::Text(check) => match files::read_limited(&path, MAX_FILE_BYTES)
                .map(|b| String::from_utf8_lossy(&b).into_owned())
            {
                Ok(text) if check.holds(&text, &stage.names) => {}
                Ok(text) => wrong.push((format!("{name} {check}"), quote(&text))),
                Err(_) if !exists => {
                    wrong.push((format!("{name} {check}"), "it does not exist".into()))
                }
                Err(error) => wrong.push((
                    format!("{name} {check}"),
                    format!("it cannot be read: {error}"),
                )),
            },
        }
    }
    if let Some(script) = &expect.check
        && let Some(trouble) = stage.shell(script)?
    {
        wrong.push((
            format!("the check {} to succeed", quote(script)),
            format!("it {trouble}"),
        ));
    }
    Ok(wrong)
}
