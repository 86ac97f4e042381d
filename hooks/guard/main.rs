//! `hookproof-guard`: a hook that refuses a few kinds of costly accident before a tool runs.
//!
//! `payload` reads what an agent host sends. `call` works out what that tool call would do, as
//! `effect`s, with `walk` and `programs` following a shell command. `policy` says which effects
//! are refused. Exit 0 in silence means no objection. Every other path, failures included, exits 2
//! with a reason; `failsafe` sees to the paths that never return.

mod args;
mod call;
mod effect;
mod expand;
mod failsafe;
mod options;
mod patch;
mod pattern;
mod payload;
mod policy;
mod programs;
mod repository;
#[path = "../../xtask/src/shell/mod.rs"]
mod shell;
mod walk;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use serde_json::json;

use call::Call;
use failsafe::{CRASHED, REFUSE};
use options::Options;
use payload::{Host, Payload};

fn main() -> ExitCode {
    failsafe::install();
    // Clap exits 2 on a bad flag, so a mistyped registration blocks instead of guarding nothing.
    let options = Options::parse();
    let payload = match Payload::read(std::io::stdin()) {
        Ok(payload) => payload,
        Err(error) => return refuse(Host::Other, &unchecked(&error)),
    };
    let reason = match std::panic::catch_unwind(|| judge(&payload, &options)) {
        Ok(Ok(None)) => return ExitCode::SUCCESS,
        Ok(Ok(Some(refusal))) => refusal,
        Ok(Err(error)) => unchecked(&error),
        Err(_) => CRASHED.trim_end().into(),
    };
    refuse(payload.host(), &reason)
}

/// The reason to refuse the call, if there is one.
fn judge(payload: &Payload, options: &Options) -> Result<Option<String>> {
    let call = Call::new(payload)?;
    if !options.covers(&call.project) && !options.covers(&call.cwd) {
        return Ok(None);
    }
    let mut effects = call.effects()?.into_iter();
    Ok(effects.find_map(|effect| policy::refusal(&effect, options, &call.project)))
}

fn unchecked(error: &anyhow::Error) -> String {
    format!("Refused because it could not be checked: {error:#}")
}

/// Exit 2 with text on stderr blocks under every host. Only Copilot keeps that text from the
/// model, and takes a reason from stdout, where JSON would undo the refusal under Gemini.
fn refuse(host: Host, reason: &str) -> ExitCode {
    // The status refuses the call even if nobody is left to read the reason.
    let _ = writeln!(std::io::stderr(), "{reason}");
    if host == Host::Copilot {
        let answer = json!({"permissionDecision": "deny", "permissionDecisionReason": reason});
        let _ = writeln!(std::io::stdout(), "{answer}");
    }
    ExitCode::from(REFUSE)
}
