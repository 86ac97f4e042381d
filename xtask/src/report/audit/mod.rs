//! What `audit` shows beside its findings: `tables` for a terminal, and the whole report as an `html` page.

pub mod html;
pub mod tables;
