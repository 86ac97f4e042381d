//! The GitHub workflow: `workflow.yml`, fitted to where the project is, to the [`Source`] that
//! hookproof is installed from, and to what the hooks need installed.

mod needs;
mod source;

use std::path::{Path, PathBuf};

use super::quote::quoted;
use super::survey::Survey;
use crate::project::Config;
use crate::project::git::{self, Git};
use needs::Needs;
pub use source::Source;

const TEMPLATE: &str = include_str!("workflow.yml");
/// The template's line that the project's own set-up steps follow.
const SET_UP: &str = "      # Install here whatever your hooks need and the runner lacks.\n";
/// What the template has in place of a source. Its install step refuses to go on with it.
const NO_SOURCE: &str = "https://github.com/OWNER/hookproof#REVISION";

/// A workflow that is ready to be written.
pub struct Workflow {
    /// From the project.
    pub path: PathBuf,
    pub text: String,
    /// Why it may not work as it stands.
    pub warning: Option<String>,
}

/// Without a `source` it installs from where this binary came from, if that is known.
pub fn render(root: &Path, config: &Config, survey: &Survey, source: Option<&Source>) -> Workflow {
    let folder = git::top_level(root).and_then(|top| root.strip_prefix(top).ok());
    let folder = folder.unwrap_or(Path::new(""));
    let needs = Needs {
        root,
        folder,
        config,
        words: &survey.words,
        scripts: &survey.scripts,
    };
    let branches = format!("branches: [{}]", quoted(&default_branch(root)));
    let mut text = TEMPLATE
        .replace("branches: [main]", &branches)
        .replace(SET_UP, &format!("{SET_UP}{}", needs.steps()));

    // Each project of a monorepo has a workflow and a check of its own.
    let mut name = "hookproof".to_owned();
    if let Some(folder) = folder.to_str().filter(|folder| !folder.is_empty()) {
        name += &format!(
            "-{}",
            folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
        );
        let directory = format!("working-directory: {}\n", quoted(folder));
        text = text
            .replace("working-directory: .\n", &directory)
            .replace("name: hookproof\n", &format!("name: {name}\n"));
    }
    let up: PathBuf = folder.iter().map(|_| "..").collect();
    let path = up.join(format!(".github/workflows/{name}.yml"));

    let warning = match source.cloned().or_else(Source::of_this_binary) {
        _ if root.join(&path).exists() => source.map(|source| {
            format!(
                "{} stays as it is. To change its source, set HOOKPROOF_FROM there to {source}",
                path.display()
            )
        }),
        Some(source) => {
            text = text.replace(NO_SOURCE, &quoted(&source.to_string()));
            source.doubt()
        }
        None => Some(format!(
            "this hookproof does not know where it came from, so {} has a placeholder and will fail. \
             Set HOOKPROOF_FROM there, or delete it and run `hookproof init --github --from URL#REVISION`",
            path.display()
        )),
    };
    Workflow {
        path,
        text,
        warning,
    }
}

/// The branch that origin calls its default. Failing that, `main` or `master` if there is one, or
/// else the branch that is checked out.
fn default_branch(root: &Path) -> String {
    let git = Git::at(root);
    let usual = ["main", "master"]
        .into_iter()
        .find(|name| has_branch(git, name));
    branch_behind(git, "refs/remotes/origin/HEAD", "refs/remotes/origin/")
        .or(usual.map(str::to_owned))
        .or_else(|| branch_behind(git, "HEAD", "refs/heads/"))
        .unwrap_or_else(|| "main".into())
}

fn has_branch(git: Git<'_>, name: &str) -> bool {
    git.ask(["show-ref", "--quiet", "--", name]).is_ok()
}

/// The name, less `prefix`, of the branch that a symbolic ref points to.
fn branch_behind(git: Git<'_>, reference: &str, prefix: &str) -> Option<String> {
    let answer = String::from_utf8(git.ask(["symbolic-ref", reference]).ok()?).ok()?;
    Some(answer.trim_end().strip_prefix(prefix)?.to_owned())
}
