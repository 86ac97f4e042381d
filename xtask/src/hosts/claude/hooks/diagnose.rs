//! The faults of one run of a handler: in how it ended, and in what it printed.

use super::output::Reply;
use super::scripts;
use crate::host::{End, Output};
use crate::hosts::claude::events;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::common::diagnose::Run;
use crate::hosts::common::terms::Terms;
use crate::outcome::{Fault, FaultKind, Reason};
use crate::process::{Streams, Wait, Wiring};

/// How Claude Code runs hooks, for causes and fixes.
pub const TERMS: Terms = Terms {
    title: "Claude Code",
    project: "\"$CLAUDE_PROJECT_DIR\"",
    runs_sh: true,
    fills_args: true,
    wiring: Wiring {
        streams: Streams::Sockets,
        wait: Wait::ForExit,
    },
    timeout_unit: "seconds",
    only_2_blocks: true,
    how_to_block: "exit 2 to block, with the reason on stderr",
};

/// The faults of one run. A handler that did not start has no others.
pub fn faults(handler: &Handler, session: &Session, output: &Output, reply: &Reply) -> Vec<Fault> {
    let invocation = scripts::invocation(handler, session);
    let run = Run {
        terms: &TERMS,
        invocation: &invocation,
        output,
        has_timeout: handler.timeout.is_some(),
        fails_closed: handler.fails_closed,
    };
    let invalid = reply.invalid.clone().map(|advice| {
        let why = advice.because(Reason::InvalidOutput);
        let why = why.after("printed JSON that Claude Code rejects whole:");
        (FaultKind::OutputInvalid, why)
    });
    let ignored = (reply.ignored.clone()).map(|why| (FaultKind::OutputIgnored, why));
    let mut ending = run.ending();
    if let (Some((_, why)), End::TimedOut(limit), None) =
        (&mut ending, &output.end, handler.timeout)
        && limit.as_secs_f64() < events::get(&handler.event).timeout
    {
        // Claude Code would have waited longer than this run does.
        why.advice.fix += ", or pass --timeout";
    }
    (ending.into_iter().chain(invalid).chain(ignored))
        .map(|(kind, why)| {
            let why = why.after(invocation.short_name());
            why.fault(kind, handler.culprit(session))
        })
        .collect()
}
