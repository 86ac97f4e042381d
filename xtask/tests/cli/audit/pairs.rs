//! `audit` on pairs of set-ups that differ by one bug: it must point at the broken one, and pass the
//! mended one.
//!
//! The pairs are in `xtask/tests/data/pairs/`. A line that starts with `-|` is only in the broken
//! set-up, and one with `+|` only in the mended one. Other lines are a file's text, or one of:
//!
//! | Line | Meaning |
//! |---|---|
//! | `@pair NAME` | Starts a pair |
//! | `@from URL` | The public report that gives the facts. The hooks are written anew |
//! | `@finds KIND[\|KIND] [TEXT]` | The finding that counts as pointing at the bug |
//! | `@plugin` | The project is a plugin |
//! | `@hook EVENT MATCHER COMMAND` | A handler. The matcher `-` is none, and `\x20` is a space |
//! | `@with JSON` | More keys for the last handler |
//! | `@file PATH`, `@plain PATH` | Starts an executable file, or one that is not |

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, repository};

const BROKEN: &str = "-|";
const MENDED: &str = "+|";

struct Pair {
    name: String,
    text: String,
}

/// What `audit` made of one side of a pair.
struct Verdict {
    points: bool,
    fails: bool,
    findings: Value,
}

fn pairs(set: &str) -> Vec<Pair> {
    let path = repository(&format!("xtask/tests/data/pairs/{set}.txt"));
    let all = std::fs::read_to_string(path).unwrap();
    let parts = all.split("\n@pair ").skip(1);
    parts
        .map(|part| part.split_once('\n').unwrap())
        .map(|(name, text)| Pair {
            name: name.into(),
            text: text.into(),
        })
        .collect()
}

impl Pair {
    fn lines(&self, side: &'static str) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(move |line| {
            let is_shared = !line.starts_with(BROKEN) && !line.starts_with(MENDED);
            line.strip_prefix(side).or(is_shared.then_some(line))
        })
    }

    fn build(&self, side: &'static str) -> Project {
        let project = Project::new();
        let (mut hooks, mut event) = (json!({}), "");
        let (mut settings, mut file) = (".claude/settings.json", "");
        for line in self.lines(side) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("@from" | "@finds", _) => {}
                ("@plugin", _) => settings = "hooks/hooks.json",
                ("@hook", rest) => {
                    let words: Vec<&str> = rest.splitn(3, ' ').collect();
                    let matcher = words[1].trim_start_matches('-').replace("\\x20", " ");
                    event = words[0];
                    let mut groups = hooks[event].as_array().cloned().unwrap_or_default();
                    groups.insert(0, json!({"matcher": matcher, "hooks": [command(words[2])]}));
                    hooks[event] = groups.into();
                }
                ("@with", keys) => {
                    let handler = hooks[event][0]["hooks"][0].as_object_mut().unwrap();
                    handler.append(&mut serde_json::from_str(keys).unwrap());
                }
                ("@file", path) => {
                    file = path;
                    project.script(path, "").write(path, "");
                }
                ("@plain", path) => {
                    file = path;
                    project.write(path, "");
                }
                ("", "") => {}
                _ => drop(project.write(file, project.read(file) + line + "\n")),
            }
        }
        project.write(settings, format!("{:#}", json!({ "hooks": hooks })));
        project.commit();
        project
    }

    fn audit(&self, side: &'static str) -> Verdict {
        let mut lines = self.lines(side);
        let wanted = lines.find_map(|line| line.strip_prefix("@finds ")).unwrap();
        let (kinds, text) = wanted.split_once(' ').unwrap_or((wanted, ""));
        let project = self.build(side);
        // A busy machine must not make a finding.
        let budget = "budget: {handler_ms: 600000, event_ms: 600000}";
        let (status, report) = project.write("hookproof.yaml", budget).json(&["audit"]);
        let points = report["findings"].as_array().unwrap().iter().any(|found| {
            kinds.split('|').any(|kind| found["kind"] == kind) && found.to_string().contains(text)
        });
        Verdict {
            points,
            fails: status != 0,
            findings: report["findings"].clone(),
        }
    }
}

#[rstest]
fn audit_tells_the_broken_from_the_mended(
    #[values(
        "exit-1",
        "continue-false",
        "inline-input-variable",
        "tool-result",
        "stop-runs-tests",
        "cd-into-worktree",
        "sigpipe",
        "approves-a-chain",
        "rewrite-drops-fields",
        "context-is-cut",
        "unquoted-project-dir"
    )]
    name: &str,
) {
    let all = pairs("tuning");
    let pair = all.iter().find(|pair| pair.name == name).unwrap();
    let (broken, mended) = (pair.audit(BROKEN), pair.audit(MENDED));
    assert!(broken.points, "{:#}", broken.findings);
    assert!(!mended.points && !mended.fails, "{:#}", mended.findings);
}

/// Prints the figures of `docs/audit.md`. `PAIRS=name,name` picks some.
#[rstest]
#[ignore = "takes minutes"]
fn count(#[values("tuning", "held-out")] set: &str) {
    let picked = std::env::var("PAIRS").ok();
    let mut all = pairs(set);
    all.retain(|pair| {
        let names = picked.as_deref().unwrap_or(&pair.name);
        names.split(',').any(|name| name == pair.name)
    });
    let (mut pointed, mut failed, mut wrongly) = (0, 0, 0);
    for pair in &all {
        let (broken, mended) = (pair.audit(BROKEN), pair.audit(MENDED));
        let tells_apart = broken.points && !mended.points;
        pointed += usize::from(tells_apart);
        failed += usize::from(tells_apart && broken.fails);
        wrongly += usize::from(mended.fails);
        if !tells_apart || mended.fails {
            let (name, broken, mended) = (&pair.name, broken.findings, mended.findings);
            println!("MISSED {name}\n  broken: {broken}\n  mended: {mended}");
        }
    }
    let total = all.len();
    println!(
        "{set}: points at {pointed} of {total} ({failed} fail the run), and fails {wrongly} mended"
    );
    assert!(pointed * 100 >= total * 85 && wrongly == 0);
}
