//! When nothing stopped a call that should have been stopped: which hook came closest, and why it
//! missed.

use serde_json::Value;

use super::contract::Model;
use super::hook::Hook;
use super::occasion::Occasion;
use super::setup::{Choice, Hooks, Miss};
use crate::host::{Matcher, Output, Problem, Scene};
use crate::hosts::common::source::{self, Source};
use crate::json::Object;
use crate::outcome::{Culprit, Diagnosis, NearMiss, Reason};

/// A hook that ran, and did not object.
pub struct Heard<'a, X> {
    pub hook: &'a Hook<X>,
    pub output: Output,
    pub payload: Object,
    pub json: Option<Value>,
}

/// Why it may have failed to object.
pub fn quiet<M: Model>(heard: &Heard<'_, M::Extra>, scene: &Scene) -> Option<NearMiss> {
    let invocation = Hooks::<M>::invocation(heard.hook, scene);
    let source = Source::of(&invocation);
    let size = serde_json::to_vec(&heard.payload).map_or(0, |bytes| bytes.len());
    let diagnosis = if heard.hook.background {
        Diagnosis::new(
            Reason::Background,
            "is `async`, so it can never block",
            "remove `async`",
        )
    } else {
        M::misread(&source, &heard.payload)
            .or_else(|| source.missing_input(&M::TERMS))
            .or_else(|| source.loses_large_input(size, &heard.output))
            .or_else(|| {
                source::unheard(&invocation, &heard.output, heard.json.as_ref(), &M::TERMS)
            })?
    };
    Some(
        diagnosis
            .after(invocation.short_name())
            .near_miss(heard.hook.culprit()),
    )
}

/// Why hooks that look meant for the occasions were not started. Lesser suspects are named only
/// where none was started at all.
pub fn idle<M: Model>(
    setup: &Hooks<M>,
    fired: &[Occasion],
    any_ran: bool,
    scene: &Scene,
) -> Vec<NearMiss> {
    let (mut sure, mut possible) = (Vec::new(), Vec::new());
    for occasion in fired {
        for Choice { hook, miss } in setup.choose(occasion) {
            let Some(miss) = miss else { continue };
            let name = Hooks::<M>::invocation(hook, scene).short_name();
            let (list, diagnosis) = match (&miss, &hook.off, &hook.defect) {
                (Miss::Off(_), Some(why), _) => (&mut sure, why.clone().after(name)),
                (Miss::Matcher(_), _, Some(defect)) => {
                    (&mut sure, defect.clone().because(Reason::DeadMatcher))
                }
                (Miss::Matcher(subject), ..) => {
                    (&mut possible, missed(hook, subject, occasion).after(name))
                }
                (Miss::OtherEvent, ..) if is_on_wrong_event::<M>(hook, occasion, fired) => {
                    (&mut possible, misplaced(hook).after(name))
                }
                (Miss::Disabled(_), ..) => {
                    sure.extend(setup.disabled.iter().map(|switch| {
                        let cause = format!("{}: {miss}", switch.origin);
                        Diagnosis::new(Reason::HooksDisabled, cause, "remove it")
                            .near_miss(Culprit::file(switch.origin.clone()))
                    }));
                    continue;
                }
                _ => continue,
            };
            let miss = diagnosis
                .after(format!("{}:", hook.origin))
                .near_miss(hook.culprit());
            if !list.contains(&miss) {
                list.push(miss);
            }
        }
    }
    sure.extend(setup.problems.iter().filter_map(Problem::near_miss));
    if sure.is_empty() && !any_ran {
        possible
    } else {
        sure
    }
}

fn missed<X>(hook: &Hook<X>, subject: &str, occasion: &Occasion) -> Diagnosis {
    let mut cause = format!(
        "did not run: its matcher \"{}\" does not take {subject}",
        hook.matcher.text()
    );
    if let Some(remark) = occasion.remark {
        cause = format!("{cause}. {remark}");
    }
    Diagnosis::new(
        Reason::MatcherMisses,
        cause,
        format!("add {subject} to the matcher"),
    )
}

/// Whether a hook of an event that did not fire would take the tool call.
fn is_on_wrong_event<M: Model>(
    hook: &Hook<M::Extra>,
    occasion: &Occasion,
    fired: &[Occasion],
) -> bool {
    let point = hook.event.point;
    point.has_tool()
        && occasion.tool.is_some()
        && fired.iter().all(|other| other.point != point)
        && M::takes(hook, occasion)
}

fn misplaced<X>(hook: &Hook<X>) -> Diagnosis {
    let event = hook.event.point.moment();
    Diagnosis::new(
        Reason::OtherEvent,
        format!("did not run: it is on {}", hook.event.name),
        format!(
            "move it to this call's event, or set `event: {}`",
            event.event_name()
        ),
    )
}
