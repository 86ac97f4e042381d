//! Programs that download what a hook needs when it first runs: uv, npx and Go.
//!
//! Hooks have no network in a world, so that has to happen beforehand. A [`Warming`] is the config
//! that does it without running any hook. `init` writes it, and a failure's `fix` names it.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexSet;

use super::script::Script;
use crate::shell;

/// Variables by which each of them uses its cache alone, and fails at once on anything else.
pub const OFFLINE: [(&str, &str); 3] = [
    ("UV_OFFLINE", "1"),
    ("npm_config_offline", "true"),
    ("GOPROXY", "off"),
];

/// Where uv keeps what it has fetched.
pub const UV_CACHE: &str = "~/.cache/uv";

/// Words that may stand before a program's name in a command.
const STARTERS: [&str; 5] = ["env", "exec", "nice", "timeout", "xargs"];

/// Keys for hookproof.yaml.
#[derive(Debug, Default, PartialEq)]
pub struct Warming {
    /// Shell lines that fill the caches.
    pub prepare: IndexSet<String>,
    pub writable: IndexSet<&'static str>,
    pub env: BTreeMap<&'static str, &'static str>,
}

impl Warming {
    /// Adds what one handler fetches, as far as its command, its shebangs and its shell scripts
    /// show. `project` is where its scripts' names start.
    pub fn add(&mut self, command: &str, scripts: &[Script], project: &Path) {
        let mut lines = vec![command.to_owned()];
        for script in scripts {
            let text = script.text().unwrap_or_default();
            let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!"));
            lines.extend(shebang.map(Into::into));
            if text.contains("# /// script") && lines.iter().any(|line| line.contains("uv ")) {
                self.uv(format!("uv sync --quiet --script {}", word(&script.name)));
            } else if shebang.map_or(script.name.ends_with("sh"), |line| {
                line.trim().ends_with("sh")
            }) {
                lines.push(text);
            }
        }
        let parsed = lines.iter().filter_map(|line| shell::parse(line).ok());
        for command in parsed.flat_map(|script| script.commands) {
            let words: Vec<&str> = command
                .words
                .iter()
                .map(|word| word.text.as_str())
                .collect();
            let start = words.iter().position(|word| !is_starter(word));
            self.add_command(&words[start.unwrap_or(words.len())..], project);
        }
    }

    fn add_command(&mut self, words: &[&str], project: &Path) {
        match words {
            ["uv", "run", rest @ ..] => {
                self.writable.insert(UV_CACHE);
                values_of(&["--with"], rest).for_each(|package| self.uv_package(package));
                if project.join("pyproject.toml").is_file() && !rest.contains(&"--script") {
                    self.uv("uv sync --quiet".into());
                }
            }
            ["uvx", rest @ ..] | ["uv", "tool", "run", rest @ ..] => {
                packages(&["--from"], rest).for_each(|package| self.uv_package(package));
            }
            ["npx", rest @ ..] => {
                let programs = project.join("node_modules/.bin");
                let wanted = packages(&["-p", "--package"], rest);
                (wanted.filter(|name| !programs.join(name).exists()))
                    .for_each(|name| self.npm(name));
            }
            ["go", "run" | "build", ..] | ["go", "-C", _, "run" | "build", ..] => self.go(project),
            _ => {}
        }
    }

    fn uv(&mut self, line: String) {
        self.writable.insert(UV_CACHE);
        self.prepare.insert(line);
    }

    fn uv_package(&mut self, package: &str) {
        let package = word(&package.replace("@latest", "").replace('@', "=="));
        self.uv(format!(
            "uv run --quiet --no-project --with {package} python -c ''"
        ));
    }

    fn npm(&mut self, package: &str) {
        self.writable.insert("~/.npm");
        // npm files its cache by registry, and a world's HOME has no .npmrc to name that.
        let registry = r#"mkdir -p ~/.npm && echo "registry=$(npm config get registry)" > ~/.npm/offline.npmrc"#;
        self.env
            .insert("npm_config_userconfig", "{{home}}/.npm/offline.npmrc");
        self.prepare.insert(registry.into());
        (self.prepare).insert(format!(
            "npm exec --yes --package={} -- true",
            word(package)
        ));
    }

    fn go(&mut self, project: &Path) {
        self.writable.extend(["~/go/pkg", "~/.cache/go-build"]);
        self.env.insert("GOCACHE", "{{home}}/.cache/go-build");
        let walk = walkdir::WalkDir::new(project)
            .max_depth(4)
            .sort_by_file_name()
            .into_iter();
        let files = walk.filter_entry(|entry| !is_dependency_folder(entry.file_name()));
        for file in files
            .flatten()
            .filter(|entry| entry.file_name() == "go.mod")
        {
            let folder = file
                .path()
                .parent()
                .and_then(|p| p.strip_prefix(project).ok());
            self.prepare.insert(match folder.and_then(Path::to_str) {
                None | Some("") => "go mod download".into(),
                Some(folder) => format!("go -C {} mod download", word(folder)),
            });
        }
    }

    /// The `prepare` key. None where nothing need be fetched.
    pub fn script(&self) -> Option<String> {
        let lines: Vec<&str> = self.prepare.iter().map(String::as_str).collect();
        (!lines.is_empty()).then(|| lines.join(" &&\n"))
    }

    /// Its keys as YAML, a line each. None where nothing need be fetched.
    pub fn to_yaml(&self) -> Option<String> {
        let prepare = serde_json::Value::from(self.script()?.replace('\n', " "));
        let mut keys = format!(
            "prepare: {prepare}\nwritable: {:?}",
            Vec::from_iter(&self.writable)
        );
        if !self.env.is_empty() {
            keys += &format!("\nenv: {:?}", self.env);
        }
        Some(keys)
    }
}

fn is_starter(word: &str) -> bool {
    STARTERS.contains(&word.rsplit('/').next().unwrap_or(word))
        || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        || word.contains('=')
}

fn is_dependency_folder(name: &std::ffi::OsStr) -> bool {
    [".git", "node_modules", "testdata", "vendor"]
        .iter()
        .any(|folder| name == *folder)
}

/// The packages that these options name, or else the first operand.
fn packages<'a>(options: &[&str], words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let operand = words.iter().position(|word| !word.starts_with('-'));
    let mut named: Vec<&str> =
        values_of(options, &words[..operand.map_or(0, |at| at + 1)]).collect();
    if named.is_empty() {
        named.extend(operand.map(|at| words[at]).filter(|word| is_package(word)));
    }
    named.into_iter()
}

/// The packages that follow any of the options, as the next word or after `=`.
fn values_of<'a>(options: &[&str], words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let apart = words
        .windows(2)
        .filter(|pair| options.contains(&pair[0]))
        .map(|pair| pair[1]);
    let joined = words.iter().filter_map(|word| word.split_once('='));
    let joined = joined
        .filter(|(option, _)| options.contains(option))
        .map(|(_, value)| value);
    let values: Vec<&str> = apart
        .chain(joined)
        .filter(|word| is_package(word))
        .collect();
    values.into_iter()
}

/// Not a variable, a path or a version by itself.
fn is_package(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@') && !word.contains(['$', '`'])
}

fn word(text: &str) -> String {
    shlex::try_quote(text).map_or(String::new(), |quoted| quoted.into_owned())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(
        "npx -y cc-guard@2 --check",
        Some("npm exec --yes --package=cc-guard@2 -- true")
    )]
    #[case(
        "jq -r .x | xargs npx --package=prettier -- prettier -w",
        Some("npm exec --yes --package=prettier -- true")
    )]
    #[case(
        "uvx ruff@0.6 check",
        Some("uv run --quiet --no-project --with 'ruff==0.6' python -c ''")
    )]
    #[case(
        "uv run --with six guard.py",
        Some("uv run --quiet --no-project --with six python -c ''")
    )]
    #[case("command -v npx || echo npx is missing", None)]
    #[case("npx \"$TOOL\"", None)]
    fn only_what_a_command_really_fetches_is_fetched(
        #[case] command: &str,
        #[case] last: Option<&str>,
    ) {
        let mut warming = Warming::default();
        warming.add(command, &[], Path::new("/nowhere"));
        assert_eq!(warming.prepare.last().map(String::as_str), last);
    }
}
