//! Replaces all in an outcome that differs from run to run, or from machine to machine, by names.
//!
//! That goes for the values of `pass_env` too, which must reach no snapshot and no report.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use super::prepared::Prepared;
use crate::host::Scene;
use crate::outcome::Outcome;
use crate::scenario::Placeholders;
use crate::text;
use crate::world::{World, git};

/// The fewest digits that git abbreviates a commit to. No path of a world is shorter.
const SHORTEST: usize = 7;

/// Puts `{{project}}`, `{{commit}}` and the like into every text of the outcome.
pub fn rewrite(outcome: &mut Outcome, prepared: &Prepared, world: &World, scene: &Scene) {
    let logs = (prepared.host).log_folder(&scene.places.home, &scene.places.project);
    let plugins = (scene.plugins.iter()).map(|plugin| Folder::new(&plugin.root, "{{plugin}}"));
    let logs = logs.map(|folder| Folder::new(&folder, "{{transcripts}}"));
    let names = Names {
        inner: plugins.chain(logs).collect(),
        placeholders: &scene.names,
        outer: [
            Folder::new(&world.root, "{{world}}"),
            Folder::new(prepared.run_dir.path(), "{{run}}"),
            Folder::new(&prepared.project.root, "{{checkout}}"),
        ],
        repository: &world.project,
        commits: RefCell::default(),
    };
    outcome.rewrite_text(&|text| names.put_into(text));
    if !prepared.passed.is_empty() {
        outcome.rewrite_text(&|text| prepared.passed.hide(text));
    }
}

struct Folder {
    path: String,
    name: &'static str,
}

impl Folder {
    fn new(path: &Path, name: &'static str) -> Self {
        Self {
            path: path.to_string_lossy().into_owned(),
            name,
        }
    }

    fn put_into(&self, text: &mut String) {
        text::replace(text, &self.path, self.name);
    }
}

/// In the order of replacement: a folder comes before those that hold it.
struct Names<'a> {
    inner: Vec<Folder>,
    placeholders: &'a Placeholders,
    outer: [Folder; 3],
    repository: &'a Path,
    /// The words that have been looked up, and whether each names a commit.
    commits: RefCell<HashMap<String, bool>>,
}

impl Names<'_> {
    fn put_into(&self, text: &mut String) {
        if text.len() < SHORTEST {
            return;
        }
        self.inner.iter().for_each(|folder| folder.put_into(text));
        self.placeholders.restore(text);
        self.outer.iter().for_each(|folder| folder.put_into(text));
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        let ids = words.filter(|word| self.is_commit(word));
        let mut ids: Vec<String> = ids.map(Into::into).collect();
        ids.sort_by_key(|id| Reverse(id.len()));
        for id in ids {
            *text = text.replace(&id, "{{commit}}");
        }
    }

    fn is_commit(&self, word: &str) -> bool {
        (SHORTEST..=40).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && *(self.commits.borrow_mut().entry(word.to_owned()))
                .or_insert_with(|| git::has_commit(self.repository, word))
    }
}
