//! What a hook's own words and code suggest that it means to do. These are guesses, so a check uses
//! them only together with what the hook did.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::outcome::HookRun;
use crate::reading::pattern;

static REFUSES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\bBLOCK\b|\bDENY\b|(?i:\b(?:blocked|blocking|denied|refus(?:ed|ing)|reject(?:ed|ing)|forbidden|prohibited|disallowed|not (?:allowed|permitted))\b)",
    )
});
static ONLY_WARNS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)warn|⚠|\bwould\b|no[tn][ -]block|permission denied|advisory|remind|\b(?:hint|tip|note|notice|fyi|heads[ -]up|caution|consider)\b|dry[ -]run",
    )
});
/// How interpreters, shells and jq say that a program is wrong whatever its input.
static CANNOT_LOAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"No module named|Cannot find (?:module|package)|cannot import name|does not provide an export|cannot load such file|\b(?:Import|Syntax|Indentation|Name|Reference)Error\b|\bis not defined\b|ERR_(?:MODULE_NOT_FOUND|REQUIRE_ESM|UNKNOWN_FILE_EXTENSION)|unsupported operand type\(s\) for \||jq: (?:error: |\d+ compile error)|line \d+: .*(?:unbound variable|syntax error|bad substitution|No such file or directory)|can't open file",
    )
});
static MISSING_PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:No module named|Cannot find (?:module|package)) '((?:@[\w.-]+/)?\w[\w-]*)")
});

/// Code that ends with the status that blocks.
pub static EXITS_2: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:[Ee]xit\s*\(?\s*|return |exitCode\s*=\s*|SystemExit\()2\b"));
/// Code that ends with a status that does not.
pub static EXITS_1: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\b(?:[Ee]xit\s*\(?\s*|return |exitCode\s*=\s*|SystemExit\()(?:1\b|f?["'])"#)
});
/// Code that prints a decision against a call.
pub static PRINTS_REFUSAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["'](?:deny|block|ask)\\?["']"#));
/// The end of a command line that hides how its program ended.
pub static HIDES_STATUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:(?:\|\||;)\s*(?:true|:|exit 0)|\|\|\s*echo\s[^;&|]*|[^|]\|\s*(?:tee|cat|head|tail|logger)\b[^;&|]*|\s&)["']?\s*$"#,
    )
});

/// Whether the text says that something is refused, and is no mere warning.
pub fn says_refused(text: &str) -> bool {
    REFUSES.is_match(text) && !only_warns(text)
}

/// Whether a text calls itself a warning, and so is not meant to block.
pub fn only_warns(text: &str) -> bool {
    ONLY_WARNS.is_match(text)
}

/// Whether the JSON holds a decision against the call, in any shape and at any depth.
pub fn holds_refusal(json: &Value) -> bool {
    let mut entries = json.as_object().into_iter().flatten();
    entries.any(|(key, value)| match value {
        Value::Bool(true) => {
            ["block", "blocked", "deny", "denied", "cancel"].contains(&key.as_str())
        }
        Value::Bool(false) => [
            "allow", "allowed", "approve", "approved", "proceed", "continue", "ok",
        ]
        .contains(&key.as_str()),
        Value::String(text) => [
            "block", "blocked", "deny", "denied", "reject", "rejected", "ask",
        ]
        .contains(&text.to_lowercase().as_str()),
        _ => holds_refusal(value),
    })
}

/// All that the handler wrote.
pub fn said(run: &HookRun) -> String {
    format!("{}\n{}", run.stdout.trim(), run.stderr.trim())
        .trim()
        .to_owned()
}

/// The line in which the text says that a program could not be loaded.
pub fn load_error(text: &str) -> Option<&str> {
    text.lines().find(|line| CANNOT_LOAD.is_match(line))
}

/// The package that the text says is not installed.
pub fn missing_package(text: &str) -> Option<&str> {
    Some(MISSING_PACKAGE.captures(text)?.get(1)?.as_str())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case("BLOCKED: no sudo", true)]
    #[case("Force pushes are not allowed", true)]
    #[case("Warning: this would be blocked in CI", false)]
    #[case("mkdir: Permission denied", false)]
    #[case("Formatted one block", false)]
    fn a_refusal_is_told_from_a_warning(#[case] text: &str, #[case] refuses: bool) {
        assert_eq!(says_refused(text), refuses);
    }

    #[rstest]
    #[case(json!({"result": {"action": "Block"}}), true)]
    #[case(json!({"allow": false}), true)]
    #[case(json!({"continue": true, "message": "nothing to block"}), false)]
    fn a_decision_is_found_in_any_shape(#[case] json: Value, #[case] refuses: bool) {
        assert_eq!(holds_refusal(&json), refuses);
    }

    #[rstest]
    #[case("./a.sh 2>/dev/null || true", true)]
    #[case("./a.sh; exit 0", true)]
    #[case("./a.sh 2>&1 | tee -a log", true)]
    #[case("./a.sh || exit 2", false)]
    #[case("cd x || true; ./a.sh", false)]
    fn a_hidden_status_is_seen(#[case] command: &str, #[case] hides: bool) {
        assert_eq!(HIDES_STATUS.is_match(command), hides);
    }
}
