//! JUnit XML, GitHub's annotations and job summary, and shards.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Project, stdout};

/// A failing, a passing and a skipped scenario. The failure quotes text that looks like markup.
fn project() -> Project {
    let project = Project::new();
    let hostile =
        r"printf '</failure>]]> & <b>|[a](b)\n::error::forged\n##[error]x \033[2J\0' >&2; exit 2";
    project.hook(hostile).scenarios(
        "- {name: 'a, <b>: 100%', bash: ls, expect: pass}
- {name: good, bash: ls, expect: deny}
- {name: skipped, bash: ls, requires: [no-such-program], expect: deny}",
    );
    project
}

fn on_github(project: &Project, args: &[&str]) -> assert_cmd::assert::Assert {
    let mut command = project.command(args);
    command.env("GITHUB_ACTIONS", "true");
    command
        .env("GITHUB_STEP_SUMMARY", project.outside.join("summary.md"))
        .assert()
}

/// The lines that the runner would act on.
fn workflow_commands(log: &str) -> Vec<&str> {
    let (mut commands, mut resume) = (Vec::new(), None);
    for line in log.lines() {
        match (&resume, line.strip_prefix("::stop-commands::")) {
            (Some(token), _) if token == line => resume = None,
            (Some(_), _) => {}
            (None, Some(token)) => resume = Some(format!("::{token}::")),
            _ if line.trim_start().starts_with("::") || line.contains("##[") => commands.push(line),
            _ => {}
        }
    }
    commands
}

#[test]
fn junit_has_every_scenario_and_holds_text_as_text() {
    let project = project();
    project
        .run(&["test", "--no-snapshots", "--junit", "out/junit.xml"])
        .code(1);
    let xml = project.read("out/junit.xml");
    let count = |text| xml.matches(text).count();
    assert_eq!(
        ["<testcase ", "<failure ", "</failure>", "<skipped", "<b>"].map(count),
        [3, 1, 1, 1, 0]
    );
    assert!(xml.contains("name=\"a, &lt;b&gt;: 100%\""), "{xml}");
    assert!(!xml.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_failure_is_annotated_on_its_line_and_a_hook_forges_nothing() {
    let project = project();
    let log = stdout(&on_github(&project, &["test", "--no-snapshots"]).code(1));
    let commands = workflow_commands(&log);
    assert_eq!(commands.len(), 1, "{log}");
    let start = "::error file=scenarios/a.yaml,line=2,title=a%3A%3Aa%2C <b>%3A 100%25::";
    assert!(commands[0].starts_with(start), "{log}");
    assert!(!log.contains('\u{1b}'));

    let summary = project.read("../summary.md");
    assert!(summary.contains("1 passed, 1 failed, 1 skipped"));
    assert!(
        !summary.contains("<b>") && !summary.contains("[a](b)"),
        "{summary}"
    );
    let mut rows = summary.lines().filter(|line| line.starts_with('|'));
    assert!(rows.all(|row| row.matches('|').count() == 6), "{summary}");
}

#[test]
fn json_stays_alone_on_stdout() {
    let done = on_github(&project(), &["test", "--no-snapshots", "--format", "json"]);
    serde_json::from_str::<serde_json::Value>(&stdout(&done)).unwrap();
    done.stderr(contains("::error file="));
}

#[test]
fn the_summary_of_diff_is_a_table_of_verdict_changes() {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios("- {name: a, bash: ls | wc, expect: deny}");
    project.commit().hook("exit 0");
    let done = on_github(&project, &["diff", "main"]).code(1);
    done.stdout(contains("::error file=guard.sh,line=2,").and(contains("weakened")));
    let row = r"| weakened | \`ls &#124; wc\` was refused on main and now goes through | deny | neutral | a::a<br>guard.sh:2";
    assert!(project.read("../summary.md").contains(row));
}

#[test]
fn shards_hold_each_scenario_once_and_keep_it_as_the_suite_grows() {
    let project = Project::new();
    let shards = |size: usize| {
        let items: Vec<String> = (0..size).map(|n| format!("- bash: echo {n}")).collect();
        project.scenarios(&items.join("\n"));
        ["1/3", "2/3", "3/3"].map(|part| stdout(&project.run(&["test", "--list", "--shard", part])))
    };
    let (small, large) = (shards(30), shards(60));
    let mut ids: Vec<&str> = large.iter().flat_map(|shard| shard.lines()).collect();
    assert_eq!(ids.len(), 60);
    ids.sort_unstable();
    ids.dedup();
    assert_eq!(ids.len(), 60);
    assert!((0..3).all(|n| !small[n].is_empty() && large[n].starts_with(&small[n])));
}
