//! Codex's side of the seam: its names and files. All else follows from its model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{Codex, HOOKS_FILE};
use crate::host::{Host, HostFiles, Scene, Setup};
use crate::hosts::common::model::{Hooks, Model};
use crate::logs::Format;

const FILES: HostFiles = HostFiles {
    settings: HOOKS_FILE,
    folder: ".codex",
    definitions: &[HOOKS_FILE, ".codex/config.toml", ".codex/rules"],
    marks: &[HOOKS_FILE, ".codex/config.toml", ".codex/rules"],
};

/// The host.
pub struct CodexCli;

impl Host for CodexCli {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn title(&self) -> &'static str {
        Codex::TERMS.title
    }

    fn version(&self) -> &'static str {
        "0.177.3"
    }

    fn files(&self) -> &'static HostFiles {
        &FILES
    }

    fn load(&self, scene: &Scene) -> Arc<dyn Setup> {
        Hooks::<Codex>::load(scene)
    }

    fn project_word(&self) -> String {
        Codex::TERMS.project.into()
    }

    fn starts_where_called(&self) -> bool {
        true
    }

    fn logs(&self) -> Option<&'static Format> {
        Some(&super::logs::FORMAT)
    }

    fn log_folder(&self, home: &Path, _: &Path) -> Option<PathBuf> {
        Some(super::payload::log_folder(home))
    }
}
