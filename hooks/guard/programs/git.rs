//! git: the subcommands that switch branch, show files or overwrite them.

use std::path::Path;

use anyhow::Result;

use super::{base_name, files, lines, push, unknown_output, wrappers};
use crate::args::{Args, is_among};
use crate::call::checkout_of;
use crate::effect::{Effect, UNKNOWN};
use crate::repository::{Checkout, DETACHED};
use crate::walk::Walker;

/// Common subcommands with no effect of interest. An alias cannot take their names.
const HARMLESS: &str = "add commit status fetch pull merge tag remote config init clone reset \
    revert cherry-pick check-ignore describe shortlog reflog";

pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    if name == "gh" {
        push::through_api(walker, words);
        return Ok(Some(unknown_output()));
    }
    if name != "git" {
        return Ok(None);
    }
    let (global, words) = Args::leading(words, "-C -c --git-dir --work-tree --namespace");
    let output = walker.subshell(|walker| {
        for folder in global.values("-C") {
            walker.change_folder(folder);
        }
        let from_environment = walker
            .scope
            .variables
            .get("GIT_DIR")
            .map(|dir| dir.concat());
        let git_dir = global.value("--git-dir").or(from_environment.as_deref());
        let folder = walker.target(git_dir.unwrap_or(".")).path();
        let overrides = global.values("-c");
        let planned = walker.heads.planned_worktree(&folder);
        let checkout = || Checkout::open(&folder, planned.as_deref(), &overrides);
        subcommand(walker, &checkout, words)
    })?;
    Ok(Some(output))
}

fn subcommand(
    walker: &mut Walker,
    checkout: &dyn Fn() -> Checkout,
    words: &[String],
) -> Result<String> {
    let Some((name, words)) = words.split_first() else {
        return Ok(String::new());
    };
    let parse = |valued| Args::parse(words, valued);
    match name.as_str() {
        "push" => push::run(walker, &checkout(), words),
        "checkout" | "switch" => switch(walker, &checkout(), name, words),
        "branch" | "rev-parse" | "symbolic-ref" => return Ok(query(walker, checkout, name, words)),
        "rebase" => {
            let args = parse("-x -s -X --exec --onto --strategy");
            for script in args.values("-x --exec") {
                wrappers::shell_script(walker, script, &[])?;
            }
            if let Some(branch) = args.operands.get(1) {
                walker.heads.switch(&checkout(), branch);
            }
        }
        "submodule" | "bisect" => {
            if let Some(verb) = words
                .iter()
                .position(|word| word == "foreach" || word == "run")
            {
                let (_, command) = Args::leading(&words[verb + 1..], "");
                wrappers::shell_script(walker, &command.join(" "), &[])?;
            }
        }
        "mv" => files::transfer(walker, "mv", words),
        "rm" | "clean" => {
            let args = parse("-e --exclude");
            if !args.has("--cached -n --dry-run") {
                if name == "rm" && args.has("-r") {
                    walker.effects.push(Effect::RecursiveDelete("`git rm -r`"));
                }
                walker.writes(args.operands);
            }
        }
        "restore" => {
            let args = parse("-s --source");
            if !args.has("-S --staged") || args.has("-W --worktree") {
                walker.writes(args.operands);
            }
        }
        "stash" => {
            let args = parse("-m --message");
            let paths = args.after(args.separator.unwrap_or(1));
            match args.operands.first() {
                Some(&"list" | &"show") if args.has("-p --patch") => walker.reads(paths.to_vec()),
                Some(&"list" | &"show") => {}
                _ => walker.writes(paths.to_vec()),
            }
        }
        "worktree" => {
            let args = parse("-b -B --reason");
            if let ["add", folder, start @ ..] = args.operands.as_slice() {
                let named = args.value("-b -B").or(start.first().copied());
                let path = walker.target(folder).path();
                walker
                    .heads
                    .add_worktree(path, named.unwrap_or(base_name(folder)));
            }
        }
        "apply" | "am" => {
            let args = parse("-p");
            if !args.has("--check --stat --numstat --summary --cached") {
                files::apply_patch(walker, args.operands.first().unwrap_or(&"-"));
            }
        }
        "ls-files" => return Ok(lines(parse("").operands) + &unknown_output()),
        "show" | "diff" | "log" | "blame" | "annotate" | "cat-file" | "grep" => {
            return Ok(show(walker, name, words));
        }
        _ if is_among(HARMLESS, name) => {}
        _ => {
            if let Some(alias) = checkout().config(&format!("alias.{name}")).pop() {
                if let Some(script) = alias.strip_prefix('!') {
                    return wrappers::shell_script(walker, &format!("{script} \"$@\""), words);
                }
                let mut expanded = shlex::split(&alias).unwrap_or_default();
                expanded.extend_from_slice(words);
                return walker.deeper(|walker| subcommand(walker, checkout, &expanded));
            }
        }
    }
    Ok(unknown_output())
}

fn switch(walker: &mut Walker, checkout: &Checkout, name: &str, words: &[String]) {
    let creates = "-b -B -c -C --orphan --create --force-create";
    let args = Args::parse(words, creates);
    let is_path = |text: &str| {
        let extension = Path::new(text).extension().and_then(|text| text.to_str());
        let looks_like_one = text.ends_with(['/', '*'])
            || extension.is_some_and(|text| text.starts_with(char::is_alphabetic))
            || walker.target(text).path().exists();
        name == "checkout" && looks_like_one && !checkout.has_branch(text)
    };
    let branch = match (args.value(creates), args.operands.as_slice()) {
        (Some(created), _) => created,
        _ if args.has("-d --detach") => DETACHED,
        (_, &[remote]) if args.has("-t --track") => remote.split_once('/').map_or(remote, |p| p.1),
        (_, &[only]) if args.separator != Some(0) && !is_path(only) && only != "HEAD" => only,
        (_, operands) => {
            let has_revision = operands.first().is_some_and(|first| !is_path(first));
            let paths = args.after(args.separator.unwrap_or(usize::from(has_revision)));
            return walker.writes(paths.iter().copied());
        }
    };
    walker.heads.switch(checkout, branch);
}

/// The ways that scripts ask for the current branch or the top folder.
fn query(
    walker: &mut Walker,
    checkout: &dyn Fn() -> Checkout,
    name: &str,
    words: &[String],
) -> String {
    let args = Args::parse(words, "");
    let of_head = matches!(args.operands[..], ["HEAD" | "@"]);
    if args.has("--show-current") || of_head && (args.has("--abbrev-ref") || name != "rev-parse") {
        return lines(walker.heads.current(&checkout()));
    }
    if args.has("--show-toplevel") {
        let top = checkout_of(&walker.scope.cwd).and_then(Path::to_str);
        return lines([top.unwrap_or(UNKNOWN)]);
    }
    if name == "branch" && args.has("-m -M --move") {
        let checkout = checkout();
        let is_current = |old: &str| walker.heads.current(&checkout).iter().any(|now| now == old);
        match args.operands[..] {
            [new] => walker.heads.switch(&checkout, new),
            [old, new] if is_current(old) => walker.heads.switch(&checkout, new),
            _ => {}
        }
    }
    unknown_output()
}

fn show(walker: &mut Walker, name: &str, words: &[String]) -> String {
    let valued = if name == "grep" {
        "-e -f -A -B -C"
    } else {
        "-S -G -L -n --grep --output"
    };
    let args = Args::parse(words, valued);
    walker.writes(args.value("--output"));
    let operands = args.after(usize::from(name == "grep" && !args.has("-e -f")));
    let is_exclusion = |text: &str| {
        [":!", ":^", ":(exclude"]
            .iter()
            .any(|s| text.starts_with(s))
    };
    let named = operands.iter().copied().chain(args.values("-L"));
    let paths = named
        .filter(|text| !is_exclusion(text))
        .map(|text| text.rsplit(':').next().unwrap_or(text));
    if args.has("--name-only --name-status -l --files-with-matches") {
        return lines(paths) + &unknown_output();
    }
    let shows_lines = args.has("-p -u --patch -L")
        || name != "log" && !args.has("--stat --numstat --shortstat --quiet --no-patch");
    if shows_lines {
        walker.reads(paths);
    }
    unknown_output()
}
