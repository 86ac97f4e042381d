//! The JSON report of `test-hooks` and `explain`. Fields may be added; none is ever removed.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Run, human, style};
use crate::outcome::{FailureKind, Outcome, Status, StepOutcome};
use crate::scenario::Scenario;

pub const VERSION: u32 = 1;

/// Serialises scenario by scenario, so that a large run is never held as one tree.
pub fn report<'a>(run: &'a Run<'a>) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Report<'a> {
        version: u32,
        host: Value,
        sandbox: &'a str,
        summary: Value,
        problems: Vec<String>,
        warnings: &'a [String],
        #[serde(serialize_with = "scenarios")]
        scenarios: &'a Run<'a>,
    }

    fn scenarios<S: serde::Serializer>(run: &Run<'_>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            run.results()
                .map(|(scenario, outcome)| result(scenario, outcome)),
        )
    }

    Report {
        version: VERSION,
        host: json!({"name": run.host.name(), "version": run.host_version, "live": run.live}),
        sandbox: run.sandbox,
        summary: json!({
            "passed": run.count(Status::Passed),
            "failed": run.count(Status::Failed),
            "skipped": run.count(Status::Skipped),
        }),
        problems: run.problems.iter().map(ToString::to_string).collect(),
        warnings: &run.warnings,
        scenarios: run,
    }
}

/// The fields that identify a scenario.
pub fn identity(scenario: &Scenario) -> Value {
    json!({
        "id": scenario.id(),
        "name": scenario.name,
        "file": scenario.suite.file,
        "line": scenario.line,
        "tags": scenario.world.tags,
    })
}

fn result(scenario: &Scenario, outcome: &Outcome) -> Value {
    let failures = outcome.failures.iter().map(|failure| {
        let rows = style::plain(&human::failure_rows(failure));
        rows.lines()
            .map(|line| line.strip_prefix("  ").unwrap_or(line))
            .collect::<Vec<_>>()
            .join("\n")
    });
    let mut result = identity(scenario);
    result["status"] = json!(outcome.status());
    result["failures"] = failures.collect();
    result["drift"] = outcome
        .failures
        .iter()
        .any(|f| f.kind == FailureKind::Drift)
        .into();
    result["skipped"] = json!(outcome.skipped);
    result["notes"] = json!(outcome.notes);
    result["steps"] = outcome.steps.iter().map(step).collect();
    if let Some(path) = &outcome.kept {
        result["kept"] = path.to_string_lossy().into();
    }
    result
}

fn step(step: &StepOutcome) -> Value {
    let hooks = step.hooks.iter().map(|hook| {
        json!({
            "command": hook.command, "event": hook.event, "exit": hook.exit, "stdout": hook.stdout,
            "stderr": hook.stderr, "verdict": hook.verdict, "ms": hook.micros / 1000,
        })
    });
    let faults = step.faults.iter().map(
        |fault| json!({"kind": fault.kind, "message": fault.advice.cause, "fix": fault.advice.fix}),
    );
    let mut value = json!({
        "verdict": step.verdict,
        "by": step.by,
        "reason": step.reason,
        "model_sees": step.model_sees,
        "user_sees": step.user_sees,
        "input": step.input,
        "hooks": hooks.collect::<Value>(),
        "faults": faults.collect::<Value>(),
        "changed": step.changed,
    });
    if let Some(trace) = &step.trace {
        value["payloads"] = json!(trace.payloads);
        value["weighed"] = json!(trace.weighed);
    }
    value
}
