//! The GitHub workflow, fitted to where the project is and to what its hooks need installed.

use std::path::{Path, PathBuf};

use super::config::UV_CACHE;
use crate::project::Config;

const TEMPLATE: &str = include_str!("workflow.yml");
/// The template's line that the project's own set-up steps follow.
const SET_UP: &str = "      # Install here whatever your hooks need and the runner lacks.\n";

/// For a linked folder: the file that tells how it is installed, and the command. The first that fits wins.
const INSTALLS: [(&str, &str, &str); 9] = [
    (
        "node_modules",
        "pnpm-lock.yaml",
        "corepack enable && pnpm install --frozen-lockfile",
    ),
    (
        "node_modules",
        "yarn.lock",
        "corepack enable && yarn install --frozen-lockfile",
    ),
    (
        "node_modules",
        "bun.lock",
        "npm install --global bun && bun install --frozen-lockfile",
    ),
    ("node_modules", "package-lock.json", "npm ci"),
    ("node_modules", "package.json", "npm install"),
    (".venv", "uv.lock", "pipx run uv sync --frozen"),
    (
        ".venv",
        "poetry.lock",
        "POETRY_VIRTUALENVS_IN_PROJECT=true pipx run poetry install",
    ),
    (
        ".venv",
        "requirements.txt",
        "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
    ),
    (
        "venv",
        "requirements.txt",
        "python3 -m venv venv && venv/bin/pip install -r requirements.txt",
    ),
];

/// Its path from the project, and its text.
pub fn render(root: &Path, config: &Config) -> (PathBuf, String) {
    let top = root.ancestors().find(|folder| folder.join(".git").exists());
    let folder = top.and_then(|top| root.strip_prefix(top).ok());
    let folder = folder.unwrap_or(Path::new(""));

    let mut steps = SET_UP.to_owned();
    if config.writable.iter().any(|path| path == UV_CACHE) {
        steps += "      # Hooks have no network, so also run `uv sync --script` on each that has dependencies.\n";
        steps += "      - run: pipx install uv\n";
    }
    for link in &config.link {
        let fits =
            |(folder, file, _): &&(&str, &str, &str)| folder == link && root.join(file).exists();
        steps += &match INSTALLS.iter().find(fits) {
            Some((.., command)) => format!("      - run: {command}\n"),
            None => format!(
                "      # TO DO: create {}, which hookproof.yaml links.\n",
                super::quoted(link)
            ),
        };
    }
    let mut text = TEMPLATE.replace(SET_UP, &steps);
    let mut name = "hookproof".to_owned();
    if let Some(folder) = folder.to_str().filter(|folder| !folder.is_empty()) {
        name += &format!(
            "-{}",
            folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
        );
        let directory = format!("working-directory: {}\n", super::quoted(folder));
        text = (text.replace("working-directory: .\n", &directory))
            .replace("name: hookproof\n", &format!("name: {name}\n"));
    }
    let up: PathBuf = folder.iter().map(|_| "..").collect();
    (up.join(format!(".github/workflows/{name}.yml")), text)
}
