//! Agents' logs, streamed into calls that are ready to replay.
//!
//! [`read`] splits each file into rows, and hands each row to the host whose [`Format`] recognises
//! it. That host's [`Reader`] reports the calls in it to [`Calls`], which makes their paths
//! portable and pairs each with its [`Fate`]. The results are a [`Logged`] for each call, and
//! [`Stats`] on all that was passed over. Only one row is held at a time.

mod calls;
mod draft;
mod fate;
mod format;
pub mod hook_input;
mod logged;
pub mod pick;
pub mod place;
mod read;
mod redact;
mod replayable;
mod sources;
mod split;
mod stats;

pub use calls::{Calls, Open};
pub use draft::Draft;
pub use fate::Fate;
pub use format::{Claim, Format, Latest, Reader, Row};
pub use hook_input::CAPTURE_KEY;
pub use logged::{Alias, Author, Logged, fingerprint};
pub use place::Place;
pub use read::read;
pub use redact::{Counts, Redactor};
pub use replayable::MAX_CALL_BYTES;
pub use sources::{latest_session, newest_first, total_bytes};
pub use split::MAX_ROW_BYTES;
pub use stats::Stats;
