//! An [`Invocation`]: a handler's command in its surroundings, and the script files that it names.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::host::Script;
use crate::process::{self, Env};
use crate::world::layout::Plugin;
use crate::{files, shell, text};

/// How a command finds the project's root where the host names it in no variable.
pub const GIT_ROOT: &str = "$(git rev-parse --show-toplevel)";

/// The variables by which one host or another names the project's root.
pub const PROJECT_VARIABLES: [&str; 3] = [
    "CLAUDE_PROJECT_DIR",
    "COPILOT_PROJECT_DIR",
    "GEMINI_PROJECT_DIR",
];

const EXTENSIONS: [&str; 11] = [
    "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php",
];

/// What a handler runs, and where.
pub struct Invocation<'a> {
    /// As reports show it.
    pub label: String,
    /// A shell line, or with `args` a program. None for a handler that starts no process.
    pub command: Option<&'a str>,
    pub args: Option<&'a [String]>,
    /// The variables that the host sets to a path.
    pub paths: Vec<(&'static str, PathBuf)>,
    /// The folder that it starts in.
    pub cwd: PathBuf,
    pub project: &'a Path,
    pub home: &'a Path,
    pub plugin: Option<&'a Plugin>,
}

impl Invocation<'_> {
    /// The value that the host gives a variable, if it is one of its paths.
    pub fn path_of(&self, variable: &str) -> Option<&Path> {
        let found = self.paths.iter().find(|(name, _)| *name == variable);
        found.map(|(_, path)| path.as_path())
    }

    /// Fills in each `${NAME}` of the host's paths.
    pub fn substitute(&self, text: &str) -> String {
        self.paths.iter().fold(text.into(), |text, (name, path)| {
            text.replace(&format!("${{{name}}}"), &path.to_string_lossy())
        })
    }

    /// The scripts that the command starts, whether or not they exist.
    pub fn scripts(&self) -> Vec<Script> {
        let commands = self.commands();
        commands
            .iter()
            .filter_map(|words| self.script(words))
            .collect()
    }

    /// A short name for the handler: its script, or else its command.
    pub fn short_name(&self) -> String {
        match self.scripts().into_iter().next() {
            Some(script) => script.name,
            None => format!("`{}`", text::one_line(&text::shorten(&self.label, 80))),
        }
    }

    /// The words of each simple command.
    fn commands(&self) -> Vec<Vec<String>> {
        match (self.command, self.args) {
            (None, _) => Vec::new(),
            (Some(program), Some(args)) => vec![[&[program.to_owned()], args].concat()],
            (Some(line), None) => (shell::parse(line).into_iter())
                .flat_map(|script| script.commands)
                .map(|command| command.words.into_iter().map(|word| word.text).collect())
                .collect(),
        }
    }

    /// The first word with a script's extension, or else the program if it is given as a path.
    fn script(&self, words: &[String]) -> Option<Script> {
        let by_name = words.iter().position(|word| has_script_extension(word));
        let at = by_name.or(words.first().filter(|word| word.contains('/')).map(|_| 0))?;
        let word = self.expand(&words[at]);
        if word.contains(['$', '*', '`']) || (at == 0 && !word.contains('/')) {
            return None;
        }
        let path = files::absolute(&word, &self.cwd, self.home);
        Some(Script {
            name: name_of(&path, self.plugin, self.project, self.home),
            path,
            direct: at == 0,
            relative: !word.starts_with(['/', '~']),
        })
    }

    fn expand(&self, word: &str) -> String {
        let paths = self
            .paths
            .iter()
            .map(|(name, path)| (*name, path.as_path()));
        let mut word = word.replace(GIT_ROOT, &self.project.to_string_lossy());
        for (name, path) in paths.chain([("HOME", self.home)]) {
            let path = path.to_string_lossy();
            word = word.replace(&format!("${{{name}}}"), &path);
            word = word.replace(&format!("${name}"), &path);
        }
        word
    }
}

/// A file's name in messages: its path in the project, which for a plugin's file is that of its
/// source, or else one that starts with `~/`.
pub fn name_of(path: &Path, plugin: Option<&Plugin>, project: &Path, home: &Path) -> String {
    let in_plugin = plugin.and_then(|plugin| {
        let inner = path.strip_prefix(&plugin.root).ok()?;
        Some(files::normalize(&plugin.source.join(inner)))
    });
    let name = in_plugin
        .or_else(|| path.strip_prefix(project).ok().map(Into::into))
        .or_else(|| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    name.as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}

/// The program that a name stands for without a shell: a path from `cwd`, or one on the PATH of `env`.
pub fn locate(program: &str, cwd: &Path, env: &Env) -> Option<PathBuf> {
    let path = env.get(OsStr::new("PATH")).into_iter();
    match program.contains('/') {
        true => Some(cwd.join(program)),
        false => process::find_program(program, path.flat_map(std::env::split_paths)),
    }
}

fn has_script_extension(word: &str) -> bool {
    (word.rsplit_once('.')).is_some_and(|(_, end)| EXTENSIONS.contains(&end))
}
