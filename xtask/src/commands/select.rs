//! Chooses scenarios by filter, tag and shard.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::project::Project;
use crate::scenario::{Scenario, Suite};
use crate::{files, text};

// The filters and tags of a command. A doc comment here would become its help text.
#[derive(clap::Args, Clone)]
pub struct Selection {
    /// A scenario file or folder, or part of a scenario's id
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only scenarios with one of these tags
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
}

impl Selection {
    /// Whether there is neither a filter nor a tag.
    pub fn is_everything(&self) -> bool {
        self.filters.is_empty() && self.tags.is_empty()
    }

    /// Fails on a filter or a tag that selects nothing: it may be a typo that hides a test.
    pub fn choose<'a>(&self, project: &Project, suites: &'a [Suite]) -> Result<Vec<&'a Scenario>> {
        let mut chosen: Vec<&Scenario> = suites.iter().flat_map(|suite| &suite.scenarios).collect();
        if chosen.is_empty() {
            let folder = project.root.join(&project.config.scenarios);
            bail!(
                "no scenarios in {}. Run `hookproof init` to write some, or set `scenarios` in hookproof.yaml",
                folder.display()
            );
        }
        let known: BTreeSet<&str> = chosen
            .iter()
            .flat_map(|scenario| &scenario.world.tags)
            .map(String::as_str)
            .collect();
        if let Some(tag) = self.tags.iter().find(|tag| !known.contains(tag.as_str())) {
            let known: Vec<&str> = known.into_iter().collect();
            let help = if known.is_empty() {
                "none has any".into()
            } else {
                text::suggest(tag, &known)
            };
            bail!("no scenario has the tag `{tag}`; {help}");
        }
        let filters: Vec<Filter<'_>> = self
            .filters
            .iter()
            .map(|text| Filter::new(text, project))
            .collect();
        if let Some(idle) = filters
            .iter()
            .find(|filter| !chosen.iter().any(|scenario| filter.selects(scenario)))
        {
            bail!(
                "no scenario matches `{}`. See the ids with `hookproof test-hooks --list`",
                idle.text
            );
        }
        chosen.retain(|scenario| {
            (filters.is_empty() || filters.iter().any(|filter| filter.selects(scenario)))
                && (self.tags.is_empty()
                    || self
                        .tags
                        .iter()
                        .any(|tag| scenario.world.tags.contains(tag)))
        });
        if chosen.is_empty() {
            bail!("no scenario has both the filter and the tag. Loosen one of them");
        }
        Ok(chosen)
    }
}

struct Filter<'a> {
    text: &'a str,
    root: &'a Path,
    /// Set where the text names a file or folder among the scenarios.
    path: Option<PathBuf>,
}

impl<'a> Filter<'a> {
    fn new(text: &'a str, project: &'a Project) -> Self {
        let folder = files::normalize(&project.root.join(&project.config.scenarios));
        let here = std::env::current_dir().unwrap_or_default();
        let candidates =
            [&here, &project.root, &folder].map(|base| files::normalize(&base.join(text)));
        let is_path = text.contains(['/', '.']);
        let path = candidates
            .into_iter()
            .find(|path| is_path && path.starts_with(&folder) && path.exists());
        Self {
            text,
            root: &project.root,
            path,
        }
    }

    fn selects(&self, scenario: &Scenario) -> bool {
        match &self.path {
            Some(path) => files::normalize(&self.root.join(&scenario.suite.file)).starts_with(path),
            None => scenario.id().contains(self.text),
        }
    }
}

/// Part `index` of `count`, from 1.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Reads `I/N`.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let valid = numbers.filter(|(index, count)| (1..=*count).contains(index));
        valid
            .map(|(index, count)| Self { index, count })
            .ok_or("write I/N with I from 1 to N, as in 2/4")
    }

    /// Decided by the id alone, so a scenario stays in its shard when others come and go.
    pub fn holds(self, scenario: &Scenario) -> bool {
        text::stable_hash(&scenario.id()) % self.count == self.index - 1
    }
}
