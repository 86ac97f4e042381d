//! Codex as a [`Model`].

use std::path::PathBuf;

use serde_json::{Value, json};

use super::events::EVENTS;
use super::load::{self, Codex};
use super::tools::{self, PATCH, SHELL};
use super::trust::{self, Review};
use super::{output, payload};
use crate::host::{Change, Output, Scene, ToolShape};
use crate::hosts::common::model::{Answer, Hook, Loader, Model, Occasion, Point, Unplayable};
use crate::hosts::common::source::Source;
use crate::hosts::common::terms::Terms;
use crate::json::{Object, text_at};
use crate::outcome::{Diagnosis, Reason};
use crate::process::{Streams, Wait, Wiring};
use crate::scenario::{Act, Call, Turn, When};

impl Model for Codex {
    type Extra = Review;

    const TERMS: Terms = Terms {
        title: "Codex",
        project: "\"$(git rev-parse --show-toplevel)\"",
        runs_sh: false,
        wiring: Wiring {
            streams: Streams::Pipes,
            wait: Wait::ForStreams,
        },
        timeout_unit: "seconds",
        fills_args: false,
        only_2_blocks: true,
        how_to_block: "exit 2 to block, with the reason on stderr",
    };

    const HOW_TO_WIRE: &'static str = "wire a hook in .codex/hooks.json";

    const OTHER_TOOLS: &'static [ToolShape] = &[];

    fn load(loader: &mut Loader<'_, Review>) -> Self {
        load::load(loader)
    }

    fn occasion(call: &Call, scene: &Scene) -> Result<Occasion, Unplayable> {
        let point = match call.when {
            When::Failed => Point::AfterTool,
            _ => Point::of(call, &EVENTS, Self::TERMS.title)?,
        };
        if !point.has_tool() {
            return Ok(Occasion::of_event(
                point,
                payload::usual_fields(point),
                call,
            ));
        }
        let tool = tools::tool(call, scene)?;
        if call.when == When::Failed && tool.name != SHELL {
            let why = "Codex fires no event after a failed call, but for a shell command";
            return Err(Unplayable::NoSuchCall(why.into()));
        }
        Ok(Occasion {
            remark: matches!(call.act, Act::Read { .. })
                .then_some("Codex reads files through the shell"),
            ..Occasion::of_tool(point, tool)
        })
    }

    fn paths(hook: &Hook<Review>, _: &Scene) -> Vec<(&'static str, PathBuf)> {
        let Some(plugin) = &hook.plugin else {
            return Vec::new();
        };
        vec![
            ("CLAUDE_PLUGIN_ROOT", plugin.root.clone()),
            ("CLAUDE_PLUGIN_DATA", plugin.data.clone()),
            ("PLUGIN_ROOT", plugin.root.clone()),
            ("PLUGIN_DATA", plugin.data.clone()),
        ]
    }

    fn read(hook: &Hook<Review>, output: &Output) -> Answer {
        output::read(hook, output)
    }

    fn misread(source: &Source, payload: &Object) -> Option<Diagnosis> {
        let knows_patches = source.has_any(&[PATCH, "File:"]);
        if text_at(payload, "tool_name") != PATCH || knows_patches {
            return None;
        }
        let field = ["file_path", "new_string", "content"]
            .into_iter()
            .find(|name| source.has_field(name))?;
        Some(Diagnosis::new(
            Reason::ReadsMissingInput,
            format!(
                "reads `tool_input.{field}`, which Codex does not send: an edit is a patch in `tool_input.command` there"
            ),
            "where `tool_name` is apply_patch, take the paths from the lines `*** Add File:`, `*** Update File:`, `*** Delete File:` and `*** Move to:`",
        ))
    }

    fn notes_since(now: &[Hook<Review>], base: &[Hook<Review>]) -> Vec<Change> {
        trust::lapsed(now, base)
    }

    fn log(scene: &Scene) -> PathBuf {
        payload::log(scene)
    }

    fn log_row(turn: &Turn) -> Value {
        let (role, kind, text) = match turn {
            Turn::User(text) => ("user", "input_text", text),
            Turn::Assistant(text) => ("assistant", "output_text", text),
        };
        let message =
            json!({"type": "message", "role": role, "content": [{"type": kind, "text": text}]});
        json!({"timestamp": jiff::Timestamp::now().to_string(), "type": "response_item", "payload": message})
    }
}
