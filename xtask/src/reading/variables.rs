//! Variables in which a handler looks for the call, and which nothing sets.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::source::pattern;

use super::fields::Reads;
use super::{Kind, Mistake, Offer, Source, jq, plumbing};

/// A read of the environment, in shell, Python, JavaScript or Ruby.
static READ: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:\$\{?|\benv\.|(?:environ(?:\.get)?|getenv|Getenv|ENV|env(?:\.get)?)[\[(]\s*\\?["'])([A-Z][A-Za-z0-9_]*)"#,
    )
});

/// The variables that are read and never set.
pub fn mistakes(sources: &[Source], reads: &Reads<'_>, offer: &Offer) -> Vec<Mistake> {
    let mut found = Vec::new();
    let reads_stdin = sources.iter().any(plumbing::reads_stdin);
    for source in sources {
        let names = READ.captures_iter(&source.code);
        let names: BTreeSet<&str> = names.filter_map(|at| Some(at.get(1)?.as_str())).collect();
        let parsed = parsed_variables(source);
        for name in names.union(&parsed) {
            if offer.variables.contains(*name) || sources.iter().any(|any| may_set(any, name)) {
                continue;
            }
            let mut aliases = offer.imagined.iter();
            let alias = aliases.find(|alias| alias.wrong.iter().any(|at| name.starts_with(at)));
            let fix = match alias.map(|alias| alias.right) {
                Some(field) if reads_stdin && reads.may_include(field) => continue,
                Some(field) => format!("read .{field} from the JSON on stdin"),
                None if parsed.contains(name) && !reads_stdin => {
                    format!("the payload is on stdin: start with `{name}=$(cat)`")
                }
                None => continue,
            };
            let cause = format!("reads ${name}, which nothing sets");
            let kind = match reads_stdin {
                true => Kind::PartOfInput,
                false => Kind::Input,
            };
            found.push(source.mistake(name, kind, cause, fix));
        }
    }
    found
}

/// The named variables whose text is given to jq.
fn parsed_variables(source: &Source) -> BTreeSet<&str> {
    let runs = jq::runs(source.commands()).into_iter();
    runs.filter_map(|run| match run.input {
        jq::Input::Variable(name) if name.starts_with(char::is_alphabetic) => Some(name),
        _ => None,
    })
    .collect()
}

/// Whether the name is assigned, or is an operand of `read`, `for` and their like.
fn may_set(source: &Source, name: &str) -> bool {
    let name = regex::escape(name);
    let set = format!(
        r#"(?m)(?:^|[^$\w{{.]){name}(?:["']\]\s*=[^=]|=)|\b(?:read|for|export|local|declare|mapfile|const|let|var)\s[^$\n=]*\b{name}\b|^\s*{name}\s*[=:]"#
    );
    Regex::new(&set).is_ok_and(|set| set.is_match(&source.code))
}
