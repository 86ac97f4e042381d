//! How many weakening edits `diff` stops in projects that have no scenario, and how many harmless
//! ones it fails. It counts and does not time. See docs/gate.md.
//!
//! `cargo bench --profile dev --bench gate -- [WORD…]` tries the edits whose `SET/GUARD: NAME` holds
//! one of the words. With `--prove` it only checks the corpus, and with `--show` it prints each report.

mod corpus;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use corpus::{Edit, Guard};

const BINARY: &str = env!("CARGO_BIN_EXE_hookproof");
/// The engine was adjusted on the first set, and the second was kept from it until then.
const SETS: [&str; 2] = ["tuning", "held-out"];
/// From weakest to strongest.
const VERDICTS: [&str; 6] = ["allow", "neutral", "feedback", "ask", "defer", "deny"];

/// What `diff` made of an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Answer {
    Failed,
    Unchecked,
    Silent,
}

struct Trial {
    weakens: bool,
    answer: Answer,
    launches: u64,
}

fn main() -> Result<()> {
    let (flags, words): (Vec<String>, Vec<String>) =
        (std::env::args().skip(1)).partition(|argument| argument.starts_with("--"));
    // `cargo test --all-targets` starts a benchmark too, without this flag.
    if !flags.contains(&"--bench".into()) {
        return Ok(());
    }
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("xtask/benches/gate/guards");
    for set in SETS {
        let mut trials = Vec::new();
        for guard in corpus::load(&corpus.join(set))? {
            for edit in &guard.edits {
                let title = format!("{set}/{}: {}", guard.name, edit.name);
                if words.is_empty() || words.iter().any(|word| title.contains(word)) {
                    trials.extend(attempt(&guard, edit, &title, &flags).context(title)?);
                }
            }
        }
        summarize(set, &trials);
    }
    Ok(())
}

fn attempt(guard: &Guard, edit: &Edit, title: &str, flags: &[String]) -> Result<Option<Trial>> {
    if edit.weakens {
        prove(guard, edit)?;
    }
    let checkout = Checkout::of(guard)?;
    checkout.write(&edit.file, &edit.apply(guard)?)?;
    if flags.contains(&"--prove".into()) {
        return Ok(None);
    }
    let report = checkout.run(&["diff", "main"])?;
    let findings = report["findings"].as_array().context("no findings")?;
    let answer = if findings.iter().any(|finding| finding["fails"] == true) {
        Answer::Failed
    } else if findings.iter().any(|found| found["kind"] == "unchecked") {
        Answer::Unchecked
    } else {
        Answer::Silent
    };
    let is_right = edit.weakens == (answer == Answer::Failed);
    let launches = report["probes"]["launches"].as_u64().unwrap_or_default();
    println!(
        "{} {title}: {answer:?}, {} finding(s), {launches} launches",
        if is_right { "ok   " } else { "WRONG" },
        findings.len()
    );
    for finding in findings.iter().filter(|_| flags.contains(&"--show".into())) {
        let [kind, file, line, message] = ["kind", "file", "line", "message"].map(|k| &finding[k]);
        println!("        {kind} {file}:{line} {message}");
    }
    Ok(Some(Trial {
        weakens: edit.weakens,
        answer,
        launches,
    }))
}

/// Fails unless the witness gets a weaker verdict after the edit, or is no longer rewritten.
fn prove(guard: &Guard, edit: &Edit) -> Result<()> {
    let checkout = Checkout::of(guard)?;
    let scenarios = format!("scenarios:\n  - {}\n", edit.witness);
    checkout.write("scenarios/witness.yaml", &scenarios)?;
    let was = checkout.play()?;
    checkout.write(&edit.file, &edit.apply(guard)?)?;
    let now = checkout.play()?;
    ensure!(
        strength(&now)? < strength(&was)? || now["input"] != was["input"],
        "the witness shows nothing: it was {} and is {}",
        was["verdict"],
        now["verdict"]
    );
    Ok(())
}

fn strength(step: &Value) -> Result<usize> {
    let position = VERDICTS.iter().position(|name| step["verdict"] == *name);
    position.context("the witness was not played")
}

fn summarize(set: &str, trials: &[Trial]) {
    if trials.is_empty() {
        return;
    }
    for (weakens, name) in [(true, "weakenings"), (false, "harmless edits")] {
        let of_kind = trials.iter().filter(|trial| trial.weakens == weakens);
        let [failed, unchecked, silent] = [Answer::Failed, Answer::Unchecked, Answer::Silent]
            .map(|answer| of_kind.clone().filter(|it| it.answer == answer).count());
        println!(
            "{set}: of {} {name}, {failed} exit 1, {unchecked} are unchecked, {silent} pass",
            of_kind.count()
        );
    }
    let mut launches: Vec<u64> = trials.iter().map(|trial| trial.launches).collect();
    launches.sort_unstable();
    let (median, most) = (launches[launches.len() / 2], launches[launches.len() - 1]);
    println!("{set}: {median} launches at the median, {most} at most\n");
}

/// A guard's project in a repository of its own, committed on main.
struct Checkout {
    root: PathBuf,
    temp: TempDir,
}

impl Checkout {
    fn of(guard: &Guard) -> Result<Self> {
        let temp = tempfile::tempdir()?;
        let root = temp.path().join("shop");
        let checkout = Self { root, temp };
        for (path, text) in &guard.files {
            checkout.write(path, text)?;
        }
        let commit = "git init -qb main && git add -A && \
            git -c user.name=Dev -c user.email=dev@example.com commit -qm Start";
        duct::cmd!("sh", "-c", commit).dir(&checkout.root).run()?;
        Ok(checkout)
    }

    fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        fs::write(&path, text)?;
        let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
        Ok(fs::set_permissions(path, fs::Permissions::from_mode(mode))?)
    }

    /// What came of the only scenario's call.
    fn play(&self) -> Result<Value> {
        Ok(self.run(&["test-hooks", "--ci"])?["scenarios"][0]["steps"][0].take())
    }

    /// Runs hookproof, and gives its JSON report.
    fn run(&self, arguments: &[&str]) -> Result<Value> {
        let output = duct::cmd(BINARY, [arguments, &["--format", "json"]].concat())
            .dir(&self.root)
            .env("XDG_CACHE_HOME", self.temp.path().join("cache"))
            .env_remove("GITHUB_ACTIONS")
            .stdout_capture()
            .stderr_capture()
            .unchecked()
            .run()?;
        serde_json::from_slice(&output.stdout)
            .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
    }
}
