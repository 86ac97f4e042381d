//! Near misses of handlers that match a call but lie dormant: their skill is not on, they have had
//! their one run, or a setting forbids them.

use super::scripts;
use super::select::Miss;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::outcome::{Diagnosis, NearMiss, Reason};

/// None for a handler that is idle for another reason.
pub fn near_miss(handler: &Handler, miss: &Miss, session: &Session) -> Option<NearMiss> {
    let (reason, fix) = match miss {
        Miss::SkillOff(skill) => (
            Reason::OtherCaller,
            format!(
                "set `skill: {skill}`, or call the skill in an earlier step. To guard every session, move the handler to the settings"
            ),
        ),
        Miss::SkillInSubagent(_) => (
            Reason::OtherCaller,
            "move the handler to the settings".into(),
        ),
        Miss::Spent => (Reason::HooksDisabled, "remove `once`".into()),
        Miss::Banned { key, .. } => (Reason::HooksDisabled, format!("change `{key}`")),
        _ => return None,
    };
    let name = scripts::short_name(handler, session);
    let cause = format!("{}: {name} did not run: {miss}", handler.origin);
    Some(Diagnosis::new(reason, cause, fix).near_miss(handler.culprit(session)))
}
