//! A `/tmp` and a `/dev/shm` of one jail's own, so that what a hook leaves there reaches no other
//! scenario and no real program.
//!
//! [`Scratch`] is a pair of folders, mounted over the real ones in a mount namespace. A privileged
//! thread enters such a namespace once, at no cost to its programs. Without privileges it takes a
//! user namespace too, which only a process without threads can enter: each program then enters
//! through a [`Door`] as it starts. That is slower, so it is done only where `/tmp` was asked for.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io};

use crate::files;
pub(super) use platform::Door;

/// The folder that hooks use by name in place of `$TMPDIR`.
pub const TMP: &str = "/tmp";
/// Where POSIX semaphores and shared memory live. Python's `multiprocessing` needs it.
pub(super) const SHM: &str = "/dev/shm";

/// Shows the tree at `from` at `to` as well.
#[derive(Debug)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
struct Bind {
    from: PathBuf,
    to: PathBuf,
    read_only: bool,
}

/// One folder that stands in for a real one.
#[derive(Debug, Clone)]
struct StandIn {
    folder: PathBuf,
    /// The entries at which parts of the real folder are mounted.
    mount_points: BTreeSet<OsString>,
}

/// The stand-ins of one jail. The default has none.
#[derive(Debug, Clone, Default)]
pub(super) struct Scratch {
    stand_ins: Vec<StandIn>,
}

/// What a [`Scratch`] is made from.
pub(super) struct Request<'a> {
    /// An unused path for the stand-ins.
    pub folder: &'a Path,
    /// Whether `/tmp` must be among them.
    pub own_tmp: bool,
    /// Real paths that must stay visible, should they lie in a folder that is covered.
    pub read_only: &'a [PathBuf],
    /// The same, for paths that must also stay writable.
    pub writable: &'a [PathBuf],
}

impl Scratch {
    /// Gives the stand-ins to the programs that this thread starts, through the door if there is
    /// one. It fails only if `/tmp` was asked for; `/dev/shm` otherwise stays the real one.
    pub fn enter(request: &Request<'_>) -> io::Result<(Self, Option<Door>)> {
        let is_privileged = platform::detach_thread();
        if !is_privileged && !request.own_tmp {
            return Ok((Self::default(), None));
        }
        let (mut scratch, mut binds) = (Self::default(), Vec::new());
        let mut covers = Vec::new();
        for (real, name, wanted) in [(SHM, "shm", true), (TMP, "tmp", request.own_tmp)] {
            if let (true, Ok(real)) = (wanted, fs::canonicalize(real)) {
                let folder = request.folder.join(name);
                let stand_in = StandIn::create(folder.clone(), &real, request, &mut binds)?;
                scratch.stand_ins.push(stand_in);
                covers.push(Bind {
                    from: folder,
                    to: real,
                    read_only: false,
                });
            }
        }
        // Once the folder that holds the stand-ins is covered, they are found only read-only.
        covers.sort_by_key(|cover| request.folder.starts_with(&cover.to));
        binds.extend(covers);
        if !is_privileged {
            return Ok((scratch, Some(Door::open(&binds)?)));
        }
        match platform::mount_in_thread(&binds) {
            Ok(()) => Ok((scratch, None)),
            Err(_) if !request.own_tmp => Ok((Self::default(), None)),
            Err(error) => Err(error),
        }
    }

    /// The stand-ins, which programs must be allowed to write to.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.stand_ins.iter().map(|stand_in| &stand_in.folder)
    }

    /// Removes what programs left. Call it from outside the jail, where nothing is mounted.
    pub fn empty(&self) -> io::Result<()> {
        for stand_in in &self.stand_ins {
            // Any new entry would have changed the date that it was given below.
            if fs::metadata(&stand_in.folder)?.modified()? == UNIX_EPOCH {
                continue;
            }
            for entry in fs::read_dir(&stand_in.folder)? {
                let entry = entry?;
                if !stand_in.mount_points.contains(&entry.file_name()) {
                    files::remove_all(&entry.path())?;
                }
            }
            fs::File::open(&stand_in.folder)?.set_modified(UNIX_EPOCH)?;
        }
        Ok(())
    }
}

impl StandIn {
    /// Makes the folder, and adds the binds that keep the request's paths under `real` in sight.
    fn create(
        folder: PathBuf,
        real: &Path,
        request: &Request<'_>,
        binds: &mut Vec<Bind>,
    ) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        let needed = request.read_only.iter().chain(request.writable);
        let mount_points: BTreeSet<OsString> = needed
            .filter_map(|path| path.strip_prefix(real).ok()?.iter().next())
            .filter(|name| real.join(name).exists())
            .map(Into::into)
            .collect();
        for name in &mount_points {
            let (from, to) = (real.join(name), folder.join(name));
            match from.is_dir() {
                true => fs::create_dir(&to)?,
                false => fs::write(&to, "")?,
            }
            // The sandbox lets programs write anywhere under the stand-in, mounts included.
            binds.push(Bind {
                from,
                to,
                read_only: true,
            });
        }
        for path in request.writable {
            if let Ok(inner) = path.strip_prefix(real) {
                binds.push(Bind {
                    from: path.clone(),
                    to: folder.join(inner),
                    read_only: false,
                });
            }
        }
        Ok(Self {
            folder,
            mount_points,
        })
    }
}

/// Fails, with the reason, where this machine cannot give hooks a `/tmp` of their own. `folder`
/// is an unused path.
pub fn probe_own_tmp(folder: &Path) -> io::Result<()> {
    let request = Request {
        folder,
        own_tmp: true,
        read_only: &[],
        writable: &[],
    };
    let probed = std::thread::scope(|scope| scope.spawn(|| Scratch::enter(&request)).join());
    probed.map_err(|_| io::Error::other("the probe panicked"))??;
    Ok(())
}

#[cfg(target_os = "linux")]
mod platform {
    use std::ffi::{CStr, CString};
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::ptr::null;
    use std::sync::Arc;

    use rustix::fs::{Mode, OFlags};

    use super::Bind;
    use crate::process::pause;

    /// A [`Bind`] that can be made between `fork` and `exec`, where nothing may be allocated.
    struct RawBind {
        from: CString,
        to: CString,
        read_only: bool,
    }

    /// The way into a user namespace and its mount namespace.
    #[derive(Debug, Clone)]
    pub struct Door {
        /// In the order in which they are entered.
        namespaces: Arc<[File; 2]>,
    }

    impl Door {
        /// Has a short-lived child make the namespaces, which live on while they are held open.
        pub(super) fn open(binds: &[Bind]) -> io::Result<Self> {
            let binds = raw_binds(binds)?;
            let uid = rustix::process::geteuid().as_raw();
            let gid = rustix::process::getegid().as_raw();
            let (users, groups) = (format!("{uid} {uid} 1"), format!("{gid} {gid} 1"));
            let mut command = Command::new("/bin/sh");
            command.args(["-c", "read -r line"]).stdin(Stdio::piped());
            // SAFETY: the closure makes only system calls, on memory that was allocated before.
            unsafe {
                command.pre_exec(move || {
                    checked(libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS))?;
                    write_setting(c"/proc/self/setgroups", "deny")?;
                    write_setting(c"/proc/self/uid_map", &users)?;
                    write_setting(c"/proc/self/gid_map", &groups)?;
                    mount_all(&binds)
                });
            }
            let mut child = {
                let _spawning = pause::leave_to_spawn();
                command.spawn()?
            };
            let [user, mounts] =
                ["user", "mnt"].map(|kind| File::open(format!("/proc/{}/ns/{kind}", child.id())));
            child.wait()?;
            Ok(Self {
                namespaces: Arc::new([user?, mounts?]),
            })
        }

        /// Has the command enter as it starts, and then go to `cwd`.
        pub fn admit(&self, command: &mut Command, cwd: &Path) -> io::Result<()> {
            let (namespaces, cwd) = (self.namespaces.clone(), c_path(cwd)?);
            // SAFETY: the closure makes only system calls, on memory that was allocated before.
            unsafe {
                command.pre_exec(move || {
                    for namespace in namespaces.iter() {
                        checked(libc::setns(namespace.as_raw_fd(), 0))?;
                    }
                    checked(libc::chdir(cwd.as_ptr()))
                });
            }
            Ok(())
        }
    }

    /// Gives this thread a mount namespace of its own, if it has the privilege.
    pub(super) fn detach_thread() -> bool {
        // SAFETY: the thread goes on sharing its memory and its descriptors.
        unsafe { libc::unshare(libc::CLONE_NEWNS) == 0 }
    }

    /// Only after [`detach_thread`] has succeeded.
    pub(super) fn mount_in_thread(binds: &[Bind]) -> io::Result<()> {
        mount_all(&raw_binds(binds)?)
    }

    fn raw_binds(binds: &[Bind]) -> io::Result<Vec<RawBind>> {
        let mut raw = Vec::new();
        for bind in binds {
            raw.push(RawBind {
                from: c_path(&bind.from)?,
                to: c_path(&bind.to)?,
                read_only: bind.read_only,
            });
        }
        Ok(raw)
    }

    fn mount_all(binds: &[RawBind]) -> io::Result<()> {
        // Without this first, the mounts would spread to the rest of the machine.
        mount(c"none", c"/", libc::MS_SLAVE)?;
        for bind in binds {
            mount(&bind.from, &bind.to, libc::MS_BIND)?;
            if bind.read_only {
                make_read_only(&bind.to)?;
            }
        }
        Ok(())
    }

    fn mount(from: &CStr, to: &CStr, how: libc::c_ulong) -> io::Result<()> {
        let flags = how | libc::MS_REC;
        // SAFETY: both paths are C strings, and the type and the data may be null.
        checked(unsafe { libc::mount(from.as_ptr(), to.as_ptr(), null(), flags, null()) })
    }

    fn make_read_only(path: &CStr) -> io::Result<()> {
        let change = libc::mount_attr {
            attr_set: libc::MOUNT_ATTR_RDONLY,
            attr_clr: 0,
            propagation: 0,
            userns_fd: 0,
        };
        // SAFETY: these are the arguments of mount_setattr(2), and `change` outlives the call.
        checked(unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                libc::AT_FDCWD,
                path.as_ptr(),
                libc::AT_RECURSIVE,
                &raw const change,
                size_of_val(&change),
            )
        })
    }

    fn write_setting(path: &CStr, text: &str) -> io::Result<()> {
        let file = rustix::fs::open(path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
        rustix::io::write(file, text.as_bytes())?;
        Ok(())
    }

    fn c_path(path: &Path) -> io::Result<CString> {
        Ok(CString::new(path.as_os_str().as_bytes())?)
    }

    fn checked(result: impl Into<i64>) -> io::Result<()> {
        match result.into() {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use std::io;
    use std::path::Path;
    use std::process::Command;

    use super::Bind;

    /// There is none without namespaces.
    #[derive(Debug, Clone)]
    pub enum Door {}

    impl Door {
        pub(super) fn open(_: &[Bind]) -> io::Result<Self> {
            Err(no_namespaces())
        }

        pub fn admit(&self, _: &mut Command, _: &Path) -> io::Result<()> {
            match *self {}
        }
    }

    pub(super) fn detach_thread() -> bool {
        false
    }

    pub(super) fn mount_in_thread(_: &[Bind]) -> io::Result<()> {
        Err(no_namespaces())
    }

    fn no_namespaces() -> io::Error {
        io::Error::other("only Linux has mount namespaces")
    }
}
