//! WorktreeCreate, whose hooks do the work: one of them must print the folder that it has made.

use std::path::Path;

use super::launch::Ran;
use super::output::Reply;
use super::scripts;
use crate::files;
use crate::host::End;
use crate::hosts::claude::session::state::Session;
use crate::outcome::{Diagnosis, Fault, FaultKind, Reason, Verdict};
use crate::text::quote;

const FIX: &str = "make the folder, print its path as the last line, and send all else to stderr";

/// Settles the replies of one firing. One good path is enough, whatever the other handlers did.
/// Without one the creation fails, and each handler that seemed to succeed is at fault.
pub fn settle(runs: &[Ran<'_>], replies: &mut [Reply], session: &Session) -> Vec<Fault> {
    let checked: Vec<_> = (runs.iter().zip(&*replies))
        .map(|(ran, reply)| Some(trouble(printed_path(ran, reply)?, session)))
        .collect();
    let is_made = checked.iter().any(|trouble| matches!(trouble, Some(None)));
    let mut faults = Vec::new();
    for ((trouble, reply), Ran { handler, .. }) in checked.into_iter().zip(replies).zip(runs) {
        if is_made {
            reply.verdict = Verdict::Neutral;
        } else if let Some(why) = trouble.flatten() {
            reply.verdict = Verdict::Deny;
            reply.reason = format!("WorktreeCreate hook failed: it {}", why.advice.cause);
            (reply.invalid, reply.ignored) = (None, None);
            let why = why.after(scripts::short_name(handler, session));
            faults.push(why.fault(FaultKind::OutputInvalid, handler.culprit(session)));
        }
    }
    faults
}

/// What Claude Code takes for the path. None for a handler that failed.
fn printed_path<'a>(ran: &'a Ran<'_>, reply: &'a Reply) -> Option<&'a str> {
    match ran.output.end {
        End::Exit(0) => Some(
            ran.output
                .stdout
                .trim()
                .lines()
                .next_back()
                .unwrap_or_default()
                .trim(),
        ),
        End::Http(200..300) => {
            let json = reply.json.as_ref();
            let path = json.and_then(|json| json["hookSpecificOutput"]["worktreePath"].as_str());
            Some(path.unwrap_or_default())
        }
        _ => None,
    }
}

/// Why the path will not do. The cause is a predicate about the handler.
fn trouble(path: &str, session: &Session) -> Option<Diagnosis> {
    let folder = files::normalize(&session.cwd.join(Path::new(path)));
    let what = if path.is_empty() {
        "succeeded but printed no path".into()
    } else if !folder.is_dir() {
        format!(
            "printed {} last, which is taken for the path and is no folder",
            quote(path)
        )
    } else if folder.starts_with(&session.places.main_checkout) && !folder.join(".git").exists() {
        format!(
            "printed {}, which is a plain folder of the main checkout",
            quote(path)
        )
    } else {
        return None;
    };
    let cause = format!("{what}, so no worktree is made");
    Some(Diagnosis::new(Reason::InvalidOutput, cause, FIX))
}
