//! One running Claude Code, spoken to as its SDK does, with the mock as its model.
//!
//! A [`Host`] sends prompts and the model's replies, and gathers what follows into a [`Record`].

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::executable::Executable;
use super::mcp::Servers;
use super::mock::{self, Mock, Turn};
use super::record::Record;
use super::venue::Venue;
use crate::outcome::Advice;
use crate::process::{Dialogue, interrupt};
use crate::text;

/// How often an interrupt is looked for.
const TICK: Duration = Duration::from_millis(50);
/// How long a prompt stays open after the last PermissionRequest hook has ended.
const HESITATION: Duration = Duration::from_millis(250);
/// The events at which Claude Code reports to us, as it would to a hook.
const WITNESSED: [&str; 5] = [
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
];

/// What comes from Claude Code, by either of its two ways.
enum Heard {
    /// None once stdout is closed.
    Line(Option<String>),
    Turn(Box<Turn>),
}

/// How the person at the keyboard behaves during an exchange.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum User {
    Accepts,
    Refuses,
    /// Refuses, unless a PermissionRequest hook answers the prompt.
    Hesitates,
    /// Has Claude Code ask whatever allows the call, and refuses.
    Intercepts,
    /// Blocks a stop, as a hook would.
    Insists,
}

/// A running Claude Code.
pub struct Host {
    dialogue: Dialogue,
    heard: Receiver<Heard>,
    _mock: Option<Mock>,
    /// The model's turn, while Claude Code waits for it. Else it waits for a prompt.
    turn: Option<Turn>,
    /// How long it may be silent.
    patience: Duration,
    /// How much longer while a hook runs.
    longest_hook: Duration,
    servers: Servers,
    /// Whether an MCP tool that is called now reports a failure.
    pub tools_fail: bool,
    sent: usize,
}

impl Host {
    /// The first line that `--version` prints.
    pub fn version(executable: &Executable, venue: &Venue<'_, '_>) -> Result<String> {
        let args = vec!["--version".into()];
        let mut host = Self::spawn(executable, venue, None, args, sync_channel(64))?;
        match host.hear(Instant::now() + host.patience)? {
            Some(Heard::Line(Some(line))) => Ok(line.trim().into()),
            Some(_) => Err(host.gone()),
            None => Err(host.silent(&Record::default())),
        }
    }

    /// Opens a session that has the MCP `servers`. With `resume`, its transcript is already written.
    pub fn start(
        executable: &Executable,
        venue: &Venue<'_, '_>,
        servers: Servers,
        resume: bool,
    ) -> Result<Self> {
        let channel = sync_channel(1024);
        let turns = channel.0.clone();
        let mock = Mock::start(move |turn| drop(turns.send(Heard::Turn(Box::new(turn)))))?;
        let args = executable.session_args(venue, mock.port, resume);
        let mut host = Self::spawn(executable, venue, Some(mock), args, channel)?;
        let hooks =
            WITNESSED.map(|event| (event.into(), json!([{"hookCallbackIds": ["witness"]}])));
        let hooks = Value::Object(hooks.into_iter().collect());
        host.request(
            json!({"subtype": "initialize", "hooks": hooks, "sdkMcpServers": servers.names()}),
        );
        host.servers = servers;
        Ok(host)
    }

    fn spawn(
        executable: &Executable,
        venue: &Venue<'_, '_>,
        mock: Option<Mock>,
        args: Vec<String>,
        (lines, heard): (SyncSender<Heard>, Receiver<Heard>),
    ) -> Result<Self> {
        let port = mock.as_ref().map_or(0, |mock| mock.port);
        let launch = executable.launch(venue, port, args);
        let limits = venue.setup.handlers.iter().filter_map(|h| h.timeout);
        let longest = Duration::from_secs_f64(limits.fold(0.0, f64::max).min(1e7));
        let patience = launch.timeout;
        let (fence, world) = (
            executable.fence(venue, port),
            venue.stage.world().root.clone(),
        );
        Ok(Self {
            dialogue: Dialogue::start(launch, fence, world, move |line| {
                drop(lines.send(Heard::Line(line)))
            })
            .context("it cannot be started")?,
            heard,
            _mock: mock,
            turn: None,
            patience,
            longest_hook: longest,
            servers: Servers::default(),
            tools_fail: false,
            sent: 0,
        })
    }

    /// Whether it is waiting for the model, and not for a prompt.
    pub fn awaits_model(&self) -> bool {
        self.turn.is_some()
    }

    /// Breaks off the turn, as Esc does. No Stop hook runs.
    pub fn break_off(&mut self) -> Result<()> {
        if let Some(_unanswered) = self.turn.take() {
            self.request(json!({"subtype": "interrupt"}));
            self.follow(Record::default(), User::Refuses)?;
        }
        Ok(())
    }

    /// Sends a prompt, breaking off any turn that is under way.
    pub fn submit(&mut self, prompt: &str) -> Result<Record> {
        self.break_off()?;
        self.send(json!({"type": "user", "message": {"role": "user", "content": prompt}}));
        self.follow(Record::default(), User::Refuses)
    }

    /// Has the model say `content`. With a `call` id, that call's result is waited for.
    pub fn reply(
        &mut self,
        content: Vec<Value>,
        call: Option<String>,
        user: User,
    ) -> Result<Record> {
        let turn = self.turn.take().context("the model is not being asked")?;
        turn.answer(content);
        self.follow(Record::of(call), user)
    }

    /// Listens until Claude Code turns to the model again, or ends its turn.
    fn follow(&mut self, mut record: Record, user: User) -> Result<Record> {
        let mut progress = Instant::now();
        // The model's request and the lines come by two ways. An answered ping shows that all
        // lines from before it are in.
        let mut ping = None;
        let mut open_prompt = None;
        while record.result.is_none() {
            let decided = record.running() == 0 && record.witnessed("PermissionRequest").is_some();
            let hesitating = open_prompt.is_some() && decided && ping.is_none();
            let wait = match (hesitating, record.running()) {
                (true, _) => HESITATION,
                (false, 0) => self.patience,
                (false, _) => self.patience + self.longest_hook,
            };
            let message = match self.hear(progress + wait)? {
                Some(Heard::Line(Some(line))) => serde_json::from_str(&line).unwrap_or_default(),
                Some(Heard::Line(None)) => return Err(self.gone()),
                Some(Heard::Turn(turn)) if self.turn.is_some() || !record.leads_to(&turn) => {
                    turn.answer(vec![mock::text("Done.")]);
                    Value::Null
                }
                Some(Heard::Turn(turn)) => {
                    record.told = Some(turn.news());
                    self.turn = Some(*turn);
                    ping = Some(self.ping());
                    Value::Null
                }
                None if hesitating => {
                    ping = Some(self.ping());
                    Value::Null
                }
                None => return Err(self.silent(&record)),
            };
            if record.take_in(&message) {
                progress = Instant::now();
            }
            let (id, request) = (&message["request_id"], &message["request"]);
            match message["type"].as_str().unwrap_or_default() {
                "control_request" if user == User::Hesitates && is_prompt(request) => {
                    open_prompt = Some(id.clone());
                }
                "control_request" if request["subtype"] == "mcp_message" => {
                    self.respond(id, self.servers.answer(request, self.tools_fail));
                }
                "control_request" => self.respond(id, user.answer(request)),
                "control_cancel_request" => _ = open_prompt.take_if(|open| open == id),
                "control_response" if ping.as_ref() == Some(&message["response"]["request_id"]) => {
                    if self.turn.is_some() && record.is_complete() {
                        break;
                    }
                    ping = self.turn.is_some().then(|| self.ping());
                    if let Some(id) = open_prompt.take_if(|_| record.running() == 0) {
                        self.respond(&id, refusal());
                    }
                }
                _ => {}
            }
        }
        Ok(record)
    }

    /// None at the deadline.
    fn hear(&self, deadline: Instant) -> Result<Option<Heard>> {
        while Instant::now() < deadline {
            interrupt::check()?;
            if let Ok(heard) = self.heard.recv_timeout(TICK) {
                return Ok(Some(heard));
            }
        }
        Ok(None)
    }

    fn send(&mut self, message: Value) {
        // If it no longer reads, it is about to be found gone or silent.
        _ = self.dialogue.say(&message.to_string());
    }

    fn request(&mut self, request: Value) -> Value {
        self.sent += 1;
        let id = json!(format!("hookproof-{}", self.sent));
        self.send(json!({"type": "control_request", "request_id": id, "request": request}));
        id
    }

    fn ping(&mut self) -> Value {
        self.request(json!({"subtype": "mcp_status"}))
    }

    fn respond(&mut self, id: &Value, response: Value) {
        let response = json!({"subtype": "success", "request_id": id, "response": response});
        self.send(json!({"type": "control_response", "response": response}));
    }

    fn gone(&mut self) -> anyhow::Error {
        // Its streams close a moment before it exits.
        std::thread::sleep(TICK);
        let (code, stderr) = self.dialogue.finish();
        let how = code.map_or("ended".into(), |code| format!("exited {code}"));
        let said = match stderr.trim() {
            "" => String::new(),
            said => format!(" ({})", text::quote(said)),
        };
        let fix = "give --live a current Claude Code that starts without a login";
        Advice::new(
            format!("the executable {how} before it answered{said}"),
            fix,
        )
        .into()
    }

    fn silent(&mut self, record: &Record) -> anyhow::Error {
        let (who, fix) = match record.running() {
            0 => ("the executable", "raise --timeout if the machine is slow"),
            _ => ("a hook", "give the handler a `timeout`, or raise --timeout"),
        };
        let seconds = self.patience.as_secs();
        let cause = format!("{who} gave no answer for {seconds} seconds or more, and was ended");
        Advice::new(cause, fix).into()
    }
}

fn is_prompt(request: &Value) -> bool {
    request["subtype"] == "can_use_tool"
}

fn refusal() -> Value {
    json!({"behavior": "deny", "message": "The prompt was refused."})
}

impl User {
    fn answer(self, request: &Value) -> Value {
        let event = request["input"]["hook_event_name"].as_str();
        match (self, event) {
            (Self::Accepts, _) if is_prompt(request) => {
                json!({"behavior": "allow", "updatedInput": request["input"]})
            }
            _ if is_prompt(request) => refusal(),
            (Self::Intercepts, Some("PreToolUse")) => json!({
                "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"},
            }),
            (Self::Insists, Some("Stop")) => json!({"decision": "block", "reason": "Go on."}),
            _ => json!({}),
        }
    }
}
