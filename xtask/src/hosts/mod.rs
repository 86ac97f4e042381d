//! The agent hosts that hookproof models, a folder each. None imports another.

pub mod claude;
