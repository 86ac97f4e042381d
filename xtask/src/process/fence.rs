//! Confinement for a program that needs one TCP port, and must not read certain files.
//!
//! A [`Fence`] is laid over the usual sandbox, for the real host in live mode.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Policy, Sandbox};

/// What a fenced program may write, read and connect to.
#[derive(Debug, Clone, Default)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub struct Fence {
    pub writable: Vec<PathBuf>,
    /// Besides what is writable. Folders can be listed anywhere.
    pub readable: Vec<PathBuf>,
    /// The only port that it may connect to. Landlock cannot tie that to an address.
    pub port: u16,
}

impl Fence {
    /// Fails where this machine cannot enforce a fence in full.
    pub fn probe() -> Result<()> {
        std::thread::spawn(|| Self::default().confine_thread().map(drop))
            .join()
            .map_err(|_| anyhow::anyhow!("the probe panicked"))?
    }

    /// As [`Sandbox::confine_thread`].
    pub(super) fn confine_thread(&self) -> Result<bool> {
        linux::restrict(self)?;
        Sandbox::Landlock.confine_thread(&Policy {
            writable: self.writable.clone(),
            network: true,
        })
    }
}

/// Paths that cover the file system except for `hidden`, since Landlock can only allow.
/// `hidden` must be absolute, with no link among its folders.
pub fn everything_but(hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut above: Vec<&Path> = (hidden.iter())
        .flat_map(|path| path.ancestors().skip(1))
        .filter(|folder| !hidden.iter().any(|path| folder.starts_with(path)))
        .collect();
    above.sort_unstable();
    above.dedup();
    (above.iter())
        .flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten())
        // A rule on a link would allow what it leads to.
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .map(|entry| entry.path())
        .filter(|path| !hidden.iter().any(|hidden| hidden.starts_with(path)))
        .collect()
}

#[cfg(not(target_os = "linux"))]
mod linux {
    pub fn restrict(_: &super::Fence) -> anyhow::Result<()> {
        anyhow::bail!("this system is not Linux")
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use anyhow::{Context, Result};
    use landlock::{
        AccessFs, AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr,
        RulesetCreatedAttr, path_beneath_rules,
    };
    use seccompiler::SeccompCmpOp::Ne;
    use seccompiler::SeccompRule;

    use super::Fence;
    use crate::process::seccomp::{Test, all_but_streams, masked, refuse, rule};

    pub fn restrict(fence: &Fence) -> Result<()> {
        // A layer that does not grant `Refer` forbids every move between folders.
        let in_writable = AccessFs::ReadFile | AccessFs::Refer;
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessNet::ConnectTcp | AccessNet::BindTcp)
            .context("the kernel's Landlock cannot restrict TCP")?
            .handle_access(in_writable)?
            .create()?
            .add_rule(NetPort::new(fence.port, AccessNet::ConnectTcp))?
            .add_rules(path_beneath_rules(&fence.readable, AccessFs::ReadFile))?
            .add_rules(path_beneath_rules(&fence.writable, in_writable))?
            .restrict_self()?;
        allow_only_tcp_clients().context("the kernel refused a seccomp filter")
    }

    /// Closes the ways onto a network that Landlock does not watch.
    fn allow_only_tcp_clients() -> Result<()> {
        let mut sockets = all_but_streams(libc::AF_INET)?;
        sockets.push(rule(&[0, libc::IPPROTO_TCP].map(|value| Test {
            argument: 2,
            is: Ne,
            value,
        }))?);
        // TCP Fast Open connects without `connect`, and `listen` binds without `bind`.
        refuse([
            (libc::SYS_socket, sockets),
            (libc::SYS_sendto, fast_open(3)?),
            (libc::SYS_sendmsg, fast_open(2)?),
            (libc::SYS_sendmmsg, fast_open(3)?),
            (libc::SYS_listen, Vec::new()),
            (libc::SYS_io_uring_setup, Vec::new()),
        ])
    }

    /// Holds where the argument at `index` has the flag for TCP Fast Open.
    fn fast_open(index: u8) -> Result<Vec<SeccompRule>> {
        let flag = libc::MSG_FASTOPEN;
        Ok(vec![rule(&[Test {
            argument: index,
            is: masked(flag),
            value: flag,
        }])?])
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::ErrorKind::PermissionDenied;
    use std::net::{TcpListener, TcpStream, UdpSocket};
    use std::os::unix::net::UnixDatagram;

    use super::*;

    fn inside(fence: Fence, test: impl FnOnce() + Send) {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                fence.confine_thread().unwrap();
                test();
            });
        });
    }

    #[test]
    fn only_the_one_port_can_be_reached() {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [ours, other] = [0, 1].map(|index| listeners[index].local_addr().unwrap());
        let fence = Fence {
            port: ours.port(),
            ..Fence::default()
        };
        inside(fence, || {
            TcpStream::connect(ours).unwrap();
            let refusals = [
                TcpStream::connect(other).map(drop),
                TcpListener::bind("127.0.0.1:0").map(drop),
                UdpSocket::bind("127.0.0.1:0").map(drop),
                UnixDatagram::unbound().map(drop),
            ];
            let kinds = refusals.map(|result| result.unwrap_err().kind());
            assert_eq!(kinds, [PermissionDenied; 4]);
        });
    }

    #[test]
    fn a_hidden_file_cannot_be_read_even_through_a_link() {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().canonicalize().unwrap();
        for folder in ["secret", "world/inner"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        for file in ["secret/key", "plain"] {
            fs::write(root.join(file), "text").unwrap();
        }
        std::os::unix::fs::symlink("secret", root.join("link")).unwrap();
        let fence = Fence {
            writable: vec![root.join("world")],
            readable: everything_but(&[root.join("secret"), root.join("secret/deep/er")]),
            port: 0,
        };
        inside(fence, || {
            fs::copy(root.join("plain"), root.join("world/copy")).unwrap();
            fs::rename(root.join("world/copy"), root.join("world/inner/copy")).unwrap();
            let refusals = [
                fs::read(root.join("secret/key")).map(drop),
                fs::read(root.join("link/key")).map(drop),
                fs::write(root.join("plain"), ""),
            ];
            let kinds = refusals.map(|result| result.unwrap_err().kind());
            assert_eq!(kinds, [PermissionDenied; 3]);
        });
    }
}
