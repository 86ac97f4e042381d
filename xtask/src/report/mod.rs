//! Outcomes and findings as text and JSON. Each report is a separate reader of the same data.

pub mod audit;
mod by_host;
pub mod coverage;
pub mod diff;
pub mod drill;
pub mod explain;
pub mod findings;
pub mod github;
mod groups;
pub mod human;
pub mod json;
pub mod junit;
mod markdown;
pub mod record;
mod run;
pub mod style;

pub use run::{HostRun, Run};
