//! Tests in a handler's script for tools that the handler is never started for.

use std::sync::LazyLock;

use regex::Regex;

use super::source::pattern;

use super::fields::Reads;
use super::{Kind, Mistake, Offer, Source};

/// A statement that lets the call go, unless it follows a failed test.
static LETS_GO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)(?:^\s*|&&\s*|then\s+|[:)]\s*\{?\s*)(?:exit 0|(?:sys|process)\.exit\(0?\)|return(?: 0| None| null)?\s*(?:;|$)|;;)",
    )
});
static NEGATED: LazyLock<Regex> = LazyLock::new(|| pattern(r"!=|\bnot\b|[( ]!"));
/// The name of a list of tools that need no look.
static EXEMPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)read_?only|safe|skip|allow(?:ed|list)|ignore|exempt|harmless"));

/// The tests for tools that the handler is never started for.
pub fn mistakes(sources: &[Source], reads: &Reads<'_>, offer: &Offer) -> Vec<Mistake> {
    let mut found = Vec::new();
    if !reads.may_include(offer.tool_field) {
        return found;
    }
    // A library may know every tool, whoever uses it.
    for source in sources.iter().take(2) {
        for tool in &offer.unselected {
            if let Some(line) = test_for(&source.code, tool) {
                let cause = format!("tests for the tool {tool}, which its matcher never selects");
                let fix = format!("add {tool} to the matcher, or remove the test");
                found.push(source.mistake(line, Kind::Tool(tool), cause, fix));
            }
        }
    }
    found
}

/// The first line that compares something with the tool's name, other than to let it go.
fn test_for<'a>(code: &'a str, tool: &str) -> Option<&'a str> {
    let compared = format!(
        r#"(?:[=!]=|\s=|\bcase|\bwhen)\s*["']?{tool}\b["']?\s*(?:[\]:)&|;]|and\b|or\b|$)|[\[({{,]\s*["']{tool}["']\s*[\])}},]|(?:^|\sin|;;|\|)\s*["']?{tool}["']?\s*[|)]"#
    );
    let compared = Regex::new(&compared).ok()?;
    let lines: Vec<&str> = code.lines().collect();
    let found = lines.iter().enumerate().find(|(at, line)| {
        let next = lines.get(at + 1).copied().unwrap_or_default();
        let opens_block = line.trim_end().ends_with([':', '{', ')']) || line.ends_with("then");
        let lets_go = LETS_GO.is_match(line) || opens_block && LETS_GO.is_match(next);
        compared.is_match(line) && !EXEMPT.is_match(line) && (!lets_go || NEGATED.is_match(line))
    });
    found.map(|(_, line)| *line)
}
