//! The part of [`Loading`] that chooses among the plugins, and takes in what each brings.

use std::collections::HashSet;

use super::{Loading, as_text};
use crate::host::Problem;
use crate::hosts::claude::settings::file::{Scope, SettingsFile};
use crate::hosts::claude::settings::frontmatter::Place;
use crate::hosts::claude::settings::handler::Source;
use crate::hosts::claude::settings::known::notes;
use crate::hosts::claude::settings::marketplace::{self, Candidate, Catalogue};
use crate::hosts::claude::settings::plugin::{Contents, Loader};
use crate::hosts::common::document::Cursor;
use crate::outcome::Note;

impl Loading<'_> {
    /// Adds each plugin that is switched on.
    pub(super) fn add_plugins(&mut self, files: &[SettingsFile]) {
        let scene = self.scene;
        let own_catalogue = (!scene.plugins.is_empty())
            .then(|| Catalogue::read(&Place::new(&scene.places.main_checkout, "")))
            .flatten();
        let catalogues = Catalogue::named_in(files, &self.root, scene);
        let mut candidates: Vec<Candidate<'_>> = (scene.plugins.iter())
            .map(|plugin| marketplace::given(plugin, own_catalogue.as_ref(), scene))
            .collect();
        candidates.extend(catalogues.iter().flat_map(Catalogue::candidates));
        if self.setup.trusted {
            candidates.extend(marketplace::in_skills_folder(
                &self.start.join(".claude/skills"),
            ));
        }
        candidates.extend(marketplace::in_skills_folder(
            &self.home.join(".claude/skills"),
        ));

        let mut seen = HashSet::new();
        for candidate in &candidates {
            // One that is installed from the repository is not loaded again in place.
            if seen.insert(&candidate.place.label)
                && let Err(problem) = self.add_plugin(candidate, files)
            {
                self.setup.problems.push(problem);
            }
        }
        self.note_absent_plugins(files);
    }

    fn add_plugin(
        &mut self,
        candidate: &Candidate<'_>,
        files: &[SettingsFile],
    ) -> Result<(), Problem> {
        let listed = candidate.entry.and_then(|entry| entry.text("name"));
        if candidate.is_off_by_default()
            && choice(files, &candidate.ids(listed.unwrap_or_default())).is_none()
        {
            return Ok(());
        }
        let loader = Loader::new(candidate, &self.scene.places)?;
        let (name, manifest) = (loader.name(), loader.manifest());
        let ids = candidate.ids(&name);
        let chosen = choice(files, &ids);
        let default = manifest.and_then(|root| root.get("defaultEnabled"));
        if let Some(at) = chosen
            .map(|(_, at)| at)
            .or(default)
            .filter(|at| *at.value != true)
        {
            let cause = format!("the plugin {name} is switched off here, so its hooks do not run");
            let fix = format!("set \"{}\" to true under `enabledPlugins`", ids[0]);
            return Err(Problem::hint(at.origin(), cause, fix));
        }
        let source = match chosen {
            Some((Scope::Managed, at)) => {
                let what = "that a plugin which managed settings enable counts as managed";
                self.setup.notes.push(notes::documented(at.origin(), what));
                Source::ManagedPlugin
            }
            _ => Source::Plugin,
        };
        let Contents {
            mut installed,
            hooks,
            agents,
            skills,
            main_agent,
        } = loader.contents();
        // A project may not configure a plugin.
        let configs = (files.iter())
            .filter(|file| matches!(file.scope, Scope::User | Scope::Managed))
            .filter_map(|file| entry_for(file, "pluginConfigs", &ids)?.get("options"));
        let options = configs.flat_map(Cursor::entries);
        (installed.options).extend(options.map(|(key, at)| (key.into(), as_text(at.value))));
        self.add_hooks(hooks, source);
        self.add_agents(agents);
        self.add_skills(skills, source);
        self.setup.main_agent = self.setup.main_agent.take().or(main_agent);
        self.setup.plugins.push(installed);
        Ok(())
    }

    /// A plugin from a marketplace elsewhere may bring any hooks at all.
    fn note_absent_plugins(&mut self, files: &[SettingsFile]) {
        let lists = files.iter().filter_map(|f| f.root().get("enabledPlugins"));
        for (id, at) in lists.flat_map(Cursor::entries) {
            let name = id.split('@').next().unwrap_or(id);
            let is_on = choice(files, &[id.into()]).is_some_and(|(_, at)| *at.value == true);
            if is_on && !(self.setup.plugins.iter()).any(|p| p.name == name || p.id == id) {
                let text = format!(
                    "the plugin {id} is not in the throwaway world, so any hooks of it are left out; \
                     if the repository holds it, list its folder under `plugins`"
                );
                self.setup.notes.push(Note::new(at.origin(), text));
            }
        }
    }
}

/// What the highest file that names a plugin says of it under `enabledPlugins`.
fn choice<'a>(files: &'a [SettingsFile], ids: &[String]) -> Option<(Scope, Cursor<'a>)> {
    (files.iter().rev())
        .find_map(|file| Some((file.scope, entry_for(file, "enabledPlugins", ids)?)))
}

fn entry_for<'a>(file: &'a SettingsFile, key: &str, ids: &[String]) -> Option<Cursor<'a>> {
    let plugins = file.root().get(key)?;
    ids.iter().find_map(|id| plugins.get(id))
}
