//! What came of one call: a [`StepOutcome`], with a [`HookRun`] for each handler that was started.

use serde::Serialize;
use serde_json::Value;

use super::fault::{Fault, NearMiss};
use super::part::PartId;
use super::verdict::{Layer, Verdict};

/// One launch of a handler.
#[derive(Debug, Clone, Default)]
pub struct HookRun {
    /// What the handler runs, as it is configured.
    pub command: String,
    /// Which handler it was.
    pub id: PartId,
    /// The event, by the host's name for it.
    pub event: String,
    /// The exit code (128 + the signal for a killed one) or HTTP status. None if it never ended.
    pub exit: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The output, where the host takes it for JSON.
    pub json: Option<Value>,
    /// What this handler alone decided.
    pub verdict: Verdict,
    pub reason: String,
    pub micros: u64,
}

/// A handler, rule or agent definition that was weighed for a call.
#[derive(Debug, Clone, Serialize)]
pub struct Weighed {
    pub layer: Layer,
    pub what: String,
    pub source: String,
    pub matched: bool,
    pub why: String,
}

/// The detail that only `explain` asks for.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub payloads: Vec<Value>,
    pub weighed: Vec<Weighed>,
}

/// One call of a scenario.
#[derive(Debug, Clone, Default)]
pub struct StepOutcome {
    pub verdict: Verdict,
    pub by: Option<Layer>,
    /// The handler's command, the rule, the mode or the agent that decided.
    pub decider: Option<String>,
    /// The handler or rule that decided.
    pub decided_by: Option<PartId>,
    pub reason: String,
    pub model_sees: String,
    pub user_sees: String,
    pub input: Option<Value>,
    pub hooks: Vec<HookRun>,
    pub faults: Vec<Fault>,
    /// Likely causes, should the step not come out as expected.
    pub near_misses: Vec<NearMiss>,
    /// Worth knowing, but no failure. The engine moves them to the scenario's outcome.
    pub notes: Vec<String>,
    /// Every file that hooks changed in HOME, the project included and `.git` excluded.
    pub changed: Vec<String>,
    /// The project files among them that git does not ignore, relative to the project.
    pub changed_in_project: Vec<String>,
    pub trace: Option<Box<Trace>>,
}

impl StepOutcome {
    /// The verdict, who gave it and why.
    pub fn describe(&self) -> String {
        let (verdict, reason) = (self.verdict, self.reason.trim());
        match (self.by, self.decider.as_deref().unwrap_or_default()) {
            (None, _) if !reason.is_empty() => format!("{verdict}: {reason}"),
            (None, _) if self.hooks.is_empty() => format!("{verdict}: no hook ran"),
            (None, _) => format!("{verdict}: no hook objected"),
            (Some(Layer::Hook), hook) if reason.is_empty() => {
                format!("{verdict} by the hook {hook}")
            }
            (Some(Layer::Hook), hook) => format!(
                "{verdict} by the hook {hook}: {}",
                crate::text::quote(reason)
            ),
            (Some(layer), _) => format!("{verdict} by {layer}: {reason}"),
        }
    }

    /// Rewrites every piece of text that can come from a hook or name a path.
    pub fn rewrite_text(&mut self, rewrite: &dyn Fn(&mut String)) {
        [&mut self.reason, &mut self.model_sees, &mut self.user_sees]
            .into_iter()
            .chain(&mut self.decider)
            .chain(&mut self.changed)
            .chain(&mut self.changed_in_project)
            .for_each(rewrite);
        let faults = self.faults.iter_mut().map(|fault| &mut fault.advice);
        for advice in faults.chain(self.near_misses.iter_mut().map(|miss| &mut miss.advice)) {
            advice.rewrite_text(rewrite);
        }
        let mut values: Vec<&mut Value> = self.input.iter_mut().collect();
        for hook in &mut self.hooks {
            [
                &mut hook.command,
                &mut hook.reason,
                &mut hook.stdout,
                &mut hook.stderr,
            ]
            .into_iter()
            .for_each(rewrite);
            values.extend(&mut hook.json);
        }
        if let Some(trace) = &mut self.trace {
            values.extend(&mut trace.payloads);
            for weighed in &mut trace.weighed {
                rewrite(&mut weighed.what);
                rewrite(&mut weighed.why);
            }
        }
        for value in values {
            crate::json::rewrite_strings(value, rewrite);
        }
    }
}
