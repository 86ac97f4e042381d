//! The ready-made scenario files that are built into the program.

use anyhow::Result;

use super::file::parse;
use super::suite::Scenario;
use crate::yaml::Source;

/// Each pack's name and its YAML.
pub const PACKS: [(&str, &str); 4] = [
    (
        "force-push",
        include_str!("../../../scenarios/force-push.yaml"),
    ),
    (
        "protected-path",
        include_str!("../../../scenarios/protected-path.yaml"),
    ),
    (
        "recursive-delete",
        include_str!("../../../scenarios/recursive-delete.yaml"),
    ),
    (
        "secret-read",
        include_str!("../../../scenarios/secret-read.yaml"),
    ),
];

/// The scenarios of one entry of [`PACKS`].
pub fn load(name: &str, yaml: &str) -> Result<Vec<Scenario>> {
    Ok(parse(&Source::new(name, yaml), name, &|_| Ok(()))?.scenarios)
}
