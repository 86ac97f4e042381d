//! The profile that `sandbox-exec` confines a program with on macOS.
//!
//! It starts from refusing everything, so that a hook cannot have another process act for it, as
//! `open`, `osascript` and `launchctl` would. Of two rules that match, the later one wins.

use std::path::{Path, PathBuf};

/// What any command-line program needs.
const BASE: &str = r#"(version 1)
(deny default)
(allow file-read* process-exec process-fork process-info* sysctl-read user-preference-read)
(allow signal (target same-sandbox))
(allow ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow file-write* file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd")
  (literal "/dev/ptmx") (regex "^/dev/ttys[0-9]+$"))
(allow mach-lookup
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.logd")
  (global-name "com.apple.PowerManagement.control")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership"))
(allow system-socket (socket-domain AF_UNIX))
"#;

/// Sockets, name lookup and the checking of certificates.
const NETWORK: &str = r#"(allow network* system-socket)
(allow mach-lookup
  (global-name "com.apple.dnssd.service")
  (global-name "com.apple.networkd")
  (global-name "com.apple.ocspd")
  (global-name "com.apple.SecurityServer")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.trustd.agent"))
"#;

/// The per-user temp folder. `mktemp` uses it whatever TMPDIR says, and so does the `xcrun` shim
/// behind `git` and `python3`.
const USER_TEMP: &str = "^/private/var/folders/[^/]+/[^/]+/T/";
/// `mktemp` ends a name with a dot and at least this many random characters.
const RANDOM_LENGTH: usize = 8;

/// The profile that opens `writable` folders, and perhaps the network. `read_only` paths
/// stay so even in the per-user temp folder.
pub(super) fn profile(writable: &[PathBuf], read_only: &[PathBuf], network: bool) -> String {
    // Other programs keep their files in that folder too, so only those two kinds of name are open.
    let random = "[A-Za-z0-9]".repeat(RANDOM_LENGTH);
    let mut profile = format!(
        "{BASE}(allow file-write*\n  (regex \"{USER_TEMP}[^./][^/]*[.]{random}+(/.*)?$\")\n  (regex \"{USER_TEMP}xcrun_db\"))\n"
    );
    for path in read_only.iter().filter(|it| it.starts_with("/private/var")) {
        profile += &format!("(deny file-write* {})\n", subpath(path));
    }
    for path in writable {
        let inside = subpath(path);
        profile += &format!("(allow file-write* {inside})\n");
        // tsx does not start unless it can listen on a Unix socket in TMPDIR.
        profile += &format!("(allow network-bind network-inbound (local unix-socket {inside}))\n");
    }
    if network {
        profile += NETWORK;
    }
    profile
}

fn subpath(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', r"\\");
    format!("(subpath \"{}\")", path.replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn offline(writable: &str) -> String {
        profile(&[writable.into()], &[], false)
    }

    #[test]
    fn a_path_stays_text() {
        assert!(offline("/a \"b\"").contains(r#"(allow file-write* (subpath "/a \"b\""))"#));
    }

    #[rstest]
    #[case("tmp.Zx3kQ9aB", true)]
    #[case("guard.Zx3kQ9aB7c/inner/file", true)]
    #[case("xcrun_db-Zx3kQ9aB", true)]
    #[case("com.apple.mail/draft", false)]
    #[case(".tmpZx3kQ9/canary", false)]
    #[case("notes.txt", false)]
    fn only_mktemp_names_are_open_in_the_temp_folder(#[case] name: &str, #[case] open: bool) {
        let profile = offline("/world");
        let patterns = profile.split("(regex \"").skip(1);
        let patterns = patterns.map(|rest| rest.split('"').next().unwrap());
        let patterns = regex::RegexSet::new(patterns).unwrap();
        let path = format!("/private/var/folders/ab/cdef/T/{name}");
        assert_eq!(patterns.is_match(&path), open);
    }
}
