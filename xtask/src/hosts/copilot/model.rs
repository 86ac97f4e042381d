//! Copilot as a [`Model`].

use std::path::PathBuf;

use serde_json::{Value, json};

use super::entries::Site;
use super::events::{EVENTS, Spelling};
use super::load::{self, Copilot};
use super::{output, payload, tools};
use crate::host::{Matcher, Output, Scene, Selects, ToolShape};
use crate::hosts::common::model::{Answer, Hook, Loader, Model, Occasion, Point, Unplayable};
use crate::hosts::common::scripts::locate;
use crate::hosts::common::source::Source;
use crate::hosts::common::terms::Terms;
use crate::json::Object;
use crate::outcome::{Advice, Diagnosis, Reason};
use crate::process::{Launch, Streams, Wait, Wiring};
use crate::scenario::{Call, Turn};

/// The version that is modelled.
pub const VERSION: &str = "1.0.102";

/// The variables that are the same for every hook.
const FIXED: [(&str, &str); 5] = [
    ("COPILOT_CLI", "1"),
    ("COPILOT_CLI_BINARY_VERSION", VERSION),
    ("GIT_CONFIG_COUNT", "1"),
    ("GIT_CONFIG_KEY_0", "safe.bareRepository"),
    ("GIT_CONFIG_VALUE_0", "explicit"),
];

/// A field of a tool's input, by Claude Code's name and by Copilot's.
struct Renamed {
    foreign: &'static str,
    own: &'static str,
}

const RENAMED: [Renamed; 4] = [
    Renamed {
        foreign: "file_path",
        own: "path",
    },
    Renamed {
        foreign: "content",
        own: "file_text",
    },
    Renamed {
        foreign: "new_string",
        own: "new_str",
    },
    Renamed {
        foreign: "old_string",
        own: "old_str",
    },
];

impl Model for Copilot {
    type Extra = Site;

    const TERMS: Terms = Terms {
        title: "Copilot",
        project: "\"$COPILOT_PROJECT_DIR\"",
        runs_sh: false,
        wiring: Wiring {
            streams: Streams::Pipes,
            wait: Wait::ForStreams,
        },
        timeout_unit: "seconds",
        fills_args: false,
        only_2_blocks: false,
        how_to_block: "before a tool, exit 2; elsewhere, print {\"decision\": \"block\", \"reason\": …}",
    };

    const HOW_TO_WIRE: &'static str =
        "wire a hook in .github/hooks/hooks.json or .claude/settings.json";

    const OTHER_TOOLS: &'static [ToolShape] = &[
        ToolShape {
            name: "grep",
            telling: &["pattern", "paths"],
            required: &[],
        },
        ToolShape {
            name: "glob",
            telling: &["pattern", "paths"],
            required: &[],
        },
        ToolShape {
            name: "web_fetch",
            telling: &["url"],
            required: &[],
        },
    ];

    fn load(loader: &mut Loader<'_, Site>) -> Self {
        load::load(loader)
    }

    fn occasion(call: &Call, scene: &Scene) -> Result<Occasion, Unplayable> {
        let point = Point::of(call, &EVENTS, Self::TERMS.title)?;
        if !point.has_tool() {
            return Ok(Occasion::of_event(
                point,
                payload::usual_fields(point, scene),
                call,
            ));
        }
        let tool = tools::tool(call, scene)?;
        // A command that fails is still a call that succeeded.
        let has_run = point == Point::ToolFailed && tool.name == "bash";
        Ok(Occasion::of_tool(
            if has_run { Point::AfterTool } else { point },
            tool,
        ))
    }

    /// Under the Pascal spelling, a list of names takes either name, and a regex only the Pascal one.
    fn takes(hook: &Hook<Site>, occasion: &Occasion) -> bool {
        let is_own = hook.takes_any_name_of(occasion);
        match (
            &occasion.tool,
            Spelling::of(hook.event),
            hook.matcher.selects(),
        ) {
            (Some(tool), Spelling::Pascal, Selects::Pattern) => {
                hook.matcher.matches(tools::pascal_name(&tool.name))
            }
            (Some(tool), Spelling::Pascal, _) => {
                is_own || hook.matcher.matches(tools::pascal_name(&tool.name))
            }
            _ => is_own,
        }
    }

    fn folder(hook: &Hook<Site>, scene: &Scene) -> PathBuf {
        let root = hook
            .plugin
            .as_ref()
            .map_or(&scene.checkout, |plugin| &plugin.root);
        crate::files::normalize(&root.join(hook.extra.cwd.as_deref().unwrap_or_default()))
    }

    fn paths(hook: &Hook<Site>, scene: &Scene) -> Vec<(&'static str, PathBuf)> {
        let mut paths = vec![
            ("CLAUDE_PROJECT_DIR", scene.checkout.clone()),
            ("COPILOT_PROJECT_DIR", scene.checkout.clone()),
        ];
        paths.extend(
            hook.extra
                .folder
                .clone()
                .map(|folder| ("COPILOT_HOOK_DIR", folder)),
        );
        if let Some(plugin) = &hook.plugin {
            paths.extend(
                ["CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "PLUGIN_ROOT"]
                    .map(|name| (name, plugin.root.clone())),
            );
            paths.extend(
                ["CLAUDE_PLUGIN_DATA", "COPILOT_PLUGIN_DATA"]
                    .map(|name| (name, plugin.data.clone())),
            );
        }
        paths
    }

    fn prepare(&self, hook: &Hook<Site>, scene: &Scene, launch: &mut Launch) {
        if let Some(args) = &hook.args {
            let found = locate(&hook.command, &launch.cwd, &launch.env);
            launch.program = found.unwrap_or_else(|| launch.cwd.join(&hook.command));
            launch.args = args.clone();
        }
        if let Some(plugin) = &hook.plugin {
            for arg in &mut launch.args {
                *arg = arg.replace("${CLAUDE_PLUGIN_ROOT}", &plugin.root.to_string_lossy());
            }
        }
        launch.env.retain(|name, _| {
            name != "COPILOT_OFFLINE" && !name.to_string_lossy().starts_with("COPILOT_PROVIDER_")
        });
        launch
            .env
            .extend(FIXED.map(|(name, value)| (name.into(), value.into())));
        Self::set_paths(hook, scene, launch);
        launch.env.extend(
            hook.env
                .iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
    }

    fn read(hook: &Hook<Site>, output: &Output) -> Answer {
        output::read(hook, output)
    }

    fn misread(source: &Source, payload: &Object) -> Option<Diagnosis> {
        Some(misread(source, payload)?.because(Reason::ReadsMissingInput))
    }

    fn log(scene: &Scene) -> PathBuf {
        payload::log(scene)
    }

    fn log_row(turn: &Turn) -> Value {
        let (kind, text) = match turn {
            Turn::User(text) => ("user.message", text),
            Turn::Assistant(text) => ("assistant.message", text),
        };
        json!({"type": kind, "data": {"content": text}, "timestamp": jiff::Timestamp::now().to_string()})
    }
}

/// Where a script looks for a field under another host's name.
fn misread(source: &Source, payload: &Object) -> Option<Advice> {
    let holder = ["tool_input", "toolArgs", "toolInput"]
        .into_iter()
        .find(|key| payload.contains_key(*key))?;
    let input = &payload[holder];
    let mut sent = RENAMED
        .iter()
        .filter(|field| input.get(field.own).is_some());
    let renamed =
        sent.find(|field| source.has_field(field.foreign) && !source.has_field(field.own));
    if holder != "tool_input" && source.has_word("tool_input") && !source.has_word(holder) {
        Some(Advice::new(
            format!("reads `tool_input`, which is `{holder}` at this event under Copilot"),
            format!("read `toolName` and `{holder}` too"),
        ))
    } else if holder == "tool_input" && source.has_word("toolArgs") && !source.has_word(holder) {
        Some(Advice::new(
            "reads `toolArgs`, which is `tool_input` where the event is spelt with a capital",
            "spell the event as Copilot does, such as preToolUse",
        ))
    } else if let Some(Renamed { foreign, own }) = renamed {
        Some(Advice::new(
            format!("reads `{holder}.{foreign}`, which is `{own}` under Copilot"),
            format!("read `{own}` where `{foreign}` is missing"),
        ))
    } else if input.is_string() && !source.has_any(&["apply_patch", "File:"]) {
        Some(Advice::new(
            format!(
                "reads fields of `{holder}`, which for a patch is the patch itself, as a string"
            ),
            "take the paths from its `*** Add File:` and `*** Update File:` lines",
        ))
    } else if payload.contains_key("tool_result")
        && source.has_word("tool_response")
        && !source.has_word("tool_result")
    {
        Some(Advice::new(
            "reads `tool_response`, which is `tool_result.text_result_for_llm` under Copilot",
            "read that where `tool_response` is missing",
        ))
    } else {
        None
    }
}
