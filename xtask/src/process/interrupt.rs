//! Turns Ctrl-C, SIGTERM and SIGHUP into an error, so that clean-up runs on the way out.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// From now on the signals only raise a flag, which long-running code must [`check`].
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            // Without the handler the signal kills us, and the next run clears what is left.
            drop(signal_hook::flag::register(signal, RAISED.clone()));
        }
    });
}

pub fn check() -> Result<(), Interrupted> {
    match RAISED.load(Ordering::Relaxed) {
        true => Err(Interrupted),
        false => Ok(()),
    }
}
