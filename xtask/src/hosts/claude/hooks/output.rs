//! What Claude Code makes of one handler's exit code and output.
//!
//! [`Reply::read`] gives the verdict, the text for the model and the user, and any rewrite.

use serde_json::Value;

use super::output_json::{self, Stdout};
use super::select::Occasion;
use crate::host::{End, Output};
use crate::hosts::claude::events::Objection;
use crate::hosts::claude::settings::handler::{Action, Handler, Judge};
use crate::hosts::common::output::{buried_decision, trim};
use crate::json::{Object, text_at};
use crate::outcome::{Advice, Verdict};
use crate::outcome::{Diagnosis, Reason};
use crate::text;

/// Longer context is written to a file, and the model gets a preview.
const CONTEXT_LIMIT: usize = 10_000;
const CONTEXT_PREVIEW: usize = 2_000;

/// What one handler's answer means.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub verdict: Verdict,
    pub reason: String,
    pub to_model: Vec<String>,
    pub to_user: Vec<String>,
    /// `updatedInput`.
    pub rewrite: Option<Object>,
    /// `continue: false`.
    pub halts: bool,
    /// Stdout, wherever it parses as one object.
    pub json: Option<Value>,
    /// Why Claude Code rejects the JSON.
    pub invalid: Option<Advice>,
    /// A decision that Claude Code does not notice. The cause is a predicate about the handler.
    pub ignored: Option<Diagnosis>,
}

impl Reply {
    /// What Claude Code makes of one handler's exit code and output.
    pub fn read(handler: &Handler, occasion: &Occasion<'_>, output: &Output) -> Self {
        let has_output = matches!(
            output.end,
            End::Exit(_) | End::Signal(_) | End::Http(200..300)
        );
        let stdout = if has_output {
            output.stdout.as_str()
        } else {
            ""
        };
        if let Action::Model { judge, prompt } = &handler.action
            && has_output
        {
            let mut reader = Reader {
                handler,
                occasion,
                output,
                reply: Self::default(),
            };
            reader.judgement(*judge, prompt);
            return reader.reply;
        }
        let (parsed, json) = output_json::read(occasion.name, stdout);
        let mut reader = Reader {
            handler,
            occasion,
            output,
            reply: Self {
                json,
                ..Self::default()
            },
        };
        match parsed {
            Stdout::Background => reader.in_background(),
            _ if handler.background => reader.in_background(),
            parsed => reader.in_foreground(parsed),
        }
        reader.reply
    }
}

struct Reader<'a> {
    handler: &'a Handler,
    occasion: &'a Occasion<'a>,
    output: &'a Output,
    reply: Reply,
}

impl Reader<'_> {
    /// As in "PreToolUse:Bash".
    fn title(&self) -> String {
        match self.occasion.subject() {
            Some(subject) => format!("{}:{subject}", self.occasion.name),
            None => self.occasion.name.to_owned(),
        }
    }

    fn in_foreground(&mut self, parsed: Stdout) {
        let event = self.occasion.event;
        let succeeded = matches!(self.output.end, End::Exit(0) | End::Http(200..300));
        let text = trim(&self.output.stdout);
        match parsed {
            Stdout::Json(object) => self.json(&object),
            Stdout::Invalid(advice) => self.reply.invalid = Some(advice),
            Stdout::Text if !succeeded || text.is_empty() => {}
            Stdout::Text if matches!(self.output.end, End::Http(_)) => {
                self.reply.invalid = Some(Advice::new(
                    "the body is not a JSON object",
                    "answer with JSON or an empty body",
                ));
            }
            _ => {
                self.reply.ignored = buried_decision(text, "Claude Code");
                if event.stdout_is_context() {
                    self.context("success", text);
                }
            }
        }

        let stderr = self.output.stderr.trim();
        let label = self.handler.label();
        let failed = !succeeded || self.reply.invalid.is_some();
        if self.output.end == End::Exit(2) || (event.name == "WorktreeCreate" && !succeeded) {
            self.exit_2(stderr);
        } else if failed
            && self.handler.fails_closed
            && !event.is_stop()
            && self.reply.verdict != Verdict::Deny
        {
            let reason = format!("failed; blocking because onFailure is \"block\"\n{stderr}");
            let reason = reason.trim_end();
            match event.name {
                "PermissionRequest" => self.deny_permission(reason),
                _ if event.objection == Objection::ShownToUser => {}
                _ => self.object(reason, &format!("[{label}]: {reason}")),
            }
        } else if failed && self.reply.verdict == Verdict::Neutral {
            self.reply
                .to_user
                .push(format!("{} hook error: {stderr}", self.title()));
        }
        if self.reply.halts && event.name == "PreToolUse" {
            // The turn ends, so the model is never told.
            self.reply.to_model.clear();
        }
    }

    /// Reads a model's answer, which is `{"ok": true}` or `{"ok": false, "reason": …}`.
    fn judgement(&mut self, judge: Judge, prompt: &str) {
        let answer = self.output.stdout.trim();
        let answer = answer.trim_start_matches("```json").trim_matches('`');
        self.reply.json = serde_json::from_str(answer).ok().filter(Value::is_object);
        let json = self.reply.json.clone().unwrap_or_default();
        let reason = json["reason"].as_str().unwrap_or_default();
        let ends_turn = judge == Judge::Prompt { goes_on: false }
            && matches!(self.occasion.name, "PreToolUse" | "PostToolUse");
        match (json["ok"].as_bool(), judge) {
            (Some(true), _) => return,
            (Some(false), Judge::Agent) => {
                self.object(
                    reason,
                    &format!("Agent hook condition was not met: {reason}"),
                );
            }
            (Some(false), _) if ends_turn && self.occasion.name == "PostToolUse" => {}
            (Some(false), _) => self.object(reason, &format!("[{prompt}]: {reason}")),
            (None, _) => {
                let fix =
                    "have the prompt ask for {\"ok\": true} or {\"ok\": false, \"reason\": \"…\"}";
                self.reply.invalid = Some(Advice::new("the answer has no `ok`", fix));
                return;
            }
        }
        if ends_turn {
            self.reply.halts = true;
            self.reply.to_model.clear();
            self.reply.to_user.push(reason.into());
        }
    }

    fn exit_2(&mut self, stderr: &str) {
        let event = self.occasion.event;
        match event.objection {
            // A reason given in JSON wins over stderr.
            _ if matches!(self.reply.verdict, Verdict::Deny | Verdict::Feedback) => {}
            Objection::Ignored => {
                let fix = match event.name {
                    "PermissionRequest" => {
                        "print \"decision\": {\"behavior\": \"deny\"} in hookSpecificOutput, or use PreToolUse"
                    }
                    _ => "exit 0, or use an event that can block",
                };
                self.reply.ignored = Some(Diagnosis::new(
                    Reason::CannotBlock,
                    format!("exited 2, which {} ignores", event.name),
                    fix,
                ));
            }
            _ => {
                let said = if stderr.is_empty() {
                    "No stderr output"
                } else {
                    stderr
                };
                self.object(stderr, &format!("[{}]: {said}", self.handler.label()));
            }
        }
    }

    /// Applies an objection as the event takes it. `message` is the reason as it is shown.
    fn object(&mut self, reason: &str, message: &str) {
        let (name, title) = (self.occasion.name, self.title());
        let reply = &mut self.reply;
        match self.occasion.event.objection {
            Objection::Blocks if name == "PreToolUse" => {
                reply.verdict = Verdict::Deny;
                reply
                    .to_model
                    .insert(0, format!("{title} hook error: {message}"));
            }
            Objection::Blocks => {
                reply.verdict = Verdict::Deny;
                reply
                    .to_model
                    .push(format!("{name} hook feedback:\n{message}"));
            }
            Objection::BlocksQuietly => {
                reply.verdict = Verdict::Deny;
                reply.to_model.clear();
                reply
                    .to_user
                    .push(format!("{name} operation blocked by hook:\n{message}"));
            }
            Objection::Feedback => {
                reply.verdict = Verdict::Feedback;
                let label = self.handler.label();
                reply.to_model.push(format!(
                    "{title} hook blocking error from command: \"{label}\": {message}"
                ));
            }
            Objection::ShownToUser => return reply.to_user.push(message.into()),
            Objection::Ignored | Objection::Unknown => return,
        }
        reply.reason = reason.into();
    }

    fn deny_permission(&mut self, message: &str) {
        self.decide(Verdict::Deny, message);
        self.reply.to_model.push(message.into());
    }

    fn decide(&mut self, verdict: Verdict, reason: &str) {
        self.reply.verdict = verdict;
        self.reply.reason = reason.into();
    }

    fn context(&mut self, kind: &str, context: &str) {
        let context = match context.chars().count() > CONTEXT_LIMIT {
            true => text::shorten(context, CONTEXT_PREVIEW),
            false => context.into(),
        };
        self.reply
            .to_model
            .push(format!("{} hook {kind}: {context}", self.title()));
    }

    fn json(&mut self, object: &Object) {
        let event = self.occasion.event;
        self.reply.ignored = output_json::unnoticed_key(event, object)
            .map(|advice| advice.because(Reason::IgnoredOutput));
        let mut inner = object
            .get("hookSpecificOutput")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();
        let is_ours = text_at(&inner, "hookEventName") == event.name;
        inner.retain(|key, _| is_ours && event.takes(key));

        if let Some(message) = object.get("systemMessage").and_then(Value::as_str) {
            self.reply
                .to_user
                .push(format!("{} says: {message}", self.title()));
        }
        let context = text_at(&inner, "additionalContext");
        if !context.is_empty() {
            self.context("additional context", context);
            if event.is_stop() {
                self.decide(Verdict::Deny, context);
            }
        }
        self.replaced_output(&inner);
        self.permission(object, &inner);

        if object.get("continue") == Some(&Value::Bool(false)) {
            let reason = text_at(object, "stopReason");
            self.reply.halts = true;
            match event.name {
                "UserPromptSubmit" | "UserPromptExpansion" | "PostToolBatch"
                    if self.reply.verdict != Verdict::Deny =>
                {
                    self.object(reason, reason)
                }
                "SessionStart" | "PostToolUseFailure" => {}
                _ => self.reply.to_user.push(reason.into()),
            }
        }
    }

    fn permission(&mut self, object: &Object, inner: &Object) {
        let event = self.occasion.event;
        let answer = inner.get("decision").and_then(Value::as_object);
        self.reply.rewrite = answer
            .unwrap_or(inner)
            .get("updatedInput")
            .and_then(Value::as_object)
            .cloned();
        match answer.map(|answer| (text_at(answer, "behavior"), text_at(answer, "message"))) {
            Some(("allow", _)) => self.decide(Verdict::Allow, ""),
            Some((_, message)) => self.deny_permission(message),
            None => {}
        }
        if matches!(text_at(inner, "action"), "decline" | "cancel") {
            self.decide(Verdict::Deny, "");
        }

        let (outer, outer_reason) = (text_at(object, "decision"), text_at(object, "reason"));
        let reason = Some(text_at(inner, "permissionDecisionReason"))
            .filter(|r| !r.is_empty())
            .unwrap_or(outer_reason);
        match text_at(inner, "permissionDecision") {
            "deny" if event.name == "PreToolUse" => self.object(reason, shown(reason)),
            "deny" => self.decide(Verdict::Deny, reason),
            _ if outer == "block" && event.takes_decision => {
                self.object(outer_reason, shown(outer_reason))
            }
            "defer" => self.decide(Verdict::Defer, reason),
            "ask" => {
                self.decide(Verdict::Ask, reason);
                self.reply.to_user.push(reason.into());
            }
            "allow" => self.decide(Verdict::Allow, reason),
            _ if outer == "approve" && event.name == "PreToolUse" => {
                self.decide(Verdict::Allow, reason)
            }
            _ => {}
        }
    }

    fn replaced_output(&mut self, inner: &Object) {
        let is_mcp = self
            .occasion
            .subject()
            .is_some_and(|tool| tool.starts_with("mcp__"));
        let for_mcp = inner.get("updatedMCPToolOutput").filter(|_| is_mcp);
        match inner.get("updatedToolOutput").or(for_mcp) {
            Some(output) if is_mcp || output.is_object() => {
                let texts = std::cell::RefCell::new(Vec::new());
                crate::json::rewrite_strings(&mut output.clone(), &|text| {
                    texts.borrow_mut().push(text.clone())
                });
                self.reply.to_model.push(texts.into_inner().join("\n"));
            }
            Some(_) => {
                self.reply.ignored = Some(Diagnosis::new(
                    Reason::IgnoredOutput,
                    "printed an `updatedToolOutput` that does not have the tool's shape, so the real output is kept",
                    "print the payload's `tool_response` with your changes",
                ));
            }
            None => {}
        }
    }

    /// The call has gone ahead by the time a background handler ends.
    fn in_background(&mut self) {
        let objected = self.output.end == End::Exit(2);
        if objected {
            let said = format!(
                "ran in the background and exited with code 2. Its stderr: {}",
                self.output.stderr.trim()
            );
            self.context("additional context", &said);
        }
        let json = self.reply.json.clone().unwrap_or_default();
        let inner = &json["hookSpecificOutput"];
        if let Some(context) = inner["additionalContext"]
            .as_str()
            .filter(|text| !text.is_empty())
        {
            self.context("additional context", context);
        }
        let refused = json["decision"] == "block"
            || matches!(inner["permissionDecision"].as_str(), Some("deny" | "ask"));
        let guards = matches!(
            self.occasion.name,
            "PreToolUse" | "PermissionRequest" | "UserPromptSubmit"
        );
        if refused || (objected && guards) {
            self.reply.ignored = Some(Diagnosis::new(
                Reason::Background,
                "objected, but it is `async`: the call has gone ahead by then",
                "remove `async` or `asyncRewake`",
            ));
        }
    }
}

/// A reason as the model is shown it.
fn shown(reason: &str) -> &str {
    match reason {
        "" => "Blocked by hook",
        reason => reason,
    }
}
