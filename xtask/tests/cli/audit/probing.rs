//! How `audit` goes about probing: its order, its limits, its waivers and its page.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{Project, command, stdout};

/// Refuses a payload that holds `word`, by writing `said` and exiting with `status`.
fn guard(word: &str, said: &str, status: u8) -> String {
    format!("case $(cat) in *'{word}'*) echo '{said}' >&2; exit {status};; esac")
}

/// Each script is a handler of Bash, started by `start` and its name.
fn wired(start: &str, scripts: &[String]) -> Project {
    let project = Project::new();
    let mut hooks = Vec::new();
    for (number, script) in scripts.iter().enumerate() {
        project.script(&format!("h{number}.sh"), script);
        hooks.push(command(&format!("{start}/h{number}.sh")));
    }
    project
        .settings(json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": hooks}]}}))
        .write(
            "hookproof.yaml",
            "budget: {handler_ms: 600000, event_ms: 600000}\n",
        );
    project
}

const QUOTED: &str = "\"$CLAUDE_PROJECT_DIR\"";

fn kinds(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| it["kind"].as_str().unwrap()).collect()
}

#[test]
fn the_worst_comes_first_and_one_cause_is_one_finding() {
    let scripts = [guard("npm publish", "no", 2), guard("git push", "no", 1)];
    let project = wired("$CLAUDE_PROJECT_DIR", &scripts);
    let (status, report) = project.json(&[
        "audit",
        "--only",
        "chain,respelling,space-in-path,refusal-ignored",
    ]);
    assert_eq!(status, 1);
    assert_eq!(
        kinds(&report)[..3],
        ["refusal-ignored", "space-in-path", "respelling"]
    );
    assert!(report["findings"][1]["also"].to_string().contains("h1.sh"));
}

#[test]
fn advice_is_marked_and_fails_nothing() {
    let project = wired(QUOTED, &[guard("npm publish", "no", 2)]);
    let said = stdout(&project.run(&["audit", "--only", "respelling"]).success());
    assert!(said.starts_with("respelling [advice] h0.sh"), "{said}");
    assert!(said.contains("nothing fails, 2 pieces of advice"));
}

#[test]
fn twenty_handlers_stay_within_the_launches() {
    let scripts: Vec<String> = (0..20)
        .map(|n| guard(&format!("make target{n}"), "no", 2))
        .collect();
    let (status, report) = wired(QUOTED, &scripts).json(&["audit"]);
    assert_eq!(status, 0, "{:#}", report["findings"]);
    assert!(
        report["launches"].as_u64().unwrap() <= 1500,
        "{}",
        report["launches"]
    );
    assert!(!kinds(&report).contains(&"never-refuses"));
    assert!(report["notes"].to_string().contains("calls of the packs"));
}

#[test]
fn a_known_gap_passes_until_it_is_mended() {
    let project = wired(QUOTED, &[guard("git push", "no", 1)]);
    let audit = ["audit", "--only", "refusal-ignored"];
    project
        .run(&[&audit[..], &["--known-gap", "later"]].concat())
        .success();
    project
        .run(&audit)
        .success()
        .stdout(contains("no findings, 1 waived"));
    project.script("h0.sh", &guard("git push", "no", 2));
    project.run(&audit).code(1).stdout(contains("stale-waiver"));
}

#[test]
fn a_guard_that_is_off_under_another_host_fails_only_there() {
    let project = Project::new();
    project
        .script(
            "guard.sh",
            r#"path=$(sed -n 's/.*"file_path": *"\([^"]*\)".*/\1/p')
case $path in */vendor/*) echo no >&2; exit 2;; esac"#,
        )
        .handler(
            "PreToolUse",
            "Write",
            command(&format!("{QUOTED}/guard.sh")),
        );
    let audit = ["audit", "--only", "off-under-host"];
    project
        .run(&audit)
        .success()
        .stdout(contains("is off under Copilot"));
    let (status, report) = project.json(&[&audit[..], &["--host", "copilot"]].concat());
    assert_eq!((status, kinds(&report)), (1, vec!["off-under-host"]));
}

#[test]
fn the_page_keeps_a_hooks_text_as_text_and_replaces_only_itself() {
    let project = wired(
        QUOTED,
        &[guard("git push", "</dd><script>alert(1)</script>", 1)],
    );
    let audit = ["audit", "--only", "refusal-ignored,slow-handler", "--html"];
    for _ in 0..2 {
        project.run(&[&audit[..], &["a.html"]].concat()).code(1);
    }
    let page = project.read("a.html");
    assert!(page.contains("&lt;/dd&gt;&lt;script&gt;alert(1)") && !page.contains("<script"));
    assert!(page.contains("<h2>Coverage") && page.contains("<h2>Time"));
    project
        .run(&[&audit[..], &["h0.sh"]].concat())
        .code(2)
        .stderr(contains("not an audit page"));
}

#[test]
fn a_control_that_is_lost_by_chance_hides_no_hole() {
    let project = Project::new();
    project.write("hookproof.yaml", "writable: [~/cache]");
    // It loses every large payload, and the first small command of two lines that it would refuse.
    project.hook(
        r#"command=$(jq -r .tool_input.command)
case $command in "terraform destroy"*) ;; *) exit 0;; esac
[ ${#command} -gt 9999 ] && exit 0
[ "$(printf '%s\n' "$command" | wc -l)" -eq 2 ] && mkdir ~/cache/lost 2>/dev/null && exit 0
echo refused >&2; exit 2"#,
    );
    let (_, report) = project.json(&["audit"]);
    assert!(project.has("../home/cache/lost"));
    let findings = report["findings"].to_string();
    assert!(findings.contains("with a 1 MB payload"), "{findings}");
}
