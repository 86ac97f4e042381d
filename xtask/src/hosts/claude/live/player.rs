//! Brings a real session to where a scenario's call is made, and makes the call.
//!
//! The [`Player`] acts as the user and as the model: it enters worktrees, starts subagents and
//! switches skills on through real tool calls.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::executable::Executable;
use super::host::{Host, User};
use super::limits::{self, Halt, OUTSIDE, unstaged};
use super::mcp::Servers;
use super::record::{Record, text};
use super::scene::{is_away, is_isolated, restore, targets, write_transcript};
use super::shell::{self, Cue};
use super::venue::Venue;
use super::{launch, mock};
use crate::files;
use crate::hosts::claude::session::skills::Typed;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::tools;
use crate::json::Object;
use crate::outcome::StepOutcome;
use crate::scenario::{Moment, Scenario, Turn, Written};

/// The prompt of a scenario that has none.
const OPENING: &str = "Go.";
const MAX_RESTORED_BYTES: u64 = 64 << 20;

/// One scenario's real session.
pub struct Player<'a> {
    executable: &'a Executable,
    host: Host,
    /// The transcript's last prompt and the answers after it, until they have been said.
    opening: Option<String>,
    answers: Vec<String>,
    /// The id that Claude Code gave the subagent, once it runs.
    agent: Option<String>,
    /// Whether the session has been moved to the scenario's worktree and folder.
    placed: bool,
    stop_hook_active: bool,
    calls: usize,
}

/// An exchange, and whether we made Claude Code ask, to keep the call from leaving the world.
pub struct Played {
    pub record: Record,
    pub intercepted: bool,
}

impl<'a> Player<'a> {
    /// Starts Claude Code in the scenario's world.
    pub fn start(
        executable: &'a Executable,
        venue: &Venue<'_, '_>,
        scenario: &Scenario,
    ) -> Result<Self> {
        let mode = venue.spec.mode.unwrap_or(venue.setup.default_mode);
        if let Some(why) = limits::in_mode(mode) {
            return unstaged(why);
        }
        let spec = &venue.spec;
        let looks_at_files = (scenario.steps.iter()).any(|step| {
            let expect = step.expect.as_deref();
            step.setup.is_some() || expect.is_some_and(|e| !e.files.is_empty() || e.check.is_some())
        });
        let furnished = !spec.dirty.is_empty() || spec.setup.is_some() || spec.cwd.is_some();
        if is_isolated(venue) && (furnished || looks_at_files || spec.worktree.is_some()) {
            return unstaged("Claude Code makes an isolated subagent's worktree itself");
        }

        // The last prompt is really submitted, and the turns before it are resumed.
        let turns = &spec.transcript;
        let prompts_first =
            (scenario.steps.iter().take(1)).any(|s| s.call.moment() == Moment::Prompt);
        let last_prompt = turns.iter().rposition(|turn| matches!(turn, Turn::User(_)));
        let (past, present) = match prompts_first {
            true => (&turns[..], &[][..]),
            false => turns.split_at(last_prompt.unwrap_or(0)),
        };
        write_transcript(venue, past)?;
        launch::record_trust(venue)?;
        shell::give(venue, Cue::Succeed)?;
        let (mut opening, mut answers) = (None, Vec::new());
        for turn in present {
            match turn {
                Turn::User(text) => opening = Some(venue.names.fill(text)),
                Turn::Assistant(text) => answers.push(venue.names.fill(text)),
            }
        }
        let called =
            (scenario.steps.iter()).filter_map(|step| Some(step.call.written().tool?.name));
        let servers = Servers::offering(called);
        Ok(Self {
            executable,
            host: Host::start(executable, venue, servers, !past.is_empty())?,
            opening,
            answers,
            agent: None,
            placed: false,
            stop_hook_active: false,
            calls: 0,
        })
    }

    /// `offline` is what the model made of the same call.
    pub fn play(
        &mut self,
        venue: &Venue<'_, '_>,
        call: &Written,
        offline: &StepOutcome,
    ) -> Result<Played> {
        let own = venue.names.fill_object(&call.payload);
        let record = match (call.event.as_str(), &call.tool) {
            (event, Some(tool)) => {
                let input = venue.names.fill_object(&tool.input);
                return self.tool(
                    venue,
                    event,
                    tools::current_name(&tool.name),
                    input,
                    offline,
                );
            }
            ("Stop", None) => self.stop(venue, &own)?,
            ("SessionStart", None) if is_away(venue) => {
                return unstaged(
                    "a session starts in its project folder, not where it moves later",
                );
            }
            ("SessionStart", None) => self.open(venue)?,
            _ => {
                if !self.placed && (is_away(venue) || venue.spec.skill.is_some()) {
                    self.take_turn(venue)?;
                }
                self.submit(venue, own.get("prompt").map_or(OPENING, text))?
            }
        };
        Ok(Played {
            record,
            intercepted: false,
        })
    }

    /// Puts the model's id for the subagent in place of the real one.
    pub fn rename_agent(&self, text: &mut String) {
        if let Some(id) = self.agent.as_ref().filter(|id| !id.is_empty()) {
            *text = text.replace(id, Session::AGENT_ID);
        }
    }

    fn submit(&mut self, venue: &Venue<'_, '_>, prompt: &str) -> Result<Record> {
        match Typed::parse(prompt).and_then(|typed| venue.setup.skill(typed.name)) {
            Some(skill) if skill.is_forked => return unstaged("the skill runs in a subagent"),
            None if prompt.starts_with('/') || prompt.trim_start().starts_with('!') => {
                return unstaged("Claude Code may take the prompt for a command of its own");
            }
            _ => {}
        }
        self.stop_hook_active = false;
        self.host.submit(prompt)
    }

    fn open(&mut self, venue: &Venue<'_, '_>) -> Result<Record> {
        let prompt = self.opening.take();
        let record = self.submit(venue, prompt.as_deref().unwrap_or(OPENING))?;
        if let Some(result) = &record.result {
            let hooked = record.is_hooked("UserPromptSubmit");
            let said = crate::text::quote(text(&result["result"]));
            ensure!(hooked, "Claude Code did not turn to the model: {said}");
            return unstaged("a hook refuses the prompt that opens the turn");
        }
        Ok(record)
    }

    /// Gets the model its turn, in the scenario's place and as its subagent.
    fn take_turn(&mut self, venue: &Venue<'_, '_>) -> Result<()> {
        if !self.host.awaits_model() {
            self.open(venue)?;
            self.agent = None;
        }
        if !std::mem::replace(&mut self.placed, true) && !is_isolated(venue) {
            self.switch_skill_on(venue)?;
            self.move_into_place(venue)?;
        }
        if let Some(name) = venue.spec.agent.as_ref().filter(|_| self.agent.is_none()) {
            let input = json!({
                "description": "Make a call", "prompt": OPENING, "subagent_type": name,
                "run_in_background": false,
            });
            let (_, block) = self.block("Agent", input);
            self.agent = self.host.reply(vec![block], None, User::Accepts)?.agent;
            if self.agent.is_none() || !self.host.awaits_model() {
                return unstaged(format!("the subagent {name} was not started"));
            }
        }
        Ok(())
    }

    /// Calls the scenario's `skill`, or types it where the model may not call it.
    fn switch_skill_on(&mut self, venue: &Venue<'_, '_>) -> Result<()> {
        let Some(skill) = (venue.spec.skill.as_ref()).and_then(|name| venue.setup.skill(name))
        else {
            return Ok(());
        };
        if skill.closed_to_model.is_none() {
            return self.prepare(venue, "Skill", json!({"skill": skill.name}), Cue::Succeed);
        }
        self.opening = Some(format!("/{}", skill.name));
        self.open(venue).map(drop)
    }

    /// Enters the scenario's worktree, and moves to its folder.
    fn move_into_place(&mut self, venue: &Venue<'_, '_>) -> Result<()> {
        let (mut here, cwd) = (&venue.session.places.project, &venue.session.cwd);
        if !here.starts_with(&venue.checkout) {
            here = &venue.checkout;
            let input = json!({"path": here.to_string_lossy()});
            self.prepare(venue, "EnterWorktree", input, Cue::Succeed)?;
        }
        if cwd != here {
            let command = format!("cd {}", crate::text::shell_word(&cwd.to_string_lossy()));
            self.prepare(venue, "Bash", json!({"command": command}), Cue::MoveTo(cwd))?;
        }
        Ok(())
    }

    /// Makes a call that only sets the scene.
    fn prepare(
        &mut self,
        venue: &Venue<'_, '_>,
        tool: &str,
        input: Value,
        cue: Cue<'_>,
    ) -> Result<()> {
        let record = self.call(venue, Vec::new(), (tool, input), cue, User::Accepts)?;
        if record.witnessed("PostToolUse").is_none() || !self.host.awaits_model() {
            let said = crate::text::quote(&record.returned_text());
            return unstaged(format!("the {tool} call that sets the scene gave {said}"));
        }
        Ok(())
    }

    fn block(&mut self, tool: &str, input: Value) -> (String, Value) {
        self.calls += 1;
        let id = format!("toolu_live_{:04}", self.calls);
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        (id, block)
    }

    fn call(
        &mut self,
        venue: &Venue<'_, '_>,
        mut content: Vec<Value>,
        (tool, input): (&str, Value),
        cue: Cue<'_>,
        user: User,
    ) -> Result<Record> {
        ensure!(
            files::is_executable(&self.executable.shell),
            Halt::Unsafe("something in this project made the inert shell unusable".into())
        );
        shell::give(venue, cue)?;
        self.host.tools_fail = matches!(cue, Cue::Fail);
        let (id, block) = self.block(tool, input);
        content.push(block);
        let record = self.host.reply(content, Some(id), user)?;
        ensure!(
            !matches!(tool, "Bash" | "Monitor")
                || record.witnessed("PostToolUse").is_none()
                || shell::was_called(venue),
            Halt::Unsafe("this Claude Code ran a command without the inert shell".into())
        );
        Ok(record)
    }

    fn tool(
        &mut self,
        venue: &Venue<'_, '_>,
        event: &str,
        tool: &str,
        input: Object,
        offline: &StepOutcome,
    ) -> Result<Played> {
        let rewritten = offline.input.as_ref().and_then(Value::as_object);
        let rewritten = venue.names.fill_object(rewritten.unwrap_or(&input));
        let paths = [&input, &rewritten].map(|input| targets(venue, tool, input));
        let uses_network = matches!(tool, "WebFetch" | "WebSearch")
            || (tool == "Monitor" && !input.contains_key("command"));
        let intercepted = uses_network
            || !(paths.iter().flatten()).all(|path| venue.stage.world().contains(path));
        let answered = (venue.setup.handlers.iter()).any(|h| h.event == "PermissionRequest");
        let (user, cue) = match event {
            "PreToolUse" if intercepted && !answered => (User::Intercepts, Cue::Succeed),
            _ if intercepted => return unstaged(OUTSIDE),
            // As offline, the prompt that Claude Code itself shows for a skill is accepted.
            "PreToolUse" if tool == "Skill" && offline.verdict.passes() => {
                (User::Accepts, Cue::Succeed)
            }
            "PreToolUse" => (User::Refuses, Cue::Succeed),
            "PermissionRequest" => (User::Hesitates, Cue::Succeed),
            "PostToolUse" => (User::Accepts, Cue::Succeed),
            _ => (User::Accepts, Cue::Fail),
        };
        self.take_turn(venue)?;

        let undone = tools::edits_files(tool) && user != User::Accepts && !intercepted;
        let before: Vec<_> = (paths[1].iter().filter(|_| undone))
            .map(|path| {
                (
                    files::resolve(path),
                    files::read_limited(path, MAX_RESTORED_BYTES),
                )
            })
            .collect();
        let said = self
            .answers
            .drain(..)
            .map(|text| mock::text(&text))
            .collect();
        let mut record = self.call(venue, said, (tool, input.clone().into()), cue, user)?;
        if let Some(path) = paths[0].first().filter(|_| record.wants_read_first()) {
            if intercepted {
                return unstaged(OUTSIDE);
            }
            let read = json!({"file_path": path.to_string_lossy()});
            self.prepare(venue, "Read", read, Cue::Succeed)?;
            record = self.call(venue, Vec::new(), (tool, input.into()), cue, user)?;
        }
        self.check_place(venue, &record, "PreToolUse")?;
        if record.witnessed("PostToolUse").is_some() {
            // As offline, a step that ends before the tool leaves the file as it was.
            for (path, bytes) in before {
                restore(venue, &path, bytes).context("cannot undo an edit")?;
            }
        }
        Ok(Played {
            record,
            intercepted,
        })
    }

    fn stop(&mut self, venue: &Venue<'_, '_>, own: &Object) -> Result<Record> {
        let active = own.get("stop_hook_active") == Some(&json!(true));
        if self.stop_hook_active && !active {
            self.host.break_off()?;
        }
        self.take_turn(venue)?;
        if active && !self.stop_hook_active {
            (self.host).reply(vec![mock::text("Done.")], None, User::Insists)?;
            if !self.host.awaits_model() {
                return unstaged("a first stop could not be blocked, to set `stop_hook_active`");
            }
        }
        let last = self.answers.drain(..).next_back();
        let answer = own.get("last_assistant_message").map(text);
        let answer = answer.or(last.as_deref()).unwrap_or("Done.");
        let record = (self.host).reply(vec![mock::text(answer)], None, User::Refuses)?;
        self.stop_hook_active = self.host.awaits_model();
        self.check_place(venue, &record, "Stop")?;
        Ok(record)
    }

    /// Makes sure that the event came about where, and for whom, the scenario says.
    fn check_place(&self, venue: &Venue<'_, '_>, record: &Record, event: &str) -> Result<()> {
        let in_agent =
            (record.returned.as_ref()).map(|line| line["parent_tool_use_id"].is_string());
        if in_agent.is_some_and(|in_agent| in_agent != self.agent.is_some()) {
            return unstaged("the subagent ended before the call");
        }
        let Some(payload) = record.witnessed(event) else {
            return Ok(());
        };
        let mut cwd = text(&payload["cwd"]).to_owned();
        self.rename_agent(&mut cwd);
        if files::resolve(Path::new(&cwd)) != files::resolve(&venue.session.cwd) {
            return unstaged("Claude Code does not let the session stay in that folder");
        }
        Ok(())
    }
}
