//! Drives the steps of a scenario: the world and the transcript move on, and each call is judged.
//!
//! The [`Driver`] also keeps what one step leaves for the next, such as the skills that are on.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::chain::Chain;
use super::realism;
use super::skills::Typed;
use super::state::Session;
use super::transcript::Transcript;
use crate::host::{self, Cue, Played, Runner, Scene};
use crate::hosts::claude::hooks::payload;
use crate::hosts::claude::rules::decide::Permissions;
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::settings::agent::Agent;
use crate::hosts::claude::settings::known;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::{events, tools};
use crate::json::{Object, text_at};
use crate::outcome::{Advice, Mode, StepOutcome, Verdict};
use crate::scenario::{Turn, Written};
use crate::text;
use crate::world::World;

/// One scenario's session.
pub struct Driver {
    setup: Arc<Setup>,
    session: Session,
    transcript: Transcript,
}

impl Driver {
    /// Fails where the scenario's subagent or skill does not exist.
    pub fn start(setup: Arc<Setup>, scene: &Scene) -> Result<Self, Advice> {
        let (session, spec) = (caller(&setup, scene)?, &scene.spec);
        let branch = (spec.worktree.as_ref()).map_or(spec.branch(), |tree| &tree.branch);
        let mut transcript = Transcript::new(&session, branch);
        for turn in &spec.transcript {
            match turn {
                Turn::User(text) => transcript.user(&scene.names.fill(text)),
                Turn::Assistant(text) => transcript.assistant(&scene.names.fill(text)),
            }
        }
        Ok(Self {
            setup,
            session,
            transcript,
        })
    }

    /// Brings the transcript up to the moment of the call.
    fn log_call(&mut self, event: &str, tool: Option<&ToolUse<'_>>, own: &mut Object, step: usize) {
        let transcript = &mut self.transcript;
        if transcript.is_empty() || event == "UserPromptSubmit" {
            let prompt = own.get("prompt").and_then(|prompt| prompt.as_str());
            transcript.user(prompt.unwrap_or("Go."));
        }
        if let Some(tool) = tool {
            transcript.tool_use(tool, step);
            if event.starts_with("PostTool") {
                transcript.tool_result(step, text_at(own, "error"), event == "PostToolUseFailure");
            }
        }
        if events::get(event).is_stop() {
            let last = transcript.last_answer().unwrap_or("Done.");
            let answer = own.entry("last_assistant_message").or_insert(last.into());
            let answer = answer.as_str().unwrap_or_default();
            if transcript.last_answer() != Some(answer) {
                transcript.assistant(answer);
            }
        }
    }

    fn write_transcript(&mut self, world: &World, event: &str, cue: &Cue<'_>) -> Result<()> {
        let rows = self.transcript.take_unwritten()?;
        if event == "SubagentStop" {
            world.append(&self.session.agent_transcript_path(), &rows, false)?;
        }
        let is_untouched = cue.index == 0 && cue.scene.is_untouched;
        world.append(&self.session.transcript_path(), &rows, is_untouched)
    }

    /// Switches on the skill of this name, if the world has it and it acts on its caller.
    fn switch_on(&mut self, name: Option<&str>) {
        let skill = name.and_then(|name| self.setup.skill(name));
        if let Some(skill) = skill.filter(|skill| !skill.is_forked) {
            self.session.skills.switch_on(&skill.name);
        }
    }

    /// Removes the handlers with `once` that have let the call go on, without a fault.
    fn spend_handlers(&mut self, result: &StepOutcome) {
        for handler in self.setup.handlers.iter().filter(|handler| handler.once) {
            let (Some(skill), id) = (&handler.skill, handler.id(&self.session)) else {
                continue;
            };
            let mut culprits = result.faults.iter().flat_map(|fault| &fault.culprit);
            let has_succeeded = (result.hooks.iter()).any(|run| {
                let has_objected = matches!(run.verdict, Verdict::Deny | Verdict::Feedback);
                run.id == id && matches!(run.exit, Some(0 | 200..300)) && !has_objected
            });
            if has_succeeded && !culprits.any(|culprit| culprit.is(&id)) {
                self.session.skills.spend(skill, id);
            }
        }
    }

    /// Adds what the model is told of the verdict.
    fn log_result(&mut self, event: &str, result: &StepOutcome, step: usize) {
        let is_denied = result.verdict == Verdict::Deny;
        if matches!(event, "PreToolUse" | "PermissionRequest") {
            (self.transcript).tool_result(step, &result.model_sees, is_denied);
        } else if events::get(event).is_stop() && is_denied {
            self.transcript.user(&result.model_sees);
        }
    }
}

impl host::Session for Driver {
    fn play(&mut self, cue: &Cue<'_>, runner: &mut dyn Runner) -> Result<Played> {
        let names = &cue.scene.names;
        let Written {
            event,
            tool,
            payload,
        } = cue.call.written();
        let mut own = names.fill_object(&payload);
        let input = tool.as_ref().map(|tool| {
            let name = tools::current_name(&tool.name);
            (
                name,
                tools::normalize(name, names.fill_object(&tool.input), &self.session),
            )
        });
        match (event.as_str(), &input) {
            ("UserPromptSubmit", _) => self.session.skills.start_turn(),
            // A skill's own hooks already see the end of the call that has switched it on.
            ("PostToolUse", Some((name, input))) => {
                let session = self.session.clone();
                self.switch_on(ToolUse::new(name, input, &session).skill_name());
            }
            _ => {}
        }
        let session = self.session.clone();
        let tool = (input.as_ref()).map(|(name, input)| ToolUse::new(name, input, &session));
        let edited = tool
            .as_ref()
            .map(|tool| validate(tool, &event))
            .transpose()?;

        self.log_call(&event, tool.as_ref(), &mut own, cue.index);
        self.write_transcript(runner.world(), &event, cue)?;
        let payload = payload::build(&event, &session, tool.as_ref(), cue.index, &own);
        if let (Some(Some(text)), Some(tool), "PostToolUse") = (edited, &tool, event.as_str()) {
            let path = Path::new(text_at(tool.input, "file_path"));
            runner.world().write_as_tool(path, &text)?;
        }

        let chain = Chain::new(&self.setup, &session, cue, runner);
        let mut result = chain.judge(&event, tool.as_ref(), &payload, &own)?;
        let mut notes = Vec::from_iter(realism::of_event(&event));
        let mode = cue.scene.spec.mode.filter(|_| cue.index == 0);
        notes.extend(mode.and_then(known::notes::of_mode));
        if let Some(call) = &tool {
            let setup = &self.setup;
            notes.extend(realism::of_call(&event, &Permissions { setup, call }, &own));
        }
        if let Some(name) = (session.agent.as_ref()).filter(|_| cue.index == 0)
            && self.setup.misnamed_agents.contains(name)
        {
            notes.push(format!(
                "Claude Code does not load a subagent with a colon in its name, so the call was judged without the limits of {name}"
            ));
        }
        result.notes.splice(0..0, notes);
        self.spend_handlers(&result);
        // A prompt that nobody decided is taken to be accepted.
        if result.verdict.passes() {
            self.switch_on(match event.as_str() {
                "PreToolUse" | "PermissionRequest" => tool.as_ref().and_then(ToolUse::skill_name),
                "UserPromptSubmit" => {
                    Typed::parse(text_at(&payload, "prompt")).map(|typed| typed.name)
                }
                _ => None,
            });
        }
        self.log_result(&event, &result, cue.index);
        Ok(Played::Judged(Box::new(result)))
    }

    fn reload(&mut self, scene: &Scene) -> Arc<dyn host::Setup> {
        self.setup = Arc::new(Setup::load(scene));
        self.session.main_agent.clone_from(&self.setup.main_agent);
        self.setup.clone()
    }
}

/// The session in the mode that the scenario's calls are judged in.
pub fn caller(setup: &Setup, scene: &Scene) -> Result<Session, Advice> {
    let mut session = Session::new(scene);
    session.mode = scene.spec.mode.unwrap_or(setup.default_mode);
    if session.mode == Mode::BypassPermissions && setup.bypass_disabled {
        session.mode = Mode::Default;
    }
    session.main_agent.clone_from(&setup.main_agent);
    if let Some(name) = &scene.spec.skill {
        let skill = setup
            .skill(name)
            .ok_or_else(|| unknown_skill(setup, name))?;
        session.skills = Default::default();
        if !skill.is_forked {
            session.skills.switch_on(&skill.name);
        }
    }
    if let Some(name) = &scene.spec.agent {
        match setup.agent(name) {
            Some(agent) => session.mode = agent.mode_under(session.mode),
            None if Agent::BUILT_IN.contains(&name.as_str()) => {}
            None if setup.misnamed_agents.contains(name) => {}
            None => return Err(unknown_agent(setup, name)),
        }
    }
    Ok(session)
}

fn unknown_agent(setup: &Setup, name: &str) -> Advice {
    let file = format!("/{name}.md");
    if let Some(broken) = setup
        .problems
        .iter()
        .find(|p| p.origin.file.ends_with(&file))
    {
        return broken.diagnosis().advice;
    }
    let defined = setup.agents.iter().map(|agent| agent.name.as_str());
    let known: Vec<&str> = defined.chain(Agent::BUILT_IN).collect();
    Advice::new(
        format!("no subagent is named `{name}`"),
        text::suggest(name, &known),
    )
}

fn unknown_skill(setup: &Setup, name: &str) -> Advice {
    let known: Vec<&str> = setup
        .skills
        .iter()
        .map(|skill| skill.name.as_str())
        .collect();
    let fix = match known.is_empty() {
        true => format!("add .claude/skills/{name}/SKILL.md, or remove `skill`"),
        false => text::suggest(name, &known),
    };
    Advice::new(format!("no skill is named `{name}`"), fix)
}

/// Fails on a call that Claude Code would reject. Gives the text that a Write or Edit leaves.
fn validate(tool: &ToolUse<'_>, event: &str) -> Result<Option<String>, Advice> {
    tools::check_input(tool.name, tool.input)
        .map_err(|cause| invalid(&cause, "correct the call's `input`"))?;
    match tools::edited_text(tool.name, tool.input) {
        Err(advice) if event != "PostToolUseFailure" => Err(invalid(&advice.cause, &advice.fix)),
        edited => Ok(edited.unwrap_or_default()),
    }
}

fn invalid(cause: &str, fix: &str) -> Advice {
    let cause =
        format!("Claude Code would reject this call as invalid before any hook runs: {cause}");
    Advice::new(cause, fix)
}
