//! What all hosts share, written once.
//!
//! [`document`] and [`types`] read settings. [`scripts`] finds what a command starts. [`diagnose`],
//! [`stderr`], [`output`] and [`source`] say what went wrong with a run, in a host's [`terms`], and
//! [`runs`] keeps the record of it. [`model`] is the frame for a host that has only hooks.

pub mod confinement;
pub mod diagnose;
pub mod document;
pub mod logged_patch;
pub mod model;
pub mod output;
pub mod runs;
pub mod scripts;
pub mod source;
pub mod stderr;
pub mod terms;
pub mod types;
