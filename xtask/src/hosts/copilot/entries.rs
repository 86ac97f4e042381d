//! Reads the entries under a `hooks` key. Each is a handler, or a group of handlers.

use std::path::PathBuf;
use std::sync::Arc;

use super::events::{self, EVENTS, Spelling};
use super::tools;
use crate::host::{HandlerKind, Problem};
use crate::hosts::common::document::Cursor;
use crate::hosts::common::model::{Event, Hook, Loader, Point};
use crate::hosts::common::types::{Fields, Type, check_fields};

const FIELDS: Fields = &[
    ("type", Type::OneOf(&["command", "http", "prompt"])),
    ("bash", Type::Text),
    ("powershell", Type::Text),
    ("command", Type::Text),
    ("exec", Type::Text),
    ("args", Type::Texts),
    ("cwd", Type::Text),
    ("env", Type::Object),
    ("timeoutSec", Type::Positive),
    ("timeout", Type::Positive),
];

/// Where a Copilot hook comes from, and where it starts.
#[derive(Debug, Default)]
pub struct Site {
    /// The entry's `cwd`.
    pub cwd: Option<String>,
    /// The folder of its hooks file. None for one in a settings file.
    pub folder: Option<PathBuf>,
}

/// What one file holds.
#[derive(Default)]
pub struct Entries {
    pub hooks: Vec<Hook<Site>>,
    /// The entries that Copilot refuses.
    pub refused: Vec<Problem>,
}

/// Reads a `hooks` key. Within a file, the hooks of the camel spelling run first.
pub fn read(hooks: Cursor<'_>, loader: &mut Loader<'_, Site>) -> Entries {
    let mut entries = Entries::default();
    for (name, list) in hooks.entries() {
        let Some(event) = Event::named(&EVENTS, name) else {
            loader.unknown_event(name, hooks, &EVENTS);
            continue;
        };
        for item in list.items() {
            let (members, group): (Vec<_>, _) = match item.get("hooks") {
                Some(members) if members.value.is_array() => {
                    (members.items().collect(), Some(item))
                }
                _ => (vec![item], None),
            };
            for entry in members {
                match hook(entry, group, event, loader) {
                    Ok(hook) => entries.hooks.push(hook),
                    Err(problem) => entries.refused.push(problem),
                }
            }
        }
    }
    entries.hooks.sort_by_key(|hook| Spelling::of(hook.event));
    entries
}

fn hook(
    entry: Cursor<'_>,
    group: Option<Cursor<'_>>,
    event: &'static Event,
    loader: &Loader<'_, Site>,
) -> Result<Hook<Site>, Problem> {
    check(entry, event)?;
    let site = Site {
        cwd: entry.text("cwd").map(Into::into),
        folder: None,
    };
    let mut hook = Hook::new(entry.origin(), event, "", site);
    set_action(&mut hook, entry)?;
    let seconds = entry.get("timeoutSec").or(entry.get("timeout"));
    if let Some(seconds) = seconds.and_then(|at| at.value.as_f64()) {
        hook.set_timeout(seconds);
    }
    for (name, value) in entry.get("env").into_iter().flat_map(Cursor::entries) {
        let cause = format!("`env.{name}` must be text");
        let text = (value.value.as_str())
            .ok_or_else(|| Problem::dropped(value.origin(), cause, "put it in quotes"))?;
        hook.env.insert(name.into(), text.into());
    }
    let shared = group
        .and_then(|group| group.get("matcher"))
        .filter(|at| !at.value.is_null());
    if let Some(at) = entry
        .get("matcher")
        .or(shared)
        .filter(|_| event.matched_on.is_some())
    {
        let text = at
            .value
            .as_str()
            .filter(|text| !text.is_empty())
            .ok_or_else(|| {
                let cause = format!(
                    "the matcher is {}, and Copilot takes only text that is not empty",
                    at.value
                );
                Problem::dropped(at.origin(), cause, "leave the matcher out, or write \".*\"")
            })?;
        hook.matcher = Arc::new(events::matcher(text, Spelling::of(event)));
        if event.point.has_tool() {
            hook.defect = tools::matcher_defect(&hook.matcher, event);
        }
    }
    let ignored: &[&str] = match hook.args {
        Some(_) => &["if", "async", "onFailure"],
        None => &["if", "args", "async", "onFailure"],
    };
    hook.hints = loader.foreign_keys(entry, ignored);
    Ok(hook)
}

fn check(entry: Cursor<'_>, event: &Event) -> Result<(), Problem> {
    let object = entry.value.as_object().ok_or_else(|| {
        Problem::dropped(
            entry.origin(),
            "a handler must be an object",
            "write {\"type\": \"command\", \"command\": …}",
        )
    })?;
    let kind = entry.text("type").unwrap_or("command");
    if !matches!(kind, "command" | "http") && (kind, event.point) != ("prompt", Point::Start) {
        let cause = format!("Copilot has no `{kind}` handler at {}", event.name);
        return Err(Problem::dropped(
            entry.origin(),
            cause,
            "use a `command` handler, or keep this one in a file that Copilot does not read",
        ));
    }
    check_fields(FIELDS, object).map_err(|wrong| {
        Problem::dropped(
            entry.follow(&wrong.path).origin(),
            wrong.describe(),
            "correct the value",
        )
    })
}

/// Sets what the hook runs. Of `bash` and `command`, the first is used.
fn set_action(hook: &mut Hook<Site>, entry: Cursor<'_>) -> Result<(), Problem> {
    let shell = entry.text("bash").or(entry.text("command"));
    let other = entry.text("powershell");
    match (entry.text("type"), entry.text("exec"), shell.or(other)) {
        (Some("http"), ..) => {
            let url = entry.text("url").unwrap_or_default();
            if matches!(hook.event.point, Point::BeforeTool | Point::Asking)
                && !url.starts_with("https://")
            {
                let cause = format!("Copilot takes only an https URL at {}", hook.event.name);
                return Err(Problem::dropped(
                    entry.origin(),
                    cause,
                    "use https, or a `command` handler",
                ));
            }
            (hook.kind, hook.command) = (HandlerKind::Online, url.into());
        }
        (Some("prompt"), ..) => {
            (hook.kind, hook.command) = (
                HandlerKind::Online,
                entry.text("prompt").unwrap_or_default().into(),
            );
        }
        (_, Some(program), None) => {
            hook.command = program.into();
            hook.args = Some(entry.texts("args").unwrap_or_default());
        }
        (_, None, Some(command)) if shell.is_some() => hook.command = command.into(),
        (_, None, Some(script)) => {
            hook.command = "pwsh".into();
            hook.args = Some(vec!["-Command".into(), script.into()]);
        }
        _ => {
            let cause =
                "a handler needs either `exec`, or one of `bash`, `powershell` and `command`";
            return Err(Problem::dropped(
                entry.origin(),
                cause,
                "give it exactly one of those",
            ));
        }
    }
    Ok(())
}
