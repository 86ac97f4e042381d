//! Runs programs side by side from one thread, each in its own process group.
//!
//! duct starts them. Waiting is done here, since duct alone ends only the shell, waits for every
//! process that inherited a stream, and buffers without end. All three streams are sockets, as
//! they are under Claude Code, where opening `/dev/stdin` or `/dev/stderr` therefore fails.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::sync::PoisonError;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

use super::interrupt::{self, Interrupted};
use super::{Ending, Finished, Launch, OUTPUT_LIMIT, SPAWNING};

/// How long output is still read after exit, while a child holds a stream open.
const LINGER: Duration = Duration::from_millis(500);
/// How often an interrupt is looked for.
const TICK: Duration = Duration::from_millis(50);
/// How often an exit is looked for where the system cannot announce it.
const EXIT_TICK: Duration = Duration::from_millis(1);

pub fn run_all(launches: Vec<Launch>) -> Result<Vec<Finished>, Interrupted> {
    let mut children: Vec<io::Result<Child>> = launches.into_iter().map(Child::start).collect();
    while interrupt::check().is_ok() {
        let running = || {
            children
                .iter()
                .flatten()
                .filter(|child| child.elapsed.is_none())
        };
        let Some(wait) = running().map(Child::patience).min() else {
            break;
        };
        let mut watched: Vec<PollFd<'_>> = running().flat_map(Child::watched).collect();
        // Whatever ended the wait, each child is looked at next.
        _ = poll(&mut watched, Timespec::try_from(wait).ok().as_ref());
        children.iter_mut().flatten().for_each(Child::advance);
    }
    let finished = (children.into_iter())
        .map(|child| child.map_or_else(not_started, Child::finish))
        .collect();
    interrupt::check().map(|()| finished)
}

fn not_started(error: io::Error) -> Finished {
    Finished {
        ending: Ending::NotStarted(error.to_string()),
        stdout: Vec::new(),
        stderr: Vec::new(),
        elapsed: Duration::ZERO,
        left_children: false,
    }
}

struct Output {
    socket: Option<UnixStream>,
    bytes: Vec<u8>,
}

impl Output {
    fn read_available(&mut self) {
        let Some(socket) = &self.socket else { return };
        let room = (OUTPUT_LIMIT + 1).saturating_sub(self.bytes.len());
        match socket.take(room as u64).read_to_end(&mut self.bytes) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.socket = None,
        }
    }
}

struct Child {
    handle: duct::Handle,
    group: Pid,
    /// Becomes readable on exit, where the system has such a thing.
    exit_watch: Option<OwnedFd>,
    stdin: Option<UnixStream>,
    unsent: io::Cursor<Vec<u8>>,
    outputs: [Output; 2],
    started: Instant,
    deadline: Instant,
    ending: Option<Ending>,
    /// Set once there is nothing more to wait for.
    elapsed: Option<Duration>,
}

impl Child {
    fn start(launch: Launch) -> io::Result<Self> {
        let pair = || -> io::Result<(UnixStream, UnixStream)> {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_nonblocking(true)?;
            Ok((ours, theirs))
        };
        let (stdin, stdout, stderr) = (pair()?, pair()?, pair()?);
        let command = duct::cmd(launch.program, launch.args)
            .dir(launch.cwd)
            .full_env(launch.env)
            .stdin_file(stdin.1)
            .stdout_file(stdout.1)
            .stderr_file(stderr.1)
            .unchecked()
            .before_spawn(|command| {
                command.process_group(0);
                Ok(())
            });
        let (started, handle) = {
            let _spawning = SPAWNING.read().unwrap_or_else(PoisonError::into_inner);
            (Instant::now(), command.start()?)
        };
        _ = command;
        let group = (handle.pids().first())
            .and_then(|pid| Pid::from_raw(pid.cast_signed()))
            .ok_or_else(|| io::Error::other("it has no process id"))?;
        let mut child = Self {
            handle,
            group,
            exit_watch: exit_watch(group),
            stdin: Some(stdin.0),
            unsent: io::Cursor::new(launch.stdin),
            outputs: [stdout.0, stderr.0].map(|socket| Output {
                socket: Some(socket),
                bytes: Vec::new(),
            }),
            started,
            deadline: started + launch.timeout,
            ending: None,
            elapsed: None,
        };
        child.send_available();
        Ok(child)
    }

    fn watched(&self) -> impl Iterator<Item = PollFd<'_>> {
        let outputs = self.outputs.iter().flat_map(|output| &output.socket);
        (outputs.map(|socket| PollFd::new(socket, PollFlags::IN)))
            .chain(
                self.stdin
                    .iter()
                    .map(|socket| PollFd::new(socket, PollFlags::OUT)),
            )
            .chain(
                self.exit_watch
                    .iter()
                    .map(|fd| PollFd::new(fd, PollFlags::IN)),
            )
    }

    /// How long it can go without being looked at.
    fn patience(&self) -> Duration {
        let unannounced = self.exit_watch.is_none() && self.ending.is_none();
        let tick = if unannounced { EXIT_TICK } else { TICK };
        tick.min(self.deadline.saturating_duration_since(Instant::now()))
    }

    fn send_available(&mut self) {
        let Some(socket) = &mut self.stdin else {
            return;
        };
        loop {
            let sent = self.unsent.position();
            match &self.unsent.get_ref()[sent as usize..] {
                [] => break,
                rest => match socket.write(rest) {
                    Ok(more) => self.unsent.set_position(sent + more as u64),
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                    Err(_) => break,
                },
            }
        }
        _ = socket.shutdown(Shutdown::Write);
        self.stdin = None;
    }

    fn advance(&mut self) {
        if self.elapsed.is_some() {
            return;
        }
        let now = Instant::now();
        if self.ending.is_none()
            && let Ok(Some(output)) = self.handle.try_wait()
        {
            self.ending = Some(match output.status.code() {
                Some(code) => Ending::Exited(code),
                None => Ending::Signalled(output.status.signal().unwrap_or_default()),
            });
            self.exit_watch = None;
            self.deadline = now + LINGER;
        }
        self.send_available();
        self.outputs.iter_mut().for_each(Output::read_available);

        if self
            .outputs
            .iter()
            .any(|out| out.bytes.len() > OUTPUT_LIMIT)
        {
            self.stop(Ending::Flooded);
        } else if now >= self.deadline && self.ending.is_none() {
            self.stop(Ending::TimedOut);
        }
        let closed = self.outputs.iter().all(|output| output.socket.is_none());
        if self.ending.is_some() && (closed || now >= self.deadline) {
            self.elapsed = Some(now - self.started);
        }
    }

    fn stop(&mut self, ending: Ending) {
        _ = kill_process_group(self.group, Signal::KILL);
        self.ending = Some(ending);
        self.outputs.iter_mut().for_each(|out| out.socket = None);
    }

    fn finish(self) -> Finished {
        let ending = self.ending.unwrap_or(Ending::TimedOut);
        let by_itself = matches!(ending, Ending::Exited(_) | Ending::Signalled(_));
        if by_itself {
            // Children that have already exited are not worth a mention.
            while let Ok(Some(_)) = waitpgid(self.group, WaitOptions::NOHANG) {}
        }
        let survivors = kill_process_group(self.group, Signal::KILL).is_ok();
        _ = self.handle.kill();
        _ = self.handle.wait();
        while survivors && waitpgid(self.group, WaitOptions::empty()).is_ok() {}
        let [stdout, stderr] = self.outputs.map(|output| output.bytes);
        Finished {
            ending,
            stdout,
            stderr,
            elapsed: self.elapsed.unwrap_or_default(),
            left_children: by_itself && survivors,
        }
    }
}

#[cfg(target_os = "linux")]
fn exit_watch(pid: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_watch(_: Pid) -> Option<OwnedFd> {
    None
}
