//! Turns Ctrl-C, SIGTERM and SIGHUP into an error, so that clean-up runs on the way out.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The error of a run that a signal stopped.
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
    super::take_over();
    ONCE.call_once(|| {
        // A write past `ulimit -f` then fails as any other does, and does not kill us.
        drop(signal_hook::flag::register(SIGXFSZ, Arc::default()));
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            // Without the handler the signal kills us, and the next run clears what is left.
            drop(signal_hook::flag::register(signal, RAISED.clone()));
        }
    });
}

/// Fails once one of the signals has come.
pub fn check() -> Result<(), Interrupted> {
    match RAISED.load(Ordering::Relaxed) {
        true => Err(Interrupted),
        false => Ok(()),
    }
}
