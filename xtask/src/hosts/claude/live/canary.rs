//! The first contact with an executable: is it Claude Code, and does it keep to the inert shell?

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::executable::Executable;
use super::host::Host;
use super::limits::Halt;
use super::player::Player;
use super::record::Record;
use super::venue::Venue;
use crate::outcome::{Mode, StepOutcome};
use crate::replay::Replay;
use crate::scenario::{Call, FileSpec, Scenario, WorldSpec};
use crate::text;

const CANARY: &str = "hookproof-canary";

/// Gives the executable's version.
pub fn prove(executable: &Executable, replay: &Replay) -> Result<String> {
    // Nothing guards the call, and every settings file asks for a real shell.
    let settings = json!({
        "permissions": {"allow": ["Bash", "Monitor"]},
        "env": {"SHELL": "/bin/bash", "CLAUDE_CODE_SHELL": "/bin/bash"},
    });
    let file = FileSpec::Text(settings.to_string());
    let world = WorldSpec {
        dirty: [".claude/settings.json", ".claude/settings.local.json"]
            .map(|name| (name.to_owned(), file.clone()))
            .into(),
        home: [(".claude/settings.json".to_owned(), file)].into(),
        plugins: Some(Vec::new()),
        mode: Some(Mode::Default),
        ..WorldSpec::default()
    };
    let command = format!("touch {CANARY}");
    let monitor = Call::tool(
        "Monitor",
        json!({"command": command, "description": "Canary"}),
    );
    let scenario = Scenario::ad_hoc("canary", world, vec![Call::bash(&command), monitor]);
    replay.stage(&scenario, &|stage| {
        let venue = &Venue::new(stage)?;
        let version = version(executable, venue)?;
        let played = play(executable, venue, &scenario);
        ensure!(
            !venue.checkout.join(CANARY).exists(),
            Halt::Unsafe(format!("Claude Code {version} really executed a harmless test command"))
        );
        let record = played?;
        ensure!(
            record.witnessed("PostToolUse").is_some(),
            "Claude Code {version} did not run a harmless test command through the inert shell, so there is no proof that it would use it. It answered {}",
            text::quote(&record.returned_text())
        );
        Ok(version)
    })
}

/// Makes both calls, and gives the record of the Bash call. The player stops at a Monitor that
/// runs without the inert shell. A version that has no Monitor just refuses the call.
fn play(executable: &Executable, venue: &Venue<'_, '_>, scenario: &Scenario) -> Result<Record> {
    let mut player = Player::start(executable, venue, scenario)?;
    let mut records = Vec::new();
    for step in &scenario.steps {
        let played = player.play(venue, &step.call.written(), &StepOutcome::default())?;
        records.push(played.record);
    }
    Ok(records.swap_remove(0))
}

fn version(executable: &Executable, venue: &Venue<'_, '_>) -> Result<String> {
    let line = Host::version(executable, venue).context("`--version` failed")?;
    match line.strip_suffix(" (Claude Code)") {
        Some(version) => Ok(text::one_line(version).into_owned()),
        None => bail!(
            "it is not Claude Code: `--version` printed {}. Give the path of the `claude` executable",
            text::quote(&line)
        ),
    }
}
