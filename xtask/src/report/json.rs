//! The JSON report of `test-hooks` and `explain`. Fields may be added; none is ever removed.

use serde::Serialize;
use serde_json::{Value, json};

use super::run::{HostRun, Run};
use super::{human, style};
use crate::outcome::{FailureKind, Outcome, StepOutcome};
use crate::scenario::Scenario;

/// The format of every JSON report.
pub const VERSION: u32 = 1;

/// Serialises scenario by scenario, so that a large run is never held as one tree.
pub fn report<'a>(run: &'a Run<'a>) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Report<'a> {
        version: u32,
        host: Option<Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        hosts: Option<Vec<Value>>,
        sandbox: &'a str,
        summary: Value,
        problems: Vec<String>,
        warnings: &'a [String],
        notes: &'a [String],
        #[serde(serialize_with = "scenarios")]
        scenarios: &'a Run<'a>,
    }

    fn scenarios<S: serde::Serializer>(run: &Run<'_>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            run.results()
                .map(|(scenario, outcome)| result(run, scenario, outcome)),
        )
    }

    Report {
        version: VERSION,
        host: run.hosts.first().map(|first| host(run, first)),
        hosts: (run.names_hosts()).then(|| run.hosts.iter().map(|each| host(run, each)).collect()),
        sandbox: run.sandbox,
        summary: summary(run),
        problems: run.problems.iter().map(ToString::to_string).collect(),
        warnings: &run.warnings,
        notes: &run.notes,
        scenarios: run,
    }
}

fn host(run: &Run<'_>, host: &HostRun) -> Value {
    let mut value = json!({"name": host.name, "version": host.version, "live": run.live});
    if let Some(rows) = &host.coverage {
        value["coverage"] = json!(rows);
    }
    value
}

/// The rarer counts stand only where they are above 0.
fn summary(run: &Run<'_>) -> Value {
    let tally = run.tally();
    let mut value =
        json!({"passed": tally.passed, "failed": tally.failed, "skipped": tally.skipped});
    for (key, count) in [
        ("known_gaps", tally.known_gaps),
        ("no_such_call", tally.no_such_call),
    ] {
        if count > 0 {
            value[key] = count.into();
        }
    }
    value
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

fn result(run: &Run<'_>, scenario: &Scenario, outcome: &Outcome) -> Value {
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
    if run.names_hosts() {
        result["host"] = run.host_of(outcome).into();
    }
    for (key, why) in [
        ("known_gap", &outcome.known_gap),
        ("no_such_call", &outcome.no_such_call),
    ] {
        if let Some(why) = why {
            result[key] = why.as_str().into();
        }
    }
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
