//! `hookproof capture`.

/// `args` follow the word `capture`.
pub fn run(_args: &[std::ffi::OsString]) {}
