//! `grep`, `find` and their relatives. The files they would list are given as globs.

use anyhow::Result;

use super::{lines, unknown_output, wrappers};
use crate::args::{Args, is_among};
use crate::effect::{Effect, UNKNOWN};
use crate::expand::braces;
use crate::walk::Walker;

const GREP_OPTIONS: &str = "-e -f -m -A -B -C -d -D --regexp --file --max-count --context \
    --after-context --before-context --include --exclude --exclude-dir --exclude-from";
const RIPGREP_OPTIONS: &str = "-e -f -m -A -B -C -g -t -T -r -j -M -G -d --regexp --file --glob \
    --iglob --type --type-not --replace --max-count --max-depth --context --ignore --ignore-file";

pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    Ok(Some(match name {
        "grep" => grep(walker, &Args::parse(words, GREP_OPTIONS))?,
        "rg" | "ag" | "ack" => grep(walker, &Args::parse(words, RIPGREP_OPTIONS))?,
        "find" => find(walker, words)?,
        "fd" | "fdfind" => fd(walker, words)?,
        _ => return Ok(None),
    }))
}

fn grep(walker: &mut Walker, args: &Args) -> Result<String> {
    let lists_only = args.has("--files");
    let has_pattern = lists_only || args.has("-e -f --regexp --file");
    let paths = args.after(usize::from(!has_pattern));
    let mut files: Vec<_> = paths.iter().map(|&path| path.to_owned()).collect();
    for glob in args.values("--include -g --glob --iglob") {
        let selecting = braces(glob)?
            .into_iter()
            .filter(|glob| !glob.starts_with('!'));
        let root = paths.first().unwrap_or(&".");
        files.extend(selecting.map(|glob| format!("{root}/{UNKNOWN}/{glob}")));
    }
    if !lists_only {
        walker.reads(
            files
                .iter()
                .map(String::as_str)
                .chain(args.values("-f --file")),
        );
    }
    if lists_only || args.has("-l -L --files-with-matches --files-without-match") {
        return Ok(lines(files) + &unknown_output());
    }
    if !paths.is_empty() {
        return Ok(unknown_output());
    }
    // As a filter over a list of names: `git ls-files | grep migrations/` picks those it spells.
    let pattern = args.value("-e --regexp").or(args.operands.first().copied());
    let spelled = pattern.unwrap_or_default().replace(['\\', '^', '$'], "");
    let input = walker.input();
    Ok(if args.has("-v --invert-match") {
        lines(input.lines().filter(|line| !line.contains(&spelled)))
    } else if input.contains(UNKNOWN) && !spelled.contains([' ', '*', '(', '[', '\'', '"']) {
        input + &lines([spelled])
    } else {
        input
    })
}

fn find(walker: &mut Walker, words: &[String]) -> Result<String> {
    let is_mode = |word: &&String| is_among("-H -L -P -E -x -s", word);
    let words = &words[words.iter().take_while(is_mode).count()..];
    let is_root = |word: &&String| !word.starts_with(['-', '(', '!']);
    let (roots, mut rest) = words.split_at(words.iter().take_while(is_root).count());
    let (mut names, mut paths, mut commands) = (Vec::new(), Vec::new(), Vec::new());
    let (mut negated, mut excludes, mut deletes) = (false, false, false);
    while let Some((word, more)) = rest.split_first() {
        rest = more;
        match word.as_str() {
            "-delete" => deletes = true,
            "-not" | "!" | "-prune" | "-maxdepth" | "-regex" => excludes = true,
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let is_end = |word: &String| word == ";" || word == "+";
                let end = rest.iter().position(is_end).unwrap_or(rest.len());
                commands.push(&rest[..end]);
                rest = &rest[end..];
            }
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-printf" | "-fprint" => {
                let Some((value, more)) = rest.split_first() else {
                    break;
                };
                rest = more;
                let selects = !negated && rest.first().is_none_or(|next| next != "-prune");
                match word.as_str() {
                    "-fprint" => walker.writes([value.as_str()]),
                    "-name" | "-iname" if selects => names.push(value.as_str()),
                    "-path" | "-ipath" | "-wholename" if selects => paths.push(value.clone()),
                    _ => {}
                }
            }
            _ => {}
        }
        negated = word == "-not" || word == "!";
    }
    if names.is_empty() && paths.is_empty() {
        names.push(if excludes { UNKNOWN } else { "*" });
    }
    // `**` is matched against the disk, which would overstate a search that leaves things out.
    let between = if excludes || !paths.is_empty() {
        UNKNOWN
    } else {
        "**"
    };
    let here = [".".to_owned()];
    for root in if roots.is_empty() { &here } else { roots } {
        walker.spend(names.len() * (root.len() + 100))?;
        paths.extend(names.iter().map(|name| format!("{root}/{between}/{name}")));
        if names == ["*"] || names == [UNKNOWN] {
            paths.push(root.clone());
        }
    }
    if deletes {
        walker
            .effects
            .push(Effect::RecursiveDelete("`find -delete`"));
        walker.writes(paths.iter().map(String::as_str));
    }
    act_on(walker, &paths, &commands)
}

fn fd(walker: &mut Walker, words: &[String]) -> Result<String> {
    let mut groups = words.splitn(2, |word| is_among("-x -X --exec --exec-batch", word));
    let args = Args::parse(
        groups.next().unwrap_or_default(),
        "-e -t -d -E --extension --exclude",
    );
    let name = match (args.operands.first(), args.value("-e --extension")) {
        (_, Some(extension)) => format!("*.{extension}"),
        (Some(&pattern), _) if pattern != "." => pattern.replace(['\\', '^', '$'], ""),
        _ => UNKNOWN.to_owned(),
    };
    let root = args.after(1).first().unwrap_or(&".");
    let mut command = groups.next().unwrap_or_default().to_vec();
    if !command.is_empty() && !command.iter().any(|word| word.contains("{}")) {
        command.push("{}".into());
    }
    let commands = if command.is_empty() {
        vec![]
    } else {
        vec![&command[..]]
    };
    act_on(walker, &[format!("{root}/{UNKNOWN}/{name}")], &commands)
}

fn act_on(walker: &mut Walker, found: &[String], commands: &[&[String]]) -> Result<String> {
    if commands.is_empty() {
        return Ok(lines(found));
    }
    let items = || found.iter().map(String::as_str).collect();
    let run = |command: &&[String]| wrappers::for_each(walker, command, "{}", items());
    commands.iter().map(run).collect()
}
