//! Ends processes that left their process group, as daemons do. This needs Linux's `/proc`.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, test_kill_process, waitpid};

/// The orphaned descendants of this process, which have become its children.
pub struct Orphans {
    /// Lists them whenever it is read from its start.
    list: Option<File>,
}

impl Orphans {
    /// Has the system hand orphans to this process, where they can be found.
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        {
            _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        }
        // The kernel hands them to the main thread.
        let list = format!("/proc/self/task/{}/children", std::process::id());
        Self {
            list: File::open(list).ok(),
        }
    }

    fn now(&self) -> Vec<Pid> {
        let mut text = String::new();
        if let Some(mut list) = self.list.as_ref() {
            // Through `take`, no call asks for the file's size first.
            _ = (list.rewind()).and_then(|()| list.take(u64::MAX).read_to_string(&mut text));
        }
        text.split_whitespace().filter_map(parse_pid).collect()
    }

    /// Ends those that came from `world`, and returns their command lines.
    ///
    /// A `scoped` thread can signal only its own descendants, which identifies them exactly.
    pub fn end(&self, world: &Path, scoped: bool) -> Vec<String> {
        let mut ended = Vec::new();
        loop {
            let mut found = false;
            for pid in self.now() {
                let ours = match scoped {
                    true => test_kill_process(pid).is_ok(),
                    false => lives_in(pid, world),
                };
                if !ours {
                    continue;
                }
                let command = command_of(pid);
                if kill_process(pid, Signal::KILL).is_ok() {
                    // Its own children are adopted once it is gone.
                    found |= waitpid(Some(pid), WaitOptions::empty()).is_ok();
                    ended.extend(command);
                }
            }
            if !found {
                return ended;
            }
        }
    }
}

/// Ends whatever still runs with its HOME in `folder`, after the run that owned it was killed.
pub fn end_strays(folder: &Path) {
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(pid) = entry.file_name().to_str().and_then(parse_pid)
            && has_home_in(pid, folder)
        {
            _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// None for a process that is ending anyway.
fn command_of(pid: Pid) -> Option<String> {
    const PF_EXITING: u32 = 0x4;
    if let Some(line) = read_about(pid, "cmdline").filter(|line| !line.is_empty()) {
        return Some(line);
    }
    // In the middle of an `exec` it has a name, but no command line.
    let stat = read_about(pid, "stat")?;
    let flags: u32 = stat.rsplit_once(") ")?.1.split(' ').nth(6)?.parse().ok()?;
    read_about(pid, "comm").filter(|_| flags & PF_EXITING == 0)
}

/// One of the files that `/proc` has about a process, as a line of text.
fn read_about(pid: Pid, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{}/{file}", pid.as_raw_pid())).ok()?;
    let text = String::from_utf8_lossy(&bytes).replace('\0', " ");
    Some(text.trim().to_owned())
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

fn lives_in(pid: Pid, world: &Path) -> bool {
    let cwd = fs::read_link(format!("/proc/{}/cwd", pid.as_raw_pid()));
    cwd.is_ok_and(|cwd| cwd.starts_with(world)) || has_home_in(pid, world)
}

fn has_home_in(pid: Pid, folder: &Path) -> bool {
    let environment = fs::read(format!("/proc/{}/environ", pid.as_raw_pid())).unwrap_or_default();
    (environment.split(|byte| *byte == 0))
        .filter_map(|variable| variable.strip_prefix(b"HOME="))
        .any(|home| Path::new(std::ffi::OsStr::from_bytes(home)).starts_with(folder))
}
