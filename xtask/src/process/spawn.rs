//! Runs programs side by side from one thread, each in its own process group.
//!
//! duct starts them. Waiting is done here, since duct alone ends only the shell, waits for every
//! process that inherited a stream, and buffers without end. A [`Child`] is one running program,
//! which [`run_all`] advances whenever one of its descriptors is ready.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

use super::limits::Allowance;
use super::scratch::Door;
use super::{Ending, Env, Finished, Launch, OUTPUT_LIMIT, OwnFailure, interrupt, pause};
use super::{Streams, Wait, Wiring};

/// How long output is still read after exit, while a child holds a stream open.
const LINGER: Duration = Duration::from_millis(500);
/// How often an interrupt is looked for.
const TICK: Duration = Duration::from_millis(50);
/// How long output is left to gather at first. Most programs have exited by then, and so wake us
/// once, and not for each write and each stream that closes.
const GATHER: Duration = Duration::from_millis(10);
/// How often an exit is looked for where the system cannot announce it.
const EXIT_TICK: Duration = Duration::from_millis(1);

/// Runs each launch to its end. Fails on an interrupt, and where the system has no room for one.
pub fn run_all(
    launches: Vec<Launch>,
    wiring: Wiring,
    door: Option<&Door>,
) -> Result<Vec<Finished>> {
    let _allowance = Allowance::for_programs(launches.len());
    let mut children: Vec<io::Result<Child>> = (launches.into_iter())
        .map(|launch| Child::start(launch, wiring, door))
        .collect();
    let shortage = (children.iter()).find_map(|child| OwnFailure::of_io(child.as_ref().err()?));
    while shortage.is_none() && interrupt::check().is_ok() && wait_for_any(&children) {
        children.iter_mut().flatten().for_each(Child::advance);
    }
    let finished = (children.into_iter())
        .map(|child| child.map_or_else(not_started, Child::finish))
        .collect();
    interrupt::check()?;
    match shortage {
        Some(shortage) => Err(shortage.into()),
        None => Ok(finished),
    }
}

/// Sleeps until some child may have news. False once there is none to wait for.
fn wait_for_any(children: &[io::Result<Child>]) -> bool {
    let running = children.iter().flatten().filter(|it| it.elapsed.is_none());
    let Some(patience) = running.clone().map(Child::patience).min() else {
        return false;
    };
    let mut watched: Vec<PollFd<'_>> = running.flat_map(Child::watched).collect();
    // Whatever ended the wait, each child is looked at next.
    _ = poll(&mut watched, Timespec::try_from(patience).ok().as_ref());
    true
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

/// The two ends of one of a program's streams.
struct Channel {
    reader: OwnedFd,
    writer: OwnedFd,
}

impl Channel {
    fn open(streams: Streams) -> io::Result<Self> {
        let (reader, writer) = match streams {
            Streams::Sockets => UnixStream::pair().map(|(a, b)| (a.into(), b.into()))?,
            Streams::Pipes => io::pipe().map(|(a, b)| (a.into(), b.into()))?,
        };
        Ok(Self { reader, writer })
    }
}

/// Our end of a channel, on which no call waits.
fn our_end(end: OwnedFd) -> io::Result<File> {
    rustix::io::ioctl_fionbio(&end, true)?;
    Ok(end.into())
}

/// Starts the program in a group of its own, with these as its stdin, stdout and stderr.
pub(super) fn start_in_group(
    launch: Launch,
    [stdin, stdout, stderr]: [OwnedFd; 3],
    door: Option<&Door>,
) -> io::Result<(duct::Handle, Pid)> {
    let (door, cwd, env) = (door.cloned(), launch.cwd.clone(), launch.env);
    let command = duct::cmd(launch.program, launch.args)
        .dir(launch.cwd)
        // duct would copy every variable twice more.
        .full_env(Env::new())
        .stdin_file(stdin)
        .stdout_file(stdout)
        .stderr_file(stderr)
        .unchecked()
        .before_spawn(move |command| {
            command.envs(&env).process_group(0);
            door.iter().try_for_each(|door| door.admit(command, &cwd))
        });
    let handle = {
        let _spawning = pause::leave_to_spawn();
        command.start()?
    };
    let group = (handle.pids().first())
        .and_then(|pid| Pid::from_raw(pid.cast_signed()))
        .ok_or_else(|| io::Error::other("it has no process id"))?;
    Ok((handle, group))
}

/// What is still to be written to a program's stdin.
struct Input {
    /// None once it is closed.
    stream: Option<File>,
    unsent: io::Cursor<Vec<u8>>,
}

impl Input {
    fn new(end: OwnedFd, bytes: Vec<u8>) -> io::Result<Self> {
        Ok(Self {
            stream: Some(our_end(end)?),
            unsent: io::Cursor::new(bytes),
        })
    }

    fn send_available(&mut self) {
        let Some(stream) = &mut self.stream else {
            return;
        };
        loop {
            let sent = self.unsent.position();
            match &self.unsent.get_ref()[sent as usize..] {
                [] => break,
                rest => match stream.write(rest) {
                    Ok(more) => self.unsent.set_position(sent + more as u64),
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                    Err(_) => break,
                },
            }
        }
        // A socket then ends at once, though a child that is being forked may hold a copy.
        _ = rustix::net::shutdown(stream, rustix::net::Shutdown::Write);
        self.stream = None;
    }
}

/// What a program has written to one stream.
struct Output {
    /// None once it is closed.
    stream: Option<File>,
    bytes: Vec<u8>,
}

impl Output {
    fn new(end: OwnedFd) -> io::Result<Self> {
        Ok(Self {
            stream: Some(our_end(end)?),
            bytes: Vec::new(),
        })
    }

    fn read_available(&mut self) {
        let Some(stream) = &self.stream else { return };
        let room = (OUTPUT_LIMIT + 1).saturating_sub(self.bytes.len());
        match stream.take(room as u64).read_to_end(&mut self.bytes) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.stream = None,
        }
    }
}

struct Child {
    handle: duct::Handle,
    group: Pid,
    /// Becomes readable on exit, where the system has such a thing.
    exit_watch: Option<OwnedFd>,
    input: Input,
    outputs: [Output; 2],
    /// True until it is first looked at: see [`GATHER`].
    is_gathering: bool,
    wait: Wait,
    started: Instant,
    deadline: Instant,
    ending: Option<Ending>,
    /// Set once there is nothing more to wait for.
    elapsed: Option<Duration>,
}

impl Child {
    fn start(mut launch: Launch, wiring: Wiring, door: Option<&Door>) -> io::Result<Self> {
        let Wiring { streams, wait } = wiring;
        let timeout = launch.timeout;
        let stdin = Channel::open(streams)?;
        let stdout = Channel::open(streams)?;
        let stderr = Channel::open(streams)?;
        let mut input = Input::new(stdin.writer, std::mem::take(&mut launch.stdin))?;
        // Sent first, so that the program need not wait for this thread to run again.
        input.send_available();
        let outputs = [Output::new(stdout.reader)?, Output::new(stderr.reader)?];
        let theirs = [stdin.reader, stdout.writer, stderr.writer];
        let started = Instant::now();
        let (handle, group) = start_in_group(launch, theirs, door)?;
        Ok(Self {
            handle,
            group,
            exit_watch: exit_watch(group),
            input,
            outputs,
            is_gathering: true,
            wait,
            started,
            deadline: Instant::now() + timeout,
            ending: None,
            elapsed: None,
        })
    }

    fn watched(&self) -> impl Iterator<Item = PollFd<'_>> {
        let outputs = self.outputs.iter().flat_map(|output| &output.stream);
        let outputs = outputs.filter(|_| !self.is_gathering);
        (outputs.map(|stream| PollFd::new(stream, PollFlags::IN)))
            .chain((self.input.stream.iter()).map(|stream| PollFd::new(stream, PollFlags::OUT)))
            .chain((self.exit_watch.iter()).map(|watch| PollFd::new(watch, PollFlags::IN)))
    }

    /// How long it can go without being looked at.
    fn patience(&self) -> Duration {
        let unannounced = self.exit_watch.is_none() && self.ending.is_none();
        let tick = match (unannounced, self.is_gathering) {
            (true, _) => EXIT_TICK,
            (false, true) => GATHER,
            (false, false) => TICK,
        };
        tick.min(self.deadline.saturating_duration_since(Instant::now()))
    }

    /// Takes in whatever has happened since it was last looked at.
    fn advance(&mut self) {
        if self.elapsed.is_some() {
            return;
        }
        let now = Instant::now();
        self.is_gathering = false;
        self.notice_exit(now);
        self.input.send_available();
        self.outputs.iter_mut().for_each(Output::read_available);

        let is_late = now >= self.deadline;
        let is_awaited =
            self.ending.is_none() || (self.wait == Wait::ForStreams && !self.has_closed());
        if self.outputs.iter().any(|it| it.bytes.len() > OUTPUT_LIMIT) {
            self.stop(Ending::Flooded);
        } else if is_late && is_awaited {
            self.stop(Ending::TimedOut);
        }
        if self.ending.is_some() && (is_late || self.has_closed()) {
            self.elapsed = Some(now - self.started);
        }
    }

    fn notice_exit(&mut self, now: Instant) {
        if self.ending.is_none()
            && let Ok(Some(output)) = self.handle.try_wait()
        {
            self.ending = Some(match output.status.code() {
                Some(code) => Ending::Exited(code),
                None => Ending::Signalled(output.status.signal().unwrap_or_default()),
            });
            self.exit_watch = None;
            if self.wait == Wait::ForExit {
                self.deadline = now + LINGER;
            }
        }
    }

    fn has_closed(&self) -> bool {
        self.outputs.iter().all(|output| output.stream.is_none())
    }

    fn stop(&mut self, ending: Ending) {
        _ = kill_process_group(self.group, Signal::KILL);
        self.ending = Some(ending);
        self.outputs.iter_mut().for_each(|out| out.stream = None);
    }

    /// Ends what is left of its group.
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
