//! The check-up of a whole set-up, with no scenario needed.
//!
//! A [`Subject`] is the set-up as its host loads it. An [`Auditor`] first reads its files, then gives
//! each handler a *hearing*: it plays probes against that handler alone, judges the answers, and runs
//! the drills on what was refused. Findings go to a [`Watcher`] as soon as they are sure, and the
//! tables end up in a [`Report`].

mod answers;
mod approvals;
mod auditor;
mod borrowed;
mod check;
mod cost;
mod dead;
mod docket;
mod drills;
mod faults;
mod hearing;
mod history;
mod inputs;
mod local_files;
mod packs;
mod plan;
mod report;
mod signs;
mod subject;

pub use auditor::{Auditor, Watcher, refusals};
pub use borrowed::{Refusal, borrows, lapses};
pub use check::{Check, kinds};
pub use cost::Cost;
pub use history::History;
pub use local_files::with_local_files;
pub use packs::{PackCall, PackCoverage};
pub use plan::Plan;
pub use report::Report;
pub use subject::Subject;
