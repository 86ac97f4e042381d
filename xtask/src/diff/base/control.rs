//! Keeps a change to the config from choosing which guard is tested.
//!
//! The config exists only for tests. With `place` or `prepare`, a change could show them a copy of
//! the old guard while users get a weaker one. So where such a key changes, a [`Control`] plays the
//! working tree once more, under the base's config.

use std::path::Path;

use crate::diff::kind::Kind;
use crate::outcome::Finding;
use crate::project::{self, CONFIG_FILE, Config};
use crate::replay::Replay;
use crate::world::listing;

/// The working tree under the base's config.
pub struct Control {
    pub replay: Replay,
}

impl Control {
    /// Adds to `findings` the losses that only a comparison with this tree has `found`. A new fault
    /// is none: a new hook may well need the new config.
    pub fn merge(&self, found: Vec<Finding>, findings: &mut Vec<Finding>) {
        let mut losses = Vec::new();
        for mut finding in found {
            let is_loss = finding.fails
                && !Kind::Faulted.is_of(&finding)
                && !Kind::NotCompared.is_of(&finding);
            if is_loss && !findings.iter().any(|known| is_same(known, &finding)) {
                let cause = finding.cause.take().map(|cause| cause + "\n");
                finding.cause = Some(format!(
                    "{}This shows under the base's {CONFIG_FILE}, and the changed one hides it",
                    cause.unwrap_or_default()
                ));
                losses.push(finding);
            }
        }
        findings.splice(0..0, losses);
    }
}

fn is_same(one: &Finding, other: &Finding) -> bool {
    one.kind == other.kind && one.scenario == other.scenario && one.message == other.message
}

/// The working tree's config, with the base's value for each key that chooses what runs. None if
/// that is no change. A value that names something gone from `root` has followed a move, and stays.
pub fn config(base: &Config, head: &Config, root: &Path) -> Option<Config> {
    let mut config = Config {
        scenarios: base.scenarios.clone(),
        snapshots: base.snapshots.clone(),
        prepare: base.prepare.clone(),
        env: base.env.clone(),
        pass_env: base.pass_env.clone(),
        ..head.clone()
    };
    if all_exist(root, base.place.values()) {
        config.place = base.place.clone();
    }
    if all_exist(root, base.plugins.iter().flatten()) {
        config.plugins = base.plugins.clone();
    }
    if base.prepare != head.prepare || all_exist(root, &base.path) {
        config.path = base.path.clone();
    }
    // What a narrower `only` hides may be the very file that weakens a guard.
    if base.only.is_empty() || head.only.is_empty() {
        config.only.clear();
    } else {
        config.only.extend(
            base.only
                .iter()
                .filter(|it| !head.only.contains(it))
                .cloned(),
        );
    }
    let is_unchanged = config.scenarios == head.scenarios
        && config.snapshots == head.snapshots
        && config.prepare == head.prepare
        && config.env == head.env
        && config.pass_env == head.pass_env
        && config.place == head.place
        && config.plugins == head.plugins
        && config.path == head.path
        && config.only == head.only;
    (!is_unchanged).then_some(config)
}

fn all_exist<'a>(root: &Path, patterns: impl IntoIterator<Item = &'a String>) -> bool {
    patterns.into_iter().all(|pattern| {
        let stem = listing::stem(pattern);
        project::real_path(root, &stem.to_string_lossy()).is_ok_and(|path| path.exists())
    })
}
