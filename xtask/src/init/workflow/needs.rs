//! The workflow's steps that install what a project's hooks need: toolchains first, and then the
//! folders of dependencies that the config links.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::init::quote::quoted;
use crate::project::Config;
use crate::text;

/// What is known of a project's hooks.
pub struct Needs<'a> {
    pub root: &'a Path,
    /// The project's path from the top of its repository.
    pub folder: &'a Path,
    pub config: &'a Config,
    /// Every word in the handlers' commands and scripts.
    pub words: &'a BTreeSet<String>,
    /// The scripts that handlers name, from the project.
    pub scripts: &'a BTreeSet<PathBuf>,
}

/// How a linked folder is made, in a project that has this file.
struct Install {
    folder: &'static str,
    file: &'static str,
    command: &'static str,
}

/// The first that fits a folder wins.
#[rustfmt::skip]
const INSTALLS: [Install; 10] = [
    Install { folder: "node_modules", file: "pnpm-lock.yaml", command: "npm install --global --force corepack && pnpm install --frozen-lockfile" },
    Install { folder: "node_modules", file: "yarn.lock", command: "npm install --global --force corepack && yarn install --frozen-lockfile" },
    Install { folder: "node_modules", file: "bun.lock", command: "npx --yes bun install --frozen-lockfile" },
    Install { folder: "node_modules", file: "package-lock.json", command: "npm ci" },
    Install { folder: "node_modules", file: "package.json", command: "npm install" },
    Install { folder: ".venv", file: "uv.lock", command: "pipx run uv sync --frozen" },
    Install { folder: ".venv", file: "poetry.lock", command: "POETRY_VIRTUALENVS_IN_PROJECT=true pipx run poetry install" },
    Install { folder: ".venv", file: "requirements.txt", command: "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt" },
    Install { folder: ".venv", file: "pyproject.toml", command: "pipx run uv sync" },
    Install { folder: "venv", file: "requirements.txt", command: "python3 -m venv venv && venv/bin/pip install -r requirements.txt" },
];

impl Needs<'_> {
    /// The steps as YAML, indented for the template.
    pub fn steps(&self) -> String {
        let mut steps = Vec::new();
        if self.uses_node() {
            steps.push(self.set_up("node", &[".nvmrc", ".node-version"], "lts/*"));
        }
        if self.uses_go() {
            steps.push(self.set_up("go", &["go.mod"], "stable"));
        }
        if self.mentions(&["bun", "bunx"]) {
            steps.push(run("npm install --global bun"));
        }
        if self.mentions(&["deno"]) {
            steps.push(run("npm install --global deno"));
        }
        if self.mentions(&["uv", "uvx"]) {
            steps.push(run("pipx install uv"));
            steps.extend(self.scripts.iter().filter_map(|script| self.sync(script)));
        }
        steps.extend(self.config.link.iter().map(|link| self.install(link)));
        let lines = steps.iter().flat_map(|step| step.lines());
        lines.map(|line| format!("      {line}\n")).collect()
    }

    /// Whether a hook or the config's `prepare` holds one of these words.
    fn mentions(&self, words: &[&str]) -> bool {
        words
            .iter()
            .any(|word| self.words.contains(*word) || self.prepares_with(word))
    }

    fn prepares_with(&self, word: &str) -> bool {
        let prepare = self.config.prepare.as_deref().unwrap_or_default();
        prepare
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|part| part == word)
    }

    /// Guards often name package managers in their patterns, so those count only in `prepare`.
    fn uses_node(&self) -> bool {
        self.config.link.iter().any(|link| link == "node_modules")
            || self.mentions(&["node", "npx", "tsx"])
            || ["npm", "pnpm", "yarn"]
                .iter()
                .any(|word| self.prepares_with(word))
    }

    /// In a hook, "go" may be plain English, so it counts only beside Go's own files.
    fn uses_go(&self) -> bool {
        let is_go = |script: &PathBuf| script.extension().is_some_and(|end| end == "go");
        self.prepares_with("go")
            || self.mentions(&["gofmt"])
            || self.scripts.iter().any(is_go)
            || (self.mentions(&["go"]) && self.root.join("go.mod").exists())
    }

    /// GitHub's action for a toolchain, at the version that one of `files` pins, or else at `version`.
    fn set_up(&self, tool: &str, files: &[&str], version: &str) -> String {
        let input = match files.iter().find(|file| self.root.join(file).exists()) {
            // An action does not start in the job's working directory.
            Some(file) => format!(
                "version-file: {}",
                quoted(&self.folder.join(file).to_string_lossy())
            ),
            None => format!("version: {version}"),
        };
        format!("- uses: actions/setup-{tool}@v6\n  with:\n    {tool}-{input}")
    }

    /// Hooks have no network, so a script that lists its dependencies has them fetched first.
    fn sync(&self, script: &Path) -> Option<String> {
        let source = std::fs::read_to_string(self.root.join(script)).ok()?;
        let has_list = source.lines().any(|line| line.trim_end() == "# /// script");
        let path = text::shell_word(&script.to_string_lossy());
        has_list.then(|| format!("- run: {}", quoted(&format!("uv sync --script {path}"))))
    }

    fn install(&self, link: &str) -> String {
        let mut ways = INSTALLS.iter().filter(|way| way.folder == link);
        match ways.find(|way| self.root.join(way.file).exists()) {
            Some(way) => run(way.command),
            None => format!(
                "# TO DO: create {}, which hookproof.yaml links.",
                quoted(link)
            ),
        }
    }
}

fn run(command: &str) -> String {
    format!("- run: {command}")
}
