//! A thread that is confined to one world and starts its programs.
//!
//! Landlock and seccomp bind a thread and its children. Confining one thread once, instead of each
//! child after a fork, keeps `posix_spawn` usable. The thread cannot clean up; its owner does.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result};

use super::interrupt::Interrupted;
use super::{Finished, Launch, Policy, Sandbox, orphans, spawn};

/// What came of programs that ran side by side.
pub struct Batch {
    pub finished: Vec<Finished>,
    /// The command lines of processes that had left their group, and were ended.
    pub daemons: Vec<String>,
}

pub struct Jail {
    requests: Sender<Vec<Launch>>,
    answers: Receiver<Result<Batch, Interrupted>>,
}

impl Jail {
    /// `world` is the folder by which its stray processes are recognised.
    pub fn new(sandbox: Sandbox, policy: Policy, world: PathBuf) -> Result<Self> {
        orphans::adopt();
        let (requests, inbox) = channel::<Vec<Launch>>();
        let (outbox, answers) = channel();
        let (ready, confined) = channel();
        std::thread::Builder::new().spawn(move || {
            let scoped = match sandbox.confine_thread(&policy) {
                Ok(scoped) => scoped,
                Err(error) => return drop(ready.send(Err(error))),
            };
            drop(ready.send(Ok(())));
            for mut launches in inbox {
                launches.iter_mut().for_each(|l| sandbox.wrap(&policy, l));
                let finished = spawn::run_all(launches);
                let daemons = orphans::end_adopted(&world, scoped);
                drop(outbox.send(finished.map(|finished| Batch { finished, daemons })));
            }
        })?;
        confined.recv()?.context("cannot confine hooks")?;
        Ok(Self { requests, answers })
    }

    /// Runs the programs side by side. Nothing that they started is running afterwards.
    pub fn run(&self, launches: Vec<Launch>) -> Result<Batch> {
        self.requests.send(launches)?;
        Ok(self.answers.recv()??)
    }
}
