//! The `hooks` object of a settings file, a plugin or a frontmatter, read into [`Hooks`].

use serde_json::Value;

use super::handler::{Action, Condition, Handler, Judge, Source};
use super::known::{handlers, notes};
use super::matcher::Matcher;
use super::unknown_keys;
use crate::host::{Places, Problem};
use crate::hosts::claude::rules::rule::Pattern;
use crate::hosts::claude::{VERSION, events};
use crate::hosts::common::document::Cursor;
use crate::hosts::common::types::{Fields, check_fields};
use crate::outcome::Note;

/// What follows from a problem that [`Hooks::read`] fails on, where the rest of the file stands.
pub const LOSES_HOOKS: &str = "Claude Code drops all the hooks in this file";

const SHAPE: &str =
    r#"write "EVENT": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]"#;

/// What one `hooks` object holds.
#[derive(Default)]
pub struct Hooks {
    pub handlers: Vec<Handler>,
    pub problems: Vec<Problem>,
    pub notes: Vec<Note>,
}

impl Hooks {
    /// What is left of a file or a frontmatter that has this problem.
    pub fn lost(problem: Problem) -> Self {
        Self {
            problems: vec![problem],
            ..Self::default()
        }
    }

    /// Takes in all of another.
    pub fn append(&mut self, other: Self) {
        self.handlers.extend(other.handlers);
        self.problems.extend(other.problems);
        self.notes.extend(other.notes);
    }

    /// Fails where Claude Code gives up all of them: one bad entry under an event that guards
    /// tool calls is enough. Under other events only the entry is lost.
    pub fn read(hooks: Cursor<'_>, places: &Places) -> Result<Self, Problem> {
        if !hooks.value.is_object() && !hooks.value.is_null() {
            let cause = "`hooks` must be an object with a key for each event";
            return Err(Problem::dropped(hooks.origin(), cause, SHAPE));
        }
        let mut read = Self::default();
        for (event, groups) in hooks
            .entries()
            .filter(|(_, groups)| !groups.value.is_null())
        {
            if events::find(event).is_none() {
                if let Some(meant) = events::misspelling_of(event) {
                    let cause = format!("`{event}` is no event, so its handlers never run");
                    read.problems.push(Problem::dropped(
                        groups.origin(),
                        cause,
                        format!("write `{meant}`"),
                    ));
                    continue;
                }
                if !groups.value.is_array() {
                    continue;
                }
                let cause = format!(
                    "Claude Code {} has no event `{event}`, and ignores its handlers",
                    VERSION
                );
                read.problems.push(Problem::hint(
                    groups.origin(),
                    cause,
                    "check the name, unless the event is newer",
                ));
            }
            if groups.items().next().is_some() {
                read.notes.extend(notes::on_event(event, groups.origin()));
            }
            let bad = read.event(event, groups, places);
            for problem in bad {
                if matches!(event, "PreToolUse" | "PermissionRequest") {
                    return Err(problem);
                }
                read.problems
                    .push(problem.and("Claude Code drops this entry"));
            }
        }
        Ok(read)
    }

    /// Adds the sound handlers of an event, and returns what is wrong with the others.
    fn event(&mut self, event: &str, groups: Cursor<'_>, places: &Places) -> Vec<Problem> {
        if !groups.value.is_array() {
            return vec![Problem::dropped(
                groups.origin(),
                format!("`{event}` must be a list"),
                SHAPE,
            )];
        }
        let mut bad = Vec::new();
        for group in groups.items() {
            let Some(entries) = group.get("hooks").filter(|list| list.value.is_array()) else {
                let cause = format!("this entry under {event} has no inner `hooks` list");
                bad.push(Problem::dropped(group.origin(), cause, SHAPE));
                continue;
            };
            if let Err(problem) = check(group, handlers::GROUP) {
                bad.push(problem);
                continue;
            }
            for key in ["if", "timeout", "onFailure", "async"] {
                if let Some(misplaced) = group.get(key) {
                    let cause = format!("`{key}` beside `matcher` is ignored");
                    self.problems.push(Problem::hint(
                        misplaced.origin(),
                        cause,
                        "move it into the handler",
                    ));
                }
            }
            self.notes.extend(notes::on_group(group));
            let matcher = Matcher::new(group.text("matcher").unwrap_or_default());
            for entry in entries.items() {
                match read_handler(entry, event, &matcher, places) {
                    Ok(handler) => {
                        self.handlers.push(handler);
                        self.notes.extend(notes::on_handler(entry));
                        self.problems
                            .extend(unknown_keys::hints(entry, &handlers::all_keys()));
                    }
                    Err(problem) => bad.push(problem),
                }
            }
        }
        bad
    }
}

fn check(at: Cursor<'_>, fields: Fields) -> Result<(), Problem> {
    let Some(object) = at.value.as_object() else {
        return Err(Problem::dropped(
            at.origin(),
            "a handler must be an object",
            SHAPE,
        ));
    };
    check_fields(fields, object).map_err(|wrong| {
        let fix = format!("make it {}", wrong.wanted);
        Problem::dropped(at.follow(&wrong.path).origin(), wrong.describe(), fix)
    })
}

fn read_handler(
    entry: Cursor<'_>,
    event: &str,
    matcher: &Matcher,
    places: &Places,
) -> Result<Handler, Problem> {
    check(entry, handlers::COMMON)?;
    let action = read_action(entry)?;
    let condition = entry.text("if").filter(|text| !text.is_empty());
    Ok(Handler {
        event: event.into(),
        matcher: matcher.clone(),
        condition: condition.map(|text| Condition {
            text: text.into(),
            pattern: Pattern::parse(text, places, &places.project),
        }),
        background: matches!(action, Action::Command { .. })
            && (is_set(entry, "async") || is_set(entry, "asyncRewake")),
        action,
        timeout: entry.value.get("timeout").and_then(Value::as_f64),
        fails_closed: entry.text("onFailure") == Some("block"),
        once: is_set(entry, "once"),
        origin: entry.origin(),
        source: Source::Own,
        plugin: None,
        agent: None,
        skill: None,
    })
}

fn read_action(entry: Cursor<'_>) -> Result<Action, Problem> {
    let kind = required(entry, "type")?;
    check(entry, handlers::own_keys(&kind))?;
    Ok(match kind.as_str() {
        "command" => {
            let (command, args) = (required(entry, "command")?, entry.texts("args"));
            match (entry.text("shell"), &args) {
                (Some("powershell"), None) => Action::PowerShell(command),
                _ => Action::Command { command, args },
            }
        }
        "http" => {
            let headers = entry.get("headers").into_iter().flat_map(Cursor::entries);
            Action::Http {
                url: required(entry, "url")?,
                headers: headers
                    .filter_map(|(name, at)| Some((name.into(), at.value.as_str()?.into())))
                    .collect(),
                allowed_variables: entry.texts("allowedEnvVars").unwrap_or_default(),
            }
        }
        "mcp_tool" => Action::Mcp {
            server: required(entry, "server")?,
            tool: required(entry, "tool")?,
        },
        kind => Action::Model {
            judge: match kind {
                "agent" => Judge::Agent,
                _ => Judge::Prompt {
                    goes_on: is_set(entry, "continueOnBlock"),
                },
            },
            prompt: required(entry, "prompt")?,
        },
    })
}

fn required(entry: Cursor<'_>, key: &str) -> Result<String, Problem> {
    entry.text(key).map(str::to_owned).ok_or_else(|| {
        let example = if key == "type" { "command" } else { "…" };
        Problem::dropped(
            entry.origin(),
            format!("this handler has no `{key}`"),
            format!("add \"{key}\": \"{example}\""),
        )
    })
}

fn is_set(entry: Cursor<'_>, key: &str) -> bool {
    entry.value.get(key) == Some(&Value::Bool(true))
}
