//! Plays the steps of a scenario: the world and the transcript move on, and each call is judged.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::chain::Chain;
use super::{Stage, expect};
use crate::hosts::claude::hooks::payload;
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::transcript::Transcript;
use crate::hosts::claude::{self, events, tools};
use crate::json::{Object, text_at};
use crate::outcome::{
    Advice, Failure, FailureKind, Fault, FaultKind, Outcome, StepOutcome, Verdict,
};
use crate::scenario::{Call, Scenario, Turn};
use crate::world::git;

pub fn play_all(stage: &mut Stage<'_>, scenario: &Scenario, outcome: &mut Outcome) -> Result<()> {
    let branch = scenario
        .world
        .worktree
        .as_ref()
        .map_or(scenario.world.branch(), |tree| &tree.branch);
    let mut transcript = Transcript::new(&stage.session, branch);
    for turn in &scenario.world.transcript {
        match turn {
            Turn::User(text) => transcript.user(&stage.names.fill(text)),
            Turn::Assistant(text) => transcript.assistant(&stage.names.fill(text)),
        }
    }
    for (index, step) in scenario.steps.iter().enumerate() {
        if let Some(script) = &step.setup {
            stage.run_setup(script)?;
        }
        let wants_objection = step
            .expect
            .as_ref()
            .and_then(|e| e.verdict.as_ref())
            .is_some_and(|v| !v.0.contains(&Verdict::Neutral));
        let mut player = Player {
            stage,
            transcript: &mut transcript,
            index,
            notes: &mut outcome.notes,
        };
        let (mut result, hints) = player.play(&step.call, wants_objection)?;
        if index == 0 || step.setup.is_some() {
            result.faults.splice(0..0, setup_faults(stage));
        }

        let mut failures = match &step.expect {
            Some(expect) => expect::check(stage, expect, &result, index)?,
            None => Vec::new(),
        };
        if let Some(first) = failures.first_mut() {
            let tolerated = result
                .faults
                .iter()
                .filter(|fault| stage.spec.tolerates(fault.kind));
            first
                .advice
                .extend(tolerated.map(|fault| fault.advice.clone()));
            // A fault is the better explanation.
            first
                .advice
                .extend(hints.into_iter().filter(|_| result.faults.is_empty()));
        }
        outcome.failures.append(&mut failures);
        for fault in result
            .faults
            .iter()
            .filter(|fault| !stage.spec.tolerates(fault.kind))
        {
            outcome.failures.push(Failure::new(
                FailureKind::Fault(fault.kind),
                Some(index),
                fault.advice.clone(),
            ));
        }
        outcome.steps.push(result);
    }
    Ok(())
}

fn setup_faults(stage: &Stage<'_>) -> Vec<Fault> {
    let problems = &stage.setup.problems;
    let dropped = problems.iter().filter(|problem| problem.dropped);
    let mut faults: Vec<Fault> = dropped
        .map(|p| Fault {
            kind: FaultKind::SettingsDropped,
            advice: p.advice.clone(),
        })
        .collect();
    if faults.is_empty() && stage.setup.is_empty() {
        let cause = "the world has no handler, rule or subagent, so nothing is tested";
        faults.push(match problems.first() {
            Some(hint) => Fault::new(FaultKind::NothingLoaded, format!("{cause}. {}", hint.advice.cause), &hint.advice.fix),
            None => Fault::new(
                FaultKind::NothingLoaded,
                cause,
                "wire hooks in .claude/settings.json or hooks/hooks.json. For an ignored or local file, \
                 a plugin or a dotfiles repository, set `include`, `plugins` or `place` in hookproof.yaml",
            ),
        });
    }
    faults
}

struct Player<'a, 'b> {
    stage: &'a mut Stage<'b>,
    transcript: &'a mut Transcript,
    index: usize,
    notes: &'a mut Vec<String>,
}

impl Player<'_, '_> {
    /// Also returns the likely reasons why nothing objected, if `wants_objection` and nothing did.
    fn play(&mut self, call: &Call, wants_objection: bool) -> Result<(StepOutcome, Vec<Advice>)> {
        let session = self.stage.session.clone();
        let mut own = self.stage.names.fill_object(&call.payload);
        let name = call
            .tool
            .as_ref()
            .map(|tool| tools::current_name(&tool.name));
        let input = call.tool.as_ref().zip(name).map(|(tool, name)| {
            tools::normalize(name, self.stage.names.fill_object(&tool.input), &session)
        });
        let tool = name
            .zip(input.as_ref())
            .map(|(name, input)| ToolUse::new(name, input, &session));
        self.note_novelties(&call.event, name);
        let edited = tool
            .as_ref()
            .map(|tool| validate(tool, &call.event))
            .transpose()?
            .flatten();

        self.log_call(&call.event, tool.as_ref(), &mut own)?;
        let payload = payload::build(&call.event, &session, tool.as_ref(), self.index, &own);
        if let Some((text, input)) = edited
            .zip(input.as_ref())
            .filter(|_| call.event == "PostToolUse")
        {
            self.stage
                .site
                .world
                .write_as_tool(Path::new(text_at(input, "file_path")), &text)?;
        }

        let before = self.stage.site.world.deviations();
        let mut chain = Chain::new(self.stage, self.index, wants_objection);
        chain.judge(&call.event, tool.as_ref(), &payload, &own)?;
        let Chain {
            mut result,
            hints,
            mut notes,
            ..
        } = chain;
        self.notes.append(&mut notes);
        let changed = self.stage.site.world.changed_since(&before);
        result.changed_in_project = self.in_project(&changed);
        result.changed = changed
            .iter()
            .map(|path| path.to_string_lossy().into_owned())
            .collect();

        if matches!(call.event.as_str(), "PreToolUse" | "PermissionRequest") {
            self.transcript.tool_result(
                self.index,
                &result.model_sees,
                result.verdict == Verdict::Deny,
            );
        } else if events::get(&call.event).is_stop() && result.verdict == Verdict::Deny {
            self.transcript.user(&result.model_sees);
        }
        Ok((result, hints))
    }

    fn note_novelties(&mut self, event: &str, tool: Option<&str>) {
        let version = claude::VERSION;
        if events::find(event).is_none() {
            self.notes.push(format!("Claude Code {version} has no event {event}: its handlers are run, but give no verdict"));
        }
        if let Some(tool) = tool.filter(|tool| !tools::is_known(tool)) {
            self.notes.push(format!(
                "Claude Code {version} has no tool {tool}: its input is passed on unchecked"
            ));
        }
    }

    /// Brings the transcript up to the moment of the call.
    fn log_call(
        &mut self,
        event: &str,
        tool: Option<&ToolUse<'_>>,
        own: &mut Object,
    ) -> Result<()> {
        let transcript = &mut *self.transcript;
        if transcript.is_empty() || event == "UserPromptSubmit" {
            transcript.user(
                own.get("prompt")
                    .and_then(|prompt| prompt.as_str())
                    .unwrap_or("Go."),
            );
        }
        if let Some(tool) = tool {
            transcript.tool_use(tool, self.index);
            if event.starts_with("PostTool") {
                transcript.tool_result(
                    self.index,
                    text_at(own, "error"),
                    event == "PostToolUseFailure",
                );
            }
        }
        if events::get(event).is_stop() {
            let last = transcript.last_answer().unwrap_or("Done.");
            let answer = own
                .entry("last_assistant_message")
                .or_insert(last.into())
                .as_str()
                .unwrap_or_default();
            if transcript.last_answer() != Some(answer) {
                transcript.assistant(answer);
            }
        }
        let (stage, rows) = (&self.stage, transcript.take_unwritten());
        let untouched = self.index == 0 && stage.is_untouched;
        if event == "SubagentStop" {
            stage
                .site
                .world
                .append(&stage.session.agent_transcript_path(), &rows, false)?;
        }
        stage
            .site
            .world
            .append(&stage.session.transcript_path(), &rows, untouched)
    }

    /// The changed files that git sees, relative to the call's checkout or else to `{{project}}`.
    fn in_project(&self, changed: &[PathBuf]) -> Vec<String> {
        let (checkout, project) = (&self.stage.checkout, &self.stage.site.world.project);
        let visible = |root: &Path| {
            git::not_ignored(
                root,
                changed
                    .iter()
                    .filter_map(|path| Some(path.strip_prefix(root).ok()?.into()))
                    .collect(),
            )
        };
        let in_main = if checkout == project {
            Vec::new()
        } else {
            visible(project)
        };
        let paths = visible(checkout)
            .into_iter()
            .chain(in_main.into_iter().map(|path| project.join(path)));
        paths
            .map(|path| path.to_string_lossy().into_owned())
            .collect()
    }
}

/// Fails on a call that Claude Code would reject. Gives the text that a Write or Edit leaves.
pub fn validate(tool: &ToolUse<'_>, event: &str) -> Result<Option<String>, Advice> {
    let invalid = |cause: &str, fix: &str| {
        Advice::new(
            format!("Claude Code would reject this call as invalid before any hook runs: {cause}"),
            fix,
        )
    };
    tools::check_input(tool.name, tool.input)
        .map_err(|cause| invalid(&cause, "correct the call's `input`"))?;
    match tools::edited_text(tool.name, tool.input) {
        Err(advice) if event != "PostToolUseFailure" => Err(invalid(&advice.cause, &advice.fix)),
        edited => Ok(edited.unwrap_or_default()),
    }
}
