//! The command line, the environment and the fence that Claude Code is started with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::venue::Venue;
use super::{Live, shell};
use crate::files;
use crate::outcome::Mode;
use crate::process::{Fence, Launch};

/// The tools that a scenario can call live.
pub const TOOLS: [&str; 8] = [
    "Bash",
    "Read",
    "Write",
    "Edit",
    "NotebookEdit",
    "Grep",
    "Glob",
    "Agent",
];
const PROTOCOL: &str = "-p --verbose --input-format stream-json --output-format stream-json \
    --include-hook-events --permission-prompt-tool stdio --strict-mcp-config";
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
    let in_root = |root: &PathBuf| {
        ["settings.json", "settings.local.json"].map(|name| root.join(".claude").join(name))
    };
    (roots.into_iter().flat_map(in_root))
        .map(|path| files::read_limited(&path, MAX_SETTINGS_BYTES).unwrap_or_default())
        .collect()
}

/// The variables of the project and the scenario that Claude Code does not get.
pub fn withheld(venue: &Venue<'_, '_>) -> BTreeSet<String> {
    let in_file = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes);
        let mut settings: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
        let variables = crate::json::into_object(settings.get_mut("env")?.take());
        Some(variables.into_iter().map(|(name, _)| name))
    };
    let config = &venue.stage.prepared().project.config;
    let passed = (config.pass_env.iter()).filter(|name| std::env::var_os(name).is_some());
    let own = (config.env.keys().chain(venue.spec.env.keys())).chain(passed);
    (settings_files(venue).into_iter())
        .filter_map(in_file)
        .flatten()
        .chain(own.chain(venue.setup.env.keys()).cloned())
        .filter(|name| steers_host(name))
        .collect()
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Live {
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

    pub(super) fn launch(&self, venue: &Venue<'_, '_>, port: u16, args: Vec<String>) -> Launch {
        let mut env = venue.stage.env().clone();
        env.retain(|name, _| !steers_host(&name.to_string_lossy()));
        let pinned = self.pinned(venue, port).into_iter();
        let pinned = pinned.filter(|(_, value)| !value.is_empty());
        env.extend(pinned.map(|(name, value)| (name.into(), value.into())));
        Launch {
            program: self.executable.clone(),
            args,
            cwd: venue.session.places.project.clone(),
            env,
            stdin: Vec::new(),
            timeout: venue.stage.prepared().options.timeout + ALLOWANCE,
        }
    }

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
        let settings = json!({
            "env": self.pinned(venue, port), "sandbox": {"enabled": false}, "apiKeyHelper": "",
        });
        let session = if resume { "--resume" } else { "--session-id" };
        let mut options = vec![
            ("--settings", settings.to_string()),
            ("--tools", format!("{},EnterWorktree", TOOLS.join(","))),
            (session, venue.session.id.clone()),
        ];
        let unset = (venue.setup.default_mode == Mode::Default).then_some(Mode::Default);
        let mode = venue.spec.mode.or(unset);
        options.extend(mode.map(|mode| ("--permission-mode", mode.to_string())));
        options.extend((venue.plugins.iter()).map(|plugin| ("--plugin-dir", text(&plugin.root))));
        let options = (options.into_iter()).flat_map(|(flag, value)| [flag.into(), value]);
        (PROTOCOL.split_whitespace().map(Into::into))
            .chain(options)
            .collect()
    }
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
