//! Change notification, so that a large world need not be walked after every scenario.
//!
//! A [`Lookout`] names the paths that may have changed. Where it cannot be sure, as on a system
//! without inotify, it names the whole world.
//!
//! A watch on a folder misses a write through a hard link that lies elsewhere. A watch on each
//! file does not, but costs more. So a large world starts with its folders watched, is walked once
//! a link may have come and gone, and then has its files watched too, if the system has room.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use platform::Watcher;

/// A world of more paths than this is dear to walk.
const SMALL_WORLD: usize = 1000;

/// How complete the news from a watcher is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
enum News {
    Complete,
    /// A name was removed or a folder was made, either of which can hide a hard link.
    MayHideLinks,
    Incomplete,
}

/// Knows where a world may have been touched.
pub struct Lookout {
    watcher: Option<Watcher>,
    has_started: bool,
    watches_files: bool,
    wants_files: bool,
    /// Hooks can write outside the world, where no watch sees a link.
    has_outlets: bool,
    /// Paths at or under which something may differ. The empty one is the whole world.
    suspects: BTreeSet<PathBuf>,
}

impl Lookout {
    /// One that suspects everything until it is started.
    pub fn new(has_outlets: bool) -> Self {
        Self {
            watcher: None,
            has_started: false,
            watches_files: false,
            wants_files: false,
            has_outlets,
            suspects: BTreeSet::new(),
        }
    }

    /// Whether to start before the first scenario. A small world that is used once is walked in
    /// less time than it takes to close a watcher.
    pub fn is_needed_at_once(paths: usize) -> bool {
        paths > SMALL_WORLD
    }

    pub fn suspects(&self) -> &BTreeSet<PathBuf> {
        &self.suspects
    }

    /// Takes in what has happened since the last call.
    pub fn listen(&mut self) {
        let news = match &mut self.watcher {
            Some(watcher) => watcher.drain(&mut self.suspects),
            None => News::Incomplete,
        };
        if news == News::Incomplete {
            self.suspects.insert(PathBuf::new());
        } else if news == News::MayHideLinks || self.has_outlets {
            self.suspect_links();
        }
    }

    /// Reckons with a hard link. Returns whether that has added a suspect.
    pub fn suspect_links(&mut self) -> bool {
        self.wants_files = true;
        !self.watches_files && self.suspects.insert(PathBuf::new())
    }

    /// Clears the suspects of a world of so many paths, which has just been repaired. Everything
    /// at and under the returned paths must then be given to [`Self::watch`].
    pub fn start_over(&mut self, paths: usize) -> BTreeSet<PathBuf> {
        let mut unwatched = std::mem::take(&mut self.suspects);
        if !std::mem::replace(&mut self.has_started, true) {
            self.watcher = Watcher::new();
            unwatched.insert(PathBuf::new());
        }
        let Some(watcher) = &mut self.watcher else {
            return BTreeSet::new();
        };
        // What is queued now is the repair's own doing.
        watcher.drain(&mut BTreeSet::new());
        let wants_files = self.wants_files || paths <= SMALL_WORLD;
        if wants_files && !self.watches_files && watcher.reserve(paths) {
            self.watches_files = true;
            unwatched.insert(PathBuf::new());
        }
        unwatched
    }

    /// Watches `root/path`, if paths of its kind are watched.
    pub fn watch(&mut self, root: &Path, path: &Path, is_folder: bool) {
        if (is_folder || self.watches_files)
            && let Some(watcher) = &mut self.watcher
            && !watcher.add(root, path)
        {
            self.watcher = None;
        }
    }
}

#[cfg(target_os = "linux")]
mod platform {
    use std::collections::{BTreeSet, HashMap};
    use std::ffi::OsStr;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

    use super::News;

    /// The watches that may still go to files: half of the user's, so that editors keep theirs.
    static ROOM: LazyLock<AtomicUsize> = LazyLock::new(|| {
        let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches");
        let limit = limit.ok().and_then(|text| text.trim().parse().ok());
        AtomicUsize::new(limit.unwrap_or(8192) / 2)
    });

    pub struct Watcher {
        inotify: OwnedFd,
        paths: HashMap<i32, PathBuf>,
        reserved: usize,
    }

    impl Watcher {
        pub fn new() -> Option<Self> {
            Some(Self {
                inotify: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
                paths: HashMap::new(),
                reserved: 0,
            })
        }

        /// Sets room aside for so many watches. False if there is not enough.
        pub fn reserve(&mut self, watches: usize) -> bool {
            let taken = ROOM.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(watches));
            taken.map(|_| self.reserved += watches).is_ok()
        }

        /// Watches `root/path`. False when the system's limit is reached.
        pub fn add(&mut self, root: &Path, path: &Path) -> bool {
            let changes = WatchFlags::MODIFY
                | WatchFlags::ATTRIB
                | WatchFlags::CLOSE_WRITE
                | WatchFlags::CREATE
                | WatchFlags::DELETE
                | WatchFlags::MOVE
                | WatchFlags::DONT_FOLLOW;
            inotify::add_watch(&self.inotify, root.join(path), changes)
                .map(|watch| self.paths.insert(watch, path.into()))
                .is_ok()
        }

        /// Adds the paths that were touched since the last call.
        pub(super) fn drain(&mut self, touched: &mut BTreeSet<PathBuf>) -> News {
            let mut buffer = [MaybeUninit::uninit(); 8192];
            let mut reader = inotify::Reader::new(&self.inotify, &mut buffer);
            let mut news = News::Complete;
            loop {
                let event = match reader.next() {
                    Ok(event) => event,
                    Err(rustix::io::Errno::AGAIN) => return news,
                    Err(_) => return News::Incomplete,
                };
                news = news.max(news_of(event.events()));
                if event.events().contains(ReadFlags::IGNORED) {
                    self.paths.remove(&event.wd());
                } else if let Some(path) = self.paths.get(&event.wd()) {
                    touched.insert(match event.file_name() {
                        Some(name) => path.join(OsStr::from_bytes(name.to_bytes())),
                        None => path.clone(),
                    });
                }
            }
        }
    }

    impl Drop for Watcher {
        fn drop(&mut self) {
            ROOM.fetch_add(self.reserved, Relaxed);
        }
    }

    fn news_of(event: ReadFlags) -> News {
        let removals = ReadFlags::DELETE | ReadFlags::MOVED_FROM | ReadFlags::MOVED_TO;
        if event.contains(ReadFlags::QUEUE_OVERFLOW) {
            News::Incomplete
        } else if event.intersects(removals) || event.contains(ReadFlags::CREATE | ReadFlags::ISDIR)
        {
            News::MayHideLinks
        } else {
            News::Complete
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};

    use super::News;

    pub enum Watcher {}

    impl Watcher {
        pub fn new() -> Option<Self> {
            None
        }

        pub fn reserve(&mut self, _: usize) -> bool {
            match *self {}
        }

        pub fn add(&mut self, _: &Path, _: &Path) -> bool {
            match *self {}
        }

        pub(super) fn drain(&mut self, _: &mut BTreeSet<PathBuf>) -> News {
            match *self {}
        }
    }
}
