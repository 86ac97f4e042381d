//! A thread that is confined to one world and starts its programs.
//!
//! Landlock and seccomp bind a thread and its children. Confining one thread once, instead of each
//! child after a fork, keeps `posix_spawn` usable. The thread cannot clean up; its owner does.
//! An [`Enclosure`] says what a [`Jail`] holds its programs to.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result};

use super::orphans::Orphans;
use super::scratch::{Door, Request, SHM, Scratch};
use super::{Finished, Launch, OwnFailure, Policy, Sandbox, Wiring, spawn};

/// What came of programs that ran side by side.
pub struct Batch {
    /// In the order of the launches.
    pub finished: Vec<Finished>,
    /// The command lines of processes that had left their group, and were ended.
    pub daemons: Vec<String>,
}

/// Where a jail's programs live, and what they may reach.
pub struct Enclosure {
    pub sandbox: Sandbox,
    pub policy: Policy,
    /// The folder by which its stray processes are recognised.
    pub world: PathBuf,
    /// An unused path outside the world, for its own `/dev/shm` and `/tmp`.
    pub scratch: PathBuf,
    /// Whether it gets a `/tmp` of its own.
    pub own_tmp: bool,
    /// Real paths that programs read and must not write, wherever those happen to be.
    pub read_only: Vec<PathBuf>,
}

/// The owner's handle on the thread, which ends when this is dropped.
pub struct Jail {
    requests: Sender<(Vec<Launch>, Wiring)>,
    answers: Receiver<Result<Batch>>,
    scratch: Scratch,
}

impl Jail {
    /// Starts the thread, and waits until it is confined.
    pub fn start(enclosure: Enclosure) -> Result<Self> {
        let (requests, inbox) = channel();
        let (outbox, answers) = channel();
        let (ready, confined) = channel();
        std::thread::Builder::new().spawn(move || match Inmate::confine(enclosure) {
            Err(error) => drop(ready.send(Err(error))),
            Ok(inmate) => {
                drop(ready.send(Ok(inmate.scratch.clone())));
                for (launches, wiring) in inbox {
                    drop(outbox.send(inmate.run(launches, wiring)));
                }
            }
        })?;
        let scratch = confined.recv()?.context(OwnFailure::Confinement)?;
        Ok(Self {
            requests,
            answers,
            scratch,
        })
    }

    /// Runs the programs side by side. Nothing that they started is running afterwards.
    pub fn run(&self, launches: Vec<Launch>, wiring: Wiring) -> Result<Batch> {
        self.requests.send((launches, wiring))?;
        self.answers.recv()?
    }

    /// Empties its own `/dev/shm` and `/tmp`, for the next scenario.
    pub fn tidy(&self) -> io::Result<()> {
        self.scratch.empty()
    }
}

/// The thread's side of a jail.
struct Inmate {
    enclosure: Enclosure,
    scratch: Scratch,
    door: Option<Door>,
    orphans: Orphans,
    /// Whether the thread can signal only its own descendants.
    scoped: bool,
}

impl Inmate {
    /// Confines the calling thread for good.
    fn confine(mut enclosure: Enclosure) -> Result<Self> {
        let (scratch, door) = Scratch::enter(&Request {
            folder: &enclosure.scratch,
            own_tmp: enclosure.own_tmp,
            read_only: &enclosure.read_only,
            writable: &enclosure.policy.writable,
        })?;
        let writable = &mut enclosure.policy.writable;
        writable.extend(scratch.folders().cloned());
        // Opening the real one would open a project or a work folder that is kept in it.
        let shm_is_free = !enclosure.read_only.iter().any(|it| it.starts_with(SHM));
        if cfg!(target_os = "linux") && shm_is_free {
            writable.push(SHM.into());
        }
        Ok(Self {
            scoped: enclosure.sandbox.confine_thread(&enclosure.policy)?,
            enclosure,
            scratch,
            door,
            orphans: Orphans::adopt(),
        })
    }

    fn run(&self, mut launches: Vec<Launch>, wiring: Wiring) -> Result<Batch> {
        let enclosure = &self.enclosure;
        for launch in &mut launches {
            (enclosure.sandbox).wrap(&enclosure.policy, &enclosure.read_only, launch);
        }
        let finished = spawn::run_all(launches, wiring, self.door.as_ref());
        let daemons = self.orphans.end(&enclosure.world, self.scoped);
        Ok(Batch {
            finished: finished?,
            daemons,
        })
    }
}
