//! A logged call of `apply_patch`, as the call of a scenario.

use serde_json::json;

use super::model::{Action, Patch};
use crate::logs::Draft;
use crate::scenario::{Act, FileSpec};

/// A write or an edit where the patch is just that. Any other patch stays whole, since a guard
/// judges it whole, and brings the files that it needs. None for text that is no patch.
pub fn draft(text: &str) -> Option<Draft> {
    let patch = Patch::parse(text)?;
    if let [only] = patch.sections.as_slice() {
        let (path, old, new) = (only.path.clone(), only.old_text(), only.new_text());
        let is_one_change = only.hunk_count() == 1 && only.moved_to.is_none();
        match only.action {
            Action::Add => return Some(Act::Write { path, content: new }.into()),
            Action::Update if is_one_change && !old.trim().is_empty() && old != new => {
                let (old, new) = without_last_break(old, new);
                return Some(Act::Edit { path, old, new }.into());
            }
            Action::Update | Action::Delete => {}
        }
    }
    let mut draft = Draft::own_tool("apply_patch", &json!({ "command": text }))?;
    for section in patch.sections.iter().filter(|it| it.action != Action::Add) {
        draft
            .files
            .insert(section.path.clone(), FileSpec::Text(section.old_text()));
    }
    Some(draft)
}

/// Lines that are replaced read better without their last break. Those that are removed keep it.
fn without_last_break(mut old: String, mut new: String) -> (String, String) {
    if !new.trim().is_empty() && !old.ends_with("\n\n") && !new.ends_with("\n\n") {
        old.pop();
        new.pop();
    }
    (old, new)
}
