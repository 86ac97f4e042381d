//! Wall time, CPU time and peak memory of child processes.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    pub cpu: f64,
    /// The peak of the largest process so far.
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

pub fn timed(work: impl FnOnce() -> Result<()>) -> Result<Sample> {
    let cpu = || {
        let all = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN]
            .map(usage)
            .map(|usage| [usage.ru_utime, usage.ru_stime]);
        all.as_flattened()
            .iter()
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
            .sum::<f64>()
    };
    let (started, before) = (Instant::now(), cpu());
    work()?;
    let unit = if cfg!(target_os = "macos") { 1e6 } else { 1e3 };
    Ok(Sample {
        seconds: started.elapsed().as_secs_f64(),
        cpu: cpu() - before,
        megabytes: usage(libc::RUSAGE_CHILDREN).ru_maxrss as f64 / unit,
    })
}

/// Fails unless the command succeeds, so that a broken run cannot look fast.
pub fn run(command: &mut Command) -> Result<Sample> {
    timed(|| {
        let output = command
            .env_remove("CI")
            .env_remove("GITHUB_ACTIONS")
            .stdin(Stdio::null())
            .output()?;
        let said = [output.stdout, output.stderr].concat();
        ensure!(
            output.status.success(),
            "{command:?} failed: {}",
            String::from_utf8_lossy(&said)
        );
        Ok(())
    })
}

fn usage(who: libc::c_int) -> libc::rusage {
    // SAFETY: all zeros is a valid `rusage`, and `getrusage` only writes to it.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    }
}
