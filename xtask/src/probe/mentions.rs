//! The names of files that a script holds: what it sources, imports, opens or lists. `uses` looks
//! for them in the project.

use std::sync::LazyLock;

use regex::Regex;

use super::scan::{self, Line, Syntax};
use super::token::Token;
use super::tree::Source;

/// On a line with one of these, a file's name is there to be read. Elsewhere it may be a pattern.
#[rustfmt::skip]
const READING: [&str; 40] = [
    ".", "source", "cat", "exec", "bash", "sh", "python", "python3", "node", "ruby", "perl", "jq", "yq", "awk", "mapfile",
    "readarray", "dirname", "-f", "-r", "import", "from", "require", "require_relative", "include", "include_str", "open",
    "fopen", "load", "read", "read_text", "read_to_string", "readFile", "readFileSync", "ReadFile", "Path", "URL", "join",
    "resolve", "__file__", "__dirname",
];
/// On a line with one of these, a folder's name stands for the files in it.
#[rustfmt::skip]
const LISTING: [&str; 12] = [
    "glob", "iglob", "rglob", "globSync", "listdir", "iterdir", "scandir", "readdir", "readdirSync", "read_dir", "ReadDir", "run-parts",
];
/// Folders that hold what is built or installed.
const BUILT: [&str; 8] = [
    "node_modules",
    ".venv",
    "venv",
    "target",
    "dist",
    "build",
    "bin",
    "out",
];

/// A variable or `~` in a path, with all that comes before it.
static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:.*(?:\$\w+|\})|~)/").expect("the pattern is valid"));
/// `import a.b`, or `from a.b import c, d`.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^\s*(?:from\s+([\w.]+)\s+)?import\s+(\([\w\s,]*\)|[\w., ]+)\r?(?:#.*)?$";
    Regex::new(pattern).expect("the pattern is valid")
});
/// `python -m a.b`, or an entry point such as `"a.b:main"`.
static MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\s-m\s+([\w.]+)|= *"([\w.]+):\w+""#).expect("the pattern is valid")
});

/// A name that may be a file's or a folder's.
#[derive(Debug)]
pub struct Mention {
    /// Without any variable that it starts with, and cut before any wildcard.
    pub name: String,
    /// It is read or run, as far as can be told.
    pub is_read: bool,
    /// The files in it are gone through.
    pub is_listed: bool,
    /// It may be anywhere in the project, and not only in or above the script's folder.
    pub may_be_elsewhere: bool,
}

impl Mention {
    /// Whether it is read from a folder that git is unlikely to hold.
    pub fn is_built(&self) -> bool {
        self.is_read
            && self
                .name
                .split('/')
                .rev()
                .skip(1)
                .any(|part| BUILT.contains(&part))
    }
}

/// Every name in the source that may be a file's.
pub fn in_source(source: &Source) -> Vec<Mention> {
    let mut mentions = modules(source);
    let lists = scan::lines(&source.text, source.syntax)
        .iter()
        .any(|it| it.has_any(&LISTING));
    for line in scan::lines(&source.text, source.syntax) {
        let is_read = source.at_line.is_some() || reads(&line, source.syntax);
        let is_loop = source.syntax == Syntax::Shell && line.has_any(&["for", "cat", "find"]);
        let bare = line
            .names()
            .filter(|name| name.contains('.') || source.at_line.is_some());
        for text in line.texts().chain(bare) {
            let path = PREFIX.replace(text, "");
            let (before, pattern) = path.split_at(path.find(['*', '$', '{']).unwrap_or(path.len()));
            let name = match pattern.is_empty() {
                true => before,
                false => before.rsplit_once('/').map_or("", |(folder, _)| folder),
            };
            let name = name.trim_matches('/');
            if name.len() < 200
                && name.contains(char::is_alphanumeric)
                && !name.contains(['\\', '|'])
            {
                mentions.push(Mention {
                    name: name.into(),
                    is_read: is_read || path != text && !line.tokens.contains(&Token::Mark(')')),
                    is_listed: is_read && lists || is_loop && !pattern.is_empty(),
                    may_be_elsewhere: true,
                });
            }
        }
    }
    mentions
}

/// Whether the line loads a file, or gives one name to a variable, which some other line may load.
fn reads(line: &Line, syntax: Syntax) -> bool {
    let compares = line
        .tokens
        .windows(2)
        .any(|pair| pair == [Token::Mark('='), Token::Mark('=')]);
    let is_single = line.texts().count() == 1 && !line.tokens.contains(&Token::Mark('['));
    let assigns = is_single && !compares && line.tokens.contains(&Token::Mark('='));
    let redirects = syntax == Syntax::Shell && line.tokens.contains(&Token::Mark('<'));
    let joins = syntax == Syntax::Code && line.tokens.contains(&Token::Mark('/'));
    line.has_any(&READING) || line.has_any(&LISTING) || assigns || redirects || joins
}

/// The files that Python would look for, for each import.
fn modules(source: &Source) -> Vec<Mention> {
    let mut dotted: Vec<String> = Vec::new();
    for found in IMPORT.captures_iter(&source.text) {
        let package = found.get(1).map(|package| package.as_str());
        for name in found[2]
            .split([',', '(', ')'])
            .filter_map(|it| it.split_whitespace().next())
        {
            dotted.push(package.map_or(name.into(), |package| format!("{package}.{name}")));
        }
    }
    for found in MODULE.captures_iter(&source.text) {
        let module = found.get(1).or(found.get(2));
        dotted.extend(module.map(|module| format!("{}.__main__", module.as_str())));
    }
    let may_be_elsewhere = source.syntax == Syntax::Shell || source.text.contains("sys.path");
    let mut mentions = Vec::new();
    for module in dotted {
        let parts: Vec<&str> = module.split('.').filter(|part| !part.is_empty()).collect();
        for length in 1..=parts.len() {
            let path = parts[..length].join("/");
            let names = [".py", "/__init__.py"].map(|end| format!("{path}{end}"));
            let in_src = names.clone().map(|name| format!("src/{name}"));
            mentions.extend(names.into_iter().chain(in_src).map(|name| Mention {
                may_be_elsewhere: may_be_elsewhere && length == 1 && !name.contains('/'),
                name,
                is_read: true,
                is_listed: false,
            }));
        }
    }
    mentions
}

/// The lines of a manifest that name a program, each with the line after it.
pub fn about_program(manifest: &str, program: &str) -> Option<String> {
    let lines: Vec<&str> = manifest.lines().chain([""]).collect();
    let naming = lines
        .windows(2)
        .filter(|pair| pair[0].split(is_between_names).any(|it| it == program));
    let found: Vec<&str> = naming.flatten().copied().collect();
    (!found.is_empty()).then(|| found.join("\n"))
}

fn is_between_names(c: char) -> bool {
    !c.is_alphanumeric() && !"-_".contains(c)
}
