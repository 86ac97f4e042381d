//! `hookproof review`.

use std::io::{self, BufRead};

use anyhow::Result;
use serde_json::json;

use super::Exit;
use super::context::{self, Context};
use crate::report::{self, style};
use crate::snapshot::pending::{self, Change};
use crate::text;

enum Answer {
    Accept,
    Reject,
    Skip,
    Quit,
}

/// Answers are lines on stdin, so they can be typed or piped. Exits 1 if changes remain.
pub fn run(context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let changes = pending::list(&project)?;
    if context.is_json() {
        let pending: Vec<_> = changes
            .iter()
            .map(|c| json!({"id": c.id, "old": c.old, "new": c.new}))
            .collect();
        context::print_json(&json!({"version": report::json::VERSION, "pending": pending}))?;
        return Ok(Exit::failed_if(!changes.is_empty()));
    }
    if changes.is_empty() {
        context::print("no snapshot changes are pending\n")?;
        return Ok(Exit::Held);
    }

    let (mut accepted, mut rejected) = (0, 0);
    for (index, change) in changes.iter().enumerate() {
        match ask(change, &format!("{}/{}", index + 1, changes.len()))? {
            Answer::Accept => accepted += change.settle(&project, true).map(|()| 1)?,
            Answer::Reject => rejected += change.settle(&project, false).map(|()| 1)?,
            Answer::Skip => {}
            Answer::Quit => break,
        }
    }
    let left = changes.len() - accepted - rejected;
    context::print(&format!(
        "\n{accepted} accepted, {rejected} rejected, {left} still pending\n"
    ))?;
    Ok(Exit::failed_if(left > 0))
}

fn ask(change: &Change, position: &str) -> Result<Answer> {
    let mut shown = format!(
        "\n{position} {}\n",
        style::paint(style::BOLD, text::one_line(&change.id))
    );
    style::diff(&mut shown, &change.old, &change.new);
    context::print(&shown)?;
    loop {
        context::print("[a]ccept, [r]eject, [s]kip or [q]uit, then Enter: ")?;
        let Some(line) = io::stdin().lock().lines().next() else {
            return Ok(Answer::Quit);
        };
        match line?.trim().to_lowercase().as_str() {
            "a" | "accept" => return Ok(Answer::Accept),
            "r" | "reject" => return Ok(Answer::Reject),
            "s" | "skip" => return Ok(Answer::Skip),
            "q" | "quit" => return Ok(Answer::Quit),
            _ => {}
        }
    }
}
