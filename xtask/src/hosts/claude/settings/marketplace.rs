//! Finds the plugins of a session, and whether each is switched on.
//!
//! They come from three places: those that the scenario or the config installs, the folders under
//! `.claude/skills` that have a manifest, and marketplaces in a local folder. Each is a [`Candidate`].

use std::path::{Path, PathBuf};

use super::file::LOSES_FILE;
use super::file::{Scope, SettingsFile};
use super::frontmatter::Place;
use crate::host::Scene;
use crate::hosts::common::document::{Cursor, Document};
use crate::world::layout::Plugin;

/// The file by which a folder is known for a plugin.
pub const MANIFEST: &str = ".claude-plugin/plugin.json";
const CATALOGUE: &str = ".claude-plugin/marketplace.json";

/// A folder that is offered as a plugin.
pub struct Candidate<'a> {
    /// Where it runs from. Its label is its folder in the repository.
    pub place: Place,
    /// The part of its id after the `@`.
    pub marketplace: String,
    /// The scenario or the config installs it, which a session does under the marketplace `inline`.
    pub is_given: bool,
    /// Its entry in a marketplace's catalogue.
    pub entry: Option<Cursor<'a>>,
}

/// A marketplace in a folder of the world.
pub struct Catalogue {
    folder: Place,
    document: Document,
}

impl Catalogue {
    /// None where the folder has no readable one.
    pub fn read(folder: &Place) -> Option<Self> {
        let file = folder.join(CATALOGUE);
        Some(Self {
            document: Document::read_json(&file.path, &file.label, LOSES_FILE).ok()??,
            folder: folder.clone(),
        })
    }

    /// The marketplaces that the settings name by an absolute path. A headless session loads no
    /// other kind by itself, nor those of a project that is not trusted.
    pub fn named_in(files: &[SettingsFile], root: &Place, scene: &Scene) -> Vec<Self> {
        let heeded =
            (files.iter()).filter(|f| f.scope != Scope::Project || scene.spec.is_trusted());
        let named = heeded.filter_map(|file| file.root().get("extraKnownMarketplaces"));
        let catalogues = named.flat_map(Cursor::entries).filter_map(|(_, at)| {
            let path = Path::new(at.get("source")?.text("path")?);
            Self::read(&match path.strip_prefix(&root.path) {
                Ok(inner) => root.join(inner),
                Err(_) => Place::new(
                    path,
                    Path::new("~").join(path.strip_prefix(&scene.places.home).ok()?),
                ),
            })
        });
        catalogues.collect()
    }

    /// Its plugins that lie in its own folder. They run in place.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        let root = self.document.root();
        let entries = root.get("plugins").into_iter().flat_map(Cursor::items);
        entries.filter_map(move |entry| {
            Some(Candidate {
                place: self.folder.join(entry.text("source")?),
                marketplace: root.text("name")?.into(),
                is_given: false,
                entry: Some(entry),
            })
        })
    }
}

/// A plugin that the scenario or the config installs. `catalogue` is the repository's own.
pub fn given<'a>(
    plugin: &Plugin,
    catalogue: Option<&'a Catalogue>,
    scene: &Scene,
) -> Candidate<'a> {
    let place = Place::new(&plugin.root, &plugin.source);
    let mut listed = catalogue.into_iter().flat_map(Catalogue::candidates);
    let Some(listed) = listed.find(|listed| listed.place.label == place.label) else {
        return Candidate {
            place,
            marketplace: scene.spec.marketplace.clone().unwrap_or("local".into()),
            is_given: true,
            entry: None,
        };
    };
    Candidate {
        // A link to a neighbour in the marketplace leads nowhere in our copy, and works in place.
        place: if has_dangling_link(&place.path) {
            listed.place
        } else {
            place
        },
        marketplace: scene.spec.marketplace.clone().unwrap_or(listed.marketplace),
        is_given: true,
        entry: listed.entry,
    }
}

/// The plugins among the folders of a `skills` folder.
pub fn in_skills_folder<'a>(skills: &Place) -> impl Iterator<Item = Candidate<'a>> + use<'a> {
    let folders = skills.folders().into_iter();
    let plugins = folders.filter(|folder| folder.path.join(MANIFEST).is_file());
    plugins.map(|place| Candidate {
        place,
        marketplace: "skills-dir".into(),
        is_given: false,
        entry: None,
    })
}

impl Candidate<'_> {
    /// The ids by which settings may name it, its own first. `name` is from its manifest.
    pub fn ids(&self, name: &str) -> Vec<String> {
        let listed = self.entry.and_then(|entry| entry.text("name"));
        let mut ids = vec![format!("{}@{}", listed.unwrap_or(name), self.marketplace)];
        ids.extend(self.is_given.then(|| format!("{name}@inline")));
        ids
    }

    /// Whether it loads only where `enabledPlugins` says so.
    pub fn is_off_by_default(&self) -> bool {
        self.entry.is_some() && !self.is_given
    }
}

/// The folder in which the plugin with this id may keep data.
pub fn data_folder(home: &Path, id: &str) -> PathBuf {
    let name = id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    home.join(".claude/plugins/data").join(name)
}

fn has_dangling_link(folder: &Path) -> bool {
    let mut entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.any(|entry| entry.path_is_symlink() && !entry.path().exists())
}
