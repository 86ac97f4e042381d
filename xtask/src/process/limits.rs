//! What hookproof itself needs from the system: enough open files, and signals that work.
//!
//! [`take_over`] undoes what a parent process may have left us with. [`jobs_that_fit`] and
//! [`Allowance`] keep a run under the limit on open files. Where the system still refuses, that
//! is an [`OwnFailure`], which is never put down to a hook or a scenario.

use std::path::Path;
use std::sync::{Condvar, LazyLock, Mutex, Once, PoisonError};
use std::{fmt, io};

/// The soft limit on open files that is asked for: the most that every macOS grants.
const WANTED_FILES: u64 = 10_240;
/// The soft limit that is assumed where it cannot be read: macOS's default.
const FEWEST_FILES: u64 = 256;
/// What one job holds besides its programs: watchers, namespaces and git's files.
const FILES_PER_JOB: usize = 12;
/// Three streams and a watch on its exit.
const FILES_PER_PROGRAM: usize = 4;
/// The child's ends of the streams and their copies, for the moment of one start.
const FILES_PER_START: usize = 8;

/// The soft limit on open files, once it has been raised. Half is for jobs, half for programs.
static FILE_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    let limit = rlimit::increase_nofile_limit(WANTED_FILES).unwrap_or(FEWEST_FILES);
    usize::try_from(limit).unwrap_or(usize::MAX)
});
/// How many files the living [`Allowance`]s stand for.
static ALLOWED: Mutex<usize> = Mutex::new(0);
static RETURNED: Condvar = Condvar::new();

/// Raises the limit on open files, and resets inherited signals. Call it before any thread starts.
pub fn take_over() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        LazyLock::force(&FILE_LIMIT);
        // SAFETY: no handler is installed, and each pointer is to a local of the right type.
        unsafe {
            // While it is ignored, the kernel throws away every child's exit status.
            let mut on_child: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGCHLD, std::ptr::null(), &mut on_child);
            if on_child.sa_sigaction == libc::SIG_IGN {
                libc::signal(libc::SIGCHLD, libc::SIG_DFL);
            }
            // Hooks would inherit blocked signals, and `timeout` or `wait` in them would hang.
            let mut none: libc::sigset_t = std::mem::zeroed();
            libc::sigemptyset(&mut none);
            libc::pthread_sigmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        }
    });
}

/// As many of the `wanted` jobs as the limit on open files has room for, and at least one.
pub fn jobs_that_fit(wanted: usize) -> usize {
    wanted.min(*FILE_LIMIT / 2 / FILES_PER_JOB).max(1)
}

/// Room for the open files of some programs, given back when it is dropped.
pub(super) struct Allowance(usize);

impl Allowance {
    /// Waits until there is room. More programs than there is ever room for are tried alone.
    pub fn for_programs(programs: usize) -> Self {
        let room = *FILE_LIMIT / 2;
        let needed = (programs * FILES_PER_PROGRAM + FILES_PER_START).min(room);
        let allowed = ALLOWED.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = RETURNED.wait_while(allowed, |allowed| *allowed + needed > room);
        *waited.unwrap_or_else(PoisonError::into_inner) += needed;
        Self(needed)
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        *ALLOWED.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        RETURNED.notify_all();
    }
}

/// The system refused hookproof something that it needs. It ends the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnFailure {
    OpenFiles,
    Processes,
    Memory,
    DiskSpace,
    /// The sandbox or a private folder could not be set up.
    Confinement,
}

impl OwnFailure {
    /// The shortage that the error stands for, if it is one.
    pub fn of_io(error: &io::Error) -> Option<Self> {
        match error.raw_os_error()? {
            libc::EMFILE | libc::ENFILE => Some(Self::OpenFiles),
            libc::EAGAIN => Some(Self::Processes),
            libc::ENOMEM => Some(Self::Memory),
            libc::ENOSPC | libc::EDQUOT => Some(Self::DiskSpace),
            _ => None,
        }
    }

    /// Names the error as ours, if it came of a shortage. `folder` is where the work was done:
    /// libgit2 does not tell why a write failed, so a full disk is seen only by looking.
    pub fn recognise(error: anyhow::Error, folder: &Path) -> anyhow::Error {
        let shortage = error.chain().find_map(|it| Self::of_io(it.downcast_ref()?));
        match shortage.or_else(|| is_full(folder).then_some(Self::DiskSpace)) {
            Some(shortage) if !error.is::<Self>() => error.context(shortage),
            _ => error,
        }
    }
}

fn is_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        (disk.f_blocks > 0 && disk.f_bavail == 0) || (disk.f_files > 0 && disk.f_favail == 0)
    })
}

impl fmt::Display for OwnFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, fix) = match self {
            Self::OpenFiles => (
                "ran out of open files",
                "raise the hard limit, `ulimit -Hn`, or lower --jobs",
            ),
            Self::Processes => ("ran out of processes", "raise `ulimit -u`, or lower --jobs"),
            Self::Memory => ("ran out of memory", "free some, or lower --jobs"),
            Self::DiskSpace => ("ran out of disk space", "free some, or set `work_dir`"),
            Self::Confinement => ("could not confine hooks", "`--sandbox off` runs without"),
        };
        write!(
            f,
            "hookproof itself {what}, and no hook is at fault ({fix})"
        )
    }
}

impl std::error::Error for OwnFailure {}
