//! Turns a crash, a lack of memory or a hang into a refusal.
//!
//! Most hosts let a call through when its hook is killed by a signal or runs out of time. Rust
//! aborts on a failed allocation and on a stack overflow, so neither can be caught as a panic.

use libc::c_int;
use rustix::process::{Resource, getrlimit, setrlimit};

/// The exit status that every host takes as a refusal.
pub const REFUSE: u8 = 2;
/// The reason given after a panic or a fatal signal.
pub const CRASHED: &str = "Refused because hookproof-guard crashed. Ask the user to report it.\n";
const TOO_SLOW: &str = "Refused because it took too long to check. Split it into smaller calls.\n";

/// Below the default timeout of every host.
const DEADLINE_SECONDS: u32 = 15;
/// Past this an allocation fails, before the kernel ends the guard with a signal it cannot catch.
const MAX_MEMORY_BYTES: u64 = 1 << 30;

const SIGNALS: [c_int; 8] = [
    libc::SIGABRT,
    libc::SIGALRM,
    libc::SIGBUS,
    libc::SIGFPE,
    libc::SIGILL,
    libc::SIGSEGV,
    libc::SIGTRAP,
    libc::SIGXCPU,
];

/// Sets the handlers and the limits, for the rest of the process.
pub fn install() {
    // SAFETY: a zeroed `sigaction` is valid, and the handler makes only async-signal-safe calls.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = refuse_and_exit as extern "C" fn(c_int) as usize;
        // Rust has set up a second stack, on which the handler can run after an overflow.
        action.sa_flags = libc::SA_ONSTACK;
        for signal in SIGNALS {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        libc::alarm(DEADLINE_SECONDS);
    }
    let mut limit = getrlimit(Resource::Data);
    if limit.current.is_none_or(|bytes| bytes > MAX_MEMORY_BYTES) {
        limit.current = Some(MAX_MEMORY_BYTES);
        // Where this is refused, the budget in `walk` still bounds the work.
        let _ = setrlimit(Resource::Data, limit);
    }
}

extern "C" fn refuse_and_exit(signal: c_int) {
    let reason = match signal {
        libc::SIGALRM | libc::SIGXCPU => TOO_SLOW,
        _ => CRASHED,
    };
    // SAFETY: both calls are async-signal-safe, and `reason` is valid for its length.
    unsafe {
        libc::write(libc::STDERR_FILENO, reason.as_ptr().cast(), reason.len());
        libc::_exit(REFUSE.into());
    }
}
