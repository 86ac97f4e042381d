//! The arguments of a program that Claude Code takes for files. It knows only these programs.
//!
//! [`files`] sorts a command's arguments into the [`Files`] that it reads and writes.

/// Programs whose operands are files that they read.
#[rustfmt::skip]
const READERS: &[&str] = &[
    "cat", "head", "tail", "wc", "sort", "uniq", "paste", "column", "diff", "od", "hexdump",
    "strings", "stat", "file", "nl", "tac", "base64", "ls", "sha256sum", "sha1sum", "md5sum", "cmp",
    "comm", "rev", "fold", "expand", "unexpand", "fmt", "pr", "tsort", "numfmt",
];
const WRITERS: &[&str] = &["rm", "rmdir", "mkdir", "touch", "tee"];

/// Options whose value is the next argument.
type Options = &'static [&'static str];

#[rustfmt::skip]
const GREP_OPTIONS: Options = &[
    "-e", "--regexp", "-f", "--file", "-A", "-B", "-C", "-m", "--after-context", "--before-context",
    "--context", "--max-count", "--include", "--exclude", "--exclude-dir",
];
#[rustfmt::skip]
const RG_OPTIONS: Options = &[
    "-e", "--regexp", "-f", "--file", "-A", "-B", "-C", "-m", "--after-context", "--before-context",
    "--context", "--max-count", "-g", "--glob", "-t", "--type", "-T", "--type-not", "--max-depth",
];
const TARGET_OPTIONS: Options = &["-t", "--target-directory"];
/// Those that give the pattern or script, so that the first operand is a file.
const SCRIPT_OPTIONS: Options = &["-e", "--regexp", "--expression", "-f", "--file"];

/// The paths among a command's arguments, as written.
#[derive(Debug, Default)]
pub struct Files<'a> {
    pub read: Vec<&'a str>,
    pub written: Vec<&'a str>,
}

/// The files that Claude Code takes `program` to read and write.
pub fn files<'a>(program: &str, args: &[&'a str]) -> Files<'a> {
    let mut files = Files::default();
    match program {
        "cp" | "mv" => return copied_or_moved(program, args),
        "sed" => {
            files.read = after_script(args, &["-e", "--expression", "-f", "--file"]);
            if !prints_numbered_lines(args) {
                files.written.clone_from(&files.read);
            }
        }
        "grep" | "egrep" | "fgrep" => files.read = after_script(args, GREP_OPTIONS),
        "rg" => files.read = after_script(args, RG_OPTIONS),
        "awk" => files.read = after_script(args, &["-f", "-F", "-v"]),
        "jq" => files.read = after_script(args, &["-f", "--arg", "--argjson", "--indent"]),
        "cut" => files.read = operands(args, &["-d", "-f", "-c", "-b"]),
        "tr" => {
            let sets = if args.contains(&"-d") { 1 } else { 2 };
            files.read = operands(args, &[]).into_iter().skip(sets).collect();
        }
        "find" => files.read = found_in(args),
        "git" => match &operands(after_git_options(args), &[])[..] {
            ["diff", paths @ ..] | ["grep", _, paths @ ..] => files.read = paths.to_vec(),
            _ => {}
        },
        _ if WRITERS.contains(&program) => files.written = operands(args, &[]),
        _ if READERS.contains(&program) => files.read = operands(args, &[]),
        _ => {}
    }
    files
}

fn operands<'a>(args: &[&'a str], valued: Options) -> Vec<&'a str> {
    Arguments::split(args, valued).operands
}

fn copied_or_moved<'a>(program: &str, args: &[&'a str]) -> Files<'a> {
    let arguments = Arguments::split(args, TARGET_OPTIONS);
    let mut read: Vec<&str> = arguments.values(TARGET_OPTIONS).collect();
    read.extend(&arguments.operands);
    let mut written = read.clone();
    // With `-t`, alone or as in `-rt`, every path counts as read and written.
    let names_target = !arguments.valued.is_empty()
        || (args.iter()).any(|arg| is_short_options(arg) && arg.ends_with('t'));
    if !names_target {
        let target = read.pop();
        if program == "cp" {
            written = Vec::from_iter(target);
        }
    }
    Files { read, written }
}

/// Whether it is a run of one-letter options, as `-rf`.
pub fn is_short_options(arg: &str) -> bool {
    arg.starts_with('-') && !arg.starts_with("--")
}

/// The files of a program whose first operand is a pattern or a script, unless an option gives it.
fn after_script<'a>(args: &[&'a str], valued: Options) -> Vec<&'a str> {
    let arguments = Arguments::split(args, valued);
    let mut scripts = arguments.values(SCRIPT_OPTIONS);
    let inline = usize::from(scripts.next().is_none());
    let operands = arguments.operands.iter().copied().skip(inline);
    arguments
        .values(&["-f", "--file"])
        .chain(operands)
        .collect()
}

/// `sed -n 1,5p` is the only kind of `sed` that is known not to write.
fn prints_numbered_lines(args: &[&str]) -> bool {
    let ["-n", script, ..] = args else {
        return false;
    };
    script.chars().all(|c| "0123456789,;p".contains(c)) && !args.contains(&"-i")
}

fn after_git_options<'a, 'b>(mut args: &'b [&'a str]) -> &'b [&'a str] {
    while let ["-C" | "-c", _, rest @ ..] = args {
        args = rest;
    }
    args
}

/// The folders where `find` starts, and the files that its tests name.
fn found_in<'a>(args: &[&'a str]) -> Vec<&'a str> {
    let roots = (args
        .iter()
        .skip_while(|arg| matches!(**arg, "-H" | "-L" | "-P")))
    .take_while(|arg| !arg.starts_with('-'));
    let tests =
        (args.windows(2)).filter(|pair| matches!(pair[0], "-newer" | "-samefile" | "-path"));
    roots.copied().chain(tests.map(|pair| pair[1])).collect()
}

/// An option with its value.
struct Setting<'a> {
    option: &'static str,
    value: &'a str,
}

/// A command's arguments, without the options that take no value.
#[derive(Default)]
struct Arguments<'a> {
    valued: Vec<Setting<'a>>,
    operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    fn split(args: &[&'a str], valued: Options) -> Self {
        let mut split = Self::default();
        let mut args = args.iter().copied();
        while let Some(arg) = args.next() {
            let option = valued.iter().find_map(|&option| {
                let value = match arg.strip_prefix(option)? {
                    "" => args.next()?,
                    rest if option.starts_with("--") => rest.strip_prefix('=')?,
                    rest => rest,
                };
                Some(Setting { option, value })
            });
            match option {
                Some(option) => split.valued.push(option),
                None if arg == "--" => split.operands.extend(&mut args),
                None if arg.starts_with('-') => {}
                None => split.operands.push(arg),
            }
        }
        split
    }

    fn values(&self, options: Options) -> impl Iterator<Item = &'a str> {
        (self.valued.iter())
            .filter(|setting| options.contains(&setting.option))
            .map(|setting| setting.value)
    }
}
