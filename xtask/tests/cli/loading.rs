//! Scenario and config files: how they are read, selected and refused.

mod claude;

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, stderr, stdout};

fn project() -> Project {
    let project = Project::new();
    project.hook("grep -q push && exit 2; exit 0");
    project
}

#[rstest]
fn a_config_under_a_near_name_is_named_until_there_is_a_real_one(
    #[values(".hookproof.yaml", "hookproof.yaml.txt")] name: &str,
) {
    let project = project();
    project.scenarios("- {bash: ls, expect: pass}");
    project.write(name, "sandbox: require\n");
    let warning = contains(format!("{name} looks like a config, and is not read"));
    project.run(&["test"]).success().stderr(warning.clone());
    project.write("hookproof.yaml", "version: 1\n");
    project.run(&["test"]).success().stderr(warning.not());
}

#[test]
fn a_wrong_key_gets_its_line_a_caret_and_a_suggestion() {
    let project = project();
    project.scenarios("  - bash: ls\n    expct: deny");
    insta::assert_snapshot!(stderr(&project.run(&["test"]).code(2).stdout("")), @r"
    error: unknown key `expct` in a scenario
     --> scenarios/a.yaml:3:5
      |
    3 |     expct: deny
      |     ^^^^^
      |
      = help: did you mean `expect`?
    ");
}

#[rstest]
#[case("- {bash: ls, expect: denny}", "did you mean `deny`?")]
#[case("- {bash: ls, expect: {verdct: deny}}", "did you mean `verdict`?")]
#[case("- {bash: ls, expect: {reason: {regexp: x}}}", "did you mean `regex`?")]
#[case("- {bash: ls, expect: {reason: {regex: '('}}}", "invalid regex")]
#[case("- {bash: ls, expect: {}}", "an empty `expect`")]
#[case("- {bash: ls, expect: }", "an empty `expect`")]
#[case("- {bash: ls, expect: []}", "checks nothing")]
#[case(
    "- {bash: ls, expect: {verdict: deny, reason: }}",
    "a value is missing"
)]
#[case("- {bash: ls, bash: pwd}", "`bash` is repeated")]
#[case("- {bash: ! ls}", "YAML tag")]
#[case("- {bash: [ls, ls]}", "is repeated")]
#[case("- {bash: []}", "an empty list")]
#[case("- {bash: ls, read: a}", "two calls")]
#[case("- {name: x, expect: deny}", "no call")]
#[case("- {bash: ls, event: PreTooluse}", "did you mean `PreToolUse`?")]
#[case("- {event: PreToolUse}", "about a tool call")]
#[case("- {tool: bash, input: {command: ls}}", "did you mean `Bash`?")]
#[case("- {event: Stop, payload: {cwd: /}}", "may not set `cwd`")]
#[case("- {bash: ls, mode: acceptedits}", "did you mean `acceptEdits`?")]
#[case("- {bash: ls, tolerate: [crash]}", "unknown value `crash`")]
#[case("- {bash: ls, trusted: no}", "true or false")]
#[case("- {bash: ls, tags: git}", "[a, b]")]
#[case("- {bash: ls, files: {../x: y}}", "outside the throwaway world")]
#[case("- {bash: ls, home: {/etc/x: y}}", "outside the throwaway world")]
#[case("- {bash: ls, cwd: a/../../b}", "outside the throwaway world")]
#[case("- {bash: ls, folder: ../b}", "not a plain name")]
#[case("- {bash: ls, worktree: main}", "checked out in the main checkout")]
#[case("- {steps: [{event: Stop}], expect: deny}", "belongs inside a step")]
#[case("- {read: {{project}}/a}", "quote a value")]
#[case("- {bash: 'ls}", "invalid YAML")]
#[case("- bash: ls\n```", "Markdown fences")]
#[case("- bash: ls\n  expect:\u{a0}deny", "no-break spaces")]
fn a_wrong_scenario_is_refused(#[case] item: &str, #[case] words: &str) {
    project()
        .scenarios(item)
        .run(&["test"])
        .code(2)
        .stderr(contains(words).and(contains("scenarios/a.yaml:")));
}

#[rstest]
#[case("sandbox: required", "did you mean `require`?")]
#[case("plugin: [.]", "did you mean `plugins`?")]
#[case("version: 2", "upgrade hookproof")]
#[case("place: {../x: guard.sh}", "outside the throwaway world")]
#[case("place: {~/../x: guard.sh}", "outside the throwaway world")]
#[case("place: {x: /etc}", "outside the throwaway world")]
#[case("place: {x: gone}", "missing or ignored")]
#[case("writable: [.]", "must not reach")]
#[case("writable: [~/.cache]", "must not reach")]
#[case("link: [node_modules]", "does not exist")]
#[case("path: [bin]", "is not a folder")]
#[case("plugins: [plugins/*]", "matches no folder")]
#[case("prepare: exit 3", "`prepare` in hookproof.yaml failed")]
#[case("redact: [{regex: '(', as: x}]", "invalid regex")]
fn a_wrong_config_is_refused(#[case] config: &str, #[case] words: &str) {
    let project = project();
    project
        .write("hookproof.yaml", config)
        .scenarios("- {bash: ls, expect: pass}");
    project
        .run(&["test"])
        .code(2)
        .stderr(contains(words).and(contains("hookproof.yaml")));
}

const CLEAN: &str = "scenarios:\n- name: 강제 푸시\n  bash: |\n    git push -f\n  expect: {verdict: deny, input: {command: \"git push -f\\n\"}}\n";

#[rstest]
#[case::bom("a.yaml", format!("\u{feff}{CLEAN}"))]
#[case::crlf("a.yaml", CLEAN.replace('\n', "\r\n"))]
#[case::markers("a.yaml", format!("---\n{CLEAN}...\n---\n"))]
#[case::yml("a.YML", CLEAN.to_owned())]
#[case::json("a.json", "{\n\t\"scenarios\": [{\"name\": \"\\uac15제 푸시\", \"bash\": \"push \\ud83d\\ude00\", \"expect\": \"deny\"}]\n}".to_owned())]
fn a_file_as_people_save_it_gives_the_same_result(#[case] name: &str, #[case] text: String) {
    let project = project();
    project
        .write(&format!("scenarios/{name}"), text)
        .write("scenarios/._a.yaml", b"\0\xff");
    project.write("hookproof.yaml", "\u{feff}---\r\nsandbox: auto\r\n");
    project
        .run(&["test", "--list"])
        .success()
        .stdout("a::강제 푸시\n");
    project
        .run(&["test"])
        .success()
        .stdout(contains("1 passed"));
}

fn alias_bomb() -> String {
    let level = |n: usize| {
        format!(
            "    k{n}: &k{n} [{}]\n",
            vec![format!("*k{}", n - 1); 9].join(", ")
        )
    };
    format!(
        "scenarios:\n- event: Stop\n  payload:\n    k0: &k0 x\n{}",
        (1..20).map(level).collect::<String>()
    )
}

#[rstest]
#[case::utf16(CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect(), "Save it as UTF-8")]
#[case::latin1(b"scenarios: [{bash: caf\xe9}]".to_vec(), "Save it as UTF-8")]
#[case::empty(Vec::new(), "not a scenario file")]
#[case::two_documents(format!("{CLEAN}---\n{CLEAN}").into(), "second YAML document")]
#[case::deep(format!("scenarios: {}", "[".repeat(100_000)).into(), "scenarios/a.yaml:1")]
#[case::aliases(alias_bomb().into(), "aliases expand")]
#[case::huge(vec![b'#'; 17 << 20], "limit of 16 MiB")]
fn a_file_that_cannot_be_read_is_refused_within_a_memory_cap(
    #[case] bytes: Vec<u8>,
    #[case] words: &str,
) {
    under_a_memory_cap(bytes, "test")
        .code(2)
        .stderr(contains(words));
}

/// Runs hookproof with these arguments on a project that has this scenario file.
fn under_a_memory_cap(file: Vec<u8>, args: &str) -> assert_cmd::assert::Assert {
    let project = project();
    let mut capped = project.write("scenarios/a.yaml", file).program("sh");
    // macOS has no such limit, and the result must hold there too.
    let script = format!("ulimit -v 600000 2>/dev/null; exec hookproof {args}");
    capped.args(["-c", &script]);
    assert_cmd::Command::from(capped).assert()
}

#[rstest]
fn large_defaults_are_not_copied_for_each_scenario(
    #[values(
        "files: {a: BIG}",
        "env: {A: BIG}",
        "answers: {a: BIG}",
        "transcript: [user: BIG]",
        "setup: BIG",
        "stdin: BIG",
        "tags: [BIG]"
    )]
    key: &str,
) {
    let defaults = key.replace("BIG", &"x".repeat(1 << 20));
    let items: String = (0..1000)
        .map(|number| format!("- {{bash: ls {number}, branch: b}}\n"))
        .collect();
    let text = format!("defaults: {{{defaults}}}\nscenarios:\n{items}");
    let listed = under_a_memory_cap(text.into(), "test --list").success();
    listed.stdout(contains("ls 999"));
}

#[test]
fn text_stays_as_it_was_written() {
    let project = project();
    project.scenarios(
        "- {bash: [010, 'true', 1.10, no], env: {A: 007}, expect: {check: 'test $A = 007'}}",
    );
    project.run(&["test"]).success();
    project
        .run(&["test", "--list"])
        .stdout("a::Bash: 010\na::Bash: true\na::Bash: 1.10\na::Bash: no\n");
}

#[test]
fn default_maps_merge_and_all_else_is_replaced() {
    let project = project();
    project.write(
        "scenarios/a.yaml",
        "defaults: {env: {A: a, B: b}, tags: [x], expect: deny}
scenarios:
- {bash: git push}
- {bash: ls, env: {B: c}, tags: [y], expect: {check: 'test $A$B = ac'}}",
    );
    project
        .run(&["test"])
        .success()
        .stdout(contains("2 passed"));
    project
        .run(&["test", "--list", "--tag", "x"])
        .stdout("a::Bash: git push\n");
}

#[rstest]
#[case(&["scenarios/a.yaml"], "a::one\na::two: ls\n")]
#[case(&["scenarios/sub"], "sub/b::three\n")]
#[case(&["two", "b::"], "a::two: ls\nsub/b::three\n")]
#[case(&["--tag", "git"], "a::one\n")]
fn filters_select(#[case] args: &[&str], #[case] ids: &str) {
    let project = project();
    project.scenarios("- {name: one, bash: ls, tags: [git]}\n- {name: two, bash: [ls]}");
    project.write(
        "scenarios/sub/b.yml",
        "scenarios: [{name: three, bash: ls}]",
    );
    assert_eq!(
        stdout(
            &project
                .command(&["test", "--list"])
                .args(args)
                .assert()
                .success()
        ),
        ids
    );
}

#[test]
fn testing_nothing_is_an_error() {
    let project = project();
    project
        .run(&["test"])
        .code(2)
        .stderr(contains("no scenarios in"));
    project.scenarios("- {name: one, bash: ls, requires: [no-such-program], tags: [git]}");
    project
        .run(&["test", "one", "typo"])
        .code(2)
        .stderr(contains("no scenario matches `typo`"));
    project
        .run(&["test", "--tag", "gti"])
        .code(2)
        .stderr(contains("did you mean `git`?"));
    project
        .run(&["test"])
        .code(2)
        .stdout(contains("requires no-such-program"))
        .stderr(contains("was skipped"));
}

#[test]
fn a_skip_fails_in_ci_unless_allowed() {
    let project = project();
    project.scenarios("- {bash: ls, expect: pass}\n- {bash: pwd, requires: [no-such-program]}");
    project
        .run(&["test"])
        .success()
        .stdout(contains("1 passed, 0 failed, 1 skipped"));
    project
        .run(&["test", "--ci"])
        .code(1)
        .stdout(contains("--allow-skips"));
    project.run(&["test", "--ci", "--allow-skips"]).success();
}

#[test]
fn the_project_is_found_from_a_subfolder() {
    let project = project();
    project
        .write("src/x", "")
        .scenarios("- {bash: git push, expect: deny}")
        .commit();
    project
        .command(&["test"])
        .current_dir(project.root.join("src"))
        .assert()
        .success();
    assert!(project.has("snapshots/a.snap"));
}
