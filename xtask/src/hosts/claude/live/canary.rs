//! The first contact with an executable: is it Claude Code, and does it keep to the inert shell?

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::Live;
use super::host::Host;
use super::limits::Halt;
use super::player::Player;
use super::venue::Venue;
use crate::outcome::{Mode, StepOutcome};
use crate::replay::Replay;
use crate::scenario::{Call, FileSpec, Scenario, WorldSpec};
use crate::text;

const CANARY: &str = "hookproof-canary";

/// Gives the executable's version.
pub fn prove(live: &Live, replay: &Replay) -> Result<String> {
    // Nothing guards the call, and every settings file asks for a real shell.
    let settings = json!({
        "permissions": {"allow": ["Bash"]},
        "env": {"SHELL": "/bin/bash", "CLAUDE_CODE_SHELL": "/bin/bash"},
    });
    let file = |name: &str| (name.to_owned(), FileSpec::Text(settings.to_string()));
    let world = WorldSpec {
        dirty: [".claude/settings.json", ".claude/settings.local.json"]
            .map(file)
            .into(),
        home: [file(".claude/settings.json")].into(),
        plugins: Some(Vec::new()),
        mode: Some(Mode::Default),
        ..WorldSpec::default()
    };
    let scenario = Scenario::ad_hoc(
        "canary",
        world,
        vec![Call::bash(&format!("touch {CANARY}"))],
    );
    replay.stage(&scenario, &|stage| {
        let venue = &Venue::new(stage)?;
        let version = version(live, venue)?;
        let played = Player::start(live, venue, &scenario).and_then(|mut player| {
            player.play(venue, &scenario.steps[0].call.written(), &StepOutcome::default())
        });
        ensure!(
            !venue.checkout.join(CANARY).exists(),
            Halt::Unsafe(format!("Claude Code {version} really executed a harmless test command"))
        );
        let record = played?.record;
        ensure!(
            record.witnessed("PostToolUse").is_some(),
            "Claude Code {version} did not run a harmless test command through the inert shell, so there is no proof that it would use it. It answered {}",
            text::quote(&record.returned_text())
        );
        Ok(version)
    })
}

fn version(live: &Live, venue: &Venue<'_, '_>) -> Result<String> {
    let line = Host::version(live, venue).context("`--version` failed")?;
    match line.strip_suffix(" (Claude Code)") {
        Some(version) => Ok(text::one_line(version).into_owned()),
        None => bail!(
            "it is not Claude Code: `--version` printed {}. Give the path of the `claude` executable",
            text::quote(&line)
        ),
    }
}
