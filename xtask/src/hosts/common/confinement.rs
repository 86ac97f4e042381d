//! Whether a handler failed because of the sandbox, and which config lets it work.

use super::scripts::Invocation;
use super::stderr::has_any;
use crate::host::fetchers::Warming;
use crate::outcome::{Diagnosis, Reason};

/// How uv, npm, Go and the resolver say that there is no network.
const OFFLINE_SIGNS: [&str; 8] = [
    "network was disabled",
    "Network connectivity is disabled",
    "ENOTCACHED",
    "disabled by GOPROXY=off",
    "dial tcp",
    "dial udp",
    "EAI_AGAIN",
    "Temporary failure in name resolution",
];
const REFUSAL_SIGNS: [&str; 4] = [
    "Permission denied",
    "EACCES",
    "Operation not permitted",
    "Read-only file system",
];

/// Reads stderr for it. The cause is a sentence of its own.
pub fn hint(stderr: &str, invocation: &Invocation<'_>) -> Option<Diagnosis> {
    if has_any(stderr, &OFFLINE_SIGNS) {
        let cause = "Hooks have no network here";
        return Some(Diagnosis::new(
            Reason::NoNetwork,
            cause,
            fetch_first(invocation),
        ));
    }
    let refused = stderr.lines().find(|line| has_any(line, &REFUSAL_SIGNS))?;
    // A world may itself lie under /tmp.
    let world = invocation.home.parent().unwrap_or(invocation.home);
    let names_tmp = refused
        .replace(&*world.to_string_lossy(), "")
        .contains("/tmp/");
    Some(Diagnosis::new(
        Reason::Confined,
        "The sandbox lets hooks write only inside the world, and connect to no socket",
        match names_tmp {
            true => {
                "have it use ${TMPDIR:-/tmp}, or add `writable: [/tmp]` to hookproof.yaml, which gives each scenario an empty /tmp of its own"
            }
            false => {
                "write under $TMPDIR or $HOME, add the folder to `writable` in hookproof.yaml, or set `network: true`"
            }
        },
    ))
}

fn fetch_first(invocation: &Invocation<'_>) -> String {
    let mut warming = Warming::default();
    warming.add(&invocation.label, &invocation.scripts(), invocation.project);
    match warming.to_yaml() {
        Some(keys) => format!("fetch what it needs first. Add to hookproof.yaml:\n{keys}"),
        None => "fetch what it needs in `prepare`, and name the cache that holds it under `writable`, in hookproof.yaml; or set `network: true`".into(),
    }
}
