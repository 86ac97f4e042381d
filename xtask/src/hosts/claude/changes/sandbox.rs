//! Changes to the settings of Claude Code's own sandbox for Bash. It is not modelled, so they are
//! judged by what each key is documented to do, and come with no witness.

use serde_json::Value;

use super::pair::Pair;
use crate::host::Change;

/// How a key loosens the sandbox.
#[derive(Clone, Copy)]
enum Loosens {
    /// By taking this value, where `default` is the one that it has when it is not set.
    As {
        value: bool,
        default: bool,
    },
    ByGaining,
    ByLosing,
}

const ALLOWING: Loosens = Loosens::As {
    value: true,
    default: false,
};
const ALLOWING_BY_DEFAULT: Loosens = Loosens::As {
    value: true,
    default: true,
};
const ENFORCING: Loosens = Loosens::As {
    value: false,
    default: false,
};

fn way_of(key: &str) -> Option<Loosens> {
    Some(match key {
        "enabled"
        | "failIfUnavailable"
        | "allowManagedDomainsOnly"
        | "allowManagedReadPathsOnly" => ENFORCING,
        "allowUnsandboxedCommands" | "autoAllowBashIfSandboxed" => ALLOWING_BY_DEFAULT,
        "allowAllUnixSockets"
        | "allowLocalBinding"
        | "enableWeakerNestedSandbox"
        | "enableWeakerNetworkIsolation" => ALLOWING,
        "excludedCommands" | "allowedDomains" | "allowUnixSockets" | "allowWrite" | "allowRead" => {
            Loosens::ByGaining
        }
        "deniedDomains" | "denyRead" | "denyWrite" => Loosens::ByLosing,
        _ => return None,
    })
}

/// What a change under the `sandbox` key means.
pub fn changes(sandbox: &Pair<'_>) -> Vec<Change> {
    let enabled = sandbox.get("enabled");
    match enabled.values().map(|value| value.and_then(Value::as_bool)) {
        [Some(true), None | Some(false)] => vec![enabled.weaker()],
        // Whatever a new sandbox lets through went through before.
        [None | Some(false), Some(true)] => Vec::new(),
        _ => in_section(sandbox),
    }
}

fn in_section(section: &Pair<'_>) -> Vec<Change> {
    let mut changes = Vec::new();
    for (key, pair) in section.changed_entries() {
        let [lost, gained] = pair.lost_and_gained();
        let is_looser = match way_of(key) {
            Some(Loosens::As { value, default }) => {
                pair.values()
                    .map(|it| it.and_then(Value::as_bool).unwrap_or(default))
                    == [!value, value]
            }
            Some(Loosens::ByGaining) => !gained.is_empty(),
            Some(Loosens::ByLosing) => !lost.is_empty(),
            None if matches!(key, "network" | "filesystem") => {
                changes.extend(in_section(&pair));
                continue;
            }
            None => {
                changes.push(pair.unknown());
                continue;
            }
        };
        changes.extend(is_looser.then(|| pair.weaker()));
    }
    changes
}
