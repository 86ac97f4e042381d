//! Wall time, CPU time and peak memory of child processes.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

/// What one piece of work took.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    pub cpu: f64,
    /// The peak resident size of the command, or of its largest child. Only [`run`] gives it.
    pub megabytes: f64,
}

/// Runs the contenders in turns, and gives each one's median by wall time.
pub fn in_turns<const N: usize>(
    rounds: usize,
    contenders: [&dyn Fn() -> Result<Sample>; N],
) -> Result<[Sample; N]> {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (contender, samples) in contenders.iter().zip(&mut samples) {
            samples.push(contender()?);
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        samples[samples.len() / 2]
    }))
}

/// Times work that this process does, with the children that it waits for.
pub fn timed(work: impl FnOnce() -> Result<()>) -> Result<Sample> {
    let (started, before) = (Instant::now(), cpu_so_far());
    work()?;
    Ok(Sample {
        seconds: started.elapsed().as_secs_f64(),
        cpu: cpu_so_far() - before,
        megabytes: 0.0,
    })
}

/// Fails unless the command succeeds, so that a broken run cannot look fast.
pub fn run(command: &mut Command) -> Result<Sample> {
    run_to(0, command)
}

/// Fails unless the command exits with this code.
pub fn run_to(code: i32, command: &mut Command) -> Result<Sample> {
    let mut output = tempfile::tempfile()?;
    command
        .env_remove("CI")
        .env_remove("GITHUB_ACTIONS")
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?);
    let started = Instant::now();
    let pid = command.spawn()?.id().cast_signed();
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and `wait4` only writes to it and to `status`.
    let (waited, usage) = unsafe {
        let mut usage = std::mem::zeroed();
        (libc::wait4(pid, &mut status, 0, &mut usage), usage)
    };
    let seconds = started.elapsed().as_secs_f64();
    let mut said = String::new();
    output.rewind()?;
    output.read_to_string(&mut said)?;
    let has_code = waited == pid && libc::WIFEXITED(status) && libc::WEXITSTATUS(status) == code;
    ensure!(has_code, "{command:?} did not exit {code}: {said}");
    let unit = if cfg!(target_os = "macos") { 1e6 } else { 1e3 };
    Ok(Sample {
        seconds,
        cpu: cpu_of(&usage),
        megabytes: usage.ru_maxrss as f64 / unit,
    })
}

fn cpu_so_far() -> f64 {
    let usages = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
        // SAFETY: all zeros is a valid `rusage`, and `getrusage` only writes to it.
        unsafe {
            let mut usage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        }
    });
    usages.iter().map(cpu_of).sum()
}

fn cpu_of(usage: &libc::rusage) -> f64 {
    let times = [usage.ru_utime, usage.ru_stime].into_iter();
    times
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum()
}
