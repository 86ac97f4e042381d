//! One firing of an event: which handlers start, what they are sent, and what their answers mean.
//!
//! [`select`] chooses them, [`output`] reads each answer, and [`diagnose`] and [`near_miss`] say
//! what went wrong.

pub mod diagnose;
pub mod dormant;
pub mod launch;
pub mod near_miss;
pub mod output;
pub mod output_json;
pub mod payload;
pub mod scripts;
pub mod select;
pub mod worktree;
