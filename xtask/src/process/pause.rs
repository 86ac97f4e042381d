//! Keeps programs from starting while a script is being written.
//!
//! A child that is forked while a script is open for writing holds it open for a moment, and
//! running that script then fails with ETXTBSY.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

static SPAWNING: RwLock<()> = RwLock::new(());

/// Holds back all spawns while an executable file is written.
pub fn pause_spawning() -> RwLockWriteGuard<'static, ()> {
    SPAWNING.write().unwrap_or_else(PoisonError::into_inner)
}

/// Held around each spawn.
pub(super) fn leave_to_spawn() -> RwLockReadGuard<'static, ()> {
    SPAWNING.read().unwrap_or_else(PoisonError::into_inner)
}
