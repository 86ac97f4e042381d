//! What the set-up puts into the model's context: CLAUDE.md, skills and commands.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::check::Check;
use super::subagents::READ_ONLY;
use crate::files;
use crate::host::{Checkout, Review, Scene};
use crate::hosts::claude::settings::frontmatter::{frontmatter, tool_list};
use crate::hosts::common::document::{Document, read_text};
use crate::outcome::Finding;
use crate::outcome::Origin;

const MAX_LINES: usize = 200;
/// How many imports deep Claude Code reads.
const MAX_HOPS: usize = 5;
/// Tools that need no approval in the project, so that approving them does nothing.
const FREE_TOOLS: [&str; 3] = ["Read", "Grep", "Glob"];

/// Looks at the project's own, the user's and each plugin's.
pub fn check(scene: &Scene, checkout: &Checkout, review: &mut Review) {
    let files = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
    review
        .findings
        .extend(files.iter().filter_map(|file| weigh(&checkout.root, file)));

    let places = &scene.places;
    let own = [
        (places.project.join(".claude"), PathBuf::from(".claude")),
        (places.home.join(".claude"), "~/.claude".into()),
    ];
    check_prompts(&own, review);
    // A plugin's names have its own in front, and cannot clash with others.
    for plugin in &scene.plugins {
        check_prompts(&[(plugin.root.clone(), plugin.source.clone())], review);
    }
}

fn text_of(path: &Path) -> String {
    read_text(path, "").ok().flatten().unwrap_or_default()
}

fn weigh(root: &Path, file: &str) -> Option<Finding> {
    let (mut seen, mut sizes) = (BTreeSet::new(), Vec::new());
    let mut level = vec![root.join(file)];
    for _ in 0..=MAX_HOPS {
        for path in std::mem::take(&mut level) {
            let real = files::resolve(&path);
            // An import from outside the project is the user's own business.
            if real.starts_with(root) && real.is_file() && seen.insert(real) {
                let text = text_of(&path);
                let folder = path.parent().unwrap_or(root);
                level.extend(
                    imports(&text)
                        .into_iter()
                        .map(|name| files::normalize(&folder.join(name))),
                );
                sizes.push((
                    path.strip_prefix(root).unwrap_or(&path).to_owned(),
                    text.lines().count(),
                ));
            }
        }
    }
    let lines: usize = sizes.iter().map(|(_, lines)| lines).sum();
    let parts: Vec<String> = sizes
        .iter()
        .map(|(path, lines)| format!("{} has {lines}", path.display()))
        .collect();
    let with = if parts.len() > 1 {
        " with its imports"
    } else {
        ""
    };
    let origin = Origin {
        file: file.into(),
        line: 1,
    };
    (lines > MAX_LINES).then(|| Finding {
        cause: (parts.len() > 1).then(|| parts.join(", ")),
        ..Check::LongClaudeMd.finding(
            Some(&origin),
            format!("{file} has {lines} lines{with}, and all of them load into every session"),
            format!("keep it to {MAX_LINES}: move what is needed only at times into skills, or into .claude/rules/ with `paths`"),
        )
    })
}

/// The `@path` words outside code blocks and code spans.
fn imports(text: &str) -> Vec<&str> {
    let mut in_block = false;
    let prose = text.lines().filter(|line| {
        in_block ^= ["```", "~~~"]
            .iter()
            .any(|fence| line.trim_start().starts_with(fence));
        !in_block
    });
    let words = prose
        .flat_map(|line| line.split('`').step_by(2))
        .flat_map(str::split_whitespace);
    let names = words.filter_map(|word| word.strip_prefix('@'));
    names
        .map(|name| name.trim_end_matches(['.', ',', ';', ':', ')']))
        .collect()
}

/// Checks the skills and commands that share their names' space. Each folder comes with its label.
fn check_prompts(folders: &[(PathBuf, PathBuf)], review: &mut Review) {
    let findings = &mut review.findings;
    let mut taken: HashMap<String, String> = HashMap::new();
    for (folder, label) in folders {
        for (noun, path, default_name) in prompts_in(folder) {
            let file = label.join(&path).to_string_lossy().into_owned();
            let document = match frontmatter(&folder.join(&path), &file) {
                Ok(document) => document,
                Err(problem) => {
                    review.problems.push(problem);
                    continue;
                }
            };
            let field = |key| {
                document
                    .as_ref()?
                    .root()
                    .text(key)
                    .filter(|text| !text.trim().is_empty())
            };
            let name = field("name")
                .filter(|_| noun == "skill")
                .unwrap_or(&default_name);
            let top = Origin {
                file: file.clone(),
                line: 1,
            };
            if field("description").is_none() {
                let message = format!(
                    "the {noun} `{name}` has no description, by which the model would know when to use it"
                );
                findings.push(Check::NoDescription.finding(
                    Some(&top),
                    message,
                    "add `description:` to its frontmatter",
                ));
            }
            if let Some(other) = taken.insert(name.into(), file) {
                let message = format!(
                    "the {noun} `{name}` has the same name as {other}, and only one of them is used"
                );
                findings.push(Check::DuplicateName.finding(
                    Some(&top),
                    message,
                    "rename or remove one of them",
                ));
            }
            let text = text_of(&folder.join(&path));
            findings.extend(
                document
                    .as_ref()
                    .and_then(|document| false_restriction(document, &text, noun, name)),
            );
        }
    }
}

/// The files under `folder/name`, down to `depth`, as paths from `folder`.
fn files_under(folder: &Path, name: &str, depth: usize) -> impl Iterator<Item = PathBuf> {
    let walk = walkdir::WalkDir::new(folder.join(name))
        .follow_links(true)
        .max_depth(depth)
        .sort_by_file_name();
    (walk.into_iter().flatten())
        .filter(|entry| entry.file_type().is_file())
        .filter_map(move |entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned()))
}

/// Each skill and command under the folder, with its path there and the name that the path gives it.
fn prompts_in(folder: &Path) -> Vec<(&'static str, PathBuf, String)> {
    let skills = files_under(folder, "skills", 2)
        .filter(|path| path.ends_with("SKILL.md"))
        .filter_map(|path| {
            let name = path.parent()?.file_name()?.to_string_lossy().into_owned();
            Some(("skill", path, name))
        });
    let commands = files_under(folder, "commands", usize::MAX).filter_map(|path| {
        let name = path
            .to_str()?
            .strip_prefix("commands/")?
            .strip_suffix(".md")?
            .replace('/', ":");
        Some(("command", path, name))
    });
    skills.chain(commands).collect()
}

/// `allowed-tools` that can only be meant as a limit: it approves nothing, or the text promises one.
fn false_restriction(document: &Document, text: &str, noun: &str, name: &str) -> Option<Finding> {
    let root = document.root();
    let (at, tools) = (
        root.get("allowed-tools")?,
        tool_list(root, "allowed-tools")?,
    );
    let approves_nothing = tools.iter().all(|tool| FREE_TOOLS.contains(&tool.as_str()));
    let promises = READ_ONLY.is_match(text)
        || ["restricted to", "limited to", "can only use"]
            .iter()
            .any(|words| text.to_lowercase().contains(words));
    let edits = tools
        .iter()
        .any(|tool| tool.starts_with("Edit") || tool.starts_with("Write"));
    let is_limited = root.get("disallowed-tools").is_some() || root.get("agent").is_some();
    (!is_limited && (approves_nothing || (promises && !edits))).then(|| {
        Check::AllowedTools.finding(
            Some(&at.origin()),
            format!("the {noun} `{name}` seems to take `allowed-tools` for a restriction, but it only approves tools: all others stay available"),
            "run it in a subagent that has a `tools` list (`context: fork` and `agent`), or add deny rules",
        )
    })
}
