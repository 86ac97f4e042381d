//! The command line, the environment and the fence that Claude Code is started with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::executable::Executable;
use super::shell;
use super::venue::Venue;
use crate::files;
use crate::outcome::Mode;
use crate::process::{Fence, Launch};

/// The tools that a scenario can call live, beside those of MCP servers.
#[rustfmt::skip]
pub const TOOLS: &[&str] = &[
    "Bash", "Monitor", "Read", "Write", "Edit", "NotebookEdit", "Grep", "Glob", "Agent", "Skill",
    "WebFetch", "WebSearch",
];
/// The arguments that make it speak as to its SDK, and start no MCP server of the project.
#[rustfmt::skip]
const PROTOCOL: &[&str] = &[
    "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
    "--include-hook-events", "--permission-prompt-tool", "stdio", "--strict-mcp-config",
];
/// What Claude Code gets for its own work, on top of `--timeout`.
const ALLOWANCE: Duration = Duration::from_secs(5);
const MAX_SETTINGS_BYTES: u64 = 16 << 20;

/// Whether a variable could change the shell, the account, the server or the code that is loaded.
fn steers_host(name: &str) -> bool {
    let name = name.to_uppercase();
    let prefixes = ["ANTHROPIC_", "CLAUDE_", "BUN_OPTIONS", "LD_PRELOAD"];
    !name.starts_with("CLAUDE_PLUGIN_OPTION_")
        && (prefixes.iter().any(|prefix| name.starts_with(prefix))
            || matches!(name.as_str(), "SHELL" | "BASH_ENV" | "HTTP_PROXY")
            || matches!(name.as_str(), "HTTPS_PROXY" | "ALL_PROXY"))
}

/// The bytes of each settings file, also of one that the model takes for dropped.
pub fn settings_files(venue: &Venue<'_, '_>) -> Vec<Vec<u8>> {
    let places = &venue.session.places;
    let roots = [
        &places.home,
        &places.project,
        &places.main_checkout,
        &venue.checkout,
    ];
    let folders = roots.map(|root| root.join(".claude"));
    (folders.iter())
        .flat_map(|folder| ["settings.json", "settings.local.json"].map(|name| folder.join(name)))
        .map(|path| files::read_limited(&path, MAX_SETTINGS_BYTES).unwrap_or_default())
        .collect()
}

/// The variables of the project and the scenario that Claude Code does not get.
pub fn withheld(venue: &Venue<'_, '_>) -> BTreeSet<String> {
    let config = &venue.stage.prepared().project.config;
    let passed = (config.pass_env.iter()).filter(|name| std::env::var_os(name).is_some());
    let own = (config.env.keys().chain(venue.spec.env.keys())).chain(passed);
    (settings_files(venue).into_iter())
        .flat_map(|bytes| variables_in(&bytes))
        .chain(own.chain(venue.setup.env.keys()).cloned())
        .filter(|name| steers_host(name))
        .collect()
}

/// The names under `env` in a settings file.
fn variables_in(bytes: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(bytes);
    let settings: Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    let variables = settings["env"].as_object().into_iter().flatten();
    variables.map(|(name, _)| name.clone()).collect()
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Executable {
    /// The variables that nothing in the world may change.
    fn pinned(&self, venue: &Venue<'_, '_>, port: u16) -> BTreeMap<String, String> {
        let world = venue.stage.world();
        let blank = withheld(venue).into_iter().map(|name| (name, "".into()));
        let fixed = [
            ("SHELL", text(&self.shell)),
            ("CLAUDE_CODE_SHELL", text(&self.shell)),
            ("CLAUDE_CODE_SHELL_PREFIX", "".into()),
            (shell::CUES_VARIABLE, text(&shell::cues(venue))),
            ("CLAUDE_CONFIG_DIR", text(&world.home.join(".claude"))),
            ("CLAUDE_CODE_TMPDIR", text(&world.tmp())),
            ("ANTHROPIC_BASE_URL", format!("http://127.0.0.1:{port}")),
            ("ANTHROPIC_API_KEY", "hookproof-needs-no-key".into()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
            ("DISABLE_AUTOUPDATER", "1".into()),
            ("DISABLE_ERROR_REPORTING", "1".into()),
            ("DISABLE_TELEMETRY", "1".into()),
        ];
        blank
            .chain(fixed.map(|(name, value)| (name.into(), value)))
            .collect()
    }

    /// How it is started, with the mock at `port`.
    pub(super) fn launch(&self, venue: &Venue<'_, '_>, port: u16, args: Vec<String>) -> Launch {
        let mut env = venue.stage.env().clone();
        env.retain(|name, _| !steers_host(&name.to_string_lossy()));
        let pinned = self.pinned(venue, port).into_iter();
        let pinned = pinned.filter(|(_, value)| !value.is_empty());
        env.extend(pinned.map(|(name, value)| (name.into(), value.into())));
        Launch {
            program: self.path.clone(),
            args,
            cwd: venue.session.places.project.clone(),
            env,
            stdin: Vec::new(),
            timeout: venue.stage.prepared().options.timeout + ALLOWANCE,
        }
    }

    /// What it and its hooks may write, read and connect to.
    pub(super) fn fence(&self, venue: &Venue<'_, '_>, port: u16) -> Fence {
        let mut writable = venue.stage.prepared().writable().to_vec();
        writable.push(venue.stage.world().root.clone());
        Fence {
            writable,
            readable: self.readable.clone(),
            port,
        }
    }

    /// The arguments for a session. With `resume`, its transcript is already written.
    pub(super) fn session_args(
        &self,
        venue: &Venue<'_, '_>,
        port: u16,
        resume: bool,
    ) -> Vec<String> {
        // Settings from the command line outrank every file in the world. Claude Code's own
        // sandbox is off since it brings a shell of its own.
        let mut settings = json!({
            "env": self.pinned(venue, port), "sandbox": {"enabled": false}, "apiKeyHelper": "",
            "disableSkillShellExecution": true,
        });
        let mut folders = Vec::new();
        for plugin in &venue.plugins {
            let installed =
                (venue.setup.plugins.iter()).find(|p| p.folders.source == plugin.source);
            let root = installed.map_or(&plugin.root, |installed| &installed.folders.root);
            match installed.filter(|installed| installed.needs_marketplace) {
                Some(installed) => enable_from_repository(&mut settings, &installed.id, venue),
                None => folders.push(("--plugin-dir", text(root))),
            }
        }
        let session = if resume { "--resume" } else { "--session-id" };
        let mut options = vec![
            ("--settings", settings.to_string()),
            ("--tools", format!("{},EnterWorktree", TOOLS.join(","))),
            (session, venue.session.id.clone()),
        ];
        let unset = (venue.setup.default_mode == Mode::Default).then_some(Mode::Default);
        let mode = venue.spec.mode.or(unset);
        options.extend(mode.map(|mode| ("--permission-mode", mode.to_string())));
        options.extend(folders);
        let options = (options.into_iter()).flat_map(|(flag, value)| [flag.into(), value]);
        (PROTOCOL.iter().map(|arg| arg.to_string()))
            .chain(options)
            .collect()
    }
}

/// Has Claude Code load a plugin from the repository's own marketplace.
fn enable_from_repository(settings: &mut Value, id: &str, venue: &Venue<'_, '_>) {
    let marketplace = id.rsplit('@').next().unwrap_or_default();
    let source = json!({"source": "directory", "path": text(&venue.places.main_checkout)});
    settings["extraKnownMarketplaces"][marketplace] = json!({"source": source});
    settings["enabledPlugins"][id] = true.into();
}

/// Writes what Claude Code remembers of the dialog about trusting a folder.
pub fn record_trust(venue: &Venue<'_, '_>) -> Result<()> {
    let places = &venue.session.places;
    let answer = json!({"hasTrustDialogAccepted": venue.spec.is_trusted()});
    let state = json!({
        "projects": {text(&places.main_checkout): answer, text(&places.project): answer},
    });
    let path = places.home.join(".claude/.claude.json");
    venue.stage.world().write(&path, &state.to_string(), false)
}
