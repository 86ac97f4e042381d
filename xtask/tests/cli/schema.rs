//! `schema` and `completions`.

use std::fs;

use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, repository, stdout};

#[rstest]
fn the_shipped_schemas_are_current(#[values("scenario", "config")] kind: &str) {
    let file = format!("docs/schemas/{kind}.json");
    assert!(
        stdout(&Project::new().run(&["schema", kind]).success())
            == fs::read_to_string(repository(&file)).unwrap(),
        "run `cargo xtask schema {kind} > {file}`"
    );
}

#[rstest]
fn completions_know_the_flags(#[values("bash", "zsh", "fish")] shell: &str) {
    let done = Project::new().run(&["completions", shell]);
    done.success().stdout(contains("allow-weaker"));
}
