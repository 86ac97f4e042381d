//! Change notification, so that a large world need not be walked after every scenario.

pub use platform::Watcher;

#[cfg(target_os = "linux")]
mod platform {
    use std::collections::{BTreeSet, HashMap};
    use std::ffi::OsStr;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

    pub struct Watcher {
        inotify: OwnedFd,
        folders: HashMap<i32, PathBuf>,
    }

    impl Watcher {
        pub fn new() -> Option<Self> {
            let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
            Some(Self {
                inotify,
                folders: HashMap::new(),
            })
        }

        /// Watches `root/folder`. False when the system's limit is reached.
        pub fn add(&mut self, root: &Path, folder: &Path) -> bool {
            let changes = WatchFlags::MODIFY
                | WatchFlags::ATTRIB
                | WatchFlags::CLOSE_WRITE
                | WatchFlags::CREATE
                | WatchFlags::DELETE
                | WatchFlags::MOVE
                | WatchFlags::DONT_FOLLOW;
            let watch = inotify::add_watch(&self.inotify, root.join(folder), changes);
            watch
                .map(|watch| self.folders.insert(watch, folder.into()))
                .is_ok()
        }

        /// Adds the paths that were touched since the last call. False if some may be missing.
        pub fn drain(&mut self, touched: &mut BTreeSet<PathBuf>) -> bool {
            let mut buffer = [MaybeUninit::uninit(); 8192];
            let mut reader = inotify::Reader::new(&self.inotify, &mut buffer);
            let mut complete = true;
            loop {
                let event = match reader.next() {
                    Ok(event) => event,
                    Err(error) => return complete && error == rustix::io::Errno::AGAIN,
                };
                complete &= !event.events().contains(ReadFlags::QUEUE_OVERFLOW);
                if event.events().contains(ReadFlags::IGNORED) {
                    self.folders.remove(&event.wd());
                } else if let Some(folder) = self.folders.get(&event.wd()) {
                    touched.insert(match event.file_name() {
                        Some(name) => folder.join(OsStr::from_bytes(name.to_bytes())),
                        None => folder.clone(),
                    });
                }
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};

    pub enum Watcher {}

    impl Watcher {
        pub fn new() -> Option<Self> {
            None
        }

        pub fn add(&mut self, _: &Path, _: &Path) -> bool {
            match *self {}
        }

        pub fn drain(&mut self, _: &mut BTreeSet<PathBuf>) -> bool {
            match *self {}
        }
    }
}
