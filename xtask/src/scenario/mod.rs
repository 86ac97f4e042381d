//! Scenario files, parsed: a world, calls, and what is expected of them.

mod call;
mod expect;
mod file;
pub mod packs;
mod placeholders;
pub mod schema;
mod world;
pub mod write;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

pub use call::{Call, ToolCall};
pub use expect::{Expect, FileCheck, TextCheck, Verdicts};
pub use file::{Vet, parse};
pub use placeholders::Placeholders;
pub use world::{FileSpec, Files, Turn, Worktree, WorldSpec};

use crate::yaml::Source;

#[derive(Debug, Clone)]
pub struct Scenario {
    pub suite: Arc<SuiteName>,
    /// One line, unique within its file.
    pub name: String,
    pub line: usize,
    pub world: Arc<WorldSpec>,
    pub steps: Vec<Step>,
}

impl Scenario {
    /// A scenario that stands in no file, and expects nothing.
    pub fn ad_hoc(name: &str, world: WorldSpec, calls: Vec<Call>) -> Self {
        let step = |call| Step {
            call,
            setup: None,
            expect: None,
        };
        Self {
            suite: Arc::new(SuiteName {
                file: String::new(),
                stem: String::new(),
            }),
            name: crate::text::one_line(name).into_owned(),
            line: 0,
            world: Arc::new(world),
            steps: calls.into_iter().map(step).collect(),
        }
    }

    pub fn id(&self) -> String {
        format!("{}::{}", self.suite.stem, self.name)
    }

    /// The call of a step with its surroundings, as in "Bash: git push -f   (on main)".
    pub fn describe(&self, step: usize) -> String {
        let call = self.steps.get(step).map(|step| step.call.describe());
        let place = self.world.describe().unwrap_or_else(|| "on main".into());
        format!("{}   ({place})", call.unwrap_or_default())
    }
}

#[derive(Debug, Clone)]
pub struct Step {
    pub call: Call,
    pub setup: Option<String>,
    pub expect: Option<Arc<Expect>>,
}

#[derive(Debug, Clone)]
pub struct SuiteName {
    /// The file's path from the project's root.
    pub file: String,
    /// Its path under the scenario folder, without the extension.
    pub stem: String,
}

/// One scenario file.
#[derive(Debug)]
pub struct Suite {
    pub name: Arc<SuiteName>,
    pub scenarios: Vec<Scenario>,
}

pub fn is_scenario_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Loads every scenario file under `root/folder`, in path order. A missing folder holds none.
pub fn load_folder(root: &Path, folder: &Path, vet: Vet) -> Result<Vec<Suite>> {
    let top = root.join(folder);
    if !top.exists() {
        return Ok(Vec::new());
    }
    let mut suites = Vec::new();
    let mut stems: HashMap<String, String> = HashMap::new();
    let walk = walkdir::WalkDir::new(&top).follow_links(true).min_depth(1);
    // Editors and archivers leave hidden companions such as `._a.yaml` and `.#a.yaml`.
    let visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    for entry in walk.sort_by_file_name().into_iter().filter_entry(visible) {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        if entry.file_type().is_dir() || !is_scenario_file(entry.path()) {
            continue;
        }
        let relative = entry.path().strip_prefix(&top)?;
        let name = SuiteName {
            file: folder.join(relative).to_string_lossy().into_owned(),
            stem: relative.with_extension("").to_string_lossy().into_owned(),
        };
        if let Some(other) = stems.insert(name.stem.clone(), name.file.clone()) {
            bail!(
                "{other} and {} would share their ids and their snapshot. Rename one of them",
                name.file
            );
        }
        suites.push(parse(
            &Source::read(entry.path(), &name.file)?,
            &name.stem,
            vet,
        )?);
    }
    Ok(suites)
}
