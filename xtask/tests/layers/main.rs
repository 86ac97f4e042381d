//! Holds the code to the map in docs/architecture.md: imports run one way, and a host's names
//! stand only in its own folder.

mod source;

use std::collections::BTreeSet;
use std::path::Path;

use rstest::rstest;

use source::{ModulePath, Source};

/// The top-level modules, from the top floor down. A module may import its own floor and those
/// below it.
const FLOORS: &[&[&str]] = &[
    &["commands"],
    &["report", "snapshot"],
    &["diff", "drill", "audit", "coverage", "init", "record"],
    &["hosts"],
    &["probe"],
    &["replay"],
    &["host"],
    &["logs"],
    &["world", "scenario", "project", "outcome"],
    &["process", "reading", "shell", "yaml"],
    &["files", "json", "text"],
];

/// The folder under `hosts` that all hosts share.
const SHARED_BY_HOSTS: &str = "common";

/// Text that belongs to one host or another. Comments and tests may have it.
const HOST_NAMES: &[&str] = &[
    "claude",
    "Claude",
    "CLAUDE",
    "codex",
    "Codex",
    "CODEX",
    "copilot",
    "Copilot",
    "COPILOT",
    "gemini",
    "Gemini",
    "GEMINI",
    "PreToolUse",
    "PostToolUse",
    "PermissionRequest",
    "UserPromptSubmit",
    "SessionStart",
    "SubagentStop",
    "hookSpecificOutput",
    "disableAllHooks",
    "BeforeTool",
    "apply_patch",
];

/// The files outside `hosts` that may name a host, each with the reason.
const EXCEPTIONS: &[(&str, &str)] = &[
    (
        "scenario/words.rs",
        "the scenario format took its words from Claude Code",
    ),
    (
        "world/layout.rs",
        "scenarios and snapshots spell these paths out, under every host",
    ),
    (
        "commands/test_hooks/tester.rs",
        "`--live` starts the one host that has a live mode",
    ),
];

/// Files that are compiled only for tests.
const TEST_FILES: &[&str] = &["properties.rs", "test_host.rs", "tests.rs"];

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("xtask/src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    files
        .filter(|file| file.path().extension().is_some_and(|end| end == "rs"))
        .filter(|file| !TEST_FILES.iter().any(|name| file.file_name() == *name))
        .map(|file| {
            let name = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
            Source::parse(name, &std::fs::read_to_string(file.path()).unwrap())
        })
        .filter(|source| !matches!(source.file.as_str(), "lib.rs" | "main.rs"))
        .collect()
}

fn floor(module: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&module))
}

/// The host whose folder a path is in.
fn host_of(path: &[String]) -> Option<&str> {
    match path {
        [top, host, ..] if top == "hosts" => Some(host),
        _ => None,
    }
}

/// Why `from` may not import `to`.
fn forbidden(from: &[String], to: &[String]) -> Option<&'static str> {
    let (own, other) = (from.first()?, to.first()?);
    match (host_of(from), host_of(to)) {
        _ if floor(other)? < floor(own)? => Some("which is on a floor above"),
        (Some(own), Some(other)) if own != other && other != SHARED_BY_HOSTS => {
            Some("which is another host's")
        }
        _ if other == "hosts" && own != "hosts" && own != "commands" => {
            Some("and only commands pick a host")
        }
        _ => None,
    }
}

fn wrong_imports(source: &Source) -> Vec<String> {
    if floor(&source.module[0]).is_none() {
        return vec![format!("{} is on no floor", source.file)];
    }
    let paths = source.imports.iter().chain(&source.exports);
    let wrong = paths.filter_map(|path| {
        let why = forbidden(&source.module, path)?;
        Some(format!(
            "{} imports {}, {why}",
            source.file,
            path.join("::")
        ))
    });
    wrong.collect()
}

fn host_names(source: &Source) -> Vec<String> {
    let found = HOST_NAMES.iter().filter(|name| {
        source.module[0] != "hosts" && source.words.iter().any(|word| word.contains(*name))
    });
    found
        .map(|name| format!("{} names {name}", source.file))
        .collect()
}

/// The file that defines what a path names, looking through `pub use`.
fn home<'a>(sources: &'a [Source], path: &[String]) -> Option<&'a Source> {
    let holders = sources
        .iter()
        .filter(|source| path.starts_with(&source.module));
    let holder = holders.max_by_key(|source| source.module.len())?;
    let item = path.get(holder.module.len());
    let exported: Option<&ModulePath> = holder.exports.iter().find(|export| export.last() == item);
    match exported {
        Some(export) if export != path => home(sources, export),
        _ => Some(holder),
    }
}

/// The pairs of files that import each other.
fn cycles(sources: &[Source]) -> Vec<String> {
    let mut edges = BTreeSet::new();
    for source in sources {
        let homes = source.imports.iter().filter_map(|path| home(sources, path));
        edges.extend(homes.map(|home| (&source.file, &home.file)));
    }
    let mutual = edges
        .iter()
        .filter(|(a, b)| a < b && edges.contains(&(*b, *a)));
    mutual
        .map(|(a, b)| format!("{a} and {b} import each other"))
        .collect()
}

#[track_caller]
fn assert_none(wrong: Vec<String>) {
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}

#[test]
fn imports_run_downward() {
    assert_none(sources().iter().flat_map(wrong_imports).collect());
}

#[test]
fn no_two_files_import_each_other() {
    assert_none(cycles(&sources()));
}

#[test]
fn only_hosts_name_a_host() {
    let mut sources = sources();
    for (file, reason) in EXCEPTIONS {
        let at = sources.iter().position(|source| source.file == *file);
        let excepted = sources.remove(at.expect(file));
        assert!(
            !host_names(&excepted).is_empty(),
            "no longer true of {file}: {reason}"
        );
    }
    assert_none(sources.iter().flat_map(host_names).collect());
}

#[rstest]
#[case(
    "replay/a.rs",
    "use crate::{files, report::json};",
    "report::json, which is on a floor above"
)]
#[case(
    "world/a.rs",
    "fn f() { g!(super::super::replay::x()); }",
    "on a floor above"
)]
#[case("diff/a.rs", "use crate::hosts::DEFAULT;", "only commands pick a host")]
#[case(
    "hosts/codex/a.rs",
    "use crate::hosts::claude::tools;",
    "another host's"
)]
#[case("attic.rs", "", "on no floor")]
#[case(
    "drill/a.rs",
    "const A: &str = \".claude/settings.json\";",
    "names claude"
)]
#[case(
    "drill/a.rs",
    "fn f() { format!(\"{}: PreToolUse\", 1); }",
    "names PreToolUse"
)]
fn a_planted_violation_is_found(#[case] file: &str, #[case] text: &str, #[case] said: &str) {
    let source = Source::parse(file, text);
    let found = [wrong_imports(&source), host_names(&source)].concat();
    assert!(found.iter().any(|line| line.contains(said)), "{found:?}");
}

#[test]
fn a_planted_cycle_is_found_through_a_reexport() {
    let sources = [
        Source::parse("diff/mod.rs", "mod a; mod b; pub use a::A;"),
        Source::parse("diff/a.rs", "use super::b::B;"),
        Source::parse("diff/b.rs", "use super::A;"),
    ];
    assert_eq!(
        cycles(&sources),
        ["diff/a.rs and diff/b.rs import each other"]
    );
}

#[test]
fn comments_and_tests_may_name_a_host() {
    let text =
        "/// As in Claude Code.\nfn f() {}\n#[cfg(test)]\nmod t { use crate::hosts::claude; }";
    let source = Source::parse("world/a.rs", text);
    assert_none([wrong_imports(&source), host_names(&source)].concat());
}
