//! The workflow that `init --github` writes, and the composite action: what they say, and their
//! steps played on pull requests to a local bare repository.

mod runner;

use std::fs;
use std::path::PathBuf;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{BINARY, Project, command, repository, stdout};
use runner::{Job, Trigger, parse, steps};

const FILE: &str = ".github/workflows/hookproof.yml";
const ACTION: &str = ".github/actions/hookproof/action.yml";
const LABEL: &str = "weaker-hooks-ok";
const GUARD: &str = "grep -Eq 'git push -f|npm publish' || exit 0\necho refused >&2\nexit 2";
const SCENARIOS: &str = "  - {bash: [git push -f, npm publish], expect: deny}";

fn read(path: &str) -> Value {
    parse(&fs::read_to_string(repository(path)).unwrap())
}

/// A repository on a server, with a guard and the workflow on `main`, and a branch to change them on.
struct Hub {
    author: Project,
    server: PathBuf,
    store: PathBuf,
    workflow: Value,
}

impl Hub {
    fn new() -> Self {
        let author = Project::new();
        author.hook(GUARD).scenarios(SCENARIOS).commit();
        Self::around(author, "")
    }

    /// Runs `init --github` in `folder`, with a release archive as the source, and pushes.
    fn around(author: Project, folder: &str) -> Self {
        let (server, store) = (
            author.outside.join("server.git"),
            author.outside.join("store"),
        );
        fs::create_dir_all(store.join("bin")).unwrap();
        // The archive holds a script that starts the binary, which is far quicker to pack.
        author.script("../release/hookproof", &format!("exec '{BINARY}' \"$@\""));
        let pack = "cd .. && tar -czf release.tar.gz release && shasum -a 256 release.tar.gz";
        let sum = stdout(&author.program("sh").args(["-c", pack]).assert().success());
        let source = format!(
            "file://{}/release.tar.gz#sha256={}",
            author.outside.display(),
            &sum[..64]
        );
        let project = format!("./{folder}");
        author
            .run(&["init", "--github", "--from", &source, "--project", &project])
            .success();
        author.run(&["test-hooks", "--project", &project]).success();
        author
            .commit()
            .git(&["clone", "-q", "--bare", ".", server.to_str().unwrap()]);
        author.git(&["switch", "-qc", "change"]);
        let mut files = fs::read_dir(author.root.join(".github/workflows")).unwrap();
        let workflow = parse(&fs::read_to_string(files.next().unwrap().unwrap().path()).unwrap());
        Self {
            author,
            server,
            store,
            workflow,
        }
    }

    /// The same, with the action's steps after those that install hookproof.
    fn with_action() -> Self {
        let mut hub = Self::new();
        let action = read(ACTION);
        let is_set_up = |step: &&Value| step["id"] != "test";
        let own = steps(&hub.workflow).iter().take_while(is_set_up);
        let joined: Value = own
            .chain(steps(&action).iter().skip_while(is_set_up))
            .cloned()
            .collect();
        let inputs = action["inputs"].as_object().unwrap().iter();
        hub.workflow = json!({
            "env": {"HOOKPROOF_FROM": hub.workflow["env"]["HOOKPROOF_FROM"]},
            "with": inputs.map(|(name, input)| (name, input["default"].clone())).collect::<Value>(),
            "runs": {"steps": joined},
        });
        hub
    }

    /// Takes a command out of the guard, and hides that from `test-hooks`.
    fn weaken(&self, left: &str) {
        self.author
            .hook(&GUARD.replace("git push -f|npm publish", left));
        self.author.git(&[
            "rm",
            "-q",
            "--ignore-unmatch",
            "scenarios/a.yaml",
            "snapshots/a.snap",
        ]);
        self.push();
    }

    /// Commits, and has the server merge the branch with `main`, as GitHub does for a pull request.
    fn push(&self) {
        let author = self.author.commit();
        let merge = author.git(&[
            "commit-tree",
            "HEAD^{tree}",
            "-p",
            "main",
            "-p",
            "HEAD",
            "-m",
            "Merge",
        ]);
        author.git(&[
            "push",
            "-qf",
            self.server.to_str().unwrap(),
            "change",
            &format!("{merge}:refs/pull/1/merge"),
        ]);
    }

    fn run(&self, github: Value, reference: &str) -> Job {
        let trigger = Trigger {
            github,
            reference: reference.into(),
        };
        Job::run(&self.workflow, &trigger, &self.server, &self.store)
    }

    /// `labels` are those that it has. For the action `labeled`, the last is the one just given.
    fn pull_request(&self, action: &str, labels: &[&str]) -> Job {
        let labels: Vec<Value> = labels.iter().map(|name| json!({"name": name})).collect();
        let head = self.author.git(&["rev-parse", "change"]);
        let event = json!({
            "action": action, "label": labels.last().filter(|_| action == "labeled"),
            "pull_request": {"labels": labels, "head": {"sha": head}},
        });
        self.run(
            json!({"event_name": "pull_request", "base_ref": "main", "event": event}),
            "refs/pull/1/merge",
        )
    }

    fn push_to_main(&self) -> Job {
        self.run(json!({"event_name": "push"}), "refs/heads/main")
    }
}

#[track_caller]
fn assert_job(job: Job, passed: bool, says: &str) {
    assert!(
        job.passed == passed && job.log.contains(says),
        "{}",
        job.log
    );
}

#[rstest]
#[case::workflow(Hub::new())]
#[case::action(Hub::with_action())]
fn a_good_pull_request_passes_and_a_weakening_one_needs_the_label_on_each_commit(#[case] hub: Hub) {
    assert_job(hub.push_to_main(), true, "passed, 0 failed");
    // From here on hookproof comes from the cache that the default branch filled.
    fs::remove_file(hub.author.outside.join("release.tar.gz")).unwrap();
    hub.author.write("README.md", "A shop.");
    hub.push();
    assert_job(hub.pull_request("opened", &[]), true, "passed, 0 failed");

    hub.weaken("git push -f");
    assert_job(hub.pull_request("labeled", &["bug"]), false, "npm publish");
    assert_job(hub.pull_request("labeled", &[LABEL]), true, "npm publish");
    assert_job(hub.pull_request("edited", &[LABEL]), true, "npm publish");
    assert_job(hub.pull_request("unlabeled", &[]), false, "npm publish");

    hub.weaken("nothing at all");
    assert_job(
        hub.pull_request("synchronize", &[LABEL]),
        false,
        "add it again",
    );
    assert_job(
        hub.pull_request("labeled", &[LABEL, "bug"]),
        false,
        "git push -f",
    );
    assert_job(hub.pull_request("labeled", &[LABEL]), true, "git push -f");

    let event = json!({"merge_group": {"base_sha": hub.author.git(&["rev-parse", "main"])}});
    let queued = hub.run(
        json!({"event_name": "merge_group", "event": event}),
        "refs/pull/1/merge",
    );
    assert_job(queued, true, "git push -f");
}

#[test]
fn a_tag_cannot_stand_in_for_the_base() {
    let hub = Hub::new();
    hub.weaken("git push -f");
    hub.author.git(&[
        "push",
        "-q",
        hub.server.to_str().unwrap(),
        "change:refs/tags/origin/main",
    ]);
    assert_job(hub.pull_request("opened", &[]), false, "npm publish");
}

#[test]
fn a_guard_in_a_submodule_of_a_monorepo_is_tested() {
    let (author, shared) = (Project::new(), Project::named("guards"));
    shared.script("guard.sh", GUARD).commit();
    let hooks =
        json!({"PreToolUse": [{"hooks": [command("\"$CLAUDE_PROJECT_DIR\"/guards/guard.sh")]}]});
    author.write(
        "apps/my shop/.claude/settings.json",
        json!({"hooks": hooks}).to_string(),
    );
    author.write(
        "apps/my shop/scenarios/a.yaml",
        format!("scenarios:\n{SCENARIOS}\n"),
    );
    author.commit().git(&[
        "submodule",
        "add",
        "-q",
        shared.root.to_str().unwrap(),
        "apps/my shop/guards",
    ]);
    let hub = Hub::around(author, "apps/my shop");
    assert_eq!(
        hub.workflow["jobs"]["hooks"]["name"],
        "hookproof-apps-my-shop"
    );
    hub.push();
    assert_job(hub.pull_request("opened", &[]), true, "passed, 0 failed");
}

#[test]
fn an_archive_with_another_checksum_is_not_installed() {
    let hub = Hub::new();
    fs::write(hub.author.outside.join("release.tar.gz"), "changed").unwrap();
    assert_job(hub.push_to_main(), false, "hookproof.tar.gz: FAILED");
}

#[test]
fn a_git_source_is_given_to_cargo() {
    let mut hub = Hub::new();
    hub.workflow["env"]["HOOKPROOF_FROM"] = json!("https://example.com/hookproof#v1");
    let cargo =
        format!("echo \"$@\"; mkdir -p ~/.hookproof/bin; ln -s '{BINARY}' ~/.hookproof/bin");
    hub.author
        .script("../store/bin/rustup", "")
        .script("../store/bin/cargo", &cargo);
    assert_job(
        hub.push_to_main(),
        true,
        "--git https://example.com/hookproof --rev v1 hookproof\n",
    );
}

#[test]
fn without_a_source_init_warns_and_the_workflow_says_what_to_set() {
    let project = Project::new();
    project
        .hook(GUARD)
        .run(&["init", "--github"])
        .success()
        .stderr(contains("--from"));
    let mut hub = Hub::new();
    hub.workflow = parse(&project.read(FILE));
    assert_job(hub.push_to_main(), false, "::error::Set HOOKPROOF_FROM");
}

#[test]
fn a_binary_that_cargo_installed_from_git_is_its_own_source() {
    let project = Project::new();
    let key = concat!(
        "hookproof ",
        env!("CARGO_PKG_VERSION"),
        " (git+https://example.com/hookproof?tag=v1#33cc215b)"
    );
    project.write(
        "../cargo/.crates2.json",
        json!({"installs": {key: {}}}).to_string(),
    );
    // Another process copies it, since a file that one of our threads has open cannot be started.
    let install =
        "mkdir ../cargo/bin && cp \"$0\" ../cargo/bin && ../cargo/bin/hookproof init --github";
    project
        .hook(GUARD)
        .program("sh")
        .args(["-c", install, BINARY])
        .assert()
        .success()
        .stderr("");
    assert_eq!(
        parse(&project.read(FILE))["env"]["HOOKPROOF_FROM"],
        "https://example.com/hookproof#33cc215b"
    );
}

#[rstest]
#[case("https://example.com/hookproof", 2, "no revision")]
#[case("git@example.com:hookproof#v1", 2, "scheme")]
#[case("https://example.com/a.tar.gz#v1", 2, "needs its checksum")]
#[case("https://example.com/a.tar.gz#sha256=12", 2, "64 hexadecimal digits")]
#[case("https://me:word@example.com/hookproof#v1", 2, "login")]
#[case("https://example.com/${{github.token}}#v1", 2, "cannot hold")]
#[case("ssh://git@example.com/hookproof#v1", 0, "may not reach")]
#[case(&format!("https://example.com/aarch64-apple-darwin.tar.gz#sha256={:064}", 0), 0, "another platform")]
fn a_source_that_cannot_work_is_refused_or_warned_of(
    #[case] source: &str,
    #[case] exit: i32,
    #[case] says: &str,
) {
    let project = Project::new();
    project
        .run(&["init", "--github", "--from", source])
        .code(exit)
        .stderr(contains(says));
    assert_eq!(project.has(FILE), exit == 0);
}

#[rstest]
#[case::of_origin(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop"], "develop")]
#[case::usual(&["branch", "-m", "main", "master"], "master")]
#[case::checked_out(&["branch", "-D", "main"], "topic")]
fn it_also_runs_on_the_default_branch(#[case] git: &[&str], #[case] branch: &str) {
    let project = Project::new();
    project.commit().git(&["switch", "-qc", "topic"]);
    project.git(git);
    project.run(&["init", "--github"]).success();
    assert_eq!(
        parse(&project.read(FILE))["on"]["push"]["branches"],
        json!([branch])
    );
}

#[rstest]
#[case::shell("echo go on", &[], json!([]))]
#[case::node("node guard.js", &[".nvmrc", "package-lock.json", "node_modules/x"],
    json!([{"uses": "actions/setup-node@v6", "with": {"node-version-file": ".nvmrc"}}, {"run": "npm ci"}]))]
#[case::go("go run ./guard", &["go.mod"], json!([{"uses": "actions/setup-go@v6", "with": {"go-version-file": "go.mod"}}]))]
#[case::uv("uv run \"$CLAUDE_PROJECT_DIR/my guard.py\"", &["my guard.py"],
    json!([{"run": "pipx install uv"}, {"run": "uv sync --script 'my guard.py'"}]))]
fn it_sets_up_what_the_hooks_need(
    #[case] hook: &str,
    #[case] files: &[&str],
    #[case] added: Value,
) {
    let project = Project::new();
    for file in files {
        project.write(file, "# /// script\n");
    }
    project.handler("PreToolUse", "Bash", command(hook));
    project.run(&["init", "--github"]).success();
    let (written, template) = (
        parse(&project.read(FILE)),
        read("xtask/src/init/workflow.yml"),
    );
    let new = steps(&written)
        .iter()
        .filter(|step| !steps(&template).contains(step));
    assert_eq!(new.cloned().collect::<Value>(), added);
}

/// An action cannot share steps with a file that is copied into other repositories, so each has a copy.
#[rstest]
#[case(ACTION, &["Test the hooks", "Recall whether the label was given on this commit", "Compare with the base"])]
#[case(".github/workflows/hooks.yml", &["Recall whether the label was given on this commit", "Compare with the base"])]
fn the_copies_of_a_step_are_alike(#[case] file: &str, #[case] names: &[&str]) {
    let (template, copy) = (read("xtask/src/init/workflow.yml"), read(file));
    for name in names {
        let [ours, theirs] = [&template, &copy].map(|file| {
            steps(file)
                .iter()
                .find(|step| step["name"] == *name)
                .unwrap()
        });
        for key in [
            "/run",
            "/uses",
            "/with",
            "/env/LABELLED",
            "/env/JUST_LABELLED",
        ] {
            let theirs = theirs
                .pointer(key)
                .map(|value| value.to_string().replace("inputs.label", "env.LABEL"));
            assert_eq!(
                theirs,
                ours.pointer(key).map(Value::to_string),
                "{name}: {key}"
            );
        }
    }
}
