//! Programs that read, write or remove the files they are given.

use anyhow::Result;

use super::text::{DOTENV, unknown_output};
use crate::args::{Args, Names};
use crate::patch;
use crate::pattern::ANY_DEPTH;
use crate::walk::Walker;

/// Programs that show every file they are given.
#[rustfmt::skip]
const READERS: &[&str] = &[
    "less", "more", "most", "bat", "batcat", "nl", "tac", "rev", "od", "xxd", "hexdump", "hd",
    "strings", "base64", "base32", "basenc", "paste", "join", "comm", "diff", "sdiff", "diff3",
    "colordiff", "delta", "cmp", "column", "fold", "fmt", "pr", "expand", "unexpand", "iconv",
    "look", "zcat", "view", "split", "csplit", "envsubst", "pygmentize", "highlight", "pbcopy",
    "xclip",
];
#[rustfmt::skip]
const EDITORS: &[&str] = &[
    "vi", "vim", "nvim", "nano", "pico", "emacs", "ed", "ex", "micro", "sudoedit",
];
/// Programs that change every file they are given.
#[rustfmt::skip]
const CHANGERS: &[&str] = &[
    "shred", "trash", "trash-put", "sponge", "dos2unix", "unix2dos", "rename", "chmod", "chown",
    "chgrp",
];
/// Programs that take a file's name or size, but do not show what is in it.
#[rustfmt::skip]
const INCURIOUS: &[&str] = &[
    "stat", "file", "du", "wc", "mkdir", "tree", "eza", "exa", "lsof", "getfacl", "xattr", "md5sum",
    "md5", "shasum", "sha1sum", "sha256sum", "cksum", "man", "type", "code", "direnv", "venv",
    "virtualenv",
];
/// The usual options for the file that a program writes.
#[rustfmt::skip]
const OUTPUTS: &[&str] = &[
    "-o", "--out", "--output", "--outfile", "--out-file", "--output-file", "--result-file",
    "--out-dir",
];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    match name {
        "rm" | "srm" | "unlink" | "rmdir" => remove(walker, words),
        "shred" if Args::parse(words, &[]).has(&["-u", "--remove"]) => remove(walker, words),
        "rimraf" | "del-cli" | "premove" => walker.deletes_tree("`rimraf`"),
        "apply_patch" | "applypatch" => {
            let text = words.first().cloned().unwrap_or_else(|| walker.input());
            walker
                .effects
                .extend(patch::effects(&text, &walker.scope.cwd));
        }
        "tee" => {
            walker.writes(Args::parse(words, &[]).operands);
            return Ok(Some(walker.input()));
        }
        "tr" => return Ok(Some(walker.input())),
        "touch" => {
            walker.writes(Args::parse(words, &["-d", "-r", "-t", "--date", "--reference"]).operands)
        }
        "truncate" => {
            walker.writes(Args::parse(words, &["-s", "-r", "--size", "--reference"]).operands)
        }
        "dd" => {
            walker.reads(words.iter().filter_map(|word| word.strip_prefix("if=")));
            walker.writes(words.iter().filter_map(|word| word.strip_prefix("of=")));
        }
        "sd" => walker.writes(Args::parse(words, &["-f", "-n"]).after(2).iter().copied()),
        "jq" | "yq" => {
            let args = Args::parse(words, &["-f", "--from-file"]);
            let files = args.after(usize::from(!args.has(&["-f", "--from-file"])));
            open(walker, files, args.has(&["-i", "--inplace"]));
        }
        "patch" => {
            let args = Args::parse(
                words,
                &["-p", "-i", "-o", "-d", "--input", "--output", "--directory"],
            );
            if !args.has(&["--dry-run"]) {
                walker.writes(
                    args.value(&["-o", "--output"])
                        .or(args.operands.first().copied()),
                );
                let file = args
                    .value(&["-i", "--input"])
                    .or(args.after(1).first().copied());
                apply_patch(walker, file.unwrap_or("-"));
            }
        }
        "gzip" | "gunzip" | "bzip2" | "xz" => {
            let args = Args::parse(words, &[]);
            open(
                walker,
                &args.operands,
                !args.has(&["-c", "-l", "-t", "--stdout"]),
            );
        }
        "pg_dump" | "pg_dumpall" => {
            walker.writes(Args::parse(words, &["-f", "--file"]).values(&["-f", "--file"]))
        }
        "openssl" => {
            walker.reads(following(words, "-in"));
            walker.writes(following(words, "-out"));
        }
        "black" | "isort" | "rustfmt" | "ruff" | "sqlfluff" => {
            let args = Args::parse(
                words,
                &["--config", "--exclude", "--extend-exclude", "--skip"],
            );
            let lints = args
                .operands
                .first()
                .is_some_and(|verb| matches!(*verb, "check" | "lint"));
            if args.has(&["--fix"]) || !lints && !args.has(&["--check", "--check-only", "--diff"]) {
                walker.writes(args.operands);
            }
        }
        "direnv" if words.first().is_some_and(|verb| verb == "dotenv") => {
            walker.reads([words.get(2).map_or(DOTENV, String::as_str)]);
        }
        _ if READERS.contains(&name) => walker.reads(Args::parse(words, &[]).operands),
        _ if CHANGERS.contains(&name) => walker.writes(Args::parse(words, &[]).operands),
        _ if EDITORS.contains(&name) => {
            let args = Args::parse(words, &["-c", "-u", "--cmd"]);
            open(walker, &args.operands, !args.has(&["-R"]));
        }
        _ if INCURIOUS.contains(&name) => {}
        _ => {
            if let Some(valued) = filter_options(name) {
                return Ok(Some(filter(walker, words, valued)));
            }
            let Some(rewrites) = rewriting_options(name) else {
                return Ok(None);
            };
            let args = Args::parse(words, &["--config", "--ignore-path", "--ignore-pattern"]);
            if args.has(rewrites) {
                walker.writes(args.operands);
            }
        }
    }
    Ok(Some(unknown_output()))
}

/// For a program that prints some or all of the lines it is given, the options that take a value.
fn filter_options(name: &str) -> Option<Names<'static>> {
    Some(match name {
        "cat" => &[],
        "head" | "tail" => &["-n", "-c", "--lines", "--bytes"],
        "sort" => &["-k", "-t", "-o", "--key", "--output"],
        "shuf" => &["-n", "-o", "--output"],
        "uniq" => &["-f", "-s", "-w"],
        "cut" => &["-d", "-f", "-c", "-b"],
        _ => return None,
    })
}

/// For a formatter, the options that make it rewrite its files.
fn rewriting_options(name: &str) -> Option<Names<'static>> {
    Some(match name {
        "prettier" | "biome" | "gofmt" | "goimports" | "shfmt" => &["-w", "--write"],
        "eslint" | "stylelint" | "sql-formatter" => &["--fix"],
        "clang-format" | "pg_format" | "autopep8" | "yapf" => &["-i", "--inplace", "--in-place"],
        "rubocop" => &["-a", "-A", "--autocorrect"],
        _ => return None,
    })
}

/// The word after each `flag`.
fn following<'a>(words: &'a [String], flag: &str) -> impl Iterator<Item = &'a str> {
    let pairs = words.windows(2).filter(move |pair| pair[0] == flag);
    pairs.map(|pair| pair[1].as_str())
}

fn remove(walker: &mut Walker, words: &[String]) {
    let args = Args::abbreviated(words, &[], &["--recursive"]);
    if args.has(&["-r", "-R", "--recursive"]) && !args.has(&["--help"]) {
        walker.deletes_tree("`rm -r`");
    }
    walker.writes(args.operands.iter().copied());
    if args
        .operands
        .iter()
        .any(|path| path.contains(ANY_DEPTH) || path.contains("**/"))
    {
        walker.deletes_tree("removing what a search of a whole folder finds");
    }
}

/// A program that is not listed: it writes to `--output`, and reads operands that are real files.
/// A word after an option is left alone, since `--env-file .env` loads a file without showing it.
pub fn unfamiliar(walker: &mut Walker, words: &[String]) {
    walker.writes(Args::parse(words, OUTPUTS).values(OUTPUTS));
    let mut follows_option = false;
    for word in words {
        // HTTP clients send the file that follows an `@`.
        let attached = word.rsplit_once('@').map(|(_, file)| file);
        for file in attached
            .into_iter()
            .chain((!follows_option).then_some(word.as_str()))
        {
            if walker.target(file).path().is_file() {
                walker.reads([file]);
            }
        }
        follows_option = word.starts_with('-') && word != "--";
    }
}

/// Records that these files are shown, and if `in_place` also changed.
pub fn open(walker: &mut Walker, files: &[&str], in_place: bool) {
    walker.reads(files.iter().copied());
    if in_place {
        walker.writes(files.iter().copied());
    }
}

fn filter(walker: &mut Walker, words: &[String], valued: Names) -> String {
    let args = Args::parse(words, valued);
    walker.writes(args.value(&["-o", "--output"]));
    walker.reads(args.operands.iter().copied());
    match args.operands.first() {
        Some(file) => walker.contents(file),
        None => walker.input(),
    }
}

/// Records the files that a unified diff changes.
pub fn apply_patch(walker: &mut Walker, file: &str) {
    let path = walker.target(file).path();
    let is_small = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() < 1 << 20);
    let on_disk = is_small
        .then(|| std::fs::read_to_string(&path).ok())
        .flatten();
    let patch = walker.contents(file) + &on_disk.unwrap_or_default();
    let headers = patch.lines().filter_map(|line| {
        let header = line.strip_prefix("+++ ").or(line.strip_prefix("--- "))?;
        header.split_whitespace().next()
    });
    walker.writes(headers);
}
