//! `hookproof-guard`: a PreToolUse hook that refuses a few kinds of costly accident.
//!
//! `call` works out what a tool call would do, as `effect`s; `policy` says which are refused.
//! Exit 0 in silence means no objection. Every other path, failures included, exits 2.

mod args;
mod call;
mod effect;
mod expand;
mod options;
mod pattern;
mod policy;
mod programs;
mod repository;
#[path = "../../xtask/src/shell/mod.rs"]
mod shell;
mod walk;

use std::io::{Read, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use call::Call;
use options::Options;

/// The only exit status that Claude Code takes as a refusal.
const REFUSE: u8 = 2;
const MAX_PAYLOAD_BYTES: u64 = 64 << 20;

fn main() -> ExitCode {
    // Clap exits 2 on a bad flag, so a mistyped registration blocks instead of guarding nothing.
    let options = Options::parse();
    let message = match std::panic::catch_unwind(|| judge(&options)) {
        Ok(Ok(None)) => return ExitCode::SUCCESS,
        Ok(Ok(Some(refusal))) => refusal,
        Ok(Err(error)) => format!("Refused because it could not be checked: {error:#}"),
        Err(_) => "Refused because hookproof-guard crashed. Ask the user to report it.".into(),
    };
    // The status refuses the call even if nobody is left to read the reason.
    let _ = writeln!(std::io::stderr(), "{message}");
    ExitCode::from(REFUSE)
}

fn judge(options: &Options) -> Result<Option<String>> {
    let mut payload = Vec::new();
    let mut stdin = std::io::stdin().take(MAX_PAYLOAD_BYTES + 1);
    let length = stdin.read_to_end(&mut payload).context("reading stdin")?;
    ensure!(
        length as u64 <= MAX_PAYLOAD_BYTES,
        "the call is larger than {} MiB. Split it into smaller ones.",
        MAX_PAYLOAD_BYTES >> 20
    );
    let call = Call::parse(&payload)?;
    if !options.covers(&call) {
        return Ok(None);
    }
    let effects = call.effects()?;
    let refusal = |effect| policy::refusal(effect, options, &call.project);
    Ok(effects.iter().find_map(refusal))
}
