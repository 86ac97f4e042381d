//! The variables that a Gemini hook gets, and the two rounds in which Gemini fills variables into
//! a command before the shell sees it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::files;
use crate::host::Scene;
use crate::process::Env;

/// `$NAME`, `${NAME}` or `${NAME:-DEFAULT}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$(?:(?<bare>[0-9A-Za-z_]+)|\{(?<braced>[^}]+?)(?::-(?<default>[^}]*))?\})")
        .expect("a valid regex")
});

/// A line of a `.env` file, whose value may be quoted. Nothing in it is expanded.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[ \t]*(?:export[ \t]+)?([0-9A-Za-z_.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^#\r\n]*))"#).expect("a valid regex")
});

/// What a project's `.env` may not set.
const NOT_FROM_DOTENV: [&str; 2] = ["DEBUG", "DEBUG_MODE"];

/// What a hook still inherits where Gemini finds itself in GitHub Actions.
const KEPT_IN_ACTIONS: [&str; 12] = [
    "PATH",
    "HOME",
    "LANG",
    "SHELL",
    "TMPDIR",
    "TEMP",
    "TMP",
    "USER",
    "LOGNAME",
    "TERM",
    "COLORTERM",
    "GITHUB_ENV",
];

/// Adds the variables of the nearest `.env` file that `env` lacks.
pub fn add_dotenv(env: &mut Env, scene: &Scene) {
    let folders = scene
        .cwd
        .ancestors()
        .take_while(|folder| folder.starts_with(&scene.places.home));
    let mut candidates =
        folders.flat_map(|folder| [folder.join(".gemini/.env"), folder.join(".env")]);
    let Some(path) = candidates.find(|path| path.exists()) else {
        return;
    };
    let bytes = files::read_limited(&path, 1 << 20).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let mut found = Env::new();
    for line in ASSIGNMENT.captures_iter(text.trim_start_matches('\u{feff}')) {
        let quoted = line.get(2).or(line.get(3)).map(|value| value.as_str());
        let value = quoted
            .or(line.get(4).map(|value| value.as_str().trim()))
            .unwrap_or_default();
        if path.ends_with(".gemini/.env") || !NOT_FROM_DOTENV.contains(&&line[1]) {
            found.insert(line[1].into(), value.into());
        }
    }
    found.append(env);
    *env = found;
}

/// Cuts the variables down, as Gemini does in GitHub Actions.
pub fn redact(env: &mut Env) {
    if env
        .get(OsStr::new("GITHUB_SHA"))
        .is_some_and(|sha| !sha.is_empty())
    {
        env.retain(|name, _| {
            let name = name.to_string_lossy();
            // Without its ceiling, git could find a repository above the world.
            KEPT_IN_ACTIONS.contains(&&*name)
                || ["GEMINI_CLI_", "GIT_CONFIG_", "GIT_CEILING_"]
                    .iter()
                    .any(|start| name.starts_with(start))
        });
    }
}

/// The first round, as settings are loaded. It knows only Gemini's own environment, heeds no
/// quotes, and takes the default of any variable that is not set there.
pub fn expand_on_load(text: &str, env: &Env) -> String {
    let expanded = VARIABLE.replace_all(text, |found: &Captures<'_>| {
        let name = found
            .name("bare")
            .or(found.name("braced"))
            .map_or("", |name| name.as_str());
        let default = found.name("default").map(|default| default.as_str());
        match env
            .get(OsStr::new(name))
            .filter(|value| !value.is_empty() || default.is_none())
        {
            Some(value) => value.to_string_lossy().into_owned(),
            None => default.unwrap_or(&found[0]).to_owned(),
        }
    });
    expanded.into_owned()
}

/// What takes the place of the first round in an extension's hooks.
pub fn expand_in_extension(text: &str, extension: &Path, scene: &Scene) -> String {
    text.replace("${extensionPath}", &extension.to_string_lossy())
        .replace("${workspacePath}", &scene.cwd.to_string_lossy())
        .replace("${pathSeparator}", "/")
        .replace("${/}", "/")
}

/// The second round, as a hook starts. Each `$NAME` of `paths` becomes a path that is already
/// quoted, even where it stands in quotes itself.
pub fn expand_on_run(command: &str, paths: &[(&str, PathBuf)]) -> String {
    paths
        .iter()
        .fold(command.to_owned(), |command, (name, path)| {
            let path = path.to_string_lossy();
            let quoted = match path.contains([' ', '\t', '\n', '"', '\'', '\\']) {
                true => crate::text::shell_word(&path),
                false => path.into_owned(),
            };
            command.replace(&format!("${name}"), &quoted)
        })
}
