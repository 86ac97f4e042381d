//! Gemini as a [`Model`].

use std::path::PathBuf;

use serde_json::{Value, json};

use super::events::EVENTS;
use super::load::{self, Gemini, Traits};
use super::{environment, output, payload, tools};
use crate::host::{Output, Scene, ToolShape};
use crate::hosts::common::model::{Answer, Hook, Loader, Model, Occasion, Point, Unplayable};
use crate::hosts::common::scripts::locate;
use crate::hosts::common::source::Source;
use crate::hosts::common::terms::Terms;
use crate::json::{Object, text_at};
use crate::outcome::{Diagnosis, Reason};
use crate::process::{Env, Launch, Streams, Wait, Wiring};
use crate::scenario::{Call, Turn, When};

/// The names that a script which was written for Claude Code may compare `tool_name` with.
const FOREIGN_TOOLS: [&str; 6] = ["Bash", "Read", "Write", "Edit", "Grep", "Glob"];

impl Model for Gemini {
    type Extra = Traits;

    const TERMS: Terms = Terms {
        title: "Gemini",
        project: "$GEMINI_PROJECT_DIR",
        runs_sh: false,
        wiring: Wiring {
            streams: Streams::Sockets,
            wait: Wait::ForStreams,
        },
        timeout_unit: "milliseconds",
        fills_args: false,
        only_2_blocks: false,
        how_to_block: "exit 2 to block, with the reason on stderr",
    };

    const HOW_TO_WIRE: &'static str = "wire a hook in .gemini/settings.json";

    const OTHER_TOOLS: &'static [ToolShape] = &[
        ToolShape {
            name: "grep_search",
            telling: &["pattern", "dir_path"],
            required: &[],
        },
        ToolShape {
            name: "glob",
            telling: &["pattern", "dir_path"],
            required: &[],
        },
        ToolShape {
            name: "list_directory",
            telling: &["dir_path"],
            required: &[],
        },
        ToolShape {
            name: "web_fetch",
            telling: &["prompt"],
            required: &[],
        },
        ToolShape {
            name: "google_web_search",
            telling: &["query"],
            required: &[],
        },
    ];

    fn load(loader: &mut Loader<'_, Traits>) -> Self {
        load::load(loader)
    }

    fn occasion(call: &Call, scene: &Scene) -> Result<Occasion, Unplayable> {
        let point = match call.when {
            When::Failed => Point::AfterTool,
            _ => Point::of(call, &EVENTS, Self::TERMS.title)?,
        };
        Ok(match point.has_tool() {
            true => Occasion::of_tool(point, tools::tool(call, scene)?),
            false => Occasion::of_event(point, payload::usual_fields(point, call), call),
        })
    }

    fn repeats(earlier: &Hook<Traits>, later: &Hook<Traits>) -> bool {
        earlier.extra.compared == later.extra.compared && earlier.extra.name == later.extra.name
    }

    fn paths(hook: &Hook<Traits>, scene: &Scene) -> Vec<(&'static str, PathBuf)> {
        let mut paths = variables(scene);
        paths.extend(
            hook.extra
                .extension
                .clone()
                .map(|folder| ("extensionPath", folder)),
        );
        paths
    }

    fn prepare(&self, hook: &Hook<Traits>, scene: &Scene, launch: &mut Launch) {
        if self.is_trusted {
            environment::add_dotenv(&mut launch.env, scene);
        }
        let variables = variables(scene);
        let command = environment::expand_on_run(
            &loaded(&hook.command, hook, scene, &launch.env),
            &variables,
        );
        let own: Env = hook
            .env
            .iter()
            .map(|(name, value)| (name.into(), loaded(value, hook, scene, &launch.env).into()))
            .collect();
        environment::redact(&mut launch.env);
        launch.env.insert("PWD".into(), launch.cwd.clone().into());
        launch.env.extend(
            variables
                .into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        launch.env.extend(own);
        if let Some(bash) = locate("bash", &launch.cwd, &launch.env) {
            launch.program = bash;
        }
        // The last word is the shell's name for itself, with which it starts its messages.
        launch.args = vec!["-c".into(), command, "bash".into()];
    }

    fn read(hook: &Hook<Traits>, output: &Output) -> Answer {
        output::read(hook, output)
    }

    fn start_trouble(hook: &Hook<Traits>, scene: &Scene) -> Option<Diagnosis> {
        let names = ["GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];
        let has_space = scene.cwd.to_string_lossy().contains(' ');
        let quoted = names
            .iter()
            .find(|name| has_space && hook.command.contains(&format!("\"${name}")))?;
        Some(Diagnosis::new(
            Reason::UnquotedPath,
            format!(
                "was not found: Gemini puts the path for ${quoted} in quotes of its own, and it has a space"
            ),
            format!("write \"${{{quoted}}}\", with braces"),
        ))
    }

    fn misread(source: &Source, payload: &Object) -> Option<Diagnosis> {
        let own = text_at(payload, "tool_name");
        let is_compared =
            |name: &&str| tools::counterpart(name) == Some(own) && source.has_word(name);
        let foreign = FOREIGN_TOOLS.into_iter().find(is_compared);
        let foreign = foreign.filter(|_| source.has_word("tool_name") && !source.has_word(own))?;
        Some(Diagnosis::new(
            Reason::ReadsMissingInput,
            format!("looks for the tool `{foreign}`, which is `{own}` under Gemini"),
            format!("accept {own} as `tool_name` too"),
        ))
    }

    fn log(scene: &Scene) -> PathBuf {
        payload::log(scene)
    }

    fn log_row(turn: &Turn) -> Value {
        let (kind, content) = match turn {
            Turn::User(text) => ("user", json!([{ "text": text }])),
            Turn::Assistant(text) => ("gemini", json!(text)),
        };
        json!({"timestamp": jiff::Timestamp::now().to_string(), "type": kind, "content": content})
    }
}

/// A text of the hook's entry, with the variables filled in that loading knows.
fn loaded(text: &str, hook: &Hook<Traits>, scene: &Scene, env: &Env) -> String {
    match &hook.extra.extension {
        Some(folder) => environment::expand_in_extension(text, folder, scene),
        None => environment::expand_on_load(text, env),
    }
}

/// What Gemini adds to a hook's environment. The project is wherever it was started.
fn variables(scene: &Scene) -> Vec<(&'static str, PathBuf)> {
    let session = &scene.names.session;
    let plans = payload::own_folder(&scene.places.home, &scene.cwd)
        .join(session)
        .join("plans");
    vec![
        ("GEMINI_PROJECT_DIR", scene.cwd.clone()),
        ("GEMINI_CWD", scene.cwd.clone()),
        ("CLAUDE_PROJECT_DIR", scene.cwd.clone()),
        ("GEMINI_PLANS_DIR", plans),
        ("GEMINI_SESSION_ID", session.into()),
    ]
}
