//! Confinement: Landlock and seccomp on Linux, `sandbox-exec` on macOS.
//!
//! It guards against accidents. Reading is not restricted, and Landlock does not cover `chmod`
//! or `utime`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Launch, seatbelt};

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";

/// What a confined program may do.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// The folders that it may write in.
    pub writable: Vec<PathBuf>,
    /// Whether it may connect to anything.
    pub network: bool,
}

/// The means by which programs are confined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sandbox {
    Landlock,
    Seatbelt,
    None,
}

impl Sandbox {
    /// Finds the sandbox of this machine by trying it.
    pub fn detect() -> Result<Self> {
        if cfg!(target_os = "macos") {
            let profile = seatbelt::profile(&[], &[], false);
            duct::cmd!(SANDBOX_EXEC, "-p", profile, "/usr/bin/true")
                .stderr_null()
                .run()?;
            return Ok(Self::Seatbelt);
        }
        std::thread::spawn(|| Self::Landlock.confine_thread(&Policy::default()))
            .join()
            .map_err(|_| anyhow::anyhow!("the probe panicked"))??;
        Ok(Self::Landlock)
    }

    /// What reports call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Landlock => "landlock",
            Self::Seatbelt => "sandbox-exec",
            Self::None => "none",
        }
    }

    /// Confines the calling thread, and all that it starts, for good. Returns whether it can now
    /// signal only the processes that descend from it.
    pub(super) fn confine_thread(self, policy: &Policy) -> Result<bool> {
        match self {
            Self::Landlock => linux::confine_thread(policy),
            Self::Seatbelt | Self::None => Ok(false),
        }
    }

    /// Confines one launch, where that is done by a wrapper program.
    pub(super) fn wrap(self, policy: &Policy, read_only: &[PathBuf], launch: &mut Launch) {
        // Behind the wrapper, a program that cannot start would look like one that failed.
        if self == Self::Seatbelt && crate::files::is_executable(&launch.program) {
            let program = std::mem::replace(&mut launch.program, SANDBOX_EXEC.into());
            let program = program.to_string_lossy().into_owned();
            let wrapper = [
                "-p".to_owned(),
                seatbelt::profile(&policy.writable, read_only, policy.network),
                program,
            ];
            launch.args.splice(0..0, wrapper);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod linux {
    pub fn confine_thread(_: &super::Policy) -> anyhow::Result<bool> {
        anyhow::bail!("this system has neither Landlock nor sandbox-exec")
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use anyhow::{Context, Result, ensure};
    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
        RulesetStatus, Scope, path_beneath_rules,
    };

    use super::Policy;
    use crate::process::seccomp;

    /// The last two are for a pseudo-terminal, which `script` and `expect` open.
    const DEVICES: [&str; 5] = [
        "/dev/null",
        "/dev/zero",
        "/dev/full",
        "/dev/ptmx",
        "/dev/pts",
    ];

    pub fn confine_thread(policy: &Policy) -> Result<bool> {
        let writing = AccessFs::from_write(ABI::V3);
        let scoped = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .scope(Scope::Signal)
            .is_ok();
        let status = Ruleset::default()
            .handle_access(writing)?
            .scope(Scope::Signal)?
            .create()?
            .add_rules(path_beneath_rules(&policy.writable, writing))?
            .add_rules(path_beneath_rules(DEVICES, writing))?
            .restrict_self()?;
        ensure!(
            status.ruleset != RulesetStatus::NotEnforced,
            "the kernel does not offer Landlock (Linux 5.13 or later, with it enabled)"
        );
        if !policy.network {
            forbid_sockets().context("the kernel refused a seccomp filter")?;
        }
        Ok(scoped)
    }

    fn forbid_sockets() -> Result<()> {
        // tsx does not start unless it can listen on a Unix stream. Without `connect`, such a
        // socket reaches nothing. io_uring can do both without the system calls.
        seccomp::refuse([
            (libc::SYS_socket, seccomp::all_but_streams(libc::AF_UNIX)?),
            (libc::SYS_connect, Vec::new()),
            (libc::SYS_io_uring_setup, Vec::new()),
        ])
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::unix::net::{UnixDatagram, UnixListener, UnixStream};

    use super::*;

    #[test]
    fn a_unix_socket_can_listen_in_the_world_and_reach_nothing() {
        let [world, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let canary = outside.path().join("canary");
        let _listener = UnixListener::bind(&canary).unwrap();
        let policy = Policy {
            writable: vec![world.path().into()],
            network: false,
        };
        let confined = std::thread::spawn(move || {
            Sandbox::Landlock.confine_thread(&policy).unwrap();
            [
                UnixListener::bind(policy.writable[0].join("own")).is_ok(),
                UnixListener::bind(canary.with_file_name("own")).is_ok(),
                UnixStream::connect(&canary).is_ok(),
                UnixDatagram::unbound().is_ok(),
                std::net::TcpListener::bind("127.0.0.1:0").is_ok(),
            ]
        });
        assert_eq!(confined.join().unwrap(), [true, false, false, false, false]);
    }
}
