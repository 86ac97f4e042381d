//! Which logged calls are recorded: a [`Filter`] made of the flags, and the times that they take.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use regex::Regex;

use crate::logs::{Fate, Logged};

/// What `--outcome` selects by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Outcome {
    /// A hook, a rule or the host itself stopped it
    Denied,
    /// A hook or a rule asked for confirmation
    Asked,
    /// The user said no
    Refused,
    /// A hook failed
    HookFailed,
    /// It went ahead unasked
    Ran,
}

impl Outcome {
    fn describes(self, logged: &Logged) -> bool {
        match self {
            Self::Denied => logged.fate.is_denied(),
            Self::Asked => matches!(logged.fate, Fate::Asked(_) | Fate::Refused(Some(_))),
            Self::Refused => matches!(logged.fate, Fate::Refused(_)),
            Self::HookFailed => {
                !logged.failed_hooks.is_empty() || logged.fate == Fate::DeniedByFailure
            }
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
    /// Whether it leaves out the calls that have no time.
    pub(super) fn needs_time(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// Whether the call meets every part.
    pub(super) fn selects(&self, logged: &Logged) -> bool {
        let call = logged.call.written();
        let tool = call.tool.as_ref().map(|tool| tool.name.as_str());
        let period = self.since.unwrap_or(Timestamp::MIN)..=self.until.unwrap_or(Timestamp::MAX);
        any_of(&self.tools, |wanted| {
            tool.is_some_and(|tool| is_named(tool, wanted, logged))
        }) && any_of(&self.events, |wanted| is_named(&call.event, wanted, logged))
            && any_of(&self.outcomes, |outcome| outcome.describes(logged))
            && (!self.needs_time() || logged.time.is_some_and(|time| period.contains(&time)))
            && (self.pattern.as_ref()).is_none_or(|pattern| pattern.is_match(&call.subject()))
    }
}

fn any_of<T>(wanted: &[T], fits: impl Fn(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(fits)
}

/// Whether `wanted` names a tool or an event, as scenarios do or as the call's host does.
fn is_named(word: &str, wanted: &str, logged: &Logged) -> bool {
    let aliases = logged.author.aliases.iter().filter(|it| it.word == word);
    let mut names = aliases.map(|alias| alias.own).chain([word]);
    names.any(|name| match wanted.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name.eq_ignore_ascii_case(wanted),
    })
}

/// Reads `--since`. A date alone includes that day.
pub fn parse_start(text: &str) -> Result<Timestamp, &'static str> {
    parse_time(text, |day| day.at(0, 0, 0, 0))
}

/// Reads `--until`. A date alone includes that day.
pub fn parse_end(text: &str) -> Result<Timestamp, &'static str> {
    parse_time(text, |day| day.at(23, 59, 59, 999_999_999))
}

fn parse_time(text: &str, on_day: fn(Date) -> DateTime) -> Result<Timestamp, &'static str> {
    let time = text.parse().ok().or_else(|| local_time(text, on_day));
    time.or_else(|| time_ago(text))
        .ok_or("give a date (2026-03-01), a time (2026-03-01T14:30) or an age (90m, 2h, 7d)")
}

fn local_time(text: &str, on_day: fn(Date) -> DateTime) -> Option<Timestamp> {
    let time = match text.contains(['T', 't', ' ']) {
        true => text.parse().ok()?,
        false => on_day(text.parse().ok()?),
    };
    TimeZone::system().to_timestamp(time).ok()
}

fn time_ago(age: &str) -> Option<Timestamp> {
    let span = age.parse::<Span>().ok()?.abs();
    Some(ZonedDateTime::now().checked_sub(span).ok()?.timestamp())
}
