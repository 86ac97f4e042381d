//! git: the subcommands that switch branch, show files or overwrite them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::text::{base_name, lines, unknown_output, unknown_tree};
use super::{files, push, shells, transfer};
use crate::args::Args;
use crate::effect::{Effect, Target};
use crate::pattern::UNKNOWN;
use crate::repository::{Checkout, DETACHED, checkout_of};
use crate::walk::Walker;

/// Common subcommands with no effect of interest. An alias cannot take their names.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "status", "fetch", "pull", "merge", "tag", "remote", "config", "init", "clone", "reset",
    "revert", "cherry-pick", "check-ignore", "describe", "shortlog", "reflog",
];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    let (global, words) = match name {
        "git" | "hub" => Args::leading(
            words,
            &["-C", "-c", "--git-dir", "--work-tree", "--namespace"],
        ),
        "git-push" => {
            return walker
                .run(&[&["git".into(), "push".into()], words].concat())
                .map(Some);
        }
        _ => return Ok(None),
    };
    let output = walker.subshell(|walker| {
        for folder in global.values(&["-C"]) {
            walker.change_folder(folder);
        }
        let place = Place::new(walker, &global);
        subcommand(walker, &place, words)
    })?;
    Ok(Some(output))
}

/// Where a git command works. Few commands need the checkout there opened.
struct Place<'a> {
    folder: PathBuf,
    /// The worktree there, if the call itself adds it.
    planned: Option<PathBuf>,
    /// The values of `-c`.
    overrides: Vec<&'a str>,
}

impl<'a> Place<'a> {
    fn new(walker: &Walker, global: &Args<'a>) -> Self {
        let from_environment = walker
            .scope
            .variables
            .get("GIT_DIR")
            .map(|dir| dir.concat());
        let git_dir = global.value(&["--git-dir"]).or(from_environment.as_deref());
        let folder = walker.target(git_dir.unwrap_or(".")).path();
        Self {
            planned: walker.heads.planned_worktree(&folder),
            overrides: global.values(&["-c"]),
            folder,
        }
    }

    fn checkout(&self) -> Checkout {
        Checkout::open(&self.folder, self.planned.as_deref(), &self.overrides)
    }
}

fn subcommand(walker: &mut Walker, place: &Place, words: &[String]) -> Result<String> {
    let Some((name, words)) = words.split_first() else {
        return Ok(String::new());
    };
    match name.as_str() {
        "push" | "send-pack" => push::run(walker, &place.checkout(), words),
        "subtree" => {
            let args = Args::parse(words, &["-P", "-m", "--prefix", "--message"]);
            if let ["push", remote, refspec] = args.operands[..] {
                push::run(walker, &place.checkout(), &[remote.into(), refspec.into()]);
            }
        }
        "add" | "stage" | "commit" | "update-index" | "hash-object" | "archive" => {
            store(walker, name, words)?;
        }
        "checkout" | "switch" => switch(walker, &place.checkout(), name, words),
        "branch" | "rev-parse" | "symbolic-ref" => return Ok(query(walker, place, name, words)),
        "rebase" => {
            let args = Args::parse(words, &["-x", "-s", "-X", "--exec", "--onto", "--strategy"]);
            for script in args.values(&["-x", "--exec"]) {
                shells::shell_script(walker, script, &[])?;
            }
            if let Some(branch) = args.operands.get(1) {
                walker.heads.switch(&place.checkout(), branch);
            }
        }
        "submodule" | "bisect" => {
            if let Some(verb) = words
                .iter()
                .position(|word| word == "foreach" || word == "run")
            {
                let (_, command) = Args::leading(&words[verb + 1..], &[]);
                shells::shell_script(walker, &command.join(" "), &[])?;
            }
        }
        "mv" => transfer::copy(walker, "mv", words),
        "rm" | "clean" => {
            let args = Args::parse(words, &["-e", "--exclude"]);
            if !args.has(&["--cached", "-n", "--dry-run"]) {
                if name == "rm" && args.has(&["-r"]) {
                    walker.deletes_tree("`git rm -r`");
                }
                walker.writes(args.operands);
            }
        }
        "restore" => {
            let args = Args::parse(words, &["-s", "--source"]);
            if !args.has(&["-S", "--staged"]) || args.has(&["-W", "--worktree"]) {
                walker.writes(args.operands);
            }
        }
        "stash" => {
            let args = Args::parse(words, &["-m", "--message"]);
            let paths = args.after(args.separator.unwrap_or(1));
            match args.operands.first() {
                Some(&"list" | &"show") if args.has(&["-p", "--patch"]) => {
                    walker.reads(paths.to_vec())
                }
                Some(&"list" | &"show") => {}
                _ => walker.writes(paths.to_vec()),
            }
        }
        "worktree" => {
            let args = Args::parse(words, &["-b", "-B", "--reason"]);
            if let ["add", folder, start @ ..] = args.operands.as_slice() {
                let named = args.value(&["-b", "-B"]).or(start.first().copied());
                let path = walker.target(folder).path();
                walker
                    .heads
                    .add_worktree(path, named.unwrap_or(base_name(folder)));
            }
        }
        "apply" | "am" => {
            let args = Args::parse(words, &["-p"]);
            if !args.has(&["--check", "--stat", "--numstat", "--summary", "--cached"]) {
                files::apply_patch(walker, args.operands.first().unwrap_or(&"-"));
            }
        }
        "ls-files" => return Ok(lines(Args::parse(words, &[]).operands) + &unknown_tree()),
        "show" | "diff" | "log" | "blame" | "annotate" | "cat-file" | "grep" => {
            return Ok(show(walker, name, words));
        }
        _ if HARMLESS.contains(&name.as_str()) => {}
        _ => {
            if let Some(alias) = place.checkout().config(&format!("alias.{name}")).pop() {
                if let Some(script) = alias.strip_prefix('!') {
                    return shells::shell_script(walker, &format!("{script} \"$@\""), words);
                }
                let mut expanded = shlex::split(&alias).unwrap_or_default();
                expanded.extend_from_slice(words);
                return walker.deeper(|walker| subcommand(walker, place, &expanded));
            }
        }
    }
    Ok(unknown_output())
}

fn switch(walker: &mut Walker, checkout: &Checkout, name: &str, words: &[String]) {
    let creates = &[
        "-b",
        "-B",
        "-c",
        "-C",
        "--orphan",
        "--create",
        "--force-create",
    ];
    let args = Args::parse(words, creates);
    let first = args.operands.first();
    let starts_with_path =
        name == "checkout" && first.is_some_and(|it| is_path(walker, checkout, it));
    let branch = match (args.value(creates), args.operands.as_slice()) {
        (Some(created), _) => created,
        _ if args.has(&["-d", "--detach"]) => DETACHED,
        (_, &[remote]) if args.has(&["-t", "--track"]) => {
            remote.split_once('/').map_or(remote, |p| p.1)
        }
        (_, &[only]) if args.separator != Some(0) && !starts_with_path && only != "HEAD" => only,
        _ => {
            let has_revision = first.is_some() && !starts_with_path;
            let paths = args.after(args.separator.unwrap_or(usize::from(has_revision)));
            return walker.writes(paths.iter().copied());
        }
    };
    walker.heads.switch(checkout, branch);
}

/// Whether `git checkout` would take an operand for a path, and not for a branch.
fn is_path(walker: &Walker, checkout: &Checkout, text: &str) -> bool {
    let extension = Path::new(text).extension().and_then(|text| text.to_str());
    let looks_like_one = text.ends_with(['/', '*'])
        || extension.is_some_and(|text| text.starts_with(char::is_alphabetic))
        || walker.target(text).path().exists();
    looks_like_one && !checkout.has_branch(text)
}

/// The subcommands that put the files they name into the repository, or into an archive.
fn store(walker: &mut Walker, name: &str, words: &[String]) -> Result<()> {
    let args = Args::parse(
        words,
        &[
            "-m",
            "-F",
            "-C",
            "-c",
            "--message",
            "--file",
            "--author",
            "--output",
        ],
    );
    // `git commit -n` skips hooks, and `update-index` mostly changes flags.
    let stores = match name {
        "commit" => !args.has(&["--dry-run"]),
        "update-index" => args.has(&["--add"]),
        "hash-object" => args.has(&["-w"]),
        _ => !args.has(&["-n", "--dry-run"]),
    };
    if !stores {
        return Ok(());
    }
    walker.shares(args.values(&["-F", "--file"]));
    let paths = args.operands.iter().copied();
    walker.shares(paths.filter(|path| !is_exclusion(path)));
    if matches!(name, "add" | "stage") && args.has(&["-f", "--force"]) {
        add_ignored_files(walker, &args)?;
    }
    Ok(())
}

/// Ignoring a secret keeps it out of `git add .`, but not once that is forced.
fn add_ignored_files(walker: &mut Walker, args: &Args) -> Result<()> {
    let is_selective = args.operands.iter().any(|path| is_exclusion(path));
    if is_selective || args.has(&["-u", "--update"]) {
        return Ok(());
    }
    let mut folders = Vec::from_iter(args.operands.iter().map(|path| walker.target(path)));
    if folders.is_empty() && args.has(&["-A", "--all"]) {
        folders.extend(checkout_of(&walker.scope.cwd).map(|top| Target::file(top, ".")));
    }
    for file in folders.iter().flat_map(Target::files_below) {
        walker.spend(file.as_os_str().len())?;
        // Not through `shares`, which would take a name such as `[id].tsx` for a glob.
        let file = Target::file(&walker.scope.cwd, &file.to_string_lossy());
        walker.effects.push(Effect::Share(file));
    }
    Ok(())
}

/// Whether a pathspec leaves files out.
fn is_exclusion(pathspec: &str) -> bool {
    let mut markers = [":!", ":^", ":(exclude"].into_iter();
    markers.any(|marker| pathspec.starts_with(marker))
}

/// The ways that scripts ask for the current branch or the top folder.
fn query(walker: &mut Walker, place: &Place, name: &str, words: &[String]) -> String {
    let args = Args::parse(words, &[]);
    let of_head = matches!(args.operands[..], ["HEAD" | "@"]);
    if args.has(&["--show-current"])
        || of_head && (args.has(&["--abbrev-ref"]) || name != "rev-parse")
    {
        return lines(walker.heads.current(&place.checkout()));
    }
    if args.has(&["--show-toplevel"]) {
        let top = checkout_of(&walker.scope.cwd).and_then(Path::to_str);
        return lines([top.unwrap_or(UNKNOWN)]);
    }
    if name == "branch" && args.has(&["-m", "-M", "--move"]) {
        let checkout = place.checkout();
        let current = walker.heads.current(&checkout);
        match args.operands[..] {
            [new] => walker.heads.switch(&checkout, new),
            [old, new] if current.iter().any(|now| now == old) => {
                walker.heads.switch(&checkout, new)
            }
            _ => {}
        }
    }
    unknown_output()
}

fn show(walker: &mut Walker, name: &str, words: &[String]) -> String {
    let valued: &[&str] = if name == "grep" {
        &["-e", "-f", "-A", "-B", "-C"]
    } else {
        &["-S", "-G", "-L", "-n", "--grep", "--output"]
    };
    let args = Args::parse(words, valued);
    walker.writes(args.value(&["--output"]));
    let operands = args.after(usize::from(name == "grep" && !args.has(&["-e", "-f"])));
    let named = operands.iter().copied().chain(args.values(&["-L"]));
    let paths = named
        .filter(|text| !is_exclusion(text))
        .map(|text| text.rsplit(':').next().unwrap_or(text));
    if args.has(&["--name-only", "--name-status", "-l", "--files-with-matches"]) {
        return lines(paths) + &unknown_output();
    }
    let shows_lines = args.has(&["-p", "-u", "--patch", "-L"])
        || name != "log"
            && !args.has(&[
                "--stat",
                "--numstat",
                "--shortstat",
                "--quiet",
                "--no-patch",
            ]);
    if shows_lines {
        walker.reads(paths);
    }
    unknown_output()
}
