//! `grep`, `find` and their relatives. The files they would list are given as globs.

use anyhow::Result;

use super::shells;
use super::text::{lines, unknown_output, unknown_tree};
use crate::args::Args;
use crate::expand::braces;
use crate::pattern::{ANY_DEPTH, UNKNOWN};
use crate::walk::Walker;

#[rustfmt::skip]
const GREP_OPTIONS: &[&str] = &[
    "-e", "-f", "-m", "-A", "-B", "-C", "-d", "-D", "--regexp", "--file", "--max-count",
    "--context", "--after-context", "--before-context", "--include", "--exclude", "--exclude-dir",
    "--exclude-from",
];
#[rustfmt::skip]
const RIPGREP_OPTIONS: &[&str] = &[
    "-e", "-f", "-m", "-A", "-B", "-C", "-g", "-t", "-T", "-r", "-j", "-M", "-G", "-d", "--regexp",
    "--file", "--glob", "--iglob", "--type", "--type-not", "--replace", "--max-count",
    "--max-depth", "--context", "--ignore", "--ignore-file",
];
/// The options of `find` that stand before its folders.
const FIND_MODES: &[&str] = &["-H", "-L", "-P", "-E", "-x", "-s"];
const FD_EXECUTES: &[&str] = &["-x", "-X", "--exec", "--exec-batch"];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    Ok(Some(match name {
        "grep" => {
            let args = Args::parse(words, GREP_OPTIONS);
            grep(walker, &args, args.has(&["-r", "-R", "--recursive"]))?
        }
        "rg" | "ag" | "ack" => grep(walker, &Args::parse(words, RIPGREP_OPTIONS), true)?,
        "find" => find(walker, words)?,
        "fd" | "fdfind" => fd(walker, words)?,
        _ => return Ok(None),
    }))
}

fn grep(walker: &mut Walker, args: &Args, recurses: bool) -> Result<String> {
    let lists_only = args.has(&["--files"]);
    let has_pattern = lists_only || args.has(&["-e", "-f", "--regexp", "--file"]);
    let paths = args.after(usize::from(!has_pattern));
    let mut files: Vec<_> = paths.iter().map(|&path| path.to_owned()).collect();
    for glob in args.values(&["--include", "-g", "--glob", "--iglob"]) {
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
                .chain(args.values(&["-f", "--file"])),
        );
    }
    if lists_only || args.has(&["-l", "-L", "--files-with-matches", "--files-without-match"]) {
        let others = if recurses {
            unknown_tree()
        } else {
            unknown_output()
        };
        return Ok(lines(files) + &others);
    }
    if !paths.is_empty() {
        return Ok(unknown_output());
    }
    // As a filter over a list of names: `git ls-files | grep migrations/` picks those it spells.
    let pattern = args
        .value(&["-e", "--regexp"])
        .or(args.operands.first().copied());
    let spelled = pattern.unwrap_or_default().replace(['\\', '^', '$'], "");
    let input = walker.input();
    Ok(if args.has(&["-v", "--invert-match"]) {
        lines(input.lines().filter(|line| !line.contains(&spelled)))
    } else if input.contains(UNKNOWN) && !spelled.contains([' ', '*', '(', '[', '\'', '"']) {
        input + &lines([spelled])
    } else {
        input
    })
}

/// What the expression of a `find` asks for.
#[derive(Default)]
struct Expression<'a> {
    /// The globs of `-name`.
    names: Vec<&'a str>,
    /// The globs of `-path`.
    paths: Vec<&'a str>,
    /// What `-exec` runs.
    commands: Vec<&'a [String]>,
    /// The files of `-fprint`.
    outputs: Vec<&'a str>,
    /// It leaves out some of what the globs match.
    excludes: bool,
    /// It does not enter subfolders.
    is_shallow: bool,
    deletes: bool,
}

impl<'a> Expression<'a> {
    fn parse(mut rest: &'a [String]) -> Self {
        let mut found = Self::default();
        let mut is_negated = false;
        while let Some((word, more)) = rest.split_first() {
            rest = more;
            match word.as_str() {
                "-delete" => found.deletes = true,
                "-not" | "!" | "-prune" | "-regex" => found.excludes = true,
                "-maxdepth" => {
                    found.excludes = true;
                    found.is_shallow = rest.first().is_some_and(|it| it == "0" || it == "1");
                }
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let end = rest.iter().position(|word| word == ";" || word == "+");
                    let command;
                    (command, rest) = rest.split_at(end.unwrap_or(rest.len()));
                    found.commands.push(command);
                }
                "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-printf" | "-fprint" => {
                    let Some((value, more)) = rest.split_first() else {
                        break;
                    };
                    rest = more;
                    let selects = !is_negated && rest.first().is_none_or(|next| next != "-prune");
                    match word.as_str() {
                        "-fprint" => found.outputs.push(value),
                        "-name" | "-iname" if selects => found.names.push(value),
                        "-path" | "-ipath" | "-wholename" if selects => found.paths.push(value),
                        _ => {}
                    }
                }
                _ => {}
            }
            is_negated = word == "-not" || word == "!";
        }
        if found.names.is_empty() && found.paths.is_empty() {
            found.names.push(if found.excludes { UNKNOWN } else { "*" });
        }
        found
    }

    /// Globs for what it finds under `root` by name.
    fn globs_under(&self, root: &str) -> Vec<String> {
        // `**` is matched against the disk, which would overstate a search that leaves things out.
        let is_exact = !self.excludes && self.paths.is_empty();
        let (between, depth) = (if is_exact { "**" } else { UNKNOWN }, self.depth());
        let names = self.names.iter();
        let mut globs: Vec<_> = names
            .map(|name| format!("{root}/{between}{depth}/{name}"))
            .collect();
        if self.names == ["*"] || self.names == [UNKNOWN] {
            globs.push(root.to_owned());
        }
        globs
    }

    fn depth(&self) -> &'static str {
        if self.is_shallow { "" } else { ANY_DEPTH }
    }
}

fn find(walker: &mut Walker, words: &[String]) -> Result<String> {
    let modes = words
        .iter()
        .take_while(|word| FIND_MODES.contains(&word.as_str()));
    let words = &words[modes.count()..];
    let roots = words
        .iter()
        .take_while(|word| !word.starts_with(['-', '(', '!']));
    let (roots, rest) = words.split_at(roots.count());
    let expression = Expression::parse(rest);
    walker.writes(expression.outputs.iter().copied());

    let paths = expression.paths.iter();
    let mut found: Vec<_> = paths
        .map(|path| format!("{}{path}", expression.depth()))
        .collect();
    let here = [".".to_owned()];
    for root in if roots.is_empty() { &here } else { roots } {
        walker.spend(expression.names.len() * (root.len() + 100))?;
        found.extend(expression.globs_under(root));
    }
    if expression.deletes {
        walker.deletes_tree("`find -delete`");
        walker.writes(found.iter().map(String::as_str));
    }
    act_on(walker, &found, &expression.commands)
}

fn fd(walker: &mut Walker, words: &[String]) -> Result<String> {
    let mut groups = words.splitn(2, |word| FD_EXECUTES.contains(&word.as_str()));
    let args = Args::parse(
        groups.next().unwrap_or_default(),
        &[
            "-e",
            "-t",
            "-d",
            "-E",
            "--extension",
            "--exclude",
            "--max-depth",
        ],
    );
    let name = match (args.operands.first(), args.value(&["-e", "--extension"])) {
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
    let is_shallow = args.value(&["-d", "--max-depth"]) == Some("1");
    let depth = if is_shallow { "" } else { ANY_DEPTH };
    act_on(
        walker,
        &[format!("{root}/{UNKNOWN}{depth}/{name}")],
        &commands,
    )
}

/// Runs each command on what was found, or else prints that.
fn act_on(walker: &mut Walker, found: &[String], commands: &[&[String]]) -> Result<String> {
    if commands.is_empty() {
        return Ok(lines(found));
    }
    let items: Vec<_> = found.iter().map(String::as_str).collect();
    let mut output = String::new();
    for command in commands {
        output += &shells::for_each(walker, command, "{}", &items)?;
    }
    Ok(output)
}
