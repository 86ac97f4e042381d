//! Programs that copy, move, pack or unpack files.

use anyhow::Result;

use super::text::{base_name, unknown_output};
use crate::args::{Args, Names};
use crate::effect::Effect;
use crate::walk::Walker;

const TARGET_FOLDER: &[&str] = &["-t", "--target-directory"];
/// The options by which rsync removes files throughout a tree.
#[rustfmt::skip]
const RSYNC_DELETES: &[&str] = &[
    "--del", "--delete", "--delete-before", "--delete-during", "--delete-delay", "--delete-after",
    "--delete-excluded",
];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    match name {
        "cp" | "mv" | "install" | "ln" | "rsync" | "scp" | "ditto" => copy(walker, name, words),
        "tar" | "bsdtar" => tar(walker, words),
        "zip" => {
            let packed = words.iter().take_while(|word| *word != "-x");
            walker.reads(packed.map(String::as_str));
        }
        "unzip" => {
            let args = Args::parse(words, &["-d"]);
            if args.has(&["-p"]) {
                walker.reads(args.after(1).iter().copied());
            } else if !args.has(&["-l", "-t"]) {
                walker.writes([args.value(&["-d"]).unwrap_or(".")]);
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(unknown_output()))
}

/// A program that takes sources and then a destination, as `cp` does.
pub fn copy(walker: &mut Walker, name: &str, words: &[String]) {
    let valued: Names = match name {
        "rsync" => &[
            "-e",
            "-f",
            "--exclude",
            "--include",
            "--filter",
            "--exclude-from",
        ],
        "scp" => &["-i", "-o", "-P", "-F", "-J"],
        "install" => &[
            "-t",
            "-m",
            "-o",
            "-g",
            "--target-directory",
            "--mode",
            "--owner",
            "--group",
        ],
        _ => &["-t", "-S", "--target-directory", "--suffix"],
    };
    let args = Args::abbreviated(words, valued, TARGET_FOLDER);
    let mut sources = args.operands.clone();
    let Some(destination) = args.value(TARGET_FOLDER).or_else(|| sources.pop()) else {
        return;
    };
    if args.has(&["--dry-run"]) || name == "rsync" && args.has(&["-n"]) {
        return;
    }
    walker.writes([destination]);
    let to = walker.target(destination);
    let is_folder = to.path().is_dir() || destination.ends_with('/');
    for source in sources {
        let landing = format!("{destination}/{}", base_name(source));
        // The folder may be made earlier in the same command.
        let lands = is_folder || has_extension(source) && !has_extension(destination);
        let copies_contents = name == "rsync" && source.ends_with('/');
        let is_backup =
            walker.target(source).path().is_dir() && !walker.target(&landing).path().exists();
        if lands && !copies_contents && !is_backup {
            walker.writes([landing.as_str()]);
        }
        if name == "mv" || args.has(&["--remove-source-files"]) {
            walker.writes([source]);
        }
        // Copied into a local folder, a secret keeps its name and stays guarded.
        if !is_folder || destination.contains(':') {
            let from = walker.target(source.rsplit(':').next().unwrap_or(source));
            let to = to.clone();
            walker.effects.push(Effect::Copy { from, to });
        }
    }
    if name == "rsync" && args.has(RSYNC_DELETES) {
        walker.deletes_tree("`rsync --delete`");
    }
}

fn has_extension(path: &str) -> bool {
    base_name(path).contains('.')
}

fn tar(walker: &mut Walker, words: &[String]) {
    let mut words = words.to_vec();
    if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-')) {
        first.insert(0, '-');
    }
    let args = Args::parse(
        &words,
        &["-f", "-C", "-X", "-T", "--file", "--directory", "--exclude"],
    );
    if args.has(&["-x", "--extract"]) && !args.has(&["-O", "--to-stdout"]) {
        let folder = args.value(&["-C", "--directory"]).unwrap_or(".");
        walker.writes([folder]);
        for member in &args.operands {
            walker.writes([format!("{folder}/{member}").as_str()]);
        }
    } else if !args.has(&["-t", "--list"]) {
        if args.has(&["-c", "-r", "-u", "--create"]) {
            walker.writes(args.value(&["-f", "--file"]));
        }
        walker.reads(args.operands);
    }
}
