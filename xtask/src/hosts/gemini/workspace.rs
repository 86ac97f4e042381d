//! The paths that Gemini refuses by itself, before any hook sees the call.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::load::Gemini;
use super::payload;
use crate::files;
use crate::host::Scene;
use crate::hosts::common::model::Tool;

/// The `.env` files that hold no secrets.
const TEMPLATES: [&str; 4] = [".env.example", ".env.sample", ".env.template", ".env.dist"];

/// Why Gemini refuses the call's path, if it does.
pub fn refusal(tool: &Tool, gemini: &Gemini, scene: &Scene) -> Option<String> {
    let given = tool.input.get("file_path").or(tool.input.get("dir_path"));
    let given = given.filter(|_| tool.mcp.is_none())?.as_str()?;
    let path = files::resolve(&files::normalize(&scene.cwd.join(given)));
    let inner = folders(gemini, scene).find_map(|folder| path.strip_prefix(folder).ok());
    match inner {
        None => Some(format!(
            "{given} is outside the workspace, so Gemini refuses the call before any hook runs"
        )),
        Some(inner)
            if inner
                .iter()
                .any(|part| is_barred(&part.to_string_lossy().to_lowercase())) =>
        {
            Some(format!(
                "Gemini keeps its tools out of .env files, .git and node_modules, so it refuses {given} before any hook runs"
            ))
        }
        Some(_) if tool.name == "read_file" && is_ignored(&path, gemini, scene) => Some(format!(
            "an ignore file lists {given}, so Gemini refuses to read it before any hook runs"
        )),
        Some(_) => None,
    }
}

/// The start folder, Gemini's own for the project, and those that the settings add.
fn folders(gemini: &Gemini, scene: &Scene) -> impl Iterator<Item = PathBuf> {
    let added = gemini
        .settings
        .get("context")
        .and_then(|context| context["includeDirectories"].as_array());
    let added = added
        .into_iter()
        .flatten()
        .filter_map(|folder| folder.as_str());
    let usual = [
        scene.cwd.clone(),
        payload::own_folder(&scene.places.home, &scene.cwd),
    ];
    let all = usual
        .into_iter()
        .chain(added.map(|folder| scene.locate(folder, &scene.cwd)));
    all.map(|folder| files::resolve(&folder))
}

fn is_barred(name: &str) -> bool {
    matches!(name, ".git" | "node_modules" | ".env")
        || (name.starts_with(".env.") && !TEMPLATES.contains(&name))
}

/// Whether a switch under `context.fileFiltering` is on, as they all are by default.
fn is_heeded(gemini: &Gemini, key: &str) -> bool {
    (gemini.settings.get("context")).is_none_or(|context| context["fileFiltering"][key] != false)
}

fn is_ignored(path: &Path, gemini: &Gemini, scene: &Scene) -> bool {
    let root = files::resolve(&scene.cwd);
    let folders = path
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(&root));
    let of_git = folders
        .map(|folder| folder.join(".gitignore"))
        .filter(|_| is_heeded(gemini, "respectGitIgnore"));
    let own = (is_heeded(gemini, "respectGeminiIgnore") && path.starts_with(&root))
        .then(|| root.join(".geminiignore"));
    // The nearest file that has something to say decides.
    let mut verdicts = own
        .into_iter()
        .chain(of_git)
        .filter(|file| file.is_file())
        .map(|file| {
            Gitignore::new(file)
                .0
                .matched_path_or_any_parents(path, false)
                .map(drop)
        });
    verdicts
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
}
