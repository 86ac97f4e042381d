//! The parts that show cost following the work: many files, a large file, many handlers, large defaults.

use std::fs::{self, File};
use std::io::{self, Read};
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::fixture::{Fixture, SH_HOOK, write};
use crate::measure::{Sample, in_turns, run, run_to};

/// 50,000 files: the first run, a second one, and one after an edit, against `git worktree add`.
pub fn second() -> Result<()> {
    let fixture = Fixture::write_out(SH_HOOK, 2, 50_000)?;
    git(&fixture, &["init", "-q"])?;
    git(&fixture, &["add", "-A"])?;
    git(&fixture, &["commit", "-qm", "first"])?;
    let first = run(&mut fixture.command(&["test-hooks"]))?;
    let [again, edited, worktree] = in_turns(
        3,
        [
            &|| fixture.hookproof(),
            &|| after_an_edit(&fixture),
            &|| add_worktree(&fixture),
        ],
    )?;
    for (work, ours, target) in [
        ("the first run", first, "none"),
        ("a second run", again, "0.5x"),
        ("a run after an edit to the hook", edited, "none"),
    ] {
        println!(
            "| 50,000 files, {work} | {:.2}x one `git worktree add` ({:.2} s, {:.0} MB) | {target} |",
            ours.seconds / worktree.seconds,
            ours.seconds,
            ours.megabytes
        );
    }
    Ok(())
}

fn git(fixture: &Fixture, args: &[&str]) -> Result<Sample> {
    let settings = ["user.name=Dev", "user.email=dev@example.com", "gc.auto=0"];
    run(Command::new("git")
        .args(settings.iter().flat_map(|setting| ["-c", setting]))
        .args(args)
        .current_dir(fixture.path("app")))
}

fn after_an_edit(fixture: &Fixture) -> Result<Sample> {
    let hook = fixture.path("app/guard.sh");
    fs::write(&hook, fs::read_to_string(&hook)? + "# edited\n")?;
    fixture.hookproof()
}

/// Each stays until the end: on some file systems, new files are slow to make just after a removal.
fn add_worktree(fixture: &Fixture) -> Result<Sample> {
    let folder = tempfile::tempdir_in(fixture.path(""))?.keep();
    let folder = folder.to_string_lossy();
    git(fixture, &["worktree", "add", "-q", "--detach", &folder])
}

/// One file of 500 MB that cannot be compressed.
pub fn asset() -> Result<()> {
    let fixture = Fixture::write_out(SH_HOOK, 2, 20)?;
    let mut noise = File::open("/dev/urandom")?.take(500_000_000);
    io::copy(&mut noise, &mut File::create(fixture.path("app/asset"))?)?;
    // A file that is only just written is not believed to be unchanged.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let first = run(&mut fixture.command(&["test-hooks"]))?;
    let again = fixture.hookproof()?;
    println!(
        "| One 500 MB file that no hook reads | {:.0} MB of memory ({:.1} s, and {:.2} s the next time) | 150 MB |",
        first.megabytes, first.seconds, again.seconds
    );
    Ok(())
}

/// `drill --only untested` with 10 and with 100 handlers on one matcher.
pub fn untested() -> Result<()> {
    let (few, tenfold) = (with_handlers(10)?, with_handlers(100)?);
    let [few, tenfold] = in_turns(3, [&|| drill(&few), &|| drill(&tenfold)])?;
    println!(
        "| `drill --only untested`, 100 handlers | {:.1}x the time of 10 ({:.2} s) | 15x |",
        tenfold.seconds / few.seconds,
        tenfold.seconds
    );
    Ok(())
}

/// Ten scenarios, of which half test the first handler. Nothing tests the others.
fn with_handlers(count: usize) -> Result<Fixture> {
    let fixture = Fixture::write_out(SH_HOOK, 10, 20)?;
    let others = (1..count).map(|number| format!("! grep -q word-{number}- || exit 2"));
    let commands = ["./guard.sh".to_owned()].into_iter().chain(others);
    let handlers: Vec<_> = commands
        .map(|command| json!({"type": "command", "command": command}))
        .collect();
    let settings = json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": handlers}]}});
    write(
        &fixture.path("app/.claude/settings.json"),
        &settings.to_string(),
    )?;
    run(&mut fixture.command(&["test-hooks"]))?;
    Ok(fixture)
}

/// It exits 1, since it finds the untested handlers.
fn drill(fixture: &Fixture) -> Result<Sample> {
    run_to(1, &mut fixture.command(&["drill", "--only", "untested"]))
}

/// 3,000 scenarios that each add a file to a `defaults` of 1 MB.
pub fn defaults() -> Result<()> {
    let fixture = Fixture::write_out(SH_HOOK, 0, 20)?;
    let items: String = (0..3000)
        .map(|number| format!("  - {{bash: ls {number}, files: {{own: text}}}}\n"))
        .collect();
    let mut peaks = Vec::new();
    for size in [1, 1_000_000] {
        let shared = "x".repeat(size);
        let text = format!("defaults: {{files: {{big: {shared}}}}}\nscenarios:\n{items}");
        write(&fixture.path("suite/scenarios/all.yaml"), &text)?;
        peaks.push(run(&mut fixture.command(&["test-hooks", "--list"]))?.megabytes);
    }
    println!(
        "| A `defaults` of 1 MB under 3,000 scenarios | {:.0} MB of memory, against {:.0} MB without | shared |",
        peaks[1], peaks[0]
    );
    Ok(())
}
