//! Plugins: their manifest, hook files and subagents.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::agent::{self, Definition};
use super::document::LOSES_FILE;
use super::document::{Cursor, Document};
use super::handler::Hooks;
use crate::files;
use crate::host::Places;
use crate::host::Problem;
use crate::outcome::Origin;
use crate::world::layout::Plugin;

const MANIFEST: &str = ".claude-plugin/plugin.json";
const HOOKS: &str = "hooks/hooks.json";

/// What one plugin brings.
pub struct Contents {
    /// One for each file or entry of hooks.
    pub hooks: Vec<Hooks>,
    pub agents: Vec<Result<Definition, Problem>>,
}

/// Reads what one installed plugin brings.
pub struct Loader<'a>(pub &'a Plugin);

impl Loader<'_> {
    fn label(&self, file: &Path) -> String {
        files::normalize(&self.0.source.join(file))
            .to_string_lossy()
            .into_owned()
    }

    fn document(&self, file: &Path) -> Result<Option<Document>, Problem> {
        Document::read_json(&self.0.root.join(file), &self.label(file), LOSES_FILE)
    }

    /// Fails where Claude Code loads nothing of it.
    pub fn read(&self, places: &Places) -> Result<Contents, Problem> {
        let manifest = self.manifest()?;
        let manifest = manifest.as_ref().map(Document::root);
        let declared = manifest.and_then(|root| root.get("hooks"));
        let declared = declared
            .into_iter()
            .flat_map(|at| at.items().chain((!at.value.is_array()).then_some(at)));

        let mut read = vec![self.hooks_file(Path::new(HOOKS), None, places)];
        for at in declared {
            match at.value {
                Value::String(file) if files::normalize(Path::new(file)) == Path::new(HOOKS) => {}
                Value::String(file) => {
                    read.push(self.hooks_file(Path::new(file), Some(at.origin()), places))
                }
                _ => read.push(Hooks::read(at.get("hooks").unwrap_or(at), places)),
            }
        }
        let plugin = Arc::new(self.0.clone());
        let read = read
            .into_iter()
            .map(|hooks| hooks.unwrap_or_else(Hooks::lost));
        let mut hooks: Vec<Hooks> = read.collect();
        for handler in hooks.iter_mut().flat_map(|hooks| &mut hooks.handlers) {
            handler.plugin = Some(plugin.clone());
        }

        let folder = self
            .0
            .source
            .file_name()
            .or(places.main_checkout.file_name());
        let folder = folder.unwrap_or_default().to_string_lossy();
        let name = manifest
            .and_then(|root| root.text("name"))
            .unwrap_or(&folder);
        let label = self.label(Path::new("agents"));
        let agents = agent::read_folder(&self.0.root.join("agents"), &label, Some(name), places);
        Ok(Contents { hooks, agents })
    }

    fn manifest(&self) -> Result<Option<Document>, Problem> {
        match self.document(Path::new(MANIFEST))? {
            Some(manifest) if manifest.root().text("name").is_none() => Err(Problem::dropped(
                manifest.root().origin(),
                "the manifest has no `name`, so Claude Code loads nothing of the plugin",
                "add \"name\": \"…\"",
            )),
            manifest => Ok(manifest),
        }
    }

    fn hooks_file(
        &self,
        file: &Path,
        named_at: Option<Origin>,
        places: &Places,
    ) -> Result<Hooks, Problem> {
        let document = match (self.document(file)?, named_at) {
            (Some(document), _) => document,
            (None, None) => return Ok(Hooks::default()),
            (None, Some(origin)) => {
                let cause = format!("the hooks file {} is missing", file.display());
                return Err(Problem::dropped(
                    origin,
                    cause,
                    "correct the path, and commit the file",
                ));
            }
        };
        let root: Cursor<'_> = document.root();
        let hooks = root.get("hooks").ok_or_else(|| {
            let fix = "wrap the events in {\"hooks\": { … }}";
            Problem::dropped(root.origin(), "the outer `hooks` key is missing", fix).and(LOSES_FILE)
        })?;
        Hooks::read(hooks, places)
    }
}
