//! The payload fields that Python, JavaScript or Ruby reads, in a file or inside a shell script.
//!
//! It finds the expression that parses stdin, and follows the variables that get a part of it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::source::pattern;

/// How many variables in a row are followed.
const MAX_HOPS: usize = 3;

/// Any way to read stdin.
pub static STDIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)stdin|readFileSync\(\s*0|open\(\s*0|\bARGF\b|fileinput"));
/// A call that parses JSON, with its argument.
static PARSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:json\.loads?|JSON\.parse)\(((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*)\)")
});
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:def|function)\s+(\w+)"));
/// A name, or the names of a destructuring, with the `=` after it.
static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\b([A-Za-z_]\w*)(?:\s*:\s*[\w\[\], <>]+?)?|\{([^{}]*(?:\{\s*\}[^{}]*)*)\})\s*=\s*(?:await\s+)?$",
    )
});
/// One step into an object: `.get("key", …)`, `["key"]` or `.key`, and a bracket that calls it.
static STEP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^(?:\.(?:get|fetch)\(\s*\\?["'](\w+)\\?["'](?:[^()\n]|\([^()\n]*\))*\)|(?:\?\.)?\[\s*\\?["'](\w+)\\?["']\s*\]|\??\.([A-Za-z_]\w*)(\()?)"#,
    )
});
/// What may follow a part of the payload that is given to a variable as it is.
static END_OF_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\s*(?:(?:or|\|\||\?\?)\s*\{\s*\}\s*)?(?:[;\n}]|as \w|$)|^ if .* else \{\}")
});

/// The dotted paths that the code reads from the payload.
pub fn fields(code: &str) -> Vec<String> {
    let mut scan = Scan {
        code,
        paths: Vec::new(),
        variables: BTreeMap::new(),
    };
    for parse in PARSE.captures_iter(code) {
        let whole = parse.get_match();
        if is_stdin(code, &parse[1]) {
            scan.follow(whole.start(), whole.end(), "");
            scan.follow_returned(whole.start());
        }
    }
    for _ in 0..MAX_HOPS {
        for (name, path) in std::mem::take(&mut scan.variables) {
            scan.follow_variable(&name, &path);
        }
    }
    scan.paths
}

/// Whether the argument of a parser is stdin, or a variable that is filled from it.
fn is_stdin(code: &str, argument: &str) -> bool {
    let name = argument.split(|c| !is_word(c)).next().unwrap_or_default();
    let name = regex::escape(name);
    let filled = format!(
        r"(?i)\b{name}\s*(?:\+=\s*(?:chunk|c|d|data)\b|=[^=\n]*(?:stdin|readFileSync\(\s*0))"
    );
    STDIN.is_match(argument)
        || !name.is_empty()
            && STDIN.is_match(code)
            && Regex::new(&filled).is_ok_and(|filled| filled.is_match(code))
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

struct Scan<'a> {
    code: &'a str,
    paths: Vec<String>,
    /// The variables that are still to follow, and the path of what each holds.
    variables: BTreeMap<String, String>,
}

impl Scan<'_> {
    /// Notes what is read from the expression between `start` and `end`, which holds `base`.
    fn follow(&mut self, start: usize, end: usize, base: &str) {
        let (mut path, mut rest) = (base.to_owned(), &self.code[end..]);
        while let Some(step) = STEP.captures(rest).filter(|step| step.get(4).is_none()) {
            let key = step.iter().skip(1).flatten().next();
            path = join(&path, key.map_or("", |key| key.as_str()));
            rest = &rest[step[0].len()..];
        }
        // A field that is assigned to is not read.
        if path != base && !rest.starts_with(" = ") {
            self.paths.push(path.clone());
        }
        let line = self.code[..start].rsplit('\n').next().unwrap_or_default();
        let Some(target) = ASSIGNED
            .captures(line)
            .filter(|_| END_OF_VALUE.is_match(rest))
        else {
            return;
        };
        if let Some(name) = target.get(1) {
            self.variables.insert(name.as_str().into(), path);
        } else if let Some(names) = target.get(2) {
            self.destructure(names.as_str(), &path);
        }
    }

    /// Follows the calls of the function that returns the payload, if it is returned at `start`.
    fn follow_returned(&mut self, start: usize) {
        let (code, before) = (self.code, &self.code[..start]);
        let function = FUNCTION.captures_iter(before).last();
        if let Some(function) = function.filter(|_| before.ends_with("return ")) {
            for (at, call) in code.match_indices(&format!("{}()", &function[1])) {
                self.follow(at, at + call.len(), "");
            }
        }
    }

    /// As in `const { key, other: name = {} } = payload`.
    fn destructure(&mut self, names: &str, base: &str) {
        for entry in names.split(',') {
            let entry = entry.split('=').next().unwrap_or_default();
            let (key, name) = entry.split_once(':').unwrap_or((entry, entry));
            let key = key.trim();
            if !key.is_empty() && key.chars().all(is_word) {
                self.paths.push(join(base, key));
                self.variables.insert(name.trim().into(), join(base, key));
            }
        }
    }

    fn follow_variable(&mut self, name: &str, path: &str) {
        let code = self.code;
        let uses: Vec<usize> = code
            .match_indices(name)
            .map(|(at, _)| at)
            .filter(|at| !code[..*at].ends_with(|c| is_word(c) || "./'\"-".contains(c)))
            .filter(|at| !code[at + name.len()..].starts_with(is_word))
            .collect();
        let assignments = uses.iter().filter(|at| is_given_a_value(code, **at, name));
        if name.is_empty() || assignments.count() > 1 {
            return;
        }
        for at in uses {
            self.follow(at, at + name.len(), path);
        }
    }
}

/// Whether the name at `at` gets something here, other than an empty placeholder.
fn is_given_a_value(code: &str, at: usize, name: &str) -> bool {
    let after = code[at + name.len()..].trim_start_matches(' ');
    let is_placeholder = ["= {}", "= None", "= null", "==", "=>"]
        .iter()
        .any(|text| after.starts_with(text));
    after.starts_with('=') && !is_placeholder || code[..at].ends_with("for ")
}

fn join(base: &str, key: &str) -> String {
    match base {
        "" => key.into(),
        _ => format!("{base}.{key}"),
    }
}
