//! The arguments of a program that Claude Code takes for files. It knows only these programs.

use crate::text::is_listed;

/// Programs whose operands are files that they read.
const READERS: &str = "cat head tail wc sort uniq paste column diff od hexdump strings stat \
    file nl tac base64 ls sha256sum sha1sum md5sum cmp comm rev fold expand unexpand fmt pr \
    tsort numfmt";
const WRITERS: &str = "rm rmdir mkdir touch tee";

/// Options whose value is the next argument.
const GREP_OPTIONS: &str = "-e --regexp -f --file -A -B -C -m --after-context --before-context \
    --context --max-count --include --exclude --exclude-dir";
const RG_OPTIONS: &str = "-e --regexp -f --file -A -B -C -m --after-context --before-context \
    --context --max-count -g --glob -t --type -T --type-not --max-depth";
const TARGET_OPTIONS: &str = "-t --target-directory";

#[derive(Debug, Default)]
pub struct Files<'a> {
    pub read: Vec<&'a str>,
    pub written: Vec<&'a str>,
}

pub fn files<'a>(program: &str, args: &[&'a str]) -> Files<'a> {
    let operands = |valued| Arguments::split(args, valued).operands;
    let mut files = Files::default();
    match program {
        "cp" | "mv" => {
            let arguments = Arguments::split(args, TARGET_OPTIONS);
            files.read = arguments.values(TARGET_OPTIONS).collect();
            files.read.extend(&arguments.operands);
            files.written.clone_from(&files.read);
            // With `-t`, alone or as in `-rt`, every path counts as read and written.
            let ends_in_t =
                |arg: &&str| arg.starts_with('-') && !arg.starts_with("--") && arg.ends_with('t');
            if arguments.valued.is_empty() && !args.iter().any(ends_in_t) {
                let target = files.read.pop();
                if program == "cp" {
                    files.written = Vec::from_iter(target);
                }
            }
        }
        "sed" => {
            files.read = after_script(args, "-e --expression -f --file");
            if !prints_numbered_lines(args) {
                files.written.clone_from(&files.read);
            }
        }
        "grep" | "egrep" | "fgrep" => files.read = after_script(args, GREP_OPTIONS),
        "rg" => files.read = after_script(args, RG_OPTIONS),
        "awk" => files.read = after_script(args, "-f -F -v"),
        "jq" => files.read = after_script(args, "-f --arg --argjson --indent"),
        "cut" => files.read = operands("-d -f -c -b"),
        "tr" => {
            let sets = if args.contains(&"-d") { 1 } else { 2 };
            files.read = operands("").into_iter().skip(sets).collect();
        }
        "find" => files.read = found_in(args),
        "git" => match &Arguments::split(after_git_options(args), "").operands[..] {
            ["diff", paths @ ..] | ["grep", _, paths @ ..] => files.read = paths.to_vec(),
            _ => {}
        },
        _ if is_listed(WRITERS, program) => files.written = operands(""),
        _ if is_listed(READERS, program) => files.read = operands(""),
        _ => {}
    }
    files
}

/// The files of a program whose first operand is a pattern or a script, unless an option gives it.
fn after_script<'a>(args: &[&'a str], valued: &'static str) -> Vec<&'a str> {
    let arguments = Arguments::split(args, valued);
    let mut scripts = arguments.values("-e --regexp --expression -f --file");
    let inline = usize::from(scripts.next().is_none());
    let operands = arguments.operands.iter().copied().skip(inline);
    arguments.values("-f --file").chain(operands).collect()
}

/// `sed -n 1,5p` is the only kind of `sed` that is known not to write.
fn prints_numbered_lines(args: &[&str]) -> bool {
    let is_numbered = |script: &str| script.chars().all(|c| "0123456789,;p".contains(c));
    matches!(args, ["-n", script, ..] if is_numbered(script)) && !args.contains(&"-i")
}

fn after_git_options<'a, 'b>(mut args: &'b [&'a str]) -> &'b [&'a str] {
    while let ["-C" | "-c", _, rest @ ..] = args {
        args = rest;
    }
    args
}

/// The folders where `find` starts, and the files that its tests name.
fn found_in<'a>(args: &[&'a str]) -> Vec<&'a str> {
    let roots = (args.iter().skip_while(|arg| is_listed("-H -L -P", arg)))
        .take_while(|arg| !arg.starts_with('-'));
    let tests = (args.windows(2)).filter(|pair| is_listed("-newer -samefile -path", pair[0]));
    roots.copied().chain(tests.map(|pair| pair[1])).collect()
}

#[derive(Default)]
struct Arguments<'a> {
    valued: Vec<(&'static str, &'a str)>,
    operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    fn split(args: &[&'a str], valued: &'static str) -> Self {
        let mut split = Self::default();
        let mut args = args.iter().copied();
        while let Some(arg) = args.next() {
            let option = valued.split_whitespace().find_map(|option| {
                let value = match arg.strip_prefix(option)? {
                    "" => args.next()?,
                    rest if option.starts_with("--") => rest.strip_prefix('=')?,
                    rest => rest,
                };
                Some((option, value))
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

    fn values(&self, options: &str) -> impl Iterator<Item = &'a str> {
        let wanted = self
            .valued
            .iter()
            .filter(|(name, _)| is_listed(options, name));
        wanted.map(|(_, value)| *value)
    }
}
