//! Scenarios judged by the real Claude Code, with a scripted model and a shell that does nothing.
//!
//! [`Live`] plays each scenario offline and then in a real session, and compares the two. From the
//! bottom up: `launch` starts the program, `host` speaks its protocol, `mock` and `mcp` stand in
//! for its servers, `player` brings a call about, and `verdict` and `account` read what happened.

mod account;
mod canary;
mod drift;
mod executable;
mod host;
mod judge;
mod launch;
mod limits;
mod mcp;
mod mock;
mod player;
mod private;
mod record;
mod scene;
mod shell;
mod venue;
mod verdict;

pub use judge::Live;
