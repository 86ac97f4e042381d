//! What a change to one of Claude Code's files means, for `diff`: a looser mode, a wider sandbox, a
//! subagent with more tools.
//!
//! Each file is compared as a pair of documents, so one that no world loads is accounted for too. Handlers
//! and rules that are loaded are `diff`'s own to compare.

mod calls;
mod definitions;
mod pair;
mod sandbox;
mod settings;

use std::path::Path;

pub use calls::{TOOLS, under_rule};

use crate::host::{Change, Revised};

/// The keys of a manifest that only describe.
const DESCRIPTIVE: [&str; 9] = [
    "$schema",
    "version",
    "description",
    "author",
    "homepage",
    "repository",
    "license",
    "keywords",
    "owner",
];

/// None for a file that is not Claude Code's.
pub fn of(revised: &Revised<'_>) -> Option<Vec<Change>> {
    let path = Path::new(revised.file);
    let name = path.file_name()?.to_str()?;
    let folders: Vec<&str> = path.parent()?.iter().filter_map(|it| it.to_str()).collect();
    let is_markdown = name.ends_with(".md");
    // A plugin keeps these folders at its root, which may be anywhere but among documents.
    let may_define =
        folders.contains(&".claude") || !folders.iter().any(|it| ["docs", "doc"].contains(it));
    Some(match (name, folders.last().copied()) {
        ("settings.json" | "settings.local.json", Some(".claude"))
        | ("managed-settings.json", _) => settings::changes(revised),
        (".mcp.json", _) => settings::other_json(revised, &[]),
        ("plugin.json" | "marketplace.json", Some(".claude-plugin"))
        | ("hooks.json", Some("hooks")) => settings::other_json(revised, &DESCRIPTIVE),
        _ if is_markdown && may_define && folders.contains(&"agents") => {
            definitions::subagent(revised)
        }
        _ if name == "SKILL.md" || is_markdown && may_define && folders.contains(&"commands") => {
            definitions::skill(revised)
        }
        _ => return None,
    })
}
