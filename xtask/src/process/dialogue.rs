//! A fenced program that is talked to line by line, and ended with all it started when dropped.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process_group};

use super::orphans::Orphans;
use super::{Fence, Launch, OUTPUT_LIMIT, spawn};

/// A longer line arrives in pieces.
const LINE_LIMIT: u64 = 64 << 20;

/// A running program. A thread of its own, the keeper, is fenced, starts it and ends it.
pub struct Dialogue {
    /// Our ends of its stdin, stdout and stderr.
    streams: [UnixStream; 3],
    /// The keeper ends the program when this is dropped.
    leash: Option<Sender<()>>,
    keeper: Option<JoinHandle<Option<i32>>>,
    stderr: Option<JoinHandle<Vec<u8>>>,
}

impl Dialogue {
    /// `hear` gets each line of stdout, then None. `launch.timeout` limits each write.
    /// `world` is the folder by which stray processes are recognised.
    pub fn start(
        mut launch: Launch,
        fence: Fence,
        world: PathBuf,
        hear: impl Fn(Option<String>) + Send + 'static,
    ) -> Result<Self> {
        let orphans = Orphans::adopt();
        let pair = UnixStream::pair;
        let (stdin, stdout, stderr) = (pair()?, pair()?, pair()?);
        stdin.0.set_write_timeout(Some(launch.timeout))?;
        let (lines, complaints) = (stdout.0.try_clone()?, stderr.0.try_clone()?);
        let theirs = [stdin.1, stdout.1, stderr.1].map(Into::into);
        let first_words = std::mem::take(&mut launch.stdin);

        let (leash, dropped) = channel();
        let (ready, started) = channel();
        let keeper = thread::Builder::new().spawn(move || {
            let start = (fence.confine_thread())
                .and_then(|scoped| Ok((spawn::start_in_group(launch, theirs, None)?, scoped)));
            let ((handle, group), scoped) = start.map_err(|error| ready.send(Err(error))).ok()?;
            _ = ready.send(Ok(()));
            _ = dropped.recv();
            let code = end(&handle, group);
            orphans.end(&world, scoped);
            code
        })?;
        let mut dialogue = Self {
            streams: [stdin.0, stdout.0, stderr.0],
            leash: Some(leash),
            keeper: Some(keeper),
            stderr: None,
        };
        started.recv()??;
        thread::Builder::new().spawn(move || read_lines(lines, hear))?;
        dialogue.stderr = Some(thread::Builder::new().spawn(|| read_start(complaints))?);
        dialogue.streams[0].write_all(&first_words)?;
        Ok(dialogue)
    }

    /// Writes one line to its stdin.
    pub fn say(&mut self, line: &str) -> io::Result<()> {
        self.streams[0].write_all(format!("{line}\n").as_bytes())
    }

    /// Ends it. Gives its exit code, if it had exited by itself, and its stderr.
    pub fn finish(&mut self) -> (Option<i32>, String) {
        self.leash = None;
        let code = self.keeper.take().and_then(|keeper| keeper.join().ok()?);
        for stream in &self.streams {
            _ = stream.shutdown(Shutdown::Both);
        }
        let stderr = self.stderr.take().and_then(|reader| reader.join().ok());
        let stderr = String::from_utf8_lossy(&stderr.unwrap_or_default()).into_owned();
        (code, stderr)
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        self.finish();
    }
}

fn end(handle: &duct::Handle, group: Pid) -> Option<i32> {
    _ = kill_process_group(group, Signal::KILL);
    _ = handle.kill();
    handle.wait().ok()?.status.code()
}

fn read_lines(stream: UnixStream, hear: impl Fn(Option<String>)) {
    let mut reader = BufReader::new(stream);
    let mut line = Vec::new();
    while let Ok(1..) = (&mut reader).take(LINE_LIMIT).read_until(b'\n', &mut line) {
        hear(Some(String::from_utf8_lossy(&line).into_owned()));
        line.clear();
    }
    hear(None);
}

/// Reads a stream to its end, and keeps the start of it.
fn read_start(mut stream: UnixStream) -> Vec<u8> {
    let mut kept = Vec::new();
    _ = (&stream).take(OUTPUT_LIMIT as u64).read_to_end(&mut kept);
    _ = io::copy(&mut stream, &mut io::sink());
    kept
}
