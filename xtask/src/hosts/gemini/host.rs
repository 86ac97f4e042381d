//! Gemini's side of the seam: its names and files. All else follows from its model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{Gemini, SETTINGS};
use super::tools::SCHEMAS;
use crate::host::{Host, HostFiles, Scene, Setup};
use crate::hosts::common::model::{Hooks, Model};
use crate::logs::Format;

const FILES: HostFiles = HostFiles {
    settings: SETTINGS,
    folder: ".gemini",
    definitions: &[SETTINGS, ".gemini/policies"],
    marks: &[SETTINGS],
};

/// The host.
pub struct GeminiCli;

impl Host for GeminiCli {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn title(&self) -> &'static str {
        Gemini::TERMS.title
    }

    fn version(&self) -> &'static str {
        "0.72.0"
    }

    fn files(&self) -> &'static HostFiles {
        &FILES
    }

    fn load(&self, scene: &Scene) -> Arc<dyn Setup> {
        Hooks::<Gemini>::load(scene)
    }

    fn loads_from_subfolder(&self) -> bool {
        false
    }

    fn project_word(&self) -> String {
        Gemini::TERMS.project.into()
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

    fn log_folder(&self, home: &Path, project: &Path) -> Option<PathBuf> {
        Some(super::payload::own_folder(home, project).join("chats"))
    }
}
