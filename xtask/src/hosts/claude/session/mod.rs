//! A session: who makes its calls and where, and the transcript that it leaves.

pub mod state;
pub mod transcript;
