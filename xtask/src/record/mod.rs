//! Logged calls to scenario files, and the hook that logs them.
//!
//! A [`Recorder`] keeps each call that its [`Filter`] selects as an [`Entry`], redacted, and
//! [`append`] adds those to a file. A [`Twin`] holds a call with and without its secrets, to see
//! whether hooks tell the two apart.

mod append;
pub mod capture;
mod entry;
mod filter;
mod occurrences;
#[cfg(test)]
mod properties;
mod recorder;
mod twin;

pub use append::{Appended, append, new_file};
pub use entry::Entry;
pub use filter::{Filter, Outcome, parse_end, parse_start};
pub use recorder::Recorder;
pub use twin::{Shift, Twin, shifts};
