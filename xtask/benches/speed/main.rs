//! `cargo bench`: hookproof against spawning the same hook bare, and against bats and pytest.
//!
//! Every figure is a ratio of wall times taken in turns within this one run, with two jobs each.
//! Arguments select rows by a part of their name.

mod fixture;
mod measure;

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use fixture::{Fixture, JQ_HOOK, SH_HOOK};
use measure::{Sample, in_turns, run};

const CASES: usize = 2000;
/// How many cases the slow contenders run. Their time is compared per case.
const FEW: usize = 200;
const ROUNDS: usize = 5;

type Part = fn() -> Result<()>;

fn main() -> Result<()> {
    let filters: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    let parts: [(&str, Part); 7] = [
        ("small", small),
        ("large", large),
        ("many", many),
        ("peers", peers),
        ("jq", jq),
        ("one", one),
        ("guard", guard),
    ];
    println!("| Work | Measured | Target |\n|---|---|---|");
    for (name, part) in parts {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            part()?;
        }
    }
    Ok(())
}

fn against_bare(work: &str, fixture: &Fixture, target: &str) -> Result<()> {
    let [ours, bare] = in_turns(ROUNDS, [&|| fixture.hookproof(), &|| fixture.bare()])?;
    let (ratio, cpu) = (ours.seconds / bare.seconds, ours.cpu / bare.cpu);
    println!(
        "| {work} | {ratio:.2}x bare ({:.2} s; {cpu:.2}x in CPU time) | {target} |",
        ours.seconds
    );
    Ok(())
}

fn small() -> Result<()> {
    against_bare(
        "2,000 scenarios, sh hook, 20 files",
        &Fixture::new(SH_HOOK, CASES, 20)?,
        "2x",
    )
}

fn large() -> Result<()> {
    against_bare(
        "2,000 scenarios, sh hook, 5,000 files",
        &Fixture::new(SH_HOOK, CASES, 5000)?,
        "4x",
    )
}

fn many() -> Result<()> {
    let (usual, tenfold) = (
        Fixture::new(SH_HOOK, CASES, 20)?,
        Fixture::new(SH_HOOK, CASES * 10, 20)?,
    );
    let [usual, tenfold] = in_turns(3, [&|| usual.hookproof(), &|| tenfold.hookproof()])?;
    println!(
        "| 20,000 scenarios | {:.1}x the time of 2,000, in {:.0} MB | 11x, 200 MB |",
        tenfold.seconds / usual.seconds,
        tenfold.megabytes
    );
    Ok(())
}

fn against_peers(work: &str, fixture: &Fixture, targets: [&str; 2]) -> Result<()> {
    for (peer, target) in ["bats", "pytest"].into_iter().zip(targets) {
        if Command::new(peer).arg("--version").output().is_err() {
            println!("| {work}, against {peer} | not measured: {peer} is not on PATH | {target} |");
            continue;
        }
        let [ours, theirs] = in_turns(3, [&|| fixture.hookproof(), &|| fixture.peer(peer, FEW)])?;
        let ratio = (theirs.seconds / FEW as f64) / (ours.seconds / fixture.cases as f64);
        println!("| {work}, against {peer} | {ratio:.1}x faster | {target} |");
    }
    Ok(())
}

fn peers() -> Result<()> {
    against_peers(
        "sh hook",
        &Fixture::new(SH_HOOK, CASES, 20)?,
        ["25x", "10x"],
    )
}

fn jq() -> Result<()> {
    let fixture = Fixture::new(JQ_HOOK, FEW, 20)?;
    against_bare("200 scenarios, bash and jq hook", &fixture, "1.15x")?;
    against_peers("bash and jq hook", &fixture, ["none", "none"])
}

/// This repository, copied, with the guard already built in place of `prepare`.
fn one() -> Result<()> {
    let copy = fixture::scratch()?;
    let listed = duct::cmd!("git", "ls-files")
        .dir(env!("CARGO_MANIFEST_DIR"))
        .read()?;
    for file in listed.lines() {
        let target = copy.path().join(file);
        std::fs::create_dir_all(target.parent().unwrap_or(&target))?;
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(file), target)?;
    }
    let built = Path::new(env!("CARGO_BIN_EXE_hookproof-guard")).with_file_name("");
    std::fs::write(
        copy.path().join("hookproof.yaml"),
        format!("only: [hooks]\npath: [{built:?}]\n"),
    )?;
    let ids = duct::cmd!(fixture::BINARY, "test-hooks", "--list", "force-push::")
        .dir(copy.path())
        .read()?;
    let id = ids.lines().next_back().unwrap_or_default();
    let [one] = in_turns(
        21,
        [&|| {
            run(Command::new(fixture::BINARY)
                .args(["test-hooks", "--ci", id])
                .current_dir(copy.path()))
        }],
    )?;
    println!(
        "| One filtered scenario in this repository | {:.0} ms | 100 ms |",
        one.seconds * 1000.0
    );
    Ok(())
}

fn guard() -> Result<()> {
    let fixture = Fixture::new(
        &format!(
            "#!/bin/sh\nexec {:?}\n",
            env!("CARGO_BIN_EXE_hookproof-guard")
        ),
        CASES,
        20,
    )?;
    let trivial = Fixture::new(SH_HOOK, CASES, 20)?;
    let [guard, sh]: [Sample; 2] = in_turns(3, [&|| fixture.bare(), &|| trivial.bare()])?;
    let each = guard.cpu * 1000.0 / CASES as f64;
    println!(
        "| hookproof-guard, one call | {:.1}x the sh hook ({each:.1} ms of CPU, its shell included) | 5 ms |",
        guard.seconds / sh.seconds
    );
    Ok(())
}
