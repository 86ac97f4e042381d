//! Where readers report calls: [`Calls`] makes each [`Draft`] replayable, and holds it as [`Open`]
//! until a later row says what became of it.

use anyhow::{Context, Result};
use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::Value;

use super::{Author, Draft, Fate, Logged, MAX_CALL_BYTES, Place, Stats, replayable};
use crate::outcome::Layer;

/// Beyond this many calls without a result, the oldest is taken never to get one.
const MAX_OPEN_CALLS: usize = 256;

/// A call whose result has not been seen yet.
pub struct Open {
    pub logged: Logged,
    /// The tool's name as it was logged.
    pub tool: String,
    /// Its command as it was logged, if the reader wants it back with the result.
    pub command: Option<String>,
    /// The layer that has asked the user about it.
    pub asked_by: Option<Layer>,
    bytes: usize,
}

impl Open {
    /// Notes a hook that failed without stopping the call.
    pub fn add_failed_hook(&mut self, command: String) {
        if !self.logged.failed_hooks.contains(&command) {
            self.bytes += command.len();
            self.logged.failed_hooks.push(command);
        }
    }
}

/// Takes the calls that readers find, and passes them on to the sink.
pub struct Calls<'a> {
    pub(super) stats: Stats,
    /// The host, the file and the line of the row in hand.
    pub(super) author: &'static Author,
    pub(super) file: String,
    pub(super) line: usize,
    /// Of every host that can be read.
    authors: Vec<&'static Author>,
    sink: &'a mut dyn FnMut(Logged) -> Result<()>,
    open: IndexMap<String, Open>,
}

impl<'a> Calls<'a> {
    /// `authors` are the hosts whose logs can be read.
    pub(super) fn new(
        authors: Vec<&'static Author>,
        sink: &'a mut dyn FnMut(Logged) -> Result<()>,
    ) -> Result<Self> {
        Ok(Self {
            stats: Stats::default(),
            author: authors.first().context("no host can read logs")?,
            file: String::new(),
            line: 0,
            authors,
            sink,
            open: IndexMap::new(),
        })
    }

    fn origin(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// Counts a call of the row in hand that is written in a form that is not known.
    pub fn count_unread(&mut self) {
        self.stats.unread.add(self.origin());
    }

    /// Counts a call for which the host starts no hook.
    pub fn count_unhooked(&mut self) {
        self.stats.unhooked += 1;
    }

    /// `time` is an RFC 3339 text, or milliseconds since 1970.
    fn replayable(&mut self, draft: Option<Draft>, place: &Place, time: &Value) -> Option<Logged> {
        let logged =
            draft.and_then(|draft| replayable::logged(draft, place, self.author, &self.authors));
        self.stats.unreplayable += usize::from(logged.is_none());
        let time = match time.as_i64() {
            Some(milliseconds) => Timestamp::from_millisecond(milliseconds).ok(),
            None => time.as_str().and_then(|time| time.parse().ok()),
        };
        Some(Logged {
            time,
            origin: self.origin(),
            ..logged?
        })
    }

    /// Reports a call of which no later row will say more. None stands for an invalid one.
    pub fn add(
        &mut self,
        draft: Option<Draft>,
        place: &Place,
        time: &Value,
        fate: Fate,
    ) -> Result<()> {
        match self.replayable(draft, place, time) {
            Some(logged) => self.emit(Logged { fate, ..logged }),
            None => Ok(()),
        }
    }

    /// Reports a call that a later row may [`close`](Self::close). None stands for an invalid one.
    pub fn open(
        &mut self,
        id: &str,
        draft: Option<Draft>,
        place: &Place,
        time: &Value,
    ) -> Result<()> {
        self.close(id, Fate::Unknown)?;
        let Some(logged) = self.replayable(draft, place, time) else {
            return Ok(());
        };
        let open = Open {
            bytes: replayable::size(&logged.call),
            logged,
            tool: String::new(),
            command: None,
            asked_by: None,
        };
        self.open.insert(id.into(), open);
        while self.open.len() > MAX_OPEN_CALLS || self.bytes_held() > 2 * MAX_CALL_BYTES {
            self.close_at(0, Fate::Unknown)?;
        }
        Ok(())
    }

    fn bytes_held(&self) -> usize {
        self.open.values().map(|open| open.bytes).sum()
    }

    /// The open call with this id.
    pub fn get(&mut self, id: &str) -> Option<&mut Open> {
        self.open.get_mut(id)
    }

    /// All open calls, the oldest first.
    pub fn all_open(&mut self) -> impl Iterator<Item = &mut Open> {
        self.open.values_mut()
    }

    /// Says what became of a call. Does nothing unless it is open.
    pub fn close(&mut self, id: &str, fate: Fate) -> Result<()> {
        match self.open.get_index_of(id) {
            Some(index) => self.close_at(index, fate),
            None => Ok(()),
        }
    }

    /// At the end of a file, what is still open has no outcome.
    pub(super) fn close_all(&mut self) -> Result<()> {
        while !self.open.is_empty() {
            self.close_at(0, Fate::Unknown)?;
        }
        Ok(())
    }

    fn close_at(&mut self, index: usize, fate: Fate) -> Result<()> {
        let Some((_, mut open)) = self.open.shift_remove_index(index) else {
            return Ok(());
        };
        open.logged.fate = fate.after_asking(open.asked_by);
        self.emit(open.logged)
    }

    fn emit(&mut self, logged: Logged) -> Result<()> {
        self.stats.calls += 1;
        (self.sink)(logged)
    }
}
