//! Copilot's side of the seam: its names and files. All else follows from its model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{Copilot, HOOKS_FOLDER, SETTINGS};
use super::tools::SCHEMAS;
use crate::host::{Host, HostFiles, Scene, Setup};
use crate::hosts::common::model::{Hooks, Model};
use crate::logs::Format;

const FILES: HostFiles = HostFiles {
    settings: ".github/hooks/hooks.json",
    folder: ".copilot",
    definitions: &[
        HOOKS_FOLDER,
        SETTINGS[0],
        SETTINGS[1],
        SETTINGS[2],
        SETTINGS[3],
    ],
    marks: &[HOOKS_FOLDER, SETTINGS[2]],
};

/// The host.
pub struct CopilotCli;

impl Host for CopilotCli {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        Copilot::TERMS.title
    }

    fn version(&self) -> &'static str {
        super::model::VERSION
    }

    fn files(&self) -> &'static HostFiles {
        &FILES
    }

    fn load(&self, scene: &Scene) -> Arc<dyn Setup> {
        Hooks::<Copilot>::load(scene)
    }

    fn project_word(&self) -> String {
        Copilot::TERMS.project.into()
    }

    fn starts_where_called(&self) -> bool {
        true
    }

    fn has_tool(&self, name: &str) -> bool {
        SCHEMAS.iter().any(|schema| schema.name == name)
    }

    fn logs(&self) -> Option<&'static Format> {
        Some(&super::logs::FORMAT)
    }

    fn log_folder(&self, home: &Path, _: &Path) -> Option<PathBuf> {
        Some(home.join(super::payload::SESSIONS))
    }
}
