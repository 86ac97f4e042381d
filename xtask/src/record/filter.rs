//! Which logged calls are recorded.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use regex::Regex;

use crate::hosts::claude::tools;
use crate::logs::{Fate, Logged};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Outcome {
    /// A hook, a rule or Claude Code itself stopped it
    Denied,
    /// A hook or a rule asked for confirmation
    Asked,
    /// The user said no
    Refused,
    /// A hook failed, and did not stop it
    HookFailed,
    /// It went ahead unasked
    Ran,
}

impl Outcome {
    fn describes(self, logged: &Logged) -> bool {
        match self {
            Self::Denied => matches!(logged.fate, Fate::Denied(_)),
            Self::Asked => matches!(logged.fate, Fate::Asked(_) | Fate::Refused(Some(_))),
            Self::Refused => matches!(logged.fate, Fate::Refused(_)),
            Self::HookFailed => !logged.failed_hooks.is_empty(),
            Self::Ran => logged.fate == Fate::Ran,
        }
    }
}

/// A call must meet every part. An empty list asks for nothing.
#[derive(Default)]
pub struct Filter {
    pub tools: Vec<String>,
    pub events: Vec<String>,
    pub pattern: Option<Regex>,
    pub outcomes: Vec<Outcome>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub last: Option<usize>,
}

impl Filter {
    pub(super) fn needs_time(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    pub(super) fn selects(&self, logged: &Logged) -> bool {
        fn any_of<T>(wanted: &[T], fits: impl Fn(&T) -> bool) -> bool {
            wanted.is_empty() || wanted.iter().any(fits)
        }
        let call = &logged.call;
        let is_tool = |wanted: &String| {
            (call.tool.as_ref()).is_some_and(|tool| match wanted.strip_suffix('*') {
                Some(start) => tool.name.starts_with(start),
                None => tool.name.eq_ignore_ascii_case(tools::current_name(wanted)),
            })
        };
        let period = self.since.unwrap_or(Timestamp::MIN)..=self.until.unwrap_or(Timestamp::MAX);
        any_of(&self.tools, is_tool)
            && any_of(&self.events, |event| {
                event.eq_ignore_ascii_case(&call.event)
            })
            && any_of(&self.outcomes, |outcome| outcome.describes(logged))
            && (!self.needs_time() || logged.time.is_some_and(|time| period.contains(&time)))
            && (self.pattern.as_ref()).is_none_or(|pattern| pattern.is_match(&call.subject()))
    }
}

pub fn parse_start(text: &str) -> Result<Timestamp, &'static str> {
    parse_time(text, |day| day.at(0, 0, 0, 0))
}

/// A date alone includes that day.
pub fn parse_end(text: &str) -> Result<Timestamp, &'static str> {
    parse_time(text, |day| day.at(23, 59, 59, 999_999_999))
}

fn parse_time(text: &str, on_day: fn(Date) -> DateTime) -> Result<Timestamp, &'static str> {
    let local = || {
        let time = match text.contains(['T', 't', ' ']) {
            true => text.parse().ok()?,
            false => on_day(text.parse().ok()?),
        };
        TimeZone::system().to_timestamp(time).ok()
    };
    let ago = || {
        let span = text.parse::<Span>().ok()?.abs();
        Some(ZonedDateTime::now().checked_sub(span).ok()?.timestamp())
    };
    (text.parse().ok().or_else(local).or_else(ago))
        .ok_or("give a date (2026-03-01), a time (2026-03-01T14:30) or an age (90m, 2h, 7d)")
}
