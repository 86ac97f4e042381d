//! `cargo bench`: hookproof against spawning the same hook bare, and against bats and pytest.
//!
//! Every figure is a ratio of wall times taken in turns within this one run, with two jobs each.
//! Arguments select parts by their names, as in `cargo bench --bench speed -- small jq`.

mod fixture;
mod measure;
mod rivals;
mod sizes;

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use fixture::{Fixture, JQ_HOOK, SH_HOOK};
use measure::{Sample, in_turns, run};
use rivals::{Peer, bare, bare_as_the_host};

const CASES: usize = 2000;
/// How many cases the slow contenders run. Their time is compared per case.
const FEW: usize = 200;
/// For the row whose target is closest to what rounds differ by.
const ROUNDS: usize = 21;

/// Some rows of the table.
struct Part {
    name: &'static str,
    print: fn() -> Result<()>,
}

#[rustfmt::skip]
const PARTS: [Part; 11] = [
    Part { name: "small", print: small },
    Part { name: "large", print: large },
    Part { name: "many", print: many },
    Part { name: "peers", print: peers },
    Part { name: "jq", print: jq },
    Part { name: "one", print: one },
    Part { name: "guard", print: guard },
    Part { name: "untested", print: sizes::untested },
    Part { name: "defaults", print: sizes::defaults },
    Part { name: "asset", print: sizes::asset },
    Part { name: "second", print: sizes::second },
];

fn main() -> Result<()> {
    let mut chosen: Vec<String> = std::env::args().skip(1).collect();
    chosen.retain(|arg| !arg.starts_with('-'));
    let names = PARTS.map(|part| part.name);
    if let Some(unknown) = chosen.iter().find(|it| !names.contains(&it.as_str())) {
        bail!("no part is named {unknown}. They are: {}", names.join(", "));
    }
    println!("| Work | Measured | Target |\n|---|---|---|");
    for part in PARTS {
        if chosen.is_empty() || chosen.iter().any(|name| name == part.name) {
            (part.print)()?;
        }
    }
    Ok(())
}

fn print_against_bare(work: &str, ours: Sample, bare: Sample, target: &str) {
    let (ratio, cpu) = (ours.seconds / bare.seconds, ours.cpu / bare.cpu);
    println!(
        "| {work} | {ratio:.2}x bare ({:.2} s; {cpu:.2}x in CPU time) | {target} |",
        ours.seconds
    );
}

fn against_bare(work: &str, fixture: &Fixture, target: &str) -> Result<()> {
    let payload = fixture::whole_payload()?;
    let [ours, bare] = in_turns(
        3,
        [&|| fixture.hookproof(), &|| bare(fixture, Some(&payload))],
    )?;
    print_against_bare(work, ours, bare, target);
    Ok(())
}

/// The shell's `read` makes a system call for each byte, so the payload's length counts here.
fn small() -> Result<()> {
    let (fixture, payload) = (Fixture::new(SH_HOOK, CASES, 20)?, fixture::whole_payload()?);
    let [ours, whole, short, as_host] = in_turns(
        ROUNDS,
        [
            &|| fixture.hookproof(),
            &|| bare(&fixture, Some(&payload)),
            &|| bare(&fixture, None),
            &|| bare_as_the_host(&fixture, &payload),
        ],
    )?;
    print_against_bare("2,000 scenarios, sh hook, 20 files", ours, whole, "1.3x");
    print_against_bare(
        "The same, where bare gets a short payload",
        ours,
        short,
        "1.3x",
    );
    let work = "The same, where bare gets sockets, as from Claude Code";
    print_against_bare(work, ours, as_host, "none");
    let work = "No hookproof: the whole payload over sockets, against a short one over pipes";
    print_against_bare(work, as_host, short, "none");
    Ok(())
}

fn large() -> Result<()> {
    let fixture = Fixture::new(SH_HOOK, CASES, 5000)?;
    against_bare("2,000 scenarios, sh hook, 5,000 files", &fixture, "4x")
}

fn many() -> Result<()> {
    let usual = Fixture::new(SH_HOOK, CASES, 20)?;
    let tenfold = Fixture::new(SH_HOOK, CASES * 10, 20)?;
    let [usual, tenfold] = in_turns(5, [&|| usual.hookproof(), &|| tenfold.hookproof()])?;
    println!(
        "| 20,000 scenarios | {:.1}x the time of 2,000, in {:.0} MB | 11x, 200 MB |",
        tenfold.seconds / usual.seconds,
        tenfold.megabytes
    );
    Ok(())
}

fn against_peer(work: &str, fixture: &Fixture, peer: Peer, target: &str) -> Result<()> {
    let name = peer.program();
    if which::which(name).is_err() {
        println!("| {work}, against {name} | not measured: {name} is not on PATH | {target} |");
        return Ok(());
    }
    let [ours, theirs] = in_turns(3, [&|| fixture.hookproof(), &|| peer.run(fixture, FEW)])?;
    let ratio = (theirs.seconds / FEW as f64) / (ours.seconds / fixture.cases as f64);
    println!("| {work}, against {name} | {ratio:.1}x faster | {target} |");
    Ok(())
}

fn peers() -> Result<()> {
    let fixture = Fixture::new(SH_HOOK, CASES, 20)?;
    against_peer("sh hook", &fixture, Peer::Bats, "25x")?;
    against_peer("sh hook", &fixture, Peer::Pytest, "10x")
}

fn jq() -> Result<()> {
    let fixture = Fixture::new(JQ_HOOK, FEW, 20)?;
    against_bare("200 scenarios, bash and jq hook", &fixture, "1.15x")?;
    against_peer("bash and jq hook", &fixture, Peer::Bats, "none")?;
    against_peer("bash and jq hook", &fixture, Peer::Pytest, "none")
}

/// This repository, copied, with the guard already built in place of `prepare`.
fn one() -> Result<()> {
    let (copy, cache) = (fixture::scratch()?, fixture::scratch()?);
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
                .env("XDG_CACHE_HOME", cache.path())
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
    let fixture = Fixture::write_out(
        &format!(
            "#!/bin/sh\nexec {:?}\n",
            env!("CARGO_BIN_EXE_hookproof-guard")
        ),
        CASES,
        20,
    )?;
    let trivial = Fixture::write_out(SH_HOOK, CASES, 20)?;
    let [guard, sh]: [Sample; 2] =
        in_turns(3, [&|| bare(&fixture, None), &|| bare(&trivial, None)])?;
    let each = guard.cpu * 1000.0 / CASES as f64;
    println!(
        "| hookproof-guard, one call | {:.1}x the sh hook ({each:.1} ms of CPU, its shell included) | 5 ms |",
        guard.seconds / sh.seconds
    );
    Ok(())
}
